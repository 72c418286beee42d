"""Derivatives, found from values alone, so that no rule of calculus is shared with the prover.

A polynomial's slope is exactly a weighted sum of its values at a few whole steps. Anything else is
moved by a step h of 10⁻²⁰ or less, and the change between steps h and 2h measures the error.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb

from lsqlab.algebra.errors import Undecided, Undefined
from lsqlab.algebra.refuting import balls, functions
from lsqlab.algebra.refuting.balls import Accident, Ball, scalar
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.refuting.operations import chosen
from lsqlab.algebra.refuting.scope import Scope, rule
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix

_MAX_DEGREE = 8


@rule("diff")
def _derivative(scope: Scope, node: Node) -> Ball:
    body, variable = node.args[0], _opened(node.args[1])
    scope.value(body)  # what has no value has no slope
    if variable.op == "pow":  # by σ²: the slope in σ, over the slope of σ² in σ
        slopes = [_slope(scope, f, variable.args[0], Matrix.scalar(1)) for f in (body, variable)]
        return balls.times(slopes[0], balls.inverse(slopes[1]))
    height, width = scope.shape(variable)
    steps = [Matrix.unit(height * width, j).reshaped(height, width) for j in range(height * width)]
    slopes = [_slope(scope, body, variable, step) for step in steps]
    if variable.is_scalar:
        return slopes[0]
    rows = balls.block([[slope if slope.matrix.height == 1 else slope.T] for slope in slopes])
    return rows if variable.shape.cols == ONE else rows.T


@rule("at")
def _at(scope: Scope, node: Node) -> Ball:
    body, variable, value = node.args[0], _opened(node.args[1]), scope.value(node.args[2])
    if variable.op == "pow":
        value = functions.power(value, balls.inverse(scope.value(variable.args[1])), scope.bits)
        variable = _opened(variable.args[0])
    if variable.op != "sym" or "size" in variable.data.traits:
        change = balls.minus(value, scope.value(variable))
        variable, step = _lifted(scope, variable, change.matrix)
        value = balls.plus(scope.value(variable), Ball(step, change.error))
    return scope.where({variable: value}).value(body)


def _opened(node: Node) -> Node:
    return node if node.meaning is None else _opened(node.meaning)


def _lifted(scope: Scope, variable: Node, step: Matrix) -> tuple[Node, Matrix]:
    """The primitive of which `variable` is a part, and its change if that part moves by `step`."""
    variable = _opened(variable)
    if variable.op == "sym" and "size" not in variable.data.traits:
        return variable, step
    if variable.op == "T":
        return _lifted(scope, variable.args[0], step.T)
    if variable.op not in ("entry", "row", "col"):
        raise Undecided("only a name without a definition, or a part of one, can be varied")
    rows, columns = chosen(scope, variable)
    left, right = map(Matrix.identity, scope.shape(variable.args[0]))
    return _lifted(scope, variable.args[0], left.take(None, rows) @ step @ right.take(columns))


def _slope(scope: Scope, body: Node, variable: Node, direction: Matrix) -> Ball:
    name, direction = _lifted(scope, variable, direction)
    start = scope.value(name)

    def moved(step: int | Fraction) -> Ball:
        return scope.where({name: Ball(start.matrix + direction * step, start.error)}).value(body)

    found = degree(body, frozenset([name]))
    if found is not None and found <= _MAX_DEGREE:
        steps, weights = _stencil(max((found + 1) // 2, 1))
        return balls.combination(weights, [moved(step) for step in steps])
    h = Fraction(1, 2 ** (scope.bits * 2 ** _order(body) // 3 ** (_order(body) + 1)))
    detail = scope.work.detail
    try:
        values = [moved(step * h) for step in (-2, -1, 1, 2)]
    except Undefined as reason:
        raise Accident("this has no derivative here") from reason
    scope.work.detail = detail
    slope = balls.combination([-1 / (2 * h), 1 / (2 * h)], values[1:3])
    drift = balls.combination([weight / h for weight in (-1, 2, -2, 1)], values)
    error = max(slope.error, drift.reach, scalar(h * h).magnitude + slope.magnitude)
    return balls.rounded(slope.matrix, error + 1)


@lru_cache(maxsize=_MAX_DEGREE)
def _stencil(m: int) -> tuple[list[int], list[Fraction]]:
    """The steps ±1 … ±m, and the weights that give the slope at 0 of a polynomial of degree 2m."""
    steps = [j for j in range(-m, m + 1) if j]
    return steps, [
        Fraction(-((-1) ** abs(j)) * comb(2 * m, m + j), j * comb(2 * m, m)) for j in steps
    ]


@lru_cache(maxsize=256)
def _order(node: Node) -> int:
    """How deeply derivatives are nested in `node`. Each costs a third of the precision."""
    if "diff" not in node.ops:
        return 0
    parts = node.args if node.meaning is None else (node.meaning,)
    return (node.op == "diff") + max(map(_order, parts))
