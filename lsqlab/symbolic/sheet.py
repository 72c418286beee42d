"""The sheet on which a derivation is worked, a line at a time."""

import re
from dataclasses import replace
from itertools import chain, count

import sympy as sp

from lsqlab.algebra import build
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Prover, Unprovable, proves
from lsqlab.algebra.reading import DEFAULT, read
from lsqlab.algebra.reading.definitions import new_symbol
from lsqlab.algebra.reading.expressions import read_sides
from lsqlab.algebra.size import Shape
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node
from lsqlab.symbolic.derivation import Derivation, Step
from lsqlab.symbolic.moves import Move, cancel, common_factor, everywhere, flat, putting
from lsqlab.symbolic.operators import product, terms_of, total, zero_like
from lsqlab.symbolic.rendering import typeset
from lsqlab.symbolic.vocabulary import Vocabulary

_FORMULA = re.compile(r"\$(.+?)\$")


class Sheet:
    """A chain of equalities in progress: `head` equals `now`.

    In a reason, a formula between dollar signs is typed as an answer is. It is typeset in the
    book's notation and, if it claims anything, verified with the step.
    """

    def __init__(self, title: str, declarations: str = "", base: Notation | None = DEFAULT) -> None:
        self.title = title
        self.vocabulary = Vocabulary(Notation.parse(declarations, base))
        self.steps: list[Step] = []
        self.assuming: tuple[tuple[Node, Node], ...] = ()
        self.head = self.now = sp.S.Zero

    def __call__(self, text: str | sp.Expr) -> sp.Expr:
        """An expression, from text in the sheet's notation."""
        if not isinstance(text, str):
            return text
        return flat(self.vocabulary.sympy(read(text, self.vocabulary.notation)))

    def start(self, head: str | sp.Expr) -> None:
        """Begin a new chain."""
        self.head = self.now = self(head)

    def then(self, reason: str, *moves: Move) -> None:
        """Make the moves, as one step. A step that changes nothing is left out."""
        before = self.now
        for move in moves:
            self.now = self.symmetric(move(self.now))
        if self.now != before:
            self.state(reason, self.head, "=", self.now)

    def use(self, reason: str, *moves: Move, first: Move = flat) -> None:
        """Make the `first` move, put in each equation that the reason quotes, and make the rest."""
        rules = (
            putting(*(flat(self.vocabulary.sympy(side)) for side in (left, right)))
            for formula in _FORMULA.findall(reason)
            for left, _, right in self._links(formula)
        )
        self.then(reason, first, *rules, *moves)

    def state(self, reason: str, left: str | sp.Expr, relation: str, right: str | sp.Expr) -> None:
        """Write down a step."""
        quoted = [Claim(*link) for text in _FORMULA.findall(reason) for link in self._links(text)]
        reason = _FORMULA.sub(lambda formula: f"${self._typeset(formula[1])}$", reason)
        sides = self(left), relation, self(right)
        self.steps.append(Step(reason, *sides, self.vocabulary, tuple(quoted), self.assuming))

    def equation(self, reason: str, left: sp.Expr, right: sp.Expr) -> None:
        """Write down an equation, from which the chain goes on."""
        self.head, self.now = self.symmetric(left), self.symmetric(right)
        self.state(reason, self.head, "=", self.now)

    def at_least(self, reason: str, bound: str) -> None:
        """Conclude that the head of the chain is at least `bound`, as what it equals plainly is."""
        self.state(reason, self.head, ">=", bound)
        self.steps[-1] = replace(self.steps[-1], through=self.now, gives="statement")

    def vanish(
        self, reason: str, unknowns: dict[str, str], condition: sp.Expr | None = None
    ) -> None:
        """Set the derivative just found to zero, where each variable is its unknown.

        From here on the unknowns are assumed to make the derivative itself, or `condition`, zero.
        """
        tree = self.vocabulary.tree
        node, value = tree(self.head if condition is None else condition), self.now
        for variable, unknown in unknowns.items():
            old, new = self(variable), self(unknown)
            node = build.at(node, tree(old), tree(new))
            value = value.xreplace({old: new, sp.IndexedBase(old.name): sp.IndexedBase(new.name)})
        self.assuming += ((node, build.zero(node.shape)),)
        self.equation(reason, value, zero_like(value))

    def new_name(self, shape: Shape, value: sp.Expr | None = None) -> sp.Expr:
        """A letter that is not in use, for any matrix of this shape or else for `value`."""
        letters = chain("tuvw", (f"t_{number}" for number in count(1)))
        name = next(letter for letter in letters if letter not in self.vocabulary.notation)
        definition = None if value is None else self.vocabulary.tree(value)
        self.vocabulary = self.vocabulary.including(new_symbol(name, shape, definition=definition))
        return self(name)

    def assume(self, left: str, right: str) -> None:
        """Take the unknowns to satisfy an equation from here on."""
        tree = self.vocabulary.tree
        self.assuming += ((tree(self(left)), tree(self(right))),)

    def define(self, name: str, value: sp.Expr) -> None:
        """Let a name stand for the value that was found for it, from here on."""
        unknown = self.vocabulary.tree(self(name))
        known = replace(unknown.data, traits=frozenset(), definition=self.vocabulary.tree(value))
        self.vocabulary = self.vocabulary.including(known)
        self.assuming = tuple(pair for pair in self.assuming if unknown not in pair[0].free)

    def resume(self, reason: str) -> None:
        """Start again from the last step, which repeats the result of another derivation."""
        self.steps = [replace(self.steps[-1], reason=reason, gives="nothing")]

    def keep(self) -> None:
        """Make the last step, as a whole, part of the result."""
        self.steps[-1] = replace(self.steps[-1], gives="statement")

    def answer(self) -> Derivation:
        """The derivation, with the right side of the last step as its result."""
        self.steps[-1] = replace(self.steps[-1], gives="value")
        return self.done()

    def done(self) -> Derivation:
        """The derivation."""
        return Derivation(self.title, tuple(self.steps))

    def meaning(self, name: str | sp.Expr) -> sp.Expr:
        """What a defined name stands for. Anything else stands for itself."""
        node = self.vocabulary.tree(self(name))
        return flat(self.vocabulary.sympy(node.meaning or node))

    def unfold(self, *names: str) -> Move:
        """Replace each name in turn by its definition."""
        return _in_turn([putting(self(name), self.meaning(name)) for name in names])

    def fold(self, *names: str) -> Move:
        """Replace each definition in turn by its name."""
        return _in_turn([putting(self.meaning(name), self(name)) for name in names])

    def in_terms_of(self, name: str, old: str) -> Move:
        """Eliminate `old`, where `name` is defined as `old` plus other terms."""
        others = (term for term in terms_of(self.meaning(name)) if term != self(old))
        return putting(self(old), total(self(name), *(product(sp.S(-1), t) for t in others)))

    def reduced(self, node: Node) -> sp.Expr:
        """What the prover's rules make of `node`, in SymPy. This may raise `Unprovable`."""
        simplified = Prover(self.vocabulary.notation, [node]).simplified(node)
        value = cancel(self.vocabulary.sympy(simplified))
        return common_factor(self.fold("H")(value) if "H" in self.vocabulary.notation else value)

    def by_rules(self, expr: sp.Expr) -> sp.Expr:
        """`expr` reduced by the prover's rules, if they make it shorter than SymPy could."""
        tree = self.vocabulary.tree
        try:
            return min(expr, self.reduced(tree(expr)), key=lambda e: len(list(tree(e).walk())))
        except Unprovable:
            return expr

    def _links(self, formula: str) -> list[tuple[Node, str, Node]]:
        return read_sides(formula, self.vocabulary.notation) if " = " in formula else []

    def _typeset(self, formula: str) -> str:
        links = self._links(formula)
        return typeset(Claim(*links[0]) if links else read(formula, self.vocabulary.notation))

    def symmetric(self, expr: sp.Expr) -> sp.Expr:
        """Drop the transposes of symmetric symbols, which SymPy does not know to be so.

        That of a defined name, such as H, stays: its symmetry takes a step to show.
        """

        def untransposed(part: sp.Expr) -> sp.Expr:
            if not isinstance(part, sp.Transpose):
                return part
            inner = part.arg.base if isinstance(part.arg, sp.MatPow) else part.arg
            node = self.vocabulary.leaves.get(inner)
            if node is None or node.meaning is not None or not inner.is_square:
                return part
            symmetric = proves(node, build.transpose(node), self.vocabulary.notation)
            return part.arg if symmetric else part

        return everywhere(expr, untransposed) if expr.has(sp.Transpose) else expr


def _in_turn(moves: list[Move]) -> Move:
    def move(expr: sp.Expr) -> sp.Expr:
        for one in moves:
            expr = one(expr)
        return expr

    return move
