"""What is done with a fit, beside statsmodels: ``python benchmarks/analysis.py``.

Each run starts from a new fit, made before the clock starts, so that nothing is remembered.
"""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from _timing import beside, heading, once, row
from statsmodels.stats.outliers_influence import variance_inflation_factor

from lsqlab.numeric import lm, plots

FORMULA = "y ~ a + b + c + g"
PENALTIES = np.logspace(-2, 3, 20)
Work = Callable[[Any, pd.DataFrame], object]


def table(n: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(50, 5, (n, 4)), columns=["y", "a", "b", "c"])
    return data.assign(g=random.choice(["north", "south", "east", "west"], n))


def drawn(figure: Any) -> None:
    figure.savefig(io.BytesIO(), format="png", dpi=100)
    plt.close(figure)


def their_influence(fit: Any, _: object) -> object:
    """Not their studentised residuals, which take a new fit for each row."""
    influence = fit.get_influence()
    return influence.hat_matrix_diag, influence.cooks_distance, influence.resid_studentized_internal


TASKS: dict[str, tuple[Work, Work]] = {
    "predictions with intervals": (
        lambda fit, data: fit.predict(data).pred_upr,
        lambda fit, data: fit.get_prediction(data).summary_frame(),
    ),
    "leverage, residuals, Cook's distance": (
        lambda fit, _: (fit.leverage, fit.cooks_distance, fit.rstandard),
        their_influence,
    ),
    "variance inflation": (
        lambda fit, _: fit.vif,
        lambda fit, _: [variance_inflation_factor(fit.model.exog, j) for j in range(1, 7)],
    ),
    "HC3 errors": (lambda fit, _: fit.robust("HC3").se, lambda fit, _: fit.HC3_se),
    "sequential ANOVA": (lambda fit, _: fit.anova(), lambda fit, _: sm.stats.anova_lm(fit)),
    "an F test": (
        lambda fit, _: fit.test("a = b, c = 0").p,
        lambda fit, _: fit.f_test("a = b, c = 0").pvalue,
    ),
    "ridge, 20 penalties": (
        lambda fit, _: fit.ridge(PENALTIES).coef,
        lambda fit, _: [fit.model.fit_regularized(alpha=a, L1_wt=0) for a in PENALTIES],
    ),
    "the summary in a notebook": (
        lambda fit, _: fit.summary()._repr_html_(),
        lambda fit, _: fit.summary()._repr_html_(),
    ),
    "plot of the fit": (
        lambda fit, _: drawn(plots.fit(fit, "a")),
        lambda fit, _: drawn(sm.graphics.plot_fit(fit, "a")),
    ),
    "four diagnostic plots": (
        lambda fit, _: drawn(plots.diagnostics(fit)),
        lambda fit, _: drawn(sm.graphics.plot_regress_exog(fit, "a")),
    ),
    "added-variable plots": (
        lambda fit, _: drawn(plots.added_variables(fit)),
        lambda fit, _: drawn(sm.graphics.plot_partregress_grid(fit, exog_idx=[*range(1, 7)])),
    ),
}


def timed(work: Work, fit: Callable[[], Any], data: pd.DataFrame) -> float:
    """The best of three runs, in milliseconds."""
    return min(once(lambda new=new: work(new, data)) for new in (fit(), fit(), fit()))


def compare(name: str, data: pd.DataFrame) -> tuple[float, str]:
    ours = timed(TASKS[name][0], lambda: lm(FORMULA, data), data)
    return ours, beside(ours, timed(TASKS[name][1], lambda: smf.ols(FORMULA, data).fit(), data))


def main() -> None:
    warnings.simplefilter("ignore")
    plt.switch_backend("agg")
    usual, large = table(1000), table(10_000)
    heading(
        "After a fit of 7 columns, in ms. The plots are statsmodels' nearest, not the same.",
        *("task", "1,000 rows", "statsmodels", "10,000 rows", "statsmodels"),
    )
    for name in TASKS:
        row(name, *compare(name, usual), *compare(name, large))


if __name__ == "__main__":
    main()
