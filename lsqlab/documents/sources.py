"""The text of a document, and its TeX tokens, each of which remembers where it was typed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsqlab.decoding import decoded
from lsqlab.errors import LsqlabError

MOST_BYTES = 50_000_000
_TOKEN = re.compile(r"%[^\n]*\n?[ \t]*|\\[A-Za-z]+|\\.|#[1-9]|\s+|.", re.DOTALL)


class DocumentError(LsqlabError):
    """A document cannot be used."""


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or one `cell` of a notebook, whose text begins on line `first`."""

    text: str
    file: str = ""
    cell: int | None = None
    first: int = 1

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.text)]

    def line(self, offset: int) -> int:
        """The line that holds this character."""
        return self.first + bisect_right(self._breaks, offset)

    def place(self, line: int) -> str:
        """A line of this source, for a message."""
        cell = f"cell {self.cell}" if self.cell else ""
        return ", ".join(filter(None, [self.file, cell, f"line {line}"]))


class Kind(Enum):
    """What a token is, beyond its text."""

    PLAIN = auto()
    FINAL = auto()  # a command that is not to be expanded
    MARKER = auto()  # a comment addressed to the checker
    FAULT = auto()  # stands for something that could not be had; its text says why


class Token(NamedTuple):
    """A command or character. What a macro made spans the whole use of the macro."""

    text: str
    source: Source
    start: int
    end: int
    kind: Kind = Kind.PLAIN

    @property
    def line(self) -> int:
        """The line on which this was typed."""
        return self.source.line(self.start)


def read_text(path: Path) -> str:
    """The text of a file, with one kind of line ending."""
    if path.stat().st_size > MOST_BYTES:
        raise DocumentError(f"{path} is larger than {MOST_BYTES // 10**6} MB")
    if not (found := decoded(path.read_bytes())):
        raise DocumentError(f"{path} is not text in a known encoding; save it as UTF-8")
    return unix_lines(found[0])


def unix_lines(text: str) -> str:
    """`text` with the line endings of Windows and of old Macs replaced."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tokens(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The tokens of a stretch of TeX, without its comments."""
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        if match[0][0] != "%":
            yield Token(match[0], source, *match.span())


def spelled(run: Iterable[Token]) -> list[str]:
    """The text of each token, with a space where a letter would run into the command before it."""
    texts: list[str] = []
    for token in run:
        joins = texts and token.text[0].isalpha() and is_word_command(texts[-1])
        texts.append(" " if token.text.isspace() else " " * bool(joins) + token.text)
    return texts


def text_of(run: Iterable[Token]) -> str:
    """The tokens as one line of TeX."""
    return "".join(spelled(run)).strip()


def is_word_command(text: str) -> bool:
    """Whether this is a backslash and letters."""
    return text[0] == "\\" and text[1:2].isalpha()


class Stream:
    """Tokens that are read from the front, where more can be put back."""

    def __init__(self, run: Iterable[Token]) -> None:
        self._waiting = list(run)[::-1]

    def __len__(self) -> int:
        return len(self._waiting)

    def take(self) -> Token:
        """The next token."""
        return self._waiting.pop()

    def put_back(self, run: list[Token]) -> None:
        """Make `run` come next."""
        self._waiting += reversed(run)

    def cut_to(self, length: int) -> None:
        """Drop tokens until only `length` are left."""
        del self._waiting[length:]

    def peek(self, past_spaces: bool = True) -> str:
        """The text of the next token; empty at the end."""
        ahead = (token.text for token in reversed(self._waiting))
        return next((text for text in ahead if not (past_spaces and text.isspace())), "")

    def skip(self, text: str) -> Token | None:
        """Take the next token that is not a space, if it is `text`."""
        if not text or self.peek() != text:
            return None
        while (token := self.take()).text != text:
            pass
        return token

    def until(self, closer: str) -> list[Token]:
        """The tokens up to and including `closer`, not looking inside braces."""
        run, depth = [], 0
        while self._waiting:
            run.append(token := self.take())
            if token.text == closer and depth == 0:
                return run
            depth += (token.text == "{") - (token.text == "}")
        raise DocumentError(
            f"{run[0].source.place(run[0].line)}: a closing {closer} is missing"
            if run
            else f"the text ends where a closing {closer} is needed"
        )

    def group(self) -> list[Token]:
        """The next argument as typed: one token, or a group with its braces."""
        first = self.skip(self.peek()) if self.peek() != "}" else None
        if first is None:
            return []
        return [first, *self.until("}")] if first.text == "{" else [first]

    def argument(self) -> list[Token]:
        """The next argument, without its braces."""
        return unbraced(self.group())

    def option(self) -> list[Token] | None:
        """The next argument, if it is in square brackets."""
        return self.until("]")[:-1] if self.skip("[") else None


def unbraced(group: list[Token]) -> list[Token]:
    """What `Stream.group` gave, without its braces."""
    return group[1:-1] if len(group) > 1 else group
