"""Agreement with R's lm: on the outside cases, and on those that r_cases.R records."""

import json
from pathlib import Path

import numpy as np
import pytest

import lsqlab.numeric
from lsqlab.numeric import ar1, lm

pytestmark = pytest.mark.filterwarnings("ignore::lsqlab.numeric.errors.FitWarning")

CASES = json.loads(Path(__file__).with_name("r_cases.json").read_text())
DATA = Path(lsqlab.numeric.__file__).with_name("data")


def assert_agrees(ours, theirs, name):
    ours, theirs = np.array(ours, float).ravel(), np.array(theirs, float).ravel()
    size = np.abs(np.nan_to_num(theirs)).max()
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9 * size + 1e-14, err_msg=name)


def test_every_figure_of_the_outside_cases(shared):
    paths = sorted((shared / "r-lm").glob("*.json"))
    assert len(paths) >= 12
    for path in paths:
        theirs = json.loads(path.read_text())
        ours = lm(theirs["formula"], path.with_suffix(".csv"), theirs["weights"]).to_dict()
        for name in ("formula", "weights"):
            assert ours[name] == theirs.pop(name)
        assert len(ours["coef_names"]) == len(theirs.pop("coef_names"))
        assert ours["anova"]["terms"] == theirs["anova"].pop("terms")
        for name, value in theirs.items():
            for part, figures in value.items() if isinstance(value, dict) else [(None, value)]:
                found = ours[name][part] if part else ours[name]
                assert_agrees(found, figures, f"{path.name} {name} {part}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["formula"])
def test_recorded_case(case):
    path = DATA / f"{case['data']}.csv"
    fit = lm(case["formula"], path, case["weights"])

    def gls():
        return lm(case["formula"], path, covariance=ar1(fit.n, 0.8))

    figures = {
        "df": lambda: fit.anova()["df"],
        "ss": lambda: fit.anova()["SS"],
        "p": lambda: fit.anova()["p"],
        "cooks_distance": lambda: fit.cooks_distance[:4],
        "rstudent": lambda: fit.rstudent[:4],
        "pred_upr": lambda: fit.predict(path).pred_upr[:3],
        "dfbeta": lambda: fit.dfbeta[0],
        "HAC": lambda: fit.robust("HAC", lags=4).se,
        **{f"HC{i}": lambda i=i: fit.robust(f"HC{i}").se for i in range(4)},
        "gls_coef": lambda: gls().coef,
        "gls_se": lambda: gls().se,
        "gls_loglik": lambda: gls().loglik,
        "ridge": lambda: fit.ridge([0.5]).coef,
    }
    for name, theirs in case["figures"].items():
        ours = figures[name]() if name in figures else getattr(fit, name.replace(".", "_"))
        assert_agrees(ours, theirs, name)
