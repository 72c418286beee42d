"""Mark one student's work. Where the checker's word should not be final, the mark is held."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Feedback, Part, RunFailed
from lsqlab.grading.assignment import Assignment, Question, rounded
from lsqlab.grading.marks import Decision, Hold, Mark, Marked
from lsqlab.grading.paper import digest
from lsqlab.grading.running import CodeRunner
from lsqlab.grading.students import Student
from lsqlab.grading.work import Work, read_work

MAX_SHOWN = 20_000


class Marker:
    """Marks students one after another, remembering recent answers, since many recur."""

    def __init__(
        self, assignment: Assignment, runner: CodeRunner, decisions: Mapping[str, Decision]
    ) -> None:
        self.assignment, self.runner, self.decisions = assignment, runner, decisions
        self._check = lru_cache(maxsize=256)(self._checked)

    def mark(self, student: Student) -> list[Marked]:
        """Every part of every question, in order."""
        content, work, fault = b"", Work(), student.files[0].fault
        try:
            content = student.files[0].entry.read()
            work = work if fault else read_work(content, self.assignment)
        except LsqlabError as error:
            fault = fault or str(error)
        marked, evidence = [], hashlib.sha256(content).hexdigest() if fault else ""
        for question in self.assignment.questions:
            if fault:
                why = f"The file could not be read: {fault}."
                parts = [_held(question, p, Hold.FILE, why) for p in question.sample.parts]
            else:
                parts = self._question(question, work, student)
            marked += [self._reviewed(part, question, student, evidence) for part in parts]
        return marked

    def _question(self, question: Question, work: Work, student: Student) -> list[Marked]:
        """The parts, on the numbers that the student saw; if in doubt, on the likeliest."""
        identifiers = [student.typed] if student.typed else []
        if student.doubt or not student.typed:
            identifiers += student.own_identifiers
        seeds = list(dict.fromkeys(map(question.seed, identifiers)))
        chosen = question.source.varies and question.id in work.seeds
        if chosen and work.seeds[question.id] not in seeds:
            seeds = [work.seeds[question.id]]
            student.notes.append(
                f"{question.name()} was done with the book's numbers (seed {seeds[0]}), "
                "and not with those set for this student."
            )
        best = max(
            (self._parts(question, seed, work) for seed in seeds),
            key=lambda parts: sum(part.mark.checked for part in parts),
        )
        for place, part in enumerate(best):
            mark, held = part.mark, ""
            short = mark.checked < mark.out_of
            if question.id in work.outdated and short:
                held = Hold.EDITION
            elif question.source.varies and not chosen and student.doubt:
                held = Hold.IDENTIFIER if short or student.borrowed else ""
            if held and mark.answer and not mark.held:
                best[place] = replace(part, mark=replace(mark, held=held))
        return best

    def _parts(self, question: Question, seed: int, work: Work) -> list[Marked]:
        parts = question.sample.parts
        texts = {part.label: work.answers.get((question.id, part.label), "") for part in parts}
        marked: list[Marked] = []
        for part in parts:
            try:
                exercise = question.source.variant(seed)
                if not any(texts.values()) and (whole := work.answers.get((question.id, ""))):
                    shared_out = exercise.check(whole, runner=_run_nothing).parts
                    texts = {feedback.label: feedback.answer for feedback in shared_out}
                feedback = self._check(question, seed, part.label, texts[part.label])
                if feedback.status == "invalid" and part.kind == "derivation" and part.label:
                    # It may use a name that an earlier part defines.
                    feedback = exercise.check(texts, runner=_run_nothing).parts[len(marked)]
            except Exception as error:  # whatever goes wrong, the rest of the class is still marked
                why = error if isinstance(error, LsqlabError) else f"The checker failed: {error!r}"
                marked.append(_held(question, part, Hold.UNCHECKED, str(why), texts[part.label]))
                continue
            if not feedback.answered and question.id in work.strays:
                why = (
                    "The answer cell is empty or missing, but there is writing under the question."
                )
                marked.append(
                    _held(question, part, Hold.STRAY, why, "\n\n".join(work.strays[question.id]))
                )
            else:
                note = work.notes.get((question.id, part.label), "")
                mark = _mark(question, exercise.part(part.label), feedback)
                marked.append(Marked(mark, exercise, feedback, note))
        return marked

    def _checked(self, question: Question, seed: int, label: str, text: str) -> Feedback:
        part = question.source.variant(seed).part(label)
        return part.check(text, runner=self.runner.for_part(part))

    def _reviewed(
        self, part: Marked, question: Question, student: Student, evidence: str
    ) -> Marked:
        """The part with its keys, and with the decision that is stored under any of them.

        There is a key for each name that the student has, so that a decision still applies when
        a class list is added or the files come by another route.
        """
        names = [
            student.id,
            student.sender and student.sender.id,
            not student.doubt and student.typed,
        ]
        answer = evidence or part.mark.answer.split()
        keys = tuple(
            "k" + digest(name, question.id, part.mark.label, answer)
            for name in dict.fromkeys(filter(None, names))
        )
        decision = next((self.decisions[key] for key in keys if key in self.decisions), None)
        return replace(part, mark=replace(part.mark, keys=keys, decision=decision))


def _run_nothing(request: str, seconds: float) -> str:
    """For when parts are checked together, since each code part is then run on its own."""
    raise RunFailed("not run")


def _mark(question: Question, part: Part, feedback: Feedback) -> Mark:
    held = ""
    if feedback.needs_review and part.kind == "text":
        held = Hold.TEXT
    elif feedback.needs_review and part.kind != "code":  # code that is not Python earns nothing
        held = Hold.UNREADABLE if feedback.status == "invalid" else Hold.DOUBTFUL
    # Equal numbers are the same mistake only on the same data; a typical mistake is so on any.
    own = (part.solution, feedback.group or feedback.answer.split())
    return Mark(
        question.number,
        part.label,
        question.worth(part),
        rounded(question.worth(part) * feedback.credit),
        feedback.answer[:MAX_SHOWN] if feedback.answered else "",
        feedback.message,
        held,
        digest(
            feedback.typical if question.source.varies and feedback.typical is not None else own
        ),
        feedback.read_as,
        feedback.advice,
        part.solution[:MAX_SHOWN] if feedback.credit < 1 else "",
    )


def _held(question: Question, part: Part, reason: str, message: str, answer: str = "") -> Marked:
    worth, shown = question.worth(part), answer[:MAX_SHOWN]
    group = digest(message, shown.split())
    mark = Mark(question.number, part.label, worth, Fraction(0), shown, message, reason, group)
    model = "" if question.source.varies else part.solution[:MAX_SHOWN]
    return Marked(replace(mark, model=model), question.sample)
