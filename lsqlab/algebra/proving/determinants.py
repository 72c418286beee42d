"""Determinants and ranks of matrix polynomials."""

from lsqlab.algebra import build
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving import scalars
from lsqlab.algebra.proving.inverses import Inverses
from lsqlab.algebra.proving.polynomial import Poly
from lsqlab.algebra.proving.ring import Ring
from lsqlab.algebra.size import ONE, Shape, Size


def determinant(inverses: Inverses, poly: Poly, size: Size) -> Poly:
    """The determinant, split over square factors, and by det(I + AB) = det(I + BA)."""
    ring, shape, unit = inverses.ring, Shape(size, size), P.constant(1)
    if size == ONE or not poly or poly == unit:
        return poly
    if set(inverses.frames.partitions.get(size, ())) == {ONE}:
        return _by_cofactors(ring, inverses.frames.split(poly, shape))
    words = sorted({word for _, word in poly}, key=ring.order)
    base = {term: number for term, number in poly.items() if term[1] == words[0]}
    if len(words) == 2 and base != unit and inverses.is_definite(base):
        rest = ring.product(inverses.inverse(base, size, True), P.minus(poly, base))
        parts = base, P.sum_of([unit, rest])
        return ring.product(*(determinant(inverses, part, size) for part in parts))
    if len(words) == 2 and base == unit:
        if (turn := _best_turn(ring, words[1])) != words[1]:
            turned = ring.product(P.coefficient(poly, words[1]), P.of_word(turn))
            return determinant(inverses, P.sum_of([unit, turned]), ring.shape(turn).rows)
    elif (split := _of_product(inverses, poly, size)) is not None:
        return split
    least = min(poly, ring.transposed(poly), key=lambda side: sorted(side.items()))
    atom = ring.name(build.apply("det", ring.tree(least, shape)))
    if inverses.is_definite(poly):
        ring.atoms[atom].nonnegative = ring.atoms[atom].nonzero = True
    return P.of_atom(atom)


def _best_turn(ring: Ring, word: str) -> str:
    """The rotation of a word, or of its transpose, that reduces to the lightest words."""
    turns = [w[i:] + w[:i] for w in (word, ring.flipped(word)) for i in range(len(w))]
    return min(turns, key=lambda w: (max((ring.order(v) for _, v in ring.word(w)), default=()), w))


def _of_product(inverses: Inverses, poly: Poly, size: Size) -> Poly | None:
    ring = inverses.ring
    factor, rest = inverses.monic(poly)
    if factor != P.constant(1):
        if not scalars.is_nonnegative(ring, factor) or len({word for _, word in poly}) == 2:
            return None
        scale = scalars.exp(ring, ring.product(ring.size(size), scalars.log(ring, factor)))
        return ring.product(scale, determinant(inverses, rest, size))
    words = inverses.square_factors(poly, size)
    if len(words) == 1 and len(words[0]) == 1 and (inner := ring.letters[words[0]].inverse_of):
        return scalars.power(ring, determinant(inverses, inner, size), -1)
    if len(words) > 2 and not ring.word(words[-1] + words[0]).keys() - {((), "")}:
        return determinant(inverses, ring.word("".join([*words[1:], words[0]])), size)
    if len(words) > 1:
        return ring.product(*(determinant(inverses, P.of_word(word), size) for word in words))
    return None


def _by_cofactors(ring: Ring, rows: list[list[Poly]]) -> Poly:
    total = P.constant(int(not rows))
    for j, cell in enumerate(rows[0] if rows else []):
        ring.spend(10)
        minor = _by_cofactors(ring, [row[:j] + row[j + 1 :] for row in rows[1:]])
        P.accumulate(total, ring.product(cell, minor), (-1) ** j)
    return total


def rank(inverses: Inverses, poly: Poly, shape: Shape) -> Poly:
    """The rank of A: the number of its columns if they are independent, or else tr(AA⁺)."""
    ring, square = inverses.ring, shape.rows == shape.cols
    if not poly:
        return {}
    if square and scalars.is_zero(ring, P.minus(ring.product(poly, poly), poly)):
        return ring.trace(poly, shape.rows)
    if square and inverses.is_definite(poly):
        return ring.size(shape.rows)
    word, *others = {word for _, word in poly}
    if word and not others and scalars.is_nonzero(ring, P.coefficient(poly, word)):
        half = word[(len(word) + 1) // 2 :]
        if half and ring.is_gram(word):
            return rank(inverses, ring.word(half), ring.shape(half))
        for side in (word, ring.flipped(word)):
            if inverses.is_injective(side):
                return ring.size(ring.shape(side).cols)
    projection = ring.product(poly, inverses.pseudoinverse(poly, shape))
    return projection if shape.rows == ONE else ring.trace(projection, shape.rows)
