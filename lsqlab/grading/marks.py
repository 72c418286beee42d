"""A mark for one part, what a person decided about it, and a student's result."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from lsqlab.exercises import Exercise, Feedback
from lsqlab.grading.assignment import Question, rounded
from lsqlab.grading.students import Student


class Hold(StrEnum):
    """Why a mark waits for a person."""

    TEXT = "free text"
    UNREADABLE = "unreadable answer"
    DOUBTFUL = "doubtful step"
    STRAY = "outside its cell"
    IDENTIFIER = "identifier in doubt"
    EDITION = "another edition of the question"
    UNCHECKED = "could not be checked"
    FILE = "unreadable file"


@dataclass(frozen=True)
class Decision:
    """What a person entered in the review sheet. As a `share`, it follows a change of weights."""

    share: Fraction | None
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """One student's result for one part.

    `checked` is the checker's mark, which is only a suggestion if it is `held` for that reason.
    Equivalent answers share a `group`. The first of `keys` names this student's answer for review.
    `model` is the answer on this student's numbers, where marks were lost and those are known.
    """

    question: int
    label: str
    out_of: Fraction
    checked: Fraction
    answer: str
    message: str
    held: str = ""
    group: str = ""
    read_as: str = ""
    advice: str = ""
    model: str = ""
    keys: tuple[str, ...] = ()
    decision: Decision | None = None

    @property
    def value(self) -> Fraction | None:
        """The mark that counts; None while it is not marked."""
        if self.decision and self.decision.share is not None:
            return rounded(self.decision.share * self.out_of)
        return None if self.held else self.checked


@dataclass(frozen=True)
class Marked:
    """A mark, with what only the student's own page needs."""

    mark: Mark
    exercise: Exercise
    feedback: Feedback | None = None
    note: str = ""


@dataclass(frozen=True)
class Result:
    """A student's marks for every part; there are none if nothing was submitted."""

    student: Student
    marks: tuple[Mark, ...] = ()

    def mark(self, question: Question) -> Fraction | None:
        """The mark for a question, once all its parts are marked."""
        values = [mark.value for mark in self.marks if mark.question == question.number]
        known = [value for value in values if value is not None]
        return sum(known, Fraction(0)) if known and len(known) == len(values) else None

    @property
    def so_far(self) -> Fraction:
        """The sum over the parts that are marked."""
        return Fraction(sum(mark.value or 0 for mark in self.marks))

    @property
    def total(self) -> Fraction | None:
        """The total, once everything is marked."""
        return self.so_far if self.status == "marked" else None

    @property
    def status(self) -> str:
        """``marked``, ``in review``, ``not marked`` or ``not submitted``."""
        waiting = [mark.value is None for mark in self.marks]
        if not waiting:
            return "not submitted"
        return "not marked" if all(waiting) else "in review" if any(waiting) else "marked"
