"""``lsqlab fit``: a regression from a file and a formula."""

import gc
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from lsqlab.cli import require_quoted
from lsqlab.errors import LsqlabError
from lsqlab.numeric.errors import FitWarning

_PICTURES = (".png", ".svg", ".pdf")
SETTINGS = {"allow_extra_args": True}


def command(
    context: typer.Context,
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
    require_quoted(context, "the formula")
    if plot is not None and plot.suffix.lower() not in _PICTURES:
        raise LsqlabError(f"--plot needs a name ending in {', '.join(_PICTURES)}, not {plot}")
    # Each warning is repeated in the notes.
    with (
        _without_garbage_collection(),
        warnings.catch_warnings(action="ignore", category=FitWarning),
    ):
        from lsqlab.numeric import lm

        fit = lm(formula, file, weights, method, sheet=sheet, decimal=decimal)
        if robust is not None:
            fit = fit.robust(robust)
        report = json.dumps(fit.to_dict()) if as_json else str(fit.summary())
    if plot is not None:
        _draw(fit, plot)
    encoding = sys.stdout.encoding or "utf-8"
    print(report.encode(encoding, "replace").decode(encoding))


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Searching imported modules and a file's rows for garbage takes a quarter of the time.

    There is none to find, so the search is paused, and what was made is left out of later ones.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _draw(fit: Any, path: Path) -> None:
    import matplotlib.pyplot as plt

    from lsqlab.numeric import plots

    plt.switch_backend("agg")
    figure = plots.overview(fit)
    with plt.rc_context(plots.STYLE):
        figure.savefig(path, facecolor="white")
    plt.close(figure)
