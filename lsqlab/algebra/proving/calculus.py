"""Derivatives, by the product and chain rules applied to the tree."""

from collections.abc import Callable

from lsqlab.algebra import build
from lsqlab.algebra.proving.polynomial import Unprovable
from lsqlab.algebra.size import ONE, Size
from lsqlab.algebra.tree import Node, as_size, fresh_index, stand_in, substitute, unfolded

_LINEAR = frozenset(["neg", "T", "tr", "total", "diag", "entry", "row", "col", "drop"])


def variable_name(variable: Node) -> Node:
    """The primitive in the denominator of a derivative: β, for β, βᵀ or βₖ."""
    while variable.op != "sym" or variable.meaning is not None:
        if variable.meaning is None and variable.op not in ("T", "entry", "pow"):
            raise Unprovable
        variable = variable.meaning or variable.args[0]
    return variable


def derivative(node: Node, variable: Node, origin: Callable[[Size], int]) -> Node:
    """The derivative of `node`, in which no moment or derivative depends on the variable."""
    variable = unfolded(variable)
    name = variable_name(variable)
    if variable.op == "T":
        return build.transpose(derivative(node, variable.args[0], origin))
    if variable.op == "pow" and variable.args[0] == name:
        return build.div(_along(node, name, build.num(1)), _along(variable, name, build.num(1)))
    if (
        variable.op == "entry"
        and variable.args[0] == name
        and not name.data.traits - {"full rank", "unknown"}
    ):
        units = variable.args[1:]
        sides = [build.transpose(units[0])] if name.shape.rows == ONE else [units[0]]
        return _along(node, name, build.mul(*sides, *map(build.transpose, units[1:])))
    if variable != name or name.shape.cols != ONE:
        raise Unprovable
    if name.is_scalar:
        return _along(node, name, build.num(1))
    axis = build.unit(fresh_index(node), name.shape.rows, origin(name.shape.rows))
    partial = _along(node, name, axis)
    as_row = build.transpose(partial) if partial.shape.cols == ONE else partial
    return build.sum_along(axis, build.mul(axis, as_row))


def _along(node: Node, name: Node, direction: Node) -> Node:
    """The rate of change of `node` as `name` moves in `direction`."""
    step = stand_in(name)
    return substitute(_differential(node, name, step), {step: direction})


def _differential(node: Node, name: Node, step: Node) -> Node:
    def d(part: Node) -> Node:
        return _differential(part, name, step)

    if name not in node.free:
        return build.zero(node.shape)
    if node.meaning is not None:
        return d(node.meaning)
    op, args = node.op, node.args
    if op == "sym":
        return step
    if op in ("add", "block"):
        return node.over(tuple(map(d, args)))
    if op in _LINEAR:
        return node.over((d(args[0]), *args[1:]))
    if op in ("mul", "had"):
        moving = [i for i, factor in enumerate(args) if name in factor.free]
        return build.add(*(node.over((*args[:i], d(args[i]), *args[i + 1 :])) for i in moving))
    if op == "sum" and name not in args[1].free | args[2].free:
        return node.over((*args[:3], d(args[3])))
    return _chain_rule(node, name, d)


def _chain_rule(node: Node, name: Node, d: Callable[[Node], Node]) -> Node:
    a = node.args[0]
    match node.op:
        case "div":
            b = node.args[1]
            return build.div(build.sub(d(a), build.mul(node, d(b))), b)
        case "inv":
            return build.neg(build.mul(node, d(a), node))
        case "exp":
            return build.mul(node, d(a))
        case "log" if a.op == "det":
            return build.apply("tr", build.mul(build.inv(a.args[0]), d(a.args[0])))
        case "log" if a.op == "prod":
            index, low, high, factor = a.args
            return d(build.series("sum", index, low, high, build.apply("log", factor)))
        case "prod":
            return build.mul(node, d(build.apply("log", node)))
        case "log":
            return build.div(d(a), a)
        case "norm" | "abs":
            return build.div(build.apply("tr", build.mul(build.transpose(a), d(a))), node)
        case "pow" | "epow" if name not in node.args[1].free and (a.is_scalar or node.op == "epow"):
            lower = node.over((a, build.sub(node.args[1], build.num(1))))
            return build.mul(node.args[1], (build.mul if a.is_scalar else build.had)(lower, d(a)))
        case "pow" if a.is_scalar:
            return d(build.apply("exp", build.mul(node.args[1], build.apply("log", a))))
        case "pow" if (
            (times := as_size(node.args[1])) and not times.terms and 0 < abs(times.constant) < 9
        ):
            return d(build.mul(*[a if times.constant > 0 else build.inv(a)] * abs(times.constant)))
    raise Unprovable
