"""Fill in the gradebook that the instructor downloaded, leaving every other byte as it was."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from fractions import Fraction

from lsqlab.errors import LsqlabError
from lsqlab.grading.assignment import read_mark, written
from lsqlab.grading.roster import Roster, cell
from lsqlab.numeric.sheets import simplified

# What Canvas and Blackboard add to a title: "Title (123)", "Title [Total Pts: 20 Score] |123".
DECORATION = re.compile(r"\s*(\(\d+\)|\[Total Pts: (?:up to )?(?P<points>[\d.,]+).*)\s*$")
EXCUSED = ("ex", "exempt")


@dataclass(frozen=True)
class Gradebook:
    """A roster with a `column` for this assignment, which the platform marks `out_of`, if said."""

    roster: Roster
    column: int
    out_of: Fraction | None

    @classmethod
    def of(cls, roster: Roster, title: str, column: str | None = None) -> "Gradebook":
        """Find the column that the instructor named, or else the one for the assignment's title."""
        if column is None and roster.platform == "Moodle":
            index = _moodle_column(roster)
        elif column is None and not roster.platform:
            index = _named_column(roster, title, "mark", "grade", "score")
        else:
            index = _named_column(roster, column or title)
        return cls(roster, index, _points(roster, index))

    @property
    def suffix(self) -> str:
        """The ending of the filled file's name. No platform takes a workbook back."""
        return self.roster.path.suffix if self.roster.sheet.delimiter else ".csv"

    def filled(self, marks: dict[int, Fraction], full: Fraction) -> bytes:
        """The file with each row's mark, out of `full`, scaled to the platform's maximum."""
        sheet = self.roster.sheet
        held = {row: cell(sheet.rows[row], self.column) for row in marks}
        comma = sheet.delimiter == ";" or any(
            re.fullmatch(r"\d+,\d\d?", value.strip()) for row in sheet.rows for value in row
        )
        if any(re.fullmatch(r"\d+\.\d\d", value.strip()) for row in sheet.rows for value in row):
            comma = False
        texts = {
            row: written(mark * (self.out_of or full) / full).replace(".", "," if comma else ".")
            for row, mark in marks.items()
            if held[row].lower() not in EXCUSED
        }
        return self._spliced(texts, sheet.delimiter) if sheet.delimiter else self._as_csv(texts)

    def _as_csv(self, texts: dict[int, str]) -> bytes:
        sheet, file = self.roster.sheet, io.StringIO()
        for index, row in enumerate(sheet.rows):
            cells = row + [""] * (len(sheet.rows[sheet.header]) - len(row))
            if index in texts:
                cells[self.column] = texts[index]
            csv.writer(file).writerow(cells)
        return file.getvalue().encode("utf-8-sig")

    def _spliced(self, texts: dict[int, str], delimiter: str) -> bytes:
        sheet, saved = self.roster.sheet, self.roster.path.read_bytes()
        encoding = sheet.encoding.replace("_", "-").removesuffix("-sig")
        if encoding == "utf-16":  # keep the byte order, and the mark that states it
            encoding += "-be" if saved.startswith(codecs.BOM_UTF16_BE) else "-le"
        text = saved.decode(encoding, "surrogateescape")
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
        field = re.compile(rf'(?: *"(?:[^"]|"")*")?[^{re.escape(delimiter)}\r\n]*')
        pieces, done = [], 0
        for row, mark in sorted(texts.items()):
            start = end = starts[sheet.lines[row] - 1]
            missing = ""
            for column in range(self.column + 1):
                if column and text.startswith(delimiter, end):
                    end += 1
                elif column:
                    missing += delimiter
                start, end = next(field.finditer(text, end)).span()
            quoted = text.startswith('"', start) or delimiter in mark
            pieces += [text[done:start], missing, f'"{mark}"' if quoted else mark]
            done = end
        return "".join([*pieces, text[done:]]).encode(encoding, "surrogateescape")


def _named_column(roster: Roster, *names: str) -> int:
    headings = roster.sheet.rows[roster.sheet.header]
    for name in names:
        for spelling in (lambda heading: heading, lambda heading: DECORATION.sub("", heading)):
            same = [
                i for i, h in enumerate(headings) if simplified(spelling(h)) == simplified(name)
            ]
            if len(same) == 1:
                return same[0]
    offered = [heading for heading in headings if DECORATION.search(heading)] or headings
    raise LsqlabError(
        f"{roster.path.name} has no single column for {names[0]!r}. Name one with --column: "
        + ", ".join(map(repr, offered))
    )


def _moodle_column(roster: Roster) -> int:
    """ "Grade" in any language: the column before the maximum, which is the same in every row."""
    headings = roster.sheet.rows[roster.sheet.header]
    if "grade" not in map(simplified, headings):
        before = [i - 1 for i in range(2, len(headings)) if _constant(roster, i)]
        if before:
            return before[-1]
    return _named_column(roster, "Grade")


def _points(roster: Roster, column: int) -> Fraction | None:
    rows = roster.sheet.rows
    if roster.platform == "Moodle":
        headings = [simplified(heading) for heading in rows[roster.sheet.header]]
        place = headings.index("maximumgrade") if "maximumgrade" in headings else column + 1
        if maximum := _constant(roster, place):
            return maximum
        raise LsqlabError(
            f"{roster.path.name} does not give one maximum grade in every row: grade by points "
            "and not on a scale, and download the worksheet again"
        )
    match = DECORATION.search(rows[roster.sheet.header][column])
    if match and match["points"]:
        return _number(re.sub(r",(?=\d{3})", "", match["points"]))
    first = roster.people[0].row if roster.platform == "Canvas" else 0
    above = rows[roster.sheet.header + 1 : first]  # Canvas has it here, in the user's language.
    stated = [row for row in rows if "pointspossible" in map(simplified, row)] + above
    return next(filter(None, (_number(cell(row, column)) for row in stated)), None)


def _constant(roster: Roster, column: int) -> Fraction | None:
    values = {_number(cell(roster.sheet.rows[p.row or 0], column)) for p in roster.people}
    return values.pop() if len(values) == 1 else None


def _number(text: str) -> Fraction | None:
    try:
        return read_mark(text) or None
    except LsqlabError:
        return None
