"""One look for every figure, in the book and out of it.

The colours are from Okabe and Ito's palette for colour-blind readers, and the ink is a middle
grey on a clear background, so that one image serves a light page and a dark one.
"""

from typing import Any

import matplotlib as mpl
from cycler import cycler

BLUE, ORANGE, GREEN, PINK, SKY, GOLD = COLOURS = (
    *("#1781c2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"),
)
GREY = "#787878"

STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.8),
    "figure.dpi": 110,
    "figure.constrained_layout.use": True,
    "figure.facecolor": "none",
    "axes.facecolor": "none",
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes3d.xaxis.panecolor": "#80808010",
    "axes3d.yaxis.panecolor": "#80808010",
    "axes3d.zaxis.panecolor": "#80808010",
    "font.size": 10.5,
    "grid.color": "#80808040",
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "scatter.edgecolors": "none",
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "patch.edgecolor"), GREY),
    **dict.fromkeys(("xtick.color", "ytick.color", "hatch.color"), GREY),
    **dict.fromkeys((f"boxplot.{part}props.color" for part in ("box", "whisker", "cap")), GREY),
    "boxplot.flierprops.markeredgecolor": GREY,
}


def use_style() -> None:
    """Give all later matplotlib figures this style."""
    mpl.rcParams.update(STYLE)
