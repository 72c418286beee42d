import csv
import json
import shutil
from pathlib import Path

import pytest

import lsqlab.grading.example
from lsqlab.grading.assignment import load_assignment
from lsqlab.grading.batch import grade
from lsqlab.grading.handout import cells, notebook, questions_of

ASSIGNMENT = """\
title: Set 1
variants: 12
questions:
  - prediction-variance: 2
  - own-line: 3
  - residual-function: 4
  - second-function: 1
  - unbiased: 4
  - why-squares: 2
"""
UNBIASED = r"""---
format: 1
title: No bias
kind: derivation
difficulty: routine
---
Show that $\hat\beta$ is unbiased.

## Goal: E(betahat) = beta
## Answer
E(betahat) = E((X^T X)^-1 X^T Y)
= (X^T X)^-1 X^T E(Y)
= (X^T X)^-1 X^T X beta
= beta
## Solution
Linearity does the work.
"""


class Course:
    """A small private assignment, and ways to answer it and mark it."""

    def __init__(self, folder):
        private = folder / "exercises"
        shutil.copytree(Path(lsqlab.grading.example.__file__).with_name("exercises"), private)
        code = (private / "residual-function.md").read_text().replace("seconds: 5", "seconds: 1")
        (private / "residual-function.md").write_text(code)
        (private / "second-function.md").write_text(code.replace("residuals", "errors"))
        (private / "unbiased.md").write_text(UNBIASED)
        (folder / "assignment.yml").write_text(ASSIGNMENT)
        self.assignment = load_assignment(folder)
        self.questions = questions_of(self.assignment)

    def notebook(self, identifier, answers=None):
        """As JSON data: model answers, but for `answers` by name, such as Q2a. Q6 is blank."""
        answers = {"Q6": ""} | (answers or {})

        def answer(question, part):
            model = question.source.variant(question.seed(identifier)).part(part.label).solution
            return answers.get(question.name(part.label), model)

        return json.loads(notebook(cells(self.assignment, self.questions, identifier, answer)))

    def write(self, folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            (folder / name).write_bytes(data)
        return folder

    def grade(self, submissions, out, **options):
        """The rows of marks.csv, by student."""
        grade(self.assignment, submissions, out, **options)
        return {row["student"]: row for row in self.rows(out / "marks.csv")}

    @staticmethod
    def rows(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @staticmethod
    def save(path, rows, **dialect):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, rows[0], **dialect)
            writer.writeheader()
            writer.writerows(rows)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))
