import json
import re

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import lsqlab
from lsqlab import LsqlabError
from lsqlab.exercises import SavedAnswers, feedback_html, in_process, markdown_html, offer
from lsqlab.exercises.terminal import print_result

MARKUP = r'<img src=x onerror="f()"> \(\href{u}{v}\) [bold]$x$' + "\x1b[2J"


def test_typed_text_stays_text(texts, sample, capsys):
    for name in texts:
        for answer in (MARKUP, f"def residuals(X, y): raise OSError({MARKUP!r})"):
            result = sample(name).check(answer, runner=in_process)
            html = feedback_html(result)
            assert "<img" not in html
            assert "href" not in re.sub(r'(?s)<(\w+) class="tex2jax_ignore.*?</\1>', "", html)
            print_result(result)
    assert "\x1b" not in capsys.readouterr().out


def test_the_first_false_line_is_marked_and_the_counterexample_typeset(sample):
    result = sample("residuals-orthogonal").check("e = y - H y\n= y\n= H y")
    html = feedback_html(result, lambda latex, display: f"<m>{latex}</m>")
    assert re.findall(r'lsq-first-wrong"><span class="lsq-number">(\d)', html) == ["2"]
    assert all(f"<m>{latex}</m>" in html for latex in result.counterexample.latex())
    assert r"\(" not in html


def test_markdown_keeps_mathematics_whole_and_html_as_text():
    assert markdown_html(r"*a* $x_1*y_1 < z*$ <b>") == (
        '<p><em>a</em> <span class="math">\\(x_1*y_1 &lt; z*\\)</span> &lt;b&gt;</p>\n'
    )


@pytest.fixture
def shell():
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    yield shell
    InteractiveShell.clear_instance()


def test_the_cell_magic_checks_the_variant_last_shown(shell, sample, samples):
    shell.run_line_magic("load_ext", "lsqlab")
    other = sample("slope-by-hand", 1).solution
    exercise = sample("slope-by-hand", 2)
    assert exercise.title in shell.display_formatter.format(exercise)[0]["text/markdown"]
    assert shell.run_cell_magic("answer", "slope-by-hand", exercise.solution).status == "correct"
    assert shell.run_cell_magic("answer", "slope-by-hand", other).status == "incorrect"
    line = f"{samples / 'residual-maker.md'} a --seed 4"
    result = shell.run_cell_magic("answer", line, "$I - H$\n")
    assert "lsq-correct" in shell.display_formatter.format(result)[0]["text/html"]
    offer("q1", exercise.statement_only())
    assert shell.run_cell_magic("answer", "q1", exercise.solution).status == "incomplete"
    with pytest.raises(UsageError, match="no exercise 'q2'"):
        shell.run_cell_magic("answer", "q2", "1")


ANSWER = {"exercise": "slope", "revision": "1a2b3c4d", "seed": 3, "parts": {"": "β̂"}}
FILE = {"format": "lsqlab-answers", "version": 1, "answers": [ANSWER]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_answers_are_read(encoding):
    (answer,) = SavedAnswers.from_json(
        json.dumps(FILE, ensure_ascii=False).encode(encoding)
    ).answers
    assert vars(answer) == {**ANSWER, "status": ""}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"%PDF\xff", "not a file of answers"),
        ("[" * 10**5, "not a file of answers"),
        ('{"cells": []}', "not a file of answers"),
        (json.dumps(FILE | {"version": 2}), "version 1, not 2"),
        (json.dumps(FILE | {"answers": {}}), "damaged"),
        (json.dumps(FILE | {"answers": [ANSWER, ANSWER | {"seed": -1}]}), "Answer 2"),
        (json.dumps(FILE | {"answers": [ANSWER | {"parts": {"a": 1}}]}), "Answer 1"),
    ],
    ids=range(7),
)
def test_damaged_saved_answers_are_refused(text, words):
    with pytest.raises(LsqlabError, match=words):
        SavedAnswers.from_json(text)


def test_asking_for_a_hint_keeps_the_variant_last_shown(shell):
    name = "f-from-two-deviances"
    second = lsqlab.exercise(name, seed=2)
    lsqlab.exercise(name).hint(1)
    assert shell.run_cell_magic("answer", name, second.solution).status == "correct"
    shell.display_formatter.format(lsqlab.exercise(name))
    assert shell.run_cell_magic("answer", name, second.solution).status == "incorrect"
