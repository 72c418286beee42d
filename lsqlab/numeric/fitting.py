"""`fit`: least squares on arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsqlab import exact
from lsqlab.numeric import precise, quick, solvers
from lsqlab.numeric.accuracy import correct_digits
from lsqlab.numeric.arrays import Array, problem, require_finite
from lsqlab.numeric.covariance import Covariance
from lsqlab.numeric.errors import DataError, FitWarning, unknown
from lsqlab.numeric.layout import Layout
from lsqlab.numeric.model import Fit
from lsqlab.numeric.solution import Solution, constant_column, sum_of_squares
from lsqlab.numeric.summary import aliasing

_SMALL = 4000  # entries of X, below which the precise path costs too little to avoid
_MOST_COLUMNS = 10_000
_COPIED = 2**20  # bytes of X, up to which the fit keeps its own copy of the data
_MOST_EXACT = 2e6  # of nk² + k⁵/10, which the time of rational arithmetic follows
_UNNAMED = Layout()
_SYNONYMS = {"qr": "householder", "mgs": "gram_schmidt"}


def fit(
    X: Any,
    y: Any,
    weights: Any = None,
    method: str = "auto",
    *,
    covariance: Any = None,
    names: Sequence[str] | None = None,
) -> Fit:
    """Fit y = Xβ + ε by least squares. X is used as given: include a column of ones if wanted.

    Var(εᵢ) is σ²/weights[i], or Var(ε) is σ² × covariance. A column that depends on earlier ones
    is aliased: its coefficient is NaN. `method` may name one of the teaching `solvers`.

    >>> line = fit([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> line.coef.round(4).tolist(), round(line.deviance, 4)
    ([0.8333, 1.5], 0.1667)
    """
    if names is None and hasattr(X, "columns"):
        names = [str(name) for name in X.columns]
    return fit_design(
        X, y, weights, method, covariance, _UNNAMED if names is None else Layout(names)
    )


def fit_design(X: Any, y: Any, weights: Any, method: str, V: Any, layout: Layout) -> Fit:
    """`fit`, with a description of the rows and columns."""
    method = str(method).lower().replace("-", "_").replace(" ", "_")
    method = _SYNONYMS.get(method, method)
    if method != "auto" and method not in solvers.METHODS:
        raise DataError(unknown("method", method, ["auto", *solvers.METHODS]))
    given = X, y, weights
    X, y = problem(X, y)
    if X.shape[1] > _MOST_COLUMNS:
        raise DataError(f"X has {X.shape[1]} columns, and the limit is {_MOST_COLUMNS}")
    if layout.names is not None and len(layout.names) != X.shape[1]:
        raise DataError(f"X has {X.shape[1]} columns but there are {len(layout.names)} names")
    borrowed = layout.design is None and X.nbytes > _COPIED
    if not borrowed and layout.design is None:
        X, y = X.astype(float), y.copy()
    errors = Covariance.checked(weights, V, len(y))
    if V is not None:
        require_finite(X, "X")
        require_finite(y, "y")

    white = errors.decorrelate(X), errors.decorrelate(y)
    solution = solve(*white, errors.weights)
    if method != "auto":
        if method == "exact":
            found = _exactly(given if V is None else (*white, None), solution)
        else:
            found = _by_teaching_solver(method, *white, errors, solution)
        digits = correct_digits(found.coef[found.kept], solution.coef[found.kept])
        if digits < 8 and method != "exact":
            note = f"The method {method} agrees with the default to only {digits:.0f} digits."
            layout = replace(layout, notes=(*layout.notes, note))
        solution = found

    result = Fit(X, y, errors, solution, layout, borrowed)
    if result.rank < X.shape[1]:
        warnings.warn_explicit(aliasing(result), FitWarning, "lsqlab.fit", 1)
    return result


def solve(X: Array, y: Array, weights: Array | None = None) -> Solution:
    """The default solver: the quick path where it can vouch for its answer, else the precise."""
    constant = constant_column(X)
    if X.size > _SMALL and len(X) > X.shape[1]:
        found = quick.solve(X, y, weights, constant)
        if found is not None:
            return found
    return precise.solve(X, y, weights, constant)


def _by_teaching_solver(
    method: str, X: Array, y: Array, errors: Covariance, default: Solution
) -> Solution:
    """The default solution, with the coefficients and residuals of another method."""
    coef = np.zeros(X.shape[1])
    columns = errors.weigh(X[:, default.kept].astype(float))
    try:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            coef[default.kept] = solvers.METHODS[method](columns, errors.weigh(y))
    except (np.linalg.LinAlgError, FloatingPointError) as error:
        raise DataError(
            f"the method {method} broke down ({error}): X is too ill conditioned for it"
        ) from None
    e = y - X @ coef
    return default._replace(coef=coef, residuals=e, deviance=sum_of_squares(e, errors.weights))


def _exactly(data: tuple[Any, Any, Any], default: Solution) -> Solution:
    """The default solution, with coefficients, residuals and standard errors rounded only once."""
    X, y, weights = data
    n, k = len(default.residuals), int(default.kept.sum())
    if n * k**2 + k**5 / 10 > _MOST_EXACT:
        raise DataError(f"a {n} × {k} problem is too large for exact arithmetic; use the default")
    A = np.column_stack([solvers.rational(X).reshape(n, -1)[:, default.kept], solvers.rational(y)])
    w = 1 if weights is None else solvers.rational(weights).reshape(n)
    G = exact.Matrix.of(A.T * w) @ exact.Matrix.of(A)  # [X y]ᵀW[X y]
    inverse = np.array(exact.inverse(G.take(range(k), range(k))).entries).reshape(k, k)
    beta = inverse @ np.array(G.rows[k][:k])
    e = A[:, k] - A[:, :k] @ beta
    coef, unit_se = np.zeros((2, len(default.kept)))
    coef[default.kept] = beta
    unit_se[default.kept] = np.sqrt(inverse.diagonal().astype(float))
    deviance = float(e * w @ e)
    return default._replace(
        coef=coef, residuals=e.astype(float), deviance=deviance, unit_se=unit_se
    )
