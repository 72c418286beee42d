"""The cost of a step: the fewest facts, basic or listed, with which the prover can take it."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from itertools import combinations

from lsqlab.algebra import build, laws
from lsqlab.algebra.marking.conditions import parts, stacked
from lsqlab.algebra.marking.task import Stated, Task
from lsqlab.algebra.proving import Equation, Fact, Prover, Unprovable
from lsqlab.algebra.proving.polynomial import frozen
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import MOMENTS, Node

Use = Fact | Stated
_NEEDS = {
    Fact.DERIVATIVE: {"diff"},
    Fact.LINEARITY: MOMENTS,
    Fact.MEAN: MOMENTS,
    Fact.VARIANCE: MOMENTS,
    Fact.NORMAL: MOMENTS,
    Fact.TRACE: {"tr", "norm"},
    Fact.INVERSE: {"inv", "pinv", "pow"},
}


def equations_in(claim: Claim) -> list[Equation]:
    """What a claim says that the prover can use, with free indices stacked as well."""
    if isinstance(claim.right, Distribution):
        is_moments = claim.right.family in ("N", "moments")
        return [(o.left, o.right) for o in laws.obligations(claim)[:2]] if is_moments else []
    if claim.relation != "=":
        return []
    difference = build.sub(claim.left, claim.right)
    whole = difference if claim.unequal else stacked(difference)
    return [(side, build.zero(side.shape)) for side in dict.fromkeys([whole, difference])]


def cost(uses: Iterable[Use]) -> int:
    """How many facts these are. Whatever is quoted from the exercise's own list counts as one."""
    return len({use if isinstance(use, Fact) else Stated for use in uses})


def named(uses: Iterable[Use]) -> str:
    """The facts in words."""
    return "; ".join(use.text if isinstance(use, Stated) else use.value for use in uses)


class Costs:
    """Provers for one derivation: one for each set of facts, with and without its `lemmas`."""

    def __init__(self, task: Task, claims: Sequence[Claim]) -> None:
        self.task = task
        stated = [s.claim for s in (*task.wanted, *task.quotable)]
        self.topics = [node for claim in (*stated, *claims) for node in parts(claim)]
        self.lemmas: list[Equation] = []
        self._provers: dict[Hashable, tuple[Prover, int]] = {}
        self._quotable = [s for s in task.quotable if equations_in(s.claim)]
        self._traits = any(
            name.data.traits & {"orthonormal", "idempotent"}
            for n in self.topics
            for name in n.names
        )

    def prover(self, uses: Sequence[Use] = (), lemmas: bool = False) -> Prover:
        """The prover that knows just this much."""
        key = frozenset(uses), lemmas
        if key not in self._provers:
            facts = frozenset(use for use in uses if isinstance(use, Fact))
            prover = Prover(self.task.notation, self.topics, facts)
            prover.assume(
                [e for use in self._quotable if use in uses for e in equations_in(use.claim)]
            )
            self._provers[key] = prover, 0
        prover, known = self._provers[key]
        if lemmas and known < len(self.lemmas):
            prover.assume(self.lemmas[known:])
            self._provers[key] = prover, len(self.lemmas)
        return prover

    def knowing(self, lemmas: list[Equation]) -> "Costs":
        """The costs if just these lemmas had been shown."""
        other = copy(self)
        other.lemmas, other._provers = lemmas, {}
        return other

    def key(self, node: Node) -> Hashable:
        """A value shared by expressions that differ only by moves that are free."""
        try:
            return node.shape, frozen(self.prover().normal_form(node))
        except Unprovable:
            return node

    def available(self, *nodes: Node) -> list[Use]:
        """The facts that could matter to these expressions."""
        ops = frozenset().union(*(node.ops for node in nodes))
        basic = [fact for fact, needs in _NEEDS.items() if not ops.isdisjoint(needs)]
        if self.task.notation.constraints or self._traits:
            basic.append(Fact.ASSUMPTIONS)
        return [*self._quotable, *basic]

    def least(self, claim: Claim, enough: int, lemmas: bool = False) -> list[Use] | None:
        """The fewest facts that prove an equation, or None if not even all of them do.

        The search for a smaller set stops at sets of size `enough`.
        """
        left, right = parts(claim)

        def suffice(uses: Sequence[Use]) -> bool:
            return self.prover(uses, lemmas).proves(left, right, claim.unequal)

        if suffice(()):
            return []
        known = [side for pair in self.lemmas for side in pair] if lemmas else []
        given = [node for stated in self._quotable for node in parts(stated.claim)]
        every = self.available(left, right, *known, *given)
        if single := next((use for use in every if suffice([use])), None):
            return [single]
        if not suffice(every):
            return None
        quoted = [use for use in every if isinstance(use, Stated)]
        groups = [quoted] * bool(quoted) + [[use] for use in every if use not in quoted]
        needed = [g for g in groups if not suffice([use for use in every if use not in g])]
        others = [group for group in groups if group not in needed]
        choices = (
            [use for group in (*needed, *extra) for use in group]
            for count in range(enough - len(needed) + 1)
            for extra in combinations(others, count)
        )
        if found := next(filter(suffice, choices), None):
            return found
        for use in reversed(every):
            if suffice(fewer := [u for u in every if u != use]):
                every = fewer
        return every
