"""Intervals, predictions and tests. The public functions of a `Fit` here are its methods.

All rest on one fact. A linear function cᵀβ̂ equals qᵀf, where q is c in the coordinates of the
orthonormal basis and f = QᵀWy holds the *effects*, which are uncorrelated with variance σ².
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lsqlab.numeric.arrays import Array, lengths, ratio, real, require_finite
from lsqlab.numeric.diagnostics import orthonormal_rows
from lsqlab.numeric.errors import DataError, listed
from lsqlab.numeric.tables import Shown, Table, f_sentence, number

if TYPE_CHECKING:
    from lsqlab.numeric.model import Fit


def f_tail(statistic: Any, df: Any, df_resid: int) -> Any:
    """P(F > statistic). With df = 1 and statistic = t², the two-sided p-value of t."""
    from scipy.special import fdtrc

    return fdtrc(df, df_resid, statistic)


def t_quantile(level: float, df: int) -> float:
    """The t with P(−t < T < t) = level."""
    from scipy.special import stdtrit

    if not 0 < level < 1:
        raise DataError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    return float(-stdtrit(df, (1 - level) / 2))


def standard_errors(fit: Fit, Q: Array) -> Array:
    """The standard error of each entry of Q × effects."""
    if fit.sandwich is None:
        return fit.sigma * lengths(Q)
    return np.sqrt(np.maximum(np.sum(Q @ fit.sandwich[1] * Q, axis=1), 0))


def confint(fit: Fit, level: float = 0.95) -> Array:
    """A confidence interval for each coefficient, as a row (lower, upper)."""
    reach = t_quantile(level, fit.df_resid) * fit.se
    return np.column_stack([fit.coef - reach, fit.coef + reach])


def _rows(fit: Fit, values: Any, name: str) -> Array:
    """`values` as rows with an entry for each coefficient."""
    k = len(fit.coef)
    rows = real(values, name).astype(float, copy=False)
    rows = rows.reshape(-1, 1) if k == 1 and rows.ndim < 2 else np.atleast_2d(rows)
    if rows.ndim != 2 or rows.shape[1] != k:
        raise DataError(f"{name} needs {k} columns ({listed(fit.names)}), not shape {rows.shape}")
    return rows


def _estimable(fit: Fit, C: Array) -> Array:
    """Which rows of C are combinations of the rows of X: those with Cv = 0 whenever Xv = 0."""
    kept = fit.solution.kept
    if kept.all():
        return np.ones(len(C), bool)
    aliased = fit.errors.whiten(fit.X[:, ~kept])
    coordinates = sum(Q.T @ aliased[rows] for rows, Q in orthonormal_rows(fit))
    null = np.eye(len(kept))[:, ~kept] - fit.solution.basis.root() @ coordinates
    norms = np.where(fit.solution.norms > 0, fit.solution.norms, 1)
    sizes = np.outer(lengths(C / norms), lengths(null.T * norms))
    return (np.abs(C @ null) <= 1e-8 * sizes).all(axis=1)


def estimable(fit: Fit, c: Any) -> bool:
    """Whether the data determine cᵀβ, whichever columns are aliased. `c` may be text."""
    return bool(_estimable(fit, _equations(fit, c, None)[0]).all())


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Shown):
    """Estimated means, with intervals for the mean (conf) and for a new observation (pred)."""

    fit: Array
    se: Array
    conf_lwr: Array
    conf_upr: Array
    pred_lwr: Array
    pred_upr: Array
    level: float

    def table(self) -> Table:
        columns = {name: values for name, values in vars(self).items() if name != "level"}
        title = f"Predictions, with {100 * self.level:g}% intervals"
        return Table(title, tuple(map(str, range(len(self.fit)))), columns)


def predict(fit: Fit, new: Any = None, level: float = 0.95, weights: Any = 1.0) -> Prediction:
    """Predict at new data (rows of X, for a fit from arrays), or else at the data fitted.

    A new observation is taken to be independent, with variance σ²/weights. A row gets NaN if it
    has a missing value, or if its mean is not estimable.
    """
    if new is None:
        X, offset = fit.X, fit.layout.offset
    elif fit.layout.design is None:
        if sorted(map(str, getattr(new, "columns", ()))) == sorted(fit.names):
            new = np.column_stack(
                [new[c] for c in sorted(new.columns, key=lambda c: fit.names.index(str(c)))]
            )
        X, offset = _rows(fit, new, "the new X"), None
    else:
        X, offset = fit.layout.design.at(new)
    weights = real(weights, "weights")
    if weights.shape not in ((), (len(X),)) or not (weights > 0).all():
        raise DataError(f"weights must be one positive number, or {len(X)} of them")
    known = np.asarray(np.isfinite(X).all(axis=1))
    X = np.where(known[:, None], X, 0.0)
    Q = fit.solution.basis.coordinates(X)
    known &= _estimable(fit, X)
    mean = np.where(known, Q @ fit.solution.effects, np.nan) + (0 if offset is None else offset)
    se = np.where(known, standard_errors(fit, Q), np.nan)
    t = t_quantile(level, fit.df_resid)
    near, far = t * se, t * np.sqrt(se**2 + fit.sigma**2 / weights)
    return Prediction(mean, se, mean - near, mean + near, mean - far, mean + far, level)


def _equations(fit: Fit, C: Any, d: Any) -> tuple[Array, Array, tuple[str, ...]]:
    """C and d of the hypothesis Cβ = d, and a name for each equation."""
    if isinstance(C, list | tuple) and C and all(isinstance(each, str) for each in C):
        C = ", ".join(C)
    if isinstance(C, str):
        from lsqlab.numeric.hypotheses import read_hypothesis

        if d is not None:
            raise DataError("write the right-hand side in the text, as in 'x = 1'")
        return read_hypothesis(C, fit.names)
    C = _rows(fit, C, "C")
    d = np.zeros(len(C)) if d is None else real(d, "d").astype(float).ravel()
    if len(d) not in (1, len(C)):
        raise DataError(f"C has {len(C)} rows but d has {len(d)} values")
    require_finite(C, "C")
    require_finite(d, "d")
    return C, np.broadcast_to(d, len(C)), tuple(f"equation {i + 1}" for i in range(len(C)))


@dataclass(frozen=True, eq=False, repr=False)
class Test(Shown):
    """The F test of Cβ = d, and the estimate and t statistic of each equation alone."""

    equations: tuple[str, ...]
    estimate: Array  # Cβ̂
    se: Array
    t: Array
    f: float
    df: int
    df_resid: int
    p: float

    def table(self) -> Table:
        columns = {"estimate": self.estimate, "std. error": self.se, "t": self.t}
        verdict = f_sentence(self.f, self.df, self.df_resid, self.p)
        return Table("Test of a linear hypothesis", self.equations, columns, (verdict,))


def _departure(fit: Fit, C: Array, d: Array, names: tuple[str, ...]) -> tuple[Array, Array, Array]:
    """C's coordinates; and orthonormal U and z such that the hypothesis says U × effects = z."""
    lost = [name for name, known in zip(names, _estimable(fit, C), strict=True) if not known]
    if lost:
        raise DataError(f"{listed(lost)} is not estimable, as {listed(fit.aliased)} is aliased")
    Q = fit.solution.basis.coordinates(C)
    size = lengths(Q)
    if not size.all():
        raise DataError(f"{names[size.argmin()]} involves no coefficient")
    left, singular, U = np.linalg.svd(Q / size[:, None], full_matrices=False)
    independent = singular > 1e-13 * singular[0]
    left, d = left[:, independent], d / size
    if np.linalg.norm(d - left @ (d @ left)) > 1e-8 * np.linalg.norm(d):
        raise DataError("the equations contradict each other")
    return Q, U[independent], d @ left / singular[independent]


def wald(fit: Fit, U: Array, z: Array) -> float:
    """The F statistic for U × effects = z, where U has orthonormal rows."""
    miss = U @ fit.solution.effects - z
    if fit.sandwich is None or fit.perfect:
        return float(miss @ miss / len(U) / fit.variance)
    variances, axes = np.linalg.eigh(U @ fit.sandwich[1] @ U.T)
    usable = np.where(variances > 1e-13 * fit.sandwich[1].trace(), variances, 0)
    return float(np.mean(ratio((miss @ axes) ** 2, usable)))


def test(fit: Fit, C: Any, d: Any = None) -> Test:
    """Test Cβ = d, given as matrices or as text such as "x1 = x2, x3 = 0"."""
    C, d, names = _equations(fit, C, d)
    Q, U, z = _departure(fit, C, d, names)
    estimate, se = Q @ fit.solution.effects, standard_errors(fit, Q)
    t = ratio(estimate - d, 0 if fit.perfect else se)
    f, df = wald(fit, U, z), len(U)
    return Test(names, estimate, se, t, f, df, fit.df_resid, float(f_tail(f, df, fit.df_resid)))


@dataclass(frozen=True, eq=False, repr=False)
class Restricted(Shown):
    """The least squares fit among the β with Cβ = d."""

    equations: tuple[str, ...]
    names: tuple[str, ...]
    coef: Array
    se: Array
    cov: Array
    fitted: Array
    residuals: Array
    deviance: float
    df_resid: int

    def table(self) -> Table:
        footer = f"Deviance {number(self.deviance)} on {self.df_resid} degrees of freedom"
        columns = {"estimate": self.coef, "std. error": self.se}
        return Table(f"Fit subject to {', '.join(self.equations)}", self.names, columns, (footer,))


def restrict(fit: Fit, C: Any, d: Any = None) -> Restricted:
    """Fit again subject to Cβ = d, which is given as for `test`."""
    if fit.sandwich is not None:
        raise DataError("a restricted fit has no sandwich errors; restrict the ordinary fit")
    C, d, names = _equations(fit, C, d)
    _, U, z = _departure(fit, C, d, names)
    move = (z - U @ fit.solution.effects) @ U  # the shortest that satisfies the equations
    L = fit.solution.basis.root()
    change = fit.solution.basis.coordinates(fit.X) @ move
    deviance, df = fit.deviance + float(move @ move), fit.df_resid + len(U)
    free = L - L @ U.T @ U
    coef = fit.coef + L @ move
    fixed = lengths(free) < 1e-13 * lengths(L)  # these are set by the equations, so are exact
    free[fixed] = 0
    coef[fixed & (np.abs(coef) < 1e-13 * np.abs(fit.coef))] = 0
    free[~fit.solution.kept] = np.nan
    cov = deviance / df * free @ free.T
    fitted, residuals = fit.fitted + change, fit.residuals - change
    se = np.sqrt(cov.diagonal())
    return Restricted(names, fit.names, coef, se, cov, fitted, residuals, deviance, df)
