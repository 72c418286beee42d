"""The one generator of variants. It uses only SHA-256 and integers, so it never changes.

Draw number j = 0, 1, ... of the stream with a given key is the SHA-256 digest of the UTF-8 text
``KEY:j``, read as a big-endian integer, modulo the number of options. Each variable has a stream of
its own, with the key ``ID:SEED:ATTEMPT:NAME``, so adding a variable leaves the others as they were.

>>> Stream("slope:0:0:x").below(100)
53
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from itertools import count

from lsqlab.errors import LsqlabError
from lsqlab.exercises.values import Matrix

MOST_ENTRIES = 10_000

_NUMBER = r"-?\d+(?:\.\d+|/[1-9]\d*)?"
_DRAW = re.compile(
    rf"""(?: (?P<rows>\d+) (?: \s*[x×]\s* (?P<columns>\d+) )? \s+ of \s+ )?
    (?: (?P<low>{_NUMBER}) \s*\.\.\s* (?P<high>{_NUMBER}) (?: \s+ step \s+ (?P<step>{_NUMBER}) )?
      | (?: one \s+ of \s+ )? (?P<listed> {_NUMBER} (?: \s*,\s* {_NUMBER} )+ ) )
    (?P<traits> (?: \s*,\s* (?: distinct | sorted | nonzero ) )* )""",
    re.VERBOSE,
)


def digest(text: str) -> str:
    """The SHA-256 digest of a text, in hexadecimal."""
    return sha256(text.encode(errors="replace")).hexdigest()


class Stream:
    """A repeatable sequence of draws."""

    def __init__(self, key: str) -> None:
        self._digests = (digest(f"{key}:{j}") for j in count())

    def below(self, bound: int) -> int:
        """The next draw from 0, 1, ..., bound - 1."""
        return int(next(self._digests), 16) % bound


@dataclass(frozen=True)
class Draw:
    """A declared random matrix. Each entry is `unit` times one of the `multiples`."""

    rows: int
    columns: int
    multiples: Sequence[int] | Sequence[Fraction]
    unit: Fraction
    traits: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> "Draw":
        """Read a declaration such as ``5 of -3..6, distinct``."""
        if not (match := _DRAW.fullmatch(text.replace("−", "-"))):
            raise LsqlabError(
                "A variable is drawn as in '2..9', '0.5..2 step 0.1', 'one of 90, 95', "
                "'5 of 1..9, distinct, sorted' or '3 x 2 of -2..2, nonzero'. "
                "To define it by a formula, write ':='."
            )
        multiples: Sequence[int] | Sequence[Fraction]
        if match["listed"]:
            multiples = list(dict.fromkeys(map(Fraction, match["listed"].split(","))))
            unit = Fraction(1)
        else:
            multiples, unit = _grid(
                *map(Fraction, (match["low"], match["high"], match["step"] or 1))
            )
        traits = frozenset(re.findall(r"\w+", match["traits"]))
        draw = cls(int(match["rows"] or 1), int(match["columns"] or 1), multiples, unit, traits)
        size = draw.rows * draw.columns
        if not 1 <= size <= MOST_ENTRIES:
            raise LsqlabError(f"A variable has from 1 to {MOST_ENTRIES} entries.")
        options = len(multiples) - ("nonzero" in traits and 0 in multiples)
        if options < (size if "distinct" in traits else 1):
            raise LsqlabError("There are too few values to draw from.")
        return draw

    def sample(self, stream: Stream) -> Matrix:
        """Fill the matrix row by row, passing over draws that a trait rules out."""
        entries: list[Fraction] = []
        barred = {Fraction(0)} if "nonzero" in self.traits else set()
        while len(entries) < self.rows * self.columns:
            entry = self.unit * self.multiples[stream.below(len(self.multiples))]
            if entry not in barred:
                entries.append(entry)
                if "distinct" in self.traits:
                    barred.add(entry)
        if "sorted" in self.traits:
            entries.sort()
        starts = range(0, len(entries), self.columns)
        return tuple(tuple(entries[i : i + self.columns]) for i in starts)


def _grid(low: Fraction, high: Fraction, step: Fraction) -> tuple[range, Fraction]:
    """low, low + step, ... up to high, as whole multiples of a unit."""
    if step <= 0 or (high - low) / step > 10**9:
        raise LsqlabError("The step must be positive, and give at most 10^9 values.")
    unit = Fraction(1, low.denominator * step.denominator)
    return range(int(low / unit), high // unit + 1, int(step / unit)), unit
