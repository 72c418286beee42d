"""Small changes to an expression: the slips that people make, and their mends."""

from collections.abc import Callable, Iterator
from itertools import combinations

from lsqlab.algebra import build
from lsqlab.algebra.errors import ShapeError
from lsqlab.algebra.tree import Node

Edit = Callable[[Node], Iterator[Node]]


def edited(node: Node, edit: Edit) -> Iterator[Node]:
    """`node` with `edit` made at one place, outermost places first, for each way to make it."""
    yield from edit(node)
    for place in _open_places(node):
        for changed in edited(node.args[place], edit):
            if changed.shape == node.args[place].shape:
                yield node.over((*node.args[:place], changed, *node.args[place + 1 :]))


def flip_sign(node: Node) -> Iterator[Node]:
    """One term of a sum with the other sign."""
    if node.op == "add":
        for place, term in enumerate(node.args):
            yield node.over((*node.args[:place], negated(term), *node.args[place + 1 :]))


def negated(node: Node) -> Node:
    """-node, without a double minus."""
    return node.args[0] if node.op == "neg" else build.neg(node)


def reorder(node: Node) -> Iterator[Node]:
    """Two matrices of a product exchanged."""
    if node.op == "mul":
        matrices = [place for place, factor in enumerate(node.args) if not factor.is_scalar]
        for i, j in sorted(combinations(matrices, 2), key=lambda pair: pair[1] - pair[0]):
            factors = list(node.args)
            factors[i], factors[j] = factors[j], factors[i]
            if factors[i] != factors[j]:
                yield from _product(factors)


def add_inverse(node: Node) -> Iterator[Node]:
    """A square matrix, or two neighbouring factors that make one, inverted."""
    if _is_square_matrix(node) and node.op not in ("inv", "eye", "zero", "neg"):
        yield build.inv(node)
    if node.op == "mul" and len(node.args) > 2:
        for i in range(len(node.args) - 1):
            for pair in _product(list(node.args[i : i + 2])):
                if _is_square_matrix(pair) and not any(factor.is_scalar for factor in pair.args):
                    yield from _product([*node.args[:i], build.inv(pair), *node.args[i + 2 :]])


def drop_inverse(node: Node) -> Iterator[Node]:
    """A matrix in place of its inverse."""
    if node.op == "inv":
        yield node.args[0]


def drop_part(node: Node) -> Iterator[Node]:
    """A sum without one term, or a product without one factor."""
    if node.op in ("add", "mul"):
        for place in range(len(node.args)):
            rest = [*node.args[:place], *node.args[place + 1 :]]
            yield from [build.add(*rest)] if node.op == "add" else _product(rest)


def drop_operation(node: Node) -> Iterator[Node]:
    """The argument in place of a transpose, power, quotient, logarithm or mean."""
    if node.op in ("T", "pow", "epow", "div", "log", "exp", "abs", "E"):
        yield node.args[0]


def change_number(node: Node) -> Iterator[Node]:
    """A number or a size that is one too large."""
    if node.op == "num":
        yield build.num(node.data + 1)
    elif node.op == "sym" and "size" in node.data.traits:
        yield build.add(node, build.num(1))


def _open_places(node: Node) -> range:
    """The arguments that are expressions, rather than indices, limits or variables."""
    if node.op in ("sum", "prod"):
        return range(3, 4)
    if node.op in ("entry", "row", "col", "drop", "diff", "at"):
        return range(1)
    return range(0 if node.op in ("unit", "call") else len(node.args))


def _is_square_matrix(node: Node) -> bool:
    return node.shape.rows == node.shape.cols and not node.is_scalar


def _product(factors: list[Node]) -> list[Node]:
    try:
        return [build.mul(*factors)]
    except ShapeError:
        return []
