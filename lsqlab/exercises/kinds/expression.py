"""An expression, right if it equals the reference and uses no forbidden name."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from lsqlab import algebra
from lsqlab.algebra.answers import ANY_SQUARE
from lsqlab.algebra.errors import AlgebraError, ShapeError
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import read
from lsqlab.algebra.reading.spellings import FUNCTIONS
from lsqlab.algebra.size import Shape
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Status, Verdict
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, whole
from lsqlab.exercises.kinds.part import WAS_READ, Part, notation_note
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner

_OPERATIONS = (
    *("E", "Var", "Cov", "derivative", "tr", "det", "rank", "norm"),
    *("inv", "pinv", "diag", "sum", "prod", "log", "exp"),
)


@dataclass(frozen=True, kw_only=True)
class Expression(Part):
    """An answer must do without what is in `forbid`, and hold at most `symbols` names, if set."""

    kind = "expression"
    SETTINGS = ("forbid", "symbols")
    PUBLIC = ("notation",)

    forbid: tuple[str, ...] = ()
    symbols: int = 0

    @classmethod
    def build(cls, draft: Draft) -> Self:
        passages = [draft.answer, *draft.wrong]
        answer, *wrong = texts = [draft.raw(passage) for passage in passages]
        if texts != [passage.text for passage in passages]:
            draft.require_distinct(passages, [identity(text, draft.notation) for text in texts])
        forbid = draft.block.names("forbid")
        with draft.block.setting("forbid", "").blamed():
            banned = tuple(_banned(name, draft.notation) for name in forbid)
        symbols = whole(draft.block.settings["symbols"]) if "symbols" in draft.block.settings else 0
        ban = f", without {code_list(forbid)}" if forbid else ""
        length = f", {_brevity(symbols)}" if symbols else ""
        note = notation_note(draft.raw(draft.block.one("notation")))
        return cls._from(
            draft,
            answer,
            wrong,
            forbid=banned,
            symbols=symbols,
            instruction=f"Give an expression{ban}{length}. {note}".strip(),
            model=f"Answer: `{' '.join(answer.split())}`",
        )

    def _read(self, text: str) -> Feedback:
        try:
            read_as = latex(self._tree(text, ANY_SQUARE))
            if not re.search(r"I\s*[_ₙ(]|eye|diag", text):  # Claim no size that was not typed.
                read_as = read_as.replace("I_{n}", "I")
        except ShapeError as error:  # Readable but wrong, which a preview does not tell.
            read_as = error.read_as
        except AlgebraError as error:
            return Feedback(Status.INVALID, str(error), span=error.span)
        return Feedback(Status.INCOMPLETE, WAS_READ, read_as=read_as)

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        verdict = algebra.compare(text, self.solution, self.notation, self.forbid)
        if verdict.status == Status.CORRECT and 0 < self.symbols < self._length(text):
            message = f"That is equal to the answer. Now write it {_brevity(self.symbols)}."
            verdict = Verdict(Status.INCOMPLETE, message, read_as=verdict.read_as)
        groups = {Status.CORRECT: "right", Status.INCOMPLETE: verdict.message}
        wrong = verdict.status == Status.INCORRECT
        return Feedback(
            verdict.status,
            verdict.message,
            proved=verdict.proved,
            read_as=verdict.read_as,
            span=verdict.span,
            counterexample=verdict.counterexample,
            group=self._value(text, verdict) if wrong else groups.get(verdict.status, ""),
        )

    def _tree(self, text: str, like: Shape) -> Node:
        return read(text, algebra.Notation.parse(self.notation), like)

    def _value(self, text: str, verdict: Verdict) -> str:
        """What equivalent wrong answers share. One whose shapes clash has only its reading."""
        try:
            node = self._tree(text, self._tree(self.solution, ANY_SQUARE).shape)
        except AlgebraError:
            return verdict.read_as
        return identity_of(node, algebra.Notation.parse(self.notation))

    def _length(self, text: str) -> int:
        """How many names there are. I and numbers are free, and a power of a matrix adds one."""
        nodes = self._tree(text, self._tree(self.solution, ANY_SQUARE).shape).walk()
        return sum(n.op in ("sym", "call") or (n.op == "pow" and not n.is_scalar) for n in nodes)


@lru_cache(maxsize=4096)
def identity(expression: str, notation: algebra.Notation | str) -> str:
    """A text that equivalent expressions share."""
    return algebra.fingerprint(expression, notation) or "".join(expression.split())


def identity_of(node: Node, notation: algebra.Notation) -> str:
    """The same for an expression that has been read, and so knows the size of a bare I."""
    sized = f"0_{{({node.shape.rows}) \\times ({node.shape.cols})}} + " * (not node.is_scalar)
    return identity(f"{sized}({latex(node)})", notation)


@lru_cache(maxsize=512)
def _banned(name: str, notation: str) -> str:
    """The checker's own word for a name or an operation. A misspelt one would forbid nothing."""
    with suppress(AlgebraError):
        if (op := read(name, algebra.Notation.parse(notation)).op) in ("sym", "call", "ones"):
            return "ones" if op == "ones" else name
    for spelling in (name, FUNCTIONS.get(name, name)):
        if spelling in _OPERATIONS:
            return spelling
    raise LsqlabError(
        f"There is nothing called '{name}' to forbid. "
        f"Use names of the notation, or any of: {', '.join(_OPERATIONS)}."
    )


def _brevity(symbols: int) -> str:
    return f"with at most {symbols} symbol{'s' * (symbols > 1)}, not counting I and numbers"
