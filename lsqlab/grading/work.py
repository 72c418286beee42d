"""Find the answers in a notebook, or in an answer file saved from the book, by their text alone.

Metadata, cell types and the order of cells play no part, because editors change all three.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lsqlab.errors import LsqlabError
from lsqlab.exercises import SavedAnswers
from lsqlab.exercises.answers import by_label
from lsqlab.exercises.kinds import Code
from lsqlab.grading.archive import Entry
from lsqlab.grading.assignment import Assignment, Question
from lsqlab.grading.handout import is_issued
from lsqlab.grading.helpers import definition, with_helpers

Place = tuple[str, str]
"""An exercise's id and a part's label."""

MAX_CELLS, MAX_TEXT = 5000, 2_000_000
MARKER = re.compile(
    r"^[ \t]*(?:%%?[ \t]*answer[ \t]+|#[ \t]*answer[ \t]*:[ \t]*)(?P<name>[\w-]+)"
    r"(?:[ \t]+\(?(?P<label>[a-z])\)?(?!\S))?(?:[ \t]+--seed[ =]+(?P<seed>\d{1,18}))?(?P<rest>.*)",
    re.IGNORECASE | re.MULTILINE,
)
IDENTIFIER = re.compile(r"""(?m)^[ \t]*student_id[ \t]*=[ \t]*["'“”‘’]*([^"'“”‘’#\n]{0,100})""")
STAMP = re.compile(r"(?m)^# Edition of ([\w-]+): ([0-9a-f]{8})$")
HEADING = re.compile(r"\s*#+ (?:Question (\d+)\b|End of the assignment)")
PROGRAM = re.compile(r"(?m)^(?:import \w|from \S+ import |while .*:|print\(|[%!](?!%?answ))")
OTHER_FILES = {
    b"%PDF": "a PDF",
    b"PK\3\4": "an office document or an archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<": "a web page",
}


@dataclass
class Work:
    """What one file holds.

    `strays` is writing under a question but in no answer cell. `seeds` has the variants that the
    file itself names, and `outdated` the questions that it holds in another edition.
    """

    identifier: str = ""
    answers: dict[Place, str] = field(default_factory=dict)
    notes: dict[Place, str] = field(default_factory=dict)
    strays: dict[str, list[str]] = field(default_factory=dict)
    seeds: dict[str, int] = field(default_factory=dict)
    outdated: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class File:
    """A first look at a file: the `identifier` typed in it and its `answers`, or its `fault`."""

    entry: Entry
    identifier: str = ""
    answers: int = 0
    fault: str = ""


def look_at(entry: Entry, assignment: Assignment) -> list[File]:
    """A first look at a file, or at each file in a student's own zip."""
    try:
        if entry.path.lower().endswith(".zip") and not entry.inner and (inner := entry.contents()):
            return [file for part in inner for file in look_at(part, assignment)]
        work = read_work(entry.read(), assignment)
    except LsqlabError as error:
        return [File(entry, fault=str(error))]
    except Exception as error:  # no file, however strange, may stop the class from being marked
        return [File(entry, fault=f"reading it failed with {type(error).__name__}")]
    return [File(entry, work.identifier, len(work.answers))]


def read_work(content: bytes, assignment: Assignment) -> Work:
    """The work in a file, or an `LsqlabError` that says why there is none to mark."""
    if not content.strip():
        raise LsqlabError("it is empty")
    for start, kind in OTHER_FILES.items():
        if content.lstrip().startswith(start):
            raise LsqlabError(f"it is {kind}, not a notebook")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LsqlabError(f"it is damaged, or is not a notebook (not JSON: {error})") from None
    if isinstance(data, dict) and isinstance(data.get("cells"), list):
        return _from_notebook([_text(cell) for cell in data["cells"]], assignment)
    if isinstance(data, dict) and "answers" in data:
        return _from_saved(SavedAnswers.from_json(content), assignment)
    raise LsqlabError("it is neither a notebook nor an answer file from the book")


def _text(cell: object) -> str:
    source = cell.get("source") if isinstance(cell, dict) else None
    pieces = source if isinstance(source, list) else [source]
    return _clean("".join(piece for piece in pieces if isinstance(piece, str)))


def _clean(text: str) -> str:
    """Text that can be written to a file: JSON can hold half a character, and UTF-8 cannot."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", text))


def _from_saved(saved: SavedAnswers, assignment: Assignment) -> Work:
    work = Work(_clean(saved.student).strip()[:100])
    questions = {question.id: question for question in assignment.questions}
    for answer in saved.answers:
        if question := questions.get(answer.exercise):
            work.seeds[question.id] = answer.seed
            if answer.revision != question.source.revision:
                work.outdated.add(question.id)
            for label, text in answer.parts.items():
                _record(work, question, label, _clean(text))
    if not work.seeds:
        raise LsqlabError("it answers none of this assignment's exercises")
    return work


def _from_notebook(cells: list[str], assignment: Assignment) -> Work:
    if len(cells) > MAX_CELLS or sum(map(len, cells)) > MAX_TEXT:
        raise LsqlabError(f"it has more than {MAX_CELLS:,} cells or {MAX_TEXT:,} typed characters")
    typed = [match.strip() for cell in cells for match in IDENTIFIER.findall(cell)]
    work = Work(next(filter(None, reversed(typed)), ""))
    names = {name: q for q in assignment.questions for name in (f"q{q.number}", q.id)}
    numbered = {str(question.number): question for question in assignment.questions}
    positions: dict[Place, int] = {}
    current, recognised = None, False
    for position, cell in enumerate(cells):
        if heading := HEADING.match(cell):
            current = numbered.get(heading[1])
        pieces = list(_marked_pieces(cell, names))
        for current, marker, text in pieces:
            recognised = True
            for place in _record(work, current, (marker["label"] or "").lower(), text):
                positions[place] = position
                if marker["seed"]:
                    work.seeds[current.id] = int(marker["seed"])
        if current and not (pieces or is_issued(cell, current) or PROGRAM.search(cell)):
            work.strays.setdefault(current.id, []).append(cell)
        for name, stamp in STAMP.findall(cell):
            if name in names and stamp != names[name].stamp:
                work.outdated.add(name)
    for question in assignment.questions:
        for part in question.sample.parts:
            if isinstance(part, Code):
                _complete_code(work, (question.id, part.label), part, cells, positions)
    if not recognised and not work.answers:
        raise LsqlabError("it has none of this assignment's answer cells")
    return work


def _marked_pieces(
    cell: str, names: dict[str, Question]
) -> Iterator[tuple[Question, re.Match[str], str]]:
    """Each answer in a cell. There are several where cells have been merged."""
    markers = [marker for marker in MARKER.finditer(cell) if marker["name"].lower() in names]
    ends = [*(marker.start() for marker in markers[1:]), len(cell)]
    for marker, end in zip(markers, ends, strict=False):
        same_line = "" if marker[0].lstrip().startswith("#") else marker["rest"].strip()
        text = same_line + cell[marker.end() : end]
        yield names[marker["name"].lower()], marker, text.strip("\n").rstrip()


def _record(work: Work, question: Question, label: str, text: str) -> list[Place]:
    """Keep an answer unless it is blank. One box may hold the answers to all parts."""
    parts = question.sample.parts
    blanks = {"": question.sample.template} | {part.label: part.template for part in parts}
    texts = {label if label in blanks else "": text}
    if "" in texts and parts[0].label:
        texts = by_label(text, parts) or texts
    places = []
    for label, text in texts.items():
        if text.split() not in ([], blanks[label].split()):
            places.append(place := (question.id, label))
            if place in work.answers:
                work.notes[place] = "There are several copies of this answer: the last one counts."
            work.answers[place] = text
    return places


def _complete_code(
    work: Work, place: Place, part: Code, cells: list[str], positions: dict[Place, int]
) -> None:
    """Add to a code answer what it needs from other cells, which may be the whole function."""
    blank = {" ".join(text.split()) for text in definition(part.function, [part.template])}
    elsewhere = [cell.replace(part.template, "") for cell in cells]
    if place not in work.answers:
        found = definition(part.function, elsewhere)
        if not {" ".join(text.split()) for text in found} - blank:
            return
        work.notes[place] = f"Your {part.function} was found outside its answer cell."
    position = positions.get(place, len(cells))
    before, after = elsewhere[:position], elsewhere[position + 1 :]
    whole = with_helpers(work.answers.get(place, ""), part.function, before, after)
    work.answers[place] = whole.rstrip()
