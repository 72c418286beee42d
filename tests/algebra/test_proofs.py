"""Identities that are proved for all sizes, and near misses that the prover alone must refuse."""

import pytest

from lsqlab.algebra import Notation, check_claim
from lsqlab.algebra.proving import proves
from lsqlab.algebra.reading import read

BLOCKS = """
sizes a, b
X_1: n x a, full rank
X_2: n x b, full rank
n > a + b
Z := [X_1 X_2]
M_1 := I - X_1 (X_1'X_1)^-1 X_1'
"""
LINE = """
x: n vector
Z := [1 x]
S_xx := sum_i (x_i - xbar)^2
S_xy := sum_i (x_i - xbar)(y_i - ybar)
"""
RESTRICTED = """
sizes q
k > q
C: q x k, full rank
d: q vector
b := betahat - (X'X)^-1 C'(C (X'X)^-1 C')^-1 (C betahat - d)
"""
WOODBURY = "sizes m; A: n x n, invertible; U: n x m; B: m x m, invertible; V: m x n"
QR = "Q: n x k, orthonormal; R: k x k, invertible; X := Q R"
SVD = """
U: n x k, orthonormal
V: k x k, orthonormal
L: k x k, diagonal, positive definite
X := U L V'
"""
GENERAL = "V: n x n, positive definite; epsilon ~ N(0, sigma^2 V)"

TRUE = [
    ("", "HH = H"),
    ("", "tr(H) = p + 1"),
    ("", "rank(I - H) = n - p - 1"),
    ("", "rank(X'X) = p + 1"),
    ("", "E(D) = sigma^2 (n - p - 1)"),
    ("", "Var(D) = 2 sigma^4 (n - p - 1)"),
    ("", "Cov(betahat, e) = 0"),
    ("", "Var(e_i) = sigma^2 (1 - h_ii)"),
    ("", "E(exp(c'betahat)) = exp(c'beta + sigma^2 c'(X'X)^-1 c/2)"),
    ("", "(X'X + lambda I)^-1 X' = X'(XX' + lambda I)^-1"),
    ("", "(X'X + cc')^-1 = (X'X)^-1 - (X'X)^-1 cc'(X'X)^-1/(1 + c'(X'X)^-1 c)"),
    ("", "det(X'X + cc') = det(X'X)(1 + c'(X'X)^-1 c)"),
    ("", "sum_i sum_j h_ij^2 = p + 1"),
    ("", "sum_i x_i x_i' = X'X"),
    ("", "sum_i (y_i - ybar)^2 = y'y - n ybar^2"),
    ("", r"\sum_{j=1}^p \beta_j^2 = \beta'\beta - \beta_0^2"),
    (
        "",
        "d/d(sigma^2) (n log(sigma^2) + D/sigma^2) = n/sigma^2 - D/sigma^4",
    ),
    ("", r"\frac{\partial}{\partial \lambda} (X'X + \lambda I)^{-1} = -(X'X + \lambda I)^{-2}"),
    ("", r"\prod_i \exp(-e_i^2/2)/\sqrt{2\pi} = (2\pi)^{-n/2} \exp(-D/2)"),
    ("", "X^+ y = betahat"),
    ("", "W^{1/2} W^-1 W^{1/2} = I"),
    ("", "betahat - (X_{(i)}'X_{(i)})^-1 X_{(i)}'y_{(i)} = (X'X)^-1 x_i e_i/(1 - h_ii)"),
    ("", "det(I_n + XX') = det(I_k + X'X)"),
    ("", "det(W + XX') = det(W) det(I + X'W^-1 X)"),
    ("", "det(I + H) = 2^k"),
    ("", "sum_i (e_i + h_ii e_i/(1 - h_ii))^2 = sum_i (e_i/(1 - h_ii))^2"),
    ("", "||y - X beta||^2 >= D"),
    ("X: n x k, any rank", "tr(XX^+) = rank(X'X)"),
    (SVD, "det(X'X) = det(L)^2"),
    ("", "h_ii >= 0"),
    ("", "I - H >= 0"),
    ("", "D/sigma^2 ~ chi^2_{n-p-1}"),
    ("", "e ~ N(0, sigma^2 (I - H))"),
    ("", r"\hat\beta \perp D"),
    ("X: n x k, any rank", "X'X X^+ = X'"),
    ("X: n x k, any rank", "X (X'X)^+ X'X = X"),
    ("W: n x n, diagonal, positive definite", "sum_i W_ii e_i^2 = e'We"),
    (
        "A: k x n; assume A X = I",
        "Var(Ay) - Var(betahat) = sigma^2 (A - (X'X)^-1 X')(A - (X'X)^-1 X')'",
    ),
    ("assume H 1_n = 1_n", "sum_i e_i = 0"),
    (WOODBURY, "(A + UBV)^-1 = A^-1 - A^-1 U (B^-1 + V A^-1 U)^-1 V A^-1"),
    (QR, "betahat = R^-1 Q'y"),
    (
        "A: n x n, invertible; u, v: n vector",
        "(A + uv')^-1 = A^-1 - A^-1 uv'A^-1/(1 + v'A^-1 u)",
    ),
    ("a, b, f, g: scalar", "[a, b; f, g]^-1 = [g, -b; -f, a]/(ag - bf)"),
    (QR, "H = QQ'"),
    (SVD, "betahat = V L^-1 U'y"),
    (SVD, "(X'X + lambda I)^-1 X'y = V (L^2 + lambda I)^-1 L U'y"),
    (GENERAL, "Var((X'V^-1 X)^-1 X'V^-1 y) = sigma^2 (X'V^-1 X)^-1"),
    (RESTRICTED, "||y - Xb||^2 - D = (C betahat - d)'(C (X'X)^-1 C')^-1 (C betahat - d)"),
    (BLOCKS, "Z (Z'Z)^-1 Z' = I - M_1 + M_1 X_2 (X_2'M_1 X_2)^-1 X_2'M_1"),
    (BLOCKS, "Z (Z'Z)^-1 Z' X_1 = X_1"),
    (LINE, "(Z'Z)^-1 Z'y = [ybar - xbar S_xy/S_xx; S_xy/S_xx]"),
    (LINE, "det(Z'Z) = n S_xx"),
    (LINE, "Var(S_xy/S_xx) = sigma^2/S_xx"),
]

NOT_TRUE = [
    ("", "HW", "WH"),
    ("", "tr(HWHW)", "tr(HW^2)"),
    ("", "sqrt((c'beta)^2)", "c'beta"),
    ("", "(-1)^n", "1"),
    ("", "sum_i e_i^3", "(sum_i e_i)^3"),
    ("", "sum_i e_i", "0"),
    ("", "E(1/D)", "1/E(D)"),
    ("", "det(W + H)", "det(W) + det(H)"),
    ("", "rank(W - H)", "tr(W - H)"),
    ("epsilon ~ (0, sigma^2 I)", "Var(D)", "2 sigma^4 (n - p - 1)"),
    ("Q: n x k, orthonormal", "QQ'", "I_n"),
    ("X: n x k, any rank", "X^+ X", "I_k"),
]


@pytest.mark.parametrize(("notation", "claim"), TRUE)
def test_is_proved(notation, claim):
    verdict = check_claim(claim, notation)
    assert (verdict.status, verdict.proved) == ("correct", True), verdict.message


@pytest.mark.parametrize(("declarations", "left", "right"), NOT_TRUE)
def test_is_not_proved(declarations, left, right):
    notation = Notation.parse(declarations)
    assert not proves(read(left, notation), read(right, notation), notation)


@pytest.mark.parametrize(
    ("notation", "claim", "reason"),
    [
        ("", "betahat ~ N(0, sigma^2 (X'X)^-1)", "mean"),
        ("", "e ~ N(0, sigma^2 I)", "variance"),
        ("", "D ~ N(sigma^2 (n - k), 2 sigma^4 (n - k))", "not normal"),
        ("", "D/sigma^2 ~ chi^2_n", "degrees"),
        ("", "D ~ chi^2_{n-k}", "idempotent"),
        ("", "y'Hy/sigma^2 ~ chi^2_k", "mean zero"),
        ("", "e and y are independent", "independent"),
        ("", "D >= y'y", "false"),
        ("epsilon ~ (0, sigma^2 I)", "betahat ~ N(beta, sigma^2 (X'X)^-1)", "normality"),
    ],
)
def test_false_claims_say_why(notation, claim, reason):
    verdict = check_claim(claim, notation)
    assert verdict.status == "incorrect"
    assert reason in verdict.message


def test_what_cannot_be_checked_is_not_passed():
    verdict = check_claim("c'(betahat - beta)/sqrt(D c'(X'X)^-1 c/(n - k)) ~ t_{n-k}")
    assert verdict.status == "incomplete"
    assert "could not be checked" in verdict.message


def test_what_is_only_tried_says_so():
    verdict = check_claim("h_ii <= 1")
    assert (verdict.status, verdict.proved) == ("correct", False)
    assert "not proved" in verdict.message
