"""An example: the student gives data, and any data with the stated properties are right."""

from dataclasses import dataclass
from typing import Self

from lsqlab.algebra.errors import LimitError, Undecided
from lsqlab.algebra.names import latex_name
from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.formulas import DEFINITION, is_true, value_of
from lsqlab.exercises.kinds.part import WAS_READ, Part, unreadable
from lsqlab.exercises.literals import read_named
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner
from lsqlab.exercises.values import Values, cells, describe, entries, form_of, typeset


@dataclass(frozen=True, kw_only=True)
class Example(Part):
    """The student gives the names in `find`. `properties` are claims, and definitions for them.

    `forms` says of each name whether it is a number, a vector or a matrix.
    """

    kind = "example"
    SETTINGS = ("find",)
    SECTIONS = ("properties",)
    PUBLIC = ("find", "forms")

    find: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        find = draft.block.names("find", None)
        for line in draft.block.one("properties", needed=True).raw().lines():
            if not DEFINITION.fullmatch(line.text) and " -- " not in line.text:
                raise line.error("Write 'claim -- what it means in words', or 'name := formula'.")
        answer = draft.raw(draft.answer)
        with draft.answer.blamed():
            model = read_named(answer, find)
        forms = tuple(form_of(model[name]) for name in find)
        ways = {"vector": "a vector as `(1, 2, 3)`", "matrix": "a matrix as `[[1, 2], [3, 4]]`"}
        how = " and ".join(way for form, way in ways.items() if form in forms)
        lines = code_list([f"{name} = ..." for name in find], " and ")
        return cls._from(
            draft,
            answer,
            [draft.raw(text) for text in draft.wrong],
            find=find,
            forms=forms,
            properties=draft.raw_lines("properties"),
            template="\n".join(f"{name} = " for name in find),
            instruction=f"Give {lines} in whole numbers or fractions{how and f', typing {how}'}.",
            model=f"One example: ${_typeset(model)}$",
        )

    def findings(self, values: Values) -> list[str]:
        """For each line of `properties`, why it fails for these values; empty where it holds."""
        values, found = dict(values), []
        for line in self.properties:
            claim, _, meaning = line.partition(" -- ")
            fault = f"Not met: {meaning.strip().rstrip('.')}."
            try:
                if definition := DEFINITION.fullmatch(claim):
                    values[definition[1]] = value_of(definition[2], values, self.notation)
                    found.append("")
                else:
                    found.append("" if is_true(claim, values, self.notation) else fault)
            except (LimitError, Undecided):
                raise
            except LsqlabError as error:
                # Later lines may build on this one, so nothing more can be said.
                cause = f"Your example cannot be checked further: {str(error).rstrip('.')}."
                return [*found, cause]
        return found

    def _read(self, text: str) -> Feedback:
        try:
            values = read_named(text, self.find)
        except LsqlabError as error:
            return unreadable(error)
        return Feedback(Status.INCOMPLETE, WAS_READ, read_as=_typeset(values))

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        try:
            values = read_named(text, self.find)
        except LsqlabError as error:
            return unreadable(error)
        read_as = _typeset(values)
        for name, form in zip(self.find, self.forms, strict=True):
            if _RANK[form_of(values[name])] > _RANK[form]:
                message = f"{name} should be a {form}, but it is {describe(values[name])}."
                return Feedback(Status.INCORRECT, message, read_as=read_as, group=read_as)
        if any(x.denominator > 10**40 for value in values.values() for x in entries(value)):
            message = "Roots and the like cannot be checked exactly here. Use fractions."
            return Feedback(Status.INCOMPLETE, message, read_as=read_as, needs_review=True)
        try:
            findings = self.findings(values)
        except (LimitError, Undecided) as error:  # Too large to judge is not the same as wrong.
            return unreadable(error)
        if not any(findings):
            message = "Your example has every property asked for."
            return Feedback(Status.CORRECT, message, proved=True, read_as=read_as, group="right")
        first, *others = filter(None, findings)
        return Feedback(
            Status.INCORRECT,
            first,
            details=tuple(others),
            read_as=read_as,
            group=read_as,
            symptoms="".join("x" if finding else "." for finding in findings),
        )


_RANK = {"number": 0, "vector": 1, "matrix": 2}


def _typeset(values: Values) -> str:
    return r",\quad ".join(f"{latex_name(n)} = {typeset(cells(v))}" for n, v in values.items())
