"""A class's attempts at the two core exercises get the marks that a lecturer would give."""

from pathlib import Path

import pytest

import lsqlab

DATA = Path(__file__).parent / "data"


def attempts(name):
    for block in (DATA / name).read_text(encoding="utf-8").split("\n=== ")[1:]:
        header, text = block.split("\n", 1)
        label, title = header.split(" | ")
        yield pytest.param(label.split(), text, id=f"{label}-{title}")


def assert_marked(result, status, *figures):
    assert result.status == status, result.message
    if status == "correct":
        assert result.credit == 1
        assert result.proved
    elif status == "incomplete":
        assert float(figures[0]) <= result.credit <= float(figures[1])
    else:
        assert result.first_wrong_line == int(figures[0]), result.message
        assert result.credit < 1


@pytest.mark.parametrize(("label", "text"), list(attempts("normal_equations.txt")))
def test_normal_equations(label, text):
    assert_marked(lsqlab.exercise("normal-equations").check(text), *label)


@pytest.mark.parametrize(("label", "text"), list(attempts("estimator_distribution.txt")))
def test_estimator_distribution(label, text):
    exercise = lsqlab.exercise("estimator-distribution")
    assert_marked(exercise.check(text, part=label[0]), *label[1:])


@pytest.mark.parametrize(("factor", "credit"), [("2 x_ik", 0.75), ("-x_ik", 0.75), ("-2", 0)])
def test_a_slip_of_sign_or_factor_is_followed_through(factor, credit):
    working = f"""dS/dbeta_k = sum_i ({factor}) (y_i - x_i' beta)
    sum_i x_ik (y_i - x_i' betahat) = 0
    X'X betahat = X'y"""
    result = lsqlab.exercise("normal-equations").check(working)
    assert (result.first_wrong_line, result.credit) == (1, credit)
