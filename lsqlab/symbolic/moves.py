"""Moves of matrix algebra. Each is one line of working, and takes an expression to an equal one."""

from collections.abc import Callable

import sympy as sp

from lsqlab.symbolic.operators import (
    as_matrix,
    factors_of,
    is_boxed,
    is_matrix,
    natural,
    product,
    terms_of,
    total,
    unbracketed,
    zero_like,
)

Move = Callable[[sp.Expr], sp.Expr]


def everywhere(expr: sp.Expr, move: Move) -> sp.Expr:
    """`move` made on every part, from the inside out, with sums and products kept flat."""
    if expr.is_Atom or isinstance(expr, sp.MatrixSymbol | sp.Indexed | sp.ImmutableMatrix):
        return move(expr)
    parts = [everywhere(part, move) for part in expr.args]
    if isinstance(expr, sp.MatMul):
        return move(product(*parts))
    if isinstance(expr, sp.Trace) and parts[0].is_ZeroMatrix:
        return sp.S.Zero
    return move(total(*parts) if isinstance(expr, sp.MatAdd) else expr.func(*parts))


def flat(expr: sp.Expr) -> sp.Expr:
    """The same expression without needless brackets."""
    return everywhere(expr, lambda part: part)


def putting(old: sp.Expr, new: sp.Expr) -> Move:
    """Replace `old` by `new`, even within a longer product, and likewise its transpose."""
    if is_boxed(old) and isinstance(old.arg, sp.MatMul):
        old, new = old.arg, as_matrix(new)
    if not is_matrix(old):
        return lambda expr: flat(expr.xreplace({old: new}))
    rules = [(factors_of(old), new)]
    if isinstance(old, sp.MatMul):
        rules.append((factors_of(transposed(old)), transposed(new)))

    def replaced(part: sp.Expr) -> sp.Expr:
        if not isinstance(old, sp.MatMul):
            return new if part == old else part
        if not isinstance(part, sp.MatMul):
            return part
        scalar, rest = factors_of(part)
        done = [scalar]
        while rest:
            for (front, run), value in rules:
                if rest[: len(run)] == run:
                    done, rest = [*done, 1 / front, value], rest[len(run) :]
                    break
            else:
                done.append(rest.pop(0))
        return product(*done)

    return lambda expr: everywhere(expr, replaced)


def transposed(matrix: sp.MatrixExpr) -> sp.MatrixExpr:
    """The transpose, factor by factor in reverse order, with nothing cancelled."""
    scalar, run = factors_of(matrix)
    flipped = (sp.Transpose(f) if isinstance(f, sp.MatAdd) else f.T for f in reversed(run))
    return flat(product(scalar, *flipped))


def transposes(expr: sp.Expr) -> sp.Expr:
    """Take the transposes of products inside."""
    return everywhere(expr, lambda m: transposed(m.arg) if isinstance(m, sp.Transpose) else m)


def cancel(expr: sp.Expr) -> sp.Expr:
    """SymPy's own evaluation, which cancels a matrix against its inverse and collects terms."""
    return flat(flat(expr.doit()).doit())


def expand(expr: sp.Expr) -> sp.Expr:
    """Multiply out every bracket."""
    return cancel(expr.doit().expand().doit().expand())


def factor(expr: sp.Expr) -> sp.Expr:
    """Factorise a scalar, keeping any minus sign inside the bracket."""
    factors = list(sp.Mul.make_args(sp.factor(expr)))
    bracket = next((part for part in factors if part.is_Add), None)
    if bracket is None or not sp.Mul(*factors).could_extract_minus_sign():
        return sp.factor(expr)
    return -sp.Mul(*(part for part in factors if part != bracket)) * -bracket


def within_brackets(expr: sp.Expr) -> sp.Expr:
    """Collect the terms inside each bracket."""
    return everywhere(expr, lambda part: expand(part) if isinstance(part, sp.MatAdd) else part)


def merge_transposes(expr: sp.Expr) -> sp.Expr:
    """Write a scalar such as aᵀb and its transpose bᵀa alike, so that they add up."""

    def chosen(part: sp.Expr) -> sp.Expr:
        return sp.Trace(min(part.arg, transposed(part.arg), key=str)) if is_boxed(part) else part

    return everywhere(expr, chosen)


def cycle(expr: sp.Expr) -> sp.Expr:
    """Move the first factor of each trace to its end. A scalar is its own trace."""

    def turned(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, sp.Trace):
            return part
        scalar, (first, *rest) = factors_of(part.arg)
        return sp.Trace(product(scalar, *rest, first))

    return everywhere(expr, turned)


def scalars_outside(expr: sp.Expr) -> sp.Expr:
    """Take scalar factors out of each 1×1 product, so that they can cancel."""

    def moved(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, sp.Trace):
            return part
        scalar, run = factors_of(part.arg)
        return scalar * sp.Trace(product(*run))

    return everywhere(expr, moved)


def coefficient(expr: sp.MatrixExpr, column: sp.MatrixExpr) -> sp.MatrixExpr:
    """The matrix A of those terms of `expr` that can be written A·column."""
    parts = [sp.ZeroMatrix(expr.rows, column.rows)]
    for scalar, run in map(factors_of, terms_of(expr)):
        if run[-1] == column:
            parts.append(product(scalar, *run[:-1], sp.Identity(column.rows)))
    return total(*parts)


def taking_out(column: sp.MatrixExpr) -> Move:
    """Take a common last factor out of a sum."""

    def move(expr: sp.Expr) -> sp.Expr:
        others = [term for term in terms_of(expr) if factors_of(term)[1][-1] != column]
        return total(product(coefficient(expr, column), column), *others)

    return move


def common_factor(expr: sp.Expr) -> sp.Expr:
    """Take a scalar out of a sum of matrices, if it multiplies every term."""
    if not isinstance(expr, sp.MatAdd):
        return expr
    common = sp.gcd_list([factors_of(term)[0] for term in expr.args])
    return product(common, total(*(product(1 / common, term) for term in expr.args)))


def derivative(expr: sp.Expr, variable: sp.Expr) -> sp.Expr:
    """SymPy's derivative of a scalar, by a scalar or by a column."""
    expr = unbracketed(expr)
    if not is_matrix(variable):
        return sp.expand(expr.diff(variable))
    terms = (term.diff(variable) for term in terms_of(expand(expr)) if term.has(variable))
    return expand(total(zero_like(variable), *terms))


def separated(expr: sp.MatrixExpr, unknown: sp.MatrixExpr) -> tuple[sp.Expr, sp.Expr]:
    """The equation `expr` = 0 as A·unknown = b, without a common scalar factor."""
    expr = expand(expr)
    common = factors_of(next(term for term in terms_of(expr) if term.has(unknown)))[0]
    scalars = [factors_of(term)[0] for term in terms_of(expr)]
    expr = expand(expr / (sp.gcd_list(scalars) * sp.sign(common.as_coeff_Mul()[0])))
    left = product(coefficient(expr, unknown), unknown)
    return left, expand(left - expr)


def solution(left: sp.MatrixExpr, right: sp.MatrixExpr) -> sp.MatrixExpr:
    """The unknown of the equation A·unknown = b."""
    return natural(product(sp.Inverse(coefficient(left, factors_of(left)[1][-1])), right))
