"""A notation: the names that may be used, and what is known about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lsqlab.algebra.size import Size
from lsqlab.algebra.tree import Node, Symbol

_DEFAULT: Any = object()


@dataclass(frozen=True, eq=False)
class Notation:
    """The result of reading declarations; see docs/notation.md.

    `symbols` is in order of declaration, so each refers only to earlier ones. Every size is at
    least 1, and each of `bounds` is at least 0: n > k is held as n - p - 2. `constraints` are the
    assumed equations, without free indices. Sides whose size is in `from_zero` count from 0.

    `aliases` gives the name in `symbols` for another spelling, such as ``Y``, or for a pattern with
    parameters, such as ``h_#`` or ``S()``. `indices` are the letters declared to be indices.
    `source` holds the declarations, from which a notation that overrides this one is rebuilt.
    """

    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    bounds: tuple[Size, ...] = ()
    constraints: tuple[tuple[Node, Node], ...] = ()
    from_zero: frozenset[Size] = frozenset()
    aliases: Mapping[str, str] = field(default_factory=dict)
    indices: frozenset[str] = frozenset()
    source: Any = field(default=None, repr=False)

    @staticmethod
    def parse(text: str, base: "Notation | None" = _DEFAULT) -> "Notation":
        """Read declarations that add to or override `base`: the default notation, or None.

        >>> print(Notation.parse("sizes q; Z: n x q; G := X'Z").symbols["G"].shape)
        (p + 1)×q
        """
        from lsqlab.algebra.reading.notations import DEFAULT, parse_notation

        return parse_notation(text, DEFAULT if base is _DEFAULT else base)

    def origin(self, size: Size) -> int:
        """The first index of a side of this size."""
        return 0 if size in self.from_zero else 1

    def find(self, spelling: str) -> Symbol | None:
        """The symbol that a plain name or an alias stands for."""
        return self.symbols.get(self.aliases.get(spelling, spelling))

    def __contains__(self, spelling: str) -> bool:
        return spelling in self.symbols or spelling in self.aliases
