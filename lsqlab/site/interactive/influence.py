"""What pulls the estimates about: one observation, or a penalty."""

from functools import cache

import numpy as np

from lsqlab.numeric import datasets, fit, ridge
from lsqlab.site.interactive.geometry import straight_line
from lsqlab.site.interactive.scene import Colour, Figure, Mark, Panel, Scene, Slider

EXPONENTS = np.linspace(-3, 3, 61)


def leverage(x: float, y: float) -> Scene:
    """Anscombe's first data set with one more point, and the fits with and without it."""
    data = datasets.arrays("anscombe")
    without = fit(straight_line(data["x1"]), data["y1"])
    whole = fit(straight_line(np.append(data["x1"], x)), np.append(data["y1"], y))
    ends = np.array([0, 32])
    marks = [
        Mark("dashed", ends, straight_line(ends) @ without.coef, "blue"),
        Mark("line", ends, straight_line(ends) @ whole.coef, "orange"),
        Mark("dots", data["x1"], data["y1"]),
        Mark("dot", x, y, "orange", "new point"),
    ]
    return Scene(
        [Panel((0, 32), (-1, 22), marks, "x", "y")],
        f"Leverage {whole.leverage[-1]:.2f}, residual {whole.residuals[-1]:z.2f}, Cook's distance "
        f"{whole.cooks_distance[-1]:.2f}. The slope moves from {without.coef[1]:.2f} to "
        f"{whole.coef[1]:z.2f}.",
    )


LEVERAGE = Figure(
    leverage,
    (Slider("x", "The point's x", 1, 30, 0.5, 26), Slider("y", "The point's y", 0, 20, 0.25, 6)),
    "The line fitted with one extra point (solid) and without it (dashed). Leverage depends on "
    "$x$ alone. Influence needs both leverage and a departure from the line of the others.",
    "Put the point far out but on the dashed line; then in the middle but far above it.",
    "Eleven points near a rising line, and one extra point that pulls the fitted line towards it",
)


@cache
def _cement() -> tuple[np.ndarray, np.ndarray]:
    data = datasets.arrays("cement")
    return straight_line(np.column_stack([data[f"x{j}"] for j in range(1, 5)])), data["heat"]


@cache
def _whole_path() -> tuple[np.ndarray, np.ndarray]:
    path = ridge(*_cement(), 10**EXPONENTS)
    return path.coef, path.loo


def ridge_path(exponent: float) -> Scene:
    """The cement data's coefficients and leave-one-out error, with the penalty 10^exponent."""
    (coefs, errors), here = _whole_path(), ridge(*_cement(), [10.0**exponent])
    colours: list[Colour] = ["blue", "orange", "green", "grey"]
    paths = [Mark("dashed", [exponent] * 2, [-1, 2])]
    for j, colour in enumerate(colours, 1):
        paths.append(Mark("line", EXPONENTS[::-1], coefs[::-1, j], colour, f"x{'₁₂₃₄'[j - 1]}"))
        paths.append(Mark("dot", exponent, here.coef[0, j], colour))
    error = [
        Mark("line", EXPONENTS, np.sqrt(errors), "blue"),
        Mark("dot", exponent, np.sqrt(here.loo[0]), "blue"),
    ]
    return Scene(
        [
            Panel((-3, 3), (-0.5, 1.75), paths, "log₁₀ λ", "coefficient"),
            Panel((-3, 3), (0, 17), error, "log₁₀ λ", "leave-one-out error (root mean square)"),
        ],
        f"At λ = {10.0**exponent:.3g} the fit has {here.df[0]:.2f} effective coefficients, and a "
        f"leave-one-out error of {np.sqrt(here.loo[0]):.2f}.",
    )


RIDGE_PATH = Figure(
    ridge_path,
    (Slider("exponent", "Penalty, log₁₀ λ", -3, 3, 0.1, 0.5),),
    "Ridge regression of the heat given off by cement on four collinear ingredients. A small "
    "penalty moves the coefficients a long way and hardly changes the error of prediction; a "
    "large one shrinks them all towards zero and spoils it.",
    "Find the penalty with the least error.",
    "Four coefficient paths that change, and then shrink towards zero, as the penalty grows",
)
