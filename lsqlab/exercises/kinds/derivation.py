"""A derivation, right if every line is true and together they show the goals."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from lsqlab import algebra
from lsqlab.algebra.verdict import Line, Marking, Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, positive
from lsqlab.exercises.formulas import outermost
from lsqlab.exercises.kinds.expression import identity
from lsqlab.exercises.kinds.part import WAS_READ, Part, notation_note, unreadable
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner

_LOCAL_NAME = re.compile(
    r"^[\s$]*(?:(?:let|define|write|put|set)\s+)?\$?(\\?\w+)\s*:?=([^=$\n]+)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, kw_only=True)
class Derivation(Part):
    """The fields are those of `algebra.Task`. `routes` are other right workings."""

    kind = "derivation"
    SETTINGS = ("limit",)
    SECTIONS = ("goal", "given", "facts", "route")
    PUBLIC = ("notation",)

    goals: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    limit: int = 2
    routes: tuple[str, ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        block = draft.block
        given, facts = draft.raw_lines("given"), draft.raw_lines("facts")
        limit = positive(block.setting("limit", "2"), 20)
        if limit.denominator != 1:
            raise block.setting("limit").error("The limit is a whole number.")
        sentences = [
            "Write your working, one step on each line.",
            notation_note(draft.raw(block.one("notation"))),
            f"You may assume {code_list(given, '; ')}." if given else "",
            f"You may quote {code_list(facts, '; ')}." if facts else "",
        ]
        answer = draft.raw(draft.answer)
        return cls._from(
            draft,
            answer,
            [draft.raw(text) for text in draft.wrong],
            goals=draft.raw_lines("goal", needed=True),
            given=given,
            facts=facts,
            limit=int(limit),
            routes=tuple(map(draft.raw, block.all("route"))),
            instruction=" ".join(filter(None, sentences)),
            model=f"As you might type it:\n\n```text\n{answer}\n```",
        )

    def task(self) -> "algebra.Task":
        """What is to be shown. Raises if a goal or fact is unreadable or false."""
        return _task(self.goals, self.given, self.facts, self.limit, self.notation)

    def knowing(self, earlier: str) -> Self:
        """This part, with the new names that the student defined in earlier parts."""
        notation = self.notation
        for name, formula in _LOCAL_NAME.findall(earlier):
            if algebra.fingerprint(name, algebra.Notation.parse(notation)) is None:
                extended = f"{notation}\n{name} := {formula.strip(' .,;')}"
                try:
                    algebra.Notation.parse(extended)
                except LsqlabError:
                    continue  # The earlier part has already reported that line.
                notation = extended
        return replace(self, notation=notation)

    def _read(self, text: str) -> Feedback:
        lines = algebra.preview(text, algebra.Notation.parse(self.notation))
        if not lines:
            return unreadable("There is no mathematics here. Write one step on each line.")
        for line in lines:
            if line.verdict.status == Status.INVALID:
                message = f"Line {line.number}: {line.verdict.message}"
                return replace(unreadable(message), lines=lines)
        return Feedback(Status.INCOMPLETE, WAS_READ, lines=lines)

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        marking = algebra.check_derivation(text, self.task())
        return Feedback(
            marking.status,
            marking.message,
            credit=marking.credit,
            proved=marking.proved,
            lines=marking.lines,
            first_wrong_line=marking.first_wrong_line,
            counterexample=marking.counterexample,
            needs_review=marking.needs_review,
            group=self._group(marking),
        )

    def _group(self, marking: Marking) -> str:
        """A false working is known by its first false step, and a true one by all its lines."""
        if marking.status in (Status.CORRECT, Status.INVALID):
            return "right" if marking.status == Status.CORRECT else ""
        if marking.first_wrong_line is None:
            return "".join("".join(line.verdict.read_as.split()) for line in marking.lines)
        lines = [line for line in marking.lines if line.number <= marking.first_wrong_line]
        return " ".join(sorted(self._false_step(lines)))

    def _false_step(self, lines: list[Line]) -> list[str]:
        """The values on either side of the first step that changes value, in the last line."""
        sides = sides_of(lines[-1].text)
        if len(lines) > 1 and (len(sides) == 1 or lines[-1].text.lstrip(" &$").startswith("=")):
            sides = sides_of(lines[-2].text)[-1:] + sides
        return list(dict.fromkeys(identity(side, self.notation) for side in sides))[:2]


def sides_of(line: str) -> list[str]:
    """The expressions between the equals signs of a line."""
    return [side for piece in outermost(line, "=") if (side := piece.strip(" &$,."))]


@lru_cache(maxsize=512)
def _task(
    goals: tuple[str, ...], given: tuple[str, ...], facts: tuple[str, ...], limit: int, text: str
) -> "algebra.Task":
    return algebra.Task(goals, given, facts, limit, algebra.Notation.parse(text))
