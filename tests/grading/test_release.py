import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from typer.testing import CliRunner

from lsqlab.cli import application
from lsqlab.errors import LsqlabError
from lsqlab.grading.assignment import load_assignment
from lsqlab.grading.paper import Paper, unpack
from lsqlab.grading.release import release


@pytest.fixture(scope="module")
def released(course, tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    release(course.assignment, out, students=["s1"], gradescope=True)
    return out


def packed(book):
    return re.search(r'Paper\(student_id, "(.*)"\)', book.cells[2].source)[1]


def test_the_students_files_hold_no_answer(course, released):
    nbformat.validate(book := nbformat.read(released / "students/set-1.ipynb", 4))
    data = unpack(packed(book))
    sheet = (released / "students/set-1.html").read_text()
    visible = "".join(cell.source for cell in book.cells).replace(packed(book), "")
    for question in course.assignment.questions:
        for seed, variant in zip(question.seeds, data[question.id], strict=True):
            everything = json.dumps([variant, visible, sheet])
            for part in question.source.variant(seed).parts:
                secrets = [part.solution, part.worked, *(w.feedback for w in part.wrong)]
                assert not [s for s in secrets if len(s) > 4 and json.dumps(s)[1:-1] in everything]
    assert "Linearity does the work" in (released / "instructor/solutions.html").read_text()
    assert 'display="block"' in (released / "instructor/solutions.html").read_text()


def test_a_student_sees_the_numbers_that_are_marked(course, released):
    questions = packed(nbformat.read(released / "students/set-1.ipynb", 4))
    line = course.assignment.questions[1]
    seen = {name: Paper(name, questions).show(line.id).markdown() for name in ("s1", " S1", "s2")}
    assert (
        seen["s1"] == seen[" S1"] == line.source.variant(line.seed("s1")).markdown() != seen["s2"]
    )
    with pytest.raises(LsqlabError, match="Type your identifier"):
        Paper(" ", questions)


def test_the_self_check_reads_answers_without_judging_them(course):
    def shown(answers):
        with capture_output() as output:
            for cell in course.notebook("s1", answers)["cells"]:
                if cell["cell_type"] == "code":
                    InteractiveShell.instance().run_cell("".join(cell["source"])).raise_error()
        return output.stdout + "".join(item.data["text/plain"] for item in output.outputs)

    try:
        right, wrong, unreadable = (
            shown({}),
            shown({"Q1": "c^T c", "Q2a": "9"}),
            shown({"Q1": "(c"}),
        )
    finally:
        InteractiveShell.clear_instance()
    assert right.count("read:") == wrong.count("read:") == unreadable.count("read:") + 1 > 3
    assert "invalid" in unreadable and not re.search(r"correct:", right + wrong)


def test_the_instructors_notebook_earns_every_automatic_mark(course, released, tmp_path):
    row = course.grade(released / "instructor/solutions.ipynb", tmp_path)["model"]
    assert (row["so far"], row["Q6"]) == ("14", "not marked")


def test_gradescopes_scripts_run_on_its_layout(course, released, tmp_path):
    zipfile.ZipFile(released / "instructor/autograder.zip").extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    book = course.notebook("s1", {"Q1": "c^T c", "Q6": "Prose."})
    users = {"users": [{"email": "s1@example.org", "id": 1, "name": "Student 01"}]}
    course.write(tmp_path, {"submission/a.ipynb": book, "submission_metadata.json": users})
    for script in ("source/setup.sh", "run_autograder"):
        settings = os.environ | {"PYTHON": sys.executable}
        subprocess.run(["bash", tmp_path / script], cwd=tmp_path, env=settings, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert [test.get("score") for test in results["tests"]] == [0, 2, 1, 4, 1, 4, None]
    assert (results["score"], sum(test["max_score"] for test in results["tests"])) == (12, 16)
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert results["output"] == "Answers found: Q1, Q2a, Q2b, Q3, Q4, Q5, Q6."


def test_an_exercise_that_fails_its_audit_is_not_handed_out(course, tmp_path):
    text = course.assignment.questions[4].source.path.read_text()
    (tmp_path / "bad.md").write_text(text.replace("X^T E(Y)", "X^T Y"))
    (tmp_path / "a.yml").write_text("questions: [bad.md]")
    done = CliRunner().invoke(application(), ["assign", str(tmp_path / "a.yml")])
    assert (done.exit_code, "bad.md" in done.output) == (1, True)
    assert not (tmp_path / "release").exists()


@pytest.mark.parametrize(
    "questions",
    [
        "\n- normal-equations: 1.5",
        "\n  normal-equations: 1,5",
        "\n- Exercise: normal-equations\n  marks: '1.50'",
    ],
)
def test_ways_to_list_a_question(tmp_path, questions):
    (tmp_path / "a.yml").write_bytes(f"Title: 2027\r\nquestions:{questions}".encode("utf-8-sig"))
    assignment = load_assignment(tmp_path / "a.yml")
    assert (assignment.title, assignment.marks) == ("2027", 1.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a title and questions"),
        ("questions: [", "line 1"),
        ("format: 1\ntitle: MA2: Sheet 2", "line 2 .* quotes round a title"),
        ("questions:\n\t- normal-equations", "line 2 .* not tabs"),
        ("question: []", "did you mean questions"),
        ("format: 2", "reads format 1"),
        ("variants: 0", "from 1 to"),
        ("questions: [normal-equation]", "question 1: .*normal-equations"),
        ("questions: [normal-equations: -1]", "'-1' is not a mark"),
        ("questions: [normal-equations: 0]", "above 0"),
        ("questions: [normal-equations, normal-equations]", "question 2: .* set twice"),
        ("questions: [a]\nquestions: [b]", "repeated"),
    ],
)
def test_a_faulty_assignment_file_is_explained(tmp_path, text, message):
    (tmp_path / "a.yml").write_text(text)
    with pytest.raises(LsqlabError, match=message):
        load_assignment(tmp_path / "a.yml")


def test_a_sheet_is_not_made_for_a_mistyped_student(tmp_path):
    (tmp_path / "class.csv").write_text("Username\ns01\n")
    (tmp_path / "a.yml").write_text("roster: class.csv\nquestions: [normal-equations]")
    result = CliRunner().invoke(application(), ["assign", str(tmp_path / "a.yml"), "--student=s1"])
    assert "has no student s1" in str(result.exception)
    assert not (tmp_path / "release").exists()


def test_an_edition_follows_the_rounding_but_not_our_own_wording(tmp_path, monkeypatch):
    def stamp(name, rule):
        (tmp_path / name).mkdir()
        (tmp_path / name / "q.md").write_text(
            f"---\nformat: 1\ntitle: Q\nkind: number\ndifficulty: routine\nround: {rule}\n---\n"
            "Find a third of {{a}}.\n## Variables\na: 1..9\n## Answer: a/3\n"
        )
        (tmp_path / name / "assignment.yml").write_text("questions: [q.md]")
        return load_assignment(tmp_path / name).questions[0].stamp

    first = stamp("first", "2 decimals")
    monkeypatch.setattr("lsqlab.exercises.kinds.number._request", lambda true: "Give 1 number")
    assert stamp("reworded", "2 decimals") == first != stamp("finer", "3 decimals")
