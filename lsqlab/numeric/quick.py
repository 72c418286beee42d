"""The default solver's quick path, for columns that are far from dependent.

Shift the columns to near zero, form G = ZᵀWZ, solve the normal equations by Cholesky's method,
and correct the answer once from its residuals. Rounding errors in G are magnified by κ², so this
path measures the conditioning as it goes, and declines when 13 digits are in doubt.
"""

import math
from collections.abc import Iterator

import numpy as np

from lsqlab.numeric import doubled
from lsqlab.numeric.arrays import EPS, Array, blocks
from lsqlab.numeric.solution import Basis, Shift, Solution, inverse_factor, sum_of_squares

_MOST_INFLATION = 1e6  # of any variance; standard errors then keep about 10 digits
_TOLERANCE = 5e-14  # in a coefficient, against itself or its standard error if that is larger


def solve(X: Array, y: Array, weights: Array | None, constant: int | None) -> Solution | None:
    """The solution, or None if this path cannot vouch for it."""
    n, k = X.shape
    shift, level = _shift(X, y, constant)
    G, b = np.zeros((k, k)), np.zeros(k)
    for rows, Z in _shifted(X, shift):
        target = y[rows] - level
        if weights is not None:
            root = np.sqrt(weights[rows])
            Z *= root[:, None]
            target *= root
        G += Z.T @ Z
        b += target @ Z
    squares = G.diagonal()
    if not (squares.min() > 1e-150 and squares.max() < 1e150):  # NaN fails this too
        return None
    try:
        T = inverse_factor(G)
    except np.linalg.LinAlgError:
        return None
    inflation = (np.einsum("ij,ij->i", T, T) * squares).max()
    if not inflation < _MOST_INFLATION:
        return None

    basis = Basis(shift, T, error=4 * k * EPS * inflation)
    L = basis.root()
    unit_se = np.sqrt(np.einsum("ij,ij->i", L, L))
    beta = T @ (b @ T)
    e = np.empty(n)
    for exactly in (False, True):
        step = _gradient(X, y, weights, shift, level, beta, e, exactly) @ T
        coef = _original(beta, T @ step, shift, level)
        deviance = sum_of_squares(e, weights)
        # Rounding each fitted value acts like extra noise in y; rounding ZᵀWe, like a change in Z.
        noise = EPS * np.sqrt((beta * beta) @ squares / n) * (1e-6 if exactly else 1)
        s = np.sqrt(deviance / n)
        error = unit_se * (noise + EPS * s * np.sqrt(inflation) / 4)
        if (error <= _TOLERANCE * np.maximum(np.abs(coef), s * unit_se)).all():
            break
    else:
        return None
    if not step @ step <= 1e-22 * deviance < 1e280:  # e predates the step, which must not matter
        for rows, Z in _shifted(X, shift):
            e[rows] -= Z @ (T @ step)
        deviance = sum_of_squares(e, weights)

    c, moved = shift.column, shift.amounts / shift.value
    effects = (G @ beta + G[c] * (level / shift.value)) @ T + step
    norms = np.sqrt(np.abs(squares + moved * (2 * G[c] + moved * G[c, c])))
    return Solution(coef, e, deviance, np.ones(k, bool), basis, effects, unit_se, norms, constant)


def _shift(X: Array, y: Array, constant: int | None) -> tuple[Shift, float]:
    """Roughly the mean of each column, and of y. Any value near the mean does as well."""
    if constant is None:
        return Shift(np.zeros(X.shape[1])), 0.0
    stride = max(1, len(X) // 61)
    sample = X[::stride]
    average = np.full(len(sample), 1 / len(sample))
    amounts = average @ sample
    amounts[constant] = 0
    return Shift(amounts, constant, float(X[0, constant])), float(average @ y[::stride])


def _shifted(X: Array, shift: Shift) -> Iterator[tuple[slice, Array]]:
    """X less its shift, a block of rows at a time, each in the memory of the last."""
    parts = list(blocks(*X.shape))
    buffer = np.empty_like(X[parts[0]], dtype=float)
    amounts = np.empty_like(buffer)  # written out in full: broadcasting is slow over short rows
    amounts[:] = shift.amounts
    for rows in parts:
        m = rows.stop - rows.start
        yield rows, np.subtract(X[rows], amounts[:m], out=buffer[:m])


def _gradient(
    X: Array,
    y: Array,
    weights: Array | None,
    shift: Shift,
    level: float,
    beta: Array,
    e: Array,
    exactly: bool,
) -> Array:
    """ZᵀWe, which is zero at the solution. Fills `e` with the residuals of `beta`."""
    gradient = np.zeros(len(beta))
    for rows, Z in _shifted(X, shift):
        if exactly:  # for a fit so close that rounding the fitted values would show
            high, low = doubled.combine(X[rows], beta)
            offset, rest = doubled.combine(shift.amounts[None, :], beta)
            e[rows] = doubled.add(y[rows], -high, offset, np.array(-level), low=rest - low)[0]
        else:
            np.subtract(y[rows] - level, Z @ beta, out=e[rows])
        gradient += (e[rows] if weights is None else e[rows] * weights[rows]) @ Z
    return gradient


def _original(beta: Array, correction: Array, shift: Shift, level: float) -> Array:
    """The coefficients of the unshifted columns. The intercept is a difference of large terms."""
    coef = beta + correction
    c = shift.column
    high, low = doubled.two_product(shift.amounts, beta)
    small = low.sum() + shift.amounts @ correction
    terms = [level, *(-high).tolist(), -small, beta[c] * shift.value, correction[c] * shift.value]
    coef[c] = math.fsum(terms) / shift.value if np.isfinite(small) else np.nan
    return coef
