"""A figure as plain data, so that one description serves the page, the notebook and the PDF."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

Shape = Literal["dots", "dot", "line", "thin", "dashed", "area"]
Colour = Literal["blue", "orange", "green", "grey"]


@dataclass(frozen=True)
class Mark:
    """Something drawn through the points (x, y). A `label` is written at the last of them."""

    shape: Shape
    x: ArrayLike
    y: ArrayLike
    colour: Colour = "grey"
    label: str = ""


def through(shape: Shape, points: NDArray[Any], colour: Colour = "grey", label: str = "") -> Mark:
    """A mark through the columns of a matrix with two rows."""
    return Mark(shape, points[0], points[1], colour, label)


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Without labels, the axes are not drawn."""

    xlim: tuple[float, float]
    ylim: tuple[float, float]
    marks: list[Mark]
    xlabel: str = ""
    ylabel: str = ""


@dataclass(frozen=True)
class Scene:
    """The panels, and a sentence with the numbers that they show."""

    panels: list[Panel]
    reading: str


@dataclass(frozen=True)
class Slider:
    """One argument of a figure's `draw`."""

    name: str
    label: str
    low: float
    high: float
    step: float
    start: float


@dataclass(frozen=True)
class Figure:
    """An interactive figure. The `invitation` to move it is left out of print."""

    draw: Callable[..., Scene]
    sliders: tuple[Slider, ...]
    caption: str
    invitation: str
    alt: str
