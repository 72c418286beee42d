"""Which true statements are also justified: a short step from what is already known."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from lsqlab.algebra import build, inequalities
from lsqlab.algebra.judging import judge
from lsqlab.algebra.marking import conditions
from lsqlab.algebra.marking.conditions import has_derivative, has_index, has_sum, is_zero, parts
from lsqlab.algebra.marking.costs import Costs, Use, cost, equations_in, named
from lsqlab.algebra.marking.task import Task
from lsqlab.algebra.marking.truth import Step
from lsqlab.algebra.proving import ALL
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, replaced, substitute
from lsqlab.algebra.verdict import Status

_MOST_VARIANTS = 4


@dataclass(frozen=True)
class Gap:
    """Why a true statement is not justified. A `doubtful` one should be seen by a person."""

    line: int
    reason: str
    doubtful: bool = False


class Argument:
    """The equations justified so far. A step that finishes a goal may use `bound` facts."""

    def __init__(self, task: Task, costs: Costs, bound: int) -> None:
        self.task, self.costs, self.bound = task, costs, bound
        self.accepted: list[Step] = []
        self.worked: list[Claim] = []  # those that used at least one fact
        self.derivatives: list[Node] = []  # found by the working, and zero at the estimates
        self._varied: set[Node] = set()
        self._derivative_nodes: list[Node] = []
        self._parent: dict[Hashable, Hashable] = {}

    def group(self, node: Node) -> Hashable:
        """A value shared by the expressions that justified steps have shown to be equal."""
        key = self.costs.key(node)
        while key in self._parent:
            key = self._parent[key]
        return key

    def sides(self) -> list[Node]:
        """Every expression in a justified equation or definition, in order."""
        claims = [step.claim for step in self.accepted if step.claim.relation in ("=", ":=")]
        return list(dict.fromkeys(side for claim in claims for side in parts(claim)))

    def equation(self, step: Step, bound: int) -> Gap | None:
        """Take in a true equation, or say why it is not justified."""
        claim = step.claim
        sides = parts(claim)
        self._varied |= conditions.variables(*sides)
        self._derivative_nodes += [side for side in sides if has_derivative(side)]
        if step.is_condition and has_derivative(*sides):
            return None  # it only repeats that the derivative is zero
        gap = self._condition(claim) if step.is_condition else self.short_step(claim, bound)
        if gap is None:
            self.accept(step)
            if not step.is_condition:
                self._note_derivative(sides)
        return gap

    def accept(self, step: Step) -> None:
        """Let later steps rely on this one."""
        self.accepted.append(step)
        claim = step.claim
        if claim.relation == "=":
            first, second = map(self.group, parts(claim))
            if self.costs.key(claim.left) != self.costs.key(parts(claim)[1]):
                self.worked.append(claim)
                self.costs.lemmas += equations_in(claim)
            if first != second:
                self._parent[first] = second
        else:
            self.costs.lemmas += equations_in(claim)

    def short_step(self, claim: Claim, bound: int) -> Gap | None:
        """None if an identity follows within the bound, from the facts or from earlier lines."""
        left, right = parts(claim)
        if self.group(left) == self.group(right):
            return None
        uses = self.costs.least(claim, bound)
        if uses is not None and cost(uses) <= bound:
            return None
        restatements = self._restatements(claim)
        for other in restatements:
            fewer = self.costs.least(other, bound)
            if fewer is not None and cost(fewer) <= bound:
                return None
        for other in [claim, *restatements] if self.costs.lemmas else []:
            more = self.costs.least(other, bound, lemmas=True)
            recall = self._recall(claim) if other is claim else 0
            if more is not None and (not more or cost(more) + recall <= bound):
                return None
        if uses is None:
            reason = (
                "it is true at every instance tried, but the checker cannot tell how it follows"
            )
            return Gap(claim.line, f"{reason}. Try smaller steps", doubtful=True)
        reason = _too_long(uses)
        return Gap(claim.line, reason, doubtful=bool(self.worked) and cost(uses) == bound + 1)

    def variants(self, node: Node) -> list[Node]:
        """`node` with one part replaced by something that the working has shown it to equal."""
        found, key = [], self.costs.key
        for part in dict.fromkeys(node.walk()):
            if part != node and (part.args or part.meaning) and part.op != "unit":
                equals = [side for side in self.sides() if self.group(side) == self.group(part)]
                distinct = {key(side): side for side in equals if key(side) != key(part)}
                found += [replaced(node, part, side) for side in distinct.values()]
        return found[-_MOST_VARIANTS:]

    def _restatements(self, claim: Claim) -> list[Claim]:
        left, right = parts(claim)
        return [
            *(replace(claim, left=side) for side in self.variants(left)),
            *(replace(claim, right=side) for side in self.variants(right)),
        ]

    def _recall(self, claim: Claim) -> int:
        """What it costs to call on earlier lines: nothing if this one carries on from them."""
        earlier = [side for line in self.worked for side in parts(line)]
        earlier += [
            side
            for step in self.accepted
            if step.claim.relation == "~"
            for pair in equations_in(step.claim)
            for side in pair
        ]
        if not set(map(self.costs.key, earlier)).isdisjoint(map(self.costs.key, parts(claim))):
            return 0
        names = {part for side in earlier for part in side.walk() if part.meaning is not None}
        return 2 if names.isdisjoint(p for side in parts(claim) for p in side.walk()) else 1

    def follow_through(self, claim: Claim) -> None:
        """Give credit for what follows a derivative that is wrong only by a sign or a factor."""
        sides = parts(claim)
        self._varied |= conditions.variables(*sides)
        if has_derivative(*sides) or not self._derivative_groups().isdisjoint(
            map(self.group, sides)
        ):
            for side in sides:
                self._set_to_zero(side)

    def _derivative_groups(self) -> set[Hashable]:
        return set(map(self.group, self._derivative_nodes))

    def _note_derivative(self, sides: tuple[Node, ...]) -> None:
        for side in sides:
            if self.group(side) in self._derivative_groups():
                self._set_to_zero(side)

    def _set_to_zero(self, side: Node) -> None:
        """A derivative that has been worked out may be set to zero, if the task says it is."""
        if not self.task.stationary or has_derivative(side):
            return
        at = substitute(side, conditions.estimates(self.task.notation, [side], self._varied))
        zero = Claim(at, "=", build.zero(at.shape))
        if conditions.has_unknown(at) and self._holds(zero):
            self.derivatives.append(at)
            self.costs.lemmas += equations_in(zero)

    def _holds(self, claim: Claim) -> bool:
        return judge(claim, self.task.notation, self.task.world).status is Status.CORRECT

    def _condition(self, claim: Claim) -> Gap | None:
        sides = parts(claim)
        earlier = [step.claim for step in self.accepted if step.is_condition]
        uses = self.costs.least(claim, self.bound, lemmas=True)
        if uses is None and self._is_derivative_set_to_zero(claim):
            self.derivatives.append(build.sub(*sides))
            return None
        if uses is not None and cost(uses) > self.bound:
            return Gap(claim.line, _too_long(uses), True)
        if uses is not None:
            by_entries = self.derivatives and all(
                has_sum(d) and has_index(d) for d in self.derivatives
            )
            if by_entries and not (earlier or has_sum(*sides) or has_index(*sides)):
                reason = "set the derivative to zero, and show how its sums become matrix products"
                return Gap(claim.line, reason, doubtful=True)
            return None
        premises = [pair for line in earlier for pair in equations_in(line)[:1]]
        if premises and judge(claim, self.task.notation, premises).status is Status.CORRECT:
            reason = "it follows from the lines before, but the checker cannot tell how"
            return Gap(claim.line, f"{reason}. Try smaller steps", doubtful=True)
        if self.task.stationary and not self.derivatives:
            return Gap(
                claim.line, "it is assumed, which is circular. Work out the derivative first"
            )
        return Gap(claim.line, "it does not follow from what is given and the lines before it")

    def _is_derivative_set_to_zero(self, claim: Claim) -> bool:
        """Whether a true condition is ∂S/∂β = 0 with the derivative written out, or as one sum."""
        written = [side for side in parts(claim) if not is_zero(side)]
        if len(written) != 1 or not self._derivative_nodes or not self.task.stationary:
            return False
        [side], notation = written, self.task.notation
        if has_sum(side) and len(inequalities.terms(side)) == 1:
            return True
        prover = self.costs.prover(sorted(ALL))
        for node in [*self._derivative_nodes, *(line.left for line in self.task.stationary)]:
            at = substitute(node, conditions.estimates(notation, [node], self._varied))
            if at.shape == side.shape and prover.proves(at, side):
                return True
        return False


def _too_long(uses: list[Use]) -> str:
    return f"the step needs too much at once ({named(uses)})"


def difference(claim: Claim) -> Node:
    """What an inequality says is not negative."""
    left, right = parts(claim)
    return inequalities.excess(left, claim.relation, right)
