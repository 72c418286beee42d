"""Reads a derivation: joins lines that run on, and gives each typed line its claims."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from lsqlab.algebra import limits
from lsqlab.algebra.errors import AlgebraError, LimitError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex, link
from lsqlab.algebra.reading.notations import DEFAULT, extended
from lsqlab.algebra.reading.statements import Statements
from lsqlab.algebra.statement import Claim, Reading
from lsqlab.algebra.tree import Node

_NUMBERING = re.compile(
    r"\s*(?:>\s+(?=[A-Za-z]{3}|\$)|[•◦]|[-*](?=\s+(?:\$|[A-Z]?[a-z]{2,}\s[a-z]{2,}))"
    r"|(?i:step|line)\s*\d+[.:)]?"
    r"|(?:\d{1,2}[.):]|\((?:\d{1,2}|[ivx]{1,4}|[a-d])\)|[a-d]\))"
    r"(?=\s+[^\s+*/^]))"
)
_LEADER = re.compile(
    r"(?:\.{3,40}|…{1,20}|-{2,40}|\\[lc]?dots) {0,9}\((?:[0-9.]+|\*)\)\s*$|^\s*```.*"
)
_EMPHASIS = re.compile(r"(?<![\w)])(\*\*?)(?=[A-Za-z]{3})[A-Za-z0-9 .:,]+\1(?![\w(])")
_UNFINISHED = re.compile(r"(?:(?<!\^)[-+*/=·×@]|\\cdot|\\times|\bwhere)[\s&]*(?:\\\\)?\s*$")
_CONTINUATION = re.compile(
    r"\s*(?:(?:&|\\q?quad\b|\{\}|\\[,;: ])\s*)*(?:\+|\\times\b|\\cdot\b|×)"
    r"|\s*(?:(?:&|\\q?quad\b)\s*)+-"
    r"|\s*(?:\\text\{\s*)?where\b"
)
_LISTED = re.compile(r"and \$?[\w\\{}]+ ?=")
_WHERE = re.compile(rf"\bwhere\b|^{_LISTED.pattern}")
_COMMENT = re.compile(r"(?:#|//|(?<!%[*o^])%(?![*o^]%)).*")
_OPENS = re.compile(r"\\begin\{[pbv]?matrix\}|\\left\b(?!\.)|(?<!\\)[({]")
_CLOSES = re.compile(r"\\end\{[pbv]?matrix\}|\\right\b(?!\.)|(?<!\\)[)}]")
_LONGEST_RUN = 12


def read_lines(
    lines: Sequence[str], notation: Notation = DEFAULT, start: Node | None = None
) -> tuple[Reading, ...]:
    """What each line of a derivation claims. A first line that starts with = goes on from `start`.

    >>> for reading in read_lines(["Let A = inv(X'X) X'. Then", "E(A y) = A E(y)", "= beta"]):
    ...     print(reading.number, [claim.relation for claim in reading.claims])
    1 [':=']
    2 ['=']
    3 ['=']
    """
    for number, total in enumerate(accumulate(map(len, lines)), 1):
        try:
            limits.within(number, limits.LINES, "lines")
            limits.within(total, limits.TOTAL, "characters in all")
        except LimitError as error:
            return (Reading(number, lines[number - 1][: limits.LENGTH], "", (), error),)
    statements = Statements(notation, start)
    cleaned = _cleaned(lines)
    readings: list[Reading] = []
    begun = set() if start is None else {0}
    for run in _runs(cleaned):
        statements.claims, failure = [], None
        try:
            statements.read("\n".join(cleaned[number] for number in run))
        except AlgebraError as error:
            failure = error
        readings += _placed(lines, run, statements.claims, failure, begun)
    return tuple(readings)


def with_definitions(notation: Notation, claims: Iterable[Claim]) -> Notation:
    """`notation` with the names that the ``:=`` claims among `claims` define."""
    for claim in claims:
        if claim.relation == ":=":
            notation = extended(notation, claim.left.data)
    return notation


def _cleaned(lines: Sequence[str]) -> list[str]:
    """The lines with numbering and emphasis blanked out, so that everything keeps its place."""
    lines = [line.replace("\ufeff", " ") for line in lines]
    filled = [line for line in lines if line.strip()]
    bullets = len(filled) > 1 and all(re.match(r"\s*[-*] ", line) for line in filled)
    cleaned = []
    for line in lines:
        if len(line) <= limits.LENGTH:
            line = (
                _EMPHASIS.sub(lambda match: match[0].replace("*", " "), line)
                if "*" in line
                else line
            )
            line = _LEADER.sub(lambda match: " " * len(match[0]), line)
            if numbering := (re.match(r"\s*[-*]", line) if bullets else _NUMBERING.match(line)):
                line = " " * numbering.end() + line[numbering.end() :]
        cleaned.append(line)
    return cleaned


def _runs(lines: list[str]) -> Iterator[range]:
    """The lines in groups: a formula that is broken over several is read as one."""
    code = [_COMMENT.sub("", line[: limits.LENGTH + 1]).strip() for line in lines]
    excess = [len(_OPENS.findall(line)) - len(_CLOSES.findall(line)) for line in code]
    first = 0
    while first < len(lines):
        last = first
        if not lines[first].strip():
            first += 1
            continue
        while last + 1 < min(len(lines), first + _LONGEST_RUN):
            unclosed = sum(excess[first : last + 1])
            closes = unclosed > 0 and -unclosed in accumulate(
                excess[last + 1 : first + _LONGEST_RUN]
            )
            new_step = re.match(r"[&\s]*(?:=|⇒|\\implies)", code[last + 1])
            broken = closes or (_UNFINISHED.search(code[last][-30:]) and code[last + 1])
            listed = _WHERE.search(code[last]) and _LISTED.match(code[last + 1])
            continued = listed or (code[last] and _CONTINUATION.match(code[last + 1]))
            if not (broken and not new_step) and not continued:
                break
            last += 1
        yield range(first, last + 1)
        first = last + 1


def _placed(
    lines: Sequence[str],
    run: range,
    claims: list[Claim],
    error: AlgebraError | None,
    begun: set[int],
) -> Iterator[Reading]:
    """Give each claim, and the error, to the typed line on which it starts."""
    offsets = [0, *accumulate(len(lines[number]) + 1 for number in run)]

    def locate(span: tuple[int, int]) -> tuple[int, tuple[int, int]]:
        row = min(bisect_right(offsets, span[0]), len(run)) - 1
        return run[row], (span[0] - offsets[row], min(span[1], offsets[row + 1] - 1) - offsets[row])

    located = [(*locate(claim.span or (0, 0)), claim) for claim in claims]
    failed = run[0]
    if error is not None and error.span is not None:
        failed, error.span = locate(error.span)
    for number in run:
        own = tuple(
            replace(claim, line=at + 1, span=span) for at, span, claim in located if at == number
        )
        failure = error if number == failed else None
        if own or failure:
            echo = _echo(own, begun) or getattr(failure, "read_as", "")
            yield Reading(number + 1, lines[number], echo, own, failure)


def _echo(claims: Sequence[Claim], begun: set[int]) -> str:
    """The claims of one line in LaTeX. A chain begun on an earlier line shows only its links."""
    text = ""
    for place, claim in enumerate(claims):
        continues = claim.chain in begun and claim.relation != "none"
        begun.add(claim.chain)
        if place and claims[place - 1].chain == claim.chain:
            text += f" {link(claim)}"
        else:
            arrow = {"=>": r"\Rightarrow ", "<=>": r"\Leftrightarrow ", "": ""}[claim.arrow]
            text += (
                (r", \quad " if place else "")
                + arrow
                + (link(claim) if continues else latex(claim))
            )
    return text
