"""What the checker reports. Messages are plain text; only `read_as` and `latex()` are LaTeX."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

Span = tuple[int, int]
"""Where something stands in the text that was read: ``text[start:end]``."""


class Status(StrEnum):
    """The four verdicts. Each compares equal to its string."""

    CORRECT = "correct"
    INCORRECT = "incorrect"
    INCOMPLETE = "incomplete"
    INVALID = "invalid"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Shown:
    """A named value in a counterexample. Entries are written as ``-3``, ``7/2`` or ``1.60944``."""

    name: str
    latex_name: str
    rows: tuple[tuple[str, ...], ...]

    def __str__(self) -> str:
        body = "; ".join(" ".join(row) for row in self.rows)
        return f"{self.name} = {body if self._is_scalar() else f'[{body}]'}"

    def latex(self) -> str:
        """The value as an equation in LaTeX."""
        body = r" \\ ".join(" & ".join(row) for row in self.rows)
        if not self._is_scalar():
            body = rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        return f"{self.latex_name} = {body}"

    def _is_scalar(self) -> bool:
        return len(self.rows) == 1 and len(self.rows[0]) == 1


@dataclass(frozen=True)
class Counterexample:
    """Values that obey the notation (`given`), and the `results` that differ there."""

    given: tuple[Shown, ...]
    results: tuple[Shown, ...]

    def __str__(self) -> str:
        results = ", but ".join(map(str, self.results))
        return f"With {', '.join(map(str, self.given))}: {results}" if self.given else results

    def latex(self) -> list[str]:
        """One equation for each value, given ones first, so that a narrow page can wrap them."""
        return [shown.latex() for shown in self.given + self.results]


@dataclass(frozen=True)
class Verdict:
    """The judgement of one answer or claim.

    `proved` is true when it was shown for all sizes, and false when it only held at every
    instance tried. `message` already includes the `diagnosis`, if one could be computed.
    """

    status: Status
    message: str
    proved: bool = False
    read_as: str = ""
    counterexample: Counterexample | None = None
    diagnosis: str = ""
    span: Span | None = None

    def __str__(self) -> str:
        example = f"\n{self.counterexample}" if self.counterexample else ""
        return f"{self.status}: {self.message}{example}"


@dataclass(frozen=True)
class Line:
    """One typed line of a derivation, numbered from 1. The verdict's span is within `text`."""

    number: int
    text: str
    verdict: Verdict


@dataclass(frozen=True)
class Marking:
    """The judgement of a derivation.

    `lines` leaves out blank lines and lines of prose. `credit`, from 0 to 1, is the share of the
    work that was validly done. `needs_review` says that a person should look at it.
    """

    status: Status
    message: str
    lines: tuple[Line, ...] = ()
    first_wrong_line: int | None = None
    proved: bool = False
    counterexample: Counterexample | None = None
    credit: Fraction = Fraction(0)
    needs_review: bool = False

    def __str__(self) -> str:
        example = f"\n{self.counterexample}" if self.counterexample else ""
        return f"{self.status}: {self.message}{example}"
