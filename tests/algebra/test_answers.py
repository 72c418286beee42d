"""Labelled answers and chains. The files in data/ are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

import lsqlab

DATA = Path(__file__).parent / "data"


def rows(pattern):
    lines = [line for path in sorted(DATA.glob(pattern)) for line in path.read_bytes().splitlines()]
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("name", sorted(path.name for path in DATA.glob("answers*.jsonl")))
def test_every_verdict_is_right_and_nearly_all_are_proved(name):
    judged = [(row, lsqlab.compare(row["answer"], row["reference"])) for row in rows(name)]
    assert [(row, v.status, v.message) for row, v in judged if v.status != row["verdict"]] == []
    proved = [v.proved for row, v in judged if row["verdict"] == "correct"]
    assert sum(proved) >= 0.95 * len(proved)


@pytest.mark.parametrize("row", rows("derivations*.jsonl"), ids=lambda row: row["note"])
def test_first_wrong_line(row):
    assert lsqlab.check_steps(row["lines"]).first_wrong_line == row["first_wrong_line"]


@pytest.mark.parametrize(
    ("answer", "forbid", "status"),
    [
        ("betahat", ["betahat"], "incomplete"),
        (r"(X'X)^{-1}X'X\hat\beta", [r"\hat\beta"], "incomplete"),
        ("(X'X)^-1 X'y", ["betahat"], "correct"),
        ("-betahat", ["betahat"], "incorrect"),
        ("E(betahat) + (X'X)^-1 X' epsilon", ["E"], "incomplete"),
    ],
)
def test_forbidden_names(answer, forbid, status):
    assert lsqlab.compare(answer, "(X'X)^-1 X'y", forbid=forbid).status == status


@pytest.mark.parametrize("reference", ["X'(", "X X", "(XX')^-1"])
def test_a_bad_reference_is_not_the_students_fault(reference):
    with pytest.raises(lsqlab.LsqlabError, match="reference"):
        lsqlab.compare("H", reference)


@pytest.mark.parametrize("answer", ["9^9^9^9", r"\sum_{i=1}^{10^{12}} i", "(" * 10_000 + "p"])
def test_huge_input_is_refused(answer):
    assert lsqlab.compare(answer, "p").status in ("invalid", "incorrect")


def test_a_counterexample_names_both_values():
    verdict = lsqlab.compare("2X'(y - X beta)", "-2X'(y - X beta)")
    mine, right = verdict.counterexample.results
    assert [[-int(x) for x in row] for row in mine.rows] == [list(map(int, r)) for r in right.rows]
    assert "sign" in verdict.diagnosis


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("yhat = X betahat = Hy", "correct"),
        ("fit = X betahat = Hy", "correct"),
        (r"\hat y = \sum_{i=1}^n H_{\cdot,i} y_i", "correct"),
        ("yhat = X beta = Hy", "incorrect"),
        ("yhat = Hy = X beta", "incorrect"),
        ("X betahat = yhat", "correct"),
        ("X beta = yhat", "incorrect"),
        ("So yhat = X beta = Hy because HX = X", "incorrect"),
        (r"\text{fitted values} = X\beta = Hy", "incorrect"),
        ("Since HX = X, the fitted values = X betahat = Hy", "correct"),
    ],
)
def test_every_step_within_an_answer_must_hold(answer, status):
    assert lsqlab.compare(answer, "H y").status == status


@pytest.mark.parametrize("answer", ['"sigma^2 H"', " “σ²H” "])
def test_quotation_marks_round_an_answer_are_passed_over(answer):
    assert lsqlab.compare(answer, "sigma^2 H").status == "correct"


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        (r"tr\left(\frac{\partial e}{\partial y^\top}\right) H", "(n - k) H"),
        (r"E[\frac{\partial \beta^T c}{\partial \beta^T}] \hat\beta", "c'betahat"),
    ],
)
def test_the_brackets_round_a_derivative_end_a_function(answer, reference):
    assert lsqlab.compare(answer, reference).status == "correct"
