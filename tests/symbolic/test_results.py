"""Each derivation is proved, and reaches the textbook's result in the textbook's form."""

from unicodedata import normalize

import pytest
import sympy as sp

import lsqlab
from lsqlab import symbolic

RESULTS = {
    "mean_as_minimiser": "â = 1/n Σᵢ₌₁ⁿ yᵢ",
    "straight_line": "β̂₀ = ȳ - x̄ β̂₁; β̂₁ = S_xy/Sₓₓ",
    "sum_of_squares": "S(β) = yᵀy - 2βᵀXᵀy + βᵀXᵀXβ",
    "normal_equations": "XᵀXβ̂ = Xᵀy",
    "least_squares_estimate": "β̂ = (XᵀX)⁻¹Xᵀy",
    "minimum": "S(b) ≥ S(β̂)",
    "hat_matrix": "Hᵀ = H; HH = H; HX = X; tr(H) = p + 1",
    "residuals": "e = (Iₙ - H)y; Xᵀe = 0; ŷᵀe = 0",
    "deviance": "D = yᵀ(Iₙ - H)y; D = yᵀy - ŷᵀŷ; S(b) ≥ D",
    "cholesky_solution": "β̂ = R⁻¹(Rᵀ)⁻¹Xᵀy",
    "qr_solution": "β̂ = R⁻¹Qᵀy",
    "svd_solution": "β̂ = VΣ⁻¹Uᵀy",
    "estimator_mean": "E(β̂) = β",
    "estimator_variance": "Var(β̂) = σ²(XᵀX)⁻¹",
    "estimator_normality": "β̂ ~ N(β, σ²(XᵀX)⁻¹)",
    "residual_variance": "Var(e) = σ²(Iₙ - H)",
    "gauss_markov": "Var(Ay) = Var(β̂) + σ²BBᵀ; Var(Ay) ≥ Var(β̂)",
    "deviance_mean": "E(D) = σ²(n - p - 1)",
    "likelihood": "L = (2πσ²)^(-n/2) exp(-1/(2σ²) Σᵢ₌₁ⁿ (yᵢ - xᵢᵀβ)²);"
    "ℓ = -n/2 log(2πσ²) - S(β)/(2σ²)",
    "maximum_likelihood": "β̂ = (XᵀX)⁻¹Xᵀy; σ̂² = D/n",
    "deviance_distribution": "D/σ² ~ χ²ₙ₋ₚ₋₁",
    "independence": "β̂ ⫫ e; β̂ ⫫ D",
    "combination_distribution": "cᵀβ̂ ~ N(cᵀβ, σ²cᵀ(XᵀX)⁻¹c)",
    "prediction_error": "y₀ - x₀ᵀβ̂ ~ N(0, σ²(1 + x₀ᵀ(XᵀX)⁻¹x₀))",
    "constrained_fit": "β̂_C = β̂ - (XᵀX)⁻¹Cᵀ(C(XᵀX)⁻¹Cᵀ)⁻¹(Cβ̂ - d)",
    "extra_sum_of_squares": "D₀ - D = (Cβ̂ - d)ᵀ(C(XᵀX)⁻¹Cᵀ)⁻¹(Cβ̂ - d)",
    "frisch_waugh_lovell": "β̂₂ = (X₂ᵀM₁X₂)⁻¹X₂ᵀM₁y",
    "omitted_variable_bias": "E(β̂) - β = (XᵀX)⁻¹XᵀZγ",
    "recoding": "H_Z = H",
    "estimability": "E(cᵀβ̂) = cᵀβ",
    "leverage": "Var(eᵢ) = σ²(1 - hᵢ); Σᵢ₌₁ⁿ hᵢ = p + 1",
    "deletion": "β̂ - β̂₍ᵢ₎ = eᵢ/(1 - hᵢᵢ) (XᵀX)⁻¹xᵢ",
    "generalised_least_squares": "β̂_G = (XᵀV⁻¹X)⁻¹XᵀV⁻¹y; Var(β̂_G) = σ²(XᵀV⁻¹X)⁻¹",
    "sandwich_variance": "Var(β̂) = σ²(XᵀX)⁻¹XᵀVX(XᵀX)⁻¹",
    "ridge": "β̂_λ = (XᵀX + λIₚ₊₁)⁻¹Xᵀy; E(β̂_λ) - β = -λ(XᵀX + λIₚ₊₁)⁻¹β",
    "optimism": "E(rᵀr) - E(D) = 2σ²(p + 1)",
}
WEIGHTED = "(X'WX)^-1 X'W y"
ROWS = [[1, 0.5], [1, -0.1], [1, 2], [1, 3]]


def concludes(derivation, expected):
    found = ";".join(map(repr, derivation.conclusion))
    assert spelling(found) == spelling(expected)
    assert derivation.proved


def spelling(text):
    return normalize("NFD", text.replace(" ", ""))


def test_every_derivation_has_an_expected_result():
    assert set(RESULTS) == {name for name in symbolic.__all__ if name.islower()}


@pytest.mark.parametrize("name", RESULTS)
def test_result(name, derived):
    concludes(derived(name), RESULTS[name])
    assert derived(name).verify() is True
    assert isinstance(derived(name).result, sp.Basic)


def test_results_are_plain_sympy_for_symbolic_sizes(derived):
    n, p = sp.symbols("n p", integer=True, positive=True)
    X, sigma = sp.MatrixSymbol("X", n, p + 1), sp.Symbol("sigma", positive=True)
    assert derived("estimator_mean").result == sp.MatrixSymbol("beta", p + 1, 1)
    assert derived("estimator_variance").result.doit() == sigma**2 * (X.T * X).inv()
    assert derived("normal_equations").result.rhs == X.T * sp.MatrixSymbol("y", n, 1)


def test_both_forms_give_the_same_equations(derived):
    matrix = symbolic.normal_equations(form="matrix")
    assert matrix.proved
    assert matrix.result == derived("normal_equations").result
    assert derived("normal_equations").steps[0].right.has(sp.Sum)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("normal_equations", {"design": "mean"}, "β̂ = ȳ"),
        ("normal_equations", {"design": "origin"}, "β̂ = (Σᵢ₌₁ⁿ xᵢyᵢ)/(Σᵢ₌₁ⁿ xᵢ²)"),
        ("normal_equations", {"design": "line"}, "β̂ = [ȳ - (S_xy x̄)/Sₓₓ; S_xy/Sₓₓ]"),
        ("normal_equations", {"design": [[1], [2]]}, "β̂ = 1/5 [1, 2] y"),
        ("normal_equations", {"design": [[1, 0], [1, 1]]}, "β̂ = [1, 0; -1, 1] y"),
        ("hat_matrix", {"design": sp.Matrix([1, 2])}, "H = 1/5 [1, 2; 2, 4]"),
        ("estimator_variance", {"design": "mean"}, "Var(β̂) = σ²/n"),
        (
            "estimator_variance",
            {"design": "line"},
            "Var(β̂) = σ² [1/n + x̄²/Sₓₓ, -x̄/Sₓₓ; -x̄/Sₓₓ, 1/Sₓₓ]",
        ),
        ("estimator_mean", {"estimator": WEIGHTED}, "E((XᵀWX)⁻¹XᵀWy) = β"),
        ("estimator_mean", {"estimator": "2 betahat + c"}, "E(2β̂ + c) = c + 2β"),
        ("estimator_mean", {"estimator": "y'X c"}, "E(yᵀXc) = cᵀXᵀXβ"),
        ("estimator_variance", {"estimator": "yhat"}, "Var(ŷ) = σ²H"),
        ("estimator_variance", {"estimator": "y_1"}, "Var(y₁) = σ²"),
        ("estimator_variance", {"covariance": "W"}, "Var(β̂) = (XᵀX)⁻¹XᵀWX(XᵀX)⁻¹"),
        (
            "estimator_normality",
            {"estimator": WEIGHTED, "covariance": "sigma^2 W^-1"},
            "(XᵀWX)⁻¹XᵀWy ~ N(β, σ²(XᵀWX)⁻¹)",
        ),
        ("estimator_normality", {"estimator": "betahat - beta"}, "β̂ - β ~ N(0, σ²(XᵀX)⁻¹)"),
        ("estimator_normality", {"estimator": "c'betahat"}, "cᵀβ̂ ~ N(cᵀβ, σ²cᵀ(XᵀX)⁻¹c)"),
        ("estimator_normality", {"estimator": "y - y"}, "y - y ~ N(0, 0)"),
        ("residual_variance", {"covariance": "sigma^2 I + X X'"}, "Var(e) = σ²(Iₙ - H)"),
    ],
)
def test_experiment(name, arguments, expected):
    concludes(getattr(symbolic, name)(**arguments), expected)


def test_the_numeric_fit_agrees_on_exact_data():
    y = [1, 4, 2, 7]
    fit = lsqlab.fit(ROWS, y)

    def value(derivation):
        result = derivation.result
        known = {"y": sp.ImmutableMatrix(y), "sigma": sp.Integer(1)}
        return result.xreplace({s: known[s.name] for s in result.free_symbols}).doit()

    estimates = value(symbolic.normal_equations(design=ROWS))
    H = value(symbolic.hat_matrix(design=ROWS))
    variance = value(symbolic.estimator_variance(design=ROWS)) * fit.deviance / fit.df_resid
    assert list(fit.coef) == pytest.approx(list(map(float, estimates)))
    assert list(fit.leverage) == pytest.approx(list(map(float, H.diagonal())))
    assert list(fit.se**2) == pytest.approx(list(map(float, variance.diagonal())))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("normal_equations", {"form": "scalar"}, "'sum' or 'matrix'"),
        ("normal_equations", {"design": "plane"}, "'line'"),
        ("normal_equations", {"design": [[1, 2], [2, 4], [3, 6]]}, "dependent"),
        ("hat_matrix", {"design": [[1], [1, 2]]}, "equally long"),
        ("hat_matrix", {"design": [[1], [float("nan")]]}, "finite"),
        ("hat_matrix", {"design": [[1]] * 11}, "2 to 10 rows"),
        ("estimator_mean", {"estimator": "D"}, "linear in y"),
        ("estimator_mean", {"estimator": "beta"}, "depend on y"),
        ("estimator_mean", {"estimator": "(XX')^-1 y"}, "singular"),
        ("estimator_mean", {"estimator": "X y"}, "multiplied"),
        ("estimator_mean", {"estimator": 3}, "as text"),
        ("estimator_variance", {"covariance": "X'X"}, "n×n"),
        ("estimator_variance", {"covariance": "y y'"}, "constant"),
        ("estimator_variance", {"covariance": "-W"}, "semidefinite"),
        ("estimator_variance", {"covariance": "W", "design": "line"}, "usual"),
        ("estimator_normality", {"notation": "y ~ (X beta, W)"}, "normal y"),
    ],
)
def test_unusable_argument(name, arguments, message):
    with pytest.raises(lsqlab.LsqlabError, match=message):
        getattr(symbolic, name)(**arguments)
