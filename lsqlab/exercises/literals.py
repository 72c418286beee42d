"""Reads the numbers that a student gives. No name has a value here, so no formula will do."""

import re

from lsqlab import algebra
from lsqlab.algebra.errors import UnknownName
from lsqlab.algebra.reading import read
from lsqlab.algebra.refuting.given import BadValues
from lsqlab.errors import LsqlabError
from lsqlab.exercises.formulas import NAME, outermost
from lsqlab.exercises.values import Matrix, Values, entries, upright

MOST_ENTRIES = 400
MOST_DIGITS = 300

_LAYOUT = ("T", "neg", "mul", "div")  # With one matrix, these leave no matrix work undone.
_EQUALS = re.compile(r"=|≈|\\approx|<-")
_ASIDES = re.compile(
    r"""(?:the\ )?answer(?:\ is|:) | \b(?:about|approximately|roughly)\b
    | (?<=[\d)\]$]),?\ \(?(?!.{0,200}\b(?:so|hence|thus|therefore|giv\w+|get)\b)  # A last remark.
      (?: (?:since|because)\b.{0,200}
        | (?:as|where|with|when|for|at|using|on)\ [^=\n]{0,40}=[^=\n]{0,40} )$
    | ^\[\d+\](?=\ +[-\d])  # As R prints a vector.
    | \(?(?:to\ |(?<=[\ (]))\d\ ?(?:d\.?p|s\.?f|decimal\ places?|significant\ figures?)\b\.?\)?""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_DECIMAL_COMMA = re.compile(r"(?<![\d,.(\[])(0|\d+(?!,\d{3}\b)),(\d+)(?=[\s.$]*$)")
_NUMBER = r"[-+−]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+|/\d+)?"
_ROW = re.compile(rf"{_NUMBER}(?:(?:\s*,\s*|\s+){_NUMBER})*")
_ENDS = re.compile(rf"(?:from )?({_NUMBER}) to ({_NUMBER})", re.IGNORECASE)
_MARGIN = re.compile(rf"({_NUMBER}) ?(?:±|\\pm|\+/-) ?({_NUMBER})")
_LABEL = re.compile(r"\s*[^\W\d][\w '^-]*:(?!=)")  # As in "slope: 2".
_ASSIGNMENT = re.compile(rf"\\?\b({NAME})\s*(?::?=|<-)")


def read_value(text: str) -> Matrix:
    """A number, vector or matrix."""
    try:
        value = upright(algebra.evaluate(_tidied(text)))
    except (UnknownName, BadValues) as error:
        raise LsqlabError("Give the numbers alone, without names, words or units.") from error
    if len(entries(value)) > MOST_ENTRIES:
        raise LsqlabError(f"A value may have at most {MOST_ENTRIES} entries.")
    if any(max(abs(x.numerator), x.denominator) > 10**MOST_DIGITS for x in entries(value)):
        raise LsqlabError(f"A number may have at most {MOST_DIGITS} digits.")
    return value


def undone(text: str) -> str:
    """A request to finish, if the answer leaves matrix arithmetic to the checker."""
    try:
        nodes = list(read(_tidied(text)).walk())
    except LsqlabError:
        return ""
    operands = [(node.op, sum(not arg.is_scalar for arg in node.args)) for node in nodes]
    if any(count > (op in _LAYOUT) for op, count in operands if op != "block"):
        return "Carry out the matrix arithmetic, and give the numbers that result."
    return ""


def read_named(text: str, names: tuple[str, ...]) -> Values:
    """The values in lines such as ``x = (1, 2, 3)``. A lone value needs no name."""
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
        if value := re.sub(r"\band\s*$", "", value).strip(" \n$"):
            values[matches[0]] = read_value(value)
    if missing := [name for name in names if name not in values]:
        raise LsqlabError(f"Give a line '{missing[0]} = ...'.")
    return {name: values[name] for name in names}


def final_value(text: str, form: str) -> str:
    """What an answer comes to, without its name or working. ``b0 = 1, b1 = 2`` can be a vector."""
    text = _ASIDES.sub("", text)
    if form == "number":  # Only one number is wanted, so 2,63 is no pair.
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)
    elif form == "vector":
        text = re.sub(r"(?:, ?)?\band\b", ",", text)
    items = outermost(text, ",;\n")
    if all(map(_LABEL.match, items)) and (form == "vector" or len(items) == 1):
        items = [item.replace(":", "=", 1) for item in items]
        text = ", ".join(items)
    equations = [[side.strip(" $") for side in _EQUALS.split(item)] for item in items if item]
    named = {sides[0]: sides[-1].rstrip(". $") for sides in equations if sides[0] and sides[1:]}
    if form == "vector" and len(named) == len(equations) > 1:
        numbered = len({re.sub(r"\d", "", name) for name in named}) == 1
        names = sorted(named, key=lambda name: (len(name), name)) if numbered else list(named)
        if not any(re.search(r"[,;[]|\\begin", value) for value in named.values()):
            return f"({', '.join(named[name] for name in names)})"
    value = _EQUALS.split(text)[-1]
    return _interval(value) if form == "vector" else value


def _interval(text: str) -> str:
    """``1 to 5`` and ``3 ± 2`` as the pair of their ends. Any other text is left as it is."""
    bare = " ".join(text.replace("$", "").split()).rstrip(".")
    if found := _ENDS.fullmatch(bare):
        return found.expand(r"(\1, \2)")
    if found := _MARGIN.fullmatch(bare):
        return found.expand(r"(\1 - (\2), \1 + (\2))")
    return text


def _tidied(text: str) -> str:
    """The text on one line. Bare numbers in a row become a vector, and in rows a matrix."""
    text = text.replace("$", "").strip().rstrip(".;,").strip()
    if re.search(r"\d ?\\?%$", text):
        raise LsqlabError("Leave out the % sign: 5% is 0.05, or 5 if a percentage is asked for.")
    if re.fullmatch(r"[-−]?\d+,\d+(?:\.\d+)?", text):
        raise LsqlabError(
            f"'{text}' could be one number or two. Write a decimal point and no thousands "
            "separator, or put a vector in brackets."
        )
    rows = [row.strip() for row in re.split(r"[\n;]", text) if row.strip()]
    if rows and all(map(_ROW.fullmatch, rows)):
        return "[" + "; ".join(", ".join(re.findall(_NUMBER, row)) for row in rows) + "]"
    return text
