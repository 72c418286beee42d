import shutil
from dataclasses import replace

import pytest

from lsqlab.algebra.verdict import Status
from lsqlab.exercises import KINDS, library
from lsqlab.exercises.auditing import audit
from lsqlab.exercises.catalogue import LIBRARY


def findings(*targets, variants=50):
    return [str(finding) for report in audit(targets, variants) for finding in report.findings]


@pytest.mark.parametrize("chapter", sorted(path.name for path in LIBRARY.glob("[0-9][0-9]")))
def test_the_library(chapter):
    assert findings(LIBRARY / chapter) == []


def test_the_library_has_no_stray_file_and_no_id_twice():
    sources = library()
    assert {"normal-equations", "estimator-distribution"} <= {source.id for source in sources}
    assert len({source.id for source in sources}) == len(sources)
    assert all(source.chapter for source in sources)


def test_the_manual_has_a_sound_example_of_each_kind(samples, sample, texts):
    assert findings(samples, variants=10) == []
    assert {part.kind for name in texts for part in sample(name).parts} == set(KINDS)


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "words"),
    [
        ("fitted-variance", "forbid: Var, Cov, E", "", "Find", "from the question"),
        ("fitted-variance", "Answer: sigma^2 H", "Answer: sigma^2 (H", "## Answer", ""),
        ("fitted-variance", "Answer: sigma^2 H", "Answer: Var(yhat)", "## Answer", "incomplete"),
        ("fitted-variance", "sigma^2 I", "sigma^2 H H", "H H\n", "wrong answer is correct"),
        ("fitted-variance", "sigma^2 I", "sigma^2 (I", "(I\n", "wrong answer is invalid"),
        ("fitted-variance", "sigma^2 I", "H sigma", "Wrong: sigma H", "not its own feedback"),
        ("fitted-variance", "of $Y$", "of $Y", "That is the", "never closed"),
        ("residual-maker", "symbols: 1", "", "Simplify", "M^T M M"),
        ("residuals-orthogonal", "(H - H) y", "(H + H) y", "(H + H)", "model answer is incorrect"),
        ("residuals-orthogonal", "y - X^T y", "y + X^T y", "y + X^T y", "route is incorrect"),
        ("residuals-orthogonal", "Goal: yhat^T e = 0", "Goal: y^T e = 0", "## Goal", ""),
        ("slope-by-hand", "Wrong: X^T y", "Wrong: betahat", "Wrong: betahat", "same answer"),
        ("leverage-one", "(0, 0, 0, 1)", "(0, 0, 1, 1)", "## Answer", "model answer is incorrect"),
        ("write-residuals", "lstsq, pinv", "qr", "import numpy", "without qr"),
    ],
)
def test_a_fault_is_found_at_its_line(edited, name, old, new, line, words):
    path = edited(name, old, new)
    number = path.read_text(encoding="utf-8").partition(line)[0].count("\n") + 1
    first = findings(path, variants=2)[0]
    assert first.startswith(f"{path}:{number}: ")
    assert words in first


def test_a_goal_that_needs_no_work_is_a_fault(made):
    body = "## Goal: H H = H\n## Facts: H H = H\n## Answer: H H = H"
    (report,) = audit([made("kind: derivation", body).path])
    assert not report.passed


def test_tests_that_a_constant_passes_are_a_fault(made):
    body = "## Answer\ndef f(x): return x - x\n## Tests\nf(1)  # one\nf(2)  # two"
    assert "corrupted answer is accepted" in findings(made("kind: code\nfunction: f", body).path)[0]


@pytest.mark.parametrize(
    ("name", "kind", "caught"),
    [
        ("residuals-orthogonal", "derivation", ["bare goal", "padding", "restated", "corrupted"]),
        ("fitted-variance", "expression", ["restated", "corrupted"]),
        ("slope-by-hand", "number", ["restated", "corrupted"]),
        ("leverage-one", "example", ["restated", "No corruption"]),
        ("unbiased-needs", "choice", ["Every option", "corrupted"]),
    ],
)
def test_a_checker_that_accepts_anything_is_caught(monkeypatch, edited, name, kind, caught):
    honest = KINDS[kind]._judge

    def lenient(*arguments):
        return replace(honest(*arguments), status=Status.CORRECT)

    monkeypatch.setattr(KINDS[kind], "_judge", lenient)
    found = "\n".join(findings(edited(name, "", "")))
    assert [words for words in caught if words not in found] == []


def test_missing_teaching_is_only_advice_outside_the_library(made):
    (report,) = audit([made("kind: number", "## Answer: 3").path])
    assert report.passed
    assert len(report.findings) == 3


def test_an_id_used_twice_is_a_fault(samples, tmp_path):
    shutil.copy(samples / "unbiased-needs.md", tmp_path)
    assert "already taken" in findings(samples / "unbiased-needs.md", tmp_path)[0]
