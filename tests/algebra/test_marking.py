"""Whether working shows a result, for each kind of goal. Lines are separated by ¶."""

from functools import partial

import pytest

from lsqlab import LsqlabError
from lsqlab.algebra import Task, check_derivation, check_steps, preview

ANY_RANK = "X: n x k, any rank; betahat: k vector, unknown; b: k vector"
LIKELIHOOD = """
sigmahat: positive, unknown
l(sigma) := -n/2 log(2 pi sigma^2) - D/(2 sigma^2)
"""
LINE = """
x: n vector
a, b: scalar
ahat, bhat: scalar, unknown
S(a, b) := sum_i (y_i - a - b x_i)^2
"""
CENTRED = "a := 1_n'Y/n; r := Y - a 1_n"
TASKS = {
    "idempotent": partial(Task, goals=("HH = H",)),
    "symmetric": partial(Task, goals=("H' = H",)),
    "trace": partial(Task, goals=("tr(H) = p + 1",)),
    "orthogonal": partial(Task, goals=("X'e = 0",)),
    "response": partial(Task, goals=("y'e = D",), facts=("yhat'e = 0",)),
    "assumed": partial(
        Task,
        goals=("(y - Xb)'(y - Xb) = y'y - b'X'y",),
        notation="X: n x k, any rank; b: k vector, unknown; assume X'Xb = X'y",
    ),
    "centred": partial(Task, goals=("a and r are independent",), notation=CENTRED),
    "uncorrelated": partial(Task, goals=("Cov(a, r) = 0",), notation=CENTRED),
    "inverse": partial(Task, goals=("(I + H)^-1 = I - H/2",), facts=("HH = H",)),
    "average": partial(
        Task,
        goals=("a'betahat = ybar", "a'(X'X)^-1 a = 1/n"),
        notation="assume H 1_n = 1_n; a := X'1_n/n",
    ),
    "reflected": partial(Task, goals=("Hz = yhat",), facts=("HH = H",), notation="z := yhat - e"),
    "refit": partial(Task, goals=("H yhat = yhat",), facts=("HH = H",)),
    "mirror": partial(
        Task,
        goals=("Pa = b",),
        notation="a, b: n vector; assume a'a = 1; assume b'b = 1; v := a - b; P := I - 2vv'/(v'v)",
    ),
    "total": partial(
        Task, goals=("tr(Var(yhat)) = sigma^2 k",), facts=("Var(yhat) = sigma^2 H", "tr(H) = k")
    ),
    "fitted": partial(
        Task,
        goals=("Q ~ chi^2_k",),
        facts=("HH = H", "tr(H) = k", "HX = X"),
        notation="Q := ||yhat - X beta||^2/sigma^2",
    ),
    "weighted": partial(Task, goals=("X'Wr = 0",), notation="b := (X'WX)^-1 X'Wy; r := y - Xb"),
    "complement": partial(Task, goals=("(I - H)(I - H) = I - H",), facts=("HH = H",)),
    "deviance": partial(Task, goals=("D = y'(I - H)y",), facts=("HH = H",)),
    "mean of D": partial(
        Task, goals=("E(D) = sigma^2 (n - k)",), facts=("tr(H) = k", "HX = X", "HH = H")
    ),
    "solve": partial(
        Task,
        goals=("betahat = (X'X)^-1 X'y",),
        given=("X'X betahat = X'y",),
        notation="betahat: k vector, unknown",
    ),
    "minimum": partial(
        Task,
        goals=("||y - Xb||^2 >= ||y - X betahat||^2",),
        given=("X'X betahat = X'y",),
        notation=ANY_RANK,
    ),
    "markov": partial(
        Task,
        goals=("Var(Ay) >= Var(betahat)",),
        facts=("Var(betahat) = sigma^2 (X'X)^-1",),
        notation="A: k x n; assume AX = I",
    ),
    "chi": partial(Task, goals=("D/sigma^2 ~ chi^2_{n-k}",)),
    "independent": partial(Task, goals=("betahat and e are independent",)),
    "contrast": partial(
        Task,
        goals=("c'betahat ~ N(c'beta, sigma^2 c'(X'X)^-1 c)",),
        facts=("betahat ~ N(beta, sigma^2 (X'X)^-1)",),
    ),
    "variance": partial(
        Task, goals=("sigmahat^2 = D/n",), given=("dl/d(sigma^2) = 0",), notation=LIKELIHOOD
    ),
    "line": partial(
        Task, goals=("ahat = ybar - bhat xbar",), given=("dS/da = 0", "dS/db = 0"), notation=LINE
    ),
}

SHOWN = [
    ("idempotent", "HH = X(X'X)^-1 X'X(X'X)^-1 X' = X(X'X)^-1 X' = H"),
    ("idempotent", "H^2 = X(X'X)^-1 (X'X)(X'X)^-1 X' = H"),
    ("idempotent", "HX = X(X'X)^-1 X'X = X ¶ HH = HX(X'X)^-1 X' = X(X'X)^-1 X' = H"),
    ("symmetric", "H' = (X(X'X)^-1 X')' = X((X'X)^-1)'X' = H"),
    ("symmetric", "H' = X((X'X)')^-1 X' = X(X'X)^-1 X' = H"),
    ("trace", "tr(H) = tr((X'X)^-1 X'X) = tr(I_k) = p + 1"),
    ("orthogonal", "X'e = X'y - X'X(X'X)^-1 X'y = X'y - X'y = 0"),
    ("orthogonal", "X'e = X'(I - H)y = (X' - X'H)y = 0"),
    ("response", "y'e = (yhat + e)'e = yhat'e + e'e = D"),
    ("assumed", "(y - Xb)'(y - Xb) = y'y - 2b'X'y + b'X'Xb = y'y - b'X'y"),
    ("uncorrelated", "Cov(r, a) = (I - 1_n 1_n'/n) Var(Y) 1_n/n = 0"),
    (
        "inverse",
        "(I + H)(I - H/2) = I + H/2 - HH/2 = I + H/2 - H/2 = I ¶ so (I + H)^-1 = I - H/2",
    ),
    ("centred", "Cov(r, a) = (I - 1_n 1_n'/n) Var(Y) 1_n/n = 0 ¶ a and r are independent"),
    ("uncorrelated", "Cov(a, r) = sigma^2 1_n'(I - 1_n 1_n'/n)/n = 0"),
    ("response", "yhat'y = y'HHy ¶ y'e = y'y - yhat'yhat ¶ y'e = D"),
    (
        "uncorrelated",
        "Cov(a, r) = Cov(a, Y) - Var(a) 1_n' = sigma^2 1_n'/n - sigma^2 1_n'/n = 0",
    ),
    ("refit", "H yhat = HHy = Hy = yhat"),
    ("mirror", "v'v = 2v'a ¶ Pa = a - v = b"),
    ("total", "sum_i Var(yhat_i) = sigma^2 sum_i h_ii = sigma^2 k"),
    ("fitted", "Q = epsilon'H epsilon/sigma^2 ¶ HH = H and tr(H) = k ¶ Q ~ chi^2_k"),
    ("idempotent", "LHS = X(X'X)^-1 X'X(X'X)^-1 X' = X(X'X)^-1 X' = RHS"),
    ("response", "y'e = yhat'e + e'e ¶ But yhat'e = 0 ¶ = e'e ¶ = D"),
    ("weighted", "X'WXb = X'Wy ¶ X'W(y - Xb) = 0 ¶ X'Wr = 0"),
    ("complement", "(I - H)(I - H) = I - 2H + HH = I - H"),
    ("deviance", "D = e'e = y'(I - H)'(I - H)y = y'(I - H)y"),
    (
        "mean of D",
        "E(D) = E(epsilon'(I - H)epsilon) = sigma^2 tr(I - H) = sigma^2 (n - k)",
    ),
    (
        "mean of D",
        "D = epsilon'(I - H)epsilon = tr((I - H) epsilon epsilon')"
        " ¶ E(D) = tr((I - H) E(epsilon epsilon')) = sigma^2 tr(I - H) = sigma^2 (n - k)",
    ),
    ("solve", "X'X betahat = X'y ¶ (X'X)^-1 X'X betahat = (X'X)^-1 X'y ¶ betahat = (X'X)^-1 X'y"),
    (
        "minimum",
        "||y - Xb||^2 = ||y - X betahat + X(betahat - b)||^2"
        " ¶ = ||y - X betahat||^2 + 2(betahat - b)'X'(y - X betahat) + ||X(betahat - b)||^2"
        " ¶ = ||y - X betahat||^2 + ||X(betahat - b)||^2 ¶ >= ||y - X betahat||^2",
    ),
    (
        "markov",
        "let B = A - (X'X)^-1 X' ¶ BX = 0"
        " ¶ Var(Ay) = sigma^2 AA' = sigma^2 (X'X)^-1 + sigma^2 BB' = Var(betahat) + sigma^2 BB'"
        " ¶ Var(Ay) >= Var(betahat)",
    ),
    (
        "chi",
        "D = epsilon'(I - H)epsilon ¶ (I - H)^2 = I - 2H + H^2 = I - H"
        " ¶ tr(I - H) = n - tr((X'X)^-1 X'X) = n - k ¶ D/sigma^2 ~ chi^2_{n-k}",
    ),
    (
        "independent",
        "Cov(betahat, e) = (X'X)^-1 X' Var(y) (I - H) = sigma^2 (X'X)^-1 X'(I - H) = 0"
        " ¶ betahat and e are independent",
    ),
    (
        "contrast",
        "E(c'betahat) = c'E(betahat) = c'beta ¶ Var(c'betahat) = c'Var(betahat)c"
        " ¶ c'betahat ~ N(c'beta, sigma^2 c'(X'X)^-1 c)",
    ),
    (
        "variance",
        "dl/d(sigma^2) = -n/(2 sigma^2) + D/(2 sigma^4)"
        " ¶ -n/(2 sigmahat^2) + D/(2 sigmahat^4) = 0 ¶ sigmahat^2 = D/n",
    ),
    ("variance", "dl/dsigma = -n/sigma + D/sigma^3 = 0 ¶ n sigma^2 = D ¶ sigma^2 = D/n"),
    (
        "line",
        "dS/da = -2 sum_i (y_i - a - b x_i) ¶ n ybar - n ahat - n bhat xbar = 0"
        " ¶ ahat = ybar - bhat xbar",
    ),
]

NOT_SHOWN = [
    ("idempotent", "HH = H"),
    ("idempotent", "HH = H^2 = 1 HH + 0 = H"),
    ("idempotent", "HH = X(X'X)^-1 X' = H"),
    ("idempotent", "HH = HHH = H"),
    ("idempotent", "(X'X)^-1 X'X = I ¶ HH = H"),
    ("idempotent", "HH - H = 0"),
    ("idempotent", "LHS = RHS"),
    ("idempotent", "let M = HH ¶ M = H"),
    ("orthogonal", "X'e = X'(y - X betahat) = 0"),
    ("idempotent", "HH = H'H = H"),
    ("fitted", "Q = epsilon'H epsilon/sigma^2 ¶ Q ~ chi^2_k"),
    ("reflected", "Hz = H(yhat - e) = yhat"),
    ("assumed", "(y - Xb)'(y - Xb) = ||y - Xb||^2 = y'y - b'X'y"),
    ("average", "H 1_n = 1_n ¶ a'betahat = ybar ¶ a'(X'X)^-1 a = 1/n"),
    ("trace", "tr(H) + n = k + n ¶ tr(H) = p + 1"),
    ("uncorrelated", "Cov(a, r) = y' - y' = 0"),
    ("idempotent", "HH - H = 0 ¶ 2HH = 2H ¶ HH = H"),
    ("trace", "2 tr(H) = 2p + 2 ¶ tr(H) = p + 1"),
    ("inverse", "(I + H)(I - H/2) = I ¶ (I + H)^-1 = I - H/2"),
    ("centred", "a = 1_n'Y/n ¶ r = Y - a 1_n ¶ a and r are independent"),
    ("centred", "Cov(a, r) = 0 ¶ a and r are independent"),
    ("idempotent", "HH = H' = H"),
    ("assumed", "X'Xb = X'y ¶ (y - Xb)'(y - Xb) = y'y - b'X'y"),
    ("symmetric", "H' = H"),
    ("symmetric", "H' = X(X'X)^-1 X' = H"),
    ("symmetric", "H' = (X(X'X)^-1 X')'"),
    ("trace", "tr(H) = tr(X(X'X)^-1 X') = p + 1"),
    ("trace", "tr(H) = tr(HH) = p + 1"),
    ("orthogonal", "X'e = X'(y - yhat) = 0"),
    ("deviance", "D = e'e = y'(I - H)y"),
    ("mean of D", "E(D) = E(e'e) = sigma^2 (n - k)"),
    ("solve", "betahat = (X'X)^-1 X'y"),
    ("solve", "X'X betahat = X'y ¶ betahat = (X'X)^-1 X'y"),
    ("minimum", "||y - Xb||^2 >= ||y - X betahat||^2"),
    ("minimum", "||y - Xb||^2 >= 0 ¶ ||y - Xb||^2 >= ||y - X betahat||^2"),
    ("markov", "Var(Ay) = sigma^2 AA' >= sigma^2 (X'X)^-1 = Var(betahat)"),
    ("chi", "D/sigma^2 ~ chi^2_{n-k}"),
    ("chi", "D = e'e ¶ D/sigma^2 ~ chi^2_{n-k}"),
    ("independent", "betahat and e are independent"),
    ("contrast", "c'betahat ~ N(c'beta, sigma^2 c'(X'X)^-1 c)"),
    ("variance", "sigmahat^2 = D/n"),
    ("variance", "dl/d(sigma^2) = 0 ¶ n sigmahat^2 = D ¶ sigmahat^2 = D/n"),
    ("line", "n ahat = n ybar - n bhat xbar ¶ ahat = ybar - bhat xbar"),
]


def marked(name, working):
    return check_derivation(working.split(" ¶ "), TASKS[name]())


@pytest.mark.parametrize(("name", "working"), SHOWN)
def test_honest_working_shows_the_result(name, working):
    marking = marked(name, working)
    assert (marking.status, marking.credit) == ("correct", 1), marking.message


@pytest.mark.parametrize(("name", "working"), NOT_SHOWN)
def test_true_lines_are_not_enough(name, working):
    marking = marked(name, working)
    assert marking.status == "incomplete", marking.message
    assert marking.credit <= 0.5


def test_the_valid_part_earns_credit():
    marking = marked("trace", "tr(H) = tr((X'X)^-1 X'X) ¶ = p")
    assert (marking.status, marking.first_wrong_line, marking.credit) == ("incorrect", 2, 0.5)


@pytest.mark.parametrize(
    "fields", [{"goals": ("HH = I",)}, {"goals": ("H = H",), "facts": ("H(",)}]
)
def test_a_bad_task_is_refused(fields):
    with pytest.raises(LsqlabError):
        Task(**fields)


def test_without_a_task_the_first_condition_is_given():
    lines = ["X'X betahat = X'y", "X'(y - X betahat) = 0", "X betahat = y"]
    assert check_steps(lines, "betahat: k vector, unknown").first_wrong_line == 3


def test_a_preview_leaves_the_size_of_a_bare_identity_open():
    [line] = preview("sigma^2 I")
    assert (line.verdict.status, line.verdict.read_as) == ("incomplete", r"\sigma^{2} I")


def test_an_aside_does_not_excuse_a_false_line():
    lines = ["y'e = yhat'e + e'e", "But yhat'e = 0", "= 2 e'e"]
    assert check_steps(lines).first_wrong_line == 3
