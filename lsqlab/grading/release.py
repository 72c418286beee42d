"""Set an assignment: the students' notebook and sheet, and the instructor's solutions."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lsqlab.exercises import Part
from lsqlab.exercises.auditing import Finding, audit
from lsqlab.grading.assignment import Assignment, Question
from lsqlab.grading.feedback import file_name
from lsqlab.grading.gradescope import write_autograder
from lsqlab.grading.handout import cells, notebook, questions_of
from lsqlab.grading.staging import staged
from lsqlab.grading.typeset import page

MODEL = "model"
"""The identifier in the instructor's notebook of solutions."""


def findings(assignment: Assignment) -> list[Finding]:
    """What the audit finds in the assignment's exercises."""
    reports = audit([question.source.path for question in assignment.questions])
    return [finding for report in reports for finding in report.findings]


def release(
    assignment: Assignment,
    out: Path,
    *,
    students: Sequence[str] = (),
    gradescope: bool = False,
    progress: Callable[[], None] = lambda: None,
) -> list[Path]:
    """Write what is handed out in ``out/students``, and all else in ``out/instructor``.

    Each of `students` also gets a sheet and solutions with their own numbers.
    """

    def solution(question: Question, part: Part) -> str:
        return question.source.variant(question.seed(MODEL)).part(part.label).solution

    questions = questions_of(assignment, progress)
    texts = {
        f"students/{assignment.name}.ipynb": notebook(cells(assignment, questions)),
        f"students/{assignment.name}.html": _sheet(assignment, "", solutions=False),
        "instructor/solutions.html": _sheet(assignment, "", solutions=True),
        "instructor/solutions.ipynb": notebook(cells(assignment, questions, MODEL, solution)),
    }
    for student in students:
        texts[f"instructor/{file_name(student)}-sheet.html"] = _sheet(assignment, student, False)
        texts[f"instructor/{file_name(student)}-solutions.html"] = _sheet(assignment, student, True)
    names = [*texts, *(["instructor/autograder.zip"] if gradescope else [])]
    with staged(out, "assign") as stage:
        for name, text in texts.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text, "utf-8")
        if gradescope:
            write_autograder(assignment, stage / names[-1])
    return [out / name for name in names]


def _sheet(assignment: Assignment, student: str, solutions: bool) -> str:
    questions = [
        (question, question.source.variant(question.seed(student) if student else 0))
        for question in assignment.questions
    ]
    values = {"assignment": assignment, "student": student, "solutions": solutions}
    return page("sheet.html", questions=questions, **values)
