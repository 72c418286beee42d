"""Equations that hold only for an unknown, such as β̂ before its formula is known."""

from collections.abc import Iterable
from dataclasses import replace

from lsqlab.algebra import build
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Unprovable
from lsqlab.algebra.proving.calculus import variable_name
from lsqlab.algebra.size import ONE
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node, free_indices, random_names, substitute, units_of


def parts(claim: Claim) -> tuple[Node, ...]:
    """The expressions in a claim."""
    right = claim.right
    return (
        (claim.left, *right.parameters) if isinstance(right, Distribution) else (claim.left, right)
    )


def has_unknown(*nodes: Node) -> bool:
    """Whether any depends on an unknown."""
    return any("unknown" in name.data.traits for node in nodes for name in node.names)


def has_derivative(*nodes: Node) -> bool:
    """Whether any holds a derivative."""
    return any("diff" in node.ops for node in nodes)


def has_index(*nodes: Node) -> bool:
    """Whether any has a free index."""
    return bool(free_indices(*nodes))


def has_sum(*nodes: Node) -> bool:
    """Whether any is written with an indexed sum."""
    return any(part.op == "sum" for node in nodes for part in node.walk())


def is_zero(node: Node) -> bool:
    """Whether this is a written 0."""
    return node == build.zero(node.shape)


def variables(*nodes: Node) -> set[Node]:
    """The names by which something is differentiated."""
    found = set()
    for node in nodes:
        for part in node.walk() if "diff" in node.ops else ():
            if part.meaning is not None:
                found |= variables(part.meaning)
            elif part.op == "diff":
                try:
                    found.add(variable_name(part.args[1]))
                except Unprovable:
                    continue
    return found


def estimates(notation: Notation, nodes: Iterable[Node], varied: set[Node]) -> dict[Node, Node]:
    """β̂ for β, and so for each parameter in `nodes` whose estimate the notation names."""
    nodes = list(nodes)
    in_laws = {name for y in random_names(*nodes) for name in y.data.law.mean.names}
    found = {}
    for name in {name for node in nodes for name in node.free if name.op == "sym"}:
        hat = notation.symbols.get(f"{name.data.name}hat")
        if hat is None or hat.shape != name.shape or name.data.law:
            continue
        if name in varied or name in in_laws or "unknown" in hat.traits:
            found[name] = build.sym(hat)
    return dict(sorted(found.items(), key=lambda pair: pair[0].data.name))


def at_estimates(claim: Claim, notation: Notation, varied: set[Node]) -> Claim:
    """An equation with each parameter replaced by its estimate, after any differentiation."""
    values = estimates(notation, parts(claim), varied)
    left, right = (substitute(side, values) for side in parts(claim))
    return replace(claim, left=left, right=right)


def stacked(node: Node) -> Node:
    """An expression with free indices as one vector or matrix, as far as that can be done."""
    for index in free_indices(node):
        axis = next((unit for unit in units_of(index, node) if unit.args[0] == index), None)
        if axis is not None and node.shape.rows == ONE:
            node = build.sum_along(axis, build.mul(axis, node))
        elif axis is not None and node.shape.cols == ONE:
            node = build.sum_along(axis, build.mul(node, build.transpose(axis)))
    return node
