"""What least squares minimises, seen among the data and seen as a projection."""

import numpy as np

from lsqlab.numeric import datasets, fit
from lsqlab.site.interactive.scene import Figure, Mark, Panel, Scene, Slider, through


def straight_line(x: np.ndarray) -> np.ndarray:
    """The design matrix: a column of ones, then x."""
    return np.column_stack([np.ones(len(x)), x])


def ellipse(centre: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """Points b, as two rows, with (b − centre)ᵀ shape⁻¹ (b − centre) = 1."""
    angle = np.linspace(0, 2 * np.pi, 121)
    return centre[:, None] + np.linalg.cholesky(shape) @ [np.cos(angle), np.sin(angle)]


def sum_of_squares(intercept: float, slope: float) -> Scene:
    """A line through the stopping distances, and its place among the contours of S."""
    cars = datasets.arrays("cars")
    x, y = cars["speed"], cars["distance"]
    best, line = fit(straight_line(x), y), intercept + slope * x
    ends = np.array([0, 26])
    data = [
        *(Mark("thin", [a, a], [b, c], "orange") for a, b, c in zip(x, y, line, strict=True)),
        Mark("dots", x, y),
        Mark("line", ends, intercept + slope * ends, "orange"),
    ]
    # S(b) = D + (b − β̂)ᵀXᵀX(b − β̂), so each contour is an ellipse about β̂.
    excesses = best.deviance * np.array([0.1, 0.5, 1.5, 4, 9])
    contours = [
        *(through("thin", ellipse(best.coef, c * best.unscaled_cov), "blue") for c in excesses),
        through("dot", best.coef, "blue", label="least"),
        Mark("dot", intercept, slope, "orange", "this line"),
    ]
    return Scene(
        [
            Panel((0, 26), (-25, 125), data, "speed (mph)", "stopping distance (ft)"),
            Panel((-55, 45), (-0.4, 7.4), contours, "intercept", "slope"),
        ],
        f"The sum of squares is {np.sum((y - line) ** 2):,.0f}. "
        f"The least possible is {best.deviance:,.0f}.",
    )


SUM_OF_SQUARES = Figure(
    sum_of_squares,
    (
        Slider("intercept", "Intercept", -50, 40, 0.5, 20),
        Slider("slope", "Slope", 0, 7, 0.02, 1),
    ),
    "A trial line for the stopping distances, with the misses whose squares are summed. Each line "
    "is a point of the second panel, where the ellipses are contours of the sum of squares.",
    "Try to reach the bottom: one slider at a time, you zigzag along the valley.",
    "Stopping distance against speed, with a trial line joined to each point by a vertical segment",
)


def projection(first: float, second: float, turn: float) -> Scene:
    """Three observations and two columns: y, the plane of all Xb, and one point of that plane."""
    X, y = np.array([[1, 0], [1, 1], [1, 2.0]]), np.array([3.2, 0.1, 4.2])
    best, trial = fit(X, y), X @ [first, second]
    # Coordinates in which the plane is the floor, seen from a little above.
    floor = np.linalg.qr(X)[0]
    basis = np.column_stack([floor * np.sign(np.diag(floor.T @ X)), best.residuals])
    basis /= np.linalg.norm(basis, axis=0)
    c, s, tilt = np.cos(np.radians(turn)), np.sin(np.radians(turn)), np.radians(28)
    camera = np.array([[c, -s, 0], [s * np.sin(tilt), c * np.sin(tilt), np.cos(tilt)]]) @ basis.T

    def seen(*points: np.ndarray) -> np.ndarray:
        return camera @ (np.array(points) - best.fitted * 0.75).T

    corners = [basis @ [a, b, 0] for a, b in ((-0.5, -2), (7, -2), (7, 2.7), (-0.5, 2.7))]
    origin = np.zeros(3)
    marks = [
        through("area", seen(*corners), "blue"),
        through("thin", seen(origin, best.fitted), "blue"),
        through("thin", seen(origin, y)),
        through("dashed", seen(trial, best.fitted)),
        through("line", seen(y, trial), "orange"),
        through("line", seen(y, best.fitted), "blue"),
        through("dots", seen(origin), label="0"),
        through("dot", seen(y), label="y"),
        through("dot", seen(best.fitted), "blue", label="ŷ"),
        through("dot", seen(trial), "orange", label="Xb"),
    ]
    within = np.sum((best.fitted - trial) ** 2)
    return Scene(
        [Panel((-4.3, 4.3), (-2.7, 4.13), marks)],
        f"‖y − Xb‖² = {np.sum((y - trial) ** 2):.2f} is the sum of ‖y − ŷ‖² = {best.deviance:.2f} "
        f"and ‖ŷ − Xb‖² = {within:.2f}.",
    )


PROJECTION = Figure(
    projection,
    (
        Slider("first", "Intercept b₀", 1, 3, 0.05, 2.2),
        Slider("second", "Slope b₁", -1, 1.2, 0.05, -1),
        Slider("turn", "Turn the view", -90, 90, 5, -20),
    ),
    "With three observations, $y$ is a point in space, and the vectors $Xb$ of a straight-line "
    "model fill a plane. The nearest point of the plane is $\\hat y$, directly beneath $y$: any "
    "other $Xb$ is at the end of a hypotenuse.",
    "Move $Xb$ about the plane, and turn the view to see the right angle.",
    "A point y above a plane, joined at a right angle to its foot and obliquely to another point",
)
