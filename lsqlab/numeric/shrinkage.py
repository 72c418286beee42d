"""Ridge regression: minimise ‖y − Xβ‖² + λ‖β‖², for many λ from one SVD. Needs only NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import EPS, Array, problem, ratio, real, require_finite
from lsqlab.numeric.errors import DataError
from lsqlab.numeric.solution import constant_column
from lsqlab.numeric.tables import Shown, Table, number


@dataclass(frozen=True, eq=False, repr=False)
class RidgePath(Shown):
    """Ridge estimates, with a row of `coef` for each penalty, in the units of the data."""

    names: tuple[str, ...]
    penalties: Array
    coef: Array
    df: Array  # the trace of the hat matrix
    loo: Array  # the mean squared leave-one-out error
    gcv: Array  # the same, with every leverage replaced by the average
    scale: Array  # what each column was divided by; zero for the intercept

    @property
    def best(self) -> float:
        """The penalty with the least leave-one-out error."""
        return float(self.penalties[np.nan_to_num(self.loo, nan=np.inf).argmin()])

    def table(self) -> Table:
        columns = {"df": self.df, "leave-one-out": self.loo, "GCV": self.gcv}
        rows = tuple(f"λ = {number(penalty, 3)}" for penalty in self.penalties)
        footer = f"The leave-one-out error is least at λ = {number(self.best, 3)}."
        return Table("Ridge path", rows, columns, (footer,))


def ridge(X: Any, y: Any, penalties: Any = None, standardise: bool = True) -> RidgePath:
    """The ridge estimates for each penalty λ. A constant column of X is not penalised.

    Unless `standardise` is false, the penalty applies to the coefficients of columns scaled to
    variance 1 (with divisor n), so that the units of the data do not matter.

    >>> ridge([[1.0], [2.0]], [1, 2], [0, 5], standardise=False).coef.round(6).tolist()
    [[1.0], [0.5]]
    """
    labels = getattr(X, "columns", None)
    X, y = problem(X, y)
    require_finite(X, "X")
    require_finite(y, "y")
    names = [f"x{j}" for j in range(X.shape[1])] if labels is None else [*map(str, labels)]
    return path(X, y, None, constant_column(X), names, penalties, standardise)


def path(
    X: Array,
    y: Array,
    weights: Array | None,
    intercept: int | None,
    names: Sequence[str],
    penalties: Any,
    standardise: bool,
) -> RidgePath:
    """`ridge`, with weights, and with the column that goes unpenalised given."""
    A = np.asfortranarray(np.column_stack([X, y]), float)
    if weights is not None:
        A = (A * np.sqrt(weights)[:, None])[weights > 0]
    n, k = len(A), X.shape[1]
    size = np.linalg.norm(A, axis=0)[:k]
    means, base = np.zeros(k + 1), np.zeros(n)
    if intercept is not None:
        ones = A[:, intercept].copy()
        means, base = ones @ A / (ones @ ones), ones**2 / (ones @ ones)
        A -= np.outer(means, ones).T
    Z, y = A[:, :k], A[:, k]
    spread = np.linalg.norm(Z, axis=0)
    varies = spread > 100 * EPS * size
    if not varies.any():
        raise DataError("ridge needs a column besides the intercept")
    total = n if weights is None else weights.sum()
    scale = np.where(varies, spread / np.sqrt(total) if standardise else 1, 0)

    U, s, Vt = np.linalg.svd(Z[:, varies] / scale[varies], full_matrices=False)
    if penalties is None:
        least = s[s > 1e-6 * s[0]].min()
        penalties = np.geomspace(least**2 / 100, s[0] ** 2 * 100, 60)
    penalties = real(penalties, "penalties").astype(float).ravel()
    if not (penalties.size and np.isfinite(penalties).all() and penalties.min() >= 0):
        raise DataError("each penalty must be a finite number, zero or more")
    if penalties.min() == 0 and s[-1] < 1e-13 * s[0]:
        raise DataError("the columns are dependent, or nearly, so the penalty must be above zero")

    U = np.asfortranarray(U)
    gain = s / (s**2 + penalties[:, None])
    along, squares = y @ U, U**2
    coef = np.zeros((len(penalties), k))
    coef[:, varies] = (gain * along) @ Vt / scale[varies]
    if intercept is not None:
        coef[:, intercept] = means[k] - coef @ means[:k]
    df = (gain * s).sum(axis=1) + (intercept is not None)
    loo, deviance = np.full((2, len(penalties)), np.nan)
    for i, kept in enumerate(gain * s):
        e = y - U @ (kept * along)
        deviance[i], slack = e @ e, 1 - base - squares @ kept
        if slack.min() > 1e-13:
            e /= slack
            loo[i] = e @ e / n
    gcv = ratio(n * deviance, (n - df) ** 2)
    return RidgePath(tuple(names), penalties, coef, df, loo, gcv, scale)
