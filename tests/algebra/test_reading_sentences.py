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
"""


@pytest.mark.parametrize(("status", "answer"), [r.split(None, 1) for r in CASES.split("\n") if r])
def test_verdict(status, answer):
    assert compare(answer, "sigma^2 H").status == status
