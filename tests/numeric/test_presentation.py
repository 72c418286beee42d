"""The data sets, the plots and the command."""

import io
import json
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lsqlab.cli import main
from lsqlab.numeric import datasets, fit, lm, plots


@pytest.fixture(autouse=True)
def _figures():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("name", datasets.names())
def test_every_column_is_described(name):
    description = datasets.describe(name)
    assert description.rows == tuple(datasets.load(name).columns)
    assert "Source: " in description


def test_the_fit_plot_draws_the_prediction():
    model = lm("distance ~ poly(speed, 2)", datasets.load("cars"))
    points, curve, lower, _ = plots.fit(model, level=0.9).axes[0].lines
    expected = model.predict({"speed": curve.get_xdata()}, 0.9)
    np.testing.assert_allclose(points.get_ydata(), model.y)
    np.testing.assert_allclose(curve.get_ydata(), expected.fit)
    np.testing.assert_allclose(lower.get_ydata(), expected.pred_lwr)


def test_groups_and_factors():
    ax = plots.fit(lm("gas ~ period * temperature", datasets.load("insulation"))).axes[0]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["before", "after"]
    ax = plots.fit(lm("mpg ~ factor(gears)", datasets.load("mtcars"))).axes[0]
    assert [text.get_text() for text in ax.get_xticklabels()] == ["3", "4", "5"]


def test_diagnostics_name_the_influential_point():
    figure = plots.diagnostics(lm("time ~ distance + climb", datasets.load("hills")))
    assert figure.axes[3].texts[0].get_text() == "Bens of Jura"


def test_added_variable_and_ridge_plots():
    model = lm("heat ~ .", datasets.load("cement"))
    for ax, coef in zip(plots.added_variables(model).axes, model.coef[1:], strict=True):
        assert np.polyfit(*ax.lines[0].get_data(), 1)[0] == pytest.approx(coef)
    path = model.ridge()
    curve = plots.ridge_path(path).axes[0].lines[1]
    np.testing.assert_allclose(curve.get_ydata(), path.coef[:, 1] * path.scale[1])


def test_a_degenerate_fit_with_awkward_names_is_still_drawn():
    figure = plots.overview(fit([[1, 0], [1, 1]], [1, 2], names=["one", r"$\nonsense$"]))
    figure.savefig(picture := io.BytesIO(), dpi=20)
    assert picture.getvalue().startswith(b"\x89PNG")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.chdir(tmp_path)
        datasets.load("cars").to_csv("cars.csv")
        monkeypatch.setattr(sys, "argv", ["lsqlab", "fit", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_the_command_prints_a_summary_and_draws(run, tmp_path):
    status, out, _ = run("cars.csv", "distance ~ speed", "--plot", "cars.svg", "--robust", "hc1")
    assert (status, "3.9324" in out, "HC1" in out) == (0, True, True)
    assert "<svg" in (tmp_path / "cars.svg").read_text()


def test_a_terminal_without_unicode(run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert run("cars.csv", "distance ~ speed")[0] == 0
    out.seek(0)
    assert "R? = 0.6511" in out.read()


def test_json_is_strict_and_names_aliased_columns(run):
    status, out, err = run("cars.csv", "distance ~ speed + I(2*speed)", "--json", "--weights=speed")
    found = json.loads(out, parse_constant=pytest.fail)
    assert (status, err, found["weights"], found["coef"][2]) == (0, "", "speed", None)
    assert found["aliased"] == ["I(2*speed)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cars.csv", "distance ~ sped"), "did you mean 'speed'"),
        (("absent.csv", "y ~ x"), "cannot read absent.csv"),
        (("cars.csv", "distance ~ speed", "--plot", "cars.csv"), "ending in .png"),
    ],
)
def test_a_mistake_exits_with_status_2(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_dates_are_drawn_as_dates():
    days = [f"2024-0{month}-01" for month in range(1, 7)]
    model = lm("y ~ day + x", {"day": days, "x": [1, 3, 2, 5, 4, 4], "y": [1, 2, 4, 4, 6, 9]})
    assert "Mar" in [tick.get_text() for tick in plots.fit(model).axes[0].get_xticklabels()]
    assert plots.fit(model, "x").axes[0].get_title("left") == "At day = 2024-03-17"


def test_figures_for_programs_say_which_rows_they_describe():
    model = lm("y ~ x", {"x": [0, 1, 2, 3], "y": [1, None, 4, 4]})
    assert (model.to_dict()["labels"], model.to_dict()["f_p"]) == (["0", "2", "3"], model.f_p)
