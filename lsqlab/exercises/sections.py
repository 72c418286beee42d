"""Splits an exercise file into settings, statement and sections, keeping every line number.

Nothing here knows what a section means. The front matter is read as raw ``key: value`` lines and
not as YAML, which would turn ``"\\beta"`` into a backspace and ``0.10`` into a float.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from textwrap import dedent

from lsqlab.errors import LsqlabError

_SETTING = re.compile(r"([A-Za-z]+)\s*:\s*(.*?)\s*")
_PART = re.compile(r"#{1,3}\s*part\s+\(?(\w+)\)?\s*", re.IGNORECASE)
_SECTION = re.compile(r"(#+)\s*([A-Za-z][^:]*?)(?:\s+\d+)?\s*(?::\s*(.*?))?\s*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*")


class ExerciseError(LsqlabError):
    """A mistake in an exercise file, at a known line."""

    def __init__(self, path: str, line: int, reason: str) -> None:
        super().__init__(path, line, reason)
        self.path, self.line, self.reason = path, line, reason

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}"


@dataclass(frozen=True)
class Passage:
    """Some text of an exercise file, and the line on which it starts."""

    text: str
    path: str
    line: int

    def error(self, reason: str) -> ExerciseError:
        """An error that points here."""
        return ExerciseError(self.path, self.line, reason)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this place to any error raised inside that has no place in a file yet."""
        try:
            yield
        except ExerciseError:
            raise
        except LsqlabError as error:
            raise self.error(str(error)) from error

    def piece(self, start: int, stop: int | None = None) -> "Passage":
        """The lines from `start` to `stop`, counted from 0, without blank lines around them."""
        text = "\n".join(self.text.split("\n")[start:stop]).rstrip()
        skipped = text[: len(text) - len(text.lstrip())].count("\n")
        kept = dedent(text.split("\n", skipped)[-1])
        return Passage(kept, self.path, self.line + start + skipped)

    def lines(self) -> list["Passage"]:
        """Each line that is not blank."""
        numbered = enumerate(self.text.split("\n"), self.line)
        return [Passage(text.strip(), self.path, line) for line, text in numbered if text.strip()]

    def head_and_rest(self) -> tuple["Passage", "Passage"]:
        """The opening fenced block, or else the first line; and what follows it."""
        lines = self.text.split("\n")
        if not (fence := _FENCE.fullmatch(lines[0])):
            return self.piece(0, 1), self.piece(1)
        ends = [i for i, text in enumerate(lines) if i and _closes(text, fence[1])]
        if not ends:
            raise self.error("This code fence is never closed.")
        return self.piece(1, ends[0]), self.piece(ends[0] + 1)

    def raw(self) -> "Passage":
        """The text without the fence around it, if it has one."""
        if not _FENCE.fullmatch(self.text.split("\n")[0]):
            return self
        head, rest = self.head_and_rest()
        if rest.text:
            raise rest.error("Nothing may follow the fenced block in this section.")
        return head


@dataclass
class Block:
    """The head of a file, or one of its parts. Names of settings and sections are in lower case."""

    label: str
    statement: Passage
    start: Passage
    settings: dict[str, Passage] = field(default_factory=dict)
    sections: dict[str, list[Passage]] = field(default_factory=dict)

    def all(self, name: str) -> list[Passage]:
        """Every section of this name, in order."""
        return self.sections.get(name, [])

    def one(self, name: str, needed: bool = False) -> Passage:
        """The only section of this name; an empty passage if there is none."""
        found = self.all(name)
        if len(found) > 1:
            raise found[1].error(f"There is already a section '## {name.title()}'.")
        if needed and not found:
            raise self.start.error(f"A section '## {name.title()}' is needed.")
        return found[0] if found else Passage("", self.start.path, self.start.line)

    def setting(self, name: str, default: str | None = None) -> Passage:
        """A setting's value. Without a default, the setting is needed."""
        if name in self.settings:
            return self.settings[name]
        if default is None:
            raise self.start.error(f"A line '{name}: ...' is needed.")
        return Passage(default, self.start.path, self.start.line)

    def choice(self, name: str, options: Collection[str], default: str | None = None) -> str:
        """A setting that is one of a few words."""
        value = self.setting(name, default)
        if value.text.lower() not in options:
            raise value.error(unknown(name, value.text, options))
        return value.text.lower()

    def names(self, name: str, default: str | None = "") -> tuple[str, ...]:
        """A setting that is a list, with commas between."""
        items = self.setting(name, default).text.strip("[]").split(",")
        return tuple(item.strip() for item in items if item.strip())

    def allow(self, settings: Collection[str], sections: Collection[str]) -> None:
        """Refuse any other setting or section: a misspelt one must not be ignored."""
        for name, value in self.settings.items():
            if name not in settings:
                raise value.error(unknown("setting", name, settings))
        for name, found in self.sections.items():
            if name not in sections:
                raise found[0].error(unknown("section", name, sections))


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """The message for a word that is not one of the `known`."""
    near = get_close_matches(name.lower(), list(known), n=1)
    mend = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(known)}."
    return f"There is no {what} '{name}' here. {mend}"


def split(text: str, path: str, names: Collection[str]) -> list[Block]:
    """The head of the file, followed by its parts. `names` are those of all possible sections."""
    file = Passage(text, path, 1).piece(0)
    lines = file.text.split("\n")
    rules = [i for i, line in enumerate(lines) if line.strip() == "---"]
    if len(rules) < 2 or rules[0] != 0:
        raise file.error("An exercise starts with its settings, between two lines of '---'.")
    headings = _headings(file, rules[1] + 1, names)
    ends = [*headings, len(lines)]
    front = _settings(file.piece(1, rules[1]))
    blocks = [Block("", file.piece(rules[1] + 1, ends[0]), file.piece(0, 1), front)]
    for start, stop in zip(headings, ends[1:], strict=True):
        heading = file.piece(start, start + 1)
        if part := _PART.fullmatch(lines[start]):
            blocks.append(_part(part[1].lower(), heading, file.piece(start + 1, stop)))
        elif section := _SECTION.fullmatch(lines[start]):
            body = "\n".join([section[3] or "", *lines[start + 1 : stop]])
            if not body.strip():
                raise heading.error(f"The section '## {section[2]}' is empty.")
            passage = Passage(body, path, heading.line).piece(0)
            blocks[-1].sections.setdefault(section[2].lower(), []).append(passage)
    return blocks


def _part(label: str, heading: Passage, body: Passage) -> Block:
    lines = body.text.split("\n")
    count = next((i for i, text in enumerate(lines) if not _SETTING.fullmatch(text)), len(lines))
    return Block(label, body.piece(count), heading, _settings(body.piece(0, count)))


def _settings(passage: Passage) -> dict[str, Passage]:
    settings: dict[str, Passage] = {}
    for line in passage.lines():
        if not (match := _SETTING.fullmatch(line.text)):
            raise line.error("A setting is written 'name: value', on one line.")
        if match[1].lower() in settings:
            raise line.error(f"'{match[1]}' is set twice.")
        value = re.sub(r"""^(["'])([^"']*)\1$""", r"\2", match[2])
        settings[match[1].lower()] = Passage(value, line.path, line.line)
    return settings


def _headings(file: Passage, start: int, names: Collection[str]) -> list[int]:
    """Where parts and sections begin. Inside a fence, ``#`` starts a comment, not a heading."""
    found, fence, opened = [], "", 0
    for i, text in enumerate(file.text.split("\n")[start:], start):
        if fence:
            fence = "" if _closes(text, fence) else fence
        elif match := _FENCE.fullmatch(text):
            fence, opened = match[1], i
        elif _PART.fullmatch(text) or _opens_section(text, names):
            found.append(i)
    if fence:
        raise file.piece(opened).error("This code fence is never closed.")
    return found


def _opens_section(line: str, names: Collection[str]) -> bool:
    """``### Solution`` does too: as a subheading of the question, it would be shown to students."""
    match = _SECTION.fullmatch(line)
    if match is None or match[1] == "##":
        return match is not None
    is_comment = match[1] == "#" and match[2].islower()
    return match[2].lower() in names and not is_comment


def _closes(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])
