"""Recognising, from how it is written, that a scalar or a symmetric matrix is not negative."""

from collections.abc import Callable

from lsqlab.algebra import build
from lsqlab.algebra.tree import Node, as_size

Equal = Callable[[Node, Node], bool]

_ALWAYS = frozenset(["num", "pi", "eye", "zero", "norm", "abs", "exp", "rank", "Var"])
_IF_ITS_PARTS_ARE = frozenset(["add", "div", "inv", "pinv", "T", "tr", "det", "E"])


def is_sum_of_squares(node: Node, equal: Equal) -> bool:
    """Whether `node` is built from terms BᵀB by operations that keep it positive semidefinite."""
    if node.meaning is not None:
        return is_sum_of_squares(node.meaning, equal)
    if node.op in _IF_ITS_PARTS_ARE:
        return all(is_sum_of_squares(part, equal) for part in node.args)
    if node.op == "sym":
        traits = node.data.traits
        projection = {"symmetric", "idempotent"} <= traits
        return projection or not traits.isdisjoint(["positive", "positive definite"])
    if node.op in ("sum", "prod"):
        return is_sum_of_squares(node.args[3], equal)
    if node.op == "entry" and len(node.args) == 3 and node.args[1] == node.args[2]:
        return is_sum_of_squares(node.args[0], equal)
    if node.op == "total" and node.args[0].op == "epow":
        return _is_even(node.args[0].args[1])
    if node.op == "pow":
        base = node.args[0]
        squared = _is_even(node.args[1]) and (base.is_scalar or equal(base, build.transpose(base)))
        return squared or is_sum_of_squares(base, equal)
    return _is_square(factors(node), equal) if node.op == "mul" else node.op in _ALWAYS


def _is_even(exponent: Node) -> bool:
    times = as_size(exponent)
    return times is not None and not times.terms and times.constant % 2 == 0


def factors(node: Node) -> list[Node]:
    """The factors of a product, with brackets removed where that changes nothing."""
    if node.op == "T" and node.args[0].op == "mul" and not node.is_scalar:
        return [build.transpose(factor) for factor in reversed(factors(node.args[0]))]
    if node.op != "mul":
        return [node]
    return [f for part in node.args for f in ([part] if part.is_scalar else factors(part))]


def _is_square(product: list[Node], equal: Equal) -> bool:
    doubtful = [f for f in product if f.is_scalar and not is_sum_of_squares(f, equal)]
    if len(doubtful) not in (0, 2) or (doubtful and not equal(*doubtful)):
        return False
    matrices = [factor for factor in product if not factor.is_scalar]
    while len(matrices) > 1:
        first, last = build.transpose(matrices.pop(0)), matrices.pop()
        if first.shape != last.shape or not equal(first, last):
            return False
    return all(is_sum_of_squares(middle, equal) for middle in matrices)
