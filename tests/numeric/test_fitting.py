"""Inputs on which regression programs are silently wrong, and inputs that must be refused."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from lsqlab import LsqlabError
from lsqlab.numeric import FitWarning, fit, lm

both_paths = pytest.mark.parametrize("n", [40, 6000])


def sample(n, k=2, seed=0):
    """A column of ones, k normal columns, and a normal vector."""
    values = np.random.default_rng(seed).standard_normal((n, k + 1))
    return np.column_stack([np.ones(n), values[:, :k]]), values[:, k]


@both_paths
def test_unix_seconds(n):
    X, noise = sample(n, 1)
    X[:, 1] = 2.0 * np.arange(n)
    y = 0.5 * X[:, 1] + noise
    near, far = fit(X, y), fit(X + np.array([0, 1.7e9]), y)
    assert far.coef[1] == pytest.approx(near.coef[1], rel=1e-13)
    assert far.se[1] == pytest.approx(near.se[1], rel=1e-11)
    np.testing.assert_allclose(far.leverage, near.leverage, rtol=1e-11)
    np.testing.assert_allclose(far.predict().fit, near.fitted, atol=1e-10)
    assert far.notes == ()


@both_paths
def test_revenue_beside_a_dummy(n):
    X, _ = sample(n)
    X[:, 1], X[:, 2] = 5e7 + 1e7 * X[:, 1], X[:, 2] > 0
    np.testing.assert_allclose(fit(X, X @ [3, 1e-6, 4.85]).coef, [3, 1e-6, 4.85], rtol=1e-12)


@both_paths
@pytest.mark.parametrize("size", [1e12, 1e200])
def test_columns_of_very_different_sizes(n, size):
    X, y = sample(n)
    scale = np.array([1, size, 1 / size])
    plain, scaled = fit(X, y), fit(X * scale, y)
    np.testing.assert_allclose(scaled.coef * scale, plain.coef, rtol=1e-11)
    np.testing.assert_allclose(scaled.t, plain.t, rtol=1e-11)
    assert scaled.r_squared == pytest.approx(plain.r_squared)


@both_paths
@pytest.mark.parametrize(
    "extra",
    [
        lambda X: X[:, 1],
        lambda X: 1 - X[:, 2],
        lambda X: X[:, 0] * 0.1,
        lambda X: X[:, 0] * 0,
        lambda X: 0.1 * X[:, 1] + X[:, 2] / 3 + 1e6,
        lambda X: [float(f"{value:.15g}") for value in X[:, 1] * 1.8 + 32],
    ],
    ids=["duplicate", "dummy trap", "constant", "zero", "rounded", "saved to 15 digits"],
)
def test_a_dependent_column_is_aliased_and_named(n, extra):
    X, y = sample(n, 3)
    X[:, 2] = X[:, 2] > 0
    with pytest.warns(FitWarning, match="dependent on earlier columns: x3"):
        found = fit(np.insert(X, 3, extra(X), axis=1), y)
    assert (found.aliased, found.rank, found.df_resid) == (("x3",), 4, n - 4)
    assert np.isnan([found.coef[3], found.se[3], found.p[3]]).all()
    np.testing.assert_allclose(np.delete(found.se, 3), fit(X, y).se, rtol=1e-11)
    assert found.anova().rows == ("x1", "x2", "x4", "Residuals")


def test_a_small_difference_of_large_columns_is_aliased():
    X, y = sample(30)
    start = 1e6 * (3 + X[:, 1])
    with pytest.warns(FitWarning):
        found = fit(np.column_stack([X[:, 0], start, start + X[:, 2], X[:, 2]]), y)
    assert found.aliased == ("x3",)


def test_aliasing_runs_left_to_right_even_for_the_constant():
    X, y = sample(30, 1)
    group = X[:, 1] > 0
    with pytest.warns(FitWarning):
        found = fit(np.column_stack([group, ~group, X[:, 0]]), y)
    np.testing.assert_allclose(found.coef, [y[group].mean(), y[~group].mean(), np.nan])
    assert found.r_squared == pytest.approx(found.anova()["SS"][0] / (30 * y.var()))


@pytest.mark.parametrize(("n", "k"), [(4, 9), (60, 119), (5, 300)])
def test_more_columns_than_rows(n, k):
    X, y = sample(n, k - 1)
    with pytest.warns(FitWarning, match=f"{k} columns but only {n} rows"):
        found = fit(X, y)
    assert np.isnan(found.coef).tolist() == [False] * n + [True] * (k - n)
    assert np.isnan(found.se).all()
    assert "No residual degrees of freedom" in found.summary()


def test_the_only_useful_column_of_a_wide_design_is_found():
    X = np.ones((3, 20))
    X[0, -1] = 2
    with pytest.warns(FitWarning):
        assert np.flatnonzero(~np.isnan(fit(X, [1, 2, 4]).coef)).tolist() == [0, 19]


def test_nearly_dependent_columns_are_kept_with_a_note():
    X, y = sample(40)
    X[:, 2] = X[:, 1] + 1e-9 * X[:, 2]
    assert "Nearly dependent: x1, x2" in fit(X, y).notes[0]


@both_paths
def test_rows_of_weight_zero_do_not_count(n):
    X, y = sample(n)
    found, half = fit(X, y, np.arange(n) % 2), fit(X[1::2], y[1::2])
    assert found.n == n // 2
    np.testing.assert_allclose([*found.se, found.aic], [*half.se, half.aic])
    np.testing.assert_allclose(found.robust("HC1").se, half.robust("HC1").se)
    np.testing.assert_allclose(found.fitted, X @ half.coef, atol=1e-14)


@both_paths
def test_a_perfect_fit_has_no_p_values(n):
    X, _ = sample(n)
    found = fit(X, 0.1 + X[:, 1] / 3)
    assert np.isnan([*found.p, found.f_statistic, *found.rstandard]).all()
    assert found.r_squared == 1
    assert "perfect" in found.summary()
    assert not fit(X, 0.1 + X[:, 1] / 3 + 1e-13 * sample(n)[1]).perfect


@both_paths
@pytest.mark.parametrize("level", [0.1, 0, 3e9])
def test_a_constant_response(n, level):
    found = fit(sample(n)[0], np.full(n, level))
    assert np.isnan([found.r_squared, *found.p]).all()
    assert "constant" in found.summary()


@both_paths
def test_leverage_one(n):
    X, y = sample(n)
    X[:, 2] = 0.3 + 0.7 * (np.arange(n) == 7)
    found = fit(X, y)
    assert found.leverage.max() == found.leverage[7] == 1
    assert np.isnan([found.rstudent[7], found.cooks_distance[7], found.press]).all()
    assert "Leverage 1 at row 7" in found.notes[0]
    with pytest.raises(LsqlabError, match=r"leverage 1 \(row 7\)"):
        found.robust("HC3")


def test_r_squared_without_an_intercept_is_announced():
    found = fit([1, 2, 3], [2, 3, 7])
    assert found.r_squared == pytest.approx(29**2 / (14 * 62))
    assert "no intercept" in found.summary()


def test_integer_powers_neither_xor_nor_overflow():
    x = np.array([4, 7, 9, 4_000_000_000])
    for formula in ("y ~ I(x^2)", "y ~ I(x**2)", "y ~ I(x*x)"):
        assert lm(formula, {"x": x, "y": [1, 2, 4, 3]}).X[:, 1].tolist() == [16, 49, 81, 1.6e19]


@both_paths
def test_float32_is_fitted_in_float64(n):
    X, y = sample(n)
    X[:, 1] += 1e4
    X, y = X.astype(np.float32), y.astype(np.float32)
    np.testing.assert_allclose(fit(X, y).coef, fit(X.astype(float), y).coef, rtol=1e-12)


@both_paths
@pytest.mark.parametrize(("bad", "word"), [(np.nan, "NaN"), (np.inf, "infinite")])
def test_values_that_are_not_finite_are_located(n, bad, word):
    X, y = sample(n)
    with pytest.raises(LsqlabError, match=rf"y\[5\] is {word}"):
        fit(X, np.where(np.arange(n) == 5, bad, y))
    X[9, 1] = bad
    with pytest.raises(LsqlabError, match=rf"X\[9, 1\] is {word}"):
        fit(X, y)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": [1, 2]}, "3 rows but y has 2"),
        ({"y": np.ones((3, 2))}, "must be a vector"),
        ({"y": np.ma.masked_equal([1, 2, 4], 2)}, "NaN"),
        ({"y": [1e200, 0, 0]}, "rescale"),
        ({"X": np.ones((3, 0))}, "empty"),
        ({"X": [[1, 2], [3], [4]]}, "rectangular"),
        ({"X": ["a", "b", "c"]}, "numbers"),
        ({"X": [1j, 2, 3]}, "real"),
        ({"weights": [1, -1, 1]}, "negative"),
        ({"weights": [0, 0, 0]}, "nothing to fit"),
        ({"method": "cholesy"}, "did you mean 'cholesky'"),
        ({"names": ["a"]}, "2 columns but there are 1 names"),
        ({"covariance": np.ones((3, 3))}, "not positive definite"),
        ({"covariance": np.tri(3)}, "not symmetric"),
        ({"covariance": np.eye(3), "weights": [1, 1, 1]}, "not both"),
        ({"X": [[1, 1], [1e-9, 0], [0, 1e-9]], "method": "cholesky"}, "broke down"),
    ],
)
def test_unusable_input(changes, message):
    with pytest.raises(LsqlabError, match=message):
        fit(**{"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 2, 4]} | changes)


def test_changing_the_data_afterwards_never_gives_a_wrong_figure():
    X, y = sample(40)
    found, expected = fit(X, y), fit(X, y).leverage
    X[3] = 9
    np.testing.assert_array_equal(found.leverage, expected)
    X, y = sample(60_000)
    found = fit(X, y)
    X[3] = 9
    with pytest.raises(LsqlabError, match="changed after the fit"):
        found.summary()


@pytest.mark.parametrize("kappa", [1, 1e9])
def test_a_tall_fit_needs_little_memory(kappa):
    X, y = sample(200_000, 9)
    X[:, 2] = X[:, 1] + X[:, 2] / kappa
    tracemalloc.start()
    assert np.isfinite(fit(X, y).se).all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_what_the_browser_uses_needs_only_numpy():
    script = """
import sys
import lsqlab.numeric.sheets
assert "numpy" not in sys.modules
from lsqlab.numeric import datasets, fit, ridge, solvers
cars = datasets.arrays("cars")
X, y = cars["speed"][:, None] ** [0, 1], cars["distance"]
found = fit(X, y)
found.t, found.cooks_distance, found.r_squared, ridge(X, y).best
[solve(X, y) for solve in solvers.METHODS.values()]
print({"scipy", "pandas", "matplotlib", "formulaic"} & {*sys.modules})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
