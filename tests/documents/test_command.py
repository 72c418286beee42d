"""``lsqlab verify``, as it is typed."""

import json
import re
import sys
from pathlib import Path

import pytest

from lsqlab.cli import main

MANUAL = Path(__file__).parents[2] / "docs" / "verify.md"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(arguments, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["lsqlab", "verify", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize(
    ("text", "usual", "strict"),
    [
        ("$HH = H$, $M = I - H$", 0, 0),
        ("$HH = I$", 1, 1),
        ("$C\\beta = d$", 0, 1),
        ("<!-- given --> $$C\\beta = d$$", 0, 0),
    ],
)
def test_exit_status(run, text, usual, strict):
    assert (run("a.md", a_md=text)[0], run("a.md --strict")[0]) == (usual, strict)


def test_json_lists_the_claims_of_every_file(run):
    _, output = run("a.md b.tex --json", a_md="$HH = H$", b_tex="\n$HH = I$ and $n = 5$")
    found = [
        [each[key] for key in ("file", "line", "text", "status")] for each in json.loads(output)
    ]
    assert found == [
        ["a.md", 1, "HH = H", "correct"],
        ["b.tex", 2, "HH = I", "incorrect"],
        ["b.tex", 2, "n = 5", "skipped"],
    ]


def test_a_notation_file_changes_the_verdicts(run):
    files = {"a_tex": r"$\mathrm{tr}(H) = p$", "mine_txt": "\ufeffX: n x p, full rank\r\n"}
    assert (run("a.tex", **files)[0], run("a.tex --strict --notation mine.txt")[0]) == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("lost.tex", "lost.tex"), ("a.md --notation bad.txt", "bad.txt: Line 1"), (".", "not a .tex")],
)
def test_unusable_input(run, arguments, message):
    status, output = run(arguments, a_md="", bad_txt="A: wide-ish")
    assert status == 2
    assert message in output


def test_a_file_without_claims_is_not_called_correct(run):
    assert run("a.md", a_md="")[1] == "No claims were found, so nothing was checked.\n"


def test_the_manuals_example(run):
    blocks = re.findall(r"```\w+\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    command, _, expected = blocks[1].partition("\n")
    assert run(command.removeprefix("$ lsqlab verify"), sheet_tex=blocks[0]) == (1, expected)
