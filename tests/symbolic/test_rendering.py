"""What is shown is what was checked, fits a page, and is the same every time."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from lsqlab import symbolic
from lsqlab.algebra import DEFAULT, compare
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import read
from lsqlab.symbolic import rendering
from lsqlab.symbolic.sheet import Sheet
from lsqlab.symbolic.unicode import unicode
from lsqlab.symbolic.vocabulary import Vocabulary

DISPLAY = re.compile(r"\$\$\n(.*?)\n\$\$", re.DOTALL)


def test_markdown_shows_each_reason_and_formula(derivation):
    markdown = derivation._repr_markdown_()
    displays = DISPLAY.findall(markdown)
    for step, display in zip(derivation.steps, displays, strict=True):
        joined = re.sub(r"\\(begin|end)\{aligned\}|\\qquad \{\}|\\\\\n|&|\s", "", display)
        left = rendering.typeset(step.claim.left).replace(" ", "")
        assert step.latex.replace(" ", "") in (joined, left + joined)
        assert step.reason in markdown
    assert markdown.endswith("proved every step, for all sizes.*")


def test_text_fits_a_terminal(derivation):
    text = str(derivation)
    assert max(map(len, text.splitlines())) <= 80
    assert not set(text) & set("\\${}")


def test_a_long_sum_is_broken_between_terms(derived):
    widest = max(derived("gauss_markov").steps, key=lambda step: len(step.latex))
    assert "\\\\\n&\\qquad {}+ " in rendering.display(widest.claim)


def test_a_step_that_was_only_tried_is_owned_up_to():
    s = Sheet("Two facts")
    s.state("A projection.", "H H", "=", "H")
    s.state("Hadamard's inequality.", "det(W)", "<=", "prod_{i=1}^n W_{ii}")
    d = s.done()
    assert (d.verify(), d.proved) == (True, False)
    assert "step 2 at instances only, and proved the rest" in d._repr_markdown_()
    assert "rest" not in str(replace(d, steps=d.steps[1:]))


def test_output_does_not_depend_on_the_hash_seed(derived):
    script = (
        "from lsqlab import symbolic as s\n"
        "for name in filter(str.islower, s.__all__):\n"
        "    print([(step.reason, step.latex) for step in getattr(s, name)().steps])"
    )
    env = os.environ | {"PYTHONHASHSEED": "1", "PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], env=env, encoding="utf-8")
    here = (derived(name).steps for name in filter(str.islower, symbolic.__all__))
    assert output.splitlines() == [str([(s.reason, s.latex) for s in steps]) for steps in here]


@pytest.mark.parametrize(
    "text",
    [
        "y - X beta",
        "-(X'X + lambda I)^-1 X'y / (2 sigma^2)",
        "(c'beta) X c - 0.25 y",
        "(y'W y)^2 / (c'c) - tr(H W) det(X'X)",
        "sum_i sum_j x_{ij}^2 - (sum_i y_i)^2 / n",
        "(2 pi sigma^2)^(-n/2) exp(-D / 2) log(sigma)",
        "Cov(betahat, e) E(y) + Var(betahat) c",
        "W^-2 W^(1/2) pinv(X)' c",
        "0",
    ],
)
def test_the_converter_keeps_the_value(text):
    vocabulary = Vocabulary(DEFAULT)
    back = vocabulary.tree(vocabulary.sympy(read(text)))
    assert compare(latex(back), text).status == "correct"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("(X'X)^-1", "(Xᵀ X)⁻¹"),
        ("D / (n - p - 1)", "D/(n - p - 1)"),
        ("1 / (2 sigma^2)", "1/(2 σ²)"),
        ("sqrt(2 pi)", "√(2 π)"),
        ("sigma^(n/2)", "σ^(n/2)"),
        ("[[1, 2], [3, 4]]", "[1, 2; 3, 4]"),
    ],
)
def test_unicode(text, shown):
    assert unicode(latex(read(text))) == shown
