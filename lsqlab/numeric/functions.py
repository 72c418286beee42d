"""The functions that a formula may call, with R's names and arguments. There are no others."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import FormulaError, listed, unknown
from lsqlab.numeric.factors import CONTRASTS, LOGICAL, Factor, label

_MOST_DEGREE = 50


def numeric(value: Any) -> Any:
    """A value for arithmetic. True is 1 and false is 0."""
    if isinstance(value, Factor):
        if value.levels != LOGICAL:
            raise FormulaError(f"numbers are needed, not labels such as {listed(value.levels, 3)}")
        return np.where(value.codes < 0, np.nan, value.codes)
    if isinstance(value, str | list) or np.ndim(value) > 1:
        raise FormulaError("a number or one column of numbers is needed")
    return np.float64(value) if isinstance(value, bool) else value


def logical(truth: Array, missing: Array) -> Factor:
    """A factor with the levels FALSE and TRUE."""
    return Factor(np.where(missing, -1, truth), LOGICAL)


def decimal(values: Any) -> Any:
    """The shortest decimals that round to these floats: the numbers as they were typed."""
    return np.frompyfunc(lambda x: Fraction(repr(x)) if np.isfinite(x) else x, 1, 1)(values)


def _floats(value: Any) -> Array:
    return np.asarray(numeric(value), float)


def _elementwise(function: Callable[[Array], Array]) -> Callable[[Any], Array]:
    return lambda x: function(_floats(x))


def _log(x: Any, base: Any = None) -> Array:
    return np.log(_floats(x)) / (1 if base is None else np.log(_floats(base)))


def _is_na(x: Any) -> Factor:
    missing = x.codes < 0 if isinstance(x, Factor) else np.isnan(_floats(x))
    return Factor(missing.astype(np.intp), LOGICAL)


def _poly(x: Any, degree: Any = 1, raw: Any = False, *, memory: dict[str, Any]) -> Array:
    from formulaic.transforms import poly as orthogonal_polynomials

    if np.ndim(numeric(degree)) or degree not in range(1, _MOST_DEGREE + 1):
        raise FormulaError(f"the degree must be a whole number from 1 to {_MOST_DEGREE}")
    if raw:
        return np.column_stack([numeric(x) ** power for power in range(1, int(degree) + 1)])
    x = np.atleast_1d(_floats(x))
    if not memory:
        distinct = np.unique(x[np.isfinite(x)])
        if degree >= len(distinct):
            raise FormulaError(f"the degree must be below the {len(distinct)} distinct values of x")
        memory.update(centre=distinct.mean(), span=np.ptp(distinct), recurrence={})
    x = (x - memory["centre"]) / memory["span"]
    return np.asarray(orthogonal_polynomials(x, int(degree), _state=memory["recurrence"]))


def _scale(x: Any, center: Any = True, scale: Any = True, *, memory: dict[str, Any]) -> Array:
    x = _floats(x)
    if not memory:
        known = x[~np.isnan(x)]
        centre = known.sum() / known.size if center is True else _floats(center)
        spread = np.sqrt(np.sum((known - centre) ** 2) / (known.size - 1))
        memory.update(centre=centre, spread=spread if scale is True else _floats(scale or 1.0))
    return (x - memory["centre"]) / memory["spread"]


def _statistic(function: Callable[[Array], Any]) -> Callable[..., Any]:
    """A summary of a column, such as its mean, which keeps its value for later predictions."""

    def summary(x: Any, *, memory: dict[str, Any]) -> Any:
        if not memory:
            x = _floats(x)
            known = x[~np.isnan(x)]
            memory["value"] = function(known) if known.size > 1 else np.nan
        return memory["value"]

    return summary


def _factor(x: Any, levels: Any = None) -> Factor:
    factor = x if isinstance(x, Factor) else Factor.of(np.atleast_1d(_floats(x)))
    if levels is None:
        return factor
    wanted = dict.fromkeys(map(label, levels if isinstance(levels, list) else [levels]))
    return factor.with_levels(list(wanted))


def _relevel(x: Any, ref: Any, *, memory: dict[str, Any]) -> Factor:
    factor, first = _factor(x), label(ref)
    if not memory and first not in factor.levels:
        raise FormulaError(unknown("level", first, factor.levels))
    memory["checked"] = True  # new data need not hold the reference level
    return factor.with_levels(list(dict.fromkeys([first, *factor.levels])))


def _contrast(x: Any, contr: Any = "treatment") -> Factor:
    name = str(contr).lower().removeprefix("contr.")
    if name not in CONTRASTS:
        raise FormulaError(unknown("contrast", name, CONTRASTS))
    return replace(_factor(x), contrast=name)


def _ifelse(test: Any, yes: Any, no: Any) -> Array:
    test = _floats(test)
    return np.where(np.isnan(test), np.nan, np.where(test != 0, _floats(yes), _floats(no)))


_ELEMENTWISE = "log2 log10 log1p exp expm1 sqrt abs sign sin cos tan tanh floor"

TAKE_LABELS = {"factor", "as.factor", "C", "relevel"}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "c": lambda *values: list(values),
    "offset": numeric,
    "as.numeric": numeric,
    "log": _log,
    "ln": _elementwise(np.log),
    "is.na": _is_na,
    **{name: _elementwise(getattr(np, name)) for name in _ELEMENTWISE.split()},
    "asin": _elementwise(np.arcsin),
    "acos": _elementwise(np.arccos),
    "atan": _elementwise(np.arctan),
    "ceiling": _elementwise(np.ceil),
    "pmin": lambda a, b: np.minimum(_floats(a), _floats(b)),
    "pmax": lambda a, b: np.maximum(_floats(a), _floats(b)),
    "ifelse": _ifelse,
    "poly": _poly,
    "scale": _scale,
    "center": lambda x, *, memory: _scale(x, scale=False, memory=memory),
    **{name: _statistic(getattr(np, name)) for name in ("mean", "median", "min", "max")},
    "sd": _statistic(lambda x: x.std(ddof=1)),
    "factor": _factor,
    "as.factor": _factor,
    "relevel": _relevel,
    "C": _contrast,
}
