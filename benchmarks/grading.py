"""Marking a class, beside nbgrader: ``python benchmarks/grading.py [--full]``.

Both mark the same answers to two numerical questions, a formula and a function, and write a page
of feedback for each student. No two submissions are alike. nbgrader cannot read algebra, so it is
given the formula as a function. It is in the extra ``bench``; or set NBGRADER to its path.
Without ``--full``, its time for 200 is extrapolated from classes of 2 and 12.
"""

import csv
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

import lsqlab.grading.example
from lsqlab.grading.assignment import Assignment, load_assignment
from lsqlab.grading.handout import cells, notebook, questions_of

USUAL = 200
ASSIGNMENT = "questions: [own-line: 3, prediction-variance: 1, residual-function: 1]"
DATA = "X = np.random.default_rng(1).normal(size=(20, 4)); y = X[:, 0] ** 2; c = X[0]"
PEER_TESTS = [
    (2, "assert abs(slope - 2.1) < 5e-4"),
    (1, "assert abs(deviance - 1.9) < 5e-4"),
    (1, f"{DATA}\nassert np.allclose(variance(X, c, 2), 4 * c @ np.linalg.inv(X.T @ X) @ c)"),
    (1, f"{DATA}\nassert np.allclose(residuals(X, y), y - X @ np.linalg.lstsq(X, y)[0])"),
]


def slips(student: int) -> list[int]:
    """For each of the four answers, 0 if it is right, or else a number that spoils it."""
    chance = random.Random(student)
    return [(student + 2) * (chance.random() < 0.3) for _ in range(4)]


def expected_total(student: int) -> int:
    """What either marker should give."""
    return sum(
        marks for (marks, _), slip in zip(PEER_TESTS, slips(student), strict=True) if not slip
    )


def function(student: int, slip: int) -> str:
    """The code answer, which no other student has."""
    return (
        f"def residuals(X, y):\n    b{student} = np.linalg.solve(X.T @ X, X.T @ y)\n"
        f"    return y - X @ b{student} + {slip}"
    )


def our_notebook(assignment: Assignment, questions: str, student: int) -> str:
    """A student's notebook for lsqlab."""
    line = assignment.questions[0]
    slope, deviance = line.source.variant(line.seed(f"s{student}")).parts
    slip = slips(student)
    answers = iter(
        [
            f"{float(slope.solution) + slip[0]:.3f}",
            f"{float(deviance.solution) + slip[1]:.3f}",
            f"{student + 1 + slip[2]} sigma^2 c' inv({student + 1} X'X) c",
            function(student, slip[3]),
        ]
    )
    return notebook(cells(assignment, questions, f"s{student}", lambda *_: next(answers)))


def peer_notebook(student: int, slip: list[int]) -> nbformat.NotebookNode:
    """The same answers for nbgrader, each followed by its test."""
    answers = [
        f"slope = {2.1 + slip[0]}",
        f"deviance = {1.9 + slip[1]}",
        f"def variance(X, c, sigma):\n    return {student + 1 + slip[2]} * sigma**2 * "
        f"c @ np.linalg.inv({student + 1} * X.T @ X) @ c",
        function(student, slip[3]),
    ]
    made = [new_code_cell("import numpy as np")]
    for number, (answer, (marks, test)) in enumerate(zip(answers, PEER_TESTS, strict=True)):
        for text, is_test in ((answer, False), (test, True)):
            settings = {"grade": is_test, "locked": is_test, "solution": not is_test}
            names = {"grade_id": f"q{number}-{is_test}", "schema_version": 3, "task": False}
            metadata = {**settings, **names, **({"points": marks} if is_test else {})}
            made.append(new_code_cell(text, metadata={"nbgrader": metadata}))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=made, metadata={"kernelspec": kernel})


def measured(command: list[object], folder: Path) -> tuple[float, float]:
    """Seconds by the clock, and the megabytes of the largest process."""
    words, quiet = list(map(str, command)), subprocess.DEVNULL
    path = os.pathsep.join([str(Path(words[0]).parent), os.environ["PATH"]])
    # A process inherits its parent's peak memory, so a small one starts the command.
    meter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-Sc", meter, *words],
        cwd=folder,
        stderr=quiet,
        env=os.environ | {"PATH": path},
    )
    return time.perf_counter() - start, int(peak) / 1024


def ours(folder: Path, size: int) -> tuple[float, float]:
    """Mark a class with ``lsqlab grade``, and confirm its marks."""
    shutil.copytree(
        Path(lsqlab.grading.example.__file__).with_name("exercises"), folder / "exercises"
    )
    (folder / "assignment.yml").write_text(ASSIGNMENT)
    assignment = load_assignment(folder)
    questions = questions_of(assignment)
    (folder / "in").mkdir()
    for student in range(size):
        text = our_notebook(assignment, questions, student)
        (folder / "in" / f"s{student}.ipynb").write_text(text, "utf-8")
    cost = measured([sys.executable, "-m", "lsqlab", "grade", ".", "in", "--out", "out"], folder)
    with (folder / "out" / "marks.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: row["total"] for row in csv.DictReader(file)}
    assert totals == {f"s{student}": str(expected_total(student)) for student in range(size)}
    return cost


def peer(nbgrader: str, folder: Path, size: int) -> tuple[float, float]:
    """Mark a class with ``nbgrader autograde`` and ``generate_feedback``, and confirm its marks."""
    (source := folder / "source" / "ps1").mkdir(parents=True)
    nbformat.write(peer_notebook(0, [0] * 4), source / "ps1.ipynb")
    lenient = "--ClearSolutions.enforce_metadata=False"
    measured([nbgrader, "generate_assignment", "ps1", lenient], folder)
    for student in range(size):
        (own := folder / "submitted" / f"s{student}" / "ps1").mkdir(parents=True)
        nbformat.write(peer_notebook(student, slips(student)), own / "ps1.ipynb")
    costs = [
        measured([nbgrader, step, "ps1"], folder) for step in ("autograde", "generate_feedback")
    ]
    with closing(sqlite3.connect(folder / "gradebook.db")) as marks:
        (total,) = marks.execute("select sum(auto_score) from grade").fetchone()
    assert total == sum(map(expected_total, range(size)))
    return sum(seconds for seconds, _ in costs), max(memory for _, memory in costs)


def main() -> None:
    """Print the table."""
    nbgrader = os.environ.get("NBGRADER") or shutil.which(
        "nbgrader", path=Path(sys.executable).parent
    )
    with tempfile.TemporaryDirectory() as name:
        usual, large = (ours(Path(name, str(size)), size) for size in (USUAL, 10 * USUAL))
        rows = [("lsqlab", USUAL, *usual), ("lsqlab", 10 * USUAL, *large)]
        if nbgrader and "--full" in sys.argv:
            rows.append(("nbgrader", USUAL, *peer(nbgrader, Path(name, "peer"), USUAL)))
        elif nbgrader:
            (few, _), (more, memory) = (peer(nbgrader, Path(name, f"peer{n}"), n) for n in (2, 12))
            seconds = few + (more - few) * (USUAL - 2) / 10
            rows.append(("nbgrader, extrapolated from 12", USUAL, seconds, memory))
    print("| marker | submissions | seconds | against lsqlab's 200 | largest process, MB |")
    print("|---|--:|--:|--:|--:|")
    for marker, size, seconds, memory in rows:
        print(f"| {marker} | {size:,} | {seconds:.1f} | {seconds / usual[0]:.1f}× | {memory:.0f} |")
    if not nbgrader:
        print("\nnbgrader is not installed: `pip install -e '.[bench]'`, or set NBGRADER.")


if __name__ == "__main__":
    main()
