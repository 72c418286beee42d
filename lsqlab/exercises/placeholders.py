"""Writes a variant's values into an author's text, in place of ``{{name}}``."""

import re
from collections.abc import Mapping
from itertools import chain

from lsqlab.errors import LsqlabError
from lsqlab.exercises.formulas import NAME
from lsqlab.exercises.sections import ExerciseError, Passage, unknown
from lsqlab.exercises.values import Cells, Values, cells, decimal, typed, typeset

PLACEHOLDER = re.compile(rf"\{{\{{ *({NAME}(?: *, *{NAME})*) *((?:\| *\w+ *)*)\}}\}}")
_STYLES = ("list", "table", "signed", "typed")


def fill(passage: Passage, values: Values, written: Mapping[str, Cells], raw: bool = False) -> str:
    """The text with its values. `written` holds values whose digits are already decided.

    In a `raw` text, which the checker reads, each value is in brackets if it might need them.
    """

    def replacement(match: re.Match[str]) -> str:
        names, styles = re.findall(NAME, match[1]), re.findall(r"\w+", match[2])
        places = next((int(style) for style in styles if style.isdecimal()), None)
        style = next((style for style in styles if not style.isdecimal()), "raw" if raw else "")
        try:
            if style not in (*_STYLES, "raw", ""):
                raise LsqlabError(unknown("style", style, _STYLES))
            return _styled({name: digits(name, places) for name in names}, style)
        except LsqlabError as error:
            line = passage.line + passage.text.count("\n", 0, match.start())
            raise ExerciseError(passage.path, line, f"{match[0]}: {error}") from error

    def digits(name: str, places: int | None) -> Cells:
        if name not in values:
            raise LsqlabError(f"There is no variable '{name}'. In LaTeX, write '{{ {{' for '{{{{'.")
        if places is None:
            return written.get(name) or cells(values[name])
        return [[decimal(entry, places) for entry in row] for row in values[name]]

    return PLACEHOLDER.sub(replacement, passage.text)


def _styled(named: dict[str, Cells], style: str) -> str:
    if style == "table":
        return _table(named)
    if len(named) > 1:
        raise LsqlabError("Several names need the style 'table'.")
    (rows,) = named.values()
    if style == "list":
        return ", ".join(chain(*rows))
    if style == "signed":
        return typeset(rows) if rows[0][0].startswith("-") else f"+{typeset(rows)}"
    if style == "raw" and re.fullmatch(r"-.*|[^([]*/.*", typed(rows)):
        return f"({typed(rows)})"
    return typed(rows) if style else typeset(rows)


def _table(named: dict[str, Cells]) -> str:
    """A row for each vector, under the number of each observation."""
    n = max(map(len, named.values()))
    if any(len(rows) != n or len(rows[0]) != 1 for rows in named.values()):
        raise LsqlabError("A table is made of vectors of one length.")
    lines = [["$i$", *map(str, range(1, n + 1))], ["---", *["--:"] * n]]
    for name, rows in named.items():
        label = re.sub(r"^([A-Za-z])_?(\d+)$|^([A-Za-z])$", r"$\1\3_{i\2}$", name)
        lines.append([label, *(cell.replace("-", "−") for cell in chain(*rows))])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
