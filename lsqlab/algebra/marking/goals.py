"""The second question asked of a derivation: does it show the result?"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from lsqlab.algebra import build
from lsqlab.algebra.marking import evidence
from lsqlab.algebra.marking.argument import Argument, Gap
from lsqlab.algebra.marking.conditions import has_index, has_sum, parts, stacked
from lsqlab.algebra.marking.costs import Costs, cost
from lsqlab.algebra.marking.surface import surface
from lsqlab.algebra.marking.task import Stated, Task
from lsqlab.algebra.marking.truth import Step
from lsqlab.algebra.marking.working import crux, has_other_line, is_leap, is_worked
from lsqlab.algebra.proving import Fact
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import MOMENTS, Node, unfolded
from lsqlab.algebra.verdict import Status

MOST_WITHOUT_THE_RESULT = Fraction(3, 4)


@dataclass(frozen=True)
class Outcome:
    """The goals that were not shown, the gaps in the working, and the share of the work done.

    Each of `restated` was written down, but with no working.
    """

    missed: tuple[Stated, ...]
    restated: tuple[Stated, ...]
    gaps: tuple[Gap, ...]
    credit: Fraction


def assess(task: Task, steps: list[Step]) -> Outcome:
    """Follow the true steps, and see which goals they reach."""
    costs = Costs(task, [step.claim for step in steps])
    wholes = [_whole_way(goal.claim, costs) for goal in task.wanted]
    argument = Argument(task, costs, max(1, min(task.limit, max(wholes) - 1)))
    gaps = []
    for step in steps:
        if step.verdict.status is Status.INCORRECT and step.claim.relation == "=":
            argument.follow_through(step.claim)
        if step.verdict.status is not Status.CORRECT or step.claim.relation == "none":
            continue
        gap = None
        if step.claim.relation == "=":
            capped = argument.bound < task.limit and is_leap(step.claim, argument)
            gap = argument.equation(step, argument.bound if capped else task.limit)
        elif step.claim.relation == ":=" or not (gap := evidence.gap_in(step.claim, argument)):
            argument.accept(step)
        gaps += [gap] if gap else []
    missed, restated, credit = [], [], Fraction(0)
    for goal, whole in zip(task.wanted, wholes, strict=True):
        ends = _reached(goal.claim, argument)
        if ends is not None and is_worked(goal.claim, ends, whole, argument):
            credit += 1
            continue
        missed.append(goal)
        restated += [goal] if ends is not None else []
        credit += _progress(goal.claim, whole, argument) if ends is None else 0
    return Outcome(tuple(missed), tuple(restated), tuple(gaps), credit / len(wholes))


def _whole_way(goal: Claim, costs: Costs) -> int:
    """The cost of going to the goal in one step."""
    limit = costs.task.limit
    goal = crux(goal)
    uses = costs.least(goal, limit) if goal.relation == "=" else None
    return limit + 1 if uses is None else cost(uses)


def _reached(goal: Claim, argument: Argument) -> tuple[Node, ...] | None:
    """The two ends of the working that states the goal, perhaps rearranged, if some does."""
    if goal.relation != "=":
        claims = [step.claim for step in argument.accepted]
        return () if any(evidence.is_same(goal, claim, argument) for claim in claims) else None
    ends, key = parts(goal), argument.costs.key
    written = argument.sides()
    if key(ends[0]) == key(ends[1]):
        looks = {surface(unfolded(side)) for side in written}
        return ends if all(surface(unfolded(end)) in looks for end in ends) else None
    # Entry by entry will do, except where the task is to reach the matrix form.
    whole = (lambda node: node) if argument.task.stationary else stacked
    differences = [whole(build.sub(*pair)) for pair in (ends, ends[::-1])]
    wanted = {key(node) for d in differences for node in (d, build.transpose(d))}
    equations = [step.claim for step in argument.accepted if step.claim.relation == "="]
    if argument.task.stationary and not has_sum(*ends):
        equations = [c for c in equations if not has_sum(*parts(c)) or has_index(*ends)]
    elif argument.group(ends[0]) == argument.group(ends[1]):
        return ends
    for end, other in (ends, ends[::-1]):
        linked = (side for side in written if argument.group(side) == argument.group(other))
        if found := next((s for s in linked if _is_as_a_sum(s, end, argument.costs)), None):
            return found, other
    for _, links in groupby(equations, lambda claim: claim.chain):
        sides = [side for claim in links for side in parts(claim)]
        for i, first in enumerate(sides):
            for last in sides[i + 1 :]:
                if (
                    argument.group(first) == argument.group(last)
                    and key(whole(build.sub(first, last))) in wanted
                ):
                    return first, last
    return None


def _is_as_a_sum(side: Node, end: Node, costs: Costs) -> bool:
    """Whether one is the other's moments written entry by entry, as ΣVar(ŷᵢ) is tr(Var(ŷ))."""
    if has_sum(side) == has_sum(end) or side.shape != end.shape or not side.ops & MOMENTS:
        return False
    names = [
        {part for part in node.walk() if part.meaning and not part.is_scalar}
        for node in (side, end)
    ]
    return names[0] == names[1] and costs.prover([Fact.LINEARITY, Fact.TRACE]).proves(side, end)


def _progress(goal: Claim, whole: int, argument: Argument) -> Fraction:
    """The share of the way to a goal that the justified steps cover."""
    if argument.task.stationary:
        solving = [step for step in argument.accepted if step.is_condition]
        stages = 2 * bool(argument.derivatives) + min(len(solving), 1) + (len(solving) > 2)
        return min(Fraction(stages, 5), MOST_WITHOUT_THE_RESULT)
    if goal.relation == "=" and whole > 1 and argument.worked:
        names = {part for side in parts(goal) for part in side.walk() if part.meaning is not None}
        groups = set(map(argument.group, parts(goal)))
        if not any(
            argument.group(c.left) in groups or not names.isdisjoint(c.left.walk())
            for c in argument.worked
        ):
            return Fraction(0)
        left = argument.costs.least(goal, argument.task.limit, lemmas=True)
        done = 0 if left is None else max(whole - cost(left), 0)
        return min(Fraction(done, whole), MOST_WITHOUT_THE_RESULT)
    begun = argument.worked and has_other_line(goal, argument.accepted, argument.task)
    return Fraction(1, 4) if begun else Fraction(0)
