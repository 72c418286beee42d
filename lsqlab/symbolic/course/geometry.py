"""Chapters 3, 11 and 12: the hat matrix, the residuals, and what they depend on."""

import sympy as sp

from lsqlab.symbolic import moments
from lsqlab.symbolic.course.estimates import ANY_RANK, SQUARES
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.designs import Design, DesignSheet, over_denominator
from lsqlab.symbolic.moves import cancel, coefficient, cycle, expand, taking_out, transposes
from lsqlab.symbolic.operators import product
from lsqlab.symbolic.sheet import Sheet

PROJECTION = "$I - H$ is symmetric and idempotent, so $(I - H)'(I - H) = I - H$."


def hat_matrix(design: Design | None = None) -> Derivation:
    """H is symmetric and idempotent, leaves X alone, and has trace p + 1.

    With a `design`, the result is its hat matrix, or a typical entry if n is symbolic.
    """
    s = Sheet("The hat matrix")
    s.start("H'")
    s.then("Transpose $H = X (X'X)^-1 X'$, reversing the factors.", s.unfold("H"), transposes)
    s.then("So $H$ is symmetric.", s.fold("H"))
    s.keep()
    s.start("H H")
    s.then("Write out the square.", s.unfold("H"))
    s.then("In the middle $X'X$ meets its inverse, so $H$ is idempotent.", cancel, s.fold("H"))
    s.keep()
    s.start("H X")
    s.then("For the same reason $H$ leaves the columns of $X$ alone.", s.unfold("H"), cancel)
    s.keep()
    s.start("tr(H)")
    s.then("A trace is unchanged when its first factor is moved to the end.", s.unfold("H"), cycle)
    s.then("What is left is the trace of an identity matrix.", cancel)
    s.keep()
    return s.done() if design is None else _hat_matrix_of(DesignSheet(design, s.done()))


def _hat_matrix_of(s: DesignSheet) -> Derivation:
    inverse = s.show_gram()
    if s.name is None:
        H = over_denominator(s.numbers * inverse * s.numbers.T)
        s.state("Put its inverse between $X$ and $X'$.", "H", "=", H)
    else:
        (entry,) = s.row("i") * inverse * s.row("j").T
        s.state("Put its inverse between two rows of $X$.", "H_{ij}", "=", s.tidy(entry))
    return s.answer()


def residuals() -> Derivation:
    """e = (I − H)y, and it is orthogonal to the columns of X and to the fitted values."""
    s = Sheet("The residuals")
    s.start("e")
    s.use("The residuals are $e = y - yhat$, and the fitted values are $yhat = H y$.")
    s.then("Take out $y$.", taking_out(s("y")))
    s.keep()
    s.start("X'e")
    s.use("Use $e = (I - H) y$, and multiply out.", expand)
    s.use("Since $X'H = X'$, the residuals are orthogonal to every column of $X$.", cancel)
    s.keep()
    s.start("yhat'e")
    s.use("The fitted values combine those columns: $yhat = X betahat$.", transposes)
    s.use("So $X'e = 0$ makes them orthogonal to the residuals too.")
    s.keep()
    return s.done()


def deviance() -> Derivation:
    """D as a quadratic form in y, Pythagoras's theorem, and that no b does better."""
    s = Sheet("The deviance", SQUARES + "b: (p + 1) vector\nd := b - betahat")
    s.start("D")
    s.use("The deviance is $D = e'e$, where $e = (I - H) y$.", transposes)
    s.use(PROJECTION)
    s.keep()
    s.then("Multiply out.", expand)
    s.use("Since $y'H y = yhat'yhat$, this is Pythagoras's theorem.")
    s.keep()
    s.start("S(b)")
    s.use(
        "Take any $b$, and write $d$ for $b - betahat$. Then $y - X b = e - X d$.",
        first=s.unfold("S(b)"),
    )
    s.use("Multiply out, with $X'e = 0$, $e'e = D$ and $d'X'X d = norm(X d)^2$.", first=expand)
    s.at_least("So the deviance is the least sum of squares.", "D")
    return s.done()


def recoding() -> Derivation:
    """Another coding of the same columns has the same hat matrix."""
    declarations = "A: (p + 1) x (p + 1), invertible\nZ := X A\nH_Z := Z (Z'Z)^-1 Z'"
    s = Sheet("Recoding does not change the fit", declarations)
    s.start("H_Z")
    s.then("Write down the hat matrix of the recoded design.", s.unfold("H_Z"))
    s.use("A recoding is $Z = X A$, where $A$ is invertible.", transposes)
    s.use("Square factors leave an inverse: $(A'X'X A)^-1 = A^-1 (X'X)^-1 (A')^-1$.")
    s.then("They cancel.", cancel)
    s.then("This is the hat matrix of $X$.", s.fold("H"))
    return s.answer()


def estimability() -> Derivation:
    """At any rank, cᵀβ has an unbiased estimate if cᵀ is a combination of the rows of X."""
    s = Sheet("Estimable functions", ANY_RANK + "a: n vector\nc := X'a\nbetahat := pinv(X) y")
    s.start("X'X betahat")
    s.use("Whatever the rank of $X$, take $betahat = pinv(X) y$.")
    s.use("This solves the normal equations, because $X'X pinv(X) = X'$.")
    moments.work_out(s, "E", "c'betahat")
    s.use("Suppose that $c = X'a$ for some $a$.", transposes)
    s.use("The pseudoinverse has $X pinv(X) X = X$.")
    s.use("Go back to $X'a = c$: there is no bias.")
    return s.answer()


_LEVERAGE = "h_i := x_i'(X'X)^-1 x_i\n"


def variance_of_residuals(s: Sheet) -> None:
    """Add the steps that find Var(e)."""
    s.start("Var(e)")
    s.use("The residuals are $e = (I - H) y$.")
    moments.take_out_constants(s, "Var")
    s.use("$I - H$ is symmetric and idempotent, so $(I - H)(I - H)' = I - H$.")
    s.use("$H$ is symmetric, so $(I - H)' = I - H$.")


def leverage() -> Derivation:
    """A residual has variance σ²(1 − hᵢ), and the leverages add up to p + 1."""
    s = Sheet("Leverage", _LEVERAGE)
    variance_of_residuals(s)
    entries = {s("I_n"): sp.Integer(1), s("H"): s("h_i")}
    entry = _diagonal_entry(s.now, entries)
    s.state("Read off the diagonal, where the leverage is $h_i = H_{ii}$.", "Var(e_i)", "=", entry)
    s.keep()
    s.start("sum_{i=1}^n h_i")
    s.use("Add up the diagonal: $sum_{i=1}^n h_i = tr(H)$.", s.unfold("H"))
    s.then("Move the first factor to the end, and cancel.", cycle, cancel)
    s.keep()
    return s.done()


def _diagonal_entry(matrix: sp.Expr, entries: dict[sp.Expr, sp.Expr]) -> sp.Expr:
    """The diagonal entry of a combination of matrices whose own are `entries`."""
    parts = [_diagonal_entry(part, entries) for part in matrix.args if matrix not in entries]
    if isinstance(matrix, sp.MatAdd | sp.MatMul):
        return (sp.Add if isinstance(matrix, sp.MatAdd) else sp.Mul)(*parts)
    return entries.get(matrix, matrix)


def deletion() -> Derivation:
    """How far the estimate moves when observation i is left out."""
    declarations = "A_i := X'X - x_i x_i'\nbetahat_(i) := A_i^-1 (X'y - x_i y_i)"
    s = Sheet("Leaving out one observation", declarations)
    x, change, direction = s("x_i"), s("betahat - betahat_(i)"), s("(X'X)^-1 x_i")
    s.start(product(s("A_i"), change))
    reason = "Write $A_i$ for $X'X - x_i x_i'$. Without the row, $A_i betahat_(i) = X'y - x_i y_i$."
    s.use(reason, expand, first=expand)
    reason = "With every row, $X'X betahat = X'y$. Also $x_i'betahat = yhat_i$."
    s.use(reason, expand, first=lambda expr: expand(s.unfold("A_i")(expr)))
    s.use("What is left is a residual, since $y_i = yhat_i + e_i$.", expand)
    moved = s.now
    s.start(product(s("A_i"), direction))
    s.then("Try the same matrix on another vector.", s.unfold("A_i"), expand)
    s.use("Recognise the leverage, $x_i'(X'X)^-1 x_i = h_ii$.", cancel)
    ratio = sp.Mul(*(_multiple(side, x) ** power for side, power in ((moved, 1), (s.now, -1))))
    reason = "Both are multiples of $x_i$, and $A_i$ is invertible unless the leverage is $1$."
    s.state(reason, change, "=", product(ratio, direction))
    return s.answer()


def _multiple(expr: sp.Expr, column: sp.Expr) -> sp.Expr:
    """The number t for which `expr` is t·column."""
    return _diagonal_entry(coefficient(expr, column), {sp.Identity(column.rows): sp.Integer(1)})
