"""Feedback as HTML: the one rendering, for the notebook, the page and the marker's reports.

Whatever a student typed is escaped, and kept from MathJax. The only LaTeX is our own printer's and
the exercise author's.
"""

from html import escape
from pathlib import Path

from lsqlab.algebra.verdict import Counterexample, Line, Span, Status
from lsqlab.exercises.prose import Typesetter, math_span, typeset_with
from lsqlab.exercises.results import Feedback, Result

FEEDBACK_CSS = Path(__file__).with_name("feedback.css").read_text(encoding="utf-8")
SIGNS = {Status.CORRECT: "✓", Status.INCORRECT: "✗", Status.INCOMPLETE: "…", Status.INVALID: "?"}

_NO_MATH = 'class="tex2jax_ignore mathjax_ignore"'


def feedback_html(result: Result | Feedback, math: Typesetter | None = None) -> str:
    """A result as HTML, styled by `FEEDBACK_CSS`. Without `math`, MathJax is left to typeset."""
    parts = result.parts if isinstance(result, Result) else (result,)
    body = "".join(map(_part, parts))
    return typeset_with(math, f'<div class="lsq-feedback lsq-{result.status}">{body}</div>')


def line_sign(line: Line, feedback: Feedback) -> tuple[str, str]:
    """The sign beside a line of working, and what it means."""
    status = line.verdict.status
    if status == Status.INVALID:
        return SIGNS[status], "not understood"
    if line.number == feedback.first_wrong_line:
        return SIGNS[Status.INCORRECT], "the first false line"
    if feedback.preview or line.number > (feedback.first_wrong_line or line.number):
        return "", ""
    return SIGNS[status], "true" if status == Status.CORRECT else str(status)


def _part(feedback: Feedback) -> str:
    label = f"({escape(feedback.label)}) " if feedback.label else ""
    neutral = not feedback.answered or (feedback.preview and feedback.status != Status.INVALID)
    sign = "" if neutral else f'<span aria-hidden="true">{SIGNS[feedback.status]}</span> '
    heading = f"<strong>{label}{sign}{feedback.verdict}.</strong>"
    html = [f'<p class="lsq-verdict">{heading} {_text(feedback.message)}</p>']
    if feedback.details:
        html.append(f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in feedback.details)}</ul>")
    if feedback.lines:
        rows = "".join(_line(line, feedback) for line in feedback.lines)
        html.append(f'<ol class="lsq-lines">{rows}</ol>')
    elif feedback.span and feedback.status == Status.INVALID:
        html.append(f"<p>{_marked(feedback.answer, feedback.span)}</p>")
    elif feedback.read_as:
        html.append(f'<p class="lsq-read">Read as {math_span(feedback.read_as)}</p>')
    if feedback.counterexample:
        html.append(_counterexample(feedback.counterexample))
    if feedback.advice_html:
        html.append(f'<div class="lsq-advice">{feedback.advice_html}</div>')
    kind = "read" if neutral else feedback.status
    return f'<div class="lsq-part lsq-{kind}">{"".join(html)}</div>'


def _line(line: Line, feedback: Feedback) -> str:
    verdict = line.verdict
    sign, meaning = line_sign(line, feedback)
    readable = verdict.read_as and verdict.status != Status.INVALID
    body = math_span(verdict.read_as) if readable else _marked(line.text, verdict.span)
    if sign and verdict.status != Status.CORRECT and verdict.message not in feedback.message:
        body += f"<br><small>{_text(verdict.message)}</small>"
    role = f' role="img" aria-label="{meaning}"' if sign else ""
    wrong = ' class="lsq-first-wrong"' if line.number == feedback.first_wrong_line else ""
    return (
        f'<li{wrong}><span class="lsq-number">{line.number}</span>'
        f'<span class="lsq-sign"{role}>{sign}</span><span class="lsq-step">{body}</span></li>'
    )


def _counterexample(example: Counterexample) -> str:
    values = [math_span(latex) for latex in example.latex()]
    given, results = values[: len(example.given)], values[len(example.given) :]
    lead = f"<p>With {', '.join(given)}:</p>" if given else ""
    return f'<div class="lsq-counterexample">{lead}<p>{", but ".join(results)}</p></div>'


def _text(text: str) -> str:
    return f"<span {_NO_MATH}>{escape(text)}</span>"


def _marked(text: str, span: Span | None) -> str:
    start, end = span or (len(text), len(text))
    mark = f"<mark>{escape(text[start:end]) or '&nbsp;'}</mark>" if span else ""
    return f"<code {_NO_MATH}>{escape(text[:start])}{mark}{escape(text[end:])}</code>"
