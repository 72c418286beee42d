"""Factors: variables whose values are labels, and the columns that code them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from lsqlab.numeric.arrays import Array

CONTRASTS = ("treatment", "sum", "helmert")
LOGICAL = ("FALSE", "TRUE")


def label(value: Any) -> str:
    """The name of the level for a value. The numbers 4 and 4.0 are one level."""
    if isinstance(value, bool | np.bool_):
        return LOGICAL[int(value)]
    if isinstance(value, str) or not hasattr(value, "__float__"):
        return " ".join(normalize("NFC", str(value)).split())
    return str(int(value)) if abs(value) < 2**63 and value % 1 == 0 else f"{float(value):.15g}"


@dataclass(frozen=True)
class Factor:
    """Row i has the level `levels[codes[i]]`, or is missing if its code is −1."""

    codes: Array
    levels: tuple[str, ...]
    contrast: str = "treatment"

    @classmethod
    def of(cls, values: Array) -> "Factor":
        """A level for each distinct number, in increasing order."""
        codes, distinct = pd.factorize(values, sort=True)
        labels = tuple(map(label, distinct))
        return cls(codes, labels).with_levels(tuple(dict.fromkeys(labels)))

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values under these levels. A value that is not among them becomes missing."""
        place = {level: i for i, level in enumerate(levels)}
        moves = np.array([*(place.get(level, -1) for level in self.levels), -1])
        return replace(self, codes=moves[self.codes], levels=tuple(levels))

    def used(self) -> list[str]:
        """The levels that occur."""
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return [level for level, count in zip(self.levels, counts, strict=True) if count]

    def __getitem__(self, rows: Any) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def columns(self, full: bool) -> list[tuple[str, Array]]:
        """A name and a column for each contrast, or if `full` an indicator for each level."""
        m = len(self.levels)
        if full or self.contrast == "treatment":
            first = 0 if full else 1
            return [(self.levels[i], self.codes == i) for i in range(first, m)]
        if self.contrast == "sum":
            last = (self.codes == m - 1).astype(np.int8)
            return [(self.levels[i], (self.codes == i) - last) for i in range(m - 1)]
        return [(self.levels[i], i * (self.codes == i) - (self.codes < i)) for i in range(1, m)]
