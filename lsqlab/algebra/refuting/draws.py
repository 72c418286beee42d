"""Seeded random matrices with the traits that a notation declares."""

from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from random import Random
from typing import TypeVar

from lsqlab import exact
from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.traits import is_free, lacking
from lsqlab.algebra.tree import Symbol
from lsqlab.exact import Matrix

T = TypeVar("T")
_ATTEMPTS = 60


class Style(Enum):
    """What kind of numbers an instance has."""

    SMALL = auto()  # for working by hand
    ORDINARY = auto()  # no zeros, and scalars that are not whole
    WIDE = auto()  # so many to choose from that nothing is singular by chance
    VARIED = auto()  # some zeros, and each name on a scale of its own


class Dice:
    """Choices that depend only on `key`. Python keeps `Random.random` the same in every version."""

    def __init__(self, *key: object) -> None:
        self._random = Random(" ".join(map(str, key))).random

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        """One of the choices."""
        return choices[self.between(0, len(choices) - 1)]


class Drawer:
    """Draws values in one style. If `deficient`, matrices lack full rank where they may.

    With `digits`, a varied value may be that many powers of ten larger or smaller than usual.
    """

    def __init__(self, dice: Dice, style: Style, deficient: bool = False, digits: int = 0) -> None:
        self.dice, self.style, self.deficient, self.digits = dice, style, deficient, digits

    def draw(self, symbol: Symbol, height: int, width: int) -> Matrix:
        """A value for `symbol` that has its traits."""
        traits = symbol.traits
        for _ in range(_ATTEMPTS):
            A = self._candidate(traits, height, width)
            if lacking(traits, Ball(A)) is None and (not A.is_zero() or "idempotent" in traits):
                return A
        raise Undecided(
            f"no value could be found for {symbol.shown} that is all it is declared to be"
        )

    def plain(self, height: int, width: int, traits: frozenset[str] = frozenset()) -> Matrix:
        """A matrix of whole numbers, with the zeros, symmetry and signs of the traits."""
        cells = [(i, j) for i in range(height) for j in range(width)]
        drawn = {cell: self._entry() for cell in cells if is_free(traits, *cell)}
        if "symmetric" in traits:
            drawn |= {(j, i): x for (i, j), x in drawn.items()}
        if not traits.isdisjoint(["positive", "positive definite", "positive semidefinite"]):
            drawn = {cell: abs(x) or 1 for cell, x in drawn.items()}
        return Matrix(height, width, [drawn.get(cell, 0) for cell in cells])

    def orthonormal(self, height: int, width: int, traits: frozenset[str] = frozenset()) -> Matrix:
        """A matrix with orthonormal columns, or rows if it is wide."""
        return self._orthogonal(max(height, width), traits).take(range(height), range(width))

    def _entry(self) -> int:
        if self.style is Style.SMALL:
            return self.dice.pick([-1, 0, 0, 1, 1, 1, 2])
        if self.style is Style.VARIED:
            return self.dice.between(-3, 3) * self.dice.pick([1, 1, 1, 1, 1, 5])
        return self.dice.between(1, 999 if self.style is Style.WIDE else 7) * self.dice.pick(
            [-1, 1]
        )

    def _candidate(self, traits: frozenset[str], height: int, width: int) -> Matrix:
        if "orthonormal" in traits:
            return self.orthonormal(height, width, traits)
        if "idempotent" in traits:
            return self._projection(height, traits)
        if height == width == 1:
            A = Matrix.scalar(self._scalar(traits))
        elif "diagonal" in traits or traits.isdisjoint(
            ["positive definite", "positive semidefinite"]
        ):
            A = self.plain(height, width, traits)
        elif self.style is Style.SMALL:  # a small determinant makes for a simple inverse
            diagonal = [self.dice.pick([1, 1, 2]) for _ in range(height)]
            B = self.plain(height, width, frozenset(["lower triangular"]))
            B += Matrix.identity(height) - B.diagonal().as_diagonal()
            A = B @ Matrix.column(diagonal).as_diagonal() @ B.T
        else:
            B = self.plain(height, width)
            A = B @ B.T
        if self.deficient and min(height, width) > 1 and "full rank" not in traits:
            A = A if "invertible" in traits or "positive" in traits else self._flattened(A, traits)
        if self.style is Style.VARIED:
            far = [-self.digits, 0, self.digits] if self.digits else []
            A *= Fraction(10) ** self.dice.pick(far or [-2, -1, -1, 0, 0, 0, 0, 1, 2])
        return A

    def _scalar(self, traits: frozenset[str]) -> Fraction:
        sign = 1 if "positive" in traits else self.dice.pick([-1, 1])
        if self.style is Style.SMALL:
            return Fraction(sign * self.dice.pick([2, 2, 3]))
        below = self.dice.pick([2, 3, 5, 7])
        whole = self.dice.between(0, 999 if self.style is Style.WIDE else 5)
        return sign * (whole + Fraction(self.dice.between(1, below - 1), below))

    def _flattened(self, A: Matrix, traits: frozenset[str]) -> Matrix:
        """A with one column made a combination of the others, or zero if it has a pattern."""
        if A.height < A.width:
            return self._flattened(A.T, traits).T
        lost = self.dice.between(0, A.width - 1)
        unit = Matrix.unit(A.width, lost)
        patterned = not traits.isdisjoint(["diagonal", "upper triangular", "lower triangular"])
        v = unit if patterned else self.plain(A.width, 1)
        G = Matrix.identity(A.width) - (v + unit * (1 - v[lost, 0])) @ unit.T
        return G.T @ A @ G if "symmetric" in traits else A @ G

    def _orthogonal(self, size: int, traits: frozenset[str]) -> Matrix:
        """Cayley's (I + S)⁻¹(I - S), for a skew S, with some columns' signs changed."""
        I = Matrix.identity(size)
        if "symmetric" in traits:
            return I - self._projection(size, traits) * 2
        signs = Matrix(size, 1, [self.dice.pick([-1, 1]) for _ in range(size)]).as_diagonal()
        B = self.plain(size, size, traits | {"upper triangular"})
        S = I * 0 if "upper triangular" in traits else B - B.T
        return exact.solve(I + S, I - S) @ signs

    def _projection(self, size: int, traits: frozenset[str]) -> Matrix:
        """B(CB)⁺C, which is idempotent, and symmetric if C is Bᵀ."""
        proper = size > 1 and self.style is not Style.VARIED
        rank = self.dice.between(1, size - 1) if proper else self.dice.between(0, size)
        rank = size if "invertible" in traits and "idempotent" in traits else rank
        if "diagonal" in traits:
            return Matrix(size, 1, [self.dice.between(0, 1) for _ in range(size)]).as_diagonal()
        B = self.plain(size, rank)
        C = B.T if "symmetric" in traits else self.plain(rank, size)
        return B @ exact.pseudoinverse(C @ B) @ C
