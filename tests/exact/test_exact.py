"""Exact linear algebra, checked by substituting back and against the textbook definitions."""

from fractions import Fraction
from itertools import combinations, permutations
from math import comb, prod
from random import Random

import pytest

from lsqlab import exact
from lsqlab.exact import Matrix


def drawn(random, height, width):
    flat = [random.randint(-3, 3) for _ in range(height * width)]
    return Matrix(height, width, flat, random.randint(1, 6))


def matrices(square=False):
    """Matrices of every small shape and rank, with many zeros."""
    random = Random(1)
    for _ in range(150):
        height, inner = random.randint(1, 4), random.randint(0, 5)
        width = height if square else random.randint(1, 4)
        yield drawn(random, height, inner) @ drawn(random, inner, width)


def leibniz(A):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2))
        * prod(A[i, j] for i, j in enumerate(order))
        for order in permutations(range(A.height))
    )


def subsets(size):
    return [part for count in range(1, size + 1) for part in combinations(range(size), count)]


def test_entries_are_read_exactly_and_kept_in_lowest_terms():
    A = Matrix.of([["0.1", 0.5], [Fraction(1, 3), 2]])
    assert A.rows == ((Fraction(1, 10), Fraction(1, 2)), (Fraction(1, 3), 2))
    assert Matrix(1, 2, [2, -4], -6) == Matrix.of([["-1/3", "2/3"]])
    assert Matrix.filled(2, 3) != Matrix.filled(3, 2)


def test_arithmetic():
    A, B = Matrix.of([[1, 2], [3, 4]]), Matrix.of([["1/2", 0], [1, "1/3"]])
    assert str(A @ B) == "[5/2 2/3; 11/2 4/3]"
    assert str(2 * A - B / 2 + -A) == "[3/4 2; 5/2 23/6]"
    assert str(A.entrywise(B)) == "[1/2 0; 3 4/3]"
    assert str(Matrix.block([[A, B.diagonal()]]).take([1], [2, 0])) == "[1/3 3]"
    assert str(B.diagonal().as_diagonal()) == "[1/2 0; 0 1/3]"
    assert (A.trace(), A.total(), A[-1, 0]) == (5, 10, 3)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda A: A @ A,
        lambda A: A + A.T,
        lambda A: A.trace(),
        lambda A: Matrix.block([[A, A.T]]),
        lambda A: Matrix.of([[1], [1, 2]]),
        lambda A: exact.solve(A @ A.T, A.T),
        exact.det,
        exact.inverse,
    ],
)
def test_shapes_that_clash_are_refused(mistake):
    with pytest.raises(ValueError, match=r"matrix|rows"):
        mistake(Matrix.filled(2, 3, 1))


def test_determinant_and_inverse():
    for A in matrices(square=True):
        assert exact.det(A) == leibniz(A)
        if leibniz(A):
            assert A @ exact.inverse(A) == Matrix.identity(A.height)
        else:
            with pytest.raises(exact.Singular):
                exact.inverse(A)


def test_the_inverse_of_a_hilbert_matrix_has_its_known_corner():
    hilbert = Matrix.of([[Fraction(1, i + j + 1) for j in range(12)] for i in range(12)])
    assert exact.inverse(hilbert)[11, 11] == 23 * comb(22, 11) ** 2


def test_rank_null_space_and_solutions():
    random = Random(2)
    for A in matrices():
        minors = [(r, c) for r in subsets(A.height) for c in subsets(A.width) if len(r) == len(c)]
        rank = max((len(r) for r, c in minors if leibniz(A.take(r, c))), default=0)
        N = exact.null_space(A)
        assert exact.rank(A) == exact.rank(A.take(None, exact.pivots(A))) == rank
        assert (A @ N).is_zero()
        assert exact.rank(N) == N.width == A.width - rank
        b = A @ drawn(random, A.width, 2)
        assert A @ exact.particular_solution(A, b) == b
        if rank < A.height:
            assert exact.particular_solution(A, exact.null_space(A.T)) is None


def test_the_pseudoinverse_meets_the_four_conditions():
    for A in matrices():
        G = exact.pseudoinverse(A)
        assert (A @ G @ A, G @ A @ G, (A @ G).T, (G @ A).T) == (A, G, A @ G, G @ A)


def test_definiteness_agrees_with_the_principal_minors():
    for B in matrices(square=True):
        for A in (B, B + B.T, B @ B.T, B @ B.T - Matrix.identity(B.height) / 50):
            least = min(leibniz(A.take(part, part)) for part in subsets(A.height))
            assert exact.is_positive_semidefinite(A) == (A == A.T and least >= 0)
            assert exact.is_positive_definite(A) == (A == A.T and least > 0)
