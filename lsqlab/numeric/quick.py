"""The default solver's quick path, for columns that are far from dependent.

Shift the columns to near zero, form G = ZᵀWZ, solve the normal equations by Cholesky's method,
and correct the answer once from its residuals. Rounding errors in G are magnified by κ², so this
path measures the conditioning as it goes, and declines when 13 digits are in doubt.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lsqlab.numeric import doubled
from lsqlab.numeric.arrays import EPS, LARGE, Array, blocks, lengths
from lsqlab.numeric.solution import Basis, Shift, Solution, inverse_factor

_MOST_INFLATION = 1e6  # of any variance; standard errors then keep about 10 digits
_TOLERANCE = 2e-14  # the relative error allowed in a coefficient
_AVERAGE = np.full(32, 1 / 32)

Blocks = Callable[[], Iterator[tuple[slice, Array]]]


@np.errstate(all="ignore")  # overflow and NaN end in a refusal
def solve(X: Array, y: Array, weights: Array | None, constant: int | None) -> Solution | None:
    """The solution, or None if this path cannot vouch for it."""
    n, k = X.shape
    shift, level = _shift(X, y, constant)
    shifted = _shifted(X, shift)
    if X.size > LARGE and n > 32 * k and _hopeless(X, shift):
        return None
    e = y - level  # to be turned into the residuals
    G, b = _normal_equations(shifted, e, weights)
    squares = G.diagonal()
    if not all(1e-150 < square < 1e150 for square in squares.tolist()):
        return None
    try:
        T = inverse_factor(G)
    except np.linalg.LinAlgError:
        return None
    inflation = max((np.vecdot(T, T) * squares).tolist())
    if not inflation < _MOST_INFLATION:
        return None

    L = shift.undo(T)
    unit_se = np.sqrt(np.vecdot(L, L))
    effects = b.dot(T)
    beta = T.dot(effects)
    # Rounding each fitted value acts like extra noise in y; rounding ZᵀWe, like a change in Z.
    noise = EPS * math.sqrt((beta * beta).dot(squares) / n)
    # A coefficient within this many standard errors of zero is judged as if it were that far out.
    floor = 1 if X.size > LARGE else 0.08
    for exactly in (False, True):
        if exactly:  # the fit is so close that the noise shows
            noise *= 1e-6
            _exact_residuals(X, y, shift, level, beta, e)
        gradient, deviance = _sweep(shifted, e, None if exactly else beta, weights)
        step = gradient.dot(T)
        coef = _unshifted(beta, T.dot(step), shift, level)
        s = math.sqrt(deviance / n)
        error = noise + EPS * s * math.sqrt(inflation)  # in units of unit_se
        if error <= _TOLERANCE * floor * s or error <= _TOLERANCE * np.abs(coef / unit_se).min():
            break
    else:
        return None
    if not 1e-280 < deviance < 1e280:
        return None
    if step.dot(step) > 1e-22 * deviance:  # the correction matters to the residuals too
        deviance = _sweep(shifted, e, T.dot(step), weights)[1]

    ones = G[shift.column] / shift.value  # ZᵀW1
    effects += step + ones.dot(T) * level
    total = ones[shift.column] / shift.value
    norms = np.sqrt(squares + shift.amounts * (ones + ones + shift.amounts * total))
    basis = Basis(shift, T, error=4 * k * EPS * inflation)
    return Solution(coef, e, deviance, squares > 0, basis, effects, unit_se, norms, constant)


def _shift(X: Array, y: Array, constant: int | None) -> tuple[Shift, float]:
    """Roughly the mean of each column, and of y. Any value near the mean does as well."""
    if constant is None:
        return Shift(np.zeros(X.shape[1])), 0.0
    sample = slice(0, len(X) // 32 * 32, len(X) // 32)
    amounts = doubled.leading(_AVERAGE.dot(X[sample]))
    amounts[constant] = 0
    return Shift(amounts, constant, float(X[0, constant])), float(_AVERAGE.dot(y[sample]))


def _hopeless(X: Array, shift: Shift) -> bool:
    """Whether a combination of columns that nearly vanishes in a sample of rows does so in all."""
    k = X.shape[1]
    Z = X[:: len(X) // (4 * k)] - shift.amounts
    size = lengths(Z.T)
    if not (size.min() > 1e-150 and size.max() < 1e150):
        return False
    Z /= size
    T = inverse_factor(Z.T @ Z + 1e-10 * np.eye(k))
    weakest = T[:, np.vecdot(T.T, T.T).argmax()]
    if weakest @ weakest < _MOST_INFLATION:
        return False
    v = weakest / np.linalg.norm(weakest) / size
    left = sum(np.sum((X[rows] @ v - shift.amounts @ v) ** 2) for rows in blocks(len(X), k // 4))
    return bool(left * len(Z) / len(X) * k * _MOST_INFLATION < 1)


def _shifted(X: Array, shift: Shift) -> Blocks:
    """A way to go through Z, which is X less its shift, without holding more than a block."""
    parts = list(blocks(*X.shape))
    if len(parts) == 1:
        return [(parts[0], X - shift.amounts)].__iter__
    buffer = np.empty_like(X[parts[0]], dtype=float)
    amounts = np.empty_like(buffer)  # written out in full: broadcasting is slow over short rows
    amounts[:] = shift.amounts

    def each() -> Iterator[tuple[slice, Array]]:
        for rows in parts:
            m = rows.stop - rows.start
            yield rows, np.subtract(X[rows], amounts[:m], out=buffer[:m])

    return each


def _normal_equations(shifted: Blocks, y: Array, weights: Array | None) -> tuple[Array, Array]:
    """ZᵀWZ and ZᵀWy."""
    G: Any = None
    for rows, Z in shifted():
        target = y[rows]
        if weights is not None:
            root = np.sqrt(weights[rows])
            Z, target = Z * root[:, None], target * root
        if G is None:
            G, b = _square(Z), target.dot(Z)
        else:
            G += _square(Z)
            b += target.dot(Z)
    return G, b


def _square(Z: Array) -> Array:
    """ZᵀZ. A narrow Z goes in strips too small for BLAS to share out, which would slow it down."""
    m, k = Z.shape
    height = 400_000 // (k * k + k)
    if not 2 * k < height < m:
        return Z.T.dot(Z)
    whole = m - m % height
    strips, rest = Z[:whole].reshape(-1, height, k), Z[whole:]
    return (strips.mT @ strips).sum(axis=0) + rest.T.dot(rest)


def _sweep(
    shifted: Blocks, e: Array, beta: Array | None, weights: Array | None
) -> tuple[Array, float]:
    """Take Zβ from e in place. Return ZᵀWe, which is zero at the solution, and eᵀWe."""
    gradient: Any = 0.0
    deviance = 0.0
    for rows, Z in shifted():
        part = e[rows]
        if beta is not None:
            part -= Z.dot(beta)
        weighted = part if weights is None else part * weights[rows]
        gradient += weighted.dot(Z)
        deviance += float(weighted.dot(part))
    return gradient, deviance


def _exact_residuals(X: Array, y: Array, shift: Shift, level: float, beta: Array, e: Array) -> None:
    """Fill e with y − level − Zβ, rounded only once."""
    offset, rest = doubled.combine(shift.amounts[None, :], beta)
    offset, rest = doubled.add(offset, np.array(-level), low=rest)
    for rows in blocks(*X.shape):
        high, low = doubled.combine(X[rows], beta)
        e[rows] = doubled.add(y[rows], -high, offset, low=rest - low)[0]


def _unshifted(beta: Array, correction: Array, shift: Shift, level: float) -> Array:
    """The coefficients of X. The intercept is a difference of large terms, so sum it exactly."""
    coef, c = beta + correction, shift.column
    head = doubled.leading(beta)  # the amounts are as short, so these products are exact
    small = shift.amounts.dot(beta - head + correction)
    if math.isfinite(small):
        terms = [*(shift.amounts * head).tolist(), small, -level, -coef[c] * shift.value]
        coef[c] = -math.fsum(terms) / shift.value
    return coef
