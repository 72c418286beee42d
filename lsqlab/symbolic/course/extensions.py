"""Chapters 13 and 14: correlated errors, shrinkage and prediction error."""

from dataclasses import replace

import sympy as sp

from lsqlab.symbolic import moments, stationary
from lsqlab.symbolic.course.estimates import ANY_RANK
from lsqlab.symbolic.course.sampling import estimator_variance
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.moves import cancel, expand, factor
from lsqlab.symbolic.sheet import Sheet

_CORRELATED = "V: n x n, positive definite\n"


def generalised_least_squares() -> Derivation:
    """The estimate when Var(ε) = σ²V, and its variance."""
    declarations = """
    y ~ (X beta, sigma^2 V)
    betahat_G: (p + 1) vector, unknown
    S(beta) := (y - X beta)'V^-1 (y - X beta)
    """
    s = Sheet("Generalised least squares", _CORRELATED + declarations)
    stationary.minimise(s, "betahat_G", "sum of squares weighted by $V^-1$")
    estimate = stationary.solve(s, "betahat_G", "$X'V^-1 X$ is positive definite")
    s.keep()
    s.define("betahat_G", estimate)
    moments.work_out(s, "Var", "betahat_G")
    s.keep()
    return s.done()


def sandwich_variance() -> Derivation:
    """The variance of ordinary least squares when Var(ε) = σ²V."""
    derivation = estimator_variance(covariance="sigma^2 V", notation=_CORRELATED)
    return replace(derivation, title="The sandwich variance")


def ridge() -> Derivation:
    """The ridge estimate and its bias."""
    declarations = """
    betahat_lambda: (p + 1) vector, unknown
    P(beta) := (y - X beta)'(y - X beta) + lambda beta'beta
    """
    s = Sheet("Ridge regression", ANY_RANK + declarations)
    stationary.minimise(s, "betahat_lambda", "sum of squares with its penalty", "P")
    estimate = stationary.solve(s, "betahat_lambda", "The matrix is positive definite")
    s.keep()
    s.define("betahat_lambda", estimate)
    moments.work_out(s, "E", "betahat_lambda")
    s.head, s.now = s.head - s("beta"), s.now - s("beta")
    identity = "(X'X + lambda I)^-1 X'X = I - lambda (X'X + lambda I)^-1"
    s.use(f"For the bias, subtract $beta$ and use ${identity}$.", expand)
    s.keep()
    return s.done()


def optimism() -> Derivation:
    """How much worse the fit does on new responses at the same X than on its own."""
    s = Sheet("The optimism of the deviance", "ystar ~ (X beta, sigma^2 I)\nr := ystar - H y")
    s.start("r")
    s.then("Predict new responses $ystar$, at the same $X$, by the fitted values.", s.unfold("r"))
    s.start("E(r)")
    s.now = moments.model(s, moments.linearity(s, s.unfold("r")(s.now)))
    s.use("Both have mean $X beta$, and $H X = X$.", cancel)
    s.start("Var(r)")
    s.now = s.unfold("r")(s.now)
    moments.take_out_constants(s, "Var")
    s.use("$H$ is a projection: $H H' = H$.")
    reason = "With mean zero, the expected sum of squares is the trace of the variance."
    s.equation(reason, s("E(r'r)"), expand(sp.Trace(s.now)))
    s.use("Put in $tr(H) = p + 1$.", factor)
    s.head, s.now = s.head - s("E(D)"), s.now - s("E(D)")
    s.use("Subtract $E(D) = sigma^2 (n - p - 1)$.", factor)
    return s.answer()
