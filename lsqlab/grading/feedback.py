"""What each student is told, and the zip in which a platform takes it back."""

import re
import textwrap
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from markupsafe import Markup

from lsqlab.exercises import Feedback, feedback_html
from lsqlab.grading.assignment import Assignment, written
from lsqlab.grading.handout import notebook
from lsqlab.grading.marks import Hold, Marked, Result
from lsqlab.grading.paper import digest
from lsqlab.grading.students import Student
from lsqlab.grading.typeset import mathml, page

WAITING: dict[str, str] = {
    Hold.TEXT: "This answer will be marked by a person.",
    Hold.UNCHECKED: "This answer could not be checked automatically.",
}


def file_name(identifier: str) -> str:
    """The stem of a student's page: their id, or something like it that is safe and distinct."""
    safe = re.sub(r"[^\w@.-]+", "-", identifier)[:50].strip("-.")
    return safe if safe == identifier else f"{safe}-{digest(identifier)[:6]}".lstrip("-")


def score(part: Marked) -> str:
    """``1.5 / 2``, or ``not marked``."""
    value = part.mark.value
    return "not marked" if value is None else f"{written(value)} / {written(part.mark.out_of)}"


def remarks(part: Marked) -> list[str]:
    """What the student is told about a part, beyond the checker's own feedback."""
    mark = part.mark
    said = [part.note]
    if mark.value is None:
        said.append(WAITING.get(mark.held, f"A person will look at this ({mark.held})."))
        said.append("" if part.feedback or mark.held in WAITING else mark.message)
    elif mark.decision and mark.decision.share is not None:
        said.append("This mark was given by a person.")
    return [text for text in said if text]


def as_text(part: Marked) -> str:
    """A part's feedback as plain text."""
    comment = part.mark.decision.comment if part.mark.decision else ""
    checked = str(_shown_check(part) or "")
    return "\n".join(filter(None, [checked, *remarks(part), comment]))


def feedback_page(
    assignment: Assignment, result: Result, parts: Sequence[Marked], solutions: bool
) -> str:
    """A student's page. It holds the model solutions only if `solutions`."""

    def checked(part: Marked) -> Markup:
        feedback = _shown_check(part)
        return Markup(feedback_html(feedback, math=mathml) if feedback else "")

    questions = [
        (question, [part for part in parts if part.mark.question == question.number])
        for question in assignment.questions
    ]
    return page(
        "feedback.html",
        assignment=assignment,
        result=result,
        questions=questions,
        solutions=solutions,
        checked=checked,
        score=score,
        remarks=remarks,
    )


def feedback_notebook(
    assignment: Assignment, result: Result, parts: Sequence[Marked], solutions: bool
) -> str:
    """The same as a notebook, because Canvas gives a returned file the name of the one sent."""
    total = "not yet complete" if result.total is None else written(result.total)
    heading = (
        f"# {assignment.title}: feedback\n\nTotal, out of {written(assignment.marks)}: {total}"
    )
    texts = [heading, _verbatim(result.student.doubt)]
    for part in parts:
        mark, asked = part.mark, part.exercise.part(part.mark.label)
        unsaid = "" if asked.solution.strip() in asked.worked else asked.solution
        pieces = [
            f"## Q{mark.question}{mark.label} {part.exercise.title}: {score(part)}",
            _verbatim(mark.answer),
            f"Read as $${mark.read_as}$$" if mark.read_as else "",
            "**Feedback**",
            _verbatim(as_text(part)),
            f"**Solution**\n\n{asked.worked}\n\n{_verbatim(unsaid)}"
            if solutions and part.feedback
            else "",
        ]
        texts.append("\n\n".join(filter(None, pieces)))
    return notebook([("markdown", text) for text in texts if text])


def returned_name(student: Student) -> str:
    """The name under which the student's platform takes feedback back, if it does."""
    sender = student.sender
    if sender and sender.platform == "Moodle":
        return f"{sender.prefix}file/feedback.html"
    if sender and sender.platform == "Canvas" and sender.order:
        sent = PurePosixPath(student.files[0].entry.path)
        return sent.name if sent.suffix == ".ipynb" else f"{sent.stem}.html"
    return ""


def write_returns(path: Path, pages: Path, students: Sequence[Student]) -> None:
    """Zip the feedback in `pages` for upload. Notebooks are made only for this, and are removed."""
    names = {name: student for student in students if (name := returned_name(student))}
    if names:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, student in names.items():
                made = pages / (file_name(student.id) + PurePosixPath(name).suffix)
                archive.writestr(zipfile.ZipInfo(name), made.read_bytes(), zipfile.ZIP_DEFLATED)
                if made.suffix == ".ipynb":
                    made.unlink()


def _shown_check(part: Marked) -> Feedback | None:
    """A verdict that may rest on the wrong numbers, or on none, is not shown."""
    unsure = (Hold.TEXT, Hold.IDENTIFIER, Hold.EDITION)
    return None if part.mark.held in unsure else part.feedback


def _verbatim(text: str) -> str:
    """Markdown's code block, in which text stays text."""
    return textwrap.indent(text, "    ", lambda line: True) if text else ""
