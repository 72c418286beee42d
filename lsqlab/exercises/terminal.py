"""Feedback in a terminal. Nothing that a student typed is read as markup or as a control code."""

import re

from rich.console import Console
from rich.text import Text

from lsqlab.algebra.verdict import Span, Status
from lsqlab.exercises.rendering import SIGNS, line_sign
from lsqlab.exercises.results import Feedback, Result

_STYLES = {
    Status.CORRECT: "bold green",
    Status.INCORRECT: "bold red",
    Status.INCOMPLETE: "bold yellow",
    Status.INVALID: "bold blue",
}


def print_result(result: Result) -> None:
    """Print each part's verdict, its working with the first false line marked, and why."""
    console = Console(soft_wrap=True)
    for feedback in result.parts:
        label = f"({feedback.label}) " if feedback.label else ""
        heading = (f"{label}{SIGNS[feedback.status]} {feedback.status}", _STYLES[feedback.status])
        console.print(Text.assemble(heading, ": ", _inert(feedback.message)))
        for text, style in _body(feedback):
            console.print(Text("  " + _inert(text).replace("\n", "\n  "), style))


def _body(feedback: Feedback) -> list[tuple[str, str]]:
    rows = []
    for line in feedback.lines:
        wrong = line.number == feedback.first_wrong_line
        margin = f"{line.number:>3} {line_sign(line, feedback)[0]:1} "
        rows.append((margin + line.text, _STYLES[Status.INCORRECT] if wrong else ""))
        if line.verdict.status == Status.INVALID and line.verdict.span:
            rows.append((" " * len(margin) + _pointer(line.verdict.span), _STYLES[Status.INVALID]))
    if feedback.span and feedback.status == Status.INVALID:
        rows.append((feedback.answer.replace("\n", " "), ""))
        rows.append((_pointer(feedback.span), _STYLES[Status.INVALID]))
    rest = (*feedback.details, str(feedback.counterexample or ""), feedback.advice)
    return rows + [(text, "") for text in rest if text]


def _pointer(span: Span) -> str:
    return " " * span[0] + "^" * max(span[1] - span[0], 1)


def _inert(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
