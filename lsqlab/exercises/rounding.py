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

_RULE = re.compile(
    r"(\d\d?) *(?:(decimals?(?: places?)?|d\.?p\.?)|significant(?: figures?| digits?)?|s\.?f\.?)"
)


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

    def unit(self, number: Fraction) -> Fraction:
        """The worth of the last digit of this number that counts; 0 if every digit does."""
        return Fraction(0) if self.digits is None else Fraction(10) ** -self._places(number)

    def round(self, number: Fraction) -> Fraction:
        """The number under this rule."""
        return number if self.digits is None else round_to(number, self._places(number))

    def accepts(self, given: Fraction, true: Fraction) -> bool:
        """Whether `given` rounds as `true` does, or is `true` rounded to enough places."""
        if self.round(given) == self.round(true):
            return True
        places = places_needed(given, 20)
        if self.digits is None or places is None or not true:
            return False
        return 2 * abs(given - true) <= Fraction(10) ** -max(places, self._places(true)) and (
            places > self._places(true) or self.round(given) == given
        )

    def too_coarse(self, given: Fraction, true: Fraction) -> bool:
        """Whether `given` is `true`, recognisably, but rounded further than the rule allows."""
        places = places_needed(given, 20)
        if places is None or given != round_to(true, places):
            return False
        return abs(given - true) * 20 <= abs(true) and (places > 0 or self.digits is not None)

    def nearly(self, given: Fraction, true: Fraction) -> bool:
        """Whether only the last digit is out, by one, in a number with several digits."""
        return abs(self.round(given) - self.round(true)) <= self.unit(true) <= abs(true) / 100

    def cells(self, value: Matrix) -> Cells:
        """The entries as the model answer gives them."""
        if self.digits is None:
            return cells(value)
        rounded = [map(self.round, row) for row in value]
        return [[decimal(x, self._places(x)) if x else "0" for x in row] for row in rounded]

    def _places(self, number: Fraction) -> int:
        digits = self.digits or 0
        return places_for(number, digits) if self.significant else digits
