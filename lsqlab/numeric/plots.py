"""Pictures of a fit. Each function returns its figure; some will draw on axes of your own."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.diagnostics import pearson
from lsqlab.numeric.errors import DataError, unknown
from lsqlab.numeric.model import Fit
from lsqlab.numeric.shrinkage import RidgePath
from lsqlab.numeric.style import (
    BLUE,
    COLOURS,
    GOLD,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    SKY,
    STYLE,
    use_style,
)
from lsqlab.numeric.tables import number

__all__ = [
    "BLUE",
    "GOLD",
    "GREEN",
    "GREY",
    "ORANGE",
    "PINK",
    "SKY",
    "added_variables",
    "diagnostics",
    "fit",
    "influence",
    "normal_quantiles",
    "overview",
    "residuals",
    "ridge_path",
    "scale_location",
    "use_style",
]

_MOST_POINTS = 20_000
_MOST_PANELS = 24
_MARKERS = "o^sDvP"
_styled: Any = plt.rc_context(STYLE)


def _plain(text: Any) -> str:
    """A user's text, kept from being read as mathematics."""
    return str(text).replace("$", r"\$")


def _axes(ax: Axes | None, x: str, y: str) -> Axes:
    ax = ax or plt.subplots()[1]
    ax.set(xlabel=_plain(x), ylabel=_plain(y))
    return ax


def _figure(ax: Axes) -> Any:
    return ax.figure


def _points(ax: Axes, x: Array, y: Array, **look: Any) -> None:
    many = len(x) > 500
    ax.plot(
        x,
        y,
        **{"marker": "o", "color": BLUE, **look},
        linestyle="none",
        markersize=2 if many else 5,
        markeredgewidth=0,
        alpha=0.4 if many else 0.8,
        rasterized=len(x) > _MOST_POINTS,
    )


def _name_extremes(ax: Axes, model: Fit, x: Array, y: Array, size: Array) -> None:
    """Label the three points for which `size` is greatest, unless labels would collide."""
    known = np.flatnonzero(np.isfinite(size + x + y))
    ax.margins(0.08)
    placed: list[Array] = []
    for i in known[np.argsort(-size[known])[:3]]:
        ax.autoscale_view()
        place = ax.transLimits.transform((x[i], y[i]))
        if all((np.abs(place - other) > (0.25, 0.06)).any() for other in placed):
            placed.append(place)
            left = place[0] > 0.6
            ax.annotate(
                _plain(model.labels[i]),
                (x[i], y[i]),
                (-5 if left else 5, 0),
                textcoords="offset points",
                ha="right" if left else "left",
                va="center",
                fontsize="small",
            )


def _baseline(ax: Axes) -> None:
    ax.axhline(0, color=GREY, linewidth=0.8, linestyle=":")


def _inputs(model: Fit) -> tuple[dict[str, Array], dict[str, tuple[str, ...]]]:
    """The columns that the model reads, and the levels of those that are factors."""
    design = model.layout.design
    if design is None:
        columns = enumerate(zip(model.names, model.X.T, strict=True))
        return {name: column for j, (name, column) in columns if j != model.intercept}, {}
    return design.inputs()


@_styled
def fit(model: Fit, x: str | None = None, level: float = 0.95, ax: Axes | None = None) -> Figure:
    """The data and the fitted mean against one variable, with confidence and prediction bands.

    There is a curve for each level of the first factor. Other variables are held at their mean,
    or first level. The prediction band is for an observation of weight 1, and is left out if
    there are weights.
    """
    columns, levels = _inputs(model)
    if not columns:
        raise DataError("the model has no variable to plot against")
    x = x or next((name for name in columns if name not in levels), next(iter(columns)))
    if x not in columns:
        raise DataError(unknown("variable", x, columns))
    design = model.layout.design
    ax = _axes(ax, x, design.formula.response.text if design else "y")
    group = next((name for name in levels if name != x and len(levels[name]) <= 6), None)
    held: dict[str, Any] = {
        n: levels[n][0] if n in levels else c.mean() for n, c in columns.items()
    }
    grid = levels[x] if x in levels else np.linspace(columns[x].min(), columns[x].max(), 200)
    groups = levels[group] if group else [None]

    for i, value in enumerate(groups):
        new: Any = held | {x: grid} | ({group: value} if group else {})
        if design is None:
            ones = model.X[0, model.intercept or 0]
            new = np.column_stack(np.broadcast_arrays(*(new.get(n, ones) for n in model.names)))
        band = model.predict(new, level)
        rows = columns[group] == i if group else slice(None)
        colour = COLOURS[i]
        look = {"color": colour, "marker": _MARKERS[i], "label": _plain(value) if group else None}
        if x in levels:
            dodge = 0.6 * ((i + 0.5) / len(groups) - 0.5)
            _points(ax, columns[x][rows] + dodge - 0.04, model.y[rows], **look)
            at, reach = np.arange(len(grid)) + dodge + 0.04, band.conf_upr - band.fit
            ax.errorbar(at, band.fit, reach, fmt="_", color=colour if group else ORANGE, ms=12)
            ax.set_xticks(range(len(grid)), [*map(_plain, grid)])
            continue
        _points(ax, columns[x][rows], model.y[rows], **look)
        colour = colour if group else ORANGE
        names = (
            ["", ""] if group else [f"{100 * level:g}% for {z}" for z in ("the mean", "a new y")]
        )
        ax.plot(grid, band.fit, color=colour)
        ax.fill_between(
            grid, band.conf_lwr, band.conf_upr, color=colour, alpha=0.22, lw=0, label=names[0]
        )
        if model.errors.weights is None and model.errors.factor is None:
            ax.plot(grid, band.pred_lwr, "--", color=colour, lw=0.9, label=names[1])
            ax.plot(grid, band.pred_upr, "--", color=colour, lw=0.9)
    dates = {*design.dates} - {*levels} if design else set()
    if x in dates:  # matplotlib also counts days from 1970
        ax.xaxis.set_major_locator(ticks := AutoDateLocator(maxticks=8))
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
    held |= {name: np.datetime64(round(held[name]), "D") for name in dates & {*held}}
    if ax.get_legend_handles_labels()[0]:
        ax.legend(title=group and _plain(group), fontsize="small", loc=_corner(model, columns[x]))
    fixed = [
        f"{n} = {v if n in levels or n in dates else number(v, 3)}"
        for n, v in held.items()
        if n not in (x, group)
    ]
    if fixed:
        shown = ", ".join(fixed) if len(fixed) < 4 else "typical values of the other variables"
        ax.set_title(_plain(f"At {shown}"), fontsize="small", fontweight="normal")
    return _figure(ax)


def _corner(model: Fit, x: Array) -> Any:
    """Where a legend goes. Searching for the best place is slow with many points."""
    if len(x) < _MOST_POINTS:
        return "best"
    return "upper left" if (x - x.mean()) @ model.y > 0 else "upper right"


@_styled
def residuals(model: Fit, ax: Axes | None = None) -> Figure:
    """Residuals against fitted values, where a curve shows that the mean is wrong."""
    ax = _axes(ax, "fitted value", "residual")
    e = np.where(np.isnan(model.leverage), np.nan, pearson(model))
    _baseline(ax)
    _points(ax, model.fitted, e)
    _name_extremes(ax, model, model.fitted, e, np.abs(e))
    return _figure(ax)


@_styled
def normal_quantiles(model: Fit, ax: Axes | None = None) -> Figure:
    """Standardised residuals against normal quantiles, which normal errors would follow."""
    from scipy.special import ndtri

    ax = _axes(ax, "normal quantile", "standardised residual")
    r = model.rstandard
    n = int(np.count_nonzero(~np.isnan(r)))
    quantiles = np.full(len(r), np.nan)
    quantiles[np.argsort(r)[:n]] = ndtri((np.arange(n) + 0.5) / max(n, 1))
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle=":")
    _points(ax, quantiles, r)
    _name_extremes(ax, model, quantiles, r, np.abs(r))
    return _figure(ax)


@_styled
def scale_location(model: Fit, ax: Axes | None = None) -> Figure:
    """The size of the residuals against fitted values, where a trend shows unequal variance."""
    ax = _axes(ax, "fitted value", "√|standardised residual|")
    size = np.sqrt(np.abs(model.rstandard))
    _points(ax, model.fitted, size)
    _name_extremes(ax, model, model.fitted, size, size)
    ax.set_ylim(bottom=0)
    return _figure(ax)


@_styled
def influence(model: Fit, ax: Axes | None = None) -> Figure:
    """Standardised residuals against leverage, with contours of Cook's distance."""
    ax = _axes(ax, "leverage", "standardised residual")
    _baseline(ax)
    _points(ax, model.leverage, model.rstandard)
    _name_extremes(ax, model, model.leverage, model.rstandard, model.cooks_distance)
    ax.set(xlim=(0, ax.get_xlim()[1]), ylim=ax.get_ylim())
    h = np.linspace(1e-3, 1, 200) * min(ax.get_xlim()[1], 1)
    for distance, dashes in ((0.5, ":"), (1, "--")):
        r = np.sqrt(distance * model.rank * (1 - h) / h)
        if r.min() < max(np.abs(ax.get_ylim())):
            ax.plot(h, r, dashes, color=ORANGE, linewidth=1, label=f"Cook's distance {distance}")
            ax.plot(h, -r, dashes, color=ORANGE, linewidth=1)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="x-small", loc=_corner(model, model.leverage))
    return _figure(ax)


_CHECKS = {
    "Is the mean right?": residuals,
    "Are the errors normal?": normal_quantiles,
    "Is the spread constant?": scale_location,
    "Does one point decide?": influence,
}


def _draw_checks(model: Fit, axes: Any) -> None:
    for ax, (title, draw) in zip(axes, _CHECKS.items(), strict=True):
        draw(model, ax)
        ax.set_title(title)


@_styled
def diagnostics(model: Fit) -> Figure:
    """The four diagnostic plots."""
    figure, axes = plt.subplots(2, 2, figsize=(7.2, 5.8))
    _draw_checks(model, axes.flat)
    return figure


@_styled
def overview(model: Fit) -> Figure:
    """The fit above its four diagnostic plots, as `lsqlab fit --plot` draws them."""
    if not _inputs(model)[0]:
        return diagnostics(model)
    figure, axes = plt.subplot_mosaic("ff;ab;cd", figsize=(7.2, 9.4), height_ratios=(4, 3, 3))
    fit(model, ax=axes.pop("f"))
    _draw_checks(model, axes.values())
    return figure


@_styled
def added_variables(model: Fit, names: list[str] | None = None) -> Figure:
    """For each column, y against that column once the others are taken out of both."""
    every = [j for j in np.flatnonzero(model.solution.kept).tolist() if j != model.intercept]
    chosen = every if names is None else [*map(model.index, names)]
    if not 0 < len(chosen) <= _MOST_PANELS:
        raise DataError(f"choose from 1 to {_MOST_PANELS} columns with names=[...]")
    across = 2 if len(chosen) == 4 else min(len(chosen), 3)
    down = -(-len(chosen) // across)
    figure = plt.figure(figsize=(7.2 if across > 1 else 4.8, 2.9 * down))
    for panel, j in enumerate(chosen, 1):
        x, y = model.added_variable(j)
        ax = _axes(figure.add_subplot(down, across, panel), f"{model.names[j]}, adjusted", "")
        ax.set_ylabel("response, adjusted" if (panel - 1) % across == 0 else "")
        ax.set_title(f"slope {number(model.coef[j], 3)}")
        _points(ax, x, y)
        ends = np.array([x.min(), x.max()])
        ax.plot(ends, model.coef[j] * ends, color=ORANGE)
    return figure


@_styled
def ridge_path(path: RidgePath, ax: Axes | None = None) -> Figure:
    """Each penalised coefficient against λ, on the scale on which it is penalised."""
    columns = np.flatnonzero(path.scale)
    standardised = (path.scale[columns] != 1).any()
    ax = _axes(ax, "penalty λ", "coefficient" + " of the standardised column" * int(standardised))
    order = np.argsort(path.penalties)
    _baseline(ax)
    for i, j in enumerate(columns):
        dashes = ("-", "--", "-.", ":")[i // 6 % 4]
        curve = path.coef[order, j] * path.scale[j]
        ax.plot(path.penalties[order], curve, dashes, label=_plain(path.names[j]).lstrip("_"))
    ax.axvline(path.best, color=GREY, linewidth=1, linestyle="--", label="best by leave-one-out")
    positive = path.penalties[path.penalties > 0]
    if len(positive) == len(order):
        ax.set_xscale("log")
    elif len(positive):
        ax.set_xscale("symlog", linthresh=positive.min())
    if len(columns) <= _MOST_PANELS:
        ax.legend(fontsize="x-small", loc="center left", bbox_to_anchor=(1, 0.5))
    return _figure(ax)
