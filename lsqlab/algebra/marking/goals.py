"""The second question asked of a derivation: does it show the result?"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from lsqlab.algebra import build
from lsqlab.algebra.marking import evidence
from lsqlab.algebra.marking.argument import Argument, Gap
from lsqlab.algebra.marking.conditions import has_index, has_sum, parts, stacked
from lsqlab.algebra.marking.costs import Costs
from lsqlab.algebra.marking.surface import surface
from lsqlab.algebra.marking.task import Stated, Task
from lsqlab.algebra.marking.truth import Step
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, unfolded
from lsqlab.algebra.verdict import Status

MOST_WITHOUT_THE_RESULT = Fraction(3, 4)
_MERE_DRESSING = 3  # so many more nodes, such as a transpose, do not make an expression new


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
        if step.verdict.status is not Status.CORRECT or step.claim.relation == "none":
            continue
        gap = None
        if step.claim.relation == "=":
            gap = argument.equation(
                step, task.limit if _leaves_work(step.claim, task, costs) else None
            )
        elif step.claim.relation == ":=" or not (gap := evidence.gap_in(step.claim, argument)):
            argument.accept(step)
        gaps += [gap] if gap else []
    missed, restated, credit = [], [], Fraction(0)
    for goal, whole in zip(task.wanted, wholes, strict=True):
        ends = _reached(goal.claim, argument)
        if ends is not None and _is_worked(goal.claim, ends, whole, argument):
            credit += 1
            continue
        missed.append(goal)
        restated += [goal] if ends is not None else []
        credit += _progress(goal.claim, whole, argument) if ends is None else 0
    return Outcome(tuple(missed), tuple(restated), tuple(gaps), credit / len(wholes))


def _leaves_work(claim: Claim, task: Task, costs: Costs) -> bool:
    """Whether a step uses every fact that a goal needs, but leaves real algebra for the next."""
    ends = [_by_length(parts(g.claim), costs)[0] for g in task.wanted if g.claim.relation == "="]
    return any(_is_unsimplified(side, light, costs) for side in parts(claim) for light in ends)


def _by_length(ends: tuple[Node, ...], costs: Costs) -> list[Node]:
    return sorted(ends, key=lambda end: (_length(end, costs), end.weight))


def _is_unsimplified(line: Node, light: Node, costs: Costs) -> bool:
    """Whether free moves take a line to the goal's shorter end, and they are more than padding."""
    longer = line.weight > light.weight + _MERE_DRESSING
    return (
        longer
        and costs.key(line) == costs.key(light)
        and surface(unfolded(line)) != surface(unfolded(light))
    )


def _whole_way(goal: Claim, costs: Costs) -> int:
    """The cost of going to the goal in one step."""
    limit = costs.task.limit
    if goal.relation == "independent":
        covariance = build.cov(*parts(goal))
        goal = Claim(covariance, "=", build.zero(covariance.shape))
    uses = costs.least(goal, limit) if goal.relation == "=" else None
    return limit + 1 if uses is None else len(uses)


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


def _is_worked(goal: Claim, ends: tuple[Node, ...], whole: int, argument: Argument) -> bool:
    """Whether there is more than the goal itself, where one step could have reached it."""
    if goal.relation != "=" or whole > argument.bound:
        return _has_other_line(goal, argument.accepted, argument.task)
    if _has_other_line(goal, [s for s in argument.accepted if s.is_condition], argument.task):
        return True
    costs = argument.costs
    light, heavy = _by_length(ends, costs)
    lines = [side for side in argument.sides() if argument.group(side) == argument.group(heavy)]
    return any(_is_working(line, light, heavy, whole, costs) for line in lines) or _by_lemma(
        goal, whole, argument
    )


def _has_other_line(goal: Claim, steps: list[Step], task: Task) -> bool:
    """Whether some step about the goal's names says more than the task itself does."""
    listed = [parts(goal), *(parts(s.claim) for s in task.quotable), *task.notation.constraints]
    looks = {frozenset(map(surface, sides)) for sides in listed}
    if getattr(goal.right, "family", "") != "N":  # there, a definition can show that Z is affine
        opened = [(p, p.meaning) for side in parts(goal) for p in side.walk() if p.meaning]
        looks |= {frozenset(map(surface, sides)) for sides in opened}
    names = frozenset().union(*(side.names for side in parts(goal)))
    for sides in (parts(step.claim) for step in steps):
        look = frozenset(map(surface, sides))
        if len(look) > 1 and look not in looks and any(side.names & names for side in sides):
            return True
    return False


def _length(node: Node, costs: Costs) -> int:
    """How much is left of an expression after the free moves."""
    key = costs.key(node)
    return node.weight if key is node else costs.prover().simplified(node).weight


def _is_working(line: Node, light: Node, heavy: Node, whole: int, costs: Costs) -> bool:
    """Whether a line takes the longer end of the goal towards the shorter, and is neither."""
    look = surface(line)
    if look in (surface(light), surface(heavy)):
        return False
    opened = _opened_once(heavy)
    if look == surface(opened) and not any(part.op == "inv" for part in opened.walk()):
        return whole == 0 and surface(unfolded(light)) == surface(unfolded(heavy))
    if whole == 0:
        near, far = surface(unfolded(light)), surface(unfolded(heavy))
        return near == far or surface(unfolded(line)) != near
    if whole == 1 and costs.key(line) == costs.key(light):
        return _is_unsimplified(line, light, costs)
    if whole == 1:
        return _length(line, costs) <= _length(heavy, costs)
    return costs.key(line) not in (costs.key(light), costs.key(heavy))


def _opened_once(node: Node) -> Node:
    return node.meaning or node.over(tuple(map(_opened_once, node.args)))


def _by_lemma(goal: Claim, whole: int, argument: Argument) -> bool:
    """Whether a calculation on the side, itself of several lines, shortens the way to the goal."""
    costs, own = argument.costs, argument.group(goal.left)
    looks: dict[object, set[object]] = {}
    for side in argument.sides():
        looks.setdefault(argument.group(side), set()).add(surface(side))
    for a, b in _multiplied_out(goal):
        if argument.group(a) == argument.group(b) and len(looks.get(argument.group(a), ())) > 2:
            return True
    aside = [
        c for c in argument.worked if (g := argument.group(c.left)) != own and len(looks[g]) > 2
    ]
    if not aside:
        return False
    fresh = costs.knowing([(claim.left, parts(claim)[1]) for claim in aside])
    uses = fresh.least(goal, costs.task.limit, lemmas=True)
    return uses is not None and len(uses) < whole


def _multiplied_out(goal: Claim) -> Iterator[tuple[Node, Node]]:
    """Au = v, for a goal u = A⁻¹v; and likewise for a quotient, or an inverse on the right."""
    for u, side in (parts(goal), parts(goal)[::-1]):
        factors = side.args if side.op == "mul" else (side,)
        if side.op == "div":
            yield build.mul(side.args[1], u), side.args[0]
        if factors[0].op == "inv":
            yield (
                build.mul(factors[0].args[0], u),
                build.mul(*factors[1:] or [build.eye(u.shape.rows)]),
            )
        if factors[-1].op == "inv":
            yield (
                build.mul(u, factors[-1].args[0]),
                build.mul(*factors[:-1] or [build.eye(u.shape.rows)]),
            )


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
        done = 0 if left is None else max(whole - len(left), 0)
        return min(Fraction(done, whole), MOST_WITHOUT_THE_RESULT)
    begun = argument.worked and _has_other_line(goal, argument.accepted, argument.task)
    return Fraction(1, 4) if begun else Fraction(0)
