"""Derivations: what each typed line claims."""

import random
import re

import pytest

from lsqlab.algebra.errors import LimitError, ReadError, ShapeError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import DEFAULT, read, read_lines, with_definitions
from lsqlab.errors import LsqlabError

SQUARES = Notation.parse("y: data; k: index; betahat: unknown; S(beta) := epsilon'epsilon")


def claims(text, notation=DEFAULT):
    readings = read_lines(text.split("\n"), notation)
    assert [reading.error for reading in readings if reading.error] == []
    return [claim for reading in readings for claim in reading.claims]


def said(text, notation=DEFAULT):
    return [latex(claim) for claim in claims(text, notation)]


SAME = [
    ("H H\nH'H\n= H", "HH\nHH = H'H\nH'H = H"),
    ("1. HX = X (1)\n2) ∴ X'H = X'   # transposing", "HX = X\nX'H = X'"),
    ("- Taking expectations, $E(Y) = X\\beta$.", "E(Y) = X beta"),
    ("**Step 1:** He = 0 and We = We", "H e = 0\nW e = W e"),
    ("HX = X \\quad \\text{by the definition of } H", "HX = X"),
    ("HX = X -- as above\nHX = X ... (2)\nHX = X <- known", "HX = X\nHX = X\nHX = X"),
    ("e'W e = e' We  (by linearity)", "e'W e = e'W e"),
    ("D = D - nlog(1)", "D = D - n log(1)"),
    ("LHS = HH = H = RHS", "HH = H"),
    ("E(betahat) equals beta, so it is unbiased!", "E(betahat) = beta"),
    ("HH = H'H, which equals H", "HH = H'H = H"),
    ("D &= y'y \\\\\n &\\qquad - y'Hy \\tag{3} \\\\\n &= e'e", "D = y'y - y'Hy = e'e"),
    ("D =\n y'y -\n y'Hy", "D = y'y - y'Hy"),
    ("D = \\underbrace{e'e}_{\\text{RSS}} = {D \\over 1} && \\text{(why)}", "D = e'e = D/1"),
    ("sum_i y_i - n ybar = ybar - ybar", "sum_{i=1}^n y_i - n \\bar y = \\bar y - \\bar y"),
    ("tr(I - H) = tr(I) - tr(H)", "tr(I_n - H) = tr(I_n) - tr(H)"),
    ("n - tr(inv(X'X) X'X) = n - tr(I)", "n - tr(inv(X'X) X'X) = n - tr(I_k)"),
    ("0 = X'e", "0_k = X'e"),
    ("E(y_i) = x_i'beta, i = 1, ..., n", "E(y_i) = x_i'beta"),
    ("Cov(y_i, y_j) = sigma^2 if i = j", "Cov(y_j, y_j) = sigma^2"),
    ("c'X'Xc > 0 for all c ≠ 0", "c'X'Xc > 0"),
    ("X'X is positive semi-definite", "X'X >= 0"),
    ("H is symmetric", "H' = H"),
    ("Y is normal", "Y ~ N(E(Y), Var(Y))"),
    ("betahat is linear in Y, so it is normal", "betahat ~ N(E(betahat), Var(betahat))"),
    ("e is normal with mean 0 and variance I - H", "e ~ N(0, I - H)"),
    ("\\hat\\beta \\sim \\mathcal{N}_{p+1}\\left(\\beta, I\\right)", "betahat ~ N(beta, I_k)"),
    ("Y ~ N(X beta, I) = N(X beta, HH)", "Y ~ N(X beta, I)\nY ~ N(X beta, HH)"),
    ("D ~ σ²χ²ₙ₋ₖ", "D/sigma^2 ~ chisq(n - k)"),
    ("betahat and D are independent", "betahat \\perp\\!\\!\\!\\perp D"),
    ("e ⊥ ŷ", "e'yhat = 0"),
    ("E(HY) = H E(Y) using E(AY) = A E(Y)", "E(HY) = H E(Y)"),
    ("betahat = AY\nwhere A = X^+", "betahat = AY, where A = X^+"),
]


@pytest.mark.parametrize(("typed", "plain"), SAME)
def test_a_way_of_writing_claims_what_the_plain_way_does(typed, plain):
    assert sorted(said(typed)) == sorted(said(plain)) != []


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "So the estimator is unbiased.",
        "X has full rank, so X'X is invertible.",
        "X is an n x (p+1) matrix and y is a n×1 vector",
        "I think a linear map of a normal vector is normal",
        "The trace of H equals p + 1.",
        "We want to show that E(D) = 0",
        "Var(AY) = A Var(Y) A' for any constant matrix A",
        "\\begin{align*}",
        "```python",
    ],
)
def test_prose_claims_nothing(prose):
    assert read_lines([prose]) == ()


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ("E(Y) = X betta", UnknownName),
        ("E(Y) = X foo", UnknownName),
        ("Var(Y) = sigam^2 I", UnknownName),
        ("AY = y", UnknownName),
        ("D = n ubar", UnknownName),
        ("Differentiating gives -2X'(y - X beta", ReadError),
        ("E(Y) =", ReadError),
        ("Y ~ X beta", ReadError),
        ("If Xc = 0 then c = 0", ReadError),
        ("D = min_beta D", ReadError),
        ("H = 1", ShapeError),
        ("Y ~ N(beta, I)", ShapeError),
    ],
)
def test_mathematics_that_cannot_be_read_is_an_error(typed, error):
    (reading,) = read_lines([typed])
    assert isinstance(reading.error, error)


def test_lines_keep_their_numbers_and_reading_goes_on_after_an_error():
    lines = ["Proof.", "", "HH = H'H", "= (H", "  = H"]
    first, second, third = read_lines(lines)
    assert (first.number, second.number, third.number) == (3, 4, 5)
    assert lines[3][slice(*second.error.span)] == "("
    (claim,) = third.claims
    assert (claim.left, claim.line, lines[4][slice(*claim.span)]) == (read("H'H"), 5, "H")
    assert third.read_as == "= H"


def test_a_reason_does_not_break_the_chain():
    step, reason, following = claims("E(HY) = H E(Y)  (since HX = X)\n= H X beta")
    assert step.chain == following.chain != reason.chain
    assert following.left == step.right


def test_a_first_line_goes_on_from_the_start():
    (reading,) = read_lines(["= H"], start=read("HH"))
    assert (reading.claims[0].left, reading.claims[0].relation) == (read("HH"), "=")


def test_a_first_line_may_leave_its_size_open():
    assert said("sigma^2 I\n= Var(Y)") == [r"\sigma^{2} I", *said("sigma^2 I_n = Var(Y)")]


def test_arrows_and_unequal_indices_are_recorded():
    assert [c.arrow for c in claims("HX = X\n⇒\nX'H = X' = X'\n<=> X = HX")] == [
        "",
        "=>",
        "",
        "<=>",
    ]
    (claim,) = claims("Cov(y_i, y_j) = 0 (i \\ne j)")
    assert [tuple(index.data for index in pair) for pair in claim.unequal] == [("i", "j")]


@pytest.mark.parametrize(
    ("typed", "relations"),
    [
        ("Let A = X^+, so that AX = I", [":=", "="]),
        ("SSE = e'e = D and SSE/n >= 0", [":=", "=", ">="]),
        ("s^2 = D/(n-k); s >= 0", [":=", ">="]),
        ("h_i = H_ii\nh_j = H_jj", [":=", "="]),
        ("Q(b) = (y-Xb)'(y-Xb)\nQ(betahat) = D", [":=", "="]),
        ("Bias(betahat) = E(betahat) - beta\nBias(betahat) = 0", [":=", "="]),
        ("X^+ =: G\nGX = I", [":=", "="]),
        ("let c = X'y", [":="]),
        ("c = X'y", ["="]),
        ("let betahat = beta", ["="]),
        ("H := I", ["="]),
        ("betahat_1 = D", ["="]),
        ("For any vector v, v'X'Xv >= 0", [">="]),
    ],
)
def test_only_a_new_name_is_defined(typed, relations):
    assert [claim.relation for claim in claims(typed)] == relations


def test_definitions_extend_a_notation_and_survive_an_override():
    extended = with_definitions(DEFAULT, claims("M = I - H"))
    assert read("M", extended).meaning == read("I - H")
    other = Notation.parse("sizes q; X: n x q", extended)
    assert read("M", other).meaning == read("I - H", other)


def test_the_normal_equations_by_coordinates():
    typed = """β̂ = \\arg\\min_β S(β)
        S = Σ (y_i - β_0 x_i0 - ... - β_p x_ip)^2
        ∂S/∂βₖ = -2 Σ x_ik (y_i - Σ x_ij β_j), k = 0,1,...,p
        Set derivative = 0"""
    plain = r"""S = \sum_{i=1}^n (y_i - \sum_{j=0}^p \beta_j x_{ij})^2
        dS/dbeta_k = -2 \sum_{i=1}^n x_{ik} (y_i - \sum_{j=0}^p x_{ij} \beta_j) = 0"""
    assert said(typed, SQUARES) == said(plain, SQUARES)


@pytest.mark.parametrize(
    "lines",
    [
        ["= D"] * 401,
        ["D" + " " * 3000] * 20,
        ["D + " * 2000],
        ["A_1 = HH", *(f"A_{i + 1} = A_{i} A_{i}" for i in range(1, 30))],
        [f"A_{i} = H" for i in range(120)],
        ["f(c) = c + c + c + c", "f(" * 25 + "c" + ")" * 25],
    ],
    ids=["lines", "total", "length", "doubling", "names", "calls"],
)
def test_a_derivation_past_a_limit_is_refused(lines):
    assert any(isinstance(reading.error, LimitError) for reading in read_lines(lines))


def test_no_damage_to_a_text_crashes_the_reader():
    chance = random.Random(1)
    texts = [text for pair in SAME for text in pair]
    texts += ["np.linalg.solve(X.T @ X, X.T @ y)[0]", "t(X)[, i] %*% c(1, 2)", "∂²D/∂y∂yᵀ|_{y=e}"]
    texts += ["sizes q; Z: n x q, full rank; X := [1 Z]", "u ~ N(0, W); z := X beta + u"]
    pieces = [re.findall(r"\\?[A-Za-z]+|.|\n", text) for text in texts]
    readable = 0
    for _ in range(2000):
        damaged = list(chance.choice(pieces))
        for _ in range(chance.randint(1, 3)):
            at, donor = chance.randrange(len(damaged) + 1), chance.choice(pieces)
            start = chance.randrange(len(donor))
            damaged[at : at + chance.randint(0, 2)] = donor[start : start + chance.randint(0, 3)]
        text = "".join(damaged)
        read_lines(text.split("\n"))
        try:
            Notation.parse(text) if ";" in text else latex(read(text))
        except LsqlabError:
            continue
        readable += 1
    assert readable > 100


@pytest.mark.parametrize(
    ("remark", "resumed"),
    [
        ("But yhat'e = 0, so this is", True),
        ("Now X'e = 0 and yhat'e = 0, so", True),
        ("Note that yhat'e = 0, hence we get:", True),
        ("Since yhat'e = 0, this is", True),
        ("As yhat'e = 0, the sum reduces to", True),
        ("Using yhat'e = 0 gives", True),
        ("Substituting yhat'e = 0,", True),
        ("Putting in yhat'e = 0, we get", True),
        ("because yhat'e = 0", True),
        ("With yhat'e = 0 this is", True),
        ("By orthogonality yhat'e = 0, so", True),
        ("By definition D = y'y - y'Hy", False),
        ("Since D = y'y - y'Hy, which is", False),
        ("Now D = y'y - y'Hy", False),
        ("Now D = y'y - y'Hy, which is", False),
        ("But yhat'e = 0, so D = y'e, so", False),
    ],
)
def test_a_quoted_fact_does_not_take_over_the_chain(remark, resumed):
    first, *_, last = read_lines(["y'e = yhat'e + e'e", remark, "= e'e"])
    assert (last.claims[0].left == first.claims[0].right) == resumed
