"""Chapters 9 and 10: fits under a constraint, and fits to part of the design."""

from lsqlab.symbolic import moments, stationary
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.moves import cancel, derivative, expand, putting, transposes
from lsqlab.symbolic.operators import pending, product, terms_of, total
from lsqlab.symbolic.sheet import Sheet

_CONSTRAINT = """
sizes q
q <= p + 1
C: q x (p + 1), full row rank
d: q vector
betahat_C: (p + 1) vector, unknown
m: q vector, unknown
L(beta) := (y - X beta)'(y - X beta) + 2 m'(C beta - d)
"""


def constrained_fit() -> Derivation:
    """Least squares subject to Cβ = d, by Lagrange's multipliers."""
    s = Sheet("Least squares under a constraint", _CONSTRAINT)
    _by_lagrange(s)
    return s.answer()


def _by_lagrange(s: Sheet) -> None:
    s.assume("C betahat_C", "d")
    s.start("L(beta)")
    s.then("Add the constraint to the sum of squares, with multipliers $m$.", s.unfold("L(beta)"))
    stationary.differentiate(s, "beta")
    s.vanish("At the constrained minimum the gradient is zero.", {"beta": "betahat_C"})
    stationary.gather(s, "betahat_C")
    stationary.solve(s, "betahat_C", "The columns of $X$ are independent")
    s.then("Recognise the estimate without the constraint.", expand, s.fold("betahat"))
    estimate = s.now
    s.equation("This must satisfy $C betahat_C = d$.", expand(product(s("C"), estimate)), s("d"))
    stationary.gather(s, "m")
    multipliers = stationary.solve(s, "m", "The rows of $C$ are independent")
    s.equation("Put the multipliers back.", s("betahat_C"), putting(s("m"), multipliers)(estimate))


def extra_sum_of_squares() -> Derivation:
    """How much the deviance rises when Cβ = d is imposed."""
    declarations = """
    D_0 := (y - X betahat_C)'(y - X betahat_C)
    delta := betahat_C - betahat
    """
    s = Sheet("The extra sum of squares", _CONSTRAINT + declarations)
    _by_lagrange(s)
    s.resume("Start from the estimate under the constraint.")
    shift = total(*(term for term in terms_of(s.now) if term != s("betahat")))
    s.start("D_0")
    reason = "Write $delta$ for $betahat_C - betahat$. Then $y - X betahat_C = e - X delta$."
    s.use(reason, first=s.unfold("D_0"))
    s.use("Multiply out, with $X'e = 0$ and $e'e = D$.", first=expand)
    s.head, s.now = s.head - s("D"), s.now - s("D")
    s.now = transposes(putting(s("delta"), shift)(s.now))
    regroup = putting(s("betahat'C' - d'"), s("(C betahat - d)'"))
    s.then("Put in $delta$. Each matrix that meets its inverse cancels.", cancel, regroup)
    return s.answer()


def frisch_waugh_lovell() -> Derivation:
    """The coefficients of X₂ are found by first taking X₁ out of it and of y."""
    declarations = """
    sizes q, r
    n > q + r
    X_1: n x q, full rank
    X_2: n x r, full rank
    beta_1: q vector
    beta_2: r vector
    betahat_1: q vector, unknown
    betahat_2: r vector, unknown
    S := (y - X_1 beta_1 - X_2 beta_2)'(y - X_1 beta_1 - X_2 beta_2)
    M_1 := I - X_1 (X_1'X_1)^-1 X_1'
    """
    s = Sheet("The Frisch-Waugh-Lovell theorem", declarations)
    squares, estimates = s.meaning("S"), {"beta_1": "betahat_1", "beta_2": "betahat_2"}
    s.state("Split the design into two blocks of columns.", "S", "=", squares)

    def normal_equations(name: str) -> None:
        s.head, s.now = pending("diff", s("S"), s(name)), derivative(squares, s(name))
        s.vanish(f"At the minimum the gradient by ${name}$ is zero.", estimates)

    normal_equations("beta_1")
    stationary.gather(s, "betahat_1")
    first = stationary.solve(s, "betahat_1", "The columns of $X_1$ are independent")
    normal_equations("beta_2")
    removed = putting(s("X_1 (X_1'X_1)^-1 X_1'"), s("I - M_1"))
    second = expand(removed(expand(putting(s("betahat_1"), first)(s.head))))
    s.equation("Put in $betahat_1$, and write $M_1 = I - X_1 (X_1'X_1)^-1 X_1'$.", second, s.now)
    stationary.gather(s, "betahat_2")
    stationary.solve(s, "betahat_2", "The columns of the whole design are independent")
    return s.answer()


def omitted_variable_bias() -> Derivation:
    """The bias of β̂ when the mean also holds Zγ."""
    declarations = "sizes q\nZ: n x q\ngamma: q vector\ny ~ (X beta + Z gamma, sigma^2 I)"
    s = Sheet("The bias from omitted variables", declarations)
    s.start("E(betahat)")
    s.use("Fit $X$ alone, so that $betahat = (X'X)^-1 X'y$, though the mean also holds $Z gamma$.")
    moments.take_out_constants(s, "E")
    s.then("Multiply out, and cancel.", expand)
    s.state("The bias is what is left over.", s.head - s("beta"), "=", cancel(s.now - s("beta")))
    return s.answer()
