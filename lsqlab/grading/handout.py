"""The students' notebook. It is made from statements alone, so it cannot hold an answer."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache

from lsqlab.exercises import Exercise, Part
from lsqlab.grading.assignment import Assignment, Question, written
from lsqlab.grading.paper import pack

Cell = tuple[str, str]
"""A cell's type and its text."""

INSTRUCTIONS = """\
1. Type your identifier between the quotation marks below. Your numbers depend on it.
2. Run that cell and the next. They need lsqlab to be installed.
3. Type each answer in its own cell, **below the first line, which must stay as it is**.
4. Run an answer's cell to see how it was read. That does not say whether it is right.
5. You may add cells of your own. A code answer may use what they define."""
SETUP = "from lsqlab.grading.paper import Paper"


def questions_of(assignment: Assignment, progress: Callable[[], None] = lambda: None) -> str:
    """The cell that holds the statement of every variant of every question."""
    variants: dict[str, list[Exercise]] = {}
    for question in assignment.questions:
        for seed in question.seeds:
            variant = question.source.variant(seed).statement_only()
            variants.setdefault(question.id, []).append(variant)
            progress()
    varying = [question for question in assignment.questions if question.source.varies]
    return "\n".join(
        [
            "# Run this cell, and leave it unchanged: it holds the questions.",
            *(f"# Edition of {question.id}: {question.stamp}" for question in varying),
            SETUP,
            "",
            f'paper = Paper(student_id, "{pack(variants)}")',
        ]
    )


def cells(
    assignment: Assignment,
    questions: str,
    identifier: str = "",
    answer: Callable[[Question, Part], str] = lambda question, part: part.template,
) -> list[Cell]:
    """The notebook's cells: blank, or filled in with an `identifier` and each part's `answer`."""
    made = [
        ("markdown", f"# {assignment.title}\n\n{_worth(assignment)}.\n\n{INSTRUCTIONS}"),
        ("code", f"student_id = {json.dumps(identifier, ensure_ascii=False)}"),
        ("code", questions),
    ]
    for question in assignment.questions:
        made += _statement(question)
        for part in question.sample.parts:
            marker = "# Answer:" if part.kind == "code" else "%%answer"
            first = f"{marker} {question.id} {part.label}".rstrip()
            made.append(("code", f"{first}\n{answer(question, part) or chr(10)}"))
    return [*made, ("markdown", "## End of the assignment\n\nSave this notebook, and hand it in.")]


def notebook(made: list[Cell]) -> str:
    """The cells as the text of an ``.ipynb`` file."""
    stored: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{number}", "source": text.splitlines(keepends=True)}
        | {"metadata": {"jupyter": {"source_hidden": True}} if SETUP in text else {}}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for number, (kind, text) in enumerate(made)
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    whole = {
        "cells": stored,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


def is_issued(text: str, question: Question) -> bool:
    """Whether a cell holds nothing but what was handed out."""
    lines = {line.strip() for line in text.splitlines()}
    opening = SETUP in lines or any(line.startswith("student_id") for line in lines)
    return opening or INSTRUCTIONS in text or lines <= _issued_lines(question)


@lru_cache(maxsize=256)
def _issued_lines(question: Question) -> set[str]:
    texts = [text for _, text in _statement(question)]
    texts += [part.template for part in question.sample.parts]
    return {"", *(line.strip() for text in texts for line in text.splitlines())}


def _statement(question: Question) -> Iterator[Cell]:
    heading = f"## Question {question.number}: {question.sample.title}\n\n{_worth(question)}"
    parts = [f"({p.label}) {written(question.worth(p))}" for p in question.sample.parts if p.label]
    heading += f": {', '.join(parts)}." if parts else "."
    if question.source.varies:
        yield "markdown", f"{heading} Run the next cell to see the question with your numbers."
        yield "code", f'paper.show("{question.id}")'
    else:
        yield "markdown", f"{heading}\n\n{question.sample.markdown()}"


def _worth(what: Assignment | Question) -> str:
    return f"{written(what.marks)} mark{'' if what.marks == 1 else 's'}"
