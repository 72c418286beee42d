"""One claim, put to one instance at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lsqlab.algebra.errors import Undecided, Undefined
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import equations
from lsqlab.algebra.refuting.balls import Accident, Ball
from lsqlab.algebra.refuting.comparison import RELATIONS, compared
from lsqlab.algebra.refuting.indices import cases
from lsqlab.algebra.refuting.instances import Instance, family_of
from lsqlab.algebra.refuting.scope import FIRST_BITS, Scope, Work
from lsqlab.algebra.refuting.traits import lacking, promises
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import MOMENTS, Node, varying


@dataclass(frozen=True)
class Failure:
    """Where a claim did not hold: the value of each side there, or why it has none."""

    instance: Instance
    scope: Scope
    sides: tuple[Ball | Undefined, Ball | Undefined]

    @property
    def undefined(self) -> list[Undefined]:
        """Why sides have no value."""
        return [side for side in self.sides if isinstance(side, Undefined)]


def parts(*nodes: Node) -> Iterator[Node]:
    """Each different part of `nodes` once, in order of writing, with definitions opened."""
    seen, waiting = set(), list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        if node not in seen:
            seen.add(node)
            yield node
            waiting += reversed(node.args) if node.meaning is None else [node.meaning]


class Question:
    """A claim, with the equations that are assumed of its unknowns."""

    def __init__(
        self, claim: Claim, notation: Notation, assuming: Sequence[tuple[Node, Node]]
    ) -> None:
        if not isinstance(claim.right, Node) or claim.relation not in RELATIONS:
            raise Undecided("only equations and inequalities can be tried at instances")
        self.claim, self.family, self.sides = claim, family_of(notation), (claim.left, claim.right)
        self.work = Work()
        self._bits = FIRST_BITS * (2 if "diff" in claim.left.ops | claim.right.ops else 1)
        self._assumed = [equations.residual(*equation) for equation in assuming]
        self.names = claim.left.free.union(claim.right.free, *(r.free for r in self._assumed))
        self._unknowns = self._assumed_unknowns() if assuming else []
        self._promises = [name for name in promises(notation) if name.free & self.names]
        spellings = [name.data.name for name in self.names if name.op == "sym"]
        self._twins = self._later_namesakes() if len(set(spellings)) < len(spellings) else []

    @cached_property
    def parts(self) -> list[Node]:
        """Every part of the claim and of what is assumed."""
        return list(parts(*self.sides, *self._assumed))

    @cached_property
    def sizes(self) -> frozenset[str]:
        """The sizes on which anything here depends."""
        sides = {side for node in (*self.parts, *self.names) for side in node.shape}
        named = (n.data.name for n in self.names if n.op == "sym" and "size" in n.data.traits)
        return frozenset(name for side in sides for name, _ in side.terms).union(named)

    def failure(self, instance: Instance) -> Failure | None:
        """How the claim fails at `instance`, if it does, at any setting of its free indices."""
        scope, (left, right) = self._scope(instance), self.sides
        undefined, held = None, False
        try:
            for case in cases(scope, self.sides, self.claim.unequal, sample=True):
                try:
                    truth, a, b = compared(case, left, self.claim.relation, right)
                except Undefined as error:
                    found = Failure(instance, case, _attempts(case, self.sides, error))
                    if len(found.undefined) == 1 and not isinstance(error, Accident):
                        return found
                    undefined = undefined or found
                    continue
                if not truth:
                    return Failure(instance, case, (a, b))
                held = True
        except Undefined as error:
            return Failure(instance, scope, (error, error))
        return None if held else undefined

    def _scope(self, instance: Instance) -> Scope:
        self.work.detail = 0
        scope = Scope(instance, self.work, self._bits)
        if not (self._twins or self._assumed or self._promises):
            return scope
        try:
            for name in self._promises:
                if trait := lacking(name.data.traits, scope.value(name)):
                    raise Undecided(f"no values were found that make {name.data.shown} {trait}")
            twins = enumerate(self._twins, 1)
            scope = scope.where({name: instance.drawn(name, salt) for salt, name in twins})
            start = {name: scope.value(name) for name in self._unknowns}
            point = equations.solved(scope, self._assumed, start) if self._assumed else {}
        except Undefined as error:
            raise Undecided(f"what is assumed has no value: {error}") from error
        if point is None:
            raise Undecided("the conditions have no solution")
        return scope.where(point)

    def _assumed_unknowns(self) -> list[Node]:
        """The unknowns to be solved for. The notation's constraints on them join the equations."""
        held = frozenset().union(*(r.free for r in self._assumed))
        unknowns = [
            node
            for node in parts(*self._assumed)
            if node.op == "sym" and node in held and "unknown" in node.data.traits
        ]
        for name in unknowns:
            self._assumed += self.family.groups.get(name, ([], []))[1]
        if not equations.is_linear(self._assumed, unknowns):
            raise Undecided("the conditions are not linear in the unknowns")
        if any(map(varying, self._assumed)):
            moments = (node for node in parts(*self.sides) if node.op in MOMENTS)
            if any(not node.free.isdisjoint(unknowns) for node in moments):
                raise Undecided("the moments of an unknown need a formula for it")
        return unknowns

    def _later_namesakes(self) -> list[Node]:
        """Names spelt like an earlier one, as stand-ins are. They need seeds of their own."""
        first: dict[str, Node] = {}
        names = [node for node in self.parts if node.op == "sym" and node in self.names]
        return [name for name in names if first.setdefault(name.data.name, name) != name]


def _attempts(
    scope: Scope, sides: tuple[Node, Node], error: Undefined
) -> tuple[Ball | Undefined, Ball | Undefined]:
    def attempt(side: Node) -> Ball | Undefined:
        try:
            return scope.value(side)
        except Undefined as own:
            return own

    a, b = map(attempt, sides)
    return (error, error) if isinstance(a, Ball) and isinstance(b, Ball) else (a, b)
