"""Least squares on numbers: solvers, fits, inference, diagnostics, plots and data sets.

Names load on first use. The solvers, `fit` and `ridge` need only NumPy. SciPy is loaded for the
first p-value or interval, pandas and formulaic for `lm`, and matplotlib for `plots`.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "DataError": "errors",
    "Fit": "model",
    "FitWarning": "errors",
    "FormulaError": "errors",
    "anova": "comparing",
    "ar1": "covariance",
    "best_subsets": "comparing",
    "fit": "fitting",
    "lm": "formulas",
    "ridge": "shrinkage",
}
_MODULES = ("accuracy", "datasets", "plots", "solvers")

__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
