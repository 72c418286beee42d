"""An inequality is proved by showing that the difference of its sides is a sum of squares."""

from lsqlab.algebra import build
from lsqlab.algebra.proving import Prover, Unprovable
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node

RELATIONS = ("<", "<=", ">", ">=")


def terms(node: Node) -> list[Node]:
    """The terms of a sum as written, without zeros."""
    if node.op == "add":
        return [term for part in node.args for term in terms(part)]
    return [] if node == build.zero(node.shape) else [node]


def excess(left: Node, relation: str, right: Node) -> Node:
    """The larger side less the smaller, without the terms that both have."""
    larger, smaller = map(terms, (left, right) if relation.startswith(">") else (right, left))
    for term in list(smaller):
        if term in larger:
            larger.remove(term)
            smaller.remove(term)
    negated = [term.args[0] if term.op == "neg" else build.neg(term) for term in smaller]
    return build.add(*larger, *negated) if larger or negated else build.zero(left.shape)


def proves(prover: Prover, left: Node, relation: str, right: Node) -> bool:
    """Whether the inequality is shown for all sizes."""
    difference = excess(left, relation, right)
    try:
        if relation in ("<", ">"):
            return difference.is_scalar and prover.is_positive(difference)
        if prover.is_nonnegative(difference) or prover.is_nonnegative(
            prover.simplified(difference)
        ):
            return True
    except Unprovable:
        return False
    # A projection is its own square, and a form vᵀPv in one is the square of half its gradient.
    vectors = [v for v in difference.free if v.shape.cols == ONE and not v.is_scalar]
    gradients = [
        build.diff(difference, v) for v in sorted(vectors, key=repr) if difference.is_scalar
    ]
    roots = [difference, *(build.div(gradient, build.num(2)) for gradient in gradients)]
    return any(prover.proves(difference, build.mul(build.transpose(b), b)) for b in roots)
