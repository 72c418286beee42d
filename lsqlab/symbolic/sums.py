"""Moves on indexed sums and products, for symbolic n and p."""

from collections.abc import Callable

import sympy as sp

from lsqlab.symbolic.operators import product, total

Lookup = Callable[[str], sp.MatrixExpr]


def partial(expr: sp.Expr, variable: sp.Expr) -> sp.Expr:
    """The derivative of a sum, term by term, with constant factors taken outside."""
    if not isinstance(expr, sp.Sum):
        return expr.diff(variable)
    (limits,) = expr.limits
    rate = partial_of_term(expr.function, variable)
    if rate.has(sp.KroneckerDelta):
        # Only the term whose index is the variable's remains, provided that it is in the range.
        return sp.refine(sp.Sum(rate, limits).doit(), sp.Q.le(variable.indices[0], limits[2]))
    constant, rest = rate.as_independent(limits[0], as_Add=False)
    return constant * sp.Sum(rest, limits)


def partial_of_term(term: sp.Expr, variable: sp.Expr) -> sp.Expr:
    """The chain rule, through a power and through any inner sums."""
    if term.is_Pow:
        base = sp.Dummy()
        outer = (base**term.exp).diff(base) * partial_of_term(term.base, variable)
        number, rest = outer.as_coeff_Mul()
        return sp.Mul(number, rest.xreplace({base: term.base}), evaluate=False)
    inner = {part: sp.Dummy() for part in term.atoms(sp.Sum)}
    outer = term.xreplace(inner)
    through = (outer.diff(name) * partial(part, variable) for part, name in inner.items())
    return sp.Add(outer.diff(variable), *through).xreplace({v: k for k, v in inner.items()})


def split(expr: sp.Expr) -> sp.Expr:
    """Sum each term by itself, with its constant factor outside."""

    def by_terms(body: sp.Expr, limits: sp.Tuple) -> sp.Expr:
        pairs = (t.as_independent(limits[0], as_Add=False) for t in sp.Add.make_args(body.expand()))
        return sp.Add(*(constant * _summed(rest, limits) for constant, rest in pairs))

    return sp.expand(expr.replace(sp.Sum, by_terms))


def _summed(body: sp.Expr, limits: sp.Tuple) -> sp.Expr:
    return sp.Sum(body, limits) if body.has(limits[0]) else sp.summation(body, limits)


def multiplied(expr: sp.Product) -> sp.Expr:
    """A product of c·exp(aᵢ): the constant to a power, and the exponents added."""
    (limits,) = expr.limits
    constant, varying = expr.function.as_independent(limits[0], as_Add=False)
    scale, exponent = varying.exp.as_independent(limits[0], as_Add=False)
    return sp.product(constant, limits) * sp.exp(scale * sp.Sum(exponent, limits))


def stacked(expr: sp.Expr, index: sp.Symbol, whole: Lookup) -> sp.MatrixExpr:
    """The column whose entry at `index` is `expr`. `whole` gives the matrix of a name."""
    if expr.is_Add:
        return total(*(stacked(term, index, whole) for term in expr.args))
    if isinstance(expr, sp.Indexed):
        return whole(expr.base.name)
    if expr.is_Mul:
        constant, rest = expr.as_independent(index, as_Add=False)
        return product(constant, stacked(rest, index, whole))
    column, entry = expr.function.as_independent(index, as_Add=False)
    matrix = whole(entry.base.name)
    matrix = matrix if entry.indices[0] == index else matrix.T
    return product(matrix, stacked(column, expr.variables[0], whole))


def inner_product(squares: sp.Sum, whole: Lookup) -> sp.Expr:
    """A sum of squares, Σaᵢ², as aᵀa."""
    column = stacked(squares.function.base, squares.variables[0], whole)
    return sp.Trace(product(sp.Transpose(column), column))
