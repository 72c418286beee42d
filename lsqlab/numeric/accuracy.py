"""Tools for measuring a solver: problems of known difficulty, and a count of correct digits."""

from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array


def correct_digits(estimate: Any, truth: Any) -> float:
    """How many digits of the worst entry are right, from 0 to 15.

    This is NIST's log relative error. Where the truth is zero the error is absolute.

    >>> round(correct_digits([3.1416, 2.0], [np.pi, 2.0]), 1)
    5.6
    """
    estimate, truth = np.asarray(estimate, float), np.asarray(truth, float)
    error = np.max(np.abs(estimate - truth) / np.where(truth == 0, 1, np.abs(truth)))
    return float(-np.log10(max(error, 1e-15))) if error < 1 else 0.0


def conditioned_problem(
    n: int, k: int, kappa: float, seed: int = 0, noise: float = 0.0
) -> tuple[Array, Array]:
    """A random n × k matrix X of condition number κ, and y = X(1, …, 1)ᵀ plus normal errors.

    X has norm 1, and the vector of errors has length about `noise`.
    """
    random = np.random.default_rng(seed)
    U = np.linalg.qr(random.standard_normal((n, k)))[0]
    V = np.linalg.qr(random.standard_normal((k, k)))[0]
    X = U * np.geomspace(1, 1 / kappa, k) @ V.T
    return X, X.sum(axis=1) + noise * random.standard_normal(n) / np.sqrt(n)
