"""The refuter, as tables of claims that are true, false, undefined or beyond it."""

import os
import subprocess
import sys

import pytest

from lsqlab.algebra import build
from lsqlab.algebra.errors import LimitError, Undecided
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import DEFAULT, read, read_lines
from lsqlab.algebra.refuting import refute
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import stand_in

SCALARS = "t: scalar\nu: scalar"
FREE = "sizes m, q\nA: m x q\nB: q x q\nF: q x q\na: q vector"
SPECIAL = """
Q: n x k, orthonormal
P: n x n, symmetric, idempotent
O: n x n, idempotent
L: n x n, diagonal, positive definite
R: k x k, upper triangular, invertible
"""
SKEWED = "u ~ (0, sigma^2 I_n)"
UNKNOWN = "X: n x k\nbetahat: k vector, unknown"
BLOCKS = "sizes a, b\nX_1: n x a, full rank\nX_2: n x b, full rank\nassume X_1' X_2 = 0"
LOGLIK = "(-n/2 log(2 pi sigma^2) - (y - X beta)'(y - X beta)/(2 sigma^2))"

# Each row is a notation, a true claim, and a false claim that is near it.
PAIRS = [
    ("", "H H = H", "H = I"),
    ("", "tr(H) = p + 1", "tr(H) = n - 2"),
    ("", "rank(I - H) = n - k", "rank(I - H) = k"),
    ("", "det(I + X X') = det(I + X'X)", "det(I + X X') = 1 + det(X'X)"),
    ("", "(W H)' = H W", "W H = H W"),
    ("", "pinv(X) y = betahat", "X pinv(X) = I"),
    ("", "(n - 1)(n + 1) = n^2 - 1", "(p - 1)(p - 2)(p - 3)(p - 4) = 0"),
    # Logarithms, roots and tiny differences
    ("", "log(4 D) - 2 log(2) - log(D) = 0", "log(4 D) - 2 log(2) - log(D) = 10^(-30)"),
    ("", "log(D^2) = 2 log(D)", "log(D^2) = 2 log(D) + 10^(-300)"),
    ("", "log(D^2) = 2 log(D)", "log(D^2) = 2 (1 + 10^(-100)) log(D)"),
    ("", "exp(-1000) exp(-1) = exp(-1001)", "exp(-1000) = exp(-1001)"),
    ("", "exp(10^(-99))^2 = exp(2/10^99)", "exp(10^(-99)) = 1"),
    ("", "exp(300) + log(4) = exp(150)^2 + 2 log(2)", "exp(300) + log(4) = exp(150)^2 + log(3)"),
    ("", "sqrt(2 pi)^2 = 2 pi", "pi = 3.14159265358979323846264338327950288419716939937510582"),
    ("", "(D^(1/3))^3 = D", "sqrt(D + sigma^2) = sqrt(D) + sigma"),
    ("", "W^(1/2) W^(-1/2) W = W", "(X'W X)^(1/2) = (X'X)^(1/2)"),
    ("", "(W^(1/2))^2 + H^(1/2) = W + H", "(W + H)^(1/2) = W^(1/2) + H"),
    ("", "rank(W^(1/2) X) = k", "det(W^(1/2)) = det(W)/2"),
    ("", "sqrt(sigma^2) = sigma", "sqrt((c'beta)^2) = c'beta"),
    (SCALARS, "abs(t u) = abs(t) abs(u)", "abs(t + u) = abs(t) + abs(u)"),
    # A branch that changes far from the usual values
    ("", "abs(lambda + 1000) = lambda + 1000", "abs(lambda - 1000) = 1000 - lambda"),
    ("", "abs(sigma + 0.00001) = sigma + 0.00001", "abs(sigma - 0.00001) = sigma - 0.00001"),
    ("", "sqrt((D + 10^30)^2) = D + 10^30", "sqrt((D - 10^30)^2) = 10^30 - D"),
    ("", "abs(n + 10^5) = n + 10^5", "abs(n - 10^5) = 10^5 - n"),
    # Indices
    ("", r"\sum_{i=1}^n H_{ii} = k", r"\sum_{i=1}^{n-1} e_i^2 = D"),
    ("", r"(X'y)_j = \sum_{i=1}^n x_{ij} y_i", r"(X'y)_j = \sum_{i=2}^n x_{ij} y_i"),
    ("", r"x_i' \beta = \sum_{j=0}^p x_{ij} \beta_j", r"x_i' \beta = \sum_{j=1}^p x_{ij} \beta_j"),
    ("", "H_{ij} = H_{ji}", "H_{ij} = H_{ii}"),
    ("", "beta_3 + c_3 = (beta + c)_3", "beta_3 = c_3"),
    ("", "y_{11} - e_{11} = yhat_{11}", "y_{11} = yhat_{11}"),
    # Moments
    ("", "E(betahat) = beta", "E(betahat) = betahat"),
    ("", "Var(e) = sigma^2 (I - H)", "Var(e) = sigma (I - H)"),
    ("", "Cov(betahat, e) = 0", "Cov(betahat, y) = 0"),
    ("", "Var(D) = 2 sigma^4 (n - k)", "Var(D) = 2 sigma^4 n"),
    ("", "E(epsilon_1^6) = 15 sigma^6", "E(epsilon_1^6) = 9 sigma^6"),
    ("", "E((y - E(y))(y - E(y))') = Var(y)", "E(y y') = Var(y)"),
    ("", "E(exp(c'betahat)) = exp(c'beta + Var(c'betahat)/2)", "E(exp(c'betahat)) = exp(c'beta)"),
    ("", "E(epsilon_1 exp(epsilon_1)) = sigma^2 exp(sigma^2/2)", "E(epsilon_1 exp(epsilon_1)) = 0"),
    (SKEWED, "E(u'W u) = sigma^2 tr(W)", "Var(u'u) = 2 n sigma^4"),
    (SKEWED, "E(u_1 u_2) = 0", "E(u_1^2 u_2^2) = sigma^4"),
    (SKEWED, "Cov(u, y) = 0", "E(u_1^3) = 0"),
    ("u ~ N(0, H)", "H u = u", "Var(u) = I"),
    ("u ~ N(X beta, W)", "Var((u - X beta)'W^-1 (u - X beta)) = 2 n", "E(u'u) = tr(W)"),
    # Derivatives
    ("", r"\nabla_\beta (c'\beta)^3 = 3 (c'\beta)^2 c", r"\nabla_\beta (\beta'\beta) = \beta"),
    ("", r"\frac{\partial \hat y_i}{\partial y_i} = H_{ii}", r"\frac{\partial D}{\partial y} = e"),
    (
        "",
        rf"\frac{{\partial}}{{\partial \sigma^2}} {LOGLIK}"
        " = -n/(2 sigma^2) + epsilon'epsilon/(2 sigma^4)",
        rf"\frac{{\partial}}{{\partial \sigma^2}} {LOGLIK} = -n/sigma + epsilon'epsilon/sigma^3",
    ),
    (
        "",
        r"\frac{\partial^2}{\partial \lambda^2} \log\det(W + \lambda I) = -tr((W + \lambda I)^-2)",
        r"\frac{\partial^2}{\partial \lambda^2} \log \lambda = -1/\lambda^2 + 10^{-30}",
    ),
    (
        "",
        r"\frac{\partial}{\partial \sigma} E(D) = 2 \sigma (n - k)",
        r"\frac{\partial}{\partial \beta} E(y'y) = 0",
    ),
    (
        "",
        r"\frac{\partial^3}{\partial \lambda^3} \log \lambda = 2/\lambda^3",
        r"\frac{\partial^3}{\partial \lambda^3} \log \lambda = 1/\lambda^3",
    ),
    # Inequalities
    ("", "epsilon'epsilon >= D", "epsilon'epsilon <= D"),
    ("", "H_{ii} <= 1", "H_{ii} >= 1/n"),
    ("", "I - H >= 0", "I - H > 0"),
    ("", "X'W X > 0", "W >= I"),
    ("", "W^(1/2) H W^(1/2) >= 0", "W H >= 0"),
    ("", "log(sigma) <= sigma - 1", "sigma^2 >= sigma"),
    ("", "n > p", "n <= 100"),
    ("", "H != I", "H H != H"),
    # Traits and sizes
    (FREE, "tr(A'A) = tr(A A')", "rank(A) = q"),
    (FREE, "rank(A) <= m", "m >= q"),
    (FREE, "rank(A) <= q", "m <= q"),
    (FREE, "(B F)^-1 = F^-1 B^-1", "(B F)^-1 = B^-1 F^-1"),
    (FREE, "B pinv(B) B = B", "pinv(B) B = I"),
    (FREE, "B'B >= 0", "B'B > 0"),
    (SPECIAL, "Q'Q = I", "Q Q' = I"),
    (SPECIAL, "rank(P) = tr(P)", "tr(P) = 1"),
    (SPECIAL, "O O = O", "O' = O"),
    (SPECIAL, "L^(1/2) L = L L^(1/2)", "L W = W L"),
    (SPECIAL, "(R^-1)_{10} = 0", "R_{01} = 0"),
    # Constraints
    ("A: k x n\nassume A X = 0", "A H = 0", "A y = 0"),
    ("A: k x n\nassume A X = I", "Var(A y) >= Var(betahat)", "A y = betahat"),
    ("sizes q\nC: q x k\nd: q vector\nassume C beta = d", "E(C betahat) = d", "C betahat = d"),
    (BLOCKS, "X_2' X_1 = 0", "X_2' X_2 = I"),
    ("assume H 1_n = 1_n", "H_{ii} >= 1/n", "x_{i0} = 1"),
    ("u: k vector\nassume X u = 1_n", "1_n' e = 0", "1_n' y = 0"),
    ("assume c'c = 1", "(c c')^2 = c c'", "c_0^2 = 1"),
    ("assume X'X = I", "betahat = X'y", "H = I"),
    ("assume X'X = n I", "betahat = X'y/n", "betahat = X'y"),
    ("L: k x k, lower triangular, invertible\nassume L L' = X'X", "L L'betahat = X'y", "L = L'"),
    ("x: n vector\nassume 1_n'x = 0\nassume x'x = 1", "x'(x + 1_n) = 1", "x_1 = -x_2"),
    ("x: n vector\nX := [1 x], full rank", "n x'x > (1_n'x)^2", "x_1 > x_2"),
    ("p := 1", "tr(H) = 2", "n = 3"),
]


def claim(text, notation=DEFAULT):
    (line,) = read_lines([text], notation)
    if line.error:
        raise line.error
    return line.claims[-1]


def refuted(text, declarations="", assuming=(), **options):
    notation = Notation.parse(declarations)
    equations = [(c.left, c.right) for c in (claim(line, notation) for line in assuming)]
    return refute(claim(text, notation), notation, equations, **options)


@pytest.mark.parametrize(("declarations", "true", "false"), PAIRS)
def test_a_true_claim_stands_and_a_false_one_near_it_falls(declarations, true, false):
    assert refuted(true, declarations) is None
    assert refuted(true, declarations, quick=True) is None
    assert refuted(false, declarations).undefined is None


@pytest.mark.parametrize(
    ("text", "reason", "culprit"),
    [
        ("X'(X X')^-1 y = betahat", "singular", "(X X')^-1"),
        ("H^-1 = H^-1", "singular", "H^-1"),
        ("(W^(1/2) H W^(1/2))^-1 = W", "singular", "(W^(1/2) H W^(1/2))^-1"),
        ("log(-D) = 0", "negative", "log(-D)"),
        ("log((c'beta)^2) = 2 log(c'beta)", "negative", "log(c'beta)"),
        ("sqrt(c'beta)^2 = c'beta", "negative", "sqrt(c'beta)"),
        ("1 = D/(tr(H) - k)", "zero", "D/(tr(H) - k)"),
        ("1/(log(4) - 2 log(2)) = 1", "zero", "1/(log(4) - 2 log(2))"),
        (r"\sum_{i=0}^n y_i = 0", "out of range", None),
    ],
)
def test_a_side_without_a_value_is_named(text, reason, culprit):
    found = refuted(text)
    assert reason in str(found.undefined)
    assert "undefined" in str(found.counterexample)
    assert culprit is None or text[slice(*found.undefined.span)] == culprit


@pytest.mark.parametrize(
    "text",
    [
        "D (n - k - 2)/(n - k - 2) = D",
        "(c_0 - c_1)/(c_0 - c_1) = 1",
        "log(c'beta) = log(beta'c)",
        "(X'X - c c')^-1 (X'X - c c') = I",
    ],
)
def test_a_value_that_is_missing_by_chance_refutes_nothing(text):
    assert refuted(text) is None


@pytest.mark.parametrize(
    ("text", "declarations"),
    [
        ("E(1/D) = 1", ""),
        ("E(sqrt(D)) = sigma", ""),
        ("E(exp(D)) = 1", ""),
        ("E(D^20) = 1", ""),
        ("E(exp(u_1)) = exp(sigma^2/2)", SKEWED),
        ("c = c", "assume c'c = -1"),
        ("X = X", "assume X'X = 0"),
        ("W = W", "assume det(W) = tr(W)^3"),
    ],
)
def test_what_cannot_be_evaluated_is_never_a_pass(text, declarations):
    with pytest.raises(Undecided):
        refuted(text, declarations)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9 = 1",
        r"\sum_{i=1}^{10^{12}} i = 1",
        r"\prod_{i=1}^{20000} i = 1",
        r"\sum_{i=1}^{900} \sum_{j=1}^{900} \sum_{l=1}^{900} i j l = 1",
        "exp(exp(exp(9))) = 1",
        "(W + I)^1000000 = W",
        "tr(I_{100000}) = 1",
    ],
)
def test_what_is_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        refuted(text)


def test_unknowns_take_a_random_solution_of_what_is_assumed():
    normal = ["X'X betahat = X'y"]
    assert refuted("X'(y - X betahat) = 0", UNKNOWN, normal) is None
    assert refuted("X betahat = X pinv(X) y", UNKNOWN, normal) is None
    assert refuted("betahat = pinv(X) y", UNKNOWN, normal)  # only at an X of lower rank
    assert refuted("X betahat = y", UNKNOWN, normal)
    assert refuted(normal[0], UNKNOWN)
    assert refuted(normal[0], UNKNOWN, [r"\sum_{i=1}^n x_{ij} (y_i - x_i' \hat\beta) = 0"]) is None


@pytest.mark.parametrize(
    ("text", "condition", "reason"),
    [
        ("X'X betahat = X'y", "X betahat = y", "no solution"),
        ("betahat = 0", "betahat'betahat = 1", "not linear"),
        ("E(betahat) = beta", "X'X betahat = X'y", "formula"),
    ],
)
def test_conditions_that_cannot_be_used(text, condition, reason):
    with pytest.raises(Undecided, match=reason):
        refuted(text, UNKNOWN, [condition])


def test_indices_said_to_differ_are_kept_apart():
    zero, pair = claim("Cov(y_i, y_j) = 0"), (build.index("i"), build.index("j"))
    given = {shown.name: shown.rows for shown in refute(zero, DEFAULT).counterexample.given}
    assert given["i"] == given["j"]
    assert refute(Claim(zero.left, "=", zero.right, unequal=(pair,)), DEFAULT) is None


def test_a_counterexample_says_when_it_rests_on_a_law_that_is_not_normal():
    assert "the law of u = skewed" in str(refuted("E(u_1^4) = 3 sigma^4", SKEWED).counterexample)
    assert "skewed" not in str(refuted("Var(u) = I", SKEWED).counterexample)


def test_stand_ins_are_unrelated_even_with_one_spelling():
    beta = read("beta", DEFAULT)
    one, other = stand_in(beta), stand_in(beta)
    assert refute(Claim(one, "=", one), DEFAULT) is None
    assert refute(Claim(one, "=", other), DEFAULT)


def test_a_derivative_is_taken_before_a_value_is_put_in():
    beta, S = read("beta", DEFAULT), read("epsilon'epsilon", DEFAULT)
    slope, zero = build.diff(S, beta), build.zero(beta.shape)
    for value, flat in [("betahat", True), ("c", False)]:
        there = build.at(slope, beta, read(value, DEFAULT))
        assert (refute(Claim(there, "=", zero), DEFAULT) is None) == flat


def test_a_counterexample_is_small_and_shows_only_what_matters():
    example = refuted("(X'X)^-1 = sigma^2 (X'X)^-1").counterexample
    X, sigma = example.given
    assert (X.name, sigma.name) == ("X", "σ")
    assert [len(row) for row in X.rows] == [2, 2, 2]
    assert {x for row in X.rows for x in row} <= {"-1", "0", "1", "2"}
    assert [shown.name for shown in example.results] == ["left side", "right side"]


@pytest.mark.parametrize("text", ["D + 10^(-30) = D", "log(D) + 10^(-30) = log(D)"])
def test_a_tiny_difference_is_shown_with_enough_digits(text):
    left, right = refuted(text).counterexample.results
    assert left.rows != right.rows


def test_the_result_depends_on_neither_hashing_nor_history():
    script = """if True:
        import sys
        from lsqlab.algebra.notation import Notation
        from lsqlab.algebra.reading import read_lines
        from lsqlab.algebra.refuting import refute
        notation = Notation.parse("sizes q\\nA: q x n\\nassume A X = 0")
        for line in read_lines(sys.argv[1:], notation):
            found = refute(line.claims[-1], notation)
        print(ascii(found))
    """

    def last(seed, *lines):
        command, env = [sys.executable, "-c", script, *lines], {"PYTHONHASHSEED": seed}
        return subprocess.check_output(command, env=os.environ | env, text=True)

    text = "A W e = lambda A y"
    alone = last("1", text)
    assert "left side" in alone
    assert alone == last("2", "W y = y", "Var(D) = 1", text)
