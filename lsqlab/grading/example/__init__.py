"""An example assignment, and a generated class of 30 that has answered it."""

import random
import shutil
import zipfile
from pathlib import Path

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Part
from lsqlab.grading.assignment import Assignment, Question, load_assignment, written
from lsqlab.grading.handout import Cell, cells, notebook, questions_of
from lsqlab.grading.tables import write_table

SIZE = 30
GRADEBOOK, DOWNLOAD = "canvas-gradebook.csv", "canvas-submissions.zip"
NAMES = {3: "Étudiante 03", 12: "学生 12", 21: "Студент 21"}
ABSENT, SENT_PDF, SENT_TWICE, DUPLICATED, UNREADABLE = 30, 29, 11, 5, 8
MISTYPED = {14: "s41", 23: "s22"}
PROSE = (
    "There is a formula for the minimum, but a single wild point counts for too much.",
    "Squares are easier to work with.",
    "",
)


def write_example(folder: Path) -> None:
    """Write the assignment and its class list; and the class's work, plain and as from Canvas."""
    for name in ("assignment.yml", "exercises", "roster.csv", "submissions", GRADEBOOK, DOWNLOAD):
        if (folder / name).exists():
            raise LsqlabError(f"{folder / name} exists already: name a new folder for the example")
    leave = shutil.ignore_patterns("*.py", "__pycache__")
    home = Path(__file__).parent
    shutil.copytree(home, folder, ignore=leave, copy_function=shutil.copyfile, dirs_exist_ok=True)
    names = {number: NAMES.get(number, f"Student {number:02}") for number in range(1, SIZE + 1)}
    listed = [{"Identifier": f"s{number:02}", "Name": name} for number, name in names.items()]
    write_table(folder / "roster.csv", ("Identifier", "Name"), listed)
    assignment = load_assignment(folder)
    _write_gradebook(folder / GRADEBOOK, assignment, names)
    questions = questions_of(assignment)
    (folder / "submissions").mkdir()
    with zipfile.ZipFile(folder / DOWNLOAD, "w", zipfile.ZIP_DEFLATED) as canvas:
        for number, name in names.items():
            for copy, (ending, text) in enumerate(_files(assignment, questions, number).items()):
                (folder / "submissions" / f"s{number:02}{ending}").write_text(text, "utf-8")
                sender = f"{name.lower().replace(' ', '')}_{1000 + number}"
                canvas.writestr(
                    f"{sender}_{7000 + 2 * number + copy}_{assignment.name}{ending}", text
                )


def attempt(assignment: Assignment, questions: str, identifier: str) -> list[Cell]:
    """A plausible notebook: mostly right, with typical mistakes and some blanks."""
    chance = random.Random(identifier)
    care = chance.uniform(0.45, 1)

    def answer(question: Question, sample: Part) -> str:
        part = question.source.variant(question.seed(identifier)).part(sample.label)
        if part.kind == "text":
            return chance.choice(PROSE)
        if chance.random() < care:
            return part.solution
        wrong = [mistake.answer for mistake in part.wrong]
        return chance.choice([*wrong[:1] * 3, *wrong, part.template])

    return cells(assignment, questions, identifier, answer)


def _files(assignment: Assignment, questions: str, number: int) -> dict[str, str]:
    """What a student handed in, by the ending of each file's name."""
    if number == ABSENT:
        return {}
    if number == SENT_PDF:
        return {".pdf": "%PDF-1.4\n% Stands for a scan of handwritten work.\n"}
    made = attempt(assignment, questions, MISTYPED.get(number, f"s{number:02}"))
    marker = "%%answer prediction-variance"
    place = next(i for i, (_, text) in enumerate(made) if text.startswith(marker))
    if number == DUPLICATED:
        made.insert(place, ("code", f"{marker}\nsigma^2 c^T c"))
    if number == UNREADABLE:
        made[place] = ("code", f"{marker}\nsigma^2 c^T (X^T X^-1 c")
    if number == SENT_TWICE:
        return {".ipynb": notebook(made[:place]), " (1).ipynb": notebook(made)}
    return {".ipynb": notebook(made)}


def _write_gradebook(path: Path, assignment: Assignment, names: dict[int, str]) -> None:
    columns = (
        "Student",
        "ID",
        "SIS Login ID",
        "Section",
        "Quiz 1 (501)",
        f"{assignment.title} (502)",
    )
    rows = [("    Points Possible", "", "", "", "10", written(assignment.marks))]
    rows += [
        (name, str(1000 + number), f"s{number:02}", "Least squares", str(5 + number % 6), "")
        for number, name in names.items()
    ]
    write_table(path, columns, (dict(zip(columns, row, strict=True)) for row in rows))
