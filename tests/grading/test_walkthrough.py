"""The commands of the manual's walk-through, as they are printed there."""

import re
import shlex
import zipfile
from pathlib import Path

from typer.testing import CliRunner

from lsqlab.cli import application

MANUAL = Path(__file__).parents[2] / "docs" / "instructors.md"


def test_from_setting_to_uploading(course, tmp_path, monkeypatch):
    text = MANUAL.read_text().split("## Walk-through")[1].split("\n## ")[0]
    commands = re.findall(r"(?m)^lsqlab (.*)", text.replace("\\\n", ""))
    example, assign, first, second = map(shlex.split, commands)
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        done = CliRunner().invoke(application(), arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    run(example)
    assert (tmp_path / "demo/assignment.yml").read_text() in text
    assert "The audit passed" in run(assign)
    assert Path("demo/release/students/problem-set-1.ipynb").is_file()

    run(first)
    marks = {row["student"]: row for row in course.rows(Path("demo/marked/marks.csv"))}
    assert len(marks) == 30 and marks["s12"]["name"] == "学生 12"
    assert (marks["s29"]["total"], marks["s30"]["total"]) == ("not marked", "not submitted")
    assert [name for name, row in marks.items() if "identifier typed" in row["notes"]] == [
        "s14",
        "s23",
    ]

    rows = course.rows(sheet := Path("demo/marked/review.csv"))
    course.save(sheet, [row | {"mark": "0.25" if row["needs"] == "a mark" else ""} for row in rows])
    assert "29 marked, 1 not submitted" in run(second)

    totals = {row["student"]: row["total"] for row in course.rows(Path("demo/marked/marks.csv"))}
    assert all(
        totals[name] == row["total"] for name, row in marks.items() if row["status"] == "marked"
    )
    expected = course.rows(Path("demo/canvas-gradebook.csv"))
    for row in expected[1:-1]:
        row["Problem set 1 (502)"] = totals[row["SIS Login ID"]]
    assert course.rows(Path("demo/marked/upload/gradebook.csv")) == expected
    returned = zipfile.ZipFile("demo/marked/upload/feedback.zip").namelist()
    sent = zipfile.ZipFile("demo/canvas-submissions.zip").namelist()
    assert len(returned) == 29
    assert {Path(name).stem for name in returned} <= {Path(name).stem for name in sent}
