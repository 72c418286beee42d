"""The course's derivations, worked by SymPy for symbolic n and p and confirmed by `algebra`.

A derivation in `course` makes `moves` on a `sheet`. No result is typed in: each line comes from
the one before. `to_tree` carries it to the checker, which shares nothing with SymPy.

>>> d = estimator_mean()
>>> d.result, d.verify(), d.proved
(beta, True, True)
"""

from lsqlab.symbolic.course.estimates import (
    cholesky_solution,
    least_squares_estimate,
    mean_as_minimiser,
    minimum,
    normal_equations,
    qr_solution,
    straight_line,
    sum_of_squares,
    svd_solution,
)
from lsqlab.symbolic.course.extensions import (
    generalised_least_squares,
    optimism,
    ridge,
    sandwich_variance,
)
from lsqlab.symbolic.course.geometry import (
    deletion,
    deviance,
    estimability,
    hat_matrix,
    leverage,
    recoding,
    residuals,
)
from lsqlab.symbolic.course.likelihoods import (
    deviance_distribution,
    independence,
    likelihood,
    maximum_likelihood,
)
from lsqlab.symbolic.course.sampling import (
    combination_distribution,
    deviance_mean,
    estimator_mean,
    estimator_normality,
    estimator_variance,
    gauss_markov,
    prediction_error,
    residual_variance,
)
from lsqlab.symbolic.course.submodels import (
    constrained_fit,
    extra_sum_of_squares,
    frisch_waugh_lovell,
    omitted_variable_bias,
)
from lsqlab.symbolic.derivation import Derivation, Step, StepError

__all__ = [
    "Derivation",
    "Step",
    "StepError",
    "cholesky_solution",
    "combination_distribution",
    "constrained_fit",
    "deletion",
    "deviance",
    "deviance_distribution",
    "deviance_mean",
    "estimability",
    "estimator_mean",
    "estimator_normality",
    "estimator_variance",
    "extra_sum_of_squares",
    "frisch_waugh_lovell",
    "gauss_markov",
    "generalised_least_squares",
    "hat_matrix",
    "independence",
    "least_squares_estimate",
    "leverage",
    "likelihood",
    "maximum_likelihood",
    "mean_as_minimiser",
    "minimum",
    "normal_equations",
    "omitted_variable_bias",
    "optimism",
    "prediction_error",
    "qr_solution",
    "recoding",
    "residual_variance",
    "residuals",
    "ridge",
    "sandwich_variance",
    "straight_line",
    "sum_of_squares",
    "svd_solution",
]
