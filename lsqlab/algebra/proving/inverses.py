"""Inverses, roots and pseudoinverses of matrix polynomials.

An inverse that was written is taken to exist; the refuter checks that it does. One that was not
written is brought in only where it is known to exist.
"""

from fractions import Fraction

from lsqlab.algebra import build
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving import scalars
from lsqlab.algebra.proving.frames import Frames
from lsqlab.algebra.proving.polynomial import Poly
from lsqlab.algebra.size import ONE, Shape, Size

_DEFINITE = ("symmetric", "positive definite", "invertible", "injective")


class Inverses:
    """Makes the letters for inverses, with the rules that cancel them if `cancel` is true."""

    def __init__(self, frames: Frames, cancel: bool) -> None:
        self.ring, self.frames, self.cancel = frames.ring, frames, cancel

    def inverse(self, poly: Poly, size: Size, definite: bool = False) -> Poly:
        """The inverse of a matrix; `definite` says that it is known to be positive definite."""
        ring = self.ring
        if size == ONE or not any(word for _, word in poly):
            return scalars.power(ring, poly, -1)
        factor, poly = self.monic(poly)
        definite = definite and scalars.is_nonnegative(ring, factor)
        found = self._of_product(poly, size)
        if found is None and self.cancel:
            found = self._by_blocks(poly, size, definite) or self._by_update(poly, size, definite)
        if found is None:
            found = self._new_inverse(poly, size, definite or self.is_definite(poly))
        return ring.product(scalars.power(ring, factor, -1), found)

    def monic(self, poly: Poly) -> tuple[Poly, Poly]:
        """A scalar factor and the rest, so that multiples of a matrix share one inverse."""
        ring = self.ring
        factor = P.coefficient(poly, max((word for _, word in poly), key=ring.order))
        if len({word for _, word in poly}) == 1:
            return factor, P.of_word(next(iter(poly))[1])
        if len(factor) > 1 or not scalars.is_nonzero(ring, factor):
            return P.constant(1), poly
        factor = P.scaled(factor, 1 if min(factor.values()) > 0 else -1)
        return factor, ring.product(poly, scalars.power(ring, factor, -1))

    def square_factors(self, poly: Poly, size: Size) -> list[str]:
        """A lone word cut into square words; nothing for a sum."""
        if len(poly) != 1:
            return []
        [(_, word)] = poly
        ends = [i + 1 for i, char in enumerate(word) if self.ring.shape(char).cols == size]
        return [word[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _of_product(self, poly: Poly, size: Size) -> Poly | None:
        ring, factors = self.ring, self.square_factors(poly, size)
        if len(factors) > 1:
            return ring.product(*(self.inverse(P.of_word(w), size) for w in reversed(factors)))
        if factors and len(factors[0]) == 1:
            letter = ring.letters[factors[0]]
            if letter.inverse_of is not None:
                return ring.reduced(letter.inverse_of)
            if self.cancel and "orthonormal" in letter.traits:
                return ring.word(letter.mate)
        return None

    def _by_blocks(self, poly: Poly, size: Size, definite: bool) -> Poly | None:
        """Gauss-Jordan elimination on the blocks, if each pivot is known to be invertible."""
        ring, parts = self.ring, self.frames.partitions.get(size)
        if parts is None:
            return None
        rows = self.frames.split(poly, Shape(size, size))
        if parts == (ONE, ONE):
            (a, b), (c, d) = rows
            adjugate = [[d, P.scaled(b, -1)], [P.scaled(c, -1), a]]
            below = scalars.power(ring, P.minus(ring.product(a, d), ring.product(b, c)), -1)
            return ring.product(below, self.frames.joined(adjugate, parts, parts))
        for i, row in enumerate(rows):
            row += [self.frames.identity(part) if i == j else {} for j, part in enumerate(parts)]
        for i, part in enumerate(parts):
            if not (definite or self._is_pivot(rows, i, part)):
                return None
            pivot = self.inverse(rows[i][i], part, definite)
            rows[i] = [ring.product(pivot, cell) for cell in rows[i]]
            rows[i][i] = self.frames.identity(part)
            for j, row in enumerate(rows):
                if j != i:
                    pairs = zip(row, rows[i], strict=True)
                    rows[j] = [P.minus(cell, ring.product(row[i], top)) for cell, top in pairs]
        return self.frames.joined([row[len(parts) :] for row in rows], parts, parts)

    def _is_pivot(self, rows: list[list[Poly]], i: int, part: Size) -> bool:
        pivot, later = rows[i][i], range(i + 1, len(rows))
        if not any(rows[j][i] for j in later) or not any(rows[i][j] for j in later):
            return True
        return scalars.is_nonzero(self.ring, pivot) if part == ONE else self._is_invertible(pivot)

    def _update(self, poly: Poly, definite: bool) -> tuple[Poly, Poly, Poly] | None:
        """A, u and vᵀ, where the matrix is A + uvᵀ and A is known to be invertible."""
        ring = self.ring
        outer = {word: halves for _, word in poly if (halves := ring.halves(word))}
        if len(outer) != 1:
            return None
        [(word, (column, row))] = outer.items()
        factor = P.coefficient(poly, word)
        base = {term: number for term, number in poly.items() if term[1] != word}
        lowered = ring.is_gram(word) and scalars.is_nonnegative(ring, P.scaled(factor, -1))
        if not (self._is_invertible(base) or (definite and lowered)):
            return None
        return base, ring.product(factor, P.of_word(column)), P.of_word(row)

    def _by_update(self, poly: Poly, size: Size, definite: bool) -> Poly | None:
        """(A + uvᵀ)⁻¹ = A⁻¹ - A⁻¹uvᵀA⁻¹ / (1 + vᵀA⁻¹u), which leaves only a scalar to invert."""
        if (update := self._update(poly, definite)) is None:
            return None
        ring, (base, u, v) = self.ring, update
        inverse = self.inverse(base, size, definite and not self._is_invertible(base))
        below = scalars.power(ring, P.sum_of([P.constant(1), ring.product(v, inverse, u)]), -1)
        return P.minus(inverse, ring.product(below, inverse, u, v, inverse))

    def _new_inverse(self, poly: Poly, size: Size, definite: bool) -> Poly:
        ring, shape = self.ring, Shape(size, size)
        if found := self._existing("inv", poly):
            return self.frames.embedded(found)
        flipped = ring.transposed(poly)
        symmetric = definite or scalars.is_zero(ring, P.minus(poly, flipped))
        traits = _DEFINITE if definite else _DEFINITE[2:] + _DEFINITE[: int(symmetric)]
        node = build.inv(ring.tree(poly, shape))
        char = ring.letter(node, traits, heavy=True, key=("inv", P.frozen(poly)))
        ring.letters[ring.flipped(char)].inverse_of = flipped
        ring.letters[char].inverse_of = poly
        if self.cancel:
            inverse, identity = self.frames.embedded(char), self.frames.identity(size)
            for pair in ((inverse, poly), (poly, inverse)):
                self.frames.relate(P.minus(ring.product(*pair), identity), shape)
        return self.frames.embedded(char)

    def _existing(self, op: str, poly: Poly) -> str | None:
        """The letter already made for this function of the matrix, or of its transpose."""
        ring = self.ring
        if char := ring.known((op, P.frozen(poly))):
            return char
        char = ring.known((op, P.frozen(ring.transposed(poly))))
        return ring.flipped(char) if char else None

    def _is_invertible(self, poly: Poly) -> bool:
        """Whether a matrix is plainly invertible."""
        ring, words = self.ring, {word for _, word in poly}
        if len(words) == 1 and all("invertible" in ring.letters[c].traits for c in min(words)):
            return scalars.is_nonzero(ring, P.coefficient(poly, min(words)))
        return self.is_definite(poly)

    def is_definite(self, poly: Poly) -> bool:
        """Whether a matrix is plainly positive definite, as XᵀX + λI is."""
        ring = self.ring
        factors = {word: P.coefficient(poly, word) for _, word in poly}
        return all(
            ring.is_gram(word) and scalars.is_nonnegative(ring, factor)
            for word, factor in factors.items()
        ) and any(
            self.is_injective(word[(len(word) + 1) // 2 :]) and scalars.is_nonzero(ring, factor)
            for word, factor in factors.items()
        )

    def is_injective(self, word: str) -> bool:
        def injective(char: str) -> bool:
            letter = self.ring.letters[char]
            rows, cols = letter.node.shape
            excess = self.ring.size(rows.plus(cols, -1))
            tall = cols == ONE or scalars.is_nonnegative(self.ring, excess)
            return tall and not letter.traits.isdisjoint(["injective", "full rank"])

        return all(map(injective, word))

    def root(self, poly: Poly, size: Size) -> Poly:
        """The symmetric square root."""
        ring, shape = self.ring, Shape(size, size)
        if not any(word for _, word in poly):
            return scalars.power(ring, poly, Fraction(1, 2))
        factor, rest = self.monic(poly)
        if factor != P.constant(1) and scalars.is_nonnegative(ring, factor):
            return ring.product(scalars.power(ring, factor, Fraction(1, 2)), self.root(rest, size))
        if len(poly) == 1 and factor == P.constant(1) and len(word := next(iter(poly))[1]) == 1:  # noqa: SIM102
            if (inner := ring.letters[word].inverse_of) is not None:
                return ring.product(self.root(inner, size), poly)
        key = "root", P.frozen(poly)
        new = ring.known(key) is None
        traits = _DEFINITE if self.is_definite(poly) else ["symmetric"]
        char = ring.letter(build.sqrt(ring.tree(poly, shape)), traits, heavy=True, key=key)
        root = self.frames.embedded(char)
        if new:
            self.frames.relate(P.minus(ring.product(root, root), poly), shape)
        return root

    def pseudoinverse(self, poly: Poly, shape: Shape) -> Poly:
        """The Moore-Penrose inverse, by its four conditions."""
        ring = self.ring
        flipped = ring.transposed(poly)
        if not poly:
            return {}
        if self.is_definite(gram := ring.product(flipped, poly)) and shape.cols != ONE:
            return ring.product(self.inverse(gram, shape.cols, True), flipped)
        if shape.rows == shape.cols == ONE:
            return P.of_atom(ring.name(build.pinv(ring.tree(poly))))
        if found := self._existing("pinv", poly):
            return self.frames.embedded(found)
        traits = ["symmetric"] if shape.rows == shape.cols and poly == flipped else []
        node = build.pinv(ring.tree(poly, shape))
        plus = self.frames.embedded(ring.letter(node, traits, True, ("pinv", P.frozen(poly))))
        if self.cancel:
            for a, b, (rows, cols) in ((poly, plus, shape), (plus, poly, node.shape)):
                self.frames.relate(P.minus(ring.product(a, b, a), a), Shape(rows, cols))
                projection = ring.product(a, b)
                difference = P.minus(projection, ring.transposed(projection))
                self.frames.relate(difference, Shape(rows, rows))
        return plus
