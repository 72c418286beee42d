"""Means, variances and covariances of whatever is linear in the model's random vectors."""

from contextlib import suppress

import sympy as sp

from lsqlab.algebra import build
from lsqlab.algebra.proving import Unprovable
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import random_names
from lsqlab.errors import LsqlabError
from lsqlab.symbolic.moves import cancel, coefficient, everywhere, expand, flat, transposed
from lsqlab.symbolic.operators import (
    Pending,
    as_matrix,
    factors_of,
    is_matrix,
    natural,
    pending,
    product,
    terms_of,
    total,
    zero_like,
)
from lsqlab.symbolic.sheet import Sheet

_RULES = {
    "E": "Take the constants out of the mean.",
    "Var": "A constant matrix comes out of a variance on the left, and transposed on the right.",
    "Cov": "The constant matrices come out of the covariance, the second one transposed.",
}


def sources(s: Sheet, expr: sp.Expr) -> list[sp.Expr]:
    """The random vectors and scalars on which `expr` depends."""
    return list(map(s.vocabulary.leaf, random_names(s.vocabulary.tree(expr))))


def opened(s: Sheet, expr: sp.Expr) -> sp.Expr:
    """`expr` with every random name that has a definition written out."""
    names = expr.free_symbols & s.vocabulary.leaves.keys()
    changed = flat(expr.xreplace({name: s.meaning(name) for name in names if sources(s, name)}))
    return expr if changed == expr else opened(s, changed)


def in_terms_of_y(s: Sheet, expr: sp.Expr) -> sp.Expr:
    """A linear estimator as b + Ay. If it is not written so, A is found as its derivative."""
    written = opened(s, expr)
    if _is_linear(s, expand(as_matrix(written))):
        return written
    node, y = s.vocabulary.tree(expr), s.vocabulary.tree(s("y"))
    with suppress(Unprovable):
        if node.shape.cols == ONE:
            A = as_matrix(s.reduced(build.transpose(build.diff(node, y))))
            b = as_matrix(s.reduced(build.at(node, y, build.zero(y.shape))))
            if not sources(s, A) and not sources(s, b):
                return flat(natural(total(b, product(A, s("y")))))
    raise LsqlabError(
        "The estimator must be a scalar or a column that is linear in y, such as (X'WX)^-1 X'W y."
    )


def linear_parts(s: Sheet, expr: sp.Expr) -> tuple[sp.Expr, dict[sp.Expr, sp.Expr]]:
    """`expr` as b + A₁z₁ + A₂z₂ + …: the constant b, and the matrix A of each random z."""
    matrix = flat(as_matrix(expr))
    if not _is_linear(s, matrix):
        matrix = expand(matrix)
    constants = (term for term in terms_of(matrix) if not sources(s, term))
    return total(zero_like(matrix), *constants), {
        z: coefficient(matrix, z) if is_matrix(z) else cancel(matrix.diff(z))
        for z in sources(s, matrix)
    }


def _is_linear(s: Sheet, matrix: sp.Expr) -> bool:
    random = sources(s, matrix)
    return matrix.cols == 1 and all(_is_plain(s, term, random) for term in terms_of(matrix))


def _is_plain(s: Sheet, term: sp.Expr, random: list[sp.Expr]) -> bool:
    """Whether a term is constant, or a constant times a random vector or scalar."""
    scalar, run = factors_of(term)
    found = [part for part in (*sp.Mul.make_args(scalar), *run) if sources(s, part)]
    last = (*sp.Mul.make_args(scalar), run[-1])
    return not found or (len(found) == 1 and found[0] in random and found[0] in last)


def linearity(s: Sheet, expr: sp.Expr) -> sp.Expr:
    """Take the constants out of every mean, variance and covariance."""

    def worked(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, Pending):
            return part
        constant, first = linear_parts(s, part.operands[0])
        if part.op == "E":
            means = (product(A, as_matrix(pending("E", z))) for z, A in first.items())
            return total(constant, *means)
        second = linear_parts(s, part.operands[-1])[1]
        terms = (
            product(A, as_matrix(pending("Var", z)), transposed(second[z]))
            for z, A in first.items()
            if z in second
        )
        return total(sp.ZeroMatrix(*part.shape), *terms)

    return everywhere(expr, worked)


def model(s: Sheet, expr: sp.Expr) -> sp.Expr:
    """Put in the mean and variance that the model gives to each random name."""

    def known(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, Pending):
            return part
        law = s.vocabulary.tree(part.operands[0]).data.law
        return flat(as_matrix(s.vocabulary.sympy(law.mean if part.op == "E" else law.variance)))

    return everywhere(expr, known)


def take_out_constants(s: Sheet, op: str) -> None:
    """Add the two steps from a moment of something linear to its value under the model."""
    independent = op != "E" and len(random_names(s.vocabulary.tree(s.now))) > 1
    reason = "The terms are independent. " * independent + _RULES[op]
    s.then(reason, lambda expr: linearity(s, expr))
    s.then(f"Put in the model's {'mean' if op == 'E' else 'variance'}.", lambda e: model(s, e))


def work_out(s: Sheet, op: str, estimator: str | sp.Expr) -> sp.Expr:
    """Add the steps that find ``E`` or ``Var`` of a linear estimator, and return its value."""
    s.start(pending(op, s(estimator)))
    s.then(
        "Write the estimator in terms of $y$.",
        lambda _: pending(op, in_terms_of_y(s, s(estimator))),
    )
    take_out_constants(s, op)
    s.then("Cancel each matrix that stands next to its inverse.", cancel)
    return s.now
