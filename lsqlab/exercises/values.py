"""Exact values, and how they are written. A scalar is 1×1 and a vector is one column."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction

Matrix = tuple[tuple[Fraction, ...], ...]
Values = dict[str, Matrix]
Cells = list[list[str]]


def column(numbers: Iterable[Fraction | int]) -> Matrix:
    """A vector with these entries."""
    return tuple((Fraction(number),) for number in numbers)


def entries(value: Matrix) -> list[Fraction]:
    """The entries, row by row."""
    return [entry for row in value for entry in row]


def entrywise(function: Callable[[Fraction], Fraction], value: Matrix) -> Matrix:
    """The function applied to each entry."""
    return tuple(tuple(map(function, row)) for row in value)


def shape(value: Matrix) -> tuple[int, int]:
    """The numbers of rows and columns."""
    return len(value), len(value[0])


def upright(value: Matrix) -> Matrix:
    """The value, with a single row stood up as a column: people type vectors along the line."""
    return column(value[0]) if len(value) == 1 else value


def form_of(value: Matrix) -> str:
    """Whether this is a number, a vector or a matrix."""
    return "matrix" if shape(value)[1] > 1 else "vector" if len(value) > 1 else "number"


def describe(value: Matrix) -> str:
    """The shape in words."""
    rows, columns = shape(value)
    if columns > 1:
        return f"a {rows}×{columns} matrix"
    return f"a vector of {rows} entries" if rows > 1 else "a single number"


def round_to(number: Fraction, places: int) -> Fraction:
    """Round as at school, with halves away from zero.

    >>> round_to(Fraction("-0.125"), 2), round_to(Fraction(1250), -2)
    (Fraction(-13, 100), Fraction(1300, 1))
    """
    unit = Fraction(10) ** -places
    return (abs(number) / unit + Fraction(1, 2)) // 1 * unit * (-1 if number < 0 else 1)


def places_for(number: Fraction, figures: int) -> int:
    """How many decimal places give a number so many significant figures."""
    if not number:
        return figures - 1
    power = Decimal(number.numerator).adjusted() - Decimal(number.denominator).adjusted()
    return figures - power - (abs(number) >= Fraction(10) ** power)


def decimal(number: Fraction, places: int) -> str:
    """The number, rounded and written with that many decimal places.

    >>> decimal(Fraction(1, 2), 3), decimal(Fraction(-1, 10000), 2), decimal(Fraction(1250), -2)
    ('0.500', '0.00', '1300')
    """
    shown = max(places, 0)
    return f"{Decimal(f'{round_to(number, places) * 10**shown}e-{shown}'):f}"


def places_needed(number: Fraction, most: int) -> int | None:
    """The fewest decimal places that write a number exactly, if `most` are enough."""
    return next((d for d in range(most + 1) if 10**d % number.denominator == 0), None)


def is_tidy(number: Fraction) -> bool:
    """Whether a person could be asked to write the number exactly."""
    return number.denominator <= 10**6


def cells(value: Matrix) -> Cells:
    """The entries as short decimals, or else as fractions, or else to six figures."""
    decimals = all(places_needed(entry, 6) is not None for entry in entries(value))

    def written(entry: Fraction) -> str:
        if not is_tidy(entry):
            return decimal(entry, max(places_for(entry, 6), 0))
        return decimal(entry, places_needed(entry, 6) or 0) if decimals else str(entry)

    return [[written(entry) for entry in row] for row in value]


def typed(rows: Cells) -> str:
    """A value as a student would type it."""
    if len(rows[0]) > 1:
        return f"[{', '.join('[' + ', '.join(row) + ']' for row in rows)}]"
    return f"({', '.join(row[0] for row in rows)})" if len(rows) > 1 else rows[0][0]


def typeset(rows: Cells) -> str:
    """A value in LaTeX."""
    if len(rows) > 1 or len(rows[0]) > 1:
        body = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    top, _, bottom = rows[0][0].partition("/")
    sign = "-" if top.startswith("-") else ""
    return rf"{sign}\frac{{{top.lstrip('-')}}}{{{bottom}}}" if bottom else top
