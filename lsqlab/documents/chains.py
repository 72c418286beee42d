"""The chains of relations in a formula, such as a = b = c, put together across its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lsqlab.documents.layout import Part, Role, parts
from lsqlab.documents.sources import Token

_CARRIES_ON = re.compile(r"[-+−×/]|\\(times|cdot|pm)\b")
_LEFT_OPEN = re.compile(r"([-+−×/]|\\(times|cdot|pm))$")
_REMARK = re.compile(r"\((\W*\w?\W*|[\d.]+|\\[a-z]+|.*(\\times|\\ne|\\le|\\forall|[=<≠×]).*)\)")
_PREDICATE = re.compile(r"(is|are)\b")
_SPACING = (Role.ROW, Role.COLUMN, Role.GAP)


class Link(NamedTuple):
    """One relation of a chain. A side is None if it is in words, or missing."""

    left: Part | None
    sign: Part
    right: Part | None

    @property
    def start(self) -> Token:
        """Where the right side starts."""
        return (self.right or self.sign).tokens[0]

    @property
    def typed(self) -> str:
        """The link on one line, as its author typed it."""
        return " ".join(_typed(part) for part in self if part and part.tokens)


@dataclass
class Chain:
    """Links, with the `arrow` and the words that come `before` them, and the words `after`.

    `leads_on` is the arrow that follows. The chain `is_listed` if dots follow: ``k = 0, …, p``.
    """

    first: Part | None
    arrow: str = ""
    before: str = ""
    after: str = ""
    leads_on: str = ""
    is_listed: bool = False
    links: list[Link] = field(default_factory=list)

    @property
    def last(self) -> Part | None:
        """The expression that the chain has reached."""
        return self.links[-1].right if self.links else self.first


def chains(run: list[Token], carried: Part | None = None) -> list[Chain]:
    r"""The chains of a formula. If it starts with a sign, it goes on from `carried`.

    >>> from lsqlab.documents.sources import Source, tokens
    >>> text = r"a &= b && \text{since } x = y \\ &\quad \\ &= c \\ &\qquad + d."
    >>> [[link.typed for link in chain.links] for chain in chains(list(tokens(Source(text))))]
    [['a = b', 'b = c \\\\ &\\qquad + d'], ['x = y']]
    """
    gathering = _Gathering(carried)
    for part in _joined(list(parts(run))):
        gathering.add(part)
    return [chain for chain in gathering.chains if chain.links]


def _joined(found: list[Part]) -> Iterator[Part]:
    """The same parts, with an expression that was broken for the page made whole again."""
    joined: list[Part] = []
    latest = None  # where the last expression is, while only spacing has followed it
    for place, part in enumerate(found):
        if part.role is Role.EXPRESSION and latest is not None:
            head, between = joined[latest], joined[latest + 1 :]
            if _is_one_expression(head, between, found[place : place + 8]):
                del joined[latest:]
                part = Part(part.role, _fused(head.text, part.text), head.tokens + part.tokens)
        if part.role not in _SPACING:
            latest = len(joined) if part.role is Role.EXPRESSION else None
        joined.append(part)
    yield from joined


def _is_one_expression(head: Part, between: list[Part], rest: list[Part]) -> bool:
    """Whether an expression goes on after a break, rather than a new statement starting."""
    if _LEFT_OPEN.search(head.text):
        return True
    following = [part.role for part in rest[1:] if part.role not in (Role.COLUMN, Role.GAP)]
    if following[:1] == [Role.RELATION]:
        roles = [part.role for part in between]
        indented = Role.ROW in roles and roles[-1] is Role.GAP
        return rest[0].text[0] == "+" or (indented and bool(_CARRIES_ON.match(rest[0].text)))
    if _CARRIES_ON.match(rest[0].text):
        return True
    starts = [role for role in following if role is not Role.ROW][:1] == [Role.RELATION]
    described = any(part.role is Role.WORDS and _PREDICATE.match(part.text) for part in rest[1:4])
    return not (starts or described or _REMARK.fullmatch(rest[0].text))


def _fused(head: str, tail: str) -> str:
    """An operator that ends one row is often repeated at the start of the next."""
    repeated = _LEFT_OPEN.search(head)
    return f"{head} {tail.removeprefix(repeated[0]) if repeated else tail}"


class _Gathering:
    """Takes the parts one at a time. A row that starts with a sign continues the chain above."""

    def __init__(self, carried: Part | None) -> None:
        self.chains = [Chain(carried)]
        self._above = {-1: self.chains[0]}  # by column; -1 for the first chain of the last row
        self._current: Chain | None = None
        self._latest = self.chains[0]  # the last to be given a link
        self._column, self._row_has_link, self._awaited = 0, False, False
        self._arrow = self._words = ""

    def add(self, part: Part) -> None:
        """Take the next part."""
        if part.role is Role.EXPRESSION:
            self._expression(part)
        elif part.role is Role.RELATION:
            self._relation(part)
        elif part.role is Role.WORDS and self._current and _PREDICATE.match(part.text):
            self._predicate(self._current, part)
        elif part.role is Role.COLUMN:
            self._next_column()
        elif part.role is Role.ROW:
            self._end_row()
        elif part.role is not Role.GAP:
            self._interruption(part)

    def _expression(self, part: Part) -> None:
        if self._awaited and self._current:
            self._current.links[-1] = self._current.links[-1]._replace(right=part)
            self._awaited = False
        else:
            if re.match(r"\\[lc]?dots|…", part.text):
                self._latest.is_listed = True
            self._start(part)

    def _start(self, first: Part | None) -> Chain:
        self._current = Chain(first, self._arrow, self._words)
        self.chains.append(self._current)
        self._arrow = self._words = ""
        return self._current

    def _relation(self, sign: Part) -> None:
        chain = self._current or self._above.get(self._column, self._above[-1])
        if self._current is None and self._words:
            chain = self._start(None)
        chain.links.append(Link(chain.last, sign, None))
        if not self._row_has_link:
            self._above[-1] = chain
        self._above[self._column] = self._current = self._latest = chain
        self._row_has_link = self._awaited = True

    def _predicate(self, chain: Chain, words: Part) -> None:
        """A claim in words: "A is symmetric", or "a and b are independent"."""
        subject, earlier = chain.last, self.chains[-2] if len(self.chains) > 1 else chain
        if subject and chain.before.strip() == "and" and earlier.first and not earlier.links:
            both = f"{earlier.first.text} and {subject.text}"
            subject = Part(subject.role, both, earlier.first.tokens + subject.tokens)
        chain.links.append(Link(subject, Part(Role.RELATION, "is", []), words))
        self._current, self._awaited = None, False

    def _next_column(self) -> None:
        """In ``a &= b & c &= d``, every second & starts a new equation."""
        self._column += 1
        if self._row_has_link and self._column % 2 == 0 and not self._awaited:
            self._current = None

    def _end_row(self) -> None:
        if self._current and not self._current.links and not self._row_has_link:
            self._above = {-1: self._current}
        if self._row_has_link:
            self._words = ""
        self._current = self._current if self._awaited else None
        self._column, self._row_has_link = 0, False

    def _interruption(self, part: Part) -> None:
        latest = self._latest
        if part.role is Role.ARROW:
            self._arrow = latest.leads_on = part.text
        elif part.role is Role.WORDS:
            self._words += f" {part.text} "
            latest.after += f" {part.text} "
        if part.role is not Role.PUNCTUATION or self._row_has_link:
            self._current, self._awaited = None, False
        else:
            self._current, self._words = None, self._words + ","


def _typed(part: Part) -> str:
    source = part.tokens[0].source
    own = [token for token in part.tokens if token.source is source]
    text = source.text[min(token.start for token in own) : max(token.end for token in own)]
    return " ".join(re.sub(r"(?<!\\)%.*", "", text).split())
