"""Tables of results that read well in a terminal and in a notebook."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import unknown

_MOST_ROWS = 200


def number(value: float, digits: int = 5) -> str:
    """A number to so many significant digits, or a dash if it is undefined.

    >>> number(3.14159265), number(123456.7), number(2.5e-9), number(float("nan"))
    ('3.1416', '123457', '2.5e-09', '-')
    """
    if np.isnan(value):
        return "-"
    return f"{value:.0f}" if 10**digits - 0.5 <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"


def probability(p: float) -> str:
    """A p-value. Below 10⁻¹⁶ its digits say nothing about real data."""
    return "<1e-16" if p < 1e-16 else number(p, 3)


def f_sentence(f: float, df: int, df_resid: int, p: float) -> str:
    """An F test in a line."""
    chance = "p < 1e-16" if p < 1e-16 else f"p = {probability(p)}"
    return f"F = {number(f, 4)} on {df} and {df_resid} degrees of freedom, {chance}"


def _cell(heading: str, value: float) -> str:
    if heading == "p":
        return probability(value)
    return f"{value:.2f}" if heading in ("t", "F") and abs(value) < 1e9 else number(value)


def printable(text: str) -> str:
    """Text from a user's file, with nothing in it that a terminal would act on."""
    return "".join(each if each.isprintable() else " " for each in text)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named rows and columns of numbers. `table["p"]` is a column."""

    title: str
    rows: tuple[str, ...]
    columns: Mapping[str, Any]
    footer: tuple[str, ...] = ()
    prose: bool = False  # the columns hold text

    def __getitem__(self, heading: str) -> Array:
        if heading not in self.columns:
            raise KeyError(unknown("column", heading, self.columns))
        return np.asarray(self.columns[heading])

    def _cells(self) -> list[list[str]]:
        cells = [["", *self.columns]]
        for i, row in enumerate(self.rows[:_MOST_ROWS]):
            values = (v[i] if self.prose else _cell(h, v[i]) for h, v in self.columns.items())
            cells.append([printable(row), *values])
        if len(self.rows) > _MOST_ROWS:
            cells.append([f"({len(self.rows) - _MOST_ROWS} more)", *[""] * len(self.columns)])
        return cells

    def __contains__(self, text: str) -> bool:
        return text in repr(self)

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        align = str.ljust if self.prose else str.rjust
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(align, row[1:], widths[1:])]).rstrip()
            for row in cells
        ]
        footer = (
            textwrap.fill(printable(text), 88, subsequent_indent="  ") for text in self.footer
        )
        parts = printable(self.title), "\n".join(lines), "\n".join(footer)
        return "\n\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            first, *rest = map(escape, cells)
            side = "left" if self.prose else "right"
            others = "".join(
                f'<{tag} style="text-align:{side};padding-left:1.2em">{cell}</{tag}>'
                for cell in rest
            )
            return f'<tr><th style="text-align:left">{first}</th>{others}</tr>'

        head, *body = self._cells()
        footer = "<br>".join(map(escape, self.footer))
        return (
            '<div class="lsqlab-table tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
            f'<p><strong>{escape(self.title)}</strong></p><table class="dataframe">'
            f"<thead>{line(head, 'th')}</thead>"
            f"<tbody>{''.join(line(row, 'td') for row in body)}</tbody></table>"
            f"{f'<p>{footer}</p>' if footer else ''}</div>"
        )


class Shown:
    """A result that displays as its table."""

    def table(self) -> Table:
        """The result, laid out for reading."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
