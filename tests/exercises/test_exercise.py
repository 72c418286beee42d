import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

import lsqlab
from lsqlab import LsqlabError
from lsqlab.exercises import Exercise, in_process

MEAN = "E(betahat) = (X^T X)^-1 X^T E(Y)\n= (X^T X)^-1 X^T X beta\n= beta"
RESIDUAL = "E(e) = (I - H) E(Y)\n= (I - H) X beta\n= X beta - X beta\n= 0"
TWO_PROOFS = f"""
# Part a
kind: derivation

Show it.
## Goal: E(betahat) = beta
## Answer
{MEAN}
# Part b
kind: derivation

Show it.
## Goal: E(e) = 0
## Answer
{RESIDUAL}"""


def statuses(result):
    return " ".join(part.status if part.answered else "blank" for part in result.parts)


def test_every_kind_accepts_its_solution_after_a_trip_through_json(texts, sample):
    for name in texts:
        exercise = sample(name, 3)
        copy = Exercise.from_dict(json.loads(json.dumps(exercise.to_dict())))
        assert copy == exercise == pickle.loads(pickle.dumps(exercise))
        result = copy.check(exercise.solution, runner=in_process)
        assert (result.status, result.marks) == ("correct", exercise.marks)
        assert not any(part.answered for part in copy.check(copy.template).parts)


def test_checking_imports_nothing_heavy(texts, sample):
    bundle = [sample(name).to_dict() for name in texts if name != "write-residuals"]
    script = """
import json, sys
from lsqlab.exercises import Exercise, feedback_html
for exercise in map(Exercise.from_dict, json.load(sys.stdin)):
    assert exercise.check(exercise.solution).status == "correct"
    for part in exercise.parts:
        for wrong in part.wrong:
            assert "lsq-advice" in feedback_html(part.check(wrong.answer))
print(*sys.modules)"""
    command = [sys.executable, "-c", script]
    run = subprocess.run(command, input=json.dumps(bundle), stdout=-1, text=True, check=True)
    heavy = {"numpy", "scipy", "pandas", "sympy", "yaml", "jinja2", "markdown_it", "rich"}
    assert not heavy.intersection(run.stdout.split())


def test_the_statement_only_form_holds_no_answer_and_gives_no_verdict(texts, sample):
    for name in texts:
        exercise = sample(name)
        public = Exercise.from_dict(exercise.statement_only().to_dict())
        assert public.markdown() == exercise.markdown()
        for part, held in zip(exercise.parts, public.to_dict()["parts"], strict=True):
            secrets = "solution worked wrong hints value cases routes goals properties"
            assert not any(held.get(secret) for secret in secrets.split())
            for text in (part.solution, *(wrong.answer for wrong in part.wrong)):
                (found,) = public.check(text, part.label).parts
                assert (found.status, found.credit, found.advice) == ("incomplete", 0, "")
        with pytest.raises(LsqlabError, match="withheld"):
            _ = public.solution


def test_a_preview_points_at_what_cannot_be_read(sample):
    assert sample("fitted-variance").preview("sigma^2 (H").status == "invalid"
    assert "Line 2" in sample("residuals-orthogonal").preview("e = y - H y\n= (y").message
    assert r"\sigma" in sample("fitted-variance").preview("σ² H").read_as


def test_hints_come_one_at_a_time(sample):
    exercise = sample("fitted-variance")
    first, second = exercise.hints
    assert [exercise.hint() for _ in range(3)] == [first, second, second]
    assert sample("fitted-variance").hint() == exercise.hint(1) == first
    assert "trace" in sample("residual-maker").hint(part="(b)")


@pytest.mark.parametrize(
    ("answer", "status", "advice"),
    [
        ("Var(yhat) = σ² X (X'X)^-1 X'", "correct", ""),
        ("Var(H Y)", "incomplete", ""),
        ("Var(yhat) = sigma^2 (H + (I - H))", "incorrect", "That is the variance of"),
        (r"\sigma H^2", "incorrect", "A variance scales"),
        ("2 sigma H", "incorrect", ""),
        ("sigma^", "invalid", ""),
        ("H + " * 20_000, "invalid", ""),
    ],
    ids=lambda value: value[:30],
)
def test_expressions(sample, answer, status, advice):
    (found,) = sample("fitted-variance").check(answer).parts
    assert found.status == status
    assert found.advice.startswith(advice) and bool(found.advice) == bool(advice)


def test_a_simplification_must_be_simple(sample):
    part = sample("residual-maker").part("a")
    found = [part.check(text).status for text in ("M", "I - H", "M M", "M^3", "M^T M", "H H")]
    assert found == ["correct"] * 2 + ["incomplete"] * 3 + ["incorrect"]


def test_a_false_step_is_recognised_in_any_spelling(sample):
    exercise = sample("residuals-orthogonal")
    result = exercise.check("ŷᵀe = y'H(I − H)y = y'(H − H²)y\n\n= y'Hy − y'Hy = y'y − y'Hy = 0")
    assert (result.status, result.first_wrong_line, result.parts[0].typical) == ("incorrect", 3, 0)
    assert result.counterexample
    assert exercise.check("yhat^T e = y^T H y").parts[0].typical is None
    assert exercise.check("yhat^T e = 0").status == "incomplete"


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("(a) M\n(b) {b}", "correct correct blank"),
        ("My answers\nPart B: {b}\n\n**a)**\nI - H", "correct correct blank"),
        ("M\n(b) {b}\nc. It projects.", "correct correct incomplete"),
        ("M\n{b}\nIt projects.", "correct correct incomplete"),
        ("M\n\n{b}", "correct correct blank"),
        ("M\n{b}", "correct correct blank"),
        ("(b) {b}", "blank correct blank"),
        ("(a) {b}\n(b) M", "incorrect invalid blank"),
        ("M", "correct blank blank"),
        ("", "blank blank blank"),
    ],
)
def test_one_text_for_several_parts(sample, form, expected):
    exercise = sample("residual-maker")
    assert statuses(exercise.check(form.format(b=exercise.part("b").solution))) == expected


def test_an_unlabelled_mistake_goes_to_the_part_that_knows_it():
    exercise = lsqlab.exercise("estimator-distribution")
    result = exercise.check(exercise.part("b").wrong[0].answer)
    assert (statuses(result), result.parts[1].typical) == ("blank incorrect blank", 0)


def test_parts_by_name(sample):
    exercise = sample("residual-maker")
    result = exercise.check({"(A)": "M", "b": int(exercise.part("b").solution)})
    assert (result.status, result.marks, result.credit) == ("incomplete", 2, Fraction(1, 2))
    assert exercise.check("M", part="a").status == "correct"
    assert exercise.check(exercise.solution, part="b").status == "correct"
    assert exercise.check({"": exercise.solution}).status == "correct"
    with pytest.raises(LsqlabError, match="parts are a, b, c"):
        exercise.check({"d": "M"})


@pytest.mark.parametrize(
    ("text", "expected", "line"),
    [
        (f"{MEAN}\n\n{RESIDUAL}", "correct correct", None),
        (f"{RESIDUAL}\n\n{MEAN}", "correct correct", None),
        (f"{MEAN}\n{RESIDUAL}", "correct correct", None),
        (RESIDUAL, "blank correct", None),
        (f"(a) {MEAN}\n(b) {RESIDUAL.replace('beta - X', 'beta + X')}", "correct incorrect", 6),
        (f"{MEAN}\n\n{RESIDUAL.replace('beta - X', 'beta + X')}", "correct incorrect", 7),
        (f"{MEAN}\n{RESIDUAL.replace('beta - X', 'beta + X')}", "correct incorrect", 6),
        (
            f"(a) let M = I - H\n{MEAN}\n(b) {RESIDUAL.replace('(I - H)', 'M')}",
            "correct correct",
            None,
        ),
    ],
)
def test_several_derivations(made, text, expected, line):
    result = made("", TWO_PROOFS).variant().check(text)
    assert (statuses(result), result.first_wrong_line) == (expected, line)
