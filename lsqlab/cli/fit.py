"""``lsqlab fit``: a regression from a file and a formula."""

import gc
import json
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from lsqlab.errors import LsqlabError

_PICTURES = (".png", ".svg", ".pdf")


def command(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx file with named columns.")],
    formula: Annotated[str, typer.Argument(help='The model, as in R: "y ~ x + factor(g)".')],
    weights: Annotated[str | None, typer.Option(help="A column, or an expression: 1/x.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the fit and its diagnostics: .png, .svg or .pdf.")
    ] = None,
    method: Annotated[str, typer.Option(help="A teaching solver, such as exact.")] = "auto",
    robust: Annotated[str | None, typer.Option(help="Sandwich errors: HC0 to HC3, HAC.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark, if in doubt.")] = None,
) -> None:
    """Fit a linear model to a file of data."""
    if plot is not None and plot.suffix.lower() not in _PICTURES:
        raise LsqlabError(f"--plot needs a name ending in {', '.join(_PICTURES)}, not {plot}")
    # Most of a small fit's time goes on imports, and a quarter of that on searching the imported
    # modules for garbage, then and at exit. There is none to find.
    gc.disable()
    from lsqlab.numeric import FitWarning, lm

    gc.freeze()
    gc.enable()

    with warnings.catch_warnings(action="ignore", category=FitWarning):  # they are in the notes
        fit = lm(formula, file, weights, method, sheet=sheet, decimal=decimal)
    if robust is not None:
        fit = fit.robust(robust)
    if plot is not None:
        _draw(fit, plot)
    print(json.dumps(fit.to_dict()) if as_json else fit.summary())


def _draw(fit: Any, path: Path) -> None:
    import matplotlib.pyplot as plt

    from lsqlab.numeric import plots

    plt.switch_backend("agg")
    figure = plots.overview(fit)
    with plt.rc_context(plots.STYLE):
        figure.savefig(path, facecolor="white")
    plt.close(figure)
