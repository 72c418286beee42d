"""Reading cells of text as numbers or dates, in the ways that people write them."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from lsqlab.numeric.errors import DataError

MISSING = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "<na>", "nat", ".", "-", "–", "—", "?"}

_GAPS = " '’\u00a0\u202f\u2009"  # all of these are used between thousands
_CURRENCY = r"(?:(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)\s?)?"


def _pattern(point: str, group: str) -> re.Pattern[str]:
    whole = r"(?:[1-9]\d?(?:,\d\d)*,\d{3}|)" if group == "," else ""  # Indian grouping
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}{_GAPS}]\d{{3}})+|\d+|{whole})"
    return re.compile(
        rf"'?(?P<open>\()?(?P<sign>[-+−–]?){_CURRENCY}(?P<late>[-−]?)(?=[{point}]?\d)"
        rf"(?P<whole>{whole})(?:[{point}](?P<part>\d*))?(?:[eE](?P<power>[-+−]?\d{{1,4}}))?"
        rf"\s?(?P<percent>%)?{_CURRENCY}(?(open)\))"
    )


_NUMBERS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_DAYS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %d, %Y", "%B %d, %Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def number(cell: str, point: str) -> float | None:
    """The number in a cell, given the decimal mark, or None if it holds something else.

    >>> number("1.234,5", ","), number("(£1,200)", "."), number("12.5%", "."), number("two", ".")
    (1234.5, -1200.0, 0.125, None)
    """
    match = _NUMBERS[point].fullmatch(cell)
    if match is None:
        return float(cell) if re.fullmatch(r"[-+]?inf(inity)?", cell, re.IGNORECASE) else None
    negative = match["open"] or match["late"] or match["sign"] not in ("", "+")
    whole = re.sub(r"\D", "", match["whole"])
    power = int((match["power"] or "0").replace("−", "-")) - (2 if match["percent"] else 0)
    return float(f"{'-' if negative else ''}{whole}.{match['part'] or 0}e{power}")


def marks_used(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell shows to be in use, by reading with no other."""
    marks = set()
    for cell in cells:
        if "." in cell or "," in cell:
            fits = [point for point, pattern in _NUMBERS.items() if pattern.fullmatch(cell.strip())]
            if len(fits) == 1:
                marks.add(fits[0])
    return marks


def days(cells: Sequence[str], column: str) -> list[float] | None:
    """Dates as days since 1970, as R counts them; None if the cells are not all dates."""
    if not any(re.search(r"\d.*\D.*\d\d", cell) for cell in cells[:1]):
        return None
    readings = set()
    for form in (None, *(day + time for day in _DAYS for time in _TIMES)):
        try:
            dates = [
                datetime.strptime(c, form) if form else datetime.fromisoformat(c) for c in cells
            ]
        except ValueError:
            continue
        readings.add(tuple(d.replace(tzinfo=d.tzinfo or UTC).timestamp() / 86400 for d in dates))
    if len(readings) > 1:
        raise DataError(
            f"column {column!r} has dates such as {cells[0]!r} that could be day first or month "
            "first; write them as YYYY-MM-DD"
        )
    return list(readings.pop()) if readings else None
