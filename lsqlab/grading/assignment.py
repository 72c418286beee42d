"""The assignment file: a title, and exercises with their marks."""

import re
import unicodedata
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Exercise, Part, Source, find
from lsqlab.exercises.kinds import Code, Number
from lsqlab.grading.paper import digest, seed_for

FORMAT = "1"
VARIANTS, MAX_VARIANTS = 500, 10_000
SETTINGS = ("format", "title", "roster", "variants", "questions")
MAX_BYTES = 100_000


@dataclass(frozen=True, eq=False)
class Question:
    """An exercise as set: its number, what it is worth and how many variants are in use."""

    number: int
    source: Source
    marks: Fraction
    variants: int

    @property
    def id(self) -> str:
        """The exercise's id, which is how a notebook names the question."""
        return self.source.id

    @cached_property
    def sample(self) -> Exercise:
        """The variant that is printed, and that no student has if there are others."""
        return self.source.variant(0)

    @cached_property
    def stamp(self) -> str:
        """Changes when the students' numbers would, but not when any wording is mended."""
        shown = []
        for variant in map(self.source.variant, (1, 2, 3)):
            shown.append(variant.statement)
            for part in variant.parts:
                own = part.rounding if isinstance(part, Number) else ""
                shown.append(replace(part, instruction=own).markdown())
        return digest(self.variants, re.findall(r"-?\d+", " ".join(shown)))[:8]

    @property
    def seeds(self) -> range:
        """The variants that students may have."""
        return range(1, self.variants + 1) if self.source.varies else range(1)

    def seed(self, identifier: str) -> int:
        """The variant of the student with this identifier."""
        return seed_for(identifier, self.id, self.variants) if self.source.varies else 0

    def worth(self, part: Part) -> Fraction:
        """A part's share of the question's marks, in hundredths that add up exactly."""
        rate = self.marks / self.sample.marks
        before = sum((p.marks for p in self.sample.parts if p.label < part.label), Fraction(0))
        return rounded(rate * (before + part.marks)) - rounded(rate * before)

    def name(self, label: str = "") -> str:
        """``Q2`` for the question, ``Q2b`` for a part."""
        return f"Q{self.number}{label}"


@dataclass(frozen=True)
class Assignment:
    """What an assignment file says."""

    path: Path
    title: str
    questions: tuple[Question, ...]
    roster: Path | None

    @property
    def name(self) -> str:
        """The title as the stem of a file's name."""
        return "-".join(re.findall(r"\w+", self.title.lower()))[:60] or "assignment"

    @property
    def marks(self) -> Fraction:
        """The full marks."""
        return sum((question.marks for question in self.questions), Fraction(0))

    @property
    def code(self) -> list[Code]:
        """The parts that are answered with code."""
        return [part for q in self.questions for part in q.sample.parts if isinstance(part, Code)]


def load_assignment(path: str | Path) -> Assignment:
    """Read an assignment file, or the ``assignment.yml`` of a folder."""
    path = Path(path, "assignment.yml") if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise LsqlabError(f"there is no assignment file {path}")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LsqlabError("it is too large to be an assignment file")
        return _assignment(path, yaml.load(path.read_bytes(), _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LsqlabError(
            f"{path}: line {line} is not YAML ({error.problem}). Indent with plain spaces, not "
            "tabs; put a space after each colon; and put quotes round a title that has a colon"
        ) from None
    except (LsqlabError, yaml.YAMLError) as error:
        raise LsqlabError(f"{path}: {error}") from None


def read_mark(text: str) -> Fraction:
    """A mark as people type it.

    >>> [float(read_mark(text)) for text in ("2", " 1.5", "1,5", ".5", "1.5E+00", "１．５")]
    [2.0, 1.5, 1.5, 0.5, 1.5, 1.5]
    """
    typed = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    if not re.fullmatch(r"(\d{1,6}\.?|\d{0,6}\.\d{1,20})([eE][+-]?0?\d)?", typed):
        raise LsqlabError(f"{typed[:40]!r} is not a mark, such as 2 or 1.5")
    return Fraction(typed)


def written(mark: Fraction) -> str:
    """A mark to two decimals, without idle zeros.

    >>> written(Fraction(10, 3)), written(Fraction(10))
    ('3.33', '10')
    """
    return f"{float(rounded(mark)):.2f}".rstrip("0").rstrip(".")


def rounded(mark: Fraction) -> Fraction:
    """To the nearest hundredth, with halves in the student's favour."""
    return Fraction((200 * mark + 1) // 2, 100)


class _Loader(yaml.BaseLoader):
    """Reads every value as text, and refuses a repeated key rather than dropping one."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        pairs = self.construct_pairs(node, deep)
        mapping = {key.lower(): value for key, value in pairs if isinstance(key, str)}
        if len(mapping) < len(pairs):
            raise LsqlabError(f"a name is repeated in the block at line {node.start_mark.line + 1}")
        return mapping


def _assignment(path: Path, data: Any) -> Assignment:
    if not isinstance(data, dict):
        raise LsqlabError("expected a title and questions; see `lsqlab assign --example FOLDER`")
    _check_names(data, SETTINGS)
    if _text(data, "format", FORMAT) != FORMAT:
        raise LsqlabError(f"this lsqlab reads format {FORMAT}, not {data['format']}")
    variants = _text(data, "variants", str(VARIANTS))
    if not re.fullmatch(r"\d{1,6}", variants) or not 1 <= int(variants) <= MAX_VARIANTS:
        raise LsqlabError(f"variants must be a whole number from 1 to {MAX_VARIANTS}")
    items = data.get("questions")
    if isinstance(items, dict):
        items = [{name: marks} for name, marks in items.items()]
    if not items or not isinstance(items, list):
        raise LsqlabError("questions must list exercises, as in `- normal-equations: 4`")
    questions: list[Question] = []
    for number, item in enumerate(items, 1):
        try:
            source, marks = _exercise(item, path.parent)
            if any(source.id == earlier.id for earlier in questions):
                raise LsqlabError(f"{source.id} is set twice")
        except LsqlabError as error:
            raise LsqlabError(f"question {number}: {error}") from None
        questions.append(Question(number, source, marks, int(variants)))
    roster = _text(data, "roster", "")
    title = " ".join(_text(data, "title", path.stem).split())
    return Assignment(path, title, tuple(questions), path.parent / roster if roster else None)


def _exercise(item: Any, folder: Path) -> tuple[Source, Fraction]:
    if isinstance(item, str):
        item = {"exercise": item}
    elif not isinstance(item, dict):
        raise LsqlabError("expected an exercise and its marks, as in `- normal-equations: 4`")
    elif len(item) == 1 and "exercise" not in item:
        item = dict(zip(("exercise", "marks"), *item.items(), strict=True))
    _check_names(item, ("exercise", "marks"))
    name, private = _text(item, "exercise", ""), folder / "exercises"
    if name.endswith(".md"):
        source = find(folder / name)
    else:
        source = find(name, private if private.is_dir() else None)
    marks = read_mark(_text(item, "marks", written(source.marks)))
    if marks != rounded(marks) or not marks:
        raise LsqlabError("marks must be above 0, with at most two decimals")
    return source, marks


def _text(data: dict[str, Any], name: str, default: str) -> str:
    value = data.get(name) or default
    if not isinstance(value, str):
        raise LsqlabError(f"{name} must be a single value")
    return value.strip()


def _check_names(data: dict[str, Any], known: tuple[str, ...]) -> None:
    for name in data:
        if name not in known:
            choices = " or ".join(get_close_matches(name, known, 1) or known)
            raise LsqlabError(f"there is no setting {name!r}; did you mean {choices}?")
