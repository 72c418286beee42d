"""The error bounds are true: each is checked against the same work done far more precisely."""

from fractions import Fraction
from math import prod
from random import Random

import mpmath
import pytest

from lsqlab.algebra.refuting import balls, functions
from lsqlab.algebra.refuting.balls import Ball, scalar
from lsqlab.algebra.refuting.cubature import cubature
from lsqlab.exact import Matrix


def encloses(ball, truth):
    gap = max(abs(x) for x in (ball.matrix - truth).entries)
    return gap == 0 if ball.is_exact else gap <= Fraction(2) ** int(ball.error)


@pytest.mark.parametrize("x", ["2", "1/3", "1000001/1000000", "700", "1/1000000000000"])
def test_functions_agree_with_mpmath(x):
    a = scalar(Fraction(x))
    with mpmath.workprec(900):
        z = mpmath.mpf(x)
        for found, truth in [
            (functions.log(a, 192), mpmath.log(z)),
            (functions.exp(a, 192), mpmath.exp(z)),
            (functions.root(a, 192), mpmath.sqrt(z)),
            (functions.power(a, scalar(Fraction(-2, 7)), 192), z ** mpmath.mpf("-2/7")),
            (functions.pi(192), +mpmath.pi),
        ]:
            assert encloses(found, Matrix.of([[mpmath.nstr(truth, 250)]]))
            assert found.error < found.magnitude - 150


@pytest.mark.parametrize(
    "operation",
    [
        lambda a, bits: balls.times(a, a),
        lambda a, bits: balls.inverse(a),
        lambda a, bits: balls.det(a),
        lambda a, bits: balls.combination([1000, Fraction(-1, 3)], [a, a.T]),
        lambda a, bits: functions.root(a, bits),
        lambda a, bits: functions.log(balls.det(a), bits),
        lambda a, bits: functions.root(balls.det(a), bits),
        lambda a, bits: functions.exp(balls.total(a), bits),
    ],
)
def test_errors_are_passed_on(operation):
    random = Random(3)
    for size in (1, 2, 3, 4) * 3:
        B = Matrix(size, size, [random.randint(-9, 9) for _ in range(size * size)], 10)
        A = B @ B.T + Matrix.identity(size) / random.choice([2, 1000])
        nudged = Ball(A + Matrix.filled(size, size, random.choice([-1, 1])) / 2**60, -60)
        assert encloses(operation(nudged, 192), operation(Ball(A), 400).matrix)


def test_a_matrix_root_is_exact_where_it_can_be():
    S = Matrix.of([[2, 1], [1, "3/2"]])
    assert functions.root(Ball(S @ S), 192) == Ball(S)


def test_the_cubature_has_the_moments_that_isserlis_gives():
    V = Matrix.of([[4, 1, -1], [1, 3, 2], [-1, 2, 5]])

    def pairings(places):
        if not places:
            return 1
        first, *rest = places
        return sum(V[first, j] * pairings(rest[:i] + rest[i + 1 :]) for i, j in enumerate(rest))

    for places in [(), (0,), (0, 2), (0, 1, 1), (0, 0, 1, 2), (2,) * 5, (0, 0, 1, 1, 2, 2)]:
        points = cubature(((V, True),), 6)
        assert sum(w * prod(z[j, 0] for j in places) for w, (z,) in points) == pairings(places)
