"""Write tables that a spreadsheet opens as text, and the table of marks."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from lsqlab.grading.assignment import Assignment, written
from lsqlab.grading.marks import Hold, Result

FORMAT = "1"
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def guarded(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it as a formula.

    >>> guarded("=1+1"), unguarded(guarded("=1+1")), guarded("X'y")
    ("'=1+1", '=1+1', "X'y")
    """
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text.removeprefix("'") if FORMULA.match(text) else text


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    """Write CSV with the byte-order mark that tells Excel that it is UTF-8."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for row in rows:
            cells = [guarded(row.get(column, "")) for column in columns]
            # Where a semicolon or a tab is the separator, what follows one would begin a cell.
            splits = any(re.search(r"[;\t]", text) for text in cells)
            (csv.writer(file, quoting=csv.QUOTE_ALL) if splits else writer).writerow(cells)


def write_marks(path: Path, assignment: Assignment, results: Sequence[Result]) -> None:
    """A row for each student and a column for each question."""
    questions = {question.name(): question for question in assignment.questions}
    columns = ["student", "name", "status", *questions, "total", "so far", "out of"]
    columns += ["late", "typed identifier", "file", "notes", "format"]

    def row(result: Result) -> dict[str, str]:
        student = result.student

        def shown(mark: Fraction | None) -> str:
            lacking = "not marked" if student.files else "not submitted"
            return lacking if mark is None else written(mark)

        return {name: shown(result.mark(question)) for name, question in questions.items()} | {
            "student": student.id,
            "name": student.name,
            "status": result.status,
            "total": shown(result.total),
            "so far": written(result.so_far) if result.status in ("marked", "in review") else "",
            "out of": written(assignment.marks),
            "late": "late" if student.sender and student.sender.late else "",
            "typed identifier": student.typed,
            "file": str(student.files[0].entry) if student.files else "",
            "notes": " ".join([*student.remarks, *_waiting(result)]),
            "format": FORMAT,
        }

    write_table(path, columns, map(row, results))


def _waiting(result: Result) -> list[str]:
    held = [mark for mark in result.marks if mark.value is None and mark.held != Hold.FILE]
    return [f"Q{mark.question}{mark.label}: {mark.held}." for mark in held]
