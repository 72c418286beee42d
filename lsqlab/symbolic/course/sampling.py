"""Chapters 5, 6 and 8: how the estimates vary from sample to sample."""

import sympy as sp

from lsqlab.algebra import build
from lsqlab.algebra.judging import judge
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import read
from lsqlab.algebra.size import Shape
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, random_names
from lsqlab.errors import LsqlabError
from lsqlab.symbolic import moments
from lsqlab.symbolic.course.geometry import PROJECTION, variance_of_residuals
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.designs import Design, DesignSheet, over_denominator
from lsqlab.symbolic.moves import (
    cancel,
    coefficient,
    common_factor,
    cycle,
    derivative,
    expand,
    factor,
    flat,
    putting,
    scalars_outside,
    taking_out,
    transposed,
    transposes,
)
from lsqlab.symbolic.operators import (
    Normal,
    as_matrix,
    factors_of,
    is_matrix,
    natural,
    pending,
    product,
    zero_like,
)
from lsqlab.symbolic.sheet import Sheet

_RULES = "Simplify, by the checker's rules."


def _model(title: str, notation: str, covariance: str | None = None, law: str = "") -> Sheet:
    """A sheet on which the errors have the given `covariance`, and are normal if `law` is N."""
    s = Sheet(title, notation, Notation.parse(f"y ~ {law}(X beta, sigma^2 I)"))
    if covariance is None:
        return s
    names, y = s.vocabulary.notation, s.vocabulary.tree(s("y"))
    square = Shape(y.shape.rows, y.shape.rows)
    node = _argument(s, "covariance", covariance, square)
    if node.shape != square or random_names(node) or y.data.law is None:
        raise LsqlabError("The covariance must be a constant n×n matrix, such as sigma^2 W^-1.")
    claims = Claim(node, "=", build.transpose(node)), Claim(node, ">=", build.zero(square))
    if any(judge(claim, names).status == "incorrect" for claim in claims):
        raise LsqlabError("A covariance must be symmetric and positive semidefinite.")
    return Sheet(title, f"y ~ {law}({latex(y.data.law.mean)}, {latex(node)})", names)


def _argument(s: Sheet, name: str, text: str, like: Shape | None = None) -> Node:
    """A formula from the user, which must be readable and have a value."""
    if not isinstance(text, str):
        raise LsqlabError(f"Give the {name} as text, in the way that an answer is typed.")
    node = read(text, s.vocabulary.notation, like)
    verdict = judge(Claim(node, "none", node), s.vocabulary.notation)
    if verdict.status == "incorrect":
        raise LsqlabError(f"The {name} cannot be used. {verdict.message}")
    return node


def _estimator(s: Sheet, text: str) -> sp.Expr:
    """The user's estimator, which must be linear in y."""
    statistic = flat(s.vocabulary.sympy(_argument(s, "estimator", text)))
    if s("y") not in moments.sources(s, moments.in_terms_of_y(s, statistic)):
        raise LsqlabError("The estimator must depend on y.")
    return statistic


def estimator_mean(estimator: str = "betahat", notation: str = "") -> Derivation:
    """E(β̂) = β, or the mean of another `estimator` that is linear in y.

    `notation` declares any further names that the estimator uses.

    >>> estimator_mean().result
    beta
    """
    s = _model("The mean of the estimator", notation)
    moments.work_out(s, "E", _estimator(s, estimator))
    s.then(_RULES, s.by_rules)
    return s.answer()


def estimator_variance(
    estimator: str = "betahat",
    covariance: str | None = None,
    design: Design | None = None,
    notation: str = "",
) -> Derivation:
    """Var(β̂) = σ²(XᵀX)⁻¹, or that of another `estimator`, or under another `covariance` of ε.

    With a `design`, the result is the variance of β̂ for that X.

    >>> estimator_variance().result
    sigma**2*(X.T*X)**(-1)
    """
    if design is not None and (estimator != "betahat" or covariance or notation):
        raise LsqlabError("A design goes with the usual estimator, covariance and notation.")
    s = _model("The variance of the estimator", notation, covariance)
    moments.work_out(s, "Var", _estimator(s, estimator))
    s.then(_RULES, s.by_rules)
    if design is None:
        return s.answer()
    concrete = DesignSheet(design, s.done())
    scale, inverse = concrete(latex(s.vocabulary.tree(factors_of(s.now)[0]))), concrete.show_gram()
    concrete.state("Invert it.", "Var(betahat)", "=", over_denominator(inverse, scale))
    return concrete.answer()


def estimator_normality(
    estimator: str = "betahat", covariance: str | None = None, notation: str = ""
) -> Derivation:
    """The law of β̂, or of another linear `estimator`, from its moment generating function."""
    s = _model("The estimator is normal", notation, covariance, "N")
    statistic, y, tree = _estimator(s, estimator), s("y"), s.vocabulary.tree
    constant, parts = moments.linear_parts(s, moments.in_terms_of_y(s, statistic))
    if list(parts) != [y] or not tree(y).data.law.normal:
        raise LsqlabError("The estimator must depend on a normal y, and on nothing else random.")
    t = s.new_name(tree(statistic).shape)
    u = s.new_name(tree(y).shape, weights := product(transposed(parts[y]), as_matrix(t)))
    reason = f"Fix any ${t}$. The estimator is linear in $y$, so its product with ${t}$ is too."
    s.equation(f"{reason} Call the weights ${u}$.", u, weights)

    def dot(a: sp.Expr, b: sp.Expr) -> sp.Expr:
        return scalars_outside(flat(natural(product(transposed(as_matrix(a)), as_matrix(b)))))

    shift = dot(t, constant)
    s.start(pending("E", sp.exp(dot(t, statistic))))
    reason = f"The moment generating function at ${t}$ comes from that of $y$ at ${u}$."
    s.then(reason, lambda _: pending("E", sp.exp(shift + dot(u, y))))
    mean, variance = (moments.model(s, pending(op, y)) for op in ("E", "Var"))
    reason = "As $y$ is normal, take the exponent's mean plus half its variance."
    s.then(reason, lambda _: sp.exp(shift + dot(u, mean) + dot(u, product(variance, u)) / 2))
    s.then(f"Put ${u}$ back, and cancel.", putting(u, weights), cancel)
    gradient = cancel(s.symmetric(derivative(sp.expand_log(sp.log(s.now), force=True), t)))
    at_zero = cancel(putting(t, zero_like(t))(gradient))
    spread = coefficient(gradient, t) if is_matrix(t) else gradient.diff(t)
    reason = "This is the generating function of a normal law, and it determines the law."
    s.state(
        reason,
        statistic,
        "~",
        Normal(s.by_rules(at_zero), s.by_rules(common_factor(cancel(spread)))),
    )
    return s.answer()


def residual_variance(covariance: str | None = None, notation: str = "") -> Derivation:
    """Var(e) = σ²(I − H), or what it is under another `covariance` of ε."""
    s = _model("The variance of the residuals", notation, covariance)
    variance_of_residuals(s)
    s.then(_RULES, s.by_rules)
    return s.answer()


def gauss_markov() -> Derivation:
    """No linear unbiased estimator has a smaller variance than β̂. Normality is not used."""
    declarations = """
    y ~ (X beta, sigma^2 I)
    A: (p + 1) x n
    assume A X = I
    B := A - (X'X)^-1 X'
    """
    s = Sheet("The Gauss-Markov theorem", declarations)
    s.start("B X")
    reason = "Let $A y$ be linear and unbiased, and set $B = A - (X'X)^-1 X'$."
    s.use(reason, expand)
    s.use("To be unbiased for every $beta$ it needs $A X = I$.", cancel)
    moments.work_out(s, "Var", "A y")
    s.then("Write $A$ in terms of $B$, and multiply out.", s.in_terms_of("B", "A"), expand)
    s.use("The cross terms vanish, since $B X = 0$.")
    s.use("Recognise $sigma^2 (X'X)^-1 = Var(betahat)$.")
    s.keep()
    s.at_least("Every matrix $B B'$ is positive semidefinite.", "Var(betahat)")
    return s.done()


def in_terms_of_errors(s: Sheet) -> None:
    """Add the steps that write the deviance as a quadratic form in ε."""
    s.start("e")
    s.use("The residuals are $e = (I - H) y$, and the model is $y = X beta + epsilon$.")
    s.use("Since $H X = X$, the mean drops out.", cancel, taking_out(s("epsilon")), first=expand)
    s.start("D")
    s.use("So $D = e'e$, with $e = (I - H) epsilon$.", transposes)
    s.use(PROJECTION)


def deviance_mean() -> Derivation:
    """E(D) = σ²(n − p − 1), so that s² is unbiased. Normality is not used."""
    s = Sheet("The mean of the deviance", "y ~ (X beta, sigma^2 I)")
    in_terms_of_errors(s)
    form = cycle(s.now)
    s.start("E(D)")
    reason = "A scalar is its own trace, whose first factor may be moved to the end."
    s.then(reason, lambda _: pending("E", form))
    s.now = putting(s("epsilon epsilon'"), s("E(epsilon epsilon')"))(form)
    s.use("Take the mean inside the trace, where $E(epsilon epsilon') = sigma^2 I$.")
    s.use("A trace is linear, and $tr(H) = p + 1$.", factor, first=expand)
    return s.answer()


def combination_distribution() -> Derivation:
    """The law of cᵀβ̂, from which an interval for cᵀβ follows."""
    s = Sheet("A combination of the coefficients")
    _normal_law(s, "c'betahat")
    return s.answer()


def prediction_error() -> Derivation:
    """The law of the error made in predicting a new response y₀ at x₀."""
    s = Sheet("The error of a prediction", "x_0: (p + 1) vector\ny_0 ~ N(x_0'beta, sigma^2)")
    _normal_law(s, "y_0 - x_0'betahat")
    return s.answer()


def _normal_law(s: Sheet, statistic: str) -> None:
    mean = moments.work_out(s, "E", statistic)
    moments.work_out(s, "Var", statistic)
    s.then("Take out the common factor.", sp.factor_terms)
    s.state(
        "Whatever is linear in normal variables is normal.", statistic, "~", Normal(mean, s.now)
    )
