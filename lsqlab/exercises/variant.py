"""An exercise with its numbers drawn: plain data that can show itself and check an answer."""

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, Self

from lsqlab.errors import LsqlabError
from lsqlab.exercises.answers import as_text, by_label, labelled
from lsqlab.exercises.kinds import KINDS, Part
from lsqlab.exercises.prose import Prose, paragraphs
from lsqlab.exercises.results import Result
from lsqlab.exercises.runner import Runner
from lsqlab.exercises.sharing import judged_in_parts

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One variant of an exercise. `statement` is the Markdown that its parts share."""

    id: str
    title: str
    chapter: int | None
    difficulty: str
    tags: tuple[str, ...]
    revision: str
    varies: bool
    statement: str
    parts: tuple[Part, ...]
    seed: int = 0
    _hints_given: Counter[str] = field(default_factory=Counter, init=False, compare=False)

    @property
    def marks(self) -> Fraction:
        """The marks on offer."""
        return sum((part.marks for part in self.parts), Fraction(0))

    @property
    def byline(self) -> str:
        """The id, difficulty and marks, to stand under the title."""
        marks = f"{float(self.marks):g} mark{'s' * (self.marks != 1)}"
        return f"{self.id}; {self.difficulty}; {marks}"

    @property
    def withheld(self) -> bool:
        """Whether this is the statement only."""
        return any(part.withheld for part in self.parts)

    @property
    def template(self) -> str:
        """A text to start an answer from."""
        return labelled({part.label: part.template for part in self.parts})

    @property
    def solution(self) -> str:
        """The model answer, which `check` accepts. A notebook shows it with its working."""
        if self.withheld:
            raise LsqlabError("The solution of this exercise is withheld.")
        return Prose(labelled({part.label: part.solution for part in self.parts}), self.worked)

    @property
    def worked(self) -> str:
        """The worked solution, in Markdown."""
        return paragraphs(*(_under(part.label, part.worked) for part in self.parts if part.worked))

    @property
    def hints(self) -> tuple[str, ...]:
        """Every hint, gentlest first within each part."""
        return tuple(_under(part.label, hint) for part in self.parts for hint in part.hints)

    def markdown(self) -> str:
        """The whole question, without its title."""
        return paragraphs(self.statement, *(_under(p.label, p.markdown()) for p in self.parts))

    def part(self, label: str) -> Part:
        """The part with this label."""
        wanted = str(label).lower().removeprefix("part").strip(" ().:")
        for part in self.parts:
            if part.label == wanted:
                return part
        labels = ", ".join(part.label for part in self.parts)
        has = f"Its parts are {labels}" if labels else "It is not in parts"
        raise LsqlabError(f"{self.id} has no part '{label}'. {has}.")

    def hint(self, n: int | None = None, part: str | None = None) -> str:
        """The n-th hint, from 1. Without n, each call gives the next, and then the last again."""
        hints = self.hints if part is None else self.part(part).hints
        if not hints:
            return Prose("There are no hints here.")
        if n is None:
            self._hints_given[part or ""] += 1
            n = min(self._hints_given[part or ""], len(hints))
        if not 1 <= n <= len(hints):
            raise LsqlabError(f"The hints are numbered from 1 to {len(hints)}.")
        return Prose(hints[n - 1], f"*Hint {n} of {len(hints)}.*\n\n{hints[n - 1]}")

    def check(self, answer: Any, part: str | None = None, runner: Runner | None = None) -> Result:
        """Judge an answer: a text, a number or array, a function, or a dict of parts.

        A text for several parts may label them (a), (b), or only keep them in order. With
        `part`, that part alone is judged. `runner` says where code runs.
        """
        if part is not None:
            chosen = self.part(part)
            text = as_text(answer)
            if chosen.label:
                text = by_label(text, self.parts).get(chosen.label, text)
            return Result((chosen.check(text, runner),))
        if isinstance(answer, dict) and not self._names_values(answer):
            if list(answer) != [""]:
                answer = {self.part(key).label: as_text(v) for key, v in answer.items()}
                return judged_in_parts(answer, self.parts, runner)
            answer = answer[""]
        return judged_in_parts(as_text(answer), self.parts, runner)

    def preview(self, answer: Any, part: str | None = None) -> Result:
        """Say how an answer is read, and not whether it is right. No code is run."""
        return self.statement_only().check(answer, part)

    def statement_only(self, hints: bool = False) -> Self:
        """A copy for students, holding no answer in any form. Its `check` only previews."""
        return replace(self, parts=tuple(part.statement_only(hints) for part in self.parts))

    def to_dict(self) -> dict[str, Any]:
        """The exercise in a form that JSON can hold, with all that `check` needs."""
        data = {f.name: getattr(self, f.name) for f in fields(self) if f.init}
        return {"version": VERSION, **data, "parts": [part.to_dict() for part in self.parts]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_dict`."""
        data = dict(data)
        if (version := data.pop("version", None)) != VERSION:
            raise LsqlabError(f"This lsqlab reads exercises of version {VERSION}, not {version}.")
        data["parts"] = tuple(KINDS[part["kind"]].from_dict(part) for part in data["parts"])
        data["tags"] = tuple(data["tags"])
        return cls(**data)

    def _names_values(self, answer: dict[Any, Any]) -> bool:
        """Whether a dict is the values of an example, and not answers to parts."""
        return self.parts[0].kind == "example" and not self.parts[0].label and "" not in answer

    def __repr__(self) -> str:
        return paragraphs(f"{self.title} ({self.byline})", self.markdown())

    def _repr_markdown_(self) -> str:
        from lsqlab.exercises.notebook import offer, on_offer

        if on_offer(self) and not self.withheld:  # An answer is to the variant last shown.
            offer(self.id, self)
        return paragraphs(f"**{self.title}** ({self.byline})", self.markdown())


def _under(label: str, markdown: str) -> str:
    """Markdown after its part's label: on the same line, unless it opens with a block."""
    opens_block = markdown.startswith(("```", "$$", "|", "- ", "1. "))
    gap = "\n\n" if opens_block else " "
    return f"**({label})**{gap}{markdown}" if label else markdown
