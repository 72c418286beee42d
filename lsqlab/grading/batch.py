"""Mark a class: find the students, mark them on every core, and write the results."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lsqlab.errors import LsqlabError
from lsqlab.grading.archive import Entry, entries
from lsqlab.grading.assignment import Assignment, load_assignment, written
from lsqlab.grading.feedback import (
    feedback_notebook,
    feedback_page,
    file_name,
    returned_name,
    write_returns,
)
from lsqlab.grading.gradebook import Gradebook
from lsqlab.grading.marking import Marker
from lsqlab.grading.marks import Decision, Result
from lsqlab.grading.report import class_report
from lsqlab.grading.review import COLUMNS, read_review, review_rows, sheet_in
from lsqlab.grading.roster import combined, read_roster
from lsqlab.grading.running import CodeRunner, Isolation
from lsqlab.grading.staging import staged
from lsqlab.grading.students import Student, students
from lsqlab.grading.tables import write_marks, write_table
from lsqlab.grading.work import File, look_at

Progress = Callable[[Iterable[Result], int], Iterable[Result]]
"""Is given the results as they come, and how many there will be, and passes them on."""


@dataclass(frozen=True)
class Summary:
    """What a run found: each student's `results`, rows `waiting` for a mark, and `notices`."""

    assignment: Assignment
    results: list[Result]
    waiting: int
    notices: list[str]
    uploads: list[Path]


def grade(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    roster: Path | None = None,
    solutions: bool = False,
    sandbox: bool = True,
    jobs: int | None = None,
    progress: Progress = lambda results, count: results,
) -> Summary:
    """Mark the `submissions`, a folder or a zip, and write all the results in `out`."""
    roster = roster or assignment.roster
    inputs = [path for path in (submissions, gradebook, roster, assignment.path) if path]
    _check_apart(out, submissions, inputs)
    book = Gradebook.of(read_roster(gradebook), assignment.title, column) if gradebook else None
    people = combined(book.roster if book else None, read_roster(roster) if roster else None)
    sheet = sheet_in(out)
    before, review = sheet and sheet.read_bytes(), read_review(sheet)
    found = _submitted(submissions, inputs)
    private = [*inputs, out, *(question.source.path for question in assignment.questions)]
    isolation = Isolation.tested(assignment.code, private) if sandbox else Isolation("none")
    with staged(out, "grade") as stage:
        (pages := stage / "feedback").mkdir()
        start = partial(
            _Worker.start, assignment.path, isolation, review.decisions, pages, solutions
        )
        with _workers(min(jobs or _cores(), len(found)), start) as pool:
            files = [file for seen in pool.map(_look, found, chunksize=8) for file in seen]
            platform = book.roster.platform if book else ""
            everyone = students(files, people, platform, assignment.name)
            results = list(progress(pool.map(_mark, everyone), len(everyone)))
        notices = _notices(results, isolation, bool(people))
        (upload := stage / "upload").mkdir()
        write_returns(upload / "feedback.zip", pages, everyone)
        if book:
            notices += _fill(book, results, assignment, upload / f"gradebook{book.suffix}")
        rows = review_rows(results, review)
        write_table(stage / "review.csv", COLUMNS, rows)
        write_marks(stage / "marks.csv", assignment, results)
        report = class_report(assignment, results, notices)
        (stage / "report.html").write_text(report, "utf-8", "replace")
        uploads = [out / "upload" / path.name for path in sorted(upload.iterdir())]
        if (latest := sheet_in(out)) != sheet or (latest and latest.read_bytes() != before):
            raise LsqlabError(f"{latest} was saved during marking. Nothing is changed: run again")
    waiting = sum(row.get("needs") == "a mark" for row in rows)
    return Summary(assignment, results, waiting, notices, uploads)


def _check_apart(out: Path, submissions: Path, inputs: Sequence[Path]) -> None:
    if submissions.resolve() in (out.resolve(), *out.resolve().parents):
        raise LsqlabError("--out must lie outside the submissions, which are never modified")
    ours = [(out / name).resolve() for name in ("upload", "feedback", "marks.csv", "review.csv")]
    for path in inputs:
        if not {path.resolve(), *path.resolve().parents}.isdisjoint(ours):
            raise LsqlabError(f"the results would overwrite {path}: move it, or change --out")


def _submitted(submissions: Path, inputs: Sequence[Path]) -> list[Entry]:
    others = {path.resolve() for path in inputs if path != submissions}
    found = [e for e in entries(submissions) if (e.source / e.path).resolve() not in others]
    if len(found) == 1 and submissions.is_dir() and found[0].path.lower().endswith(".zip"):
        found = entries(submissions / found[0].path)
    if not found:
        raise LsqlabError(f"there are no submissions in {submissions}")
    return found


def _notices(results: Sequence[Result], isolation: Isolation, listed: bool) -> list[str]:
    notices = [isolation.refusal] if isolation.refusal else []
    if isolation.method == "none":
        notices.append("Students' code was run with no sandbox.")
    typed = [r.student for r in results if r.student.typed]
    if typed and not any(student.verified for student in typed):
        lack = (
            "The class list holds none of the typed identifiers"
            if listed
            else "There is no class list"
        )
        notices.append(f"{lack}, so they were compared only with one another and with file names.")
    return notices


def _fill(
    book: Gradebook, results: Sequence[Result], assignment: Assignment, path: Path
) -> list[str]:
    """Write the gradebook, with complete totals only, and say what was left out or scaled."""
    marks, left = {}, Counter[str]()
    for result in results:
        row = result.student.person and result.student.person.row
        if row and result.total is not None:
            marks[row] = result.total
        elif row:
            left[result.status] += 1
        elif result.student.files:
            left["sent work but not found in it"] += 1
    path.write_bytes(book.filled(marks, assignment.marks))
    heading = book.roster.sheet.rows[book.roster.sheet.header][book.column]
    notices = [f"The gradebook has {len(marks)} totals under {heading!r}."]
    if left:
        notices[0] += f" Left as they were: {', '.join(f'{n} {why}' for why, n in left.items())}."
    if book.out_of and book.out_of != assignment.marks:
        scales = written(assignment.marks), written(book.out_of)
        notices.append("Totals out of {} were scaled to the gradebook's {}.".format(*scales))
    elif not book.out_of:
        notices.append(f"It states no maximum, so they are out of {written(assignment.marks)}.")
    return notices


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else min(os.cpu_count() or 1, 60)


@contextmanager
def _workers(count: int, start: Callable[[], None]) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, start)
    try:
        yield pool
    except BrokenProcessPool:
        raise LsqlabError("a marking process was killed; earlier results are unchanged") from None
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker:
    """What a marking process keeps from one student to the next."""

    marker: Marker
    pages: Path
    solutions: bool

    @classmethod
    def start(
        cls,
        path: Path,
        isolation: Isolation,
        decisions: dict[str, Decision],
        pages: Path,
        solutions: bool,
    ) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=cls._end_with_parent, daemon=True).start()
        cls.marker = Marker(load_assignment(path), CodeRunner(isolation), decisions)
        cls.pages, cls.solutions = pages, solutions

    @staticmethod
    def _end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)


def _look(entry: Entry) -> list[File]:
    return look_at(entry, _Worker.marker.assignment)


def _mark(student: Student) -> Result:
    if not student.files:
        return Result(student)
    parts = _Worker.marker.mark(student)
    result = Result(student, tuple(part.mark for part in parts))
    writers = {".html": feedback_page}
    if returned_name(student).endswith(".ipynb"):
        writers[".ipynb"] = feedback_notebook
    for suffix, write in writers.items():
        text = write(_Worker.marker.assignment, result, parts, _Worker.solutions)
        (_Worker.pages / (file_name(student.id) + suffix)).write_text(text, "utf-8", "replace")
    return result
