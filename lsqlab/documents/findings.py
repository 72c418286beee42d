"""What is reported about a document."""

from dataclasses import dataclass
from enum import StrEnum

from lsqlab.algebra.verdict import Counterexample


class Outcome(StrEnum):
    """What became of a claim. Each compares equal to its string."""

    CORRECT = "correct"
    INCORRECT = "incorrect"
    DEFINITION = "definition"
    SKIPPED = "skipped"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Claim:
    """One relation, whose right side starts on `line`: of its `cell`, in a notebook.

    `proved` is true when it was shown for all sizes. `mark` is the author's marker, if that is
    why it was skipped: ``given``, ``simulated``, ``unchecked`` or ``false``. A correct claim
    `restates` if it only repeats a definition of the notation.
    """

    line: int
    text: str
    status: Outcome
    reason: str = ""
    proved: bool = False
    counterexample: Counterexample | None = None
    mark: str = ""
    file: str = ""
    cell: int | None = None
    restates: bool = False


@dataclass(frozen=True)
class Display:
    """A displayed formula that opens on `line`, and the one word that sums up its claims.

    The `mark` is ``proved``, ``instances`` or ``definition``; or the author's marker; or else
    ``skipped`` or ``incorrect``, which fail the book's build.
    """

    line: int
    latex: str
    mark: str
    reason: str
    claims: tuple[Claim, ...]

    @staticmethod
    def of(line: int, latex: str, claims: list[Claim]) -> "Display":
        """The display that makes these claims. It is as good as the worst of them."""
        worst = min(claims, key=lambda claim: _MARKS.index(_mark(claim)))
        mark = _mark(worst)
        reason = f"{worst.text}: {worst.reason}" if mark in _MARKS[:2] else worst.reason
        return Display(line, latex, mark, reason, tuple(claims))


_MARKS = (
    *("incorrect", "skipped"),
    *("false", "given", "simulated", "unchecked"),
    *("instances", "proved", "definition"),
)


def _mark(claim: Claim) -> str:
    if claim.status is Outcome.CORRECT:
        return "definition" if claim.restates else "proved" if claim.proved else "instances"
    return claim.mark or claim.status.value
