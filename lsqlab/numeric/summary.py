"""Reports of a fit: the summary, the notes under it, and every figure as plain data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lsqlab.numeric.comparing import constant_response
from lsqlab.numeric.errors import counted, listed
from lsqlab.numeric.tables import Table, f_sentence, number

if TYPE_CHECKING:
    from lsqlab.numeric.model import Fit

_FIGURES = (
    *("n", "rank", "df_resid", "coef", "se", "t", "p", "sigma", "deviance", "r_squared"),
    *("adj_r_squared", "f_statistic", "loglik", "aic", "bic", "fitted", "residuals", "leverage"),
    *("cooks_distance", "rstandard", "rstudent", "aliased", "dropped", "notes", "f_p"),
)


def aliasing(fit: Fit) -> str:
    """Which columns are aliased, and why."""
    k = len(fit.coef)
    cause = f" There are {k} columns but only {counted(fit.n, 'row')}." if k > fit.n else ""
    return (
        f"Aliased, being linearly dependent on earlier columns: {listed(fit.aliased)}. "
        f"No coefficient is estimated for {'it' if k - fit.rank == 1 else 'them'}.{cause}"
    )


def notes(fit: Fit) -> tuple[str, ...]:
    """Whatever a reader must know before trusting the figures."""
    return (*fit.layout.notes, *_cautions(fit))


def _cautions(fit: Fit) -> Iterator[str]:
    if fit.n < len(fit.residuals):
        yield f"Not counted: {counted(len(fit.residuals) - fit.n, 'row')} of weight zero."
    if fit.aliased:
        yield aliasing(fit)
    if (fit.solution.unit_se * fit.solution.norms > 1e7).any():
        fragile = [name for name, vif in zip(fit.names, fit.vif, strict=True) if vif > 1e14]
        if fragile:
            yield (
                f"Nearly dependent: {listed(fragile)}. The other columns reproduce each to 7 "
                "digits or more, so these estimates rest on the last digits of the data."
            )
    if fit.intercept is None:
        yield "There is no intercept, so R² and F compare the fit with zero, not with the mean."
    if constant_response(fit):
        yield "The response is constant, so R², t, F and p are undefined."
    elif fit.df_resid == 0:
        yield "No residual degrees of freedom: the fit is perfect and σ cannot be estimated."
    elif fit.perfect:
        yield "The fit is perfect, to within rounding, so t, F and p are undefined."
    elif (fit.leverage == 1).any():
        yield (
            f"Leverage 1 at row {listed(fit.labels[fit.leverage == 1].tolist())}: the fit passes "
            "through such a point whatever its response, so its residual says nothing."
        )


def summarise(fit: Fit) -> Table:
    """The table of coefficients."""
    title = "Least squares" if fit.errors.weights is None else "Weighted least squares"
    title = title if fit.errors.factor is None else "Generalised least squares"
    if fit.layout.design is not None:
        title += f": {fit.layout.design.formula.text}"
    lower, upper = fit.confint().T
    columns = {"estimate": fit.coef, "std. error": fit.se, "t": fit.t, "p": fit.p}
    footer = [
        f"n = {fit.n}, s = {number(fit.sigma)} on {fit.df_resid} degrees of freedom, "
        f"deviance {number(fit.deviance)}",
        f"R² = {number(fit.r_squared, 4)}, adjusted {number(fit.adj_r_squared, 4)}; "
        f"AIC {number(fit.aic)}, BIC {number(fit.bic)}",
    ]
    if not np.isnan(fit.f_statistic):
        footer.append(f_sentence(fit.f_statistic, fit.df_model, fit.df_resid, fit.f_p))
    if fit.sandwich is not None:
        footer.append(f"Standard errors and F use the sandwich {fit.sandwich[0]}.")
    footer += [f"Note: {note}" for note in fit.notes]
    return Table(title, fit.names, columns | {"2.5%": lower, "97.5%": upper}, tuple(footer))


def to_dict(fit: Fit) -> dict[str, Any]:
    """Every figure, ready for JSON: what is undefined or infinite becomes None."""
    design = fit.layout.design
    table = replace(fit, sandwich=None).anova()
    prediction = vars(fit.predict())
    return _plain(
        {
            "formula": design and design.formula.text,
            "weights": fit.layout.weights,
            "coef_names": fit.names,
            "labels": [*map(str, fit.labels.tolist())],
            **{name: getattr(fit, name) for name in _FIGURES},
            "confint95": fit.confint(),
            "anova": {
                "terms": table.rows,
                **{name.lower(): table[name] for name in ("df", "SS", "F", "p")},
            },
            "prediction": {
                name: prediction[name][:3]
                for name in ("fit", "conf_lwr", "conf_upr", "pred_lwr", "pred_upr")
            },
        }
    )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | float):
        return np.where(np.isfinite(value), np.asarray(value, object), np.array(None)).tolist()
    return list(value) if isinstance(value, tuple) else value
