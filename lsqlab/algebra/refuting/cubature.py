"""Points and weights whose weighted sum is exactly the mean of any polynomial of a given degree.

A random vector is written as its mean plus Σ zⱼlⱼ, with independent scalars zⱼ of mean 0. Newton's
interpolation at 0, 1, -1, 2, … writes a polynomial in the zⱼ as a sum of products of the factors
1, z, z(z - 1), z(z - 1)(z + 1), …, whose means are known. The factor z has mean 0, so at degree 4
no point needs to move more than two of the zⱼ.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from math import comb, factorial, prod
from typing import NamedTuple

from lsqlab import exact
from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.refuting.balls import Accident
from lsqlab.exact import Matrix

MAX_DEGREE = 12
MAX_POINTS = 3000

_Rule = list[tuple[int, Fraction]]


class _Noise(NamedTuple):
    """One zⱼlⱼ of the vector numbered `owner`: zⱼ is a centred gamma, or normal if `skew` is 0."""

    owner: int
    direction: Matrix
    variance: Fraction
    skew: int


@lru_cache(maxsize=256)
def cubature(
    laws: tuple[tuple[Matrix, bool], ...], degree: int
) -> list[tuple[Fraction, tuple[Matrix, ...]]]:
    """Each weight, with each vector's distance from its mean. A law is (variance, is normal)."""
    noises = [noise for owner, law in enumerate(laws) for noise in _noises(owner, *law)]
    moved = min(degree // 2, len(noises))
    if degree > MAX_DEGREE or comb(len(noises), moved) * 3**moved > MAX_POINTS:
        raise Undecided("this moment is of too high a degree to be worked out")
    rules = [{level: _rule(z, level) for level in range(2, degree + 1)} for z in noises]
    weights: dict[tuple[tuple[int, int], ...], Fraction] = defaultdict(Fraction)
    for levels in _levels(0, len(noises), degree):
        for choice in product(*(rules[j][level] for j, level in levels)):
            point = tuple((j, t) for (j, _), (t, _) in zip(levels, choice, strict=True) if t)
            weights[point] += prod(weight for _, weight in choice)
    points = []
    for point, weight in weights.items():
        offsets = [Matrix.filled(variance.height, 1) for variance, _ in laws]
        for j, t in point:
            offsets[noises[j].owner] += noises[j].direction * t
        points.append((weight, tuple(offsets)))
    return points


def _noises(owner: int, V: Matrix, normal: bool) -> Iterator[_Noise]:
    """Take one direction at a time out of the variance V, as Cholesky's method does.

    If only the moments are declared the directions are oblique, so that the entries of the vector
    are skewed and, even where uncorrelated, not independent.
    """
    if not exact.is_positive_semidefinite(V):
        raise Accident("a variance must be positive semidefinite")
    size = V.height
    oblique = [Matrix(size, 1, [(i * j + i + j) % 3 + 1 for i in range(size)]) for j in range(2)]
    probes = ([] if normal else oblique) + [Matrix.unit(size, j) for j in range(size)]
    for j, u in enumerate(probes):
        variance = (u.T @ V @ u)[0, 0]
        if variance:
            direction = V @ u / variance
            V -= direction @ direction.T * variance
            yield _Noise(owner, direction, variance, 0 if normal else j + owner + 1)


def _levels(first: int, count: int, degree: int) -> Iterator[tuple[tuple[int, int], ...]]:
    """Each way to give some of the noises a factor of degree 2 or more, within the total degree."""
    yield ()
    for j, level in product(range(first, count), range(2, degree + 1)):
        for rest in _levels(j + 1, count, degree - level):
            yield ((j, level), *rest)


def _rule(z: _Noise, level: int) -> _Rule:
    """The mean of Newton's factor of degree `level`, times the divided difference that it takes."""
    nodes = [(i + 1) // 2 * (1 if i % 2 else -1) for i in range(level + 1)]
    means = _moments(z, level)
    for t in nodes[:-1]:
        means = [higher - t * lower for lower, higher in pairwise(means)]
    return [(t, means[0] / prod(t - s for s in nodes if s != t)) for t in nodes if means[0]]


def _moments(z: _Noise, highest: int) -> list[Fraction]:
    """E(1), E(z), E(z²), …, from the cumulants (r - 1)! · variance · skew^(r - 2)."""
    moments = [Fraction(1), Fraction(0)]
    for m in range(2, highest + 1):
        terms = (
            comb(m - 1, r - 1) * factorial(r - 1) * z.skew ** (r - 2) * moments[m - r]
            for r in range(2, m + 1)
        )
        moments.append(z.variance * sum(terms))
    return moments
