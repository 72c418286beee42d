"""The values of an author's formulas: matrix algebra, with the helpers allowed anywhere in it."""

import re
from inspect import signature
from itertools import pairwise
from typing import Any

from lsqlab import algebra
from lsqlab.algebra import Notation
from lsqlab.algebra.size import SCALAR
from lsqlab.errors import LsqlabError
from lsqlab.exercises.helpers import HELPERS
from lsqlab.exercises.values import Matrix, Values, entries, shape

NAME = r"[^\W\d]\w*"
DEFINITION = re.compile(rf"({NAME})\s*:=\s*(.+)")

_SIGNS = "+-*/^@"
_CALL = re.compile(rf"(?<![\w\\])({'|'.join(HELPERS)})\(")


def value_of(formula: str, values: Values, notation: str) -> Matrix:
    """The exact value of a formula."""
    text, values = _without_helpers(formula, values, notation)
    _require_clear_entries(formula)
    if text.strip() in values:
        return values[text.strip()]
    return algebra.evaluate(text, *_setting(text, values, notation))


def is_true(claim: str, values: Values, notation: str) -> bool:
    """Whether an equation or inequality holds."""
    text, values = _without_helpers(claim, values, notation)
    return algebra.holds(text, *_setting(text, values, notation))


def plain(values: Values) -> dict[str, Any]:
    """Each value as a number, a list or a list of rows."""
    return {name: _plain(value) for name, value in values.items()}


def outermost(text: str, separators: str) -> list[str]:
    """Split at the separators that stand outside all brackets.

    >>> outermost("1, f(x, y), [2, 3]", ",")
    ['1', 'f(x, y)', '[2, 3]']
    """
    pieces, depth, start = [], 0, 0
    for i, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in separators:
            pieces.append(text[start:i].strip())
            start = i + 1
    return [*pieces, text[start:].strip()]


def _require_clear_entries(formula: str) -> None:
    """In square brackets a space starts a new entry, which ``[b - w a; c]`` is unlikely to mean."""
    for inside in re.findall(r"\[([^][]*)\]", formula):
        for row in outermost(inside, ";"):
            words = list(filter(None, outermost(row, " ")))
            gaps = (a[-1] not in _SIGNS and b[0] not in _SIGNS for a, b in pairwise(words))
            if len(outermost(row, ",")) == 1 and any(gaps) and {"+", "-"} & set(words):
                raise LsqlabError(
                    f"In '{row}', a space could mean a product or a new entry. "
                    "Write * for a product, and commas between the entries of a row."
                )


def _setting(text: str, values: Values, declarations: str) -> tuple[dict[str, Any], Notation]:
    """The values that a formula may need, and the notation with the sizes that they fix.

    Once n and p are numbers, a matrix that is written out can multiply X or beta. A value takes
    the place of a name's definition, and of a declaration that could never fit it.
    """
    notation = Notation.parse(declarations)
    needed: Values = {}
    lines: dict[str, str] = {}
    for name, value in values.items():
        symbol, (rows, columns) = notation.find(name), shape(value)
        if symbol is None and name not in text:
            continue
        needed[name] = value
        if symbol is None:
            continue
        is_scalar = (rows, columns) == (1, 1)
        if symbol.definition is not None or is_scalar != (symbol.shape == SCALAR):
            lines[name] = f"{name}: {rows} x {columns}"
        elif "size" in symbol.traits:
            lines[name] = f"{name} := {needed.pop(name)[0][0]}"
        else:
            for side, count in zip(symbol.shape, (rows, columns), strict=True):
                if len(side.terms) == 1 and side.terms[0][1] == 1:
                    size = side.terms[0][0]
                    lines.setdefault(size, f"{size} := {count - side.constant}")
    return plain(needed), Notation.parse("\n".join(lines.values()), notation)


def _plain(value: Matrix) -> Any:
    if shape(value)[1] > 1:
        return [list(row) for row in value]
    return entries(value) if len(value) > 1 else value[0][0]


def _without_helpers(text: str, values: Values, notation: str) -> tuple[str, Values]:
    """Work out each call of a helper, and put a new name for its value in its place."""
    while call := _CALL.search(text):
        inside, *after = outermost(text[call.end() - 1 :], ")")
        if not after:
            raise LsqlabError(f"The bracket after '{call[1]}' is never closed.")
        arguments = [value_of(item, values, notation) for item in outermost(inside[1:], ",")]
        try:
            signature(HELPERS[call[1]]).bind(*arguments)
        except TypeError as error:
            raise LsqlabError(f"{call[1]}: {error}.") from error
        name = "helper" + "z" * len(values)
        values = {**values, name: HELPERS[call[1]](*arguments)}
        closing = text.index(")", call.end() - 1 + len(inside))
        text = f"{text[: call.start()]} {name} {text[closing + 1 :]}"
    return text, values
