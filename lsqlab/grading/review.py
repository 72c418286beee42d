"""The review sheet: what needs a person, in groups, and what that person decided.

The sheet is the only store of decisions. Each row ends with one key for each of its answers,
made from the student, the question and the answer, so rows may be sorted, and groups may change.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lsqlab.errors import LsqlabError
from lsqlab.grading.assignment import read_mark, written
from lsqlab.grading.marks import Decision, Hold, Mark, Result
from lsqlab.grading.paper import plain
from lsqlab.grading.roster import cell
from lsqlab.grading.tables import unguarded
from lsqlab.numeric.sheets import read_sheet, simplified

FORMAT = "1"
COLUMNS = (
    *("question", "needs", "reason", "count", "answer", "model answer", "checker says"),
    *("suggested", "out of", "mark", "comment", "students", "keys", "format"),
)
MAX_GROUP = 500
"""Larger groups take several rows, because a spreadsheet's cell holds 32,767 characters."""

Row = dict[str, str]


@dataclass
class Review:
    """The `decisions` by key, and the `rows` in which they were found."""

    decisions: dict[str, Decision] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)


def sheet_in(folder: Path) -> Path | None:
    """The review sheet that was saved last, whether as CSV or as a workbook."""
    saved = [path for name in ("review.csv", "review.xlsx") if (path := folder / name).is_file()]
    return max(saved, key=lambda path: path.stat().st_mtime_ns, default=None)


def read_review(path: Path | None) -> Review:
    """The decisions in a sheet. Anything that cannot be applied is an error, never dropped."""
    review = Review()
    if path is None:
        return review
    sheet = read_sheet(path, expected=COLUMNS)
    headings = [simplified(heading) for heading in sheet.rows[sheet.header]]
    for name in ("mark", "comment", "out of", "keys"):
        if simplified(name) not in headings:
            raise LsqlabError(f"{path} has lost its column {name!r}: restore it, or move the file")
    places = {n: headings.index(simplified(n)) for n in COLUMNS if simplified(n) in headings}
    for cells, line in list(zip(sheet.rows, sheet.lines, strict=True))[sheet.header + 1 :]:
        row = {name: unguarded(cell(cells, place)) for name, place in places.items()}
        if (row["mark"] or row["comment"]) and cells != sheet.rows[sheet.header]:
            try:
                _note(review, row)
            except LsqlabError as error:
                raise LsqlabError(f"{path}, line {line}: {error}") from None
    return review


def _note(review: Review, row: Row) -> None:
    keys = re.findall(r"\bk[0-9a-f]{16}\b", row["keys"].lower())
    if not keys:
        raise LsqlabError("the row has no keys, so a mark or comment in it applies to nobody")
    if plain(row.get("format") or FORMAT) != FORMAT:
        raise LsqlabError(f"this lsqlab reads format {FORMAT}, not {row['format']}")
    mark = read_mark(row["mark"]) if row["mark"] else None
    out_of = read_mark(row["out of"])
    if mark is not None and mark > out_of:
        raise LsqlabError(f"the mark {row['mark']} is more than the {row['out of']} available")
    decision = Decision(mark and mark / out_of, row["comment"])
    for key in keys:
        if review.decisions.setdefault(key, decision) != decision:
            raise LsqlabError("an earlier row gives the same answer another mark or comment")
    review.rows.append(row | {"keys": " ".join(keys)})


def review_rows(results: Sequence[Result], earlier: Review) -> list[Row]:
    """First what waits for a mark, then what is decided, then the other wrong answers."""
    groups: dict[object, list[tuple[str, Mark]]] = defaultdict(list)
    for result in results:
        for mark in result.marks:
            if mark.held or mark.decision or (mark.answer and mark.checked < mark.out_of):
                alone = result.student.id if mark.held in (Hold.FILE, Hold.IDENTIFIER) else ""
                outcome = mark.held, mark.group, mark.checked, mark.decision
                groups[mark.question, mark.label, outcome, alone].append((result.student.id, mark))
    ordered = sorted(groups.values(), key=lambda group: _order(group[0][1], len(group)))
    rows = [_row(g[i : i + MAX_GROUP]) for g in ordered for i in range(0, len(g), MAX_GROUP)]
    return rows + list(_unused(results, earlier))


def _needs(mark: Mark) -> tuple[int, str]:
    if mark.value is None:
        return 0, "a mark"
    return (1, "nothing: decided") if mark.decision else (2, "nothing: you may override")


def _order(mark: Mark, size: int) -> tuple[object, ...]:
    return _needs(mark), mark.question, mark.label, mark.held, -size


def _row(group: list[tuple[str, Mark]]) -> Row:
    mark = group[0][1]
    decision = mark.decision or Decision(None)
    judged = mark.held in ("", Hold.DOUBTFUL, Hold.IDENTIFIER, Hold.EDITION)
    return {
        "question": f"Q{mark.question}{mark.label}",
        "needs": _needs(mark)[1],
        "reason": mark.held or "checked",
        "count": str(len(group)),
        "answer": mark.answer,
        "model answer": mark.model,
        "checker says": mark.message,
        "suggested": written(mark.checked) if judged else "",
        "out of": written(mark.out_of),
        "mark": "" if decision.share is None else written(decision.share * mark.out_of),
        "comment": decision.comment,
        "students": ", ".join(student for student, _ in group),
        "keys": " ".join(member.keys[0] for _, member in group),
        "format": FORMAT,
    }


def _unused(results: Sequence[Result], earlier: Review) -> Iterator[Row]:
    """Decisions about answers that are not in this run, kept in case those answers return."""
    present = {key for r in results for m in r.marks if m.decision for key in m.keys}
    for row in earlier.rows:
        if absent := [key for key in row["keys"].split() if key not in present]:
            needs = "nothing: these answers were not in this run"
            yield row | {"needs": needs, "count": str(len(absent)), "keys": " ".join(absent)}
