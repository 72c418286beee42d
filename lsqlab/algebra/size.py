"""Symbolic sizes: whole-number combinations of the declared sizes, such as n - p - 1."""

from collections.abc import Mapping
from typing import NamedTuple


class Size(NamedTuple):
    """`constant` plus the sum of ``multiple * name`` over `terms`, which are sorted by name.

    >>> print(Size.named("n").plus(Size.named("p").plus(Size(1)), -1))
    n - p - 1
    """

    constant: int
    terms: tuple[tuple[str, int], ...] = ()

    @staticmethod
    def named(name: str) -> "Size":
        """The size that is one declared name."""
        return Size(0, ((name, 1),))

    def plus(self, other: "Size", times: int = 1) -> "Size":
        """This size plus `times` the other."""
        multiples = dict(self.terms)
        for name, multiple in other.terms:
            multiples[name] = multiples.get(name, 0) + times * multiple
        terms = tuple(sorted(term for term in multiples.items() if term[1]))
        return Size(self.constant + times * other.constant, terms)

    def at(self, values: Mapping[str, int]) -> int:
        """The number that this size is when each name has its value."""
        return self.constant + sum(multiple * values[name] for name, multiple in self.terms)

    def __str__(self) -> str:
        terms = sorted(self.terms, key=lambda term: term[1] < 0)
        parts = [(m, name if abs(m) == 1 else f"{abs(m)}{name}") for name, m in terms]
        if self.constant or not parts:
            parts.append((self.constant, str(abs(self.constant))))
        text = "".join(f" {'-' if sign < 0 else '+'} {part}" for sign, part in parts)
        return text[3:] if text.startswith(" +") else f"-{text[3:]}"


ONE = Size(1)


class Shape(NamedTuple):
    """Rows and columns. A scalar is 1×1 and a vector is a column."""

    rows: Size
    cols: Size

    def __str__(self) -> str:
        return "×".join(f"({size})" if " " in str(size) else str(size) for size in self)


SCALAR = Shape(ONE, ONE)
