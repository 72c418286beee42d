"""Operations on entries, rewritten as products with units and sums over indices."""

from collections.abc import Callable

from lsqlab.algebra import build
from lsqlab.algebra.size import ONE, Size
from lsqlab.algebra.tree import Node, fresh_index

OPS = frozenset(["entry", "row", "col", "total", "had", "epow", "diag"])
_ENTRYWISE = frozenset(["had", "epow", "diag"])


def as_products(node: Node, origin: Callable[[Size], int]) -> Node:
    """One of `OPS` in terms of simpler operations."""
    a, *units = node.args
    if node.op == "row":
        return build.mul(build.transpose(units[0]), a)
    if node.op == "col":
        return build.mul(a, units[0])
    if node.op == "entry":
        sides = [units.pop(0) if side != ONE else build.num(1) for side in a.shape]
        return _entry(a, *sides)
    whole = a if node.op == "total" else node
    sides = []
    for side in whole.shape:
        index = fresh_index(node, *sides)
        sides.append(build.unit(index, side, origin(side)) if side != ONE else build.num(1))
    if node.op == "diag" and node.shape.cols != ONE:
        sides[1] = sides[0]
        body = _entry(a, sides[0], build.num(1))
    else:
        body = _entry(whole, *sides)
    if node.op != "total":
        body = build.mul(body, sides[0], build.transpose(sides[1]))
    for axis in dict.fromkeys(sides):
        body = build.sum_along(axis, body) if axis.op == "unit" else body
    return body


def _entry(a: Node, i: Node, j: Node) -> Node:
    """uᵢᵀ a uⱼ, taken inside any entrywise operation. A side of size 1 has the number 1."""
    if a.meaning is not None and a.ops & _ENTRYWISE:
        return _entry(a.meaning, i, j)
    if a.op == "had":
        return build.mul(*(_entry(part, i, j) for part in a.args))
    if a.op == "epow":
        return build.power(_entry(a.args[0], i, j), a.args[1])
    if a.op == "diag" and a.shape.cols == ONE:
        return _entry(a.args[0], i, i)
    if a.op == "diag":
        return build.mul(build.mul(build.transpose(i), j), _entry(a.args[0], i, build.num(1)))
    if a.ops & _ENTRYWISE and a.op in ("add", "neg"):
        parts = [_entry(part, i, j) for part in a.args]
        return build.add(*parts) if a.op == "add" else build.neg(parts[0])
    return build.mul(build.transpose(i), a, j)
