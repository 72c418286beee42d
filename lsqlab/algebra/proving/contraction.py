"""Summing or averaging a term over one vector, by joining the places where it occurs.

Σᵢ (aᵀuᵢ)(uᵢᵀb) = aᵀb for the units uᵢ, and E (aᵀz)(zᵀb) = aᵀVb for a vector z of mean 0 and
variance V, are one operation: two occurrences of the vector are removed, and the products that
they ended are joined through a matrix. Joining the two ends of one product gives its trace.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.polynomial import Monomial, Poly, Term
from lsqlab.algebra.proving.ring import Ring
from lsqlab.algebra.size import Size
from lsqlab.algebra.tree import Node

CLOSED, ROWS, COLUMNS = -1, -2, -3
"""Ends that are not an occurrence: a side of size 1, and the two sides of the whole term."""


class Strand(NamedTuple):
    """A product, and what each end of it meets: an occurrence, by number, or one of the above."""

    left: int
    poly: Poly
    right: int


@dataclass
class Opened:
    """A term with every occurrence of a vector taken out. `rest` is free of the vector."""

    rest: Monomial
    strands: list[Strand]
    occurrences: int


def opened(ring: Ring, term: Term, vector: str, source: Node) -> Opened | None:
    """Open a term at the letter `vector`; None if it depends on `source` in any other way.

    A scalar source has no letter: `vector` is empty, and each power of it is an occurrence.
    """
    monomial, word = term
    result = Opened((), [], 0)
    covector = ring.flipped(vector)

    def place() -> int:
        result.occurrences += 1
        return result.occurrences - 1

    def add(left: int, product: str, right: int) -> bool:
        if vector and product.startswith(covector):
            left, product = place(), product[1:]
        if vector and product.endswith(vector):
            right, product = place(), product[:-1]
        result.strands.append(Strand(left, P.of_word(product), right))
        return all(source not in ring.letters[char].node.free for char in product)

    for number, exponent in monomial:
        atom = ring.atoms[number]
        if source not in atom.node.free:
            result.rest += ((number, exponent),)
        elif exponent.denominator != 1 or not 0 < exponent <= 8:
            return None
        elif not vector and atom.node == source:
            result.strands += [Strand(CLOSED, P.constant(1), place()) for _ in range(int(exponent))]
        elif atom.kind != "word" or not all(
            add(CLOSED, atom.word, CLOSED) for _ in range(int(exponent))
        ):
            return None
    column, row = ring.halves(word) or (None, None)
    if column is None or row is None:
        return result if add(ROWS, word, COLUMNS) else None
    return result if add(ROWS, column, CLOSED) and add(CLOSED, row, COLUMNS) else None


def pairings(places: list[int]) -> Iterator[list[tuple[int, ...]]]:
    """Every way to divide the occurrences into pairs and singles."""
    if not places:
        yield []
        return
    first, others = places[0], places[1:]
    yield from ([(first,), *rest] for rest in pairings(others))
    for partner in others:
        remaining = [place for place in others if place != partner]
        yield from ([(first, partner), *rest] for rest in pairings(remaining))


def closed(
    ring: Ring, term: Opened, groups: list[tuple[int, ...]], single: Poly, pair: Poly, size: Size
) -> Poly:
    """The term with the column `single` at each lone occurrence and `pair` within each pair."""
    strands = list(term.strands)

    def flipped(strand: Strand) -> Strand:
        return Strand(strand.right, ring.transposed(strand.poly), strand.left)

    def take(end: int) -> Strand:
        """Remove the strand that has this end, turned so that the end is on its right."""
        strand = next(strand for strand in strands if end in (strand.left, strand.right))
        strands.remove(strand)
        return strand if strand.right == end else flipped(strand)

    for group in groups:
        first = take(group[0])
        if len(group) == 1:
            strands.append(Strand(first.left, ring.product(first.poly, single), CLOSED))
        elif first.left == group[1]:
            strands.append(Strand(CLOSED, ring.trace(ring.product(first.poly, pair), size), CLOSED))
        else:
            second = flipped(take(group[1]))
            joined = ring.product(first.poly, pair, second.poly)
            strands.append(Strand(first.left, joined, second.right))
    top = flipped(take(ROWS))
    sides = [top.poly] if top.right == COLUMNS else [top.poly, take(COLUMNS).poly]
    return ring.product({(term.rest, ""): 1}, *(strand.poly for strand in strands), *sides)
