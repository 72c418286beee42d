"""Marking a derivation as it was typed, line by line."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from lsqlab.algebra.answers import as_notation
from lsqlab.algebra.errors import AlgebraError, ReadError, ShapeError
from lsqlab.algebra.judging import AGREED, PROVED, fault
from lsqlab.algebra.marking.goals import MOST_WITHOUT_THE_RESULT, Outcome, assess
from lsqlab.algebra.marking.task import Task
from lsqlab.algebra.marking.truth import Step, Truth
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Equation
from lsqlab.algebra.reading import DEFAULT, read_lines
from lsqlab.algebra.statement import Reading
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Line, Marking, Status, Verdict

_NOTHING = "There is no mathematics here to check."


def check_steps(lines: Sequence[str] | str, notation: Notation | str = DEFAULT) -> Marking:
    """Whether every line is true. A line that is only an expression must equal the one before.

    >>> check_steps(["tr(I_n - H)", "n - tr(I_k)", "n - p"]).first_wrong_line
    3
    """
    notation = as_notation(notation)
    return _truth(lines, notation, None, None)[0]


def check_claim(text: str, notation: Notation | str = DEFAULT) -> Verdict:
    """Whether one statement is true.

    >>> check_claim("betahat ~ N(beta, sigma^2 (X'X)^-1)").proved
    True
    """
    marking = check_steps(text, notation)
    verdicts = [line.verdict for line in marking.lines]
    return _worst(verdicts) if verdicts else Verdict(marking.status, marking.message)


def check_derivation(text: Sequence[str] | str, task: Task) -> Marking:
    """Whether every line is true, and whether together they show the task's goals.

    >>> task = Task(("E(betahat) = beta",))
    >>> check_derivation("E(betahat) = (X'X)^-1 X' E(Y) = beta", task).status
    'correct'
    >>> check_derivation("E(betahat) = E((X'X)^-1 X'Y) = beta", task).status
    'incomplete'
    """
    by_sides = "LHS" in "".join(text) or "RHS" in "".join(text)
    notation = task.with_sides if by_sides else task.notation
    marking, steps = _truth(text, notation, task.world, task.wanted[0].claim.left)
    outcome = assess(task, steps) if steps else None
    if outcome is None:
        return replace(marking, credit=Fraction(0))
    if marking.status is not Status.CORRECT:
        return replace(marking, credit=min(outcome.credit, MOST_WITHOUT_THE_RESULT))
    if not outcome.missed:
        how = "proved for all sizes" if marking.proved else "true at every instance tried"
        return replace(marking, message=f"Every line is {how}, and together they show the result.")
    return _unfinished(marking, outcome)


def preview(text: str, notation: Notation | str = DEFAULT) -> tuple[Line, ...]:
    """How each line is read, with no judgement: its status is `invalid` or `incomplete`."""
    notation = as_notation(notation)
    try:
        readings = read_lines(text.splitlines(), notation, start=None)
    except AlgebraError as error:
        return (Line(1, text, fault(error)),)
    lines = []
    for reading in readings:
        verdict = Verdict(Status.INCOMPLETE, "")
        if reading.error is not None and not isinstance(reading.error, ShapeError):
            verdict = fault(reading.error)
        lines.append(_line(reading, verdict))
    return tuple(lines)


def _truth(
    text: Sequence[str] | str,
    notation: Notation,
    world: tuple[Equation, ...] | None,
    start: Node | None,
) -> tuple[Marking, list[Step]]:
    try:
        readings = read_lines(text.splitlines() if isinstance(text, str) else text, notation, start)
        if not readings:
            raise ReadError(_NOTHING)
    except AlgebraError as error:
        return Marking(Status.INVALID, fault(error).message), []
    truth = Truth(notation, [claim for reading in readings for claim in reading.claims], world)
    lines, steps = [], []
    for reading in readings:
        judged = [truth.step(claim) for claim in reading.claims]
        verdicts = [step.verdict for step in judged] + [fault(e) for e in [reading.error] if e]
        lines.append(_line(reading, _worst(verdicts)))
        steps += judged
    return _summary(tuple(lines)), steps


def _line(reading: Reading, verdict: Verdict) -> Line:
    return Line(
        reading.number, reading.text, replace(verdict, read_as=reading.read_as or verdict.read_as)
    )


def _worst(verdicts: list[Verdict]) -> Verdict:
    """The first fault; failing that, the first doubt."""
    for statuses in ((Status.INCORRECT, Status.INVALID), (Status.INCOMPLETE,)):
        if found := next((verdict for verdict in verdicts if verdict.status in statuses), None):
            return found
    proved = all(verdict.proved for verdict in verdicts)
    return (
        verdicts[0]
        if len(verdicts) == 1
        else Verdict(Status.CORRECT, PROVED if proved else AGREED, proved)
    )


def _summary(lines: tuple[Line, ...]) -> Marking:
    worst = _worst([line.verdict for line in lines])
    if worst.status is Status.CORRECT:
        how = (
            "proved for all sizes"
            if worst.proved
            else "true at every instance tried, though not proved for all sizes"
        )
        return Marking(
            worst.status, f"Every line is {how}.", lines, proved=worst.proved, credit=Fraction(1)
        )
    place, line = next(pair for pair in enumerate(lines) if pair[1].verdict is worst)
    what = {Status.INCORRECT: " is wrong.", Status.INVALID: " cannot be read:"}.get(
        worst.status, ":"
    )
    return Marking(
        worst.status,
        f"Line {line.number}{what} {worst.message}",
        lines,
        first_wrong_line=None if worst.status is Status.INCOMPLETE else line.number,
        counterexample=worst.counterexample,
        credit=Fraction(max(place - 1, 0), len(lines)),
        needs_review=worst.status is not Status.INCORRECT,
    )


def _unfinished(marking: Marking, outcome: Outcome) -> Marking:
    """Every line is true, but the result is not shown: say where working is missing."""
    reasons = {gap.line: f"Working is missing: {gap.reason}." for gap in reversed(outcome.gaps)}
    lines = tuple(
        replace(
            line,
            verdict=replace(line.verdict, status=Status.INCOMPLETE, message=reasons[line.number]),
        )
        if line.number in reasons
        else line
        for line in marking.lines
    )
    if outcome.gaps:
        gap = outcome.gaps[0]
        message = f"Nothing is false, but working is missing at line {gap.line}: {gap.reason}."
    elif outcome.restated:
        message = f"Nothing is false, but {outcome.restated[0].text} is stated without working."
    else:
        message = (
            f"Every line is true, but the working has not yet reached {outcome.missed[0].text}."
        )
    review = any(gap.doubtful for gap in outcome.gaps)
    return Marking(Status.INCOMPLETE, message, lines, credit=outcome.credit, needs_review=review)
