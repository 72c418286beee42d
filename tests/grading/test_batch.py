import json
import os
import re
import subprocess
import sys
import time
import zipfile

import nbformat
import pytest

from lsqlab.errors import LsqlabError
from lsqlab.exercises import SavedAnswer, SavedAnswers
from lsqlab.grading.batch import grade
from lsqlab.grading.running import Isolation
from lsqlab.grading.typeset import mathml

SLIP = "E(betahat) = (X^T X)^-1 X^T E(Y)\n= (X^T X)^-1 X^T X beta\n= 2 beta"
MARKUP = "<script>alert(1)</script>"


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and "unfinished" not in str(path)]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, book in files.items():
            archive.writestr(name, json.dumps(book))
    return path


def test_identifiers_in_doubt_hold_marks_that_depend_on_them(course, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("ID\n" + "\n".join(f"s{i}" for i in range(1, 7)))
    retyped = json.dumps(course.notebook("s4")).replace('\\"s4\\"', '\\"x4\\"').encode()
    files = {
        "s1.ipynb": course.notebook("s1"),
        "s2.ipynb": course.notebook("s1"),
        "s3.ipynb": course.notebook("x3"),
        "s4.ipynb": retyped,
        "s5.ipynb": course.notebook("x5", {"Q2a": "1234"}),
    }
    rows = course.grade(course.write(tmp_path / "in", files), tmp_path / "out", roster=roster)
    assert {
        name: (row["Q1"], row["Q2"], "identifier" in row["notes"]) for name, row in rows.items()
    } == {
        "s1": ("2", "3", False),
        "s2": ("2", "not marked", True),
        "s3": ("2", "3", True),
        "s4": ("2", "3", True),
        "s5": ("2", "not marked", True),
        "s6": ("not submitted", "not submitted", False),
    }


def test_a_notebook_with_other_numbers_is_not_marked_wrong(course, tmp_path):
    text = json.dumps(course.notebook("s1", {"Q2a": "1234"}))
    old = re.sub(r"(own-line: )\w{8}", r"\g<1>00000000", text)
    files = {"s1.ipynb": old.encode(), "s2.ipynb": course.notebook("s2", {"Q2a": "1234"})}
    rows = course.grade(course.write(tmp_path / "in", files), tmp_path / "out")
    assert (rows["s1"]["Q2"], rows["s2"]["Q2"]) == ("not marked", "1")
    assert "another edition" in rows["s1"]["notes"]


def test_answer_files_from_the_book_are_marked_on_their_own_numbers(course, tmp_path):
    variants = [question.source.variant(777) for question in course.assignment.questions[:3]]
    saved = [SavedAnswer(v.id, v.revision, 777, {"": v.solution}, "incorrect") for v in variants]
    files = {"s1.json": SavedAnswers(saved, "s1").to_json().encode()}
    row = course.grade(course.write(tmp_path / "in", files), tmp_path / "out")["s1"]
    assert [row[name] for name in ("Q1", "Q2", "Q3", "Q4", "total")] == ["2", "3", "4", "0", "9"]


def test_feedback_is_typeset_and_gives_nothing_away(course, tmp_path):
    answers = {"Q1": MARKUP, "Q5": SLIP, "Q6": MARKUP, "Q3": f"raise ValueError('{MARKUP}')"}
    name = "=1+1 <i>学"
    course.write(tmp_path / "in", {f"{name}.ipynb": course.notebook(name, answers)})
    row = course.grade(tmp_path / "in", tmp_path / "out")[f"'{name}"]
    assert 0 < float(row["Q5"]) < 4
    page, report = (path.read_text() for path in sorted((tmp_path / "out").rglob("*.html")))
    assert "<math" in page and "line 3" in page.lower() and "&lt;i&gt;学" in page
    assert not re.search(r"<script|<i>|\bsrc=|\bhref=|url\(|\\\(", page + report)
    assert "Linearity does the work" not in page
    course.grade(tmp_path / "in", tmp_path / "out", solutions=True)
    assert "Linearity does the work" in next((tmp_path / "out/feedback").iterdir()).read_text()


@pytest.mark.parametrize(
    "latex", [rf"\text{{{MARKUP}}}", r"\href{javascript:x}{y}", r"\frac{<script"]
)
def test_text_in_a_formula_stays_text(latex):
    assert not re.search("<script|href=", mathml(latex))


def test_moodle_gets_its_worksheet_and_its_feedback_back(course, tmp_path):
    sheet = (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\r\n"
        "Participant 55,Студент 01,s1@example.org,Submitted,{},32.00,-\r\n"
        "Participant 56,Student 02,s2@example.org,Submitted,,32.00,-\r\n"
        "Participant 57,Student 03,s3@example.org,No submission,,32.00,-\r\n"
    )
    (book := tmp_path / "grades.csv").write_bytes(sheet.format("").encode("utf-8-sig"))
    files = {
        "Студент 01_55_assignsubmission_file/a.ipynb": course.notebook("s1"),
        "Student 02_56_assignsubmission_file_a.ipynb": course.notebook("s2", {"Q6": "Prose."}),
    }
    rows = course.grade(zipped(tmp_path / "in.zip", files), tmp_path / "out", gradebook=book)
    assert [row["status"] for row in rows.values()] == ["marked", "in review", "not submitted"]
    upload = tmp_path / "out/upload"
    assert (upload / "gradebook.csv").read_bytes() == sheet.format("28").encode("utf-8-sig")
    assert zipfile.ZipFile(upload / "feedback.zip").namelist() == [
        "Студент 01_55_assignsubmission_file/feedback.html",
        "Student 02_56_assignsubmission_file/feedback.html",
    ]


def test_canvas_gets_feedback_under_the_name_that_it_gave(course, tmp_path):
    name = "student01_LATE_101_9001_set-1.ipynb"
    archive = zipped(tmp_path / "in.zip", {name: course.notebook("s1", {"Q6": f"a\n\n{MARKUP}"})})
    assert course.grade(archive, tmp_path / "out")["101"]["late"] == "late"
    returned = zipfile.ZipFile(tmp_path / "out/upload/feedback.zip").read(name).decode()
    nbformat.validate(book := nbformat.reads(returned, 4))
    assert f"\n    {MARKUP}" in book.cells[-1].source


def test_blackboard_gets_its_grade_centre_back(course, tmp_path):
    sheet = '"Last Name"\t"Username"\t"Set 1 [Total Pts: 16 Score] |7"\r\n"01"\t"s1"\t"{}"\r\n'
    (book := tmp_path / "gc.xls").write_bytes(sheet.format("").encode("utf-16"))
    files = {"Set 1_s1_attempt_2027-02-01-09-30-00_a.ipynb": course.notebook("s1")}
    course.grade(zipped(tmp_path / "in.zip", files), tmp_path / "out", gradebook=book)
    assert (tmp_path / "out/upload/gradebook.xls").read_bytes() == sheet.format(14).encode("utf-16")


def test_without_a_sandbox_only_code_is_left_unmarked(course, tmp_path, monkeypatch):
    tested = Isolation.tested
    monkeypatch.setattr(Isolation, "tested", lambda *given: tested(*given, methods=["nothing"]))
    course.write(tmp_path / "in", {"s1.ipynb": course.notebook("s1")})
    row = course.grade(tmp_path / "in", tmp_path / "out")["s1"]
    assert (row["Q3"], row["so far"]) == ("not marked", "9")
    assert "WSL2" in (tmp_path / "out/report.html").read_text()
    assert course.grade(tmp_path / "in", tmp_path / "out", sandbox=False)["s1"]["total"] == "14"


def test_a_rerun_is_identical_and_a_killed_run_changes_nothing(course, tmp_path):
    files = {
        f"x_{i}_{i}_a.ipynb": course.notebook(f"s{i}", {"Q1": f"{i} c^T c"}) for i in (1, 2, 3)
    }
    given, out = course.write(tmp_path / "in", files), tmp_path / "out"
    course.grade(given, out, jobs=1)
    first = contents(out)
    slow = course.notebook("s4", {"Q3": "import time; time.sleep(9)"})
    course.write(given, {"x_4_4_a.ipynb": slow})
    command = [sys.executable, "-m", "lsqlab", "grade", course.assignment.path, given, "--out", out]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while not list(out.glob(".unfinished*/feedback/*")) and run.poll() is None:
            time.sleep(0.005)
        run.kill()
        assert run.stdout.read() == b""  # this returns only when every worker has ended too
    assert contents(out) == first
    os.remove(given / "x_4_4_a.ipynb")
    course.grade(given, out, jobs=2)
    assert contents(out) == first and not list(out.glob(".unfinished*"))


def test_only_what_an_earlier_run_wrote_is_removed(course, tmp_path):
    given = course.write(tmp_path / "in", {f"{s}.ipynb": course.notebook(s) for s in ("s1", "s2")})
    course.grade(given, tmp_path / "out")
    (tmp_path / "out/feedback/mine.html").touch()
    (given / "s2.ipynb").unlink()
    course.grade(given, tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out/feedback")) == ["mine.html", "s1.html"]


@pytest.mark.parametrize(
    ("source", "out", "message"),
    [
        ("in", "in/out", "outside the submissions"),
        ("in", "out", "no submissions"),
        ("x", "out", "no folder"),
    ],
)
def test_unusable_folders_are_explained(course, tmp_path, source, out, message):
    (tmp_path / "in").mkdir()
    with pytest.raises(LsqlabError, match=message):
        grade(course.assignment, tmp_path / source, tmp_path / out)
