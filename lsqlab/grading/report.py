"""The class report: how hard each question was, and which mistakes were common."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from statistics import median

from lsqlab.grading.assignment import Assignment, Question, written
from lsqlab.grading.marks import Mark, Result
from lsqlab.grading.typeset import page

OUTCOMES = ("full marks", "some marks", "no marks", "not answered", "not marked")
MAX_GROUPS = 8
BINS = 10


@dataclass(frozen=True)
class Mistake:
    """Equivalent wrong answers: one of them, and the students who gave them."""

    example: Mark
    students: list[str]


@dataclass(frozen=True)
class PartReport:
    """How the class did on one part. `mean` is the share of its marks earned, once most are in."""

    name: str
    title: str
    outcomes: Counter[str]
    mean: Fraction | None
    mistakes: list[Mistake]


def class_report(assignment: Assignment, results: Sequence[Result], notices: Sequence[str]) -> str:
    """The report, as a page."""
    by_part: dict[tuple[int, str], list[tuple[str, Mark]]] = defaultdict(list)
    for result in results:
        for mark in result.marks:
            by_part[mark.question, mark.label].append((result.student.id, mark))
    totals = [result.so_far for result in results if result.status in ("marked", "in review")]
    return page(
        "report.html",
        assignment=assignment,
        notices=notices,
        statuses=Counter(result.status for result in results),
        median=median(totals) if totals else None,
        histogram=_histogram(totals, assignment.marks),
        outcomes=OUTCOMES,
        parts=[
            _part(assignment.questions[number - 1], label, marks)
            for (number, label), marks in by_part.items()
        ],
        most=MAX_GROUPS,
        flagged=[result.student for result in results if result.student.remarks],
    )


def _outcome(mark: Mark) -> str:
    if mark.value is None:
        return "not marked"
    if not mark.value:
        return "no marks" if mark.answer or mark.held else "not answered"
    return "full marks" if mark.value >= mark.out_of else "some marks"


def _part(question: Question, label: str, marks: list[tuple[str, Mark]]) -> PartReport:
    mistakes: dict[str, Mistake] = {}
    for student, mark in marks:
        if not mark.held and _outcome(mark) in ("some marks", "no marks"):
            mistakes.setdefault(mark.group, Mistake(mark, [])).students.append(student)
    shares = [m.value / m.out_of for _, m in marks if m.value is not None and m.out_of]
    return PartReport(
        question.name(label),
        question.sample.title,
        Counter(_outcome(mark) for _, mark in marks),
        Fraction(sum(shares), len(shares)) if 2 * len(shares) > len(marks) else None,
        sorted(mistakes.values(), key=lambda mistake: -len(mistake.students)),
    )


def _histogram(totals: list[Fraction], full: Fraction) -> list[tuple[str, int]]:
    """Each bin's upper end, which it includes, and how many totals it holds."""
    counts = Counter(min(max(ceil(BINS * total / full), 1), BINS) for total in totals)
    return [(written(full * i / BINS), counts[i]) for i in range(1, BINS + 1)]
