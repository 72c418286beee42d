"""Verifies exercises: right answers must pass, and wrong and dishonest ones must fail."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.catalogue import LIBRARY, exercise_files, locate
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.kinds import Derivation, Part
from lsqlab.exercises.probes import dishonest, mutants
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import in_process
from lsqlab.exercises.sections import Block, ExerciseError, Passage
from lsqlab.exercises.source import Source, load

MUTANT_SECONDS = 1


@dataclass(frozen=True)
class Finding:
    """Something amiss at a line of a file: a `fault`, or else only advice."""

    path: str
    line: int
    message: str
    fault: bool = True

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {'' if self.fault else 'advice: '}{self.message}"


@dataclass
class Report:
    """What the audit of one exercise found, and how many answers it tried."""

    id: str
    path: Path
    checks: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        """Whether there is no fault."""
        return not any(finding.fault for finding in self.findings)

    def add(self, place: Passage, message: str, fault: bool = True) -> None:
        """Note a finding."""
        self.findings.append(Finding(place.path, place.line, message, fault))


def audit(targets: Iterable[str | Path] = (), variants: int = 50) -> Iterator[Report]:
    """A report on each exercise in these folders, files or ids; with none, in the library."""
    paths = [path for target in list(targets) or [LIBRARY] for path in _files(Path(target))]
    seen: dict[str, Path] = {}
    for path in {path.resolve(): path for path in paths}.values():
        report = Report(path.stem, path)
        try:
            source = load(path)
            if seen.setdefault(source.id, path) != path:
                raise source.head.start.error(f"This id is already taken by {seen[source.id]}.")
            _audit_source(source, variants, report)
        except ExerciseError as error:
            report.findings.append(Finding(error.path, error.line, error.reason))
        yield report


def _files(target: Path) -> list[Path]:
    if not target.is_dir():
        if len(target.parts) > 1 and not target.suffix:
            raise LsqlabError(f"There is no folder {target}.")
        return [target if target.is_file() else locate(target)]
    if not (paths := exercise_files(target)):
        raise LsqlabError(f"There are no exercise files (*.md) in {target}.")
    return paths


def _audit_source(source: Source, variants: int, report: Report) -> None:
    judged: set[Part] = set()
    questions: set[str] = set()
    for seed in range(variants if source.varies else 1):
        exercise = source.variant(seed)
        questions.add(exercise.markdown())
        for block, part in zip(source.blocks, exercise.parts, strict=True):
            # Variants that differ only in their prose are judged alike, so one will do.
            wrong = tuple(replace(w, feedback="", html="") for w in part.wrong)
            if (key := replace(part, statement="", hints=(), worked="", wrong=wrong)) not in judged:
                judged.add(key)
                with block.start.blamed():
                    _Trial(part, block, exercise.statement, report).run()
        if not seed and report.passed and len(exercise.parts) > 1:
            report.checks += 1
            if (result := exercise.check(exercise.solution, runner=in_process)).status != "correct":
                report.add(source.head.start, f"The parts' answers fail together. {result}")
        if not report.passed:
            if source.varies:
                seeded = [
                    replace(f, message=f"With seed {seed}: {f.message}") for f in report.findings
                ]
                report.findings = seeded
            break
    else:
        if source.varies and variants >= 10 and len(questions) == 1:
            report.add(source.head.one("variables"), "The question shows none of the variables.")
    _audit_teaching(source, report)


def _audit_teaching(source: Source, report: Report) -> None:
    """What makes an exercise teach. The library must have it all; others are only advised to."""
    required = source.path.resolve().is_relative_to(LIBRARY.resolve())
    for block, kind in zip(source.blocks, source.kinds, strict=True):
        wanted = {
            "Add a '## Hint'.": block.all("hint"),
            "Add a worked '## Solution'.": block.all("solution"),
            "Give two or more typical '## Wrong' answers.": kind == "text"
            or block.all("wrong")[1:],
            "Add a second '## Route' to the goal.": kind != "derivation" or block.all("route"),
        }
        for message, present in wanted.items():
            if not present:
                report.add(block.start, message, fault=required)
    for block in [source.head, *(b for b in source.blocks if b is not source.head)]:
        feedback = [section.head_and_rest()[1] for section in block.all("wrong")]
        for prose in (block.statement, *block.all("hint"), *block.all("solution"), *feedback):
            if re.sub(r"(?s)(`+).*?\1|\\.", "", prose.text).count("$") % 2:
                report.add(prose, "A $ is never closed. For a dollar sign, write \\$.")


@dataclass
class _Trial:
    """The answers tried against one variant of one part."""

    part: Part
    block: Block
    shared: str
    report: Report

    def run(self) -> None:
        answers = self.block.all("answer")
        if isinstance(self.part, Derivation):
            with self.block.one("goal").blamed():
                self.part.task()
        with answers[0].blamed():
            self.report.checks += 1  # Code runs just as a student's would, in its own process.
            if not self._accepts(self.part.check(self.part.solution), answers[0], "model answer"):
                return
        self._routes()
        self._typical()
        for what, text in dishonest(self.part, self.shared):
            if self._check(text).status == Status.CORRECT:
                self.report.add(self.block.statement, f"{what} is accepted: {_quoted(text)}")
        self._mutations(answers[0])

    def _check(self, text: str) -> Feedback:
        self.report.checks += 1
        return self.part.check(text, in_process)

    def _passes(self, mutant: str) -> bool:
        """Whether a corrupted answer is accepted. Corrupted code that loops is not waited for."""
        self.report.checks += 1
        found = self.part.check(mutant, lambda request, _: in_process(request, MUTANT_SECONDS))
        return found.status == Status.CORRECT

    def _accepts(self, found: Feedback, section: Passage, what: str) -> bool:
        if found.status != Status.CORRECT:
            lines = [line.number for line in found.lines if line.verdict.status != Status.CORRECT]
            number = found.first_wrong_line or next(iter(lines), 1)
            self.report.add(section.raw().piece(number - 1), f"The {what} is {_summary(found)}")
        return found.status == Status.CORRECT

    def _routes(self) -> None:
        if isinstance(self.part, Derivation):
            for text, section in zip(self.part.routes, self.block.all("route"), strict=True):
                if "".join(text.split()) == "".join(self.part.solution.split()):
                    self.report.add(section, "This route is the model answer again.")
                self._accepts(self._check(text), section, "second route")

    def _typical(self) -> None:
        places = Draft(self.block, {}, "").wrong
        for index, (wrong, place) in enumerate(zip(self.part.wrong, places, strict=True)):
            found = self._check(wrong.answer)
            if found.status in (Status.CORRECT, Status.INVALID) or not found.answered:
                self.report.add(place, f"This wrong answer is {_summary(found)}")
            elif found.typical != index:
                other = "none" if found.typical is None else f"line {places[found.typical].line}'s"
                self.report.add(place, f"This wrong answer gets {other}, not its own feedback.")

    def _mutations(self, place: Passage) -> None:
        sure, likely = mutants(self.part)
        for text in filter(self._passes, sure):
            self.report.add(place, f"A corrupted answer is accepted: {_quoted(text)}")
        accepted = list(filter(self._passes, likely))
        if len(likely) > 2 and len(accepted) == len(likely):
            self.report.add(place, f"No corruption is noticed, not even: {_quoted(accepted[0])}")


def _summary(found: Feedback) -> str:
    return " ".join(repr(replace(found, label="", advice="")).split("\n"))


def _quoted(text: str) -> str:
    return " | ".join(line.strip() for line in text.splitlines() if line.strip())[:400]
