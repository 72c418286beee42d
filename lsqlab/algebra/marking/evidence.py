"""What justifies a claim that is not an equation: a law, independence or an inequality."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

from lsqlab.algebra import build, inequalities, laws
from lsqlab.algebra.marking.argument import Argument, Gap, difference
from lsqlab.algebra.marking.conditions import parts
from lsqlab.algebra.marking.costs import equations_in
from lsqlab.algebra.proving import Fact, Unprovable
from lsqlab.algebra.proving.positivity import is_sum_of_squares
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import MOMENTS, Node

_THEOREM = (Fact.DERIVATIVE, Fact.LINEARITY, Fact.MEAN, Fact.VARIANCE, Fact.TRACE)
"""What it takes to state the conditions of a theorem on quadratic forms, but not to check them."""


def gap_in(claim: Claim, argument: Argument) -> Gap | None:
    """None if the claim is justified by the working so far, or else what is missing."""
    if any(is_same(claim, known, argument) for known in _known(argument)):
        return None
    if claim.relation in inequalities.RELATIONS:
        if _is_square(difference(claim), argument):
            return None
        reason = "write the difference of the two sides as a sum of squares, such as BᵀB"
        return Gap(claim.line, reason, doubtful=bool(argument.worked))
    if claim.relation == "!=":
        return Gap(claim.line, "the checker cannot tell why the sides differ", doubtful=True)
    if isinstance(claim.right, Distribution) and claim.right.family != "chi2":
        return _normal(claim, argument)
    return _quadratic(claim, argument)


def is_same(claim: Claim, other: Claim, argument: Argument) -> bool:
    """Whether two claims say the same, given the equations that are justified."""
    if claim.relation in inequalities.RELATIONS and other.relation in inequalities.RELATIONS:
        strong_enough = claim.relation.endswith("=") or not other.relation.endswith("=")
        return strong_enough and _follows(difference(claim), difference(other), argument)
    families = [getattr(line.right, "family", None) for line in (claim, other)]
    if claim.relation != other.relation or families[0] != families[1]:
        return False
    mine, theirs = ([argument.group(node) for node in parts(line)] for line in (claim, other))
    return mine == theirs or (claim.relation != "~" and mine == theirs[::-1])


def _known(argument: Argument) -> list[Claim]:
    listed = [stated.claim for stated in argument.task.quotable]
    claims = [*listed, *(step.claim for step in argument.accepted)]
    return [claim for claim in claims if claim.relation not in ("=", ":=")]


def _follows(a: Node, b: Node, argument: Argument) -> bool:
    return a.shape == b.shape and argument.costs.prover(lemmas=True).proves(a, b)


def _is_square(excess: Node, argument: Argument) -> bool:
    """Whether it is a sum of squares as written, or has been shown to equal one."""
    prover = argument.costs.prover()

    def visibly(node: Node) -> bool:
        try:
            return is_sum_of_squares(node, prover.equal)
        except Unprovable:
            return False

    if visibly(excess):
        return True
    squares = [difference(c) for c in _known(argument) if c.relation in inequalities.RELATIONS]
    for side in argument.sides():
        terms = [term for term in inequalities.terms(side) if visibly(term)]
        squares += [*terms, *(build.add(*terms[i:]) for i in range(len(terms) - 1))]
    squares = [square for square in dict.fromkeys(squares) if square.shape == excess.shape]
    chained = [build.add(a, b) for a, b in pairwise(squares)]
    return any(_follows(excess, square, argument) for square in squares + chained)


def _normal(claim: Claim, argument: Argument) -> Gap | None:
    assert isinstance(claim.right, Distribution)
    if claim.right.family == "N":
        if _has_generating_function(claim, argument):
            return None
        if not any(_explicit_forms(claim.left, argument)) and not _by_combinations(claim, argument):
            reason = (
                "a mean and a variance do not show normality. Write it as a linear function of a "
                "normal vector, or find its moment generating function"
            )
            return Gap(claim.line, reason)
    for (left, right), name in zip(equations_in(claim), ("mean", "variance"), strict=True):
        if gap := argument.short_step(Claim(left, "=", right, claim.line), argument.task.limit):
            return replace(gap, reason=f"for the {name}, {gap.reason}")
    return None


def _explicit_forms(z: Node, argument: Argument) -> Iterator[Node]:
    """The ways in which `z` has been written in terms of vectors that are known to be normal."""
    normal = _normal_keys(argument)

    def is_explicit(node: Node) -> bool:
        if not laws.sources(node) or node.op in MOMENTS or argument.costs.key(node) in normal:
            return True
        if node.meaning is None:
            return all(map(is_explicit, node.args))
        terms = [term for term in inequalities.terms(node.meaning) if laws.sources(term)]
        return terms == laws.sources(node)  # the model's error: the response less its mean

    group = argument.group(z)
    same = [side for side in argument.sides() if argument.group(side) == group]
    return filter(is_explicit, [z, *same, *argument.variants(z)])


def _arbitrary_vectors(claim: Claim, argument: Argument) -> list[Node]:
    """The constant vectors t in the working, for which tᵀZ makes sense and nothing is assumed."""
    taken = [*parts(claim), *(side for pair in argument.task.notation.constraints for side in pair)]
    names = {
        name for step in argument.accepted for part in parts(step.claim) for name in part.names
    }
    names -= {name for part in taken for name in part.names}
    return [t for t in sorted(names, key=repr) if t.shape == claim.left.shape and not t.data.law]


def _by_combinations(claim: Claim, argument: Argument) -> bool:
    """Whether tᵀZ has been shown to be normal for an arbitrary t, which makes Z normal."""
    rows = map(build.transpose, _arbitrary_vectors(claim, argument))
    return any(argument.costs.key(build.mul(t, claim.left)) in _normal_keys(argument) for t in rows)


def _normal_keys(argument: Argument) -> set[Hashable]:
    normal = (c for c in _known(argument) if getattr(c.right, "family", None) == "N")
    return {argument.costs.key(claim.left) for claim in normal}


def _has_generating_function(claim: Claim, argument: Argument) -> bool:
    """Whether E exp(tᵀZ) = exp(tᵀm + ½tᵀVt) has been worked out, for an arbitrary vector t."""
    z, mean, variance = parts(claim)
    for t in _arbitrary_vectors(claim, argument):
        row = build.transpose(t)
        spread = build.div(build.mul(row, variance, t), build.num(2))
        normal = build.apply("exp", build.add(build.mul(row, mean), spread))
        group = argument.group(build.mean(build.apply("exp", build.mul(row, z))))
        way = {argument.costs.key(s) for s in argument.sides() if argument.group(s) == group}
        if group == argument.group(normal) and len(way) > 2:
            return True
    return False


def _quadratic(claim: Claim, argument: Argument) -> Gap | None:
    """A χ² law or independence: the working must hold the matrix identities that they rest on."""
    lemmas = argument.costs.lemmas
    costs = argument.costs.knowing(
        [pair for pair in lemmas if not laws.sources(pair[0]) or not pair[0].is_scalar]
    )
    prover = costs.prover(_THEOREM, lemmas=True)
    is_law = claim.relation == "~"
    for form in _explicit_forms(claim.left, argument) if is_law else [claim.left]:
        needed = [o for o in laws.obligations(replace(claim, left=form)) if o.failure]
        if all(prover.proves(left, right) for left, right, _ in needed):
            return None
    reason = (
        "write it as a quadratic form in a normal vector of mean zero, and show that the matrix "
        "is idempotent and what its trace is"
        if is_law
        else "show first that their covariance, or the product of their matrices, is zero"
    )
    return Gap(claim.line, reason, doubtful=bool(argument.worked))
