"""Chapters 1, 2 and 4: the least squares estimates, and how they are computed."""

import sympy as sp

from lsqlab.errors import LsqlabError
from lsqlab.symbolic import stationary, sums
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.designs import Design, DesignSheet, explicit, over_denominator
from lsqlab.symbolic.moves import cancel, expand, merge_transposes, transposes, within_brackets
from lsqlab.symbolic.operators import natural, pending, product
from lsqlab.symbolic.sheet import Sheet

UNKNOWN = "betahat: (p + 1) vector, unknown\n"
SQUARES = "S(beta) := (y - X beta)'(y - X beta)\n"
ANY_RANK = "X: n x (p + 1)\n"
_DOUBLE_SUM = "k: index\nS(beta) := sum_{i=1}^n (y_i - sum_{j=0}^p x_{ij} beta_j)^2\n"


def mean_as_minimiser() -> Derivation:
    """The constant that is closest to the data is their mean."""
    declarations = """
    a: scalar
    ahat: scalar, unknown
    S(a) := sum_{i=1}^n (y_i - a)^2
    """
    s = Sheet("The mean as a minimiser", declarations)
    a, squares = s("a"), s.meaning("S(a)")
    s.state("Fit the same number $a$ to every observation.", "S(a)", "=", squares)
    s.equation("Differentiate each term.", pending("diff", s("S(a)"), a), sums.partial(squares, a))
    s.then("Sum the two parts separately.", sums.split)
    curvature = pending("diff", s.head, a), s.now.diff(a)
    s.vanish("At a minimum the slope is zero.", {"a": "ahat"})
    s.state("Solve: this is the mean of the data.", "ahat", "=", sp.solve(s.head, s("ahat"))[0])
    s.keep()
    s.equation("Differentiate again.", *curvature)
    s.state("This is positive everywhere, so the one stationary point is least.", s.now, ">", "0")
    return s.done()


def straight_line() -> Derivation:
    """The slope Sxy/Sxx and the intercept, without matrices."""
    declarations = """
    betahat: 2 vector, unknown
    S := sum_{i=1}^n (y_i - beta_0 - beta_1 x_i)^2
    """
    s = DesignSheet("line", Derivation("The least squares line", ()), declarations)
    squares, equations = s.meaning("S"), []
    s.state("Add up the squared vertical distances from the line.", "S", "=", squares)
    sums_about = {
        "beta_0": "the means $xbar$ and $ybar$",
        "beta_1": "$S_xx = sum_{i=1}^n (x_i - xbar)^2$ and "
        "$S_xy = sum_{i=1}^n (x_i - xbar)(y_i - ybar)$",
    }
    for name, summaries in sums_about.items():
        rate = pending("diff", s("S"), s(name)), sums.partial(squares, s(name))
        s.equation(f"Differentiate by ${name}$.", *rate)
        s.now = s.centred(sums.split(s.now))
        reason = f"Set this to zero at the estimates, writing the sums in terms of {summaries}."
        s.vanish(reason, {"beta": "betahat"})
        equations.append(s.head)
    intercept, slope = s("betahat_0"), s("betahat_1")
    (value,) = sp.solve(equations[0], intercept)
    s.state("The first equation puts the line through the means.", intercept, "=", value)
    s.keep()
    (value,) = sp.solve(equations[1].subs(intercept, value), slope)
    s.state("Put this into the second, and divide by $S_xx$ if it is not zero.", slope, "=", value)
    s.keep()
    return s.done()


def sum_of_squares() -> Derivation:
    """The sum of squares, from a double sum to a quadratic in β."""
    s = Sheet("The sum of squares in matrix form", ANY_RANK + _DOUBLE_SUM)
    s.start("S(beta)")
    s.then("Add up the squared differences between $y_i$ and its mean.", s.unfold("S(beta)"))
    reason = "Each bracket is an entry of one vector, and the sum is that vector's squared length."
    s.then(reason, lambda squares: sums.inner_product(squares, s))
    stationary.multiply_out(s)
    return s.answer()


def normal_equations(form: str = "sum", design: Design | None = None) -> Derivation:
    """XᵀXβ̂ = Xᵀy for X of any rank, from the double ``"sum"`` or in ``"matrix"`` form.

    With a `design`, its own equations follow, and the result is their solution.

    >>> normal_equations().result
    Eq(X.T*X*betahat, X.T*y)
    """
    if form == "matrix":
        s = Sheet("The normal equations, in matrix form", ANY_RANK + UNKNOWN + SQUARES)
        stationary.minimise(s, "betahat")
    elif form == "sum":
        s = Sheet("The normal equations", ANY_RANK + UNKNOWN + _DOUBLE_SUM)
        _by_the_double_sum(s)
    else:
        raise LsqlabError("The form of the normal equations is 'sum' or 'matrix'.")
    s.keep()
    return s.done() if design is None else _solved_for(DesignSheet(design, s.done()))


def _by_the_double_sum(s: Sheet) -> None:
    squares, beta_k = s.meaning("S(beta)"), s("beta_k")
    s.state("Start from the sum of squares.", "S(beta)", "=", squares)
    (inner,) = squares.function.atoms(sp.Sum)
    reason = "Take any $k$ from $0$ to $p$. Only one inner term contains $beta_k$."
    s.equation(reason, pending("diff", inner, beta_k), sums.partial(inner, beta_k))
    reason = "Differentiate each square by the chain rule."
    s.equation(reason, pending("diff", s("S(beta)"), beta_k), sums.partial(squares, beta_k))
    reason = "At a minimum $betahat$ all of these $p + 1$ derivatives are zero."
    s.vanish(reason, {"beta": "betahat"}, pending("diff", s("S(beta)"), s("beta")))
    column = sums.stacked(s.head, beta_k.indices[0], s)
    s.equation(
        "Stack them: the equation for $k$ is row $k$ of one vector equation.", column, s("0_{p+1}")
    )
    stationary.gather(s, "betahat")


def _solved_for(s: DesignSheet) -> Derivation:
    inverse = s.show_gram()
    if s.name is None:
        weights = over_denominator(inverse * s.numbers.T)
        s.state("Multiply $X'y$ by its inverse.", "betahat", "=", natural(product(weights, s("y"))))
        return s.answer()
    s.state("Multiply out the right side too.", "X'y", "=", explicit(s.moments()))
    estimates = (inverse * s.moments().applyfunc(s.centred)).applyfunc(s.tidy)
    where = ", where $S_xy = sum_{i=1}^n (x_i - xbar)(y_i - ybar)$" if s.name == "line" else ""
    s.state(f"Solve{where}.", "betahat", "=", explicit(estimates))
    return s.answer()


def least_squares_estimate() -> Derivation:
    """β̂ = (XᵀX)⁻¹Xᵀy, when the columns of X are independent."""
    s = Sheet("The least squares estimate", UNKNOWN + SQUARES)
    stationary.minimise(s, "betahat")
    stationary.solve(s, "betahat", "The columns of $X$ are independent")
    return s.answer()


def minimum() -> Derivation:
    """Any solution of the normal equations makes the sum of squares least, whatever the rank."""
    declarations = "b: (p + 1) vector\ne := y - X betahat\nd := b - betahat"
    s = Sheet("The solution is the minimum", ANY_RANK + UNKNOWN + SQUARES + declarations)
    s.assume("X'X betahat", "X'y")
    s.start("S(b)")
    s.then("Let $betahat$ solve the normal equations, and take any $b$.", s.unfold("S(b)"))
    reason = "Measure from the solution, with $e = y - X betahat$ and $d = b - betahat$."
    s.then(reason, s.in_terms_of("e", "y"), s.in_terms_of("d", "b"), within_brackets)
    s.then("Multiply out. The two cross terms are equal scalars.", expand, merge_transposes)
    s.use("The normal equations say that $X'e = 0$.")
    s.use("Recognise $e'e = S(betahat)$ and $d'X'X d = norm(X d)^2$.")
    s.at_least("A squared length is never negative.", "S(betahat)")
    return s.done()


_FACTORS = """
Q: n x (p + 1), orthonormal
R: (p + 1) x (p + 1), upper triangular, invertible
X := Q R
"""


def _estimate(title: str, declarations: str) -> Sheet:
    s = Sheet(title, declarations)
    s.start("betahat")
    s.then("Start from the solution of the normal equations.", s.unfold("betahat"))
    return s


def cholesky_solution() -> Derivation:
    """β̂ by two triangular systems, where XᵀX = RᵀR."""
    s = _estimate("Least squares by Cholesky's method", _FACTORS)
    s.use("Factorise $X'X = R'R$, where $R$ is upper triangular.")
    s.then("$R$ is square, so the inverse splits into two triangular solves.", cancel)
    return s.answer()


def qr_solution() -> Derivation:
    """β̂ = R⁻¹Qᵀy, where X = QR."""
    s = _estimate("Least squares by the QR factorisation", _FACTORS)
    s.use("Factorise $X = Q R$, where $R$ is upper triangular.", transposes)
    s.use("The columns of $Q$ are orthonormal: $Q'Q = I$.")
    s.then("$R$ is square, so the inverse splits, and $R'$ cancels.", cancel)
    return s.answer()


def svd_solution() -> Derivation:
    """β̂ = VΣ⁻¹Uᵀy, where X = UΣVᵀ."""
    declarations = """
    U: n x (p + 1), orthonormal
    Sigma: (p + 1) x (p + 1), diagonal, positive definite
    V: (p + 1) x (p + 1), orthonormal
    X := U Sigma V'
    """
    s = _estimate("Least squares by the singular value decomposition", declarations)
    s.use("Factorise $X = U Sigma V'$, where $Sigma$ is diagonal.", transposes)
    s.use("The columns of $U$ are orthonormal: $U'U = I$.")
    s.then("The factors are square, so the inverse splits and cancels.", cancel)
    s.use("$V$ is orthogonal: $(V')^-1 = V$.")
    return s.answer()
