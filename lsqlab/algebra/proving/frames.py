"""The constant matrices that pick out entries, blocks and rows, as letters with their rules.

Where a side is partitioned, I = Σ EᵢEᵢᵀ, with Eᵢ the columns of I for part i. Every matrix on
such a side is multiplied by that sum, so that it is handled block by block.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from lsqlab.algebra import build
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.completion import relate
from lsqlab.algebra.proving.polynomial import Poly
from lsqlab.algebra.proving.ring import Ring
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Node, as_size

Partition = tuple[Size, ...]


def partitions_of(block: Node) -> tuple[Partition, Partition]:
    """How a block matrix divides its rows, and its columns."""
    heights = tuple(cell.shape.rows for cell in block.args[:: block.data])
    return heights, tuple(cell.shape.cols for cell in block.args[: block.data])


def _blocks(node: Node) -> Iterator[Node]:
    if "block" in node.ops:
        if node.op == "block":
            yield node
        for part in node.args if node.meaning is None else (node.meaning,):
            yield from _blocks(part)


class Frames:
    """Identities, units, ones and injections, for the partitions that `nodes` use."""

    def __init__(self, ring: Ring, nodes: Iterable[Node]) -> None:
        self.ring = ring
        self.partitions: dict[Size, Partition] = {}
        self.units: dict[Size, list[str]] = {}
        self._positions: dict[str, Size] = {}
        self._diagonals: dict[Size, list[str]] = {}
        self.diagonal_entries: dict[int, tuple[str, str]] = {}
        for node in nodes:
            for parts in (parts for block in _blocks(node) for parts in partitions_of(block)):
                total = reduce(Size.plus, parts)
                if len(parts) > len(self.partitions.get(total, (total,))):
                    self.partitions[total] = parts

    def identity(self, size: Size) -> Poly:
        """I, as a sum over the parts if the side is partitioned."""
        if size not in self.partitions:
            return P.constant(1)
        parts = self.injections(self.partitions[size])
        return P.sum_of(self.ring.product(part, self.ring.transposed(part)) for part in parts)

    def embedded(self, char: str) -> Poly:
        """A letter, split into blocks along any partitioned side."""
        if not self.partitions:
            return self.ring.word(char)
        rows, cols = self.ring.shape(char)
        return self.ring.product(self.identity(rows), P.of_word(char), self.identity(cols))

    def relate(self, relation: Poly, shape: Shape) -> None:
        """Make each block of `relation` zero."""
        relate(self.ring, *(cell for row in self.split(relation, shape) for cell in row))

    def split(self, poly: Poly, shape: Shape) -> list[list[Poly]]:
        """The blocks of a matrix."""
        if not self.partitions:
            return [[poly]]
        lefts, rights = (self.injections(self.partitions.get(side, (side,))) for side in shape)
        ring = self.ring
        return [[ring.product(ring.transposed(a), poly, b) for b in rights] for a in lefts]

    def joined(self, cells: list[list[Poly]], heights: Partition, widths: Partition) -> Poly:
        """The matrix with these blocks."""
        return P.sum_of(
            self.ring.product(left, cell, self.ring.transposed(right))
            for left, row in zip(self.injections(heights), cells, strict=True)
            for right, cell in zip(self.injections(widths), row, strict=True)
        )

    def injections(self, parts: Partition) -> list[Poly]:
        """The matrices Eᵢ of a partition."""
        if len(parts) == 1:
            return [self.identity(parts[0])]
        ring, total = self.ring, reduce(Size.plus, parts)
        new = ring.known((parts, 0)) is None
        chars = [self._injection(parts, place) for place in range(len(parts))]
        if new:
            for a in chars:
                ring.rules.update({ring.flipped(a) + b: P.constant(int(a == b)) for b in chars})
            ring.changed()
        if self.partitions.get(total) != parts:
            return [self.embedded(char) for char in chars]
        pairs = zip(chars, parts, strict=True)
        return [ring.product(P.of_word(char), self.identity(part)) for char, part in pairs]

    def _injection(self, parts: Partition, place: int) -> str:
        if char := self.ring.known((parts, place)):
            return char
        cells = [[build.zero(Shape(part, parts[place]))] for part in parts]
        cells[place] = [build.eye(parts[place])]
        return self.ring.letter(build.block(cells), ["injective"], key=(parts, place))

    def ones(self, size: Size) -> Poly:
        """The column of ones."""
        if size == ONE:
            return P.constant(1)
        if parts := self.partitions.get(size):
            return self.joined([[self.ones(part)] for part in parts], parts, (ONE,))
        ring, node = self.ring, build.ones(size)
        if ring.known(node) is None:
            char = ring.letter(node, ["injective"])
            ring.rules[ring.flipped(char) + char] = ring.size(size)
            for unit in self.units.get(size, []):
                self._set_product(char, unit, 1)
            ring.changed()
        return P.of_word(ring.letter(node))

    def unit(self, node: Node) -> Poly:
        """A column of the identity."""
        size, place = node.shape.rows, self._place(node)
        if size == ONE:
            return P.constant(1)
        parts = self.partitions.get(size, ())
        if place is not None and not place.terms and 0 <= place.constant < len(parts):  # noqa: SIM102
            if all(part == ONE for part in parts[: place.constant + 1]):
                return self.injections(parts)[place.constant]
        return self.embedded(self.unit_letter(node))

    def unit_letter(self, node: Node) -> str:
        """The letter of a unit. Units at places that must differ are orthogonal."""
        ring, size, place = self.ring, node.shape.rows, self._place(node)
        key = node if place is None else ("unit", size, place)
        if char := ring.known(key):
            return char
        char = ring.letter(node, ["injective"], key=key)
        self._set_product(char, char, 1)
        if ones := ring.known(build.ones(size)):
            self._set_product(char, ones, 1)
        if place is not None:
            for other in self.units.get(size, []):
                if other in self._positions and self._positions[other].terms == place.terms:
                    self._set_product(char, other, 0)
            self._positions[char] = place
        self.units.setdefault(size, []).append(char)
        ring.changed()
        for diagonal in self._diagonals.get(size, []):
            self._scale(diagonal, char)
        return char

    def separate(self, first: Node, second: Node) -> None:
        """Record that two indices differ."""
        places = as_size(first), as_size(second)
        for chars in self.units.values():
            for a in chars:
                for b in chars:
                    here = [as_size(self.ring.letters[char].node.args[0]) for char in (a, b)]
                    if a != b and None not in here and tuple(here) == places:
                        self._set_product(a, b, 0)
        self.ring.changed()

    def diagonal(self, char: str) -> None:
        """Record that a letter is diagonal: it commutes with its like, and scales each unit."""
        size = self.ring.shape(char).rows
        for other in self._diagonals.get(size, []):
            relate(self.ring, P.minus(P.of_word(char + other), P.of_word(other + char)))
        self._diagonals.setdefault(size, []).append(char)
        for unit in self.units.get(size, []):
            self._scale(char, unit)

    def _scale(self, diagonal: str, unit: str) -> None:
        ring = self.ring
        atom = ring.word_atom("word", ring.flipped(unit) + diagonal + unit)
        ring.atoms[atom].nonzero = "invertible" in ring.letters[diagonal].traits
        self.diagonal_entries[atom] = diagonal, unit
        relate(ring, {((), diagonal + unit): 1, (((atom, 1),), unit): -1})

    def dropper(self, unit: Node) -> Poly:
        """The identity without one row."""
        ring, size = self.ring, unit.shape.rows
        if size.plus(ONE, -1) == ONE:
            raise P.Unprovable
        key = "drop", self.unit_letter(unit)
        new = ring.known(key) is None
        char = ring.letter(build.drop(build.eye(size), unit), heavy=True, key=key)
        if new:
            keep, u = self.embedded(char), self.unit(unit)
            back, fewer = ring.transposed(keep), ring.shape(char).rows
            rest = P.minus(self.identity(size), ring.product(u, ring.transposed(u)))
            self.relate(P.minus(ring.product(back, keep), rest), Shape(size, size))
            self.relate(
                P.minus(ring.product(keep, back), self.identity(fewer)), Shape(fewer, fewer)
            )
            self.relate(ring.product(keep, u), Shape(fewer, ONE))
        return self.embedded(char)

    def _set_product(self, a: str, b: str, value: int) -> None:
        for word in (self.ring.flipped(a) + b, self.ring.flipped(b) + a):
            self.ring.rules[word] = P.constant(value)

    @staticmethod
    def _place(unit: Node) -> Size | None:
        position = as_size(unit.args[0])
        return None if position is None else position.plus(Size(unit.data), -1)
