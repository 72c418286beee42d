"""Measures of fit and comparisons of models. The functions of one `Fit` are its attributes."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from lsqlab.numeric.arrays import EPS, Array, ratio
from lsqlab.numeric.diagnostics import centred, orthonormal
from lsqlab.numeric.errors import DataError
from lsqlab.numeric.inference import f_tail, wald
from lsqlab.numeric.tables import Table

if TYPE_CHECKING:
    from lsqlab.numeric.model import Fit

_MOST_CANDIDATES = 16


def _response(fit: Fit) -> Array:
    return fit.y if fit.layout.offset is None else fit.y - fit.layout.offset


def explained(fit: Fit) -> float:
    """The sum of squares of ŷ about its mean, or about zero if there is no intercept."""
    if fit.df_model == 0:
        return 0.0
    about_mean = centred(fit, _response(fit)) - fit.errors.weigh(fit.solution.residuals)
    return float(about_mean @ about_mean)


def df_model(fit: Fit) -> int:
    """The rank, not counting the intercept."""
    return fit.rank - (fit.intercept is not None)


def constant_response(fit: Fit) -> bool:
    """Whether y has no variation to explain, beyond rounding."""
    size = float(np.linalg.norm(fit.solution.effects))
    return (fit.explained + fit.deviance) ** 0.5 <= 4 * EPS * size


def r_squared(fit: Fit) -> float:
    """The share of y's sum of squares that is explained: about zero if there is no intercept."""
    return np.nan if constant_response(fit) else fit.explained / (fit.explained + fit.deviance)


def adj_r_squared(fit: Fit) -> float:
    """R², with each sum of squares divided by its degrees of freedom."""
    return float(1 - (1 - fit.r_squared) * ratio(fit.df_model + fit.df_resid, fit.df_resid))


def f_statistic(fit: Fit) -> float:
    """F for the hypothesis that every coefficient but the intercept is zero."""
    if fit.sandwich is None or fit.df_model == 0:
        return float(ratio(fit.explained, fit.df_model * fit.variance))
    tested = fit.solution.kept & (np.arange(len(fit.coef)) != fit.intercept)
    U = np.linalg.qr(fit.solution.basis.root()[tested].T)[0].T
    return wald(fit, U, np.zeros(len(U)))


def f_p(fit: Fit) -> float:
    """The p-value of `f_statistic`."""
    return float(f_tail(fit.f_statistic, fit.df_model, fit.df_resid))


def _loglik(fit: Fit, deviance: Any) -> Any:
    with np.errstate(divide="ignore"):
        log_variance = np.log(2 * np.pi * deviance / fit.n)
    return -(fit.n * (log_variance + 1) + fit.errors.log_determinant()) / 2


def _criterion(fit: Fit, deviance: Any, rank: Any, price: float) -> Any:
    return -2 * _loglik(fit, deviance) + price * (rank + 1)


def loglik(fit: Fit) -> float:
    """The normal log-likelihood at its maximum, where σ̂² = D/n. Infinite for a perfect fit."""
    return np.inf if fit.perfect else float(_loglik(fit, fit.deviance))


def aic(fit: Fit) -> float:
    """−2 loglik + 2(rank + 1). As in R, σ counts as a parameter."""
    return float(_criterion(fit, 0.0 if fit.perfect else fit.deviance, fit.rank, 2))


def bic(fit: Fit) -> float:
    """−2 loglik + (rank + 1) log n."""
    return float(_criterion(fit, 0.0 if fit.perfect else fit.deviance, fit.rank, np.log(fit.n)))


def _cp(full: Fit, deviance: Any, rank: Any) -> Any:
    return deviance / full.variance - full.n + 2 * rank


def cp(fit: Fit, full: Fit) -> float:
    """Mallows's D/s² − n + 2 rank, with s² from the `full` model."""
    _require_same_data(fit, full)
    return float(_cp(full, fit.deviance, fit.rank))


def _analysis(fit: Fit, df: Any, ss: Any) -> dict[str, Array]:
    """The F test of each sum of squares against the residual variance of `fit`."""
    if fit.sandwich is not None:
        raise DataError("an analysis of variance assumes equal variances; use .test instead")
    f = ratio(np.asarray(ss, float), np.multiply(df, fit.variance))
    return {"F": f, "p": f_tail(f, df, fit.df_resid)}


def sequential(fit: Fit) -> Table:
    """What each term adds to those before it. A term that is wholly aliased has no row."""
    design, kept, effects = fit.layout.design, fit.solution.kept, fit.solution.effects
    terms = np.array(fit.names if design is None else design.terms, object)[kept]
    if fit.intercept is not None:
        if fit.intercept > 0:  # the intercept goes first, wherever its column is
            order = np.flatnonzero(kept)
            order = np.r_[fit.intercept, order[order != fit.intercept]][: fit.rank]
            rotation = np.linalg.qr(_coordinates(fit)[:, order])[0]
            terms, effects = np.array(fit.names, object)[order], effects @ rotation
        terms, effects = terms[1:], effects[1:]
    names = tuple(dict.fromkeys(terms))
    df = np.array([*(np.sum(terms == name) for name in names), fit.df_resid])
    ss = np.array([*(np.sum(effects[terms == name] ** 2) for name in names), fit.deviance])
    tests = _analysis(fit, df, [*ss[:-1], np.nan])
    columns = {"df": df, "SS": ss, "MS": ratio(ss, df), **tests}
    return Table("Sequential analysis of variance", (*names, "Residuals"), columns)


def _coordinates(fit: Fit) -> Array:
    """R, with X = QR."""
    return orthonormal(fit).T @ fit.errors.whiten(fit.X)


def _require_same_data(a: Fit, b: Fit) -> None:
    if len(a.y) != len(b.y):
        raise DataError(
            f"the models were fitted to different rows ({len(a.y)} and {len(b.y)}); "
            "drop the rows with missing values first"
        )
    if not np.array_equal(a.y, b.y):
        raise DataError("the models have different responses, so cannot be compared")
    probe = np.arange(1.0, len(a.y) + 1)
    if not np.allclose(a.errors.whiten(probe), b.errors.whiten(probe), rtol=1e-12, atol=0):
        raise DataError("the models have different weights, so cannot be compared")


def _nested(small: Fit, large: Fit) -> bool:
    """Whether every mean that the small model allows is allowed by the large one."""
    inside, Q = orthonormal(small), orthonormal(large)
    gap = small.errors.whiten(_response(large) - _response(small))  # from their offsets
    if gap.any():
        inside = np.column_stack([inside, gap / np.linalg.norm(gap)])
    return bool(np.linalg.norm(inside - Q @ (Q.T @ inside), axis=0).max(initial=0) < 1e-6)


def anova(*fits: Fit) -> Table:
    """F tests between nested models, from the smallest up; or one model's sequential table."""
    if len(fits) == 1:
        return sequential(fits[0])
    if not fits:
        raise DataError("anova needs at least one fit")
    ordered = sorted(fits, key=lambda fit: fit.rank)
    names = [
        fit.layout.design.formula.text if fit.layout.design else f"model {fits.index(fit) + 1}"
        for fit in ordered
    ]
    for i, (small, large) in enumerate(pairwise(ordered)):
        _require_same_data(small, large)
        if not _nested(small, large):
            raise DataError(f"{names[i]} is not nested in {names[i + 1]}, so F does not apply")
    df_resid = np.array([fit.df_resid for fit in ordered])
    deviance = np.array([fit.deviance for fit in ordered])
    df = -np.diff(df_resid, prepend=np.nan)
    ss = np.where(df == 0, 0, np.maximum(-np.diff(deviance, prepend=np.nan), 0))
    columns = {"df_resid": df_resid, "deviance": deviance, "df": df, "SS": ss}
    tests = _analysis(ordered[-1], df, ss)
    return Table("Analysis of variance of nested models", tuple(names), columns | tests)


def _lost_by_subset(vectors: Array, always: int) -> Array:
    """The squared distance from the last vector to the span of each subset of the others.

    Every subset holds the first `always` vectors, and the bits of its index say which of the rest.
    This is modified Gram-Schmidt, in which subsets that start alike share the work.
    """
    stack = vectors[None]
    for j in range(len(vectors) - 1):
        q, rest = stack[:, 0], stack[:, 1:]
        q = q / np.abs(q).max(axis=1, keepdims=True)  # so that its squares cannot overflow
        shares = np.einsum("sjk,sk->sj", rest, q) / np.einsum("sk,sk->s", q, q)[:, None]
        swept = rest - shares[:, :, None] * q[:, None]
        stack = swept if j < always else np.concatenate([rest, swept])
    return np.asarray(np.einsum("sjk,sjk->s", stack, stack))


def best_subsets(fit: Fit) -> Table:
    """For each number of this fit's columns, those with least deviance. The intercept stays."""
    always = [] if fit.intercept is None else [fit.intercept]
    candidates = [j for j in np.flatnonzero(fit.solution.kept).tolist() if j != fit.intercept]
    if len(candidates) > _MOST_CANDIDATES:
        raise DataError(f"best_subsets takes {_MOST_CANDIDATES} columns, not {len(candidates)}")
    # In the coordinates of Q the problem has only `rank` rows.
    vectors = np.vstack([_coordinates(fit).T[always + candidates], fit.solution.effects])
    lost = _lost_by_subset(vectors, len(always))
    sizes = np.bitwise_count(np.arange(len(lost)))
    names, extra = [], []
    for size in range(len(candidates) + 1):
        subsets = np.flatnonzero(sizes == size)
        best = subsets[lost[subsets].argmin()]
        chosen = [fit.names[j] for bit, j in enumerate(candidates) if best >> bit & 1]
        names.append(" + ".join(chosen) or "(none)")
        extra.append(lost[best])
    deviance, rank = fit.deviance + np.array(extra), np.arange(len(names)) + len(always)
    columns = {
        "size": rank - len(always),
        "deviance": deviance,
        "R²": 1 - ratio(deviance, deviance[0]),
        "Cp": _cp(fit, deviance, rank),
        "AIC": _criterion(fit, deviance, rank, 2),
        "BIC": _criterion(fit, deviance, rank, np.log(fit.n)),
    }
    return Table("The best model of each size", tuple(names), columns)
