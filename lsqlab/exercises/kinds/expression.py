"""An expression, right if it equals the reference and uses no forbidden name."""

from dataclasses import dataclass
from typing import Self

from lsqlab import algebra
from lsqlab.algebra.verdict import Status
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.formulas import outermost
from lsqlab.exercises.kinds.part import WAS_READ, Part, notation_note, unreadable
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner


@dataclass(frozen=True, kw_only=True)
class Expression(Part):
    """`forbid` lists names and operations that the answer must do without."""

    kind = "expression"
    SETTINGS = ("forbid",)
    PUBLIC = ("notation", "forbid")

    forbid: tuple[str, ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        passages = [draft.answer, *draft.wrong]
        answer, *wrong = texts = [draft.raw(passage) for passage in passages]
        if texts != [passage.text for passage in passages]:
            draft.require_distinct(passages, [identity(text, draft.notation) for text in texts])
        forbid = draft.block.names("forbid")
        ban = f", without {code_list(forbid)}" if forbid else ""
        note = notation_note(draft.raw(draft.block.one("notation")))
        instruction = f"Give an expression{ban}. {note}".strip()
        model = f"Answer: `{' '.join(answer.split())}`"
        return cls._from(draft, answer, wrong, forbid=forbid, instruction=instruction, model=model)

    def _read(self, text: str) -> Feedback:
        lines = algebra.preview(text.replace("\n", " "), algebra.Notation.parse(self.notation))
        if not lines:
            return unreadable("There is no expression here.")
        read = lines[0].verdict
        message = read.message if read.status == Status.INVALID else WAS_READ
        return Feedback(read.status, message, read_as=read.read_as, span=read.span)

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        notation = algebra.Notation.parse(self.notation)
        verdict = algebra.compare(text, self.solution, notation, self.forbid)
        settled = verdict.status in (Status.CORRECT, Status.INVALID)
        return Feedback(
            verdict.status,
            verdict.message,
            proved=verdict.proved,
            read_as=verdict.read_as,
            span=verdict.span,
            counterexample=verdict.counterexample,
            group=self._group(text, verdict.status, verdict.message, settled),
        )

    def _group(self, text: str, status: Status, message: str, settled: bool) -> str:
        if settled:
            return "right" if status == Status.CORRECT else ""
        # Right answers with a forbidden name all have one value, so the name tells them apart.
        ban = message if status == Status.INCOMPLETE else ""
        return ban + identity(outermost(text, "=")[-1], self.notation)


def identity(expression: str, notation: str) -> str:
    """A text that equivalent expressions share."""
    fingerprint = algebra.fingerprint(expression, algebra.Notation.parse(notation))
    return fingerprint or "".join(expression.split())
