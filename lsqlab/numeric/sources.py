"""Where a model's columns come from: a data frame, a mapping of columns, or a file."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from lsqlab.numeric import cells
from lsqlab.numeric.errors import DataError, listed, unknown
from lsqlab.numeric.sheets import Sheet, read_sheet, simplified

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|means?|averages?|median|std?\.? ?dev|sd"
    r"|summe|gesamt|somme|suma|totaal|totale|mittelwert|durchschnitt|moyenne|promedio):?",
    re.IGNORECASE,
)
_ADDED_UP = range(5, 20_000)  # fewer rows could add up by chance, and more are slow to add


@dataclass
class Source:
    """Named columns, not yet read as numbers or factors, and notes on how they were read."""

    names: list[str]
    values: list[Any]  # a pandas series or an array for each name
    labels: Any  # of the rows
    sheet: Sheet | None = None
    decimal: str | None = None
    notes: list[str] = field(default_factory=list)
    dates: set[str] = field(default_factory=set)  # the columns that were read as days since 1970

    def place(self, row: int) -> str:
        """A row, as the user would look for it."""
        return f"{'line' if self.sheet else 'row'} {self.labels[row]}"

    def note(self, text: str) -> None:
        """Remember something to tell the user, once."""
        if text not in self.notes:
            self.notes.append(text)

    def note_dates(self, name: str) -> None:
        """Remember that a column holds dates."""
        self.dates.add(name)
        self.note(f"{name} is counted in days since 1970.")

    def resolve(self, name: str) -> str:
        """The column that a name means. Case and punctuation may differ if only one fits."""
        matches = [each for each in self.names if each == name]
        if not matches and (key := simplified(name)):
            matches = [each for each in self.names if simplified(each) == key]
            if len(matches) == 1:
                self.note(f"{name} is taken to be the column {matches[0]!r}.")
        if len(matches) > 1:
            raise DataError(f"{len(matches)} columns could be {name!r}; give each its own name")
        if not matches:
            raise DataError(unknown("column", name, filter(None, self.names)))
        return matches[0]

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the top of a file shows to be in use."""
        rows = self.sheet.rows[self.sheet.header + 1 :][:300] if self.sheet else []
        return cells.marks_used(cell for row in rows for cell in row)


def open_source(
    data: Any, expected: Collection[str] = (), sheet: str | None = None, decimal: str | None = None
) -> Source:
    """The columns of a data frame, a mapping or a file."""
    if decimal not in (None, ".", ","):
        raise DataError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    if isinstance(data, str | PathLike):
        return _from_sheet(read_sheet(data, expected, sheet), decimal)
    if not isinstance(data, pd.DataFrame):
        data = _frame(data)
    names = [str(name).strip() for name in data.columns]
    return Source(names, [column for _, column in data.items()], data.index, None, decimal)


def _frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.Series):
        return data.to_frame().T.infer_objects()
    if not (isinstance(data, Mapping | list | np.ndarray) or hasattr(data, "columns")):
        raise DataError(f"the data must be a data frame, a dict or a file's name, not {data!r}")
    try:
        if hasattr(data, "columns"):  # another library's data frame
            data = {name: np.asarray(data[name]) for name in data.columns}
        single = isinstance(data, Mapping) and all(map(pd.api.types.is_scalar, data.values()))
        return pd.DataFrame([data] if single else data)
    except (ValueError, TypeError) as error:
        raise DataError(f"the data do not form a table: {error}") from None


def _from_sheet(sheet: Sheet, decimal: str | None) -> Source:
    header = sheet.rows[sheet.header]
    rows, lines = sheet.rows[sheet.header + 1 :], sheet.lines[sheet.header + 1 :]
    names = [" ".join(cell.split()) for cell in header]
    names[0] = names[0].removeprefix("# ")  # as NumPy saves a header
    if all(cells.number(name, ".") is not None for name in names if name):
        raise DataError(
            f"line {sheet.lines[sheet.header]} should name the columns, but has numbers"
        )
    if sheet.delimiter == " " and rows and all(len(row) == len(names) + 1 for row in rows):
        names.insert(0, "")  # R writes no heading over its row names

    skipped = _not_data(rows, header)
    notes = []
    if skipped:
        shown = [
            f"line {lines[i]} ({_opening(rows[i])[1].strip()[:30]!r})" for i in sorted(skipped)
        ]
        notes.append(f"Left out as a heading, total or remark: {listed(shown)}.")
        rows = [row for i, row in enumerate(rows) if i not in skipped]
        lines = [line for i, line in enumerate(lines) if i not in skipped]
    if not rows:
        raise DataError("the file has a header but no rows of data")
    width = len(names)
    for i, row in enumerate(rows):
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise DataError(
                    f"line {lines[i]} has {len(row)} cells but the header has {width}; "
                    f"a value that contains {sheet.delimiter!r} must be in quotation marks"
                )
            rows[i] = [*row, *[""] * width][:width]
    return Source(names, list(np.array(rows, object).T), np.array(lines), sheet, decimal, notes)


def _opening(row: list[str]) -> tuple[int, str]:
    """The place and text of the first cell that is not blank."""
    return next((j, cell) for j, cell in enumerate(row) if cell.strip())


def _adds_up(row: list[str], above: list[list[str]], point: str) -> bool:
    """Whether a row has two numbers or more, and each is the sum of those above it."""

    def value(line: list[str], j: int) -> float:
        return cells.number("".join(line[j : j + 1]).strip(), point) or 0

    totals = {j: total for j in range(len(row)) if (total := value(row, j))}
    return len(totals) > 1 and all(
        math.isclose(total, sum(value(each, j) for each in above), rel_tol=1e-3)
        for j, total in totals.items()
    )


def _units(row: list[str], below: list[str]) -> bool:
    """Whether a row has words over two numbers or more, and no number of its own."""

    def numeric(cell: str) -> bool:
        return any(cells.number(cell.strip(), point) is not None for point in ".,")

    over = [cell for cell, under in zip(row, below, strict=False) if numeric(under)]
    words = [cell for cell in over if cell.strip().lower() not in cells.MISSING]
    return len(words) > 1 and not any(map(numeric, row))


def _not_data(rows: list[list[str]], header: list[str]) -> set[int]:
    """Repeats of the header, a row of units, comments, and the totals and remarks under a table."""

    def remark(row: list[str]) -> bool:
        text = row[0].strip()
        alone = len(header) > 1 and not "".join(row[1:]).strip()
        return alone and text.lower() not in cells.MISSING and cells.number(text, ".") is None

    def total(i: int) -> bool:
        j, text = _opening(rows[i])
        if not _TOTAL.fullmatch(text.strip()):
            return i in _ADDED_UP and any(_adds_up(rows[i], rows[:i], point) for point in ".,")
        return sum(row[j : j + 1] == [text] for row in rows) == 1  # else it is a factor's level

    skipped = {
        i
        for i, row in enumerate(rows)
        if row == header or (row[0].startswith("#") and (remark(row) or row[0][1:2] == " "))
    }
    if len(rows) > 2 and _units(rows[0], rows[1]):
        skipped.add(0)
    for i in reversed(range(len(rows))):
        if not (i in skipped or remark(rows[i]) or total(i)):
            break
        skipped.add(i)
    return skipped
