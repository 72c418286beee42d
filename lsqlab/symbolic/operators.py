"""What the course needs and SymPy lacks: operators that wait to be worked out, and laws.

SymPy does not take a 1×1 matrix for a scalar. Here such a scalar is always the matrix's trace,
which SymPy can differentiate, and which is printed as the matrix itself.
"""

from typing import Any

import sympy as sp
from sympy.core.symbol import Str

Normal = sp.Function("N")
ChiSquared = sp.Function("chi2")
Independent = sp.Function("Independent")
Bracket = sp.Function("Bracket")
"""Keeps a product whole under a power, where SymPy would write (2πσ²)^½ as √2 √π σ."""


class Pending(sp.MatrixExpr):
    """A mean, variance, covariance or derivative, with the name that it has in the tree."""

    @property
    def op(self) -> str:
        return self.args[0].name

    @property
    def shape(self) -> tuple[sp.Expr, ...]:
        return self.args[1:3]

    @property
    def operands(self) -> tuple[sp.Expr, ...]:
        return self.args[3:]

    def _sympystr(self, printer: Any) -> str:
        return f"{self.op}({printer.stringify(self.operands, ', ')})"


def pending(op: str, *operands: sp.Expr) -> sp.Expr:
    """``E``, ``Var`` or ``Cov`` of the operands, or ``diff`` of one by another."""
    first, last = as_matrix(operands[0]), as_matrix(operands[-1])
    if op == "E":
        shape = first.shape
    else:
        shape = (last.rows, first.rows) if op == "diff" else (first.rows, last.rows)
    return natural(Pending(Str(op), *shape, *operands))


def unbracketed(expr: sp.Basic) -> sp.Basic:
    """`expr` as plain SymPy would have it."""
    return expr.replace(Bracket, lambda inside: inside) if expr.has(Bracket) else expr


def is_matrix(expr: sp.Expr) -> bool:
    """Whether SymPy holds this as a matrix, perhaps of one entry."""
    return isinstance(expr, sp.MatrixExpr)


def is_boxed(expr: sp.Expr) -> bool:
    """Whether this is a scalar that stands for a 1×1 matrix."""
    return isinstance(expr, sp.Trace) and expr.arg.shape == (1, 1)


def natural(expr: sp.Expr) -> sp.Expr:
    """`expr`, as a scalar if it is 1×1."""
    return sp.Trace(expr) if is_matrix(expr) and expr.shape == (1, 1) else expr


def as_matrix(expr: sp.Expr) -> sp.MatrixExpr:
    """`expr`, as a 1×1 matrix if it is a scalar."""
    if is_matrix(expr):
        return expr
    if expr.is_Add:
        return sp.MatAdd(*map(as_matrix, expr.args))
    boxed = next(filter(is_boxed, sp.Mul.make_args(expr)), None)
    return sp.MatMul(expr, sp.Identity(1)) if boxed is None else sp.MatMul(expr / boxed, boxed.arg)


def zero_like(expr: sp.Expr) -> sp.Expr:
    """The zero of the same shape."""
    return sp.ZeroMatrix(*expr.shape) if is_matrix(expr) else sp.S.Zero


def terms_of(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    """The terms of a sum; anything else is its own one term."""
    return expr.args if isinstance(expr, sp.Add) else (expr,)


def factors_of(matrix: sp.MatrixExpr) -> tuple[sp.Expr, list[sp.MatrixExpr]]:
    """The scalar in front of a product and its matrices in order, with no brackets or powers."""
    if isinstance(matrix, sp.MatPow) and matrix.exp.is_Integer and matrix.exp > 0:
        return factors_of(sp.MatMul(*[matrix.base] * matrix.exp))
    if not isinstance(matrix, sp.MatMul):
        return sp.S.One, [matrix]
    parts = [factors_of(part) if is_matrix(part) else (part, []) for part in matrix.args]
    return sp.Mul(*(scalar for scalar, _ in parts)), [m for _, run in parts for m in run]


def product(*factors: sp.Expr) -> sp.Expr:
    """A product in which nothing cancels, though identity matrices are left out."""
    if not any(map(is_matrix, factors)):
        return sp.Mul(*factors)
    scalar, run = factors_of(sp.MatMul(*factors))
    if scalar == 0 or any(matrix.is_ZeroMatrix for matrix in run):
        return sp.ZeroMatrix(run[0].rows, run[-1].cols)
    run = [matrix for matrix in run if not matrix.is_Identity] or run[:1]
    run = run if scalar == 1 else [scalar, *run]
    return run[0] if len(run) == 1 else sp.MatMul(*run)


def total(*terms: sp.Expr) -> sp.Expr:
    """A sum in which no matrices cancel, with its terms in a fixed order."""
    if not any(map(is_matrix, terms)):
        return sp.Add(*terms)
    parts = [part for term in terms for part in terms_of(term) if not part.is_ZeroMatrix]
    if len(parts) < 2:
        return parts[0] if parts else zero_like(terms[0])
    return sp.MatAdd(*sorted(parts, key=sp.default_sort_key))
