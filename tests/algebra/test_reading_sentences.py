"""An answer is found in its sentence, and a remark beside it is never taken for it."""

import pytest

from lsqlab.algebra import compare

CASES = r"""
correct    sigma^2 H because Var(Y) = sigma^2 I
correct    The answer is sigma^2 H, since HH = H.
correct    Var(yhat) = sigma^2 H (since HH = H)
correct    sigma^2 H, as H is idempotent
correct    \sigma^2 H \text{ since } H^2 = H
correct    ε − e = Hε, so the variance is σ²H
correct    It is σ²H
correct    Since HH = H, Var(yhat) = σ²H
correct    Hence, σ²H
correct    σ²H. Only the fitted part varies.
correct    variance of the fitted values = σ²H
incorrect  H since Var(yhat) = sigma^2 H
incorrect  sigma^2 H = Var(yhat), so the answer is H
invalid    H, where Var(yhat) = sigma^2 H
invalid    sigma^2 H, where H = XX'
invalid    sigma^2 H if X'X = I
invalid    H or Var(yhat) = sigma^2 H
invalid    It is not sigma^2 H
invalid    It is H or it is sigma^2 H
invalid    sigma^2 H divided by n
invalid    sigma^2 H (since HH = H) + I
invalid    sigma^2 H since HH = H, so twice that
correct    The variance of $\hat y$ is $\sigma^2 H$.
correct    Var(yhat) is sigma^2 H
correct    I think it's sigma^2 H
correct    It is equal to sigma^2 H
correct    Final answer: sigma^2 H
correct    Solution: sigma^2 H
correct    Since HH = H we get sigma^2 H
correct    Because HH = H, it is sigma^2 H
correct    HH = H => Var(yhat) = sigma^2 H
correct    sigma^2 H (by idempotence)
correct    sigma^2 H as required
correct    sigma^2 H, which is singular
correct    sigma^2 H bc HH = H
correct    1. Var(yhat) = sigma^2 H
correct    The OLS fit has variance V = sigma^2 H
correct    Var(\hat y) &= \sigma^2 HH \quad \text{by linearity} \\ &= \sigma^2 H
correct    \begin{aligned} &\sigma^2 I \\ &\quad - \sigma^2 (I - H) \end{aligned}
correct    Var(\hat y) = \sigma^2 I + \\ \sigma^2 (H - I)
incorrect  H = Var(yhat)
incorrect  H bc Var(yhat) = sigma^2 H
invalid    H, Var(yhat) = sigma^2 H
invalid    H; Var(yhat) = sigma^2 H
invalid    0, Var(yhat) = sigma^2 H
invalid    H. Note that Var(yhat) = sigma^2 H
invalid    H. Note that the variance is sigma^2 H
invalid    H, and the variance = sigma^2 H
invalid    H due to Var(yhat) = sigma^2 H
invalid    H \quad Var(yhat) = sigma^2 H
invalid    Var(yhat) = sigma^2 H and Var(y) = sigma^2 I
invalid    I - A, A = sigma^2 H
invalid    sigma^2 H. Divided by the sample size.
invalid    \sigma^2 H \\ -\sigma^2 H
"""


@pytest.mark.parametrize(("status", "answer"), [r.split(None, 1) for r in CASES.split("\n") if r])
def test_verdict(status, answer):
    assert compare(answer, "sigma^2 H").status == status


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("Var(yhat)\n= H Var(y) H   by linearity\n= sigma^2 H", "correct"),
        ("sigma^2 H\nbecause HH = H", "correct"),
        ("Var(yhat) = sigma^2 H\nVar(y) = sigma^2 I", "invalid"),
        ("Var(yhat) = H Var(y) H because H' = H\n= sigma^2 I", "invalid"),
    ],
)
def test_answer_of_several_lines(answer, status):
    assert compare(answer, "sigma^2 H").status == status


@pytest.mark.parametrize("remark", [", I think", ", where H is the hat matrix"])
def test_words_that_cannot_be_dropped_are_named_as_the_trouble(remark):
    assert "Give the answer alone" in compare("sigma^2 H" + remark, "sigma^2 H").message
