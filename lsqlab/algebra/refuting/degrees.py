"""The degree of an expression as a polynomial, which says how many points determine it."""

from collections.abc import Mapping
from functools import lru_cache

from lsqlab.algebra.tree import Node, as_size

_LINEAR = frozenset(
    ["add", "neg", "T", "tr", "diag", "total", "entry", "row", "col", "drop", "block", "sum"]
)


def degree(node: Node, names: frozenset[Node]) -> int | None:
    """A bound on the degree of `node` in `names` together, or None if it may be no polynomial."""
    return _degree(node, frozenset((name, 1) for name in names & node.free))


@lru_cache(maxsize=4096)
def _degree(node: Node, pairs: frozenset[tuple[Node, int]]) -> int | None:
    """The same, where each name counts as having the degree that is paired with it."""
    weights = dict(pairs)
    if node.free.isdisjoint(weights):
        return 0
    if node in weights:
        return weights[node]
    if node.meaning is not None:
        return _degree(node.meaning, pairs)
    if node.op in ("pow", "epow"):
        return _of_power(node, pairs)
    if node.op in ("diff", "at"):
        return _of_derivative(node, weights) if node.op == "diff" else _of_value(node, weights)
    parts = [part for arg in node.args if (part := _degree(arg, pairs)) is not None]
    if len(parts) < len(node.args) or (node.op == "sum" and any(parts[:3])):
        return None
    if node.op in _LINEAR or (node.op == "div" and not parts[1]):
        return max(parts)
    return sum(parts) if node.op in ("mul", "had") else None


def _of_power(node: Node, pairs: frozenset[tuple[Node, int]]) -> int | None:
    base, exponent = node.args[0], as_size(node.args[1])
    if exponent is None or exponent.terms or exponent.constant < 0:
        return None
    if base.op in ("norm", "abs") and exponent.constant % 2 == 0:
        base = base.args[0]
    found = _degree(base, pairs)
    return None if found is None else found * exponent.constant


def _of_derivative(node: Node, weights: Mapping[Node, int]) -> int | None:
    body, variable = node.args
    found = _degree(body, frozenset(weights.items()))
    moving = [weights[name] for name in variable.free if name in weights]
    if found is None or (moving and "pow" in variable.ops):
        return None
    return max(found - min(moving, default=0), 0)


def _of_value(node: Node, weights: Mapping[Node, int]) -> int | None:
    body, variable, value = node.args
    pairs = frozenset(weights.items())
    found = _degree(value, pairs)
    if variable.op != "sym" or variable.meaning is not None:
        return _degree(body, pairs) if found == 0 == _degree(variable, pairs) else None
    if found is None:
        return None
    return _degree(body, frozenset(p for p in {**weights, variable: found}.items() if p[1]))
