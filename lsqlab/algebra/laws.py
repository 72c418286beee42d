"""Claims about distributions, restated as equations that the prover and refuter can settle.

With y ~ N(μ, V) and g the gradient of Q by y:

- Z is normal if it is affine in y, and then its mean and variance fix its law.
- Q ~ χ²ᵣ if Q is a quadratic form in y - μ whose matrix A has AVA = A, and E(Q) = r.
- A and B are independent if their gradients, taken at any two points, are orthogonal through V.
"""

from typing import NamedTuple

from lsqlab.algebra import build
from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node, stand_in, substitute, varying


class Obligation(NamedTuple):
    """An equation that the claim needs, with what it means if it fails.

    If `failure` is empty, its failure only puts the claim beyond the checker.
    """

    left: Node
    right: Node
    failure: str


def sources(*nodes: Node) -> list[Node]:
    """The random primitives on which the values depend."""
    return sorted(frozenset().union(*map(varying, nodes)), key=lambda name: name.data.name)


def needs_normality(claim: Claim) -> bool:
    """Whether a law is claimed that cannot follow, because some source need not be normal."""
    named = isinstance(claim.right, Distribution) and claim.right.family != "moments"
    return named and not all(name.data.law.normal for name in sources(claim.left))


def obligations(claim: Claim) -> list[Obligation]:
    """The equations that together are the claim."""
    z, law = claim.left, claim.right
    if isinstance(law, Node):
        return _independence(z, law)
    if law.family == "chi2":
        return _chi_squared(z, law.parameters[0])
    if law.family not in ("N", "moments"):
        raise Undecided(f"the checker has no test for the {law.family} distribution")
    found = [
        Obligation(build.mean(z), law.parameters[0], "That is not its mean."),
        Obligation(build.var(z), law.parameters[1], "That is not its variance."),
    ]
    failure = "It is not a linear function of a normal vector, and is not normal."
    return [*found, _affine(z, failure)] if law.family == "N" else found


def _affine(z: Node, failure: str) -> Obligation:
    """A continuous function is affine if it takes midpoints to midpoints."""
    other = {name: stand_in(name) for name in sources(z)}
    middle = {name: _halfway(name, point) for name, point in other.items()}
    return Obligation(substitute(z, middle), _halfway(z, substitute(z, other)), failure)


def _halfway(a: Node, b: Node) -> Node:
    return build.div(build.add(a, b), build.num(2))


def _chi_squared(q: Node, degrees: Node) -> list[Obligation]:
    found, linear, square = [], [build.num(0)], [build.num(0)]
    for name in sources(q):
        law, gradient = name.data.law, build.diff(q, name)
        found.append(_affine(gradient, ""))
        linear.append(build.mul(build.transpose(gradient), build.sub(name, law.mean)))
        square.append(build.mul(build.transpose(gradient), law.variance, gradient))
    centred = "It is not a quadratic form in a normal vector of mean zero."
    idempotent = "Its matrix, times the variance, is not idempotent, so it is not χ²."
    return [
        *found,
        Obligation(q, build.div(build.add(*linear), build.num(2)), centred),
        Obligation(q, build.div(build.add(*square), build.num(4)), idempotent),
        Obligation(build.mean(q), degrees, "Those are not its degrees of freedom."),
    ]


def _independence(a: Node, b: Node) -> list[Obligation]:
    shared = [name for name in sources(a) if name in b.free]
    if not shared:
        return []
    covariance = build.cov(a, b)
    found = [Obligation(covariance, build.zero(covariance.shape), "They are correlated.")]
    if not all(name.data.law.normal for name in shared):
        return [*found, Obligation(build.num(0), build.num(1), "")]
    elsewhere = {name: stand_in(name) for name in sources(b)}
    found, terms = [], []
    for name in shared:
        first, second = build.diff(a, name), build.diff(b, name)
        found += [_affine(first, ""), _affine(second, "")]
        moved = substitute(second, elsewhere)
        terms.append(build.mul(build.transpose(first), name.data.law.variance, moved))
    total = build.add(*terms)
    return [*found, Obligation(total, build.zero(total.shape), "They are not independent.")]
