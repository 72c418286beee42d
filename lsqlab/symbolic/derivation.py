"""A derivation is a list of steps. SymPy works them out, and `lsqlab.algebra` confirms them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import sympy as sp

from lsqlab.algebra.errors import AlgebraError, ShapeError
from lsqlab.algebra.judging import judge
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Status, Verdict
from lsqlab.errors import LsqlabError
from lsqlab.symbolic import rendering
from lsqlab.symbolic.operators import Independent, unbracketed
from lsqlab.symbolic.vocabulary import Vocabulary


class StepError(LsqlabError):
    """A step could not be confirmed. `number` counts from 1."""

    def __init__(self, title: str, number: int, reason: str, verdict: Verdict) -> None:
        super().__init__(f"{title}, step {number} ({rendering.plain(reason)}) is {verdict}")
        self.number, self.verdict = number, verdict


@dataclass(frozen=True, repr=False)
class Step:
    """The statement `left` `relation` `right`, and the `reason` for it, in Markdown.

    The relation is ``=``, an inequality, ``~`` or ``independent``. `quoted` are the equations that
    the reason appeals to, and `assuming` the conditions that define the unknowns. An
    inequality holds because its left side equals `through`. `gives` says whether the right side,
    or the whole statement, is part of the derivation's result.
    """

    reason: str
    left: sp.Expr
    relation: str
    right: sp.Expr
    vocabulary: Vocabulary = field(compare=False)
    quoted: tuple[Claim, ...] = ()
    assuming: tuple[tuple[Node, Node], ...] = ()
    through: sp.Expr | None = None
    gives: Literal["nothing", "value", "statement"] = "nothing"

    @property
    def statement(self) -> sp.Basic:
        """The step as one SymPy object."""
        if self.relation == "independent":
            return Independent(self.left, self.right)
        if self.relation == "~":
            return sp.Tuple(self.left, self.right)
        relation = "==" if self.relation == "=" else self.relation
        return sp.Rel(self.left, self.right, relation, evaluate=False)

    @cached_property
    def claim(self) -> Claim:
        """The step as the checker sees it."""
        tree = self.vocabulary.tree
        left = tree(self.left)
        if self.relation == "~":
            parameters = tuple(map(tree, self.right.args))
            return Claim(left, "~", Distribution(self.right.name, parameters))
        right = tree(self.right)
        if self.relation != "independent" and left.shape != right.shape:
            raise ShapeError(f"one side is {left.shape} and the other is {right.shape}")
        return Claim(left, self.relation, right)

    @property
    def latex(self) -> str:
        """The statement in the book's notation."""
        return rendering.typeset(self.claim)

    @cached_property
    def verdict(self) -> Verdict:
        """The checker's worst verdict on the statement and on what its reason quotes."""
        try:
            claims = *self._links(), *self.quoted
        except AlgebraError as error:
            return Verdict(Status.INCORRECT, str(error))
        verdicts = (judge(claim, self.vocabulary.notation, self.assuming) for claim in claims)
        return min(verdicts, key=lambda verdict: (verdict.status == "correct", verdict.proved))

    def _links(self) -> list[Claim]:
        if self.through is None:
            return [self.claim]
        middle = self.vocabulary.tree(self.through)
        return [Claim(self.claim.left, "=", middle), replace(self.claim, left=middle)]

    def __repr__(self) -> str:
        return rendering.plain(f"${self.latex}$")

    def _repr_markdown_(self) -> str:
        return rendering.display(self.claim)


@dataclass(frozen=True, repr=False)
class Derivation:
    """Steps that lead to a result. Showing a derivation verifies it."""

    title: str
    steps: tuple[Step, ...]

    @property
    def conclusion(self) -> "Conclusion":
        """The steps that state the result, to be shown without the working."""
        return Conclusion(step for step in self.steps if step.gives != "nothing")

    @property
    def result(self) -> sp.Basic:
        """The result in SymPy: an expression, a law or a relation, or a `Tuple` of several."""
        found = [s.right if s.gives == "value" else s.statement for s in self.conclusion]
        return unbracketed(found[0] if len(found) == 1 else sp.Tuple(*found))

    def verify(self) -> bool:
        """True if the checker confirms every step; otherwise `StepError` names the first."""
        for number, step in enumerate(self.steps, 1):
            if step.verdict.status != "correct":
                raise StepError(self.title, number, step.reason, step.verdict)
        return True

    @property
    def proved(self) -> bool:
        """Whether every step was proved for all sizes, and none only checked at instances."""
        return self.verify() and all(step.verdict.proved for step in self.steps)

    def _repr_markdown_(self) -> str:
        self.verify()
        return rendering.markdown(self)

    def __repr__(self) -> str:
        self.verify()
        return rendering.text(self)


class Conclusion(tuple[Step, ...]):
    """Steps that are shown as bare statements."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_markdown_(self) -> str:
        return "\n\n".join(step._repr_markdown_() for step in self)
