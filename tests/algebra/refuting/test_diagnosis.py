"""Wrong answers, and the sentence that each gets."""

import pytest

from lsqlab.algebra.reading import DEFAULT, read
from lsqlab.algebra.refuting import diagnose

VARIANCE = "sigma^2 (X'X)^-1"


@pytest.mark.parametrize(
    ("answer", "reference", "sentence"),
    [
        ("2X'(y - X beta)", "-2X'(y - X beta)", "The sign is wrong."),
        ("X'e + X'y", "2X'y", "A factor 2 is missing."),
        ("3 log(D)", "log(D)", "There is an extra factor 3."),
        ("2/3 D", "D", "It is off by a constant factor."),
        ("(X'X)^-1", VARIANCE, "A factor σ² is missing."),
        ("sigma (X'X)^-1", VARIANCE, "A factor σ is missing."),
        ("2 (X'X)^-1", VARIANCE, "It is off by a factor that depends on σ."),
        ("D", "D/n", "There is an extra factor n."),
        ("D/(n - p)", "D/(n - k)", "It is off by a factor that depends only on the sizes."),
        ("n - p", "n - k", "It is off by a constant."),
        ("y'X", "X'y", "It is the transpose of what is wanted."),
        ("y + X betahat", "e", "One term has the wrong sign."),
        ("W H y", "H W y", "Two factors are in the wrong order: matrices do not commute."),
        ("X'X X'y", "betahat", "An inverse is missing."),
        ("X'W^-1 y", "X'W y", "Something is inverted that should not be."),
        ("y", "yhat", "It would be right if X were square, but not in general."),
        ("X X'/tr(X'X)", "H", "It would be right if X had only one column, but not in general."),
        ("log(sigma)^2 + D", "D", "It would be right if σ = 1, but not in general."),
        ("betahat", "(X'W X)^-1 X'W y", "It would be right if W = I, but not in general."),
        ("x_{ij} y_i", "-x_{ij} y_i", "The sign is wrong."),
        # Nothing is said if nothing is true, or if it would give the reference away.
        ("beta", "betahat", ""),
        ("1", "n", ""),
        ("sqrt(D)", "D", ""),
        ("c", "H", ""),
        ("H^-1", "H", "Something is inverted that should not be."),
        ("H H", "H", ""),
    ],
)
def test_diagnosis(answer, reference, sentence):
    assert diagnose(read(answer, DEFAULT), read(reference, DEFAULT), DEFAULT) == sentence
