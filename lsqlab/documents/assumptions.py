"""What notes often take for granted. A false claim is judged again under each of these."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from lsqlab.documents.trials import Trial


class Assumption(NamedTuple):
    """Some notation `lines`, and what they say in `words`.

    They are tried only on a claim that uses the name `about`, and none of the letters `never`.
    If they would hide a usual slip, the document must first have a formula that matches `sign`.
    """

    words: str
    lines: str
    about: str = ""
    sign: str = ""
    never: str = ""


def _estimator(formula: str) -> str:
    return f"betahat := {formula} y; H := X {formula}; yhat := X betahat"


def _errors(variance: str) -> str:
    return f"epsilon ~ N(0, {variance})"


_WEIGHTED = _estimator("(X'WX)^-1 X'W")
_GENERALISED = _estimator("(X'W^-1 X)^-1 X'W^-1")
_WEIGHTS = "W: n x n, diagonal, positive definite; w_i := W_ii"
_VARIANCES = {"σ²W⁻¹": "sigma^2 W^-1", "W⁻¹": "W^-1", "σ²W": "sigma^2 W", "W": "W"}

INTERCEPT = Assumption("X has an intercept: a first column of ones", "assume X[:, 0] = 1_n")
LINE = Assumption(
    "the model is a straight line: X = [1 x]", "x: n vector; X := [1 x], full rank", never="pk"
)
SUPPLYING = (
    LINE,
    Assumption(
        "x₀ is a new point, with its own error ε₀",
        "x_0: cols(X) vector; epsilon_0 ~ N(0, sigma^2)",
    ),
    Assumption("a has an entry for each coefficient", "a: cols(X) vector", "a"),
    Assumption("a has n entries", "a: n vector", "a"),
)
"""These give a meaning to names that notes often use without a declaration."""
ESTIMATORS = (
    Assumption("β̂ is the weighted estimator", _WEIGHTED, "W"),
    Assumption("β̂ is the estimator with weights W⁻¹", _GENERALISED, "W"),
    Assumption("β̂ is the ridge estimator", _estimator("(X'X + lambda I)^-1 X'"), "lambda"),
)
ASSUMPTIONS = (
    INTERCEPT,
    LINE,
    Assumption("xᵢ is a row", "x_i := X[i, :]", "x"),
    Assumption("xⱼ is a column of X", "x_j := X[:, j]", "x"),
    Assumption("eᵢ is a unit vector", "e_i := (I_n)[:, i]", "e"),
    Assumption("eⱼ is a unit vector", "e_j := (I_k)[:, j]", "e"),
    Assumption("c has n entries", "c: n vector", "c"),
    Assumption("W is diagonal", _WEIGHTS, "W"),
    *(Assumption(f"Var(ε) = {name}", _errors(text), "W") for name, text in _VARIANCES.items()),
    *ESTIMATORS,
    *(
        Assumption(
            f"β̂ is the weighted estimator and Var(ε) = {name}",
            f"{_WEIGHTED if '⁻' in name else _GENERALISED}; {_errors(text)}",
            "W",
        )
        for name, text in _VARIANCES.items()
    ),
    Assumption(
        "β̂ is the weighted estimator, W is diagonal and Var(ε) = σ²W⁻¹",
        f"{_WEIGHTED}; {_WEIGHTS}; {_errors('sigma^2 W^-1')}",
        "W",
    ),
    Assumption(
        "X has p columns, not p + 1",
        "X: n x p, full rank",
        sign=r"n(\\times|×)p(?![+\w])|\\beta\\in.*R\^p(?!\+)",
    ),
    Assumption(
        "e stands for the errors, not the residuals",
        "e := epsilon",
        "e",
        sign=r"^[yY](_i)?=.*\\beta\+e(_i)?\W*$",
    ),
)


def announced(formula: str) -> Iterator[Assumption]:
    """The assumptions that a formula is a sign of."""
    letters = re.sub(r"\\(math[a-z]+|bm|bf|boldsymbol)\b|[{}\s]", "", formula[:300])
    return (each for each in ASSUMPTIONS if each.sign and re.search(each.sign, letters))


def variants(
    trial: Trial, assumptions: Collection[Assumption], signed: Collection[Assumption] = ()
) -> Iterator[tuple[str, Trial]]:
    """The claim under each assumption that could bear on it, with that assumption in words."""
    for each in assumptions:
        about = not each.about or not trial.written.isdisjoint([each.about, each.about.lower()])
        tried = about and trial.written.isdisjoint(each.never) and (not each.sign or each in signed)
        if tried and (variant := trial.under(each.lines)):
            yield each.words, variant


def conventions(trial: Trial) -> Iterator[tuple[str, Trial]]:
    """The claim as its author may have meant it, with that meaning in words."""
    if (distinct := trial.for_distinct_indices()).unequal:
        yield " and ".join(f"{a} ≠ {b}" for a, b in distinct.unequal), distinct
    if re.search(r"\\partial|\\nabla|∂|∇", trial.left):
        yield "derivatives are laid out as rows", replace(trial, left=f"({trial.left})'")
    if inside := re.fullmatch(r"\\sigma\^\{?2\}?\s*(\\left)?\\\{(.*?)(\\right)?\\\}", trial.left):
        yield "σ²{…} stands for a variance", replace(trial, left=f"Var({inside[2]})")
    if trial.sign in ("<", ">"):
        weak = replace(trial, sign="≤" if trial.sign == "<" else "≥")
        yield "the cases of equality are left out", weak
