"""Correct digits: on NIST's certified problems, and on random ones against exact arithmetic."""

import re
from fractions import Fraction

import numpy as np
import pytest

from lsqlab.numeric import doubled, fit, lm, quick, solvers
from lsqlab.numeric.accuracy import conditioned_problem, correct_digits
from lsqlab.numeric.solvers import rational

# The digits that exact arithmetic gets from the float64 design: coefficients, standard errors.
CEILINGS = {
    "Norris": (14.1, 13.9),
    "Pontius": (13.5, 13.8),
    "NoInt1": (14.7, 15),
    "NoInt2": (15, 14.9),
    "Filip": (7.6, 7.6),
    "Longley": (14.6, 14.9),
    "Wampler1": (15, 15),
    "Wampler2": (13.2, 15),
    "Wampler3": (15, 14.5),
    "Wampler4": (15, 14.5),
    "Wampler5": (15, 14.5),
}


def nist(shared, name, number):
    """The design, the response, and the certified coefficients and standard errors."""
    lines = (shared / "nist" / f"{name}.dat").read_text().splitlines()
    certified = [line.split() for line in lines if re.match(r"\s+B\d+\s+\S+\s+\S+\s*$", line)]
    data = np.array([[*map(number, line.split())] for line in lines[60:] if line.strip()])
    if name == "Longley":
        X = np.column_stack([data[:, 1] ** 0, data[:, 1:]])
    else:
        X = np.column_stack([data[:, 1] ** int(row[0][1:]) for row in certified])
    return X, data[:, 0], *np.array([row[1:] for row in certified], float).T


@pytest.mark.parametrize("name", CEILINGS)
def test_the_default_reaches_the_float64_ceiling(shared, name):
    X, y, coef, se = nist(shared, name, float)
    found = fit(X, y)
    assert correct_digits(found.coef, coef) >= CEILINGS[name][0] - 0.3
    assert correct_digits(found.se, se) >= CEILINGS[name][1] - 0.3


@pytest.mark.parametrize("name", CEILINGS)
def test_exact_arithmetic_on_the_decimal_text(shared, name):
    X, y, coef, se = nist(shared, name, Fraction)
    found = fit(X, y, method="exact")
    assert correct_digits(found.coef, coef) >= 14
    assert correct_digits(found.se, se) >= 14


def test_an_exact_formula_fit_uses_the_decimals_as_typed(shared):
    X, y, coef, _ = nist(shared, "Filip", float)
    found = lm("y ~ poly(x, 10, raw=TRUE)", {"x": X[:, 1], "y": y}, method="exact")
    assert correct_digits(found.coef, coef) >= 14


@pytest.mark.parametrize("power", range(13))
@pytest.mark.parametrize(
    ("n", "k", "noise"), [(30, 6, 0), (60, 10, 1), (700, 6, 1e-3), (1500, 3, 100)]
)
def test_random_problems(n, k, noise, power):
    X, y = conditioned_problem(n, k, 10.0**power, seed=power, noise=noise)
    kappa = np.linalg.cond(X / np.linalg.norm(X, axis=0))
    X = X * np.geomspace(1e-6, 1e6, k)
    digits = correct_digits(fit(X, y).coef, solvers.exact(X, y))
    assert digits >= min(13, 30 - 2 * np.log10(kappa))


@pytest.mark.parametrize("noise", [1, 1e-5, 0])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("constant", [0, 3])
def test_the_quick_path_on_columns_far_from_zero(noise, weighted, constant):
    random = np.random.default_rng(1)
    X = random.normal([5, 1e3, -40, 7], [1, 10, 3, 2], (1100, 4))
    X[:, constant] = 2
    y = X @ [1, 2, 0, 1e-3] + noise * random.standard_normal(len(X))
    w = random.integers(0, 4, len(X)) * 0.7 if weighted else None
    assert not noise or quick.solve(X, y, w, constant) is not None
    found, truth = fit(X, y, w), fit(X, y, w, method="exact")
    # With no noise one coefficient is itself a rounding error, too small for a pair to resolve.
    allowed = 1e-13 * np.maximum(np.abs(truth.coef), truth.se) + 1e-28 * np.abs(y).max()
    assert (np.abs(found.coef - truth.coef) < allowed).all()
    assert correct_digits(found.se, truth.se) > (10 if noise else 7)  # 23 digits of y, less 16
    np.testing.assert_allclose(found.predict().fit, truth.fitted, rtol=1e-13)
    assert np.nansum(found.leverage) == pytest.approx(4, rel=1e-12)


def test_a_large_design_is_judged_by_all_of_its_rows():
    random = np.random.default_rng(3)
    X, y = random.standard_normal((40_000, 4)), random.standard_normal(40_000)
    X[:, 3] = X[:, 1] + 1e-8 * X[:, 3]
    assert quick.solve(X, y, None, None) is None
    assert correct_digits(fit(X, y).coef, solvers.exact(X, y)) >= 13
    X[1::2, 3] = random.standard_normal(20_000)  # rows that the sample misses
    assert quick.solve(X, y, None, None) is not None


def test_weights_cost_no_digits():
    X, y = conditioned_problem(40, 5, 1e8, noise=1)
    w = np.random.default_rng(0).uniform(0.1, 3, 40)
    assert correct_digits(fit(X, y, w).coef, fit(X, y, w, method="exact").coef) >= 13


def test_leverage_is_accurate_when_ill_conditioned():
    x = np.linspace(10, 11, 25).round(2)
    raw = fit(np.vander(x * 100, 5).round(), np.sin(x))
    tame = fit(np.vander(x - 10.5, 5), np.sin(x))
    np.testing.assert_allclose(raw.leverage, tame.leverage, rtol=1e-11)


def test_doubled_products_against_fractions():
    random = np.random.default_rng(2)
    A = random.standard_normal((200, 3)) * 10.0 ** random.integers(-3, 3, (200, 3)) + [0, 50, 0]
    truth = rational(A).T @ rational(A)
    size = np.outer(*[np.linalg.norm(A, axis=0)] * 2)
    for high, low in (doubled.gram(np.array([A] * 4)), doubled.inner(A, A)):
        assert (np.abs(rational(high) + rational(low) - truth) / size).max() < 1e-29
    x = np.array([1e5 / 3, 0.0, -1e-2 / 7])
    high, low = doubled.combine(A, x)
    error = rational(high) + rational(low) - rational(A) @ rational(x)
    assert np.abs(error).max() < 1e-21 * np.abs(high).max()


@pytest.mark.parametrize("method", solvers.METHODS)
def test_each_teaching_solver(method):
    X = np.array([[0.0, 1], [1, 1], [2, 1], [4, 1]])  # a leading zero trips a careless reflection
    found = fit(X, [1, 2, 2, 5], [1, 2, 1, 1], method=method)
    np.testing.assert_allclose(found.coef, [22 / 23, 20 / 23], rtol=1e-12)
    assert found.deviance == pytest.approx(18 / 23)


def test_the_solvers_lose_digits_as_the_theory_says():
    X, y = conditioned_problem(50, 5, 1e6)
    truth = solvers.exact(X, y)
    digits = {name: correct_digits(solve(X, y), truth) for name, solve in solvers.METHODS.items()}
    assert max(digits["inverse"], digits["cholesky"], digits["gradient_descent"]) < 7
    assert min(digits["householder"], digits["gram_schmidt"], digits["svd"]) > 9
    assert "agrees with the default to only" in fit(X, y, method="cholesky").summary()
