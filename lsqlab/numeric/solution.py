"""What the default solver finds: the coefficients, and an orthonormal basis of X's columns."""

from typing import NamedTuple

import numpy as np

from lsqlab.numeric import doubled
from lsqlab.numeric.arrays import Array, blocks


class Shift(NamedTuple):
    """Subtracting multiples of the constant column from the others, which changes no fit.

    Columns far from zero all point the same way. Moved to near zero, they no longer do.
    """

    amounts: Array  # taken from each column
    column: int = 0  # the constant column; if there is none the amounts are zero
    value: float = 1.0  # what that column holds

    def rows(self, X: Array) -> Array:
        """The shifted form of any rows of a design, or of linear functions of β."""
        if (X[:, self.column] == self.value).all():
            return X - self.amounts
        return X - (X[:, [self.column]] / self.value) * self.amounts

    def undo(self, coef: Array) -> Array:
        """Coefficients of the original columns, from those of the shifted ones."""
        coef = coef.copy()
        coef[self.column] -= self.amounts.dot(coef) / self.value
        return coef


class Basis(NamedTuple):
    """The recipe for Q, whose columns are orthonormal (with the weights) and span those of X.

    Q = (shifted X × scale) T S. It has n rows and so is never stored. Where X is ill
    conditioned, the product with T needs doubled precision and S is a last small correction.
    """

    shift: Shift
    T: Array  # k × rank, with a row of zeros for each aliased column
    error: float  # about how far QᵀQ is from I
    scale: Array | None = None
    S: Array | None = None

    def coordinates(self, X: Array) -> Array:
        """The rows of Q that belong to these rows of X."""
        Q = np.empty((len(X), self.T.shape[1]), order="F")  # short rows are slow to work along
        for rows in blocks(*X.shape):
            Z = self.shift.rows(X[rows])
            if self.S is None:
                np.matmul(Z, self.T, out=Q[rows])
            else:
                Q[rows] = doubled.inner((Z * self.scale).T, self.T)[0] @ self.S
        return Q

    def root(self) -> Array:
        """The matrix L with Q = XL, so that (XᵀWX)⁻¹ = LLᵀ."""
        if self.S is None or self.scale is None:
            return self.shift.undo(self.T)
        return self.shift.undo(self.T @ self.S * self.scale[:, None])


class Solution(NamedTuple):
    """A solved least squares problem."""

    coef: Array  # zero for an aliased column
    residuals: Array
    deviance: float
    kept: Array  # which columns are not aliased
    basis: Basis
    effects: Array  # QᵀWy, the coordinates of the fitted values
    unit_se: Array  # the standard errors if σ were 1
    norms: Array  # the length of each column of X, with the weights
    constant: int | None  # the first constant column


def constant_column(X: Array) -> int | None:
    """The first column that holds one number, not zero, all the way down."""
    ends = zip(X[0].tolist(), X[len(X) // 2].tolist(), X[-1].tolist(), strict=True)
    for j, (first, middle, last) in enumerate(ends):
        if first == middle == last != 0 and not np.count_nonzero(X[:, j] != first):
            return j
    return None


def inverse_factor(G: Array) -> Array:
    """The upper triangular T with TᵀGT = I: the inverse of G's Cholesky factor.

    Working by halves leaves nearly all of the arithmetic to matrix products.
    """
    half = len(G) // 2
    if half < 24:
        return np.linalg.inv(np.linalg.cholesky(G).T)
    T = np.zeros_like(G)
    T[:half, :half] = first = inverse_factor(G[:half, :half])
    overlap = first.T @ G[:half, half:]
    T[half:, half:] = second = inverse_factor(G[half:, half:] - overlap.T @ overlap)
    T[:half, half:] = -(first @ overlap) @ second
    return T


def sum_of_squares(e: Array, weights: Array | None) -> float:
    """Σ wᵢeᵢ², without a temporary as long as e."""
    parts = [
        (e[rows] * e[rows] if weights is None else e[rows] * e[rows] * weights[rows]).sum()
        for rows in blocks(len(e), 1)
    ]
    return float(sum(parts))
