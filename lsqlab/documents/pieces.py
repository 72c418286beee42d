"""A document, whatever its format, is a series of formulas, prose, headings and markers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsqlab.documents.sources import Source, Token

DISPLAYS = (
    "equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|IEEEeqnarray"
    "|displaymath|dmath|empheq"
)
"""The environments that hold displayed mathematics. Each may have a star."""

_MARKER = re.compile(
    r"\s*(?:(?P<word>false|given|simulated|unchecked)\s*|(?P<name>notation|unchecked)\s*:(.*))",
    re.DOTALL | re.IGNORECASE,
)


class Formula(NamedTuple):
    """Mathematics, with macros expanded. It was typed as `latex`, and opens at `opener`."""

    tokens: list[Token]
    latex: str
    opener: Token
    displayed: bool


class Prose(NamedTuple):
    """The words between formulas. A blank line in them ends a paragraph."""

    text: str


class Heading(NamedTuple):
    """The start of a section or of a problem, where what was supposed before lapses."""


class Marker(NamedTuple):
    """A comment addressed to the checker, such as ``given`` or ``notation: M := I - H``."""

    name: str
    text: str
    source: Source
    line: int


Piece = Formula | Prose | Heading | Marker


def markers(comment: str, source: Source, line: int) -> Iterator[Marker]:
    """The marker in a comment, if it is one."""
    if match := _MARKER.fullmatch(comment):
        yield Marker((match["word"] or match["name"]).lower(), match[3] or "", source, line)
