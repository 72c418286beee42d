import openpyxl
import pytest

from lsqlab.errors import LsqlabError
from lsqlab.grading.tables import unguarded

FORGOT = ["c^T (X^T X)^-1 c", "c' inv(X'X) c", "tr((X^T X)^{-1} c c^T)"]


@pytest.fixture
def marked(course, tmp_path):
    """Three forgot sigma squared, each in their own way; two wrote the same prose."""
    answers = [{"Q1": text, "Q6": "=Easy  to\ndifferentiate."} for text in FORGOT[:2]]
    answers += [{"Q1": FORGOT[2], "Q6": "No idea."}]
    files = {f"s{i}.ipynb": course.notebook(f"s{i}", given) for i, given in enumerate(answers, 1)}
    course.write(tmp_path / "in", files)

    def run():
        return course.grade(tmp_path / "in", tmp_path / "out", jobs=1)

    run()
    return run, tmp_path / "out" / "review.csv"


def test_a_decision_reaches_its_group_and_survives_changes_to_the_class(course, marked, tmp_path):
    run, sheet = marked
    rows = course.rows(sheet)
    assert [(row["question"], row["needs"][:7], row["students"]) for row in rows] == [
        ("Q6", "a mark", "s1, s2"),
        ("Q6", "a mark", "s3"),
        ("Q1", "nothing", "s1, s2, s3"),
    ]
    assert rows[0]["answer"].startswith("'=Easy")
    assert "Q1</tspan>" in (report := (tmp_path / "out/report.html").read_text())
    assert "<td>3<div" in report
    rows[0] |= {"mark": "1,5", "comment": "- and a <b>drawback</b>?"}
    rows[2] |= {"mark": "1"}
    course.save(sheet, rows[::-1], delimiter=";")

    def marks():
        return {name: (row["Q1"], row["Q6"], row["total"]) for name, row in run().items()}

    decided, open_ = ("1", "1.5", "14.5"), ("1", "not marked", "not marked")
    assert marks() == {"s1": decided, "s2": decided, "s3": open_}

    original = (tmp_path / "in/s2.ipynb").read_bytes()
    newcomers = {f"a{i}.ipynb": course.notebook(f"a{i}", {"Q6": "Else."}) for i in range(3)}
    course.write(tmp_path / "in", newcomers | {"s2.ipynb": course.notebook("s2", {"Q6": "New."})})
    now = marks()
    assert (now["s1"], now["s2"][:2], now["a0"][1]) == (decided, ("2", "not marked"), "not marked")

    course.write(tmp_path / "in", {"s2.ipynb": original})
    assert marks()["s2"] == decided
    page = (tmp_path / "out/feedback/s2.html").read_text()
    assert ">- and a &lt;b&gt;drawback&lt;/b&gt;?<" in page


def test_a_row_shows_the_model_answer_on_the_students_own_numbers(course, tmp_path):
    question = course.assignment.questions[1]
    label = question.sample.parts[0].label
    names = ("s1", "s2", "s3")
    files = {f"{s}.ipynb": course.notebook(s, {question.name(label): "no idea"}) for s in names}
    course.grade(course.write(tmp_path / "in", files), tmp_path / "out", jobs=1)
    rows = course.rows(tmp_path / "out" / "review.csv")
    shown = {s: unguarded(r["model answer"]) for r in rows for s in r["students"].split(", ")}
    assert shown == {
        s: question.source.variant(question.seed(s)).part(label).solution for s in names
    }
    assert len(set(shown.values())) > 1


def test_a_sheet_saved_as_a_workbook_is_read(course, marked):
    run, sheet = marked
    rows, book = course.rows(sheet), openpyxl.Workbook()
    rows[1]["mark"] = 0.5
    for row in (rows[0].keys(), *(row.values() for row in rows)):
        book.active.append(list(row))
    book.save(sheet.with_suffix(".xlsx"))
    assert run()["s3"]["Q6"] == "0.5"


def test_a_decision_follows_a_change_in_what_a_question_is_worth(course, marked):
    run, sheet = marked
    course.save(sheet, [course.rows(sheet)[1] | {"mark": "6", "out of": "8"}])
    assert run()["s3"]["Q6"] == "1.5"


def test_a_mark_that_cannot_be_applied_stops_the_run_and_loses_nothing(course, marked):
    run, sheet = marked
    rows = course.rows(sheet)
    for change, message in [
        ({"mark": "two"}, "line 2: 'two' is not a mark"),
        ({"mark": "20"}, "more than the 2 available"),
        ({"mark": "1", "keys": ""}, "applies to nobody"),
        ({"mark": "9", "keys": "", "format": "5"}, "applies to nobody"),
        ({"mark": "1", "format": "2"}, "reads format 1"),
    ]:
        course.save(sheet, [rows[0] | change, *rows[1:]])
        saved = sheet.read_bytes()
        with pytest.raises(LsqlabError, match=message):
            run()
        assert sheet.read_bytes() == saved
