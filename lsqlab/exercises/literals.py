"""Reads the numbers that a student gives. No name has a value here, so no formula will do."""

import re
from unicodedata import normalize

from lsqlab import algebra
from lsqlab.errors import LsqlabError
from lsqlab.exercises.formulas import NAME, outermost
from lsqlab.exercises.values import Matrix, Values, entries, upright

MOST_ENTRIES = 400
MOST_DIGITS = 300

_EQUALS = re.compile(r"=|≈|\\approx|<-")
_NUMBER = r"[-+−]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+|/\d+)?"
_ROW = re.compile(rf"{_NUMBER}(?:(?:\s*,\s*|\s+){_NUMBER})*")
_ASSIGNMENT = re.compile(rf"\\?({NAME})\s*(?::?=|<-)")
_MATRIX_WORK = re.compile(
    r"\b(?:inv|solve|det|tr|trace|rank|norm)\b|(?:\]|matrix\})[\s)]*(?:\^\s*[({]?\s*[-−\d]|⁻|²|\*\*)"
)


def read_value(text: str) -> Matrix:
    """A number, vector or matrix. Bare numbers in a row are a vector, and in rows a matrix."""
    text = text.strip().strip("$").rstrip(".;,").strip()
    rows = [row.strip() for row in re.split(r"[\n;]", text) if row.strip()]
    if re.fullmatch(r"[-−]?\d+,\d+(?:\.\d+)?", text):
        raise LsqlabError(
            f"'{text}' could be one number or two. Write a decimal point and no thousands "
            "separator, or put a vector in brackets."
        )
    if rows and all(map(_ROW.fullmatch, rows)):
        text = "[" + ", ".join(f"[{', '.join(re.findall(_NUMBER, row))}]" for row in rows) + "]"
    value = upright(algebra.evaluate(text.replace("\n", " ")))
    if len(entries(value)) > MOST_ENTRIES:
        raise LsqlabError(f"A value may have at most {MOST_ENTRIES} entries.")
    if any(max(abs(x.numerator), x.denominator) > 10**MOST_DIGITS for x in entries(value)):
        raise LsqlabError(f"A number may have at most {MOST_DIGITS} digits.")
    return value


def read_answer(text: str) -> Matrix:
    """The value at the end of ``name = working = value``, or of ``b0 = 1, b1 = 2`` as a vector."""
    items = [item for item in outermost(text, ",;\n") if item]
    if len(items) > 1 and all(_EQUALS.search(item[1:]) for item in items):
        names = [_EQUALS.split(item)[0].strip() for item in items]
        if all(names) and len(set(names)) == len(names):
            return read_value(f"[{', '.join(map(_last_side, items))}]")
    return read_value(_last_side(text))


def undone(text: str) -> str:
    """A request to finish, if the answer leaves matrix arithmetic to the checker."""
    side = _last_side(text)
    literals = re.findall(r"\[\s*\[|\\begin|(?<![\[,\s])\s*\[|^\s*\[", side)
    if _MATRIX_WORK.search(side) or len(literals) > 1:
        return "Carry out the matrix arithmetic, and give the numbers that result."
    return ""


def read_named(text: str, names: tuple[str, ...]) -> Values:
    """The values in lines such as ``x = (1, 2, 3)``. A lone value needs no name."""
    text = normalize("NFC", text).replace("$", "")
    _, *pieces = _ASSIGNMENT.split(text)
    if not pieces and len(names) == 1:
        return {names[0]: read_value(text)}
    values: Values = {}
    for written, value in zip(pieces[::2], pieces[1::2], strict=True):
        matches = [name for name in names if name == written] or [
            name for name in names if name.lower() == written.lower()
        ]
        if not matches:
            raise LsqlabError(f"Give values for {', '.join(names)} only, not for {written}.")
        if matches[0] in values:
            raise LsqlabError(f"{written} is given twice.")
        if value := re.sub(r"\band\s*$", "", value).strip():
            values[matches[0]] = read_value(value)
    if missing := [name for name in names if name not in values]:
        raise LsqlabError(f"Give a line '{missing[0]} = ...'.")
    return {name: values[name] for name in names}


def _last_side(text: str) -> str:
    return _EQUALS.split(text)[-1]
