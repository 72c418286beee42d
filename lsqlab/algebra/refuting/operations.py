"""The value of each operation of the tree, but for moments and derivatives."""

from collections.abc import Sequence
from functools import reduce

from lsqlab.algebra.errors import Undecided, Undefined
from lsqlab.algebra.refuting import balls, functions
from lsqlab.algebra.refuting.balls import Accident, Ball, scalar
from lsqlab.algebra.refuting.scope import NODE_STEPS, Scope, rule
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix

_ELIMINATIONS = {
    "inv": balls.inverse,
    "pinv": balls.pseudoinverse,
    "det": balls.det,
    "rank": balls.rank,
}


def place(scope: Scope, unit: Node) -> int:
    """Where the 1 of a ``unit`` stands, counting from 0."""
    position, count = _whole(scope, unit.args[0], "an index"), scope.values.count(unit.shape.rows)
    if 0 <= position - unit.data < count:
        return position - unit.data
    kind = Undefined if any(name.op == "index" for name in unit.free) else Accident
    shown = f"the index {position}" if abs(position) < 10**9 else "this index"
    limits = f"{unit.data} to {unit.data + count - 1}"
    raise kind(f"{shown} is out of range: here it runs from {limits}", unit.span)


def _whole(scope: Scope, node: Node, what: str) -> int:
    value = balls.snapped(scope.value(node))
    if value is None or value.denominator != 1:
        raise Undefined(f"{what} must be a whole number", node.span)
    return value.numerators[0]


def _note_detail(scope: Scope, parts: Sequence[Ball]) -> None:
    sizes = [part.magnitude for part in parts if part.magnitude > part.error + 2]
    if sizes:
        scope.work.detail = max(scope.work.detail, max(sizes) - min(sizes))


def _sum(scope: Scope, terms: Sequence[Ball]) -> Ball:
    _note_detail(scope, terms)
    scope.work.spend(len(terms) * len(terms[0].matrix.numerators), max(t.length for t in terms))
    return balls.plus(*terms) if len(terms) == 2 else balls.combination([1] * len(terms), terms)


def _product(scope: Scope, factors: Sequence[Ball]) -> Ball:
    def times(a: Ball, b: Ball) -> Ball:
        count = len(a.matrix.numerators) * b.matrix.width + len(b.matrix.numerators)
        scope.work.spend(count, a.length + b.length)
        return balls.times(a, b)

    return reduce(times, factors)


def _power(scope: Scope, a: Ball, exponent: Ball) -> Ball:
    side, whole = a.matrix.width, exponent.is_exact and exponent.matrix.denominator == 1
    if not whole:
        _note_detail(scope, [exponent, scalar(1)])
        scope.work.spend(1000 + 50 * side**3, scope.bits + a.length // 8)
    scope.work.spend(side**3 * min(exponent.length, 64), side * a.length)
    result = functions.power(a, exponent, scope.bits)
    scope.work.spend(side**3, result.length)
    return result


def _squared_norm(scope: Scope, node: Node) -> Ball:
    a = scope.value(node)
    return balls.total(balls.entrywise(a, a))


@rule("num")
def _number(scope: Scope, node: Node) -> Ball:
    value = scalar(node.data)
    scope.work.detail = max(scope.work.detail, value.length)
    return value


@rule("pi")
def _pi(scope: Scope, node: Node) -> Ball:
    return functions.pi(scope.bits)


@rule("index")
def _index(scope: Scope, node: Node) -> Ball:
    raise Undecided(f"the index {node.data} has no value")


@rule("eye")
def _identity(scope: Scope, node: Node) -> Ball:
    return Ball(Matrix.identity(scope.values.count(node.shape.rows)))


@rule("zero", "ones")
def _filled(scope: Scope, node: Node) -> Ball:
    return Ball(Matrix.filled(*scope.shape(node), int(node.op == "ones")))


@rule("unit")
def _unit(scope: Scope, node: Node) -> Ball:
    return Ball(Matrix.unit(scope.values.count(node.shape.rows), place(scope, node)))


@rule("add")
def _add(scope: Scope, node: Node) -> Ball:
    return _sum(scope, [scope.value(term) for term in node.args])


@rule("neg")
def _negative(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    return Ball(-a.matrix, a.error)


@rule("mul")
def _multiply(scope: Scope, node: Node) -> Ball:
    return _product(scope, [scope.value(factor) for factor in node.args])


@rule("div")
def _divide(scope: Scope, node: Node) -> Ball:
    a, b = map(scope.value, node.args)
    return _product(scope, [a, balls.inverse(b)])


@rule("T")
def _transpose(scope: Scope, node: Node) -> Ball:
    return scope.value(node.args[0]).T


@rule(*_ELIMINATIONS)
def _eliminate(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    short, long = sorted(a.matrix.shape)
    scope.work.spend(3 * short * long * long, short * a.length * (3 if node.op == "pinv" else 1))
    return _ELIMINATIONS[node.op](a)


@rule("pow")
def _raise(scope: Scope, node: Node) -> Ball:
    base, exponent = node.args[0], scope.value(node.args[1])
    if base.op == "norm":  # so that ‖e‖² is exact
        half = Ball(exponent.matrix / 2, exponent.error)
        return _power(scope, _squared_norm(scope, base.args[0]), half)
    return _power(scope, scope.value(base), exponent)


@rule("epow")
def _raise_entries(scope: Scope, node: Node) -> Ball:
    a, exponent = map(scope.value, node.args)
    scope.work.spend(NODE_STEPS * len(a.matrix.numerators))
    rows = [[Ball(Matrix.scalar(x), a.error) for x in row] for row in a.matrix.rows]
    return balls.block([[_power(scope, x, exponent) for x in row] for row in rows])


@rule("had")
def _entrywise(scope: Scope, node: Node) -> Ball:
    return balls.entrywise(*map(scope.value, node.args))


@rule("tr")
def _trace(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    return balls.total(Ball(a.matrix.diagonal(), a.error))


@rule("total")
def _total(scope: Scope, node: Node) -> Ball:
    return balls.total(scope.value(node.args[0]))


@rule("norm")
def _norm(scope: Scope, node: Node) -> Ball:
    return functions.root(_squared_norm(scope, node.args[0]), scope.bits)


@rule("abs")
def _absolute(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    return Ball(Matrix.scalar(abs(a.number)), a.error)


@rule("log", "exp")
def _transcendental(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    scope.work.spend(4 * scope.bits, scope.bits)
    if node.op == "log":
        return functions.log(a, scope.bits)
    _note_detail(scope, [a, scalar(1)])
    return functions.exp(a, scope.bits)


@rule("diag")
def _diagonal(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    return Ball(a.matrix.diagonal() if node.shape.cols == ONE else a.matrix.as_diagonal(), a.error)


@rule("entry", "row", "col", "drop")
def _part(scope: Scope, node: Node) -> Ball:
    a = scope.value(node.args[0])
    return Ball(a.matrix.take(*chosen(scope, node)), a.error)


def chosen(scope: Scope, node: Node) -> tuple[Sequence[int], Sequence[int]]:
    """The rows and columns that an ``entry``, ``row``, ``col`` or ``drop`` keeps."""
    whole, *units = node.args
    height, width = scope.shape(whole)
    places = [[place(scope, unit)] for unit in units]
    if node.op == "drop":
        return [i for i in range(scope.shape(node)[0] + 1) if [i] != places[0]], range(width)
    if len(places) == 2:
        return places[0], places[1]
    if not places:
        return [0], [0]
    if node.op == "col" or (node.op == "entry" and whole.shape.rows == ONE):
        return range(height), places[0]
    return places[0], range(width)


@rule("block")
def _block(scope: Scope, node: Node) -> Ball:
    scope.shape(node)  # refuses a matrix past the limit before it is made
    cells = [scope.value(cell) for cell in node.args]
    _note_detail(scope, cells)
    return balls.block([cells[i : i + node.data] for i in range(0, len(cells), node.data)])


@rule("sum", "prod")
def _series(scope: Scope, node: Node) -> Ball:
    index, *limits, body = node.args
    low, high = (_whole(scope, limit, "a limit") for limit in limits)
    if high < low - 1:
        raise Accident("the upper limit here is below the lower")
    if high < low:
        return Ball(Matrix.filled(*scope.shape(node), int(node.op == "prod")))
    scope.work.spend(3 * NODE_STEPS * (high - low + 1))
    terms = [scope.where({index: scalar(i)}).value(body) for i in range(low, high + 1)]
    return _sum(scope, terms) if node.op == "sum" else _product(scope, terms)
