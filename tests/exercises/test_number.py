import numpy as np
import pytest

from lsqlab.numeric import datasets

THIRDS = "[[1/3, 2], [2, 5]]"


@pytest.mark.parametrize(
    ("rule", "true", "answer", "status"),
    [
        *[
            ("exact", "3/4", a, "correct")
            for a in ("0.75", r"$\frac{3}{4}$", "6/8", ".75", "7.5e-1")
        ],
        *[("exact", "3/4", a, "correct") for a in ("s^2 = 3/4 = 0.75", "b ≈ 0.75.", "sqrt(9/16)")],
        ("exact", "-2", "−2", "correct"),
        ("exact", "1000000", "1000001", "incorrect"),
        ("exact", "0", "1e-30", "incorrect"),
        ("exact", "0", "sqrt(2)^2 - 2", "correct"),
        ("exact", "1/3", "0.333", "incomplete"),
        ("exact", "1/3", "0.334", "incorrect"),
        *[("exact", "3/2", a, "correct") for a in ("1,5", "b = 1,50.", "$1,5$")],
        ("exact", "-1/8", "-0,125", "correct"),
        *[("exact", true, "1,125", "invalid") for true in ("9/8", "1125")],
        *[("exact", "3/2", a, "incorrect") for a in ("(1,5)", "1, 5", "1,6")],
        ("exact", "[1, 5]", "1,5", "invalid"),
        ("exact", "[1, -2]", "1 and -2", "correct"),
        ("exact", "[1, 2, 3]", "1, 2, and 3", "correct"),
        ("exact", "1", "2 and 1", "invalid"),
        *[
            ("1 decimals", "[-1.5, 4.5]", a, "correct")
            for a in ("-1.5 to 4.5", "From −1.5 to 4.5.", "1.5 ± 3", r"$b = 3/2 \pm 3$", "1.5+/-3")
        ],
        *[("exact", "[1, 5]", a, "incorrect") for a in ("5 to 1", "1 ± 5", "3 ± 1")],
        *[("exact", "3", a, "invalid") for a in ("3 ± 2", "1 to 3")],
        *[("exact", "3", a, "correct") for a in ("3 because n = 5", "t = 3 (with df = 5)")],
        *[("exact", "3", a, "correct") for a in ("Since n = 5, b = 3", "a = 4 as n = 5, so b = 3")],
        *[("exact", "5", a, "incorrect") for a in ("3 because n = 5", "3, where n = 5")],
        ("exact", "3", "3 with a minus sign", "invalid"),
        ("exact", "0.05", "5%", "invalid"),
        ("2 d.p.", "2/3", "0.67", "correct"),
        ("2sf", "200/3", "67", "correct"),
        ("exact", "1", "betahat", "invalid"),
        ("exact", "1", "1/0", "invalid"),
        ("exact", "1", "1e999999999", "invalid"),
        ("exact", "1", "__import__('os')", "invalid"),
        ("exact", "1", "(1, 1)", "incorrect"),
        *[("2 decimals", "2/3", a, "correct") for a in ("0.67", "0.667", "2/3", "0.670")],
        ("2 decimals", "2/3", "0.66", "incorrect"),
        ("2 decimals", "2/3", "0.7", "incomplete"),
        ("2 decimals", "2/3", "1", "incorrect"),
        *[("2 decimals", "1/8", a, "correct") for a in ("0.12", "0.13", "0.125")],
        *[("2 decimals", "0.12496", a, "correct") for a in ("0.12", "0.125", "0.1250")],
        ("2 decimals", "0.12496", "0.13", "incorrect"),
        ("2 decimals", "1/2", "0.5", "correct"),
        ("3 significant", "123456", "1.23e5", "correct"),
        ("3 significant", "123456", "124000", "incorrect"),
        ("3 significant", "9.996", "10.0", "correct"),
        ("3 significant", "0.000000001234", "0.00000000246", "incorrect"),
        ("3 significant", "0.000000001234", "0", "incorrect"),
        *[("exact", "[1, -2]", a, "correct") for a in ("(1, -2)", "[1; -2]", "1, -2", "1\n-2")],
        *[("exact", "[1, -2]", a, "correct") for a in ("c(1,-2)", "b0 = 1, b1 = -2", "(1, -2)^T")],
        ("exact", "[1, -2]", "[1 -2]", "correct"),
        ("exact", "[1, -2]", "AIC: 1, BIC: -2", "correct"),
        ("exact", "[1, -2]", "slope: 1\nstandard error: 2", "incorrect"),
        ("exact", "3", "Cook's distance: 3", "correct"),
        *[("exact", "3", a, "invalid") for a in ("1:3", "ratio: 1:3", "slope: 3\ncheck: 4")],
        ("exact", "[1, -2]", "[1] 1 -2", "correct"),
        ("exact", "[1, -2]", "$b_1 = -2$ and $b_0 = 1$.", "correct"),
        ("exact", "[1, -2]", "b_1 = 1, b_0 = -2", "incorrect"),
        ("exact", "[1, -2]", "n = 4\nb = (1, -2)", "correct"),
        ("exact", "3", "Sxx = 4\nb = 12/4\n= 3", "correct"),
        ("exact", "3", "Sxx = 4, b = 3", "correct"),
        ("2 decimals", "2/3", "The answer is about 0.67 (to 2 d.p.)", "correct"),
        ("2 decimals", "2/3", "0.67 2dp", "correct"),
        ("2 decimals", "2/3", "0.67 million", "invalid"),
        ("2 decimals", "2/3", "0.66 or 0.67", "invalid"),
        ("exact", "[1, -2]", "(-2, 1)", "incorrect"),
        ("exact", THIRDS, "1/3 2\n2 5", "correct"),
        ("exact", THIRDS, r"\frac13\begin{pmatrix} 1 & 6 \\ 6 & 15 \end{pmatrix}", "correct"),
        ("exact", THIRDS, "[1 6; 6 15] / 3", "correct"),
        ("exact", THIRDS, "(1/3, 2, 2, 5)", "incorrect"),
        ("exact", "[[1, -1], [0, 1]]", "[[1, 1], [0, 1]]^-1", "incomplete"),
        ("exact", "[[1, 2], [0, 1]]", "[[1, 1], [0, 1]] [[1, 1], [0, 1]]", "incomplete"),
        ("exact", "1", "det([[1, 1], [0, 1]])", "incomplete"),
        ("exact", "[1, -2]", np.array([1.0, -2.0]), "correct"),
        ("4 decimals", "1/3", np.float64(1 / 3), "correct"),
        ("exact", "0", 0, "correct"),
    ],
)
def test_verdicts(made, rule, true, answer, status):
    exercise = made(f"kind: number\nround: {rule}", f"## Answer: {true}").variant()
    assert exercise.check(answer).status == status


@pytest.mark.parametrize(
    ("true", "answer", "status"),
    [
        *[("56.6", a, "correct") for a in ("56.6", "56.6 minutes.", "t = 56.6min", "56.6 Minutes")],
        ("56.6", r"$56.6\,\text{min}$", "correct"),
        ("56.6", "57.6 minutes", "incorrect"),
        *[("56.6", a, "invalid") for a in ("56.6 hours", "56.6 minims", "min 56.6")],
        *[("[1, -2]", a, "correct") for a in ("(1, -2) min", "a = 1 min, b = -2 min")],
    ],
)
def test_the_stated_unit_may_follow_a_number(made, true, answer, status):
    settings = "kind: number\nround: 1 decimals\nunit: minutes, min"
    exercise = made(settings, f"## Answer: {true}").variant()
    assert "in minutes, to 1 decimal place" in exercise.markdown()
    assert exercise.check(answer).status == status
    assert (exercise.statement_only().check(answer).status == "invalid") == (status == "invalid")


@pytest.mark.parametrize(
    ("true", "words"),
    [
        ("[7; 8]", "the 2 entries as in `(1, 2)`"),
        ("(7, 8, 9, 7, 8)", "the 5 entries as in `(1, 2, ...)`"),
        ("[7 8 9; 9 -8 7]", "the 2×3 matrix"),
        ("[9 - 2*3; (7 - 1) * 2 + 1]", "the 2 entries"),
        ("[9 - 2, 3; 7, 1 + 1]", "the 2×2 matrix"),
    ],
)
def test_the_question_says_what_shape_to_type(made, true, words):
    assert words in made("kind: number", f"## Answer: {true}").variant().markdown()


def test_the_rule_is_stated_and_the_value_is_not_given_away(made):
    exercise = made("kind: number\nround: 3 significant", "## Answer: 17.26").variant()
    assert "to 3 significant figures" in exercise.markdown()
    assert exercise.solution == "17.3"
    assert "17" not in exercise.check("5")._repr_html_().partition("</style>")[2]


@pytest.mark.parametrize("seed", range(3))
def test_a_variant_agrees_with_numpy(sample, seed):
    exercise = sample("slope-by-hand", seed)
    rows = [line.split("|")[2:-1] for line in exercise.markdown().splitlines() if "_{i}" in line]
    slope, intercept = np.polyfit(*np.array(rows, dtype=float), 1)
    assert exercise.check([round(intercept, 9), round(slope, 9)]).status == "correct"
    assert "intercept comes first" in exercise.check([slope, intercept]).message
    assert exercise.check("(X^T X)^-1 X^T y").status == "invalid"


def test_an_answer_from_a_data_set_agrees_with_numpy(sample):
    exercise, cars = sample("stopping-distance", 5), datasets.arrays("cars")
    speed = int(exercise.markdown().partition(" miles")[0][-2:])
    line = np.polyfit(cars["speed"], cars["distance"], 1)
    assert exercise.check(np.polyval(line, speed)).status == "correct"
    assert "Add the intercept" in exercise.check(line[0] * speed).message


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("x = (5, 5, -1/2, 5, 5)", "correct", ""),
        ("7 2 2 2", "correct", ""),
        ("$X = [2; 2; 2; 3]$", "correct", ""),
        ({"x": np.array([1, 1, 1, 9])}, "correct", ""),
        ("x = (0, 0, 0.0000001, 1)", "incorrect", "some point has leverage 1"),
        ("x = (1, 2, 3, 100)", "incorrect", "A distant point"),
        ("x = (4, 4, 5)", "incorrect", "may be yours: Three points"),
        ("x = (1, 1, 1, 1)", "incorrect", "not all equal"),
        ("x = [[1, 0], [0, 1], [0, 0], [0, 0]]", "incorrect", "should be a vector"),
        ("x = (1, 2, 3, 4)\nH = 1", "invalid", "not for H"),
        ("x = (0, 0, 0, 1)\nx = (1, 2)", "invalid", "twice"),
        ("x = (0, 0, 0, a)", "invalid", ""),
        ("x = ", "incomplete", "no answer"),
    ],
)
def test_examples(sample, answer, status, words):
    result = sample("leverage-one").check(answer)
    assert result.status == status
    assert words in result.message
