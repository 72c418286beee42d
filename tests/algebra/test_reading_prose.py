"""Prose in a derivation: what it claims, what it leaves alone, and when it is refused."""

import pytest

from lsqlab.algebra import Task, check_derivation, check_steps
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import read_lines


def rows(table):
    return [[cell.strip() for cell in row.split("|")] for row in table.strip().split("\n")]


def said(text):
    readings = read_lines(text.split(" // "))
    assert [reading.error for reading in readings if reading.error] == []
    return sorted(latex(claim) for reading in readings for claim in reading.claims)


ADJECTIVES = """
X'X invertible so E(betahat) = beta       | E(betahat) = beta
X fixed so E(HY) = HE(Y)                  | E(HY) = HE(Y)
X non-random so E(HY) = HE(Y)             | E(HY) = HE(Y)
X full-rank, hence HX = X                 | HX = X
X'X nonsingular => HX = X                 | HX = X
H not invertible so det(H) = 0            | det(H) = 0
y'e a scalar so y'e = e'y                 | y'e = e'y
H symmetric so y'H' = y'H                 | H' = H // y'H' = y'H
I-H idempotent: D = y'(I-H)y              | (I-H)(I-H) = I-H // D = y'(I-H)y
H symm. and idem.                         | H' = H // HH = H
H is idempotent and symmetric             | H' = H // HH = H
H and W symmetric                         | H' = H // W' = W
H & W are symmetric                       | H' = H // W' = W
X'X pos def                               | X'X > 0
e orthogonal to X                         | e'X = 0
e and yhat uncorrelated                   | Cov(e, yhat) = 0
D = y'e // beta constant, so // = e'e     | D = y'e = e'e
D = y'e // H symmetric // = e'e           | D = y'e = e'e // H' = H
D = y'e // e'e after expanding            | D = y'e = e'e
D = y'e // e'e so D >= 0                  | D = y'e = e'e // D >= 0
"""
DEFINITIONS = """
Let A = X'X and c = X'y.                  | A := X'X // c := X'y
Let A = X'X, c = X'y, and W = I - H       | A := X'X // c := X'y // W := I - H
Write A = X'X; c = X'y                    | A := X'X // c := X'y
Put c = X'y                               | c := X'y
Let A = X'X, so c = X'y                   | A := X'X // c = X'y
Let A = X'X and D = y'y                   | A := X'X // D = y'y
Let X'Xc = 0, c = 0                       | X'Xc = 0 // c = 0
A betahat = c where A = X'X and c = X'y   | A := X'X // c := X'y // A betahat = c
y = BCy where B = X, C = X^+              | B := X // C := X^+ // y = B C y
y = Cy where C = XB and B = X^+           | B := X^+ // C := X B // y = C y
y = Cy // where C = XB // and B = X^+     | B := X^+ // C := X B // y = C y
e = My, where // M = I - H                | M := I - H // e = M y
e = My where M = I - H and MX = 0         | M := I - H // e = M y // M X = 0
"""
REASONS = """
y'e = e'y (scalar so = its transpose)     | y'e = e'y
y'e = e'y (y'e = its transpose)           | y'e = e'y
y'e = e'y (Y's uncorrelated)              | y'e = e'y
y'e = e'y (e_i's sum to 0)                | y'e = e'y
y'e = e'y (X fixed)                       | y'e = e'y
y'e = e'y (tr cyclic)                     | y'e = e'y
y'e = e'y (trace = sum of diagonal)       | y'e = e'y
y'e = e'y (cross terms = 0)               | y'e = e'y
y'e = e'y (mean = 0)                      | y'e = e'y
y'e = e'y (1x1)                           | y'e = e'y
Var(Y) = sigma^2 I (n × n)                | Var(Y) = sigma^2 I
y'e = e'y [H symmetric + idempotent]      | y'e = e'y // H' = H // HH = H
y'e = e'y (H's symmetric)                 | y'e = e'y // H' = H
y'e = e'y (HH = H + symmetry)             | y'e = e'y // HH = H
y'e = e'y (X fixed, HX = 2X)              | y'e = e'y // HX = 2X
y'e = e'y (by symmetry = 2e'e)            | y'e = e'y = 2e'e
"""
REFERENCES = """
Its mean and variance were found in (a) and (b). |
This proves (c).                          |
HX = X, see (a)-(c).                      | HX = X
By (2) HX = X                             | HX = X
From (1) and (2) HX = X                   | HX = X
By part (c) X'e = 0                       | X'e = 0
By Result 3.2 HX = X                      | HX = X
so (c) = (c)                              | c = c
jth entry of e is y_j - yhat_j            | the ith entry of e is y_j - yhat_j
"""


@pytest.mark.parametrize(
    ("typed", "plain"), rows(ADJECTIVES) + rows(DEFINITIONS) + rows(REASONS) + rows(REFERENCES)
)
def test_prose_claims_what_the_plain_lines_do(typed, plain):
    assert said(typed) == said(plain)


def test_a_named_term_starts_a_chain_of_its_own():
    *_, last = read_lines(["D = y'e", "cross term = 2 yhat'e = 0"])
    assert latex(last.claims[-1]) == said("2 yhat'e = 0")[0]
    assert [claim.relation for claim in last.claims] == ["none", "="]


@pytest.mark.parametrize(
    "false",
    [
        "W idempotent so HH = H",
        "W and H idempotent",
        "X(X'WX)^-1 X'W is symmetric and idempotent",
        "e and y uncorrelated",
        "X fixed so HX = 2X",
        "D = e'e (W idempotent)",
        "D = e'e (HH = 2H + symmetry)",
        "Let A = X'X and D = y'y",
        "By (2) HX = 2X",
    ],
)
def test_a_false_claim_in_prose_is_caught(false):
    assert check_steps([false]).status == "incorrect"


@pytest.mark.parametrize(
    "working",
    ["Let A = H and W = I_n\ntr(WH) = tr(H) = tr(HWH)", "tr(WH) = tr(H) = tr(HWH) where W = I_n"],
)
def test_a_name_that_is_redefined_does_not_show_the_goal(working):
    assert check_derivation(working, Task(("tr(WH) = tr(HWH)",))).status == "incomplete"


REFUSED = """
D = y'e // H wonky so HH = H              | next step or a remark
D = y'e // The cross term = 0             | Write out the term
so (2) HX = X                             | a label or a factor
D = e'e (1 + foo)                         | foo is not defined
D = X's since HX = X                      | s is not defined
D = e'e, which is D_0 - D                 | D₀ is not defined
E(bhat) = beta                            | Did you mean betahat?
X'X Bhat = X'y                            | Did you mean betahat?
X'X b = X'y                               | Did you mean beta or betahat?
dD/dB = 0                                 | Did you mean dbeta?
E(b^) = beta                              | as in betahat
E(uhat) = 0                               | The names are
E(eps_hat) = 0                            | The names are
"""


@pytest.mark.parametrize(("typed", "message"), rows(REFUSED))
def test_what_cannot_be_settled_is_refused_with_a_mend(typed, message):
    assert message in str(read_lines(typed.split(" // "))[-1].error)


def test_a_line_that_ends_in_a_pseudoinverse_does_not_run_on():
    assert said("B = X^+ // BX = I") == said("B = pinv(X) // BX = I")
