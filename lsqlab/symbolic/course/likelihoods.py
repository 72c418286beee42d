"""Chapter 7: the normal likelihood, its maximisers, and their joint law."""

import sympy as sp

from lsqlab.symbolic import moments, stationary, sums
from lsqlab.symbolic.course.estimates import SQUARES, UNKNOWN
from lsqlab.symbolic.course.sampling import in_terms_of_errors
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.moves import derivative, expand, factor, putting, scalars_outside, transposes
from lsqlab.symbolic.operators import ChiSquared, pending
from lsqlab.symbolic.sheet import Sheet

_DENSITY = "(2 pi sigma^2)^(-1/2) exp(-(y_i - x_i'beta)^2 / (2 sigma^2))"
_LIKELIHOOD = f"{SQUARES}L := prod_{{i=1}}^n {_DENSITY}\nell := log(L)\n"


def likelihood() -> Derivation:
    """The likelihood of independent normal errors, and its logarithm."""
    s = Sheet("The likelihood", _LIKELIHOOD)
    _log_likelihood(s)
    return s.done()


def _log_likelihood(s: Sheet) -> None:
    s.start("L")
    s.then("The observations are independent, so their densities multiply.", s.unfold("L"))
    s.then("There are $n$ equal constants, and the exponents add up.", sums.multiplied)
    s.keep()
    s.use("The sum of squares appears: $sum_{i=1}^n (y_i - x_i'beta)^2 = S(beta)$.")
    logarithm = sp.expand_log(sp.log(s.now), force=True)
    s.equation("Take the logarithm of the likelihood.", s("ell"), logarithm)
    s.keep()


def maximum_likelihood() -> Derivation:
    """The likelihood is greatest at the least squares estimate β̂ and at σ̂² = D/n."""
    declarations = UNKNOWN + _LIKELIHOOD + "sigmahat^2: positive scalar, unknown"
    s = Sheet("Maximum likelihood", declarations)
    _log_likelihood(s)
    s.resume("Start from the logarithm of the likelihood.")
    ell, beta, value = s.head, s("beta"), s.now
    s.define("ell", value)
    reason = "For any $sigma$ this is greatest where $S(beta)$ is least. Differentiate by $beta$."
    s.equation(reason, pending("diff", ell, beta), derivative(s.unfold("S(beta)")(value), beta))
    s.vanish("Set the gradient to zero.", {"beta": "betahat"})
    stationary.gather(s, "betahat")
    stationary.solve(s, "betahat", "These are the normal equations. $X'X$ is invertible")
    s.keep()
    v, variance = sp.Dummy(positive=True), s("sigma^2")
    slope = derivative(value.subs(s("sigma"), sp.sqrt(v)), v)
    reason = "Now differentiate by $sigma^2$."
    s.equation(reason, pending("diff", ell, variance), slope.subs(v, variance))
    s.then("This is positive for small $sigma^2$ and negative for large.", factor)
    slope = slope.subs(s("S(beta)"), s("D"))
    (root,) = sp.solve(slope, v)
    s.define("sigmahat^2", root)
    reason = "So the maximum is where it is zero, with $S(betahat) = D$."
    s.state(reason, slope.subs(v, s("sigmahat^2")), "=", "0")
    s.state("Solve.", "sigmahat^2", "=", root)
    s.keep()
    return s.done()


def deviance_distribution() -> Derivation:
    """D/σ² has the χ² law on n − p − 1 degrees of freedom."""
    s = Sheet("The law of the deviance", "z := epsilon / sigma")
    in_terms_of_errors(s)
    scaled = putting(s("epsilon"), s("sigma z"))(s.now) / s("sigma^2")
    reason = "Divide by $sigma^2$, and write $z = epsilon / sigma$ for the standardised errors."
    s.equation(reason, s("D / sigma^2"), scalars_outside(transposes(scaled)))
    s.start("tr(I - H)")
    s.use("The rank of a projection is its trace, and $tr(H) = p + 1$.", first=expand)
    reason = "Projecting $z$ leaves that many independent standard normals, squared and added."
    s.state(reason, "D / sigma^2", "~", ChiSquared(s.now))
    return s.answer()


def independence() -> Derivation:
    """β̂ is independent of the residuals, and so of the deviance."""
    s = Sheet("The estimate and the residuals are independent")
    s.start("Cov(betahat, e)")
    s.use("Both are linear in $y$: $betahat = (X'X)^-1 X'y$ and $e = (I - H) y$.")
    moments.take_out_constants(s, "Cov")
    s.use("The columns of $X$ leave no residuals: $(I - H) X = 0$.")
    s.state(
        "Jointly normal vectors with no covariance are independent.", "betahat", "independent", "e"
    )
    s.keep()
    s.state("The deviance $D = e'e$ is a function of the residuals.", "betahat", "independent", "D")
    s.keep()
    return s.done()
