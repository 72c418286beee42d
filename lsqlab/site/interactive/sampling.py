"""How the estimates vary from one sample to the next."""

from functools import cache

import numpy as np

from lsqlab.numeric import fit
from lsqlab.site.interactive.geometry import ellipse, straight_line
from lsqlab.site.interactive.scene import Figure, Mark, Panel, Scene, Slider, through

SAMPLES, MOST_ROWS = 300, 100
CHI_SQUARED_95 = -2 * np.log(0.05)
"""The 95% point of χ² on two degrees of freedom, which is the exponential law of mean 2."""


@cache
def _noise() -> np.ndarray:
    """The same draws in every frame, so that the cloud deforms smoothly instead of flickering."""
    return np.random.default_rng(0).standard_normal((MOST_ROWS, SAMPLES))


def estimates(X: np.ndarray, beta: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """β̂ in many samples, one to a column, and its true variance matrix σ²(XᵀX)⁻¹."""
    Y = (X @ beta)[:, None] + sigma * _noise()[: len(X)]
    unscaled = fit(X, Y[:, 0]).unscaled_cov
    return unscaled @ X.T @ Y, sigma**2 * unscaled


def _cloud(beta: np.ndarray, coefs: np.ndarray, variance: np.ndarray) -> list[Mark]:
    return [
        through("dots", coefs, "blue"),
        through("line", ellipse(beta, CHI_SQUARED_95 * variance), "orange"),
        through("dot", beta, "orange"),
    ]


def sampling(n: float, sigma: float, centre: float) -> Scene:
    """Lines fitted to many samples from one true line, and their coefficients."""
    beta, x = np.array([1, 0.5]), centre + np.linspace(-2, 2, int(n))
    coefs, variance = estimates(straight_line(x), beta, sigma)
    ends = np.array([-6, 6])
    lines = [
        *(Mark("thin", ends, a + b * ends, "blue") for a, b in coefs.T[:30]),
        Mark("line", ends, beta[0] + beta[1] * ends, "orange"),
        Mark("dots", x, np.full(len(x), -4.7)),
    ]
    sd = np.sqrt(np.diag(variance))
    return Scene(
        [
            Panel((-6, 6), (-5, 7), lines, "x (dots mark the design)", "fitted mean"),
            Panel((-2.5, 4.5), (-0.7, 1.7), _cloud(beta, coefs, variance), "intercept", "slope"),
        ],
        f"The slope has standard deviation {sd[1]:.3f} in theory, and {coefs[1].std(ddof=1):.3f} "
        f"in {SAMPLES} samples. Its correlation with the intercept is "
        f"{variance[0, 1] / sd.prod():z.2f}.",
    )


SAMPLING = Figure(
    sampling,
    (
        Slider("n", "Observations n", 4, MOST_ROWS, 1, 10),
        Slider("sigma", "Error size σ", 0.2, 2, 0.1, 1),
        Slider("centre", "Mean of x", -3.5, 3.5, 0.25, 2),
    ),
    "Lines fitted to repeated samples from one true line (thick). Each sample's $\\hat\\beta$ is a "
    "dot of the second panel, and the ellipse about $\\beta$, drawn from $\\sigma^2(X^TX)^{-1}$, "
    "should hold 95% of them.",
    "Quadruple $n$, then centre $x$ at zero and watch the tilt vanish.",
    "Many fitted lines that fan out about the true line, and are closest at the mean of x",
)


def collinearity(correlation: float) -> Scene:
    """Two explanatory variables with a chosen correlation, and the estimates of their slopes."""
    n, beta = 30, np.array([0, 1, 1])
    basis = np.linalg.qr(straight_line(_noise()[-n:, :2]))[0] * np.sqrt(n)
    first, second = basis[:, 1], basis[:, 1:] @ [correlation, np.sqrt(1 - correlation**2)]
    coefs, variance = estimates(straight_line(np.column_stack([first, second])), beta, 1)
    cloud = _cloud(beta[1:], coefs[1:], variance[1:, 1:])
    return Scene(
        [
            Panel((-3, 3), (-3, 3), [Mark("dots", first, second)], "x₁", "x₂"),
            Panel((-1.5, 3.5), (-1.5, 3.5), cloud, "slope of x₁", "slope of x₂"),
        ],
        f"Each slope's variance is inflated {n * variance[1, 1]:.1f} times, to a standard "
        f"deviation of {np.sqrt(variance[1, 1]):.2f}. "
        f"That of their sum is {np.sqrt(variance[1:, 1:].sum()):.2f}.",
    )


COLLINEARITY = Figure(
    collinearity,
    (Slider("correlation", "Correlation", -0.98, 0.98, 0.01, 0.9),),
    "Two correlated explanatory variables, and the estimates of their slopes in repeated samples, "
    "with the ellipse that should hold 95% of them. The cloud stretches, but stays centred on the "
    "true slopes: collinearity costs precision and brings no bias.",
    "Raise the correlation, and see which combination of the slopes is still well estimated.",
    "A scatter plot of two correlated explanatory variables",
)
