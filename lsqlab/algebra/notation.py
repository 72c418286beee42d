"""A notation: the names that may be used, and what is known about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lsqlab.algebra.size import Size
from lsqlab.algebra.tree import Node, Symbol


@dataclass(frozen=True, eq=False)
class Notation:
    """The result of reading declarations; see docs/notation.md.

    `symbols` is in order of declaration, so each refers only to earlier ones. Every size is at
    least 1, and each of `bounds` is at least 0: n > k is held as n - p - 2. `constraints` are the
    assumed equations, without free indices. Sides whose size is in `from_zero` count from 0.
    """

    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    bounds: tuple[Size, ...] = ()
    constraints: tuple[tuple[Node, Node], ...] = ()
    from_zero: frozenset[Size] = frozenset()

    def origin(self, size: Size) -> int:
        """The first index of a side of this size."""
        return 0 if size in self.from_zero else 1
