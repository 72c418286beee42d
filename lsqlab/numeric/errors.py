"""What can be wrong with the input to a fit, and the wording that the messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from lsqlab.errors import LsqlabError


class DataError(LsqlabError):
    """Numbers, or a table of them, that cannot be used as asked."""


class FormulaError(LsqlabError):
    """A formula or hypothesis that cannot be read."""


class SheetError(LsqlabError):
    """A file that cannot be read as a table."""


class FitWarning(UserWarning):
    """The fit stands, but is probably not the one that was meant."""


def listed(items: Sequence[object], most: int = 8) -> str:
    """The first few items, for a message.

    >>> listed("abcde", most=3)
    'a, b, c and 2 more'
    """
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def counted(count: int, noun: str) -> str:
    """A count with its noun: 1 row, 2 rows."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the nearest that is.

    >>> unknown("column", "sped", ["speed", "dist"])
    "there is no column 'sped'; did you mean 'speed'?"
    """
    spellings = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), spellings, n=1)
    if close:
        return f"there is no {kind} {name!r}; did you mean {spellings[close[0]]!r}?"
    return f"there is no {kind} {name!r}; the choices are {listed([*spellings.values()], 30)}"
