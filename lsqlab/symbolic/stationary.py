"""The steps that every minimisation shares: differentiate, set to zero, solve."""

import sympy as sp

from lsqlab.symbolic.moves import cancel, derivative, expand, merge_transposes, separated, solution
from lsqlab.symbolic.operators import pending
from lsqlab.symbolic.sheet import Sheet


def multiply_out(s: Sheet) -> None:
    """Expand the quadratic form that the chain has reached."""
    s.then("Multiply out the brackets.", expand)
    s.then("A scalar is its own transpose, so the cross terms are equal.", merge_transposes)


def differentiate(s: Sheet, variable: str) -> None:
    """Start a chain for the gradient of what the last one found."""
    by = s(variable)
    reason = f"Differentiate each term by ${variable}$."
    s.equation(reason, pending("diff", s.head, by), cancel(s.symmetric(derivative(s.now, by))))


def gather(s: Sheet, unknown: str) -> None:
    """Rearrange the last equation as a linear system."""
    reason = f"Keep the terms in ${unknown}$ on the left, and move the rest to the right."
    s.equation(reason, *separated(s.head - s.now, s(unknown)))


def solve(s: Sheet, unknown: str, why: str) -> sp.Expr:
    """Solve the last equation, a linear system whose matrix is invertible because of `why`."""
    s.equation(f"{why}, so multiply by the inverse.", s(unknown), solution(s.head, s.now))
    return s.now


def minimise(s: Sheet, unknown: str, kind: str = "sum of squares", name: str = "S") -> None:
    """From the quadratic `name`(β) to the linear system for the point at which it is stationary."""
    s.start(f"{name}(beta)")
    s.then(f"Start from the {kind}.", s.unfold(f"{name}(beta)"))
    s.then("Multiply out. The two cross terms are equal scalars.", expand, merge_transposes)
    differentiate(s, "beta")
    s.vanish(f"At a minimum ${unknown}$ the gradient is zero.", {"beta": unknown})
    gather(s, unknown)
