"""The names of a notation as SymPy symbols, and so the way from the tree back to SymPy."""

from dataclasses import replace

import sympy as sp

from lsqlab.algebra import build
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.size import Size
from lsqlab.algebra.tree import MOMENTS, Node, Symbol, as_size
from lsqlab.symbolic.moves import flat
from lsqlab.symbolic.operators import (
    Bracket,
    is_matrix,
    natural,
    pending,
    product,
    total,
)
from lsqlab.symbolic.to_tree import Converter
from lsqlab.symbolic.unicode import unicode

_FUNCTIONS = {"log": sp.log, "exp": sp.exp, "abs": sp.Abs}


class Vocabulary:
    """Carries expressions between SymPy and the tree, remembering what each symbol stands for.

    A defined name is a symbol like any other until it is unfolded. So is anything for which
    SymPy has no word, such as a pseudoinverse.
    """

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.leaves: dict[sp.Expr, Node] = {}
        self.orders: dict[frozenset[sp.Expr], list[sp.Expr]] = {}
        self.tree = Converter(notation, self.leaves, self.orders).tree

    def including(self, symbol: Symbol) -> "Vocabulary":
        """This vocabulary with a new name, or with a new meaning for an old one."""
        symbols = {**self.notation.symbols, symbol.name: symbol}
        later = Vocabulary(replace(self.notation, symbols=symbols))
        later.leaves |= self.leaves
        later.orders |= self.orders
        later.leaf(build.sym(symbol))
        return later

    def leaf(self, node: Node) -> sp.Expr:
        """The symbol for `node`."""
        name = repr(node) if node.op in ("sym", "index") else unicode(latex(node))
        if not node.is_scalar:
            symbol = sp.MatrixSymbol(name, *map(self._size, node.shape))
            self.leaves[sp.IndexedBase(name)] = node
        elif node.op == "index":
            symbol = sp.Symbol(name, integer=True, nonnegative=True)
        elif node.op == "sym" and "positive" in node.data.traits:
            whole = {"integer": True} if "size" in node.data.traits else {}
            symbol = sp.Symbol(name, positive=True, **whole)
        else:
            symbol = sp.Symbol(name, real=True)
        self.leaves[symbol] = node
        return symbol

    def sympy(self, node: Node) -> sp.Expr:
        """The expression in SymPy, as it is written: no inverse is cancelled."""
        op = node.op
        if op in ("add", "mul", *MOMENTS):
            parts = list(map(self.sympy, node.args))
            if op == "mul":
                return natural(product(*parts))
            if op == "add":
                written = list(map(flat, parts))
                self.orders.setdefault(frozenset(written), written)
                return total(*parts)
            return pending(op, *parts)
        matrix_root = op == "pow" and not node.is_scalar and as_size(node.args[1]) is None
        if matrix_root or (op == "T" and node.args[0].op == "row"):
            return self.leaf(node)
        if op in ("neg", "T", "inv", "tr", "div", "pow", *_FUNCTIONS):
            return _operation(op, *map(self.sympy, node.args))
        match op:
            case "num":
                return sp.Rational(node.data)
            case "pi":
                return sp.pi
            case "eye":
                return sp.Identity(self._size(node.shape.rows))
            case "zero":
                return sp.ZeroMatrix(*map(self._size, node.shape))
            case "entry" if node.args[0].op == "sym":
                whole, *units = node.args
                indices = tuple(self.sympy(unit.args[0]) for unit in units)
                return sp.IndexedBase(self.leaf(whole).name)[indices]
            case "sum" | "prod" if node.is_scalar:
                *limits, body = map(self.sympy, node.args)
                return (sp.Sum if op == "sum" else sp.Product)(body, tuple(limits))
        return self.leaf(node)

    def _size(self, size: Size) -> sp.Expr:
        return self.sympy(build.size(size))


def _operation(op: str, a: sp.Expr, b: sp.Expr = sp.S.One) -> sp.Expr:
    match op:
        case "neg":
            return product(sp.S.NegativeOne, a)
        case "div":
            return product(1 / b, a)
        case "T":
            return sp.Transpose(a) if is_matrix(a) else a
        case "tr":
            return sp.Trace(a) if is_matrix(a) else a
        case "inv":
            return sp.Inverse(a) if is_matrix(a) else 1 / a
        case "pow" if is_matrix(a):
            return sp.Inverse(a) if b == -1 else sp.MatPow(a, b)
        case "pow":
            return (Bracket(a) if a.is_Mul and not b.is_Integer else a) ** b
    return _FUNCTIONS[op](a)
