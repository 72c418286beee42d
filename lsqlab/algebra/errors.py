"""The ways in which mathematics can fail to be read or to have a value."""

from lsqlab.algebra.verdict import Span
from lsqlab.errors import LsqlabError


class AlgebraError(LsqlabError):
    """A fault in a piece of mathematics, at `span` in its text if that is known."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span


class ReadError(AlgebraError):
    """The text cannot be read. Its status is `invalid`."""


class UnknownName(ReadError):
    """The text uses a name that the notation does not declare.

    `fact` says only that. The message adds the likeliest `mend`.
    """

    def __init__(self, fact: str, span: Span | None = None, mend: str = "") -> None:
        super().__init__(f"{fact} {mend}".strip(), span)
        self.fact = fact


class LimitError(AlgebraError):
    """The text is past a stated limit. Its status is `invalid`."""


class ShapeError(AlgebraError):
    """The text is readable but its shapes clash. Its status is `incorrect`."""

    read_as = ""


class BadSubscripts(ShapeError):
    """There are too many or too few subscripts for a name's shape."""


class Undefined(AlgebraError):
    """There is no value, as for the inverse of a singular matrix. Its status is `incorrect`."""


class Undecided(AlgebraError):
    """The checker has no way to work this out, as for the mean of a ratio of random scalars."""


class NotationError(LsqlabError):
    """A declaration cannot be used. `line` counts from 1."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line
