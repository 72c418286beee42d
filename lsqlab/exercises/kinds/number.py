"""A number, vector or matrix, compared under a stated rule for rounding."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.formulas import value_of
from lsqlab.exercises.kinds.part import WAS_READ, Part, unreadable
from lsqlab.exercises.literals import final_value, read_value, undone
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.rounding import Rounding
from lsqlab.exercises.runner import Runner
from lsqlab.exercises.sections import Passage
from lsqlab.exercises.values import (
    Matrix,
    cells,
    describe,
    entries,
    entrywise,
    form_of,
    is_tidy,
    shape,
    typed,
    typeset,
    upright,
)
from lsqlab.exercises.variables import redrawn


@dataclass(frozen=True, kw_only=True)
class Number(Part):
    """`value` holds the exact answer, each entry written as a fraction.

    `units` are the spellings of its unit, any of which may follow a number.
    """

    kind = "number"
    SETTINGS = ("round", "unit")
    PUBLIC = ("form", "units")

    form: str = "number"
    units: tuple[str, ...] = ()
    rounding: str = "exact"
    value: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        setting = draft.block.setting("round", "exact")
        with setting.blamed():
            rule = Rounding.parse(setting.text)
        passages = [draft.answer, *draft.wrong]
        values = [_value(passage, draft) for passage in passages]
        true = values[0]
        with redrawn(draft.answer):
            if rule.digits is None and not all(map(is_tidy, entries(true))):
                raise LsqlabError("Nobody could type this exactly. Add 'round: 3 decimals'.")
            if any(entries(true)) and not any(map(rule.round, entries(true))):
                raise LsqlabError(f"The answer is not zero, but is zero {rule}.")
        texts = [typed(rule.cells(value)) for value in values]
        keys = [texts[0] if _passes_for(v, true, rule) else typed(rule.cells(v)) for v in values]
        draft.require_distinct(passages, keys)
        draft = replace(
            draft, values={**draft.values, "answer": true}, written={"answer": rule.cells(true)}
        )
        spellings = draft.block.setting("unit", "").text.split(",")
        units = tuple(filter(None, map(str.strip, spellings)))
        measured = f" in {units[0]}," if units else ""
        return cls._from(
            draft,
            texts[0],
            texts[1:],
            form=form_of(true),
            units=units,
            rounding=setting.text,
            value=tuple(tuple(map(str, row)) for row in true),
            instruction=f"{_request(true)}{measured} {rule}.",
            model=f"Answer: ${typeset(rule.cells(true))}$",
        )

    @property
    def true(self) -> Matrix:
        """The exact answer."""
        return tuple(tuple(map(Fraction, row)) for row in self.value)

    def _bare(self, text: str) -> str:
        """What the answer comes to, without its unit."""
        for unit in sorted(self.units, key=len, reverse=True):
            written = rf"(?:\\(?:text|mathrm)\{{ ?{re.escape(unit)}\}}|{re.escape(unit)}(?!\w))"
            text = re.sub(rf"(?i)(?<=[\d)\]}}$])(?: |\\[,; ]){{0,3}}{written}", "", text)
        return final_value(text, self.form)

    def _read(self, text: str) -> Feedback:
        try:
            given = read_value(text := self._bare(text))
        except LsqlabError as error:
            return unreadable(error)
        return Feedback(Status.INCOMPLETE, undone(text) or WAS_READ, read_as=typeset(cells(given)))

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        try:
            given = read_value(text := self._bare(text))
        except LsqlabError as error:
            return unreadable(error)
        rule = Rounding.parse(self.rounding)
        status, message = _verdict(given, self.true, rule)
        if status == Status.CORRECT and (work := undone(text)):
            status, message = Status.INCOMPLETE, work
        correct = status == Status.CORRECT
        group = "right" if correct else typed(rule.cells(given))
        return Feedback(status, message, proved=correct, read_as=typeset(cells(given)), group=group)


def _request(true: Matrix) -> str:
    """How to type an answer of this shape."""
    rows, columns = shape(true)
    if columns > 1:
        return (
            f"Type the {rows}×{columns} matrix by rows, as in `[[1, 2], [3, 4]]`, with each entry"
        )
    pattern = ", ".join(map(str, range(1, rows + 1))) if rows < 5 else "1, 2, ..."
    return f"Type the {rows} entries as in `({pattern})`, each" if rows > 1 else "Give the number"


def _value(formula: Passage, draft: Draft) -> Matrix:
    with redrawn(formula):
        return upright(value_of(draft.raw(formula), draft.values, draft.notation))


def _passes_for(wrong: Matrix, true: Matrix, rule: Rounding) -> bool:
    """Whether a wrong answer, once rounded, would pass for the right one or a rounding of it."""
    return _verdict(entrywise(rule.round, wrong), true, rule)[0] != Status.INCORRECT


def _verdict(given: Matrix, true: Matrix, rule: Rounding) -> tuple[Status, str]:
    """The status, and a message that does not give the answer away."""
    if shape(given) != shape(true):
        return Status.INCORRECT, f"The answer is {describe(true)}, but this is {describe(given)}."
    pairs = list(zip(entries(given), entries(true), strict=True))
    misses = [pair for pair in pairs if not rule.accepts(*pair)]
    if not misses:
        return Status.CORRECT, "That is the right value."
    if all(rule.too_coarse(*pair) for pair in misses):
        return Status.INCOMPLETE, f"This is rounded too far. Give it {rule}."
    if all(rule.nearly(*pair) for pair in misses):
        return Status.INCORRECT, "The last digit is out. Round once, at the end of your working."
    if len(pairs) == 1:
        return Status.INCORRECT, "That is not the right value."
    verb = "is" if len(misses) == 1 else "are"
    return Status.INCORRECT, f"{len(misses)} of the {len(pairs)} entries {verb} not right."
