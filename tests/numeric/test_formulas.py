"""Formulas, and the data frames that they are read against."""

import numpy as np
import pandas as pd
import pytest

from lsqlab import LsqlabError
from lsqlab.numeric import datasets, lm

DATA = {
    "y": [1.0, 3, 2, 5, 4, 8],
    "x": [0, 1, 2, 3, 4, 5],
    "g": ["b", "a", "b", "c", "a", "c"],
    "Solar.R": [3, 1, 4, 1, 5, 9],
    "body mass (kg)": [2, 7, 1, 8, 2, 8],
    "class": [1, 0, 0, 1, 1, 0],
}


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ("g", "(Intercept) | g[b] | g[c]"),
        ("0 + g", "g[a] | g[b] | g[c]"),
        ("x:class + x - 1", "x | x:class"),
        (
            "log(Solar.R) + np.sqrt(`body mass (kg)`) + 0",
            "log(Solar.R) | np.sqrt(`body mass (kg)`)",
        ),
        ("I(TRUE & !(x < 2))", "(Intercept) | I(TRUE & !(x < 2))[TRUE]"),
        ("solar_r + X + x", "(Intercept) | Solar.R | x"),
        (". - g - `body mass (kg)` - class", "(Intercept) | x | Solar.R"),
        ("I(x^2) + I( x ^ 2 ) + y", "(Intercept) | I(x^2)"),
        ("C(g, contr.sum)", "(Intercept) | C(g, contr.sum)[a] | C(g, contr.sum)[b]"),
    ],
)
def test_columns(terms, names):
    assert " | ".join(lm(f"y ~ {terms}", DATA).names) == names


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y = x", "response ~ terms"),
        ("~ x", "response ~ terms"),
        ("y ~ x +", "missing term"),
        ("y ~ (x + g", "bracket"),
        ("y ~ log(x", "never closed"),
        ("y ~ clas", "did you mean 'class'"),
        ("y ~ lgo(x)", "did you mean 'log'"),
        ("y ~ body mass", "backticks"),
        ("y ~ 2 * x", r"inside I\(\)"),
        ("y ~ x | g", "no meaning"),
        ("y ~ 0", "no terms"),
        ("y ~ I(3)", "a value for each row"),
        ("y ~ log(x)", "infinite at row 0"),
        ("y ~ log(g)", "not labels"),
        ("y ~ log(x, 2, 3)", "too many"),
        ("y ~ poly(x, 6)", "below the 6 distinct"),
        ("y ~ relevel(g, 'z')", "no level 'z'"),
        ("y ~ factor(0 * x)", "only the level"),
        ("g ~ x", "response must be numbers"),
        ("y ~ (x + g + class)^30", "expands to more"),
        ("y ~ I(x + 9^9^9^9)", "infinite"),
        ("y ~ I(" + "-" * 5000 + "x)", "cannot"),
        ("y ~ I(__import__('os').getcwd())", "cannot read|only arithmetic"),
        ("y ~ eval('x')", "no function 'eval'"),
        ("y ~ I(x[0])", "only arithmetic"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_formulas(formula, message):
    with pytest.raises(LsqlabError, match=message):
        lm(formula, DATA)


def test_column_names_are_never_run(tmp_path):
    marker = tmp_path / "ran"
    code = f"open({str(marker)!r}, 'w')"
    names = [code, f"` + {{{code}}} + `", "log", "<b>$x^$"]
    data = {"y": DATA["y"]} | {name: np.cos(np.arange(6) * i) for i, name in enumerate(names, 1)}
    found = lm("y ~ .", data)
    assert found.names[1:] == tuple(names)
    assert "<b>" not in found._repr_html_()
    assert not marker.exists()


def test_a_power_outside_i_gets_a_note():
    assert "write I(x^2)" in lm("y ~ x + x^2", DATA).summary()


def test_missing_values_are_dropped_and_counted():
    data = pd.DataFrame(DATA).convert_dtypes()
    data.loc[0, "x"] = data.loc[3, "g"] = data.loc[5, "g"] = pd.NA
    found = lm("y ~ x + g", data)
    assert (found.dropped, found.labels.tolist(), found.names[2:]) == (3, [1, 2, 4], ("g[b]",))
    assert "Dropped 3 rows with missing or undefined values: x in 1, g in 2" in found.notes[0]


def test_prediction_reuses_the_levels_and_the_transforms_of_the_fit():
    cars = datasets.load("mtcars")
    found = lm("mpg ~ poly(weight, 2) + scale(horsepower) + relevel(factor(gears), 5)", cars)
    one = {"weight": 2.62, "horsepower": 110, "gears": 4}
    np.testing.assert_allclose(found.predict(one).fit, found.fitted[:1])
    assert np.isnan(found.predict(one | {"gears": [np.nan]}).fit).all()
    with pytest.raises(LsqlabError, match="has the level '7'"):
        found.predict(one | {"gears": 7})
    with pytest.raises(LsqlabError, match="no column 'gears'"):
        found.predict({"weight": 2, "horsepower": 100})


def test_the_fit_keeps_its_own_data():
    data = {name: np.array(DATA[name], float) for name in "xy"}
    frame = pd.DataFrame(data, copy=False)
    found = lm("y ~ x", frame)
    data["y"][:] = data["x"][:] = 0
    assert (found.y.tolist(), found.X[:, 1].tolist()) == (DATA["y"], DATA["x"])


def test_a_stray_word_in_a_frame():
    data = DATA | {"x": [0, 1, "two", 3, 4, 5]}
    with pytest.raises(LsqlabError, match="row 2 has 'two'"):
        lm("y ~ x", data)
    assert lm("y ~ factor(x)", data).rank == 6


def test_dates_count_days_and_categories_keep_their_order():
    data = DATA | {"day": pd.date_range("2024-03-01", periods=6, tz="UTC")}
    assert lm("y ~ day", data).coef[1] == pytest.approx(lm("y ~ x", data).coef[1])
    assert lm("breaks ~ tension", datasets.load("looms")).names[1] == "tension[medium]"


def test_an_identifier_is_not_made_into_a_huge_factor():
    data = {"y": np.arange(6000.0), "id": [f"s{i}" for i in range(6000)]}
    with pytest.raises(LsqlabError, match="different text in every row"):
        lm("y ~ .", data)
    with pytest.raises(LsqlabError, match="6000 levels"):
        lm("y ~ factor(id)", data)


def test_ln_is_the_natural_logarithm():
    data = {"x": [1, 2, 4], "y": [1, 3, 4]}
    assert lm("y ~ ln(x)", data).X[:, 1] == pytest.approx([0, 0.693147, 1.386294], abs=1e-6)
