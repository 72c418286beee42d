"""From a CSV, TSV or xlsx file to rows of text cells. Needs neither NumPy nor pandas."""

import codecs
import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from lsqlab.decoding import decoded
from lsqlab.numeric.errors import SheetError, unknown

_DELIMITERS = "\t;|,"  # a tie goes to the earlier: commas also occur in numbers and in prose
_TOP = 60  # rows in which the delimiter and the header are looked for
_MOST_UNPACKED = 2**30  # bytes


@dataclass(frozen=True)
class Sheet:
    """The rows of a file that are not blank, each cell as it was saved, and the file's dialect."""

    rows: list[list[str]]
    lines: list[int]  # where each row starts, counting from 1
    header: int  # the index of the row of column names; titles lie before it
    delimiter: str | None = None  # None for a workbook
    encoding: str = "utf_8"
    bom: bool = False
    newline: str = "\n"


def simplified(name: str) -> str:
    """A name without case, spaces or punctuation, for matching one spelling with another.

    >>> simplified("Solar.R ") == simplified("solar_r")
    True
    """
    return re.sub(r"[\W_]+", "", normalize("NFKC", name)).casefold()


def read_sheet(
    path: str | PathLike[str], expected: Collection[str] = (), sheet: str | None = None
) -> Sheet:
    """Read a table, whatever its delimiter and encoding.

    Column names that are `expected` help to tell the header from titles above it, and to choose
    among the sheets of a workbook when `sheet` does not name one.
    """
    path = Path(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SheetError(f"cannot read {path}: {error.strerror}") from None
    keys = {simplified(name) for name in expected} - {""}
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SheetError(f"{path} is an old or encrypted workbook; save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        found = _workbook(content, path, keys, sheet)
    else:
        found = _delimited(content, path, keys)
    if not found.rows:
        raise SheetError(f"{path} is empty")
    return found


def _delimited(content: bytes, path: Path, keys: set[str]) -> Sheet:
    if not (found := decoded(content)):
        raise SheetError(f"{path} is not text in a known encoding; save it as UTF-8 CSV or .xlsx")
    text, encoding = found
    hint = re.match(r'"?sep=(.)"?(?=[\r\n])', text)  # Excel's own way to name the delimiter
    text = text[hint.end() :] if hint else text
    delimiter = hint[1] if hint else _delimiter(text[: 2**20], keys)
    rows, lines = [], []
    for line, row in _records(text, delimiter, path):
        rows.append(row)
        lines.append(line)
    ending = re.search(r"\r\n?|\n", text)
    marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
    return Sheet(
        rows,
        lines,
        _header(rows, keys),
        delimiter,
        encoding,
        content.startswith(marks),
        ending[0] if ending else "\n",
    )


def _records(text: str, delimiter: str, path: Path | None) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line. With no `path` to blame, a fault just ends the rows."""
    if delimiter == " ":
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
    padded = delimiter == " " or f'{delimiter} "' in text
    # The extra line comes back as a row of its own unless an open quotation mark swallows it.
    source = io.StringIO(f"{text}\n\0", newline="")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=padded)
    line = 1
    try:
        for row in reader:
            if row and row[-1].endswith("\0"):
                if row != ["\0"]:
                    raise csv.Error("a quotation mark is never closed")
            elif "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if path:
            raise SheetError(f"{path}, line {line}: {error}") from None


def _delimiter(text: str, keys: set[str]) -> str:
    """The delimiter that cuts the most rows into the same number of cells."""
    tops = {
        each: [row for _, row in islice(_records(text, each, None), _TOP)]
        for each in (*_DELIMITERS, " ")
    }

    def agreement(delimiter: str) -> float:
        counts = Counter(len(row) for row in tops[delimiter] if len(row) > 1)
        return max(counts.values()) / len(tops[delimiter]) if counts else 0

    def names_found(delimiter: str) -> int:
        return max((_matches(row, keys) for row in tops[delimiter]), default=0)

    best = max(_DELIMITERS, key=agreement)
    # Nearly any text has spaces, so they separate cells only if that reveals the names wanted.
    return " " if agreement(best) < 0.5 and names_found(" ") > names_found(best) else best


def _matches(row: list[str], keys: set[str]) -> int:
    return len(keys & {simplified(cell) for cell in row})


def _header(rows: list[list[str]], keys: set[str]) -> int:
    """The first of the full rows with most expected names. A title fills few of its cells."""
    top = rows[:_TOP]
    if not top:
        return 0
    filled = [sum(1 for cell in row if cell.strip()) for row in top]
    usual = sorted(filled)[len(top) // 2]
    full = [count >= min(usual, max(2, 0.6 * usual)) for count in filled]
    return max(range(len(top)), key=lambda i: (_matches(top[i], keys) + full[i], full[i]))


def _workbook(content: bytes, path: Path, keys: set[str], wanted: str | None) -> Sheet:
    from openpyxl import load_workbook

    sheets = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise ValueError("it unpacks to more than 1 GB")
        with warnings.catch_warnings(action="ignore"):  # they concern styles, not values
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for page in book.worksheets:
                if wanted or page.sheet_state == "visible":
                    page.reset_dimensions()  # some programs record the wrong extent
                    sheets[page.title] = _page(page.iter_rows(values_only=True), keys)
    except Exception as error:  # a damaged workbook can fail anywhere in zipfile or the XML reader
        raise SheetError(f"{path} is not a readable .xlsx workbook: {error}") from None
    if wanted is None:
        filled = [sheet for sheet in sheets.values() if sheet.rows]
        return max(filled, key=lambda s: _matches(s.rows[s.header], keys), default=Sheet([], [], 0))
    if wanted not in sheets:
        raise SheetError(unknown("sheet", wanted, sheets))
    return sheets[wanted]


def _page(values: Iterator[tuple[object, ...]], keys: set[str]) -> Sheet:
    numbered = {line: [_text(value) for value in row] for line, row in enumerate(values, 1)}
    lines = [line for line, row in numbered.items() if "".join(row).strip()]
    rows = [numbered[line] for line in lines]
    return Sheet(rows, lines, _header(rows, keys))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
