"""The covariance of the errors, σ²V: equal variances, weights wᵢ = 1/Vᵢᵢ, or a whole matrix V."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array, real, require_finite, vector
from lsqlab.numeric.errors import DataError


@dataclass(frozen=True)
class Covariance:
    """V, as weights or as its Cholesky factor. With neither, V = I."""

    weights: Array | None = None
    factor: Array | None = None

    @classmethod
    def checked(cls, weights: Any, V: Any, n: int) -> "Covariance":
        """What a user's weights or matrix mean for n rows."""
        if weights is not None and V is not None:
            raise DataError("give weights or a covariance matrix, not both")
        if weights is not None:
            weights = vector(weights, "weights", n).copy()
            require_finite(weights, "weights")
            if weights.min() < 0:
                row = weights.argmin()
                raise DataError(f"weights cannot be negative, but weights[{row}] is {weights[row]}")
            if not 1e-100 < weights.max() < 1e100:
                raise DataError(f"the largest of the weights is {weights.max():g}: nothing to fit")
            return cls(weights=weights)
        if V is None:
            return cls()
        V = real(V, "the covariance").astype(float)
        if V.shape != (n, n):
            raise DataError(f"the covariance must be {n} × {n}, but has shape {V.shape}")
        require_finite(V, "covariance")
        spread = np.sqrt(np.abs(V.diagonal()))
        if (np.abs(V - V.T) > 1e-10 * np.outer(spread, spread)).any():
            raise DataError("the covariance matrix is not symmetric")
        try:
            factor = np.linalg.cholesky(V)
        except np.linalg.LinAlgError:
            factor = np.zeros_like(V)
        if (factor.diagonal() <= 1e-7 * spread).any():
            raise DataError("the covariance matrix is not positive definite")
        return cls(factor=factor)

    def decorrelate(self, A: Array) -> Array:
        """A with the correlation between its rows removed. Weights are not applied."""
        if self.factor is None:
            return A
        from scipy.linalg import solve_triangular

        return solve_triangular(self.factor, A, lower=True, check_finite=False)

    def weigh(self, A: Array, rows: slice = slice(None)) -> Array:
        """A, which holds these rows, with each multiplied by the root of its weight."""
        return A if self.weights is None else (A.T * np.sqrt(self.weights[rows])).T

    def whiten(self, A: Array) -> Array:
        """V^(−1/2) A: the data of the equivalent model with independent, equal errors."""
        return self.weigh(self.decorrelate(A))

    def log_determinant(self) -> float:
        """log det V, over the rows that count."""
        if self.weights is not None:
            return -float(np.log(self.weights[self.weights > 0]).sum())
        return 0.0 if self.factor is None else 2 * float(np.log(self.factor.diagonal()).sum())


def ar1(n: int, rho: float) -> Array:
    """The n × n correlation matrix ρ^|i − j| of first-order autoregressive errors.

    >>> ar1(3, 0.5)[0].tolist()
    [1.0, 0.5, 0.25]
    """
    if not -1 < rho < 1:
        raise DataError(f"rho must lie strictly between -1 and 1, not {rho}")
    times = np.arange(n)
    return float(rho) ** np.abs(times[:, None] - times)
