import io
import json
import re
import shlex
import sys

import nbformat
import pytest

from lsqlab.cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["lsqlab", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def test_the_first_exercise_in_five_minutes(run, manual, texts, tmp_path):
    path = tmp_path / "mine" / "fitted-variance.md"
    path.parent.mkdir()
    path.write_text(texts["fitted-variance"], encoding="utf-8")
    steps = re.findall(r"(?m)^\$ lsqlab (.*)\n(.*)", manual)
    results = [run(*shlex.split(command)) for command, _ in steps]
    assert [code for code, _ in results] == [0, 0, 1]
    assert all(shown in output for (_, shown), (_, output) in zip(steps, results, strict=True))
    path.write_text(re.sub("forbid.*\n", "", texts["fitted-variance"]), encoding="utf-8")
    code, output = run("audit", "mine")
    assert code == 1
    assert "fitted-variance.md:8: A formula from the question" in output


def test_an_answer_is_an_argument_a_file_or_standard_input(run, samples, tmp_path):
    path = samples / "fitted-variance.md"
    (tmp_path / "answer.txt").write_bytes("\ufeffσ² H\r\n".encode())
    assert run("check", path, "answer.txt")[0] == 0
    assert run("check", path, "-(-sigma^2 H)")[0] == 0
    assert run("check", path, "-sigma^2 H")[0] == 1
    assert run("check", path, stdin="sigma^2 H\n")[0] == 0
    assert run("check", path, "-", stdin="sigma H")[0] == 1
    assert run("check", path, "sigma^2 (H")[0] == 2


def test_the_question_a_hint_and_the_solution_are_shown(run, samples):
    path = samples / "residual-maker.md"
    assert "Find the trace" in run("check", path)[1]
    assert "number of coefficients" in run("check", path, "--part", "b", "--hint", 1)[1]
    assert "$MX = 0$" in run("check", path, "--solution")[1]
    assert run("check", path, "--seed", 1) != run("check", path, "--seed", 2)


def test_the_first_false_line_is_marked(run, samples):
    _, output = run("check", samples / "residuals-orthogonal.md", "e = y - H y\n= y")
    assert "1 ✓ e = y - H y" in output
    assert "2 ✗ = y" in output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("check nonesuch 1", "no exercise 'nonesuch'"),
        ("check {}/leverage-one.md answr.txt", "no file answr.txt"),
        ("check {}/leverage-one.md --hnit", "no option --hnit"),
        ("check {}/leverage-one.md 1 --part b", "not in parts"),
        ("audit .", "no exercise files"),
        ("audit some/where", "no folder"),
        ("exercises --kind proof", "no kind 'proof'"),
        ("exercises --chapter 99 --workbook w.ipynb", "No exercise matches"),
    ],
)
def test_unusable_input_gets_a_message(run, samples, arguments, words):
    code, output = run(*arguments.format(samples).split())
    assert code == 2
    assert words in output


def test_listing_and_filtering(run, samples):
    def ids(*options):
        return [row["id"] for row in json.loads(run("exercises", samples, "--json", *options)[1])]

    assert ids("--kind", "number", "--difficulty", "Standard") == ["residual-maker"]
    assert ids("--search", "LEVERAGE point") == ["leverage-one"]
    assert "8 exercises" in run("exercises", samples)[1]


def test_a_workbook_holds_no_solution_and_overwrites_nothing(run, samples, sample, texts, tmp_path):
    assert run("exercises", samples, "--workbook", "w.ipynb", "--seed", 4)[0] == 0
    notebook = nbformat.read(tmp_path / "w.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for name in texts:
        exercise = sample(name, 4)
        assert exercise.markdown() in text
        assert not any(part.worked[:30] in text for part in exercise.parts)
    assert "slope-by-hand.md --seed 4\n" in text
    (tmp_path / "w.ipynb").write_text("my work")
    assert run("exercises", samples, "--workbook", "w.ipynb")[0] == 2
    assert (tmp_path / "w.ipynb").read_text() == "my work"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check normal-equations sigma^2 H", 'Put the answer in "quotation marks"'),
        ("fit data.csv y /home/me x", 'Put the formula in "quotation marks"'),
        ("check normal-equations H --sed 3", "There is no option --sed."),
        ("check estimator-distribution --part z", "Its parts are a, b, c."),
    ],
)
def test_a_slip_on_the_command_line_is_named(run, line, message):
    code, output = run(*line.split())
    assert code == 2
    assert message in output


def test_one_part_of_a_question_is_shown(run):
    _, output = run("check", "estimator-distribution", "--part", "b")
    assert "**(b)**" in output
    assert "**(a)**" not in output
