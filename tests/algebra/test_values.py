"""Values at given numbers, fingerprints and mutations."""

from fractions import Fraction as F

import numpy as np
import pytest

from lsqlab.algebra.answers import compare
from lsqlab.algebra.mutations import mutations
from lsqlab.algebra.reading import read_lines
from lsqlab.algebra.values import evaluate, fingerprint, holds
from lsqlab.errors import LsqlabError

# The line through these has intercept 5/6 and slope 3/2, and residuals 1/6, -1/3, 1/6.
DATA = {"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 2, 4]}


@pytest.mark.parametrize(
    ("text", "values", "rows"),
    [
        ("e", DATA, [[F(1, 6)], [F(-1, 3)], [F(1, 6)]]),
        ("D/(n - p - 1)", DATA, [[F(1, 6)]]),
        ("betahat_1", {"X": np.array(DATA["X"]), "Y": np.array([1.0, 2, 4])}, [[F(3, 2)]]),
        ("Var(betahat)", {**DATA, "beta": [0, 0], r"\sigma": 6}, [[30, -18], [-18, 18]]),
        ("X'y", {"X": "[1 0; 1 1; 1 2]", "y": [[1, 2, 4]]}, [[7], [10]]),
        ("n - k", {"n": 1000, "p": 9}, [[990]]),
        ("3 sigma", {"sigma": 0.1}, [[F(3, 10)]]),
        ("sqrt(2) sqrt(8) + log(1)", {}, [[4]]),
        ("exp(log(3/4))", {}, [[F(3, 4)]]),
        ("[[1,2],[3,4]]^-1", {}, [[-2, 1], [F(3, 2), F(-1, 2)]]),
        ("slope Z'y", {**DATA, "Z": [0, 1, 1], "slope": F(1, 2)}, [[3]]),
    ],
)
def test_exact_values(text, values, rows):
    assert evaluate(text, values) == tuple(map(tuple, rows))


def test_an_irrational_value_has_sixty_digits_however_small_it_is():
    ((root,),) = evaluate("sqrt(2)/10^80")
    assert 0 < abs((root * 10**80) ** 2 - 2) < F(1, 10**58)


@pytest.mark.parametrize(
    ("text", "values", "reason"),
    [
        ("betahat", {"X": DATA["X"]}, "y has no value"),
        ("n", {}, "n has no value"),
        ("H", {"X": [[1, 2], [2, 4], [3, 6]]}, "X must be of full rank"),
        ("H", {"X": [[1, 0], [0, 1]]}, "n = 2 and p = 1"),
        ("e", {**DATA, "y": [1, 2]}, "y cannot be 2×1"),
        ("X", {"X": [[1, 0], [1], [1, 2]]}, "equal length"),
        ("X", {"X": []}, "equal length"),
        ("sigma", {"sigma": float("nan")}, "needs a number"),
        ("sigma", {"sigma": -1}, "σ must be positive"),
        ("n", {"n": 2.5}, "whole number"),
        ("W", {"W": [[1, 2], [2, 1]]}, "positive definite"),
        ("D", {"D": 3}, "has a definition"),
        ("y", {"y": [1, 2, 3], "Y": [1, 2, 4]}, "two different values"),
        ("1/(y_1 - 1)", DATA, "divides by zero"),
        ("y_4", DATA, "out of range"),
    ],
)
def test_values_that_cannot_be_used(text, values, reason):
    with pytest.raises(LsqlabError, match=reason):
        evaluate(text, values)


def test_given_values_must_meet_the_assumptions():
    with pytest.raises(LsqlabError, match="X must be of full rank"):
        evaluate("x", {"x": [2, 2, 2]}, "x: n vector\nX := [1 x], full rank")
    assert evaluate("c_0", {"c": ["3/5", "4/5"]}, "assume c'c = 1") == ((F(3, 5),),)
    assert holds("Q'Q = 1", {"Q": ["1/sqrt(2)"] * 2}, "Q: k x 1, orthonormal")
    with pytest.raises(LsqlabError, match="assumption"):
        evaluate("c_0", {"c": [1, 1]}, "assume c'c = 1")


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("X'e = 0", True),
        ("X'e != 0", False),
        ("e != 0", True),
        ("D < 1/6", False),
        ("D <= 1/6", True),
        ("sqrt(D)^2 >= 1/6", True),
        ("sqrt(D)^2 > 1/6", False),
        ("0 < D < 1/7", False),
        ("H_{ii} >= 1/3", True),
        ("H_{ii} > 1/3", False),
    ],
)
def test_holds(claim, truth):
    assert holds(claim, DATA) is truth


@pytest.mark.parametrize("claim", ["D", "", "y ~ N(0, I)", "D = ("])
def test_only_a_relation_can_hold(claim):
    with pytest.raises(LsqlabError):
        holds(claim, DATA)


def test_fingerprints_group_equivalent_answers_and_no_others():
    groups = [
        ["D", "y'(I - H)y", "sqrt(D)^2", "exp(log(e'e))"],
        ["D + 1e-30"],
        ["log(D^2)", "2 log(D)"],
        ["0", "log(4) - 2 log(2)", "e'yhat"],
        ["X'e"],
        ["e'X"],
        ["H^-1", "inv(H)"],
        ["(I - H)^-1"],
        ["E(1/D)"],
    ]
    prints = [{fingerprint(text) for text in group} for group in groups]
    assert [len(found) for found in prints] == [1] * len(groups)
    assert len(set().union(*prints) - {None}) == len(groups)
    assert fingerprint("(X'X") is None


def test_the_mutations_of_an_answer_are_readable_and_wrong():
    reference = "sigma^2 (X'W X)^-1 X'y + 2 c"
    found = mutations(reference)
    assert len(found) >= 10
    assert {compare(wrong, reference).status for wrong in found} == {"incorrect"}


@pytest.mark.parametrize(
    "text", ["X'e = 0", "D = e'e = y'e", "E(D)\n= sigma^2 (n - k)", "D >= 0", "y ~ N(X beta, W)"]
)
def test_a_mutated_statement_differs_from_it_in_one_link(text):
    def claims(text):
        lines = read_lines(text.splitlines())
        assert not any(line.error for line in lines), text
        return [(claim.relation, claim.right) for line in lines for claim in line.claims]

    found = mutations(text)
    assert len(found) >= 3
    for wrong in found:
        assert sum(a != b for a, b in zip(claims(wrong), claims(text), strict=True)) == 1
