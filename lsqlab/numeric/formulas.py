"""`lm`: least squares from a formula and a table."""

import ast
from contextlib import suppress
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array, real, vector
from lsqlab.numeric.design import Design
from lsqlab.numeric.errors import DataError, FormulaError, counted, listed
from lsqlab.numeric.expressions import Evaluator, Variable
from lsqlab.numeric.factors import LOGICAL, Factor
from lsqlab.numeric.fitting import fit_design
from lsqlab.numeric.functions import numeric
from lsqlab.numeric.layout import Layout
from lsqlab.numeric.model import Fit
from lsqlab.numeric.sources import Source, open_source
from lsqlab.numeric.terms import Formula, mentioned, read_formula, read_variable


def lm(
    formula: str,
    data: Any,
    weights: Any = None,
    method: str = "auto",
    *,
    covariance: Any = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Fit:
    """Fit a model written as in R, to a data frame, a dict of columns, or a CSV or xlsx file.

    `weights` is a column's name, an expression such as "1/x", or an array. Rows with a missing
    value are dropped, and counted. `sheet` and `decimal` settle what a file leaves in doubt.

    >>> line = lm("y ~ x", {"x": [0, 1, 2, 3], "y": [1, 2, 4, None]})
    >>> line.names, line.coef.round(4).tolist(), line.dropped
    (('(Intercept)', 'x'), [0.8333, 1.5], 1)
    """
    if not isinstance(formula, str):
        raise FormulaError("the formula comes first, as text: lm('y ~ x', data)")
    named = weights if isinstance(weights, str) else None
    source = open_source(data, mentioned(f"{formula} {named or ''}"), sheet, decimal)
    model = read_formula(formula, source)
    n = len(source.labels)
    if n == 0:
        raise DataError("the data have no rows")

    evaluate = Evaluator(source)
    used = sorted({*model.offsets, *(v for term in model.terms for v in term)})
    values = {v: evaluate(model.variables[v]) for v in used}
    read = {name: column for (name, _), column in evaluate.columns.items()}
    categories = {name for name, as_factor in evaluate.columns if as_factor}
    y = _numbers(evaluate, model.response, "the response")
    if named is not None:
        weights = _numbers(evaluate, read_variable(named, source), "the weights")
    elif weights is not None:
        weights = vector(weights, "weights", n)

    needed = {model.response.text: y} | {model.variables[v].text: values[v] for v in used}
    needed |= _removed(model, used, evaluate)
    if weights is not None:
        needed[named or "the weights"] = weights
    rows = _complete_rows(needed, source)
    y = y[rows].copy()
    if weights is not None and (weights := weights[rows]).min() < 0:
        place = source.place(np.arange(n)[rows][weights.argmin()])
        raise DataError(f"weights cannot be negative, but {place} has {weights.min():g}")
    if covariance is not None and np.shape(covariance) == (n, n):
        covariance = real(covariance, "the covariance")[rows][:, rows]

    lost = "" if len(y) == n else f" in the rows that are left. {source.notes[-1]}"
    values = {v: _trimmed(value[rows], model.variables[v], lost) for v, value in values.items()}
    read = {name: column[rows] for name, column in read.items()}
    design = Design(model, values, read, categories, source.dates, evaluate.memory)
    exact = str(method).lower() == "exact"
    if exact:  # once more, with each number as the decimal that was typed
        evaluate = Evaluator(source, evaluate.memory, exact_rows=rows)
        values, y = design.recoded(evaluate), numeric(evaluate(model.response))
        if named is not None:
            weights = numeric(evaluate(read_variable(named, source)))
    X, offset = design.matrix(values, len(y), exact)
    response = None
    if offset is not None:
        y, response, offset = y - offset, y.astype(float), offset.astype(float)
    labels, notes = source.labels[rows], tuple(source.notes)
    layout = Layout(design.names, design, labels, offset, response, named, n - len(y), notes)
    return fit_design(X, y, weights, method, covariance, layout)


def _numbers(evaluate: Evaluator, variable: Variable, role: str) -> Array:
    value = evaluate(variable)
    if isinstance(value, Factor) and value.levels != LOGICAL:
        raise DataError(
            f"{role} must be numbers, but {variable.text} has {listed(value.levels, 3)}"
        )
    return numeric(value)


def _removed(model: Formula, used: list[int], evaluate: Evaluator) -> dict[str, Array]:
    """The numbers taken out by a minus sign. As in R, their gaps still cost rows."""
    removed = {}
    for v, variable in enumerate(model.variables):
        if v not in used and isinstance(variable.tree, ast.Name):
            with suppress(DataError):  # being unreadable is a good reason to have been removed
                value = evaluate(variable)
                if not isinstance(value, Factor) and np.isfinite(value).any():
                    removed[variable.text] = value
    return removed


def _complete_rows(needed: dict[str, Any], source: Source) -> Any:
    """An index of the rows in which every value is known."""
    gaps = {}
    for name, value in needed.items():
        if isinstance(value, Factor):
            missing = value.codes < 0
        elif np.isfinite(value).all():
            continue
        else:
            table = value.reshape(len(value), -1)
            if np.isinf(table).any():
                place = source.place(np.isinf(table).any(axis=1).argmax())
                raise DataError(f"{name} is infinite at {place}")
            missing = np.isnan(table).any(axis=1)
        if missing.any():
            gaps[name] = missing
    if not gaps:
        return slice(None)
    lost = np.any(list(gaps.values()), axis=0)
    causes = listed([f"{name} in {missing.sum()}" for name, missing in gaps.items()])
    if lost.all():
        raise DataError(f"no row is complete: values are missing or undefined for {causes}")
    source.note(f"Dropped {counted(lost.sum(), 'row')} with missing or undefined values: {causes}.")
    return np.flatnonzero(~lost)


def _trimmed(value: Any, variable: Variable, lost: str) -> Any:
    """A factor without the levels that no longer occur. True and false always stay, as in R."""
    if not isinstance(value, Factor) or value.levels == LOGICAL:
        return value
    levels = value.used()
    if len(levels) < 2:
        raise DataError(f"the factor {variable.text} has only the level {levels[0]!r}{lost}")
    return value if len(levels) == len(value.levels) else value.with_levels(levels)
