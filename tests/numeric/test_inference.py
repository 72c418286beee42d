"""Each shortcut formula against the long way round."""

from itertools import combinations

import numpy as np
import pytest

from lsqlab import LsqlabError
from lsqlab.numeric import anova, ar1, best_subsets, datasets, fit, lm, ridge

pytestmark = pytest.mark.filterwarnings("ignore::lsqlab.numeric.errors.FitWarning")
close = np.testing.assert_allclose

TREES, CEMENT = datasets.load("trees"), datasets.load("cement")
CONE = "log(volume) ~ log(diameter) + log(height)"


def test_a_hypothesis_three_ways():
    full = lm(CONE, TREES)
    cone = lm("log(volume) ~ offset(2 * log(diameter) + log(height))", TREES)
    by_text = full.test("log(diameter) = 2, log( height ) == 1")
    by_matrix = full.test([[0, 1, 0], [0, 0, 1], [0, 1, 1]], [2, 1, 3])  # the third is redundant
    nested = anova(cone, full)
    close([by_text.f, by_matrix.f], nested["F"][1])
    close([by_text.p, by_matrix.p], nested["p"][1])
    assert by_text.df == by_matrix.df == 2


def test_t_squared_is_f():
    full = lm(CONE, TREES)
    one = full.test("log(height)")
    close([one.f, one.t[0], one.p], [full.t[2] ** 2, full.t[2], full.p[2]])
    robust = full.robust("HC2")
    close(robust.test("log(height)").f, robust.t[2] ** 2)
    close(robust.test("log(height) = log(diameter) = 0").f, robust.f_statistic)
    close(np.sqrt(robust.cov.diagonal()), robust.se)


def test_a_restricted_fit_is_the_fit_of_the_smaller_model():
    found = lm(CONE, TREES, "height").restrict("log(diameter) = 2e0 * log(height)")
    small = lm("log(volume) ~ I(2 * log(diameter) + log(height))", TREES, "height")
    close(found.coef, small.coef[[0, 1, 1]] * [1, 2, 1])
    close(found.se, small.se[[0, 1, 1]] * [1, 2, 1])
    close(found.fitted, small.fitted)
    close([found.deviance, found.df_resid], [small.deviance, small.df_resid])
    assert "subject to" in repr(found)


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        ("log(hieght) = 1", r"did you mean 'log\(height\)'"),
        ("log(height) * log(diameter) = 1", "not a linear equation"),
        ("log(height) = ", "not a linear equation"),
        ("log(height) = 1, log(height) = 2", "contradict"),
        ("1 = 2", "no coefficient"),
        ("", "empty"),
        ([1, 0], "needs 3 columns"),
    ],
)
def test_bad_hypotheses(hypothesis, message):
    with pytest.raises(LsqlabError, match=message):
        lm(CONE, TREES).test(hypothesis)


def test_only_estimable_functions_are_tested_or_predicted():
    plants = datasets.load("plants")
    X = np.column_stack([np.ones(30), *(plants.group == g for g in ("ctrl", "trt1", "trt2"))])
    found = fit(X, plants.weight, names=["mu", "a", "b", "c"])
    assert [found.estimable(c) for c in ("a - c", "mu + c", "a", "mu")] == [1, 1, 0, 0]
    close(found.test("a = b = c").f, lm("weight ~ group", plants).f_statistic)
    close(found.predict([[1, 0, 0, 1], [1, 0, 0, 0]]).fit, [plants.weight[20:].mean(), np.nan])
    with pytest.raises(LsqlabError, match="not estimable"):
        found.test("a = 0")


def test_models_that_cannot_be_compared():
    ozone = datasets.load("ozone")
    for first, second, message in [
        (lm("volume ~ height", TREES), lm("volume ~ poly(diameter, 2)", TREES), "not nested"),
        (lm("volume ~ height", TREES), lm(CONE, TREES), "different responses"),
        (lm("volume ~ 1", TREES), lm("volume ~ .", TREES, "height"), "different weights"),
        (lm("ozone ~ wind", ozone), lm("ozone ~ wind + radiation", ozone), "different rows"),
    ]:
        with pytest.raises(LsqlabError, match=message):
            anova(first, second)


def test_the_intercept_leads_the_anova_wherever_its_column_is():
    first = lm("volume ~ diameter + height", TREES)
    last = fit(first.X[:, [1, 2, 0]], first.y)
    close(last.anova()["SS"], first.anova()["SS"])
    close(last.r_squared, first.r_squared)


def test_deletion_formulas():
    found = lm("heat ~ x1 + x2", CEMENT, "x3")
    for i in range(13):
        rest = lm("heat ~ x1 + x2", CEMENT.drop(i), "x3")
        close(found.dfbeta[i], found.coef - rest.coef)
        close(found.loo_residuals[i], CEMENT.heat[i] - rest.predict(CEMENT.iloc[i]).fit[0])
    close(found.loo, np.mean(CEMENT.x3 * found.loo_residuals**2))
    close(found.hat_matrix().diagonal(), found.leverage)


def test_variance_inflation_and_added_variables():
    found = lm("heat ~ .", CEMENT, "x3")
    others = lm("x2 ~ x1 + x3 + x4", CEMENT, "x3")
    close(found.vif[[0, 2]], [np.nan, 1 / (1 - others.r_squared)])
    x, y = found.added_variable("x2")
    close(x, others.residuals * np.sqrt(CEMENT.x3))
    close(y, lm("heat ~ x1 + x3 + x4", CEMENT, "x3").residuals * np.sqrt(CEMENT.x3))


def test_gls_with_a_diagonal_covariance_is_wls():
    weighted = lm(CONE, TREES, "1 / height")
    general = lm(CONE, TREES, covariance=np.diag(TREES.height))
    for name in ("coef", "se", "fitted", "r_squared", "aic", "leverage", "cooks_distance", "vif"):
        close(getattr(general, name), getattr(weighted, name), err_msg=name)


def test_gls_removes_serial_correlation():
    huron = datasets.load("huron")
    e = (ordinary := lm("level ~ year", huron)).residuals
    close(ordinary.durbin_watson, np.sum(np.diff(e) ** 2) / (e @ e))
    assert lm("level ~ year", huron, covariance=ar1(98, 0.8)).durbin_watson > 1.4


def test_best_subsets_against_every_subset():
    full = lm("heat ~ .", CEMENT)
    table = best_subsets(full)
    for size in range(1, 5):
        subsets = [" + ".join(each) for each in combinations(["x1", "x2", "x3", "x4"], size)]
        name = min(subsets, key=lambda terms: lm(f"heat ~ {terms}", CEMENT).deviance)
        best = lm(f"heat ~ {name}", CEMENT)
        assert table.rows[size] == name
        found = [table[column][size] for column in ("R²", "Cp", "AIC", "BIC")]
        close(found, [best.r_squared, best.cp(full), best.aic, best.bic])
    close(full.cp(full), 5)


def test_best_subsets_of_awkward_columns():
    rng = np.random.default_rng(14)
    X = np.vander(np.linspace(1, 2, 30), 7)[:, :-1] * [1e100, 1, 1, 1e-100, 1, 1]
    y, weights = rng.normal(size=30), rng.uniform(1, 9, size=30)
    table = best_subsets(fit(X, y, weights=weights))
    for size in range(1, 7):
        fits = [fit(X[:, each], y, weights=weights) for each in combinations(range(6), size)]
        close(table["deviance"][size], min(each.deviance for each in fits))


def test_ridge_against_its_formula():
    model = lm("heat ~ .", CEMENT)
    X, y = model.X, model.y

    def solution(rows):
        penalty = np.diag([0, 30, 30, 30, 30])
        return np.linalg.solve(X[rows].T @ X[rows] + penalty, X[rows].T @ y[rows])

    path = ridge(X, y, [0, 30], standardise=False)
    close(path.coef, [model.coef, solution(slice(None))])
    errors = [y[i] - X[i] @ solution(np.arange(13) != i) for i in range(13)]
    close(path.loo, [model.loo, np.mean(np.square(errors))])
    close([path.df[0], path.gcv[0]], [5, 13 * model.deviance / 64])
    assert path.best == (0 if model.loo < np.mean(np.square(errors)) else 30)
    with pytest.raises(LsqlabError, match="above zero"):
        ridge(X[:, [1, 1]], y, [0])


def test_a_weight_of_two_in_ridge_is_a_repeated_row():
    repeated = lm("heat ~ .", CEMENT.iloc[[0, *range(13)]]).ridge([3])
    close(lm("heat ~ .", CEMENT, [2] + [1] * 12).ridge([3]).coef, repeated.coef)


def test_a_frame_is_matched_by_name_when_predicting():
    found = fit(TREES[["diameter", "height"]], TREES.volume)
    close(found.predict(TREES[["height", "diameter"]]).fit, found.fitted)


def test_intervals_refuse_a_percentage():
    with pytest.raises(LsqlabError, match=r"such as 0\.95"):
        lm(CONE, TREES).confint(95)
