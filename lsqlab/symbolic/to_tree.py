"""The one converter from SymPy into the tree.

SymPy orders terms and factors for its own convenience. They are put here as a person would write
them: short terms first, no leading minus, numbers in front, and negative powers under a line.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Node, as_size
from lsqlab.symbolic.operators import Bracket, Pending, factors_of, is_boxed

_PENDING: dict[str, Callable[..., Node]] = {
    "E": build.mean,
    "Var": build.var,
    "Cov": build.cov,
    "diff": build.diff,
}
_FUNCTIONS = {sp.Trace: "tr", sp.Determinant: "det", sp.log: "log", sp.exp: "exp", sp.Abs: "abs"}


@dataclass(frozen=True)
class Converter:
    """`leaves` says what each SymPy symbol stands for, and `orders` how some sums were written."""

    notation: Notation
    leaves: Mapping[sp.Expr, Node]
    orders: Mapping[frozenset[sp.Expr], Sequence[sp.Expr]]

    def tree(self, expr: sp.Expr) -> Node:
        """The expression as a tree, with its shapes checked."""
        if expr in self.leaves:
            return self.leaves[expr]
        if is_boxed(expr) or isinstance(expr, Bracket):
            return self.tree(expr.args[0])
        if type(expr) in _FUNCTIONS:
            return build.apply(_FUNCTIONS[type(expr)], self.tree(expr.args[0]))
        match expr:
            case sp.Integer():
                return build.num(Fraction(int(expr)))
            case sp.ImmutableMatrix():
                return build.block([list(map(self.tree, row)) for row in expr.tolist()])
            case sp.Identity():
                return build.eye(self._size(expr.rows))
            case sp.ZeroMatrix():
                return build.zero(Shape(*map(self._size, expr.shape)))
            case sp.Add():
                return self._sum(expr)
            case sp.MatMul():
                return self._matrix_product(expr)
            case sp.Transpose():
                return build.transpose(self.tree(expr.arg))
            case sp.Inverse():
                return build.inv(self.tree(expr.arg))
            case sp.MatPow():
                return build.power(self.tree(expr.base), self.tree(expr.exp))
            case sp.Mul() | sp.Pow() | sp.Rational():
                return self._quotient(expr)
            case sp.Indexed():
                return self._entry(expr)
            case sp.Sum() | sp.Product():
                return self._series(expr)
            case Pending():
                return _PENDING[expr.op](*map(self.tree, expr.operands))
        if expr is sp.pi:
            return build.PI
        raise AlgebraError(f"{expr} is not in this derivation's notation")

    def _size(self, expr: sp.Expr) -> Size:
        size = as_size(self.tree(expr))
        if size is None:
            raise AlgebraError(f"{expr} is not a size")
        return size

    def _sum(self, expr: sp.Expr) -> Node:
        if written := self.orders.get(frozenset(expr.args)):
            return build.add(*map(self.tree, written))
        terms = sorted(map(self.tree, expr.args), key=_place_in_sum)
        if as_size(build.add(*terms)) is not None:
            terms.sort(key=lambda term: not term.free)
        if terms[0].op == "neg":
            terms.sort(key=lambda term: term.op == "neg")
        return build.add(*terms)

    def _matrix_product(self, expr: sp.MatMul) -> Node:
        scalar, run = factors_of(expr)
        if scalar.as_coeff_Mul()[0] < 0:
            return build.neg(self._matrix_product(sp.MatMul(-scalar, *run)))
        return _joined([self.tree(scalar), *map(self.tree, run)])

    def _quotient(self, expr: sp.Expr) -> Node:
        number, rest = expr.as_coeff_Mul(rational=True)
        if number < 0:
            return build.neg(self.tree(sp.Mul(-number, rest, evaluate=False)))
        above, below = [sp.Integer(number.p)], [sp.Integer(number.q)]
        for factor in sp.Mul.make_args(rest):
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(1 / factor)
            else:
                above.append(factor)
        if below == [1]:
            return self._product(above)
        beside = [] if any(map(_is_large, below)) else list(filter(_is_large, above))
        top = self._product([factor for factor in above if factor not in beside])
        return _joined([build.div(top, self._product(below)), self._product(beside)])

    def _product(self, factors: list[sp.Expr]) -> Node:
        nodes = (
            build.power(*map(self.tree, factor.args)) if factor.is_Pow else self.tree(factor)
            for factor in factors
        )
        return _joined(sorted(nodes, key=_place_in_product))

    def _entry(self, expr: sp.Indexed) -> Node:
        whole = self.tree(expr.base)
        sides = [side for side in whole.shape if side != ONE]
        units = (
            build.unit(self.tree(index), side, self.notation.origin(side))
            for index, side in zip(expr.indices, sides, strict=True)
        )
        return build.entry(whole, *units)

    def _series(self, expr: sp.Sum | sp.Product) -> Node:
        op, node = "sum" if isinstance(expr, sp.Sum) else "prod", self.tree(expr.function)
        for index, low, high in expr.limits:
            node = build.series(op, self.tree(index), self.tree(low), self.tree(high), node)
        return node


def _is_large(factor: sp.Expr) -> bool:
    """Whether a factor is better written after a fraction than on top of it."""
    return isinstance(factor, sp.Sum | sp.Trace | sp.exp | sp.log)


def _joined(factors: list[Node]) -> Node:
    """A product without factors of 1, and with brackets only round a scalar such as aᵀb."""
    kept = [factor for factor in factors if factor != build.num(1)]
    opened: list[Node] = []
    for factor in kept:
        last = factor is kept[-1] and all(part.is_scalar for part in opened)
        plain = all(part.is_scalar for part in factor.args)
        opened += factor.args if factor.op == "mul" and (last or plain) else [factor]
    return build.mul(*opened) if opened else build.num(1)


def _place_in_sum(term: Node) -> tuple[int, bool, bool, str]:
    parts = [part for part in term.walk() if part.op in ("sym", "call", "eye")]
    length = sum("size" not in part.data.traits for part in parts if part.op != "eye")
    scaled_identity = any(part.op == "eye" for part in parts) and bool(length)
    return length + scaled_identity, term.op == "neg", scaled_identity, repr(term)


def _place_in_product(factor: Node) -> tuple[int, int, str]:
    """Numbers, sizes and π; then σ; then other names, entries, brackets, functions and sums."""
    base = factor.args[0] if factor.op == "pow" and not factor.args[1].free else factor
    if base.op in ("sym", "call"):
        rank = 2 if "size" in base.data.traits else 3 if "positive" in base.data.traits else 4
    else:
        ranks = {"num": 0, "pi": 1, "pow": 4, "entry": 5, "exp": 7, "log": 7, "sum": 8, "prod": 8}
        rank = ranks.get(base.op, 6)
    return rank, -len(base.args), repr(base)
