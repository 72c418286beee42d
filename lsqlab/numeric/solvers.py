"""Solvers to learn from. Each takes X and y and returns the β that minimises ‖y − Xβ‖².

They assume that X has independent columns, and are as short as the printed algorithms: none
checks its input or guards against rounding. `lsqlab.fit` does both.

>>> X = np.array([[1.0, 0], [1, 1], [1, 2]])
>>> householder(X, np.array([1.0, 2, 4])).round(4).tolist()
[0.8333, 1.5]
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from lsqlab.exact import Matrix, solve
from lsqlab.numeric.arrays import Array


def back_substitute(R: Array, b: Array) -> Array:
    """Solve Rx = b for an upper triangular R, from the last equation up."""
    x = np.zeros(len(b))
    for i in reversed(range(len(b))):
        x[i] = (b[i] - R[i, i + 1 :] @ x[i + 1 :]) / R[i, i]
    return x


def inverse(X: Array, y: Array) -> Array:
    """The formula as it is written: (XᵀX)⁻¹Xᵀy."""
    return np.linalg.inv(X.T @ X) @ (X.T @ y)


def cholesky(X: Array, y: Array) -> Array:
    """Factor XᵀX = LLᵀ, then solve Lz = Xᵀy and Lᵀβ = z."""
    L = np.linalg.cholesky(X.T @ X)
    z = back_substitute(L[::-1, ::-1], (X.T @ y)[::-1])[::-1]  # reversed, L is upper triangular
    return back_substitute(L.T, z)


def gram_schmidt(X: Array, y: Array) -> Array:
    """Modified Gram-Schmidt: take each column's direction out of the later ones, and out of y."""
    A = np.column_stack([X, y]).astype(float)
    k = X.shape[1]
    R = np.zeros((k, k + 1))
    for j in range(k):
        q = A[:, j] / np.linalg.norm(A[:, j])
        R[j, j:] = q @ A[:, j:]
        A[:, j:] -= np.outer(q, R[j, j:])
    return back_substitute(R[:, :k], R[:, k])


def householder(X: Array, y: Array) -> Array:
    """Reflect [X y] until X is triangular, then substitute back."""
    A = np.column_stack([X, y]).astype(float)
    k = X.shape[1]
    for j in range(k):
        v = A[j:, j].copy()
        # Not np.sign(v[0]), which may be 0.
        v[0] += np.copysign(np.linalg.norm(v), v[0])
        A[j:, j:] -= np.outer(v, 2 * (v @ A[j:, j:]) / (v @ v))
    return back_substitute(A[:k, :k], A[:k, k])


def svd(X: Array, y: Array) -> Array:
    """With X = USVᵀ, the solution is VS⁻¹Uᵀy."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (U.T @ y / s)


def descent_steps(X: Array, y: Array) -> Iterator[Array]:
    """The iterates of steepest descent from β = 0: each goes downhill as far as helps."""
    beta = np.zeros(X.shape[1])
    while True:
        yield beta
        downhill = X.T @ (y - X @ beta)
        change = X @ downhill
        if change @ change > 0:
            beta = beta + downhill * (downhill @ downhill) / (change @ change)


def gradient_descent(X: Array, y: Array, steps: int = 10_000) -> Array:
    """Where steepest descent has got to after so many steps. It needs about κ² for each digit."""
    return next(islice(descent_steps(X, y), steps, None))


def exact(X: Any, y: Any) -> Array:
    """The normal equations in rational arithmetic, with no rounding at all.

    >>> exact([[1, 0], [1, 1], [1, 2]], ["0.1", "0.2", "0.4"]).tolist()
    [Fraction(1, 12), Fraction(3, 20)]
    """
    A, b = Matrix.of(rational(X)), Matrix.column(rational(y))
    return np.array(solve(A.T @ A, A.T @ b).entries)


def rational(values: Any) -> Array:
    """An array of fractions. A float keeps its binary value, and text its decimal one."""

    def fraction(value: Any) -> Fraction:
        return Fraction(value.item() if isinstance(value, np.generic) else value)

    return np.frompyfunc(fraction, 1, 1)(np.asarray(values, dtype=object))


METHODS: dict[str, Callable[[Array, Array], Array]] = {
    solver.__name__: solver
    for solver in (inverse, cholesky, gram_schmidt, householder, svd, gradient_descent, exact)
}
