"""Leverage, influence and collinearity. Each function here is an attribute of a `Fit`.

With weights or a covariance matrix, they describe the equivalent model with equal, independent
errors. A row of weight zero gets NaN, as does a row of leverage 1 wherever 1 − h divides.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lsqlab.numeric.arrays import Array, blocks, ratio
from lsqlab.numeric.errors import DataError

if TYPE_CHECKING:
    from lsqlab.numeric.model import Fit

_MOST_HAT_ROWS = 20_000


def orthonormal_rows(fit: Fit) -> Iterator[tuple[slice, Array]]:
    """Q, with QᵀQ = I and H = QQᵀ, a block of rows at a time."""
    X = fit.errors.decorrelate(fit.X)
    for rows in blocks(*X.shape):
        yield rows, fit.errors.weigh(fit.solution.basis.coordinates(X[rows]), rows)


def orthonormal(fit: Fit) -> Array:
    """The whole of Q."""
    return np.vstack([Q for _, Q in orthonormal_rows(fit)])


def pearson(fit: Fit) -> Array:
    """The residuals, scaled so that their errors have equal variance: √wᵢ eᵢ."""
    return fit.errors.weigh(fit.solution.residuals)


def hat_matrix(fit: Fit) -> Array:
    """The n × n projection H."""
    if len(fit.residuals) > _MOST_HAT_ROWS:
        raise DataError(f"H is not formed above {_MOST_HAT_ROWS} rows; its diagonal is .leverage")
    Q = orthonormal(fit)
    return Q @ Q.T


def leverage(fit: Fit) -> Array:
    """hᵢ, the diagonal of H."""
    h = np.empty(len(fit.residuals))
    for rows, Q in orthonormal_rows(fit):
        h[rows] = np.einsum("ij,ij->i", Q, Q)
    h[h > 1 - fit.solution.basis.error] = 1
    if fit.errors.weights is not None:
        h[fit.errors.weights == 0] = np.nan
    return h


def rstandard(fit: Fit) -> Array:
    """The standardised residuals, eᵢ / (s √(1 − hᵢ))."""
    return ratio(pearson(fit), np.sqrt(fit.variance * (1 - fit.leverage)))


def rstudent(fit: Fit) -> Array:
    """The studentised residuals: as standardised, but with s from the fit without row i."""
    r, df = fit.rstandard, fit.df_resid
    if df < 2:
        return np.full(len(r), np.nan)
    rest = np.where(df - r**2 < 1e-13 * df, 0, df - r**2)  # zero if the others fit perfectly
    with np.errstate(divide="ignore"):
        return r * np.sqrt((df - 1) / rest)


def cooks_distance(fit: Fit) -> Array:
    """‖ŷ − ŷ₍ᵢ₎‖² / (rank × s²): how far the fitted values move when row i is left out."""
    return fit.rstandard**2 * ratio(fit.leverage, fit.rank * (1 - fit.leverage))


def loo_residuals(fit: Fit) -> Array:
    """eᵢ / (1 − hᵢ), the error in predicting yᵢ from the other rows."""
    return ratio(fit.solution.residuals, 1 - fit.leverage)


def press(fit: Fit) -> float:
    """The sum of the squared leave-one-out errors."""
    return float(np.sum(fit.errors.weigh(fit.loo_residuals)[~np.isnan(fit.leverage)] ** 2))


def loo(fit: Fit) -> float:
    """The mean squared leave-one-out error."""
    return fit.press / fit.n


def dfbeta(fit: Fit) -> Array:
    """β̂ − β̂₍ᵢ₎, with a row for each observation left out."""
    pull = orthonormal(fit) * fit.errors.weigh(fit.loo_residuals)[:, None]
    return np.where(fit.solution.kept, pull @ fit.solution.basis.root().T, np.nan)


def durbin_watson(fit: Fit) -> float:
    """Σ(eᵢ − eᵢ₋₁)² / Σeᵢ²: near 2 if successive errors are uncorrelated."""
    e = pearson(fit)
    e = e if fit.errors.weights is None else e[fit.errors.weights > 0]
    return np.nan if fit.perfect else float(np.sum(np.diff(e) ** 2) / fit.deviance)


def centred(fit: Fit, values: Array) -> Array:
    """Values, whitened, less the part of them that the intercept alone would fit."""
    if fit.intercept is None:
        return fit.errors.whiten(values)
    white = fit.errors.whiten(values - values.mean())
    ones = fit.errors.whiten(np.ones(len(values)))
    return white - ones * (ones @ white / (ones @ ones))


def vif(fit: Fit) -> Array:
    """The variance inflation 1 / (1 − Rⱼ²) of each column. NaN for the intercept."""
    spread = np.array([np.linalg.norm(centred(fit, column)) for column in fit.X.T])
    factors = np.where(fit.solution.kept, (spread * fit.solution.unit_se) ** 2, np.nan)
    if fit.intercept is not None:
        factors[fit.intercept] = np.nan
    return factors


def added_variable(fit: Fit, name: str | int) -> tuple[Array, Array]:
    """What the other columns leave unexplained of this column, and of y.

    The line through the origin that fits these has this column's coefficient as its slope.
    """
    j = fit.index(name)
    if not fit.solution.kept[j]:
        raise DataError(f"{fit.names[j]} is aliased: the other columns leave nothing of it")
    direction = fit.solution.basis.root()[j] / fit.solution.unit_se[j]
    x = np.concatenate([Q @ direction for _, Q in orthonormal_rows(fit)]) / fit.solution.unit_se[j]
    return x, fit.coef[j] * x + pearson(fit)
