"""Moving names onto the solutions of assumed equations."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations

from lsqlab import exact
from lsqlab.algebra import build
from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.refuting import balls, functions
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.refuting.draws import Drawer
from lsqlab.algebra.refuting.indices import cases
from lsqlab.algebra.refuting.scope import Scope
from lsqlab.algebra.refuting.traits import lacking, patterns
from lsqlab.algebra.tree import Node, free_indices
from lsqlab.exact import Matrix

Point = dict[Node, Ball]
_ATTEMPTS = 8
_ROOT_BITS = 384


def residual(left: Node, right: Node) -> Node:
    """What is zero when the equation holds. A length is squared, to keep it rational."""
    if left.op == "norm" and right.op == "num":
        left, right = (build.power(side, build.num(2)) for side in (left, right))
    return build.sub(left, right)


def is_linear(residuals: Sequence[Node], names: Sequence[Node]) -> bool:
    """Whether each residual is of degree at most 1 in the names together."""
    return all(degree(r, frozenset(names)) in (0, 1) for r in residuals)


def solved(scope: Scope, residuals: Sequence[Node], start: Mapping[Node, Ball]) -> Point | None:
    """A solution of linear equations that keeps as many entries of `start` as it may.

    So a random start gives a random point of the solution set. None if there is no solution, or
    if this one lacks a trait.
    """
    scope = scope.where(start)
    base = _stacked(scope, residuals)
    moves = [(n, E) for n, a in start.items() for E in patterns(n.data.traits, *a.matrix.shape)]
    effects = [
        _stacked(scope.where({name: Ball(start[name].matrix + E)}), residuals) - base
        for name, E in moves
    ]
    A = Matrix.block([effects]) if effects else Matrix.filled(base.height, 0)
    scope.work.spend(A.height * A.width * min(A.shape), Ball(A).length * min(A.shape) // 2)
    amounts = exact.particular_solution(A, -base)
    if amounts is None:
        return None
    point = {name: value.matrix for name, value in start.items()}
    for (name, E), amount in zip(moves, amounts.entries, strict=True):
        point[name] += E * amount
    if any(lacking(name.data.traits, Ball(value)) for name, value in point.items()):
        return None
    return {name: Ball(value) for name, value in point.items()}


def constrained(
    scope: Scope, residuals: Sequence[Node], names: Sequence[Node], drawer: Drawer
) -> Point:
    """Random values of `names`, which are in order of declaration, that meet the constraints.

    The constraints are met one after another, each by moving the latest name that can do it
    without undoing the earlier ones. If that fails they are taken in another order.
    """
    orders = list(islice(permutations(residuals), _ATTEMPTS))
    for attempt in range(_ATTEMPTS):
        order = orders[attempt % len(orders)]
        point = {name: Ball(drawer.draw(name.data, *scope.shape(name))) for name in names}
        for count in range(1, len(order) + 1):
            found = list(_mendings(scope.where(point), order[:count], names, drawer))
            if not found:
                break
            point |= found[-1]
        else:
            return point
    shown = ", ".join(name.data.shown for name in names)
    raise Undecided(f"no values could be found for {shown} that meet the notation's assumptions")


def _mendings(
    scope: Scope, residuals: Sequence[Node], names: Sequence[Node], drawer: Drawer
) -> Iterator[Point]:
    """Changes of one name that meet the last residual too, ending at the first that is not zero."""
    if _are_met(scope, residuals):
        yield {}
        return
    involved = [name for name in reversed(names) if name in residuals[-1].free]
    for linear in (True, False):
        for name in involved:
            own = [r for r in residuals if name in r.free]
            if is_linear(own, [name]) != linear:
                continue
            points: Iterator[Point]
            if linear:
                points = filter(None, [solved(scope, own, {name: scope.value(name)})])
            else:
                values = _curved(scope, residuals[-1], name, drawer)
                points = ({name: X} for X in values if lacking(name.data.traits, X) is None)
            for point in (point for point in points if _are_met(scope.where(point), own)):
                yield point
                if not point[name].matrix.is_zero():
                    return


def _curved(scope: Scope, residual: Node, name: Node, drawer: Drawer) -> Iterator[Ball]:
    """Values of X that may meet Hv = v or XᵀX = M, which are known by their value at a random X."""
    X, value = scope.value(name).matrix, balls.exactly(scope.value(residual), "an assumption")
    spellings = (value, -value, value.T, -value.T)
    for part in residual.walk():
        if name not in part.free and not free_indices(part):
            v = scope.value(part).matrix
            if v.height == X.height and v - X @ exact.pseudoinverse(X) @ v in spellings:
                u = drawer.plain(X.width, v.width)
                yield Ball(X + (v - X @ u) @ exact.pseudoinverse(u))
    for sign in (1, -1):
        yield from _with_gram(X, value * sign, drawer)
        yield from (found.T for found in _with_gram(X.T, value * sign, drawer))


def _with_gram(X: Matrix, excess: Matrix, drawer: Drawer) -> Iterator[Ball]:
    """Q√M, where M = XᵀX - `excess` and Q is orthonormal: first any Q, then one that spans as X."""
    if excess.shape != (X.width, X.width) or exact.rank(X) < X.width:
        return
    if exact.is_positive_definite(M := X.T @ X - excess):
        root = functions.root(Ball(M), _ROOT_BITS)
        yield balls.times(Ball(drawer.orthonormal(*X.shape)), root)
        scaling = balls.inverse(functions.root(Ball(X.T @ X), _ROOT_BITS))
        yield balls.times(balls.times(Ball(X), scaling), root)


def _are_met(scope: Scope, residuals: Sequence[Node]) -> bool:
    return all(scope.value(r).may_be_zero for r in residuals)


def _stacked(scope: Scope, residuals: Sequence[Node]) -> Matrix:
    """Every entry of every residual, at every value of its free indices, in one column."""
    parts = [
        balls.exactly(case.value(r), "an assumption")
        for r in residuals
        for case in cases(scope, [r])
    ]
    return Matrix.block([[part.reshaped(len(part.numerators), 1)] for part in parts])
