"""Estimates of variance that do not assume equal, or independent, errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.diagnostics import orthonormal_rows, pearson
from lsqlab.numeric.errors import DataError, listed, unknown

if TYPE_CHECKING:
    from lsqlab.numeric.model import Fit

_KINDS = ("HC0", "HC1", "HC2", "HC3", "HAC")


def filling(fit: Fit, kind: str, lags: int | None) -> tuple[str, Array]:
    """The name of the estimate, and Σ eᵢ²qᵢqᵢᵀ or its like. In terms of Q the bread is I."""
    kind = kind.upper()
    if kind not in _KINDS:
        raise DataError(unknown("sandwich", kind, _KINDS))
    if lags is not None and (kind != "HAC" or not 0 <= lags < fit.n):
        raise DataError(f"lags goes with HAC only, and must be from 0 to {fit.n - 1}")
    if fit.df_resid == 0:
        raise DataError("a sandwich needs residuals, but there are no residual degrees of freedom")
    e = pearson(fit)
    if kind == "HC1":
        e = e * np.sqrt(fit.n / fit.df_resid)
    if kind in ("HC2", "HC3"):
        if (fit.leverage == 1).any():
            raise DataError(
                f"{kind} divides by 1 − h, so is undefined with leverage 1 "
                f"(row {listed(fit.labels[fit.leverage == 1].tolist())})"
            )
        e = e / (1 - np.nan_to_num(fit.leverage)) ** (0.5 if kind == "HC2" else 1)
    scores = (Q * e[rows, None] for rows, Q in orthonormal_rows(fit))
    if kind != "HAC":
        return kind, sum((U.T @ U for U in scores), np.zeros((fit.rank, fit.rank)))

    lags = int(4 * (fit.n / 100) ** (2 / 9)) if lags is None else lags
    U = np.vstack(list(scores))
    total = U.T @ U
    for lag in range(1, lags + 1):
        products = U[lag:].T @ U[:-lag]
        total += (1 - lag / (lags + 1)) * (products + products.T)
    return f"HAC (Newey-West, {lags} lags)", total
