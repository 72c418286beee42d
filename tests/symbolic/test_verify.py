"""A corrupted step is caught, and named."""

from dataclasses import replace

import pytest
import sympy as sp

from lsqlab.algebra import build
from lsqlab.symbolic import StepError
from lsqlab.symbolic.sheet import Sheet


def with_step(derivation, number, step):
    steps = derivation.steps
    return replace(derivation, steps=(*steps[: number - 1], step, *steps[number:]))


def corrupted(step):
    """The step with a slip that makes it false, whatever it says."""
    if step.relation == "independent":
        return replace(step, right=step.left)
    if step.relation == "~":
        *first, last = step.right.args
        return replace(step, right=step.right.func(*first, 2 * last))
    if step.relation != "=":
        return replace(step, relation="<=")
    if not isinstance(step.right, sp.MatrixExpr):
        return replace(step, right=step.right + 1)
    rows, cols = (step.vocabulary.leaf(build.ones(side)) for side in step.claim.left.shape)
    ones = rows * cols.T if cols.is_Matrix else rows
    return replace(step, right=sp.MatAdd(step.right, ones))


def test_every_step_is_checked(derivation):
    for number, step in enumerate(derivation.steps, 1):
        with pytest.raises(StepError, match=f"step {number} ") as caught:
            with_step(derivation, number, corrupted(step)).verify()
        assert (caught.value.number, caught.value.verdict.status) == (number, "incorrect")


def test_the_error_gives_the_reason_and_a_counterexample(derived):
    d = derived("estimator_variance")
    sigma = sp.Symbol("sigma", positive=True)
    wrong = with_step(d, 4, replace(d.steps[3], right=d.result.subs(sigma**2, sigma)))
    with pytest.raises(StepError, match=r"(?s)step 4 \(Cancel.*With .*σ = "):
        wrong.verify()
    for show in (str, type(wrong)._repr_markdown_):
        with pytest.raises(StepError):
            show(wrong)


def test_a_condition_is_not_taken_on_trust(derived):
    """Xβ̂ = y implies the normal equations, but is not what the derivative gives."""
    d = derived("normal_equations")
    X, betahat = d.result.lhs.args[-2:]
    wrong = replace(d.steps[-1], left=X * betahat, right=d.result.rhs.args[-1])
    with pytest.raises(StepError, match=f"step {len(d.steps)} "):
        with_step(d, len(d.steps), wrong).verify()


def test_an_inequality_is_tied_to_the_line_before(derived):
    d = derived("minimum")
    wrong = replace(d.steps[-1], through=d.steps[-1].through + 1)
    with pytest.raises(StepError):
        with_step(d, len(d.steps), wrong).verify()


@pytest.mark.parametrize(
    ("right", "message"),
    [(sp.Integer(1), "one side is"), (sp.Symbol("stranger"), "not in this derivation's notation")],
)
def test_nonsense_is_named(derived, right, message):
    d = derived("estimator_mean")
    with pytest.raises(StepError, match=f"step 2 .*{message}"):
        with_step(d, 2, replace(d.steps[1], right=right)).verify()


def test_a_false_reason_fails_a_true_step():
    s = Sheet("Right for the wrong reason")
    s.start("H X")
    s.use("Suppose that $H = I$.")
    assert repr(s.steps[0]) == "H X = X"
    with pytest.raises(StepError, match="step 1 "):
        s.done().verify()


def test_sympy_is_not_believed():
    """SymPy cancels the inverse of XXᵀ, which has none."""
    s = Sheet("A singular matrix")
    s.start("X X' (X X')^-1")
    s.then("Cancel.", lambda expr: expr.doit())
    assert s.now.is_Identity
    with pytest.raises(StepError, match="singular"):
        s.done().verify()
