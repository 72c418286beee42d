"""Figures where moving something teaches. They need only NumPy, and so run in the browser."""

from typing import Any

import numpy as np

from lsqlab.site.interactive.geometry import PROJECTION, SUM_OF_SQUARES
from lsqlab.site.interactive.influence import LEVERAGE, RIDGE_PATH
from lsqlab.site.interactive.sampling import COLLINEARITY, SAMPLING
from lsqlab.site.interactive.scene import Scene
from lsqlab.site.interactive.svg import svg

FIGURES = {
    "sum-of-squares": SUM_OF_SQUARES,
    "projection": PROJECTION,
    "sampling": SAMPLING,
    "collinearity": COLLINEARITY,
    "leverage": LEVERAGE,
    "ridge-path": RIDGE_PATH,
}
_STYLES: dict[str, dict[str, Any]] = {
    "dots": {"linestyle": "", "marker": "o", "markersize": 3.5, "alpha": 0.7},
    "dot": {"linestyle": "", "marker": "o", "markersize": 7},
    "line": {"linewidth": 1.8},
    "thin": {"linewidth": 0.8, "alpha": 0.55},
    "dashed": {"linewidth": 1.3, "linestyle": "--"},
}


def scene(name: str, values: dict[str, float]) -> Scene:
    """A figure at some values of its sliders. The others are at their starts."""
    figure = FIGURES[name]
    return figure.draw(**{slider.name: slider.start for slider in figure.sliders} | values)


def frame(name: str, values: dict[str, float]) -> tuple[str, str]:
    """A figure as SVG, and the sentence that gives its numbers."""
    drawn = scene(name, values)
    alts = [FIGURES[name].alt, *(f"{p.ylabel} against {p.xlabel}" for p in drawn.panels[1:])]
    return "".join(map(svg, drawn.panels, alts)), drawn.reading


def still(name: str, **values: float) -> Any:
    """A figure drawn by Matplotlib, for a notebook or for print."""
    from textwrap import fill

    from matplotlib.figure import Figure

    from lsqlab.numeric import plots

    drawn = scene(name, values)
    picture = Figure(figsize=(7, 3.4), layout="constrained")
    picture.supxlabel(fill(drawn.reading, 100), fontsize=9, color=plots.GREY)
    every_axes = picture.subplots(1, len(drawn.panels), squeeze=False)[0]
    for panel, axes in zip(drawn.panels, every_axes, strict=True):
        axes.set(xlim=panel.xlim, ylim=panel.ylim, xlabel=panel.xlabel, ylabel=panel.ylabel)
        axes.spines[["top", "right"]].set_visible(False)
        if not panel.xlabel:
            axes.set_axis_off()
            axes.set_aspect("equal")
        for mark in panel.marks:
            x, y = np.atleast_1d(mark.x), np.atleast_1d(mark.y)
            colour = getattr(plots, mark.colour.upper())
            if mark.shape == "area":
                axes.fill(x, y, color=colour, alpha=0.2, linewidth=0)
            else:
                axes.plot(x, y, color=colour, **_STYLES[mark.shape])
            axes.annotate(mark.label, (x[-1], y[-1]), (5, 5), textcoords="offset points", size=9)
    return picture
