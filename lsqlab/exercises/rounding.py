"""The stated rule by which a numerical answer is rounded and compared."""

import re
from dataclasses import dataclass
from fractions import Fraction

from lsqlab.errors import LsqlabError
from lsqlab.exercises.values import (
    Cells,
    Matrix,
    cells,
    decimal,
    places_for,
    places_needed,
    round_to,
)

_RULE = re.compile(r"(\d\d?) +(?:(decimals?(?: places?)?)|significant(?: figures?| digits?)?)")
_WORKING_FIGURES = 40  # Roots and logarithms are not exact: sqrt(2)^2 must still equal 2.


@dataclass(frozen=True)
class Rounding:
    """Exact (`digits` is None), to decimal places, or to significant figures.

    >>> rule = Rounding.parse("2 decimals")
    >>> [rule.accepts(Fraction(a), Fraction(2, 3)) for a in ("0.67", "0.6667", "2/3", "0.66")]
    [True, True, True, False]
    """

    digits: int | None = None
    significant: bool = False

    @classmethod
    def parse(cls, text: str) -> "Rounding":
        """Read ``exact``, ``3 decimals`` or ``4 significant``."""
        if text.lower() == "exact":
            return cls()
        match = _RULE.fullmatch(text.lower())
        if not match or not (0 if match[2] else 1) <= int(match[1]) <= 10:
            raise LsqlabError("Write 'exact', or up to 10 digits: '3 decimals', '4 significant'.")
        return cls(int(match[1]), significant=not match[2])

    def __str__(self) -> str:
        if self.digits is None:
            return "exactly (fractions are fine)"
        if self.digits == 0:
            return "to the nearest whole number"
        unit = "significant figure" if self.significant else "decimal place"
        return f"to {self.digits} {unit}{'s' * (self.digits > 1)}"

    def places(self, number: Fraction) -> int:
        """The decimal places of this number that count."""
        if self.digits is None:
            return min(places_for(number, _WORKING_FIGURES), _WORKING_FIGURES + 10)
        return places_for(number, self.digits) if self.significant else self.digits

    def round(self, number: Fraction) -> Fraction:
        """The number under this rule."""
        return round_to(number, self.places(number))

    def accepts(self, given: Fraction, true: Fraction) -> bool:
        """Whether `given` rounds as `true` does, or is `true` with a half rounded the other way."""
        rounded = self.round(given)
        tie = rounded == given and abs(given - true) * 2 == Fraction(10) ** -self.places(true)
        return rounded == self.round(true) or (tie and true != 0)

    def too_coarse(self, given: Fraction, true: Fraction) -> bool:
        """Whether `given` is `true`, recognisably, but rounded further than the rule allows."""
        places = places_needed(given, 20)
        if places is None or given != round_to(true, places):
            return False
        return abs(given - true) * 20 <= abs(true) and (places > 0 or self.digits is not None)

    def nearly(self, given: Fraction, true: Fraction) -> bool:
        """Whether only the last digit is out, by one, in a number with several digits."""
        unit = Fraction(10) ** -self.places(true)
        return abs(self.round(given) - self.round(true)) <= unit <= abs(true) / 100

    def cells(self, value: Matrix) -> Cells:
        """The entries as the model answer gives them."""
        if self.digits is None:
            return cells(value)
        rounded = [map(self.round, row) for row in value]
        return [[decimal(x, self.places(x)) if x else "0" for x in row] for row in rounded]
