"""An exercise file, read and checked for form, from which variants are made."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from string import ascii_lowercase
from unicodedata import normalize

from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, notation_of, positive
from lsqlab.exercises.formulas import NAME
from lsqlab.exercises.generator import Draw, digest
from lsqlab.exercises.kinds import KINDS, Part
from lsqlab.exercises.kinds.part import notation_note
from lsqlab.exercises.placeholders import PLACEHOLDER, fill
from lsqlab.exercises.prose import paragraphs
from lsqlab.exercises.sections import Block, ExerciseError, Passage, split
from lsqlab.exercises.variables import (
    UNMET,
    Degenerate,
    Rule,
    compute_values,
    draw_values,
    parse_rules,
)
from lsqlab.exercises.variant import Exercise

FORMAT = "1"
DIFFICULTIES = ("routine", "standard", "hard", "examination")
ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
LARGEST_FILE = 2**20
MOST_ATTEMPTS = 1000
HOPELESS = 60  # So many draws that all fail alike point to a mistake, not to bad luck.

_HEAD_SETTINGS = ("format", "title", "difficulty", "tags")
_HEAD_SECTIONS = ("notation", "variables", "compute")
_PART_SETTINGS = ("kind", "marks")
_PART_SECTIONS = ("notation", "answer", "hint", "solution", "wrong")
_SECTIONS = {*_HEAD_SECTIONS, *_PART_SECTIONS, *(s for k in KINDS.values() for s in k.SECTIONS)}


@dataclass(frozen=True, eq=False)
class Source:
    """An exercise as its author wrote it. With a single part, that part is the `head` itself."""

    id: str
    path: Path
    title: str
    difficulty: str
    kinds: tuple[str, ...]
    marks: Fraction
    head: Block
    blocks: tuple[Block, ...]
    rules: tuple[Rule, ...]

    @property
    def chapter(self) -> int | None:
        """The number of the folder that holds the file, if it has one."""
        name = self.path.absolute().parent.name
        return int(name) if re.fullmatch(r"\d\d", name) else None

    @property
    def tags(self) -> tuple[str, ...]:
        """The topics that the author listed."""
        return self.head.names("tags")

    @property
    def varies(self) -> bool:
        """Whether the seed makes a difference."""
        return any(isinstance(line.rule, Draw) for line in self.rules)

    @cached_property
    def revision(self) -> str:
        """Changes when the question does, but not when a hint or a solution is edited."""
        texts = [self.head.one("compute").text, *(rule.place.text for rule in self.rules)]
        for block in (self.head, *self.blocks):
            texts += [block.statement.text, block.one("notation").text]
        for block, kind in zip(self.blocks, self.kinds, strict=True):
            if kind == "choice":
                options = [s.head_and_rest()[0] for s in block.all("wrong")] + block.all("answer")
                texts += sorted(option.text for option in options)
        return digest(" ".join(" ".join(texts).split()))[:8]

    def variant(self, seed: int = 0) -> Exercise:
        """The exercise with the numbers of this seed: the first draw that is not degenerate."""
        if isinstance(seed, bool) or not hasattr(seed, "__index__") or seed < 0:
            raise LsqlabError(f"A seed is a whole number from 0 up, not {seed!r}.")
        return replace(_variant(self, int(seed) if self.varies else 0), seed=int(seed))

    @cached_property
    def _formula_names(self) -> set[str]:
        """The words of answers and placeholders: all that is wanted from ``## Compute``."""
        texts = []
        for block in (self.head, *self.blocks):
            sections = [s for found in block.sections.values() for s in found]
            texts += [
                m[1] for s in [block.statement, *sections] for m in PLACEHOLDER.finditer(s.text)
            ]
        for block, kind in zip(self.blocks, self.kinds, strict=True):
            if kind == "number":
                draft = Draft(block, {}, "")
                texts += [passage.text for passage in (draft.answer, *draft.wrong)]
        return set(re.findall(NAME, " ".join(texts)))

    def attempt(self, seed: int, number: int) -> Exercise:
        """One draw of the exercise. Raises `Degenerate` if it is not fit to set."""
        head = self.head
        shared = notation_of(head)
        values = draw_values(list(self.rules), f"{self.id}:{seed}:{number}", shared)
        if (script := head.one("compute").raw()).text:
            values |= compute_values(script, values, self._formula_names)
        parts: list[Part] = []
        for block, kind in zip(self.blocks, self.kinds, strict=True):
            notation = shared if block is head else notation_of(block, shared)
            parts.append(KINDS[kind].build(Draft(block, values, notation)))
        statement = ""
        if self.blocks[0] is not head:
            symbolic = {"derivation", "expression"}.intersection(self.kinds)
            note = notation_note(shared) if symbolic else ""
            statement = paragraphs(fill(head.statement, values, {}), note)
        return Exercise(
            id=self.id,
            title=self.title,
            chapter=self.chapter,
            difficulty=self.difficulty,
            tags=self.tags,
            revision=self.revision,
            varies=self.varies,
            statement=statement,
            parts=tuple(parts),
        )


@lru_cache(maxsize=512)
def _variant(source: Source, seed: int) -> Exercise:
    failures: Counter[tuple[int, str]] = Counter()
    for number in range(MOST_ATTEMPTS if source.varies else 1):
        try:
            return source.attempt(seed, number)
        except Degenerate as failure:
            failures[failure.line, failure.reason] += 1
            if list(failures.values()) == [HOPELESS] and failure.reason != UNMET:
                break
    (line, reason), times = failures.most_common(1)[0]
    tried = f" No draw was usable: this failed in {times} of {failures.total()}." * source.varies
    raise ExerciseError(str(source.path), line, f"{reason.rstrip('.')}.{tried}")


def load(path: str | Path) -> Source:
    """Read an exercise file. Its name, without ``.md``, is the exercise's id."""
    path = Path(path)
    if path.stat().st_size > LARGEST_FILE:
        raise ExerciseError(str(path), 1, f"An exercise file is at most {LARGEST_FILE >> 20} MB.")
    try:
        return _parse(normalize("NFC", path.read_text(encoding="utf-8-sig")), path)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ExerciseError(
            str(path), line, "This is not UTF-8. Save the file as UTF-8."
        ) from error


@lru_cache(maxsize=1024)
def _parse(text: str, path: Path) -> Source:
    head, *blocks = split(text, str(path), _SECTIONS)
    if not ID.fullmatch(path.stem):
        raise head.start.error("Name the file in lower case, digits and hyphens: 'my-first.md'.")
    if (version := head.setting("format")).text != FORMAT:
        raise version.error(f"This lsqlab reads format {FORMAT}, not '{version.text}'.")
    if blocks:
        head.allow(_HEAD_SETTINGS, _HEAD_SECTIONS)
    for block, label in zip(blocks, ascii_lowercase + "?", strict=False):
        if block.label != label:
            raise block.start.error(f"Parts run a, b, c, ...: this should be '# Part {label}'.")
    parts = tuple(blocks or [head])
    kinds = tuple(_checked_kind(block, block is head) for block in parts)
    return Source(
        id=path.stem,
        path=path,
        title=_filled(head.setting("title"), "The title is empty."),
        difficulty=head.choice("difficulty", DIFFICULTIES),
        kinds=kinds,
        marks=sum((positive(b.setting("marks", "1"), 1000) for b in parts), Fraction(0)),
        head=head,
        blocks=parts,
        rules=tuple(parse_rules(head.one("variables"))),
    )


def _checked_kind(block: Block, is_head: bool) -> str:
    kind = KINDS[block.choice("kind", KINDS)]
    block.allow(
        (*(_HEAD_SETTINGS * is_head), *_PART_SETTINGS, *kind.SETTINGS),
        dict.fromkeys((*(_HEAD_SECTIONS * is_head), *_PART_SECTIONS, *kind.SECTIONS)),
    )
    _filled(block.statement, "The question is missing: it comes before the first '##'.")
    if not block.all("answer"):
        raise block.start.error("A section '## Answer' is needed.")
    return kind.kind


def _filled(passage: Passage, complaint: str) -> str:
    if not passage.text:
        raise passage.error(complaint)
    return passage.text
