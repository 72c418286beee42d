"""Telling working from padding, where one step could reach the goal and costs cannot tell."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from lsqlab.algebra import build
from lsqlab.algebra.inequalities import terms
from lsqlab.algebra.marking.argument import Argument
from lsqlab.algebra.marking.conditions import parts
from lsqlab.algebra.marking.costs import Costs, cost, equations_in
from lsqlab.algebra.marking.surface import surface
from lsqlab.algebra.marking.task import Task
from lsqlab.algebra.marking.truth import Step
from lsqlab.algebra.printer import latex
from lsqlab.algebra.proving.positivity import factors
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, replaced, rewrite, unfolded

_MERE_DRESSING = 3  # so many more nodes, such as a transpose, do not make an expression new


def crux(goal: Claim) -> Claim:
    """The goal, or for independence the equation on which it rests."""
    if goal.relation != "independent":
        return goal
    covariance = build.cov(*parts(goal))
    return Claim(covariance, "=", build.zero(covariance.shape))


def is_leap(claim: Claim, argument: Argument) -> bool:
    """Whether a step would finish a goal and leave no algebra for a later line."""
    costs = argument.costs
    goals = [goal for s in argument.task.wanted if (goal := crux(s.claim)).relation == "="]
    lights = [_by_length(parts(goal), costs)[0] for goal in goals]
    if any(_is_unsimplified(side, light, costs) for side in parts(claim) for light in lights):
        return False
    lefts, rights = map(terms, parts(claim))
    if len(lefts) == len(rights) > 1:  # a sum may be worked term by term
        pairs = [Claim(a, "=", b) for a, b in zip(lefts, rights, strict=True)]
        if all(costs.least(pair, 0) is not None and not is_leap(pair, argument) for pair in pairs):
            return False
    sides = set(map(argument.group, parts(claim)))
    if len({costs.key(side) for side in argument.sides() if argument.group(side) in sides}) > 2:
        return False  # two earlier steps have already used facts on the way here
    alone = costs.knowing(equations_in(claim)).prover(lemmas=True)
    return any(
        sides == set(map(argument.group, parts(goal))) or alone.proves(goal.left, parts(goal)[1])
        for goal in goals
    )


def is_worked(goal: Claim, ends: tuple[Node, ...], whole: int, argument: Argument) -> bool:
    """Whether there is more than the goal itself, where one step could have reached it."""
    if goal.relation != "=" or whole > argument.bound:
        return has_other_line(goal, argument.accepted, argument.task)
    if has_other_line(goal, [s for s in argument.accepted if s.is_condition], argument.task):
        return True
    costs = argument.costs
    light, heavy = _by_length(ends, costs)
    lines = [side for side in argument.sides() if argument.group(side) == argument.group(heavy)]
    rewritten = [
        replaced(heavy, part, side)
        for part in heavy.walk()
        for side in argument.sides()
        if part.meaning and costs.key(side) == costs.key(part)
        if surface(unfolded(side)) != surface(unfolded(part))
    ]
    if any(_is_working(line, light, heavy, whole, costs) for line in lines + rewritten):
        return True
    between = set(map(costs.key, lines)) - {costs.key(light), costs.key(heavy)}
    return len(between) > 1 or _by_lemma(goal, whole, argument)


def has_other_line(goal: Claim, steps: list[Step], task: Task) -> bool:
    """Whether some step about the goal's names says more than the task itself does."""
    looks = _looks_in(task)
    if getattr(goal.right, "family", "") != "N":  # there, a definition can show that Z is affine
        opened = [(p, p.meaning) for side in parts(goal) for p in side.walk() if p.meaning]
        looks |= {frozenset(map(surface, sides)) for sides in opened}
    names = frozenset().union(*(side.names for side in parts(goal)))
    for sides in (parts(step.claim) for step in steps):
        look = frozenset(map(surface, sides))
        if len(look) > 1 and look not in looks and any(side.names & names for side in sides):
            return True
    return False


def _looks_in(task: Task) -> set[frozenset[Hashable]]:
    """How the statements of the task look. To repeat one is no working."""
    listed = [parts(stated.claim) for stated in (*task.wanted, *task.quotable)]
    return {frozenset(map(surface, sides)) for sides in (*listed, *task.notation.constraints)}


def _by_length(ends: tuple[Node, ...], costs: Costs) -> list[Node]:
    return sorted(ends, key=lambda end: (_length(end, costs), end.weight))


def _length(node: Node, costs: Costs) -> int:
    """How much is left of an expression after the free moves."""
    key = costs.key(node)
    return node.weight if key is node else costs.prover().simplified(node).weight


def _is_unsimplified(line: Node, light: Node, costs: Costs) -> bool:
    """Whether free moves take a line to the goal's shorter end, and they are more than padding."""
    longer = line.weight > light.weight + _MERE_DRESSING
    return (
        longer
        and costs.key(line) == costs.key(light)
        and surface(unfolded(line)) != surface(unfolded(light))
    )


def _is_working(line: Node, light: Node, heavy: Node, whole: int, costs: Costs) -> bool:
    """Whether a line is a real rewriting of one end of the goal, or lies between the two."""
    if _plain_look(line) in map(_plain_look, (light, heavy)):
        return False
    near, far, here = (_plain_look(unfolded(node)) for node in (light, heavy, line))
    if whole == 0:  # nothing is cancelled, so there is only the writing out to show
        return near == far or surface(unfolded(line)) not in (
            surface(unfolded(n)) for n in (light, heavy)
        )
    if here == far:
        return _shows_a_fact(line, costs) and not _shows_a_fact(heavy, costs)
    if costs.key(line) == costs.key(light):
        return whole == 1 and _is_unsimplified(line, light, costs)
    if costs.key(line) == costs.key(heavy):
        return whole == 1
    shorter = whole > 1 or _length(line, costs) <= _length(heavy, costs)
    return shorter and sum(1 for _ in line.walk()) > 1 + _MERE_DRESSING


def _plain_look(node: Node) -> Hashable:
    """How an expression looks if PᵀP and PP, or (Pv)ᵀ and vᵀP, are to look the same."""

    def bare(part: Node) -> Node:
        inner = part.args[0] if part.op == "T" else part
        if inner is not part and inner.op == "mul" and not inner.is_scalar:
            return build.mul(*(bare(build.transpose(factor)) for factor in reversed(inner.args)))
        return inner if inner.op == "sym" and inner.shape == part.shape else part

    return surface(rewrite(node, bare))


def _shows_a_fact(line: Node, costs: Costs) -> bool:
    """Whether a listed fact, or a matrix beside its inverse, can be seen in a line as written."""
    task = costs.task
    facts = [*(s.claim.left for s in task.quotable), *(a for a, _ in task.notation.constraints)]
    if any(latex(fact) in latex(line) for fact in facts):
        return True
    for product in (factors(part) for part in line.walk() if part.op == "mul"):
        matrices = [factor for factor in product if not factor.is_scalar]
        for i, factor in enumerate(matrices):
            if (inverse := factor.meaning or factor).op == "inv":
                runs = [matrices[j:i] for j in range(i)]
                runs += [matrices[i + 1 : j + 1] for j in range(i + 1, len(matrices))]
                if any(_is_product(run, inverse.args[0], costs) for run in runs):
                    return True
    return False


def _is_product(run: list[Node], matrix: Node, costs: Costs) -> bool:
    fits = all(a.shape.cols == b.shape.rows for a, b in pairwise(run))
    return fits and costs.key(build.mul(*run)) == costs.key(matrix)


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


def _terms_of(claim: Claim) -> frozenset[Hashable]:
    """What an equation looks like, whichever side its terms are on and whatever their numbers."""
    return frozenset(product for product, _ in surface(build.sub(*parts(claim))))


def _by_lemma(goal: Claim, whole: int, argument: Argument) -> bool:
    """Whether calculations on the side, of more than one step, shorten the way to the goal."""
    costs, own = argument.costs, argument.group(goal.left)
    looks: dict[object, set[object]] = {}
    for side in argument.sides():
        looks.setdefault(argument.group(side), set()).add(surface(side))
    for a, b in _multiplied_out(goal):
        if argument.group(a) == argument.group(b) and len(looks.get(argument.group(a), ())) > 2:
            return True
    aside = [claim for claim in argument.worked if argument.group(claim.left) != own]
    listed = _looks_in(argument.task)
    new = [claim for claim in aside if frozenset(map(surface, parts(claim))) not in listed]
    new = [claim for claim in new if _terms_of(claim) != _terms_of(goal)]
    long = [claim for claim in aside if len(looks[argument.group(claim.left)]) > 2]
    used = new + long if len(new) > 1 or len(looks.get(own, ())) > 2 else long
    fresh = costs.knowing([pair for claim in used for pair in equations_in(claim)])
    uses = fresh.least(goal, costs.task.limit, lemmas=True) if used else None
    return uses is not None and cost(uses) < whole
