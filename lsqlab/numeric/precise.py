"""The default solver's precise path, which copes with any X.

Forming XᵀX squares the condition number, so form it with twice the digits. Then:

1. Find a triangular T with TᵀGT = I, so that XT is orthonormal. One Cholesky factorisation in
   float64 only removes about 13 digits of ill conditioning, so repeat it on what remains.
2. Column j of T is (−c, 1)/d, where c predicts column j of X from the earlier ones and d is the
   length of what is left over. A huge column of T thus marks a dependent column of X.
3. Solve Gβ = XᵀWy by iterative refinement, with β and the equations' residual in pairs.
4. Unless X is large, correct β once more from X itself, which rounding in G has not touched.
"""

import math

import numpy as np

from lsqlab.numeric import doubled
from lsqlab.numeric.arrays import EPS, LARGE, Array, blocks, lengths, require_finite
from lsqlab.numeric.doubled import Pair
from lsqlab.numeric.errors import DataError
from lsqlab.numeric.solution import Basis, Shift, Solution, inverse_factor, sum_of_squares

# A column is aliased if changing the columns by this fraction of their lengths would make it a
# combination of earlier ones. That is a little above the rounding of numbers saved to 15 digits.
ALIAS_TOLERANCE = 3e-14


def solve(X: Array, y: Array, weights: Array | None, constant: int | None) -> Solution:
    """The solution, with dependent columns aliased from left to right."""
    k = X.shape[1]
    shift, scale = _shift_and_scale(X, y, constant)
    high, low = _gram(X, y, weights, shift, scale)
    scale, y_scale = scale[:k], scale[k]

    c = shift.column
    moved = shift.amounts / shift.value * scale / scale[c]
    norms = np.sqrt(np.abs(high.diagonal()[:k] + moved * (2 * high[c, :k] + moved * high[c, c])))
    G, b = (high[:k, :k], low[:k, :k]), (high[:k, k:], low[:k, k:])
    kept, T, S = _independent(G, norms, np.arange(k) < 2 * len(y))
    if len(S) < len(y) and k > 2 * len(y):  # else the first columns already fit every row
        kept, T, S = _independent(G, norms, np.ones(k, bool))
    magnification = float(np.sum((T.T * norms) ** 2))  # about κ²
    basis = Basis(shift, T, 4 * k * EPS + 1e-30 * magnification, scale, S)
    effects = doubled.pair_inner(b, T)[0][0] @ S / y_scale

    L = T @ S
    coef, rest = (part[:, 0] * scale / y_scale for part in _refined(G, b, L))
    if magnification > 1e10 and X.size <= LARGE:
        Z = (X - shift.amounts) * scale
        step = L.T @ _gradient(
            Z, y * y_scale, weights, (coef / scale * y_scale, rest / scale * y_scale)
        )
        coef, rest = doubled.two_sum(coef, rest + L @ step * scale / y_scale)

    e = np.empty(len(y))
    for rows in blocks(*X.shape):
        Z = X[rows] - shift.amounts if shift.amounts.any() else X[rows]
        fitted, remainder = doubled.combine(Z, coef)
        e[rows] = y[rows] - fitted - (remainder + Z @ rest)
    if shift.amounts.any():
        coef[c] = _intercept(coef, rest, shift)
    deviance = sum_of_squares(e, weights)
    unit_se = lengths(basis.root())
    return Solution(coef, e, deviance, kept, basis, effects, unit_se, norms / scale, constant)


def _extreme(choose: np.ufunc, X: Array) -> Array:
    """The least or greatest of each column. Whole blocks compare much faster than short rows."""
    parts = blocks(*X.shape)
    found = X[next(parts)].astype(float)
    for rows in parts:
        top = found[: rows.stop - rows.start]
        choose(top, X[rows], out=top)
    return choose.reduce(found)


def _shift_and_scale(X: Array, y: Array, constant: int | None) -> tuple[Shift, Array]:
    """Changes to [X y] that involve no rounding: every scale is a power of two."""
    least, most = _extreme(np.minimum, X), _extreme(np.maximum, X)
    if not np.isfinite([least, most]).all():
        require_finite(X, "X")
    require_finite(y, "y")
    shift = Shift(np.zeros(len(most)))
    if constant is not None:
        # The difference of two numbers within a factor 2 of each other is exact (Sterbenz).
        narrow = most / 2 - least / 2 <= np.minimum(np.abs(least), np.abs(most)) / 2
        narrow[: constant + 1] = False  # so that the order of aliasing stays left to right
        shift = Shift(np.where(narrow, least, 0), constant, float(most[constant]))
    sizes = np.maximum(most - shift.amounts, shift.amounts - least)
    size = max(y.max(), -y.min())
    if size and not 1e-140 < size < 1e140:
        raise DataError(f"y is of size {size:.0e}, so its squares are out of range; rescale it")
    return shift, np.ldexp(1.0, -np.frexp(np.append(sizes, size))[1].clip(-1000, 1000))


def _gram(X: Array, y: Array, weights: Array | None, shift: Shift, scale: Array) -> Pair:
    """[X y]ᵀW[X y], after shifting and scaling."""
    total = np.zeros((len(scale), len(scale))), np.zeros((len(scale), len(scale)))
    parts = list(blocks(len(X), max(X.shape[1], 32), 2**16))  # longer would have larger tails
    memory = np.empty((4, parts[0].stop, len(scale)))  # fresh memory for each block would be slow
    for rows in parts:
        space = memory[:, : rows.stop - rows.start]
        Z = space[0]
        Z[:, :-1], Z[:, -1] = X[rows], y[rows]
        if shift.amounts.any():
            Z -= np.append(shift.amounts, 0)
        Z *= scale
        if weights is None:
            high, low = doubled.gram(space)
        else:
            high, low = doubled.pair_inner(doubled.two_product(weights[rows, None], Z), Z)
        total = doubled.add(total[0], high, low=total[1] + low)
    return total


def _orthonormaliser(G: Pair, T: Array) -> tuple[Array, Array]:
    """From a first guess T, a better T and a small correction S with (TS)ᵀG(TS) = I."""
    identity = np.eye(len(T))
    for _ in range(6):
        M = doubled.pair_inner(doubled.pair_inner(G, T), T)[0]
        size = np.sqrt(np.abs(M.diagonal()))
        M = M / np.outer(size, size)
        # A little added to the diagonal stops rounding from making a pivot negative.
        S = inverse_factor(M + 8 * len(M) * EPS * identity)
        if np.vecdot(S, S).max(initial=0) < 1.5:
            return T, inverse_factor(M) / size[:, None]
        last, T = T, T @ (S / size[:, None])
    return last, S / size[:, None]  # as orthonormal as a T of floats can be


def _independent(G: Pair, norms: Array, candidates: Array) -> tuple[Array, Array, Array]:
    """Which columns to keep, with T and S for them."""

    def among(keep: Array) -> Pair:
        return G[0][np.ix_(keep, keep)], G[1][np.ix_(keep, keep)]

    kept = candidates & (G[0].diagonal() > 0)
    high, low = among(kept)
    # With this ridge a dependent column still has a pivot, which the ridge itself supplies.
    ridge = ALIAS_TOLERANCE * norms[kept]
    T, S = _orthonormaliser(doubled.add(high, np.diag(ridge**2), low=low), np.diag(1 / norms[kept]))
    T = T @ S
    free = lengths(T.T * ridge) ** 2 < 0.5  # the share of each pivot that came from the ridge
    kept[kept] = free
    T, S = _orthonormaliser(among(kept), T if free.all() else np.diag(1 / norms[kept]))
    padded = np.zeros((len(kept), len(T)))
    padded[kept] = T
    return kept, padded, S


def _refined(G: Pair, b: Pair, L: Array) -> Pair:
    """The solution of Gβ = b, given that G⁻¹ is nearly LLᵀ."""
    beta = np.zeros_like(b[0]), np.zeros_like(b[0])
    shortfall, last = b[0], np.inf
    enough = 1e-30 * np.linalg.norm(L.T @ shortfall)
    while enough < (size := float(np.linalg.norm(step := L.T @ shortfall))) < last / 4:
        beta = doubled.add(beta[0], L @ step, low=beta[1])
        high, low = doubled.pair_inner(G, beta[0])
        shortfall = doubled.add(b[0], -high, low=b[1] - low - G[0] @ beta[1])[0]
        last = size
    return beta


def _gradient(Z: Array, y: Array, weights: Array | None, beta: Pair) -> Array:
    """ZᵀW(y − Zβ), rounded only at the end."""
    high, low = doubled.inner(Z.T, beta[0][:, None])
    e, rest = doubled.add(y[:, None], -high, low=-low - Z @ beta[1][:, None])
    if weights is not None:
        e, error = doubled.two_product(e, weights[:, None])
        rest = error + rest * weights[:, None]
    return doubled.pair_inner((e, rest), Z)[0][0]


def _intercept(coef: Array, rest: Array, shift: Shift) -> float:
    """The coefficient of the constant column once the shift is undone, from the pair given."""
    taken = shift.amounts.copy()
    taken[shift.column] = -shift.value
    high, low = doubled.two_product(coef, taken)
    return -math.fsum([*high, *low, rest @ taken]) / shift.value
