"""Expressions: every spelling in a family has one value, and a fault is named and placed."""

import json

import pytest

from lsqlab.algebra.errors import LimitError, ReadError, ShapeError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import DEFAULT, read
from lsqlab.algebra.refuting import refute
from lsqlab.algebra.statement import Claim

SPELLINGS = {
    "betahat": r"""
inv(X'*X)*X'*y
(X'*X)\(X'*y)
X\y
(X^T X)^(-1) X^T y
(X^tX)^-1X^ty
(XtX)^-1 Xty
(XTX)^-1 XTy
(X^TX)^{-1} X^T\mathbf{y}
\left(\mathbf{X}^{\prime}\mathbf{X}\right)^{-1}\mathbf{X}^{\prime}\mathbf{y}
({\bf X}^{\rm T}{\bf X})^{-1}{\bf X}^{\rm T}{\bf y}
\bigl(X^\intercal X\bigr)^{-1}X^\intercal y
\Big[ X^\mathsf{T} X \Big]^{-1} X^\mathsf T y
(X^{\text{T}}X)^{-1}X^{\text T}y
\[ \hat{\bm{\beta}} = (X^{\top}X)^{-1}X^{\top}Y. \]
$$\boldsymbol{\hat{\beta}}$$
\begin{equation} \hat\beta \end{equation}
beta_hat
beta hat
beta-hat
hat(beta)
\hat \beta
βˆ
β ̂
b = (X'X)^-1X'y
beta.hat <- solve(t(X) %*% X) %*% t(X) %*% y
beta_hat<-solve(t(X)%*%X,t(X)%*%y)
np.linalg.lstsq(X, y, rcond=None)[0]
np.linalg.pinv(X) @ y
np.linalg.pinv(X.T@X)@X.T@y
inv(X.T @ X) @ (y @ X)
np.matmul(np.linalg.inv(np.matmul(X.T, X)), np.matmul(np.transpose(X), y))
np.linalg.multi_dot([np.linalg.inv(X.T @ X), X.T, y])
np.linalg.matrix_power(X.T @ X, -1) @ X.T @ y
numpy.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)
chol2inv(chol(crossprod(X))) %*% crossprod(X, y)
qr.solve(X, y)
MASS::ginv(X) %*% y
(X^⊤X)^{−1}X^⊤y
(𝐗ᵀ𝐗)⁻¹𝐗ᵀ𝐲
（XᵀX）⁻¹Xᵀy
(X^T X)^(−1) X^T y
〖(X^T X)〗^(-1) X^T y
(XᵀX)⁻¹·Xᵀ·y
(X'X)^-1 × X' × y
(X'X)**-1 X'y
(X'X)^-1.X'.y
(X^{T}X)^{-T}X^Ty
transpose(y' X inverse(X'X))
X^+y
X^{\dagger}y
X⁺y
(\sum_{i=1}^n x_ix_i^T)^{-1}\sum_{i=1}^n x_iy_i
(∑ᵢ xᵢxᵢᵀ)⁻¹ ∑ᵢ xᵢyᵢ
(Σ x_i x_i')^-1 (Σ x_i y_i)
\left(\frac1n X^TX\right)^{-1}\frac{1}{n}X^Ty
(X'X/n)^-1 X'y/n
(X`X)^-1 X`y
`(X'X)^-1 X'y`
(X^TX)^{-1}X^T~y
(X^TX)^{\!-1}\!X^{\!\top}\!y
(X^TX)^{-1}X^T\,y;
(X'X)^{- 1}X'y
(X ' X) ^ -1 X ' y
(X^T\cdot X)^{-1}\cdot X^T\cdot y
(X{}^TX)^{-1}X^Ty
\mathrm{inv}(X^TX)X^Ty
({X^T}X)^{-1}{X^T}y
\mathbf{(X^TX)^{-1}X^Ty}
\mathbf{(X'X)}^{-1}\mathbf{X'y}
(X**T X)**(-1) X**T y
(XᵀX)ˉ¹Xᵀy
(XᵀX)-¹Xᵀy
""",
    "D": r"""
e·e
e \cdot e
<e, e>
⟨e, e⟩
\langle e, e\rangle
||e||^2
||e||_2^2
‖e‖₂²
|e|^2
\left\| y-\hat{y} \right\|^2_2
\Vert e\Vert^2
\norm{e}^2
norm(e)^2
norm(e, 2)^2
norm(e, "2")^2
norm(e, type="2")^2
np.linalg.norm(e, ord=2)**2
e @ e
e.T @ e
e.dot(e)
np.dot(e, e)
np.inner(e,e)
(e**2).sum()
(e*e).sum()
np.sum(np.square(e))
sum(e*e)
sum((y - yhat)^2)
sum((y - X @ beta_hat)**2)
sum(e[i]**2 for i in range(n))
sum([e[i]**2 for i in range(len(e))])
sum(e[i]^2, i=1..n)
sum_{i=1}^{n} e_i^2
sum_(i=1)^n e_i^2
sum_i=1^n e_i^2
sum(i=1 to n) e_i^2
sum_{i=1..n} e_i^2
sum(y_i - yhat_i)^2
sum (y_i - y_hat_i)^2
\sum\limits_{m=1}^n e_m^2
\sum_{k=1}^n e_k^2
\sum_{t=1}^n e_t^2
\sum^n_{i=1} e^2_i
\sum_{1\le i\le n} e_i^2
\sum_{i=1}^ne_i^2
\sum_i\sum_j y_i(\delta_{ij}-h_{ij})y_j
\sum_{i,j} y_i(I-H)_{ij}y_j
\sum_{i=1}^n (y_i - \sum_{j=0}^p x_{ij}\hat\beta_j)^2
\sum_{i=1}^n (y_i - \sum_{j=1}^k x_{ij}\hat\beta_j)^2
∑ᵢ₌₁ⁿ eᵢ²
∑_(i=1)^n▒(y_i−ŷ_i )^2
Σ(yᵢ − ŷᵢ)²
Σeᵢ²
e_1^2 + e_2^2 + ... + e_n^2
e_1^2 + \cdots + e_n^2
y @ (np.eye(n) - H) @ y
y.T @ (np.identity(len(y)) - H) @ y
y.T @ (np.eye(X.shape[0]) - H) @ y
float(e.T @ e)
(e.T @ e).item()
(e.T @ e)[0, 0]
drop(crossprod(e))
as.numeric(t(e) %*% e)
t(y) %*% (diag(nrow(X)) - H) %*% y
t(y) %*% (diag(1, n) - H) %*% y
n*mean(e^2)
n * np.mean(e**2)
\operatorname{tr}(ee^T)
\mathrm{tr}\{ee'\}
\text{tr}[ee']
\text{trace}(ee^T)
\tr ee^T
Tr(e e')
np.trace(np.outer(e, e))
y'(In - H)y
y'(I_n-H)y
yᵀ(Iₙ − H)y
y'(𝐈 − H)y
y'(\mathbb{I} - H)y
y'(I_{n\times n} - H)y
y'(eye(n) - H)y
y'(I(n) - H)y
y'y-y'Hy
y'y - betahat'X'y
y'y-betahat' X'X betahat
y^Ty-y^TXbetahat
y'y-yhat'yhat
RSS = e'e
\sum_i \hat{y_i}(y_i - \hat{y}_i) + D
\sum e^2
sqrt(D)^2
D^(1/2) D^0.5
\sqrt D\sqrt{D}
√D²
exp(log(D))
e^{\ln D}
\mathrm{e}^{\log D}
abs(-D)
D*1.0
.5D + 0.5 D
2D/2
1/2 D + 1/2*D
(1/2)D + D/2
½D + ½D
1e3 D/1000
E(e)'E(e) + D
""",
    "sigma^2 (X'X)^-1": r"""
Var(betahat)
\mathrm{Var}[\hat\beta]
\text{Var}(\hat\beta \mid X)
\mathbb{V}(\hat\beta)
Cov(betahat)
cov(betahat, betahat)
E[(betahat - beta)(betahat - beta)']
\mathbb{E}\left[(\hat\beta-\mathbb E\hat\beta)(\hat\beta-E\hat\beta)^T\right]
sigma^2(X'X)^-1
sigma²(X'X)⁻¹
σ^2*inv(X'X)
sigma sigma inv(X'X)
\sigma ^ 2 (X^TX)^{-1}
{\sigma}^2(X^TX)^{-1}
𝜎²(𝑋′𝑋)⁻¹
(X'X)^-1 X' sigma^2 I X (X'X)^-1
(X'X)^-1X'(σ²I)X(X'X)^-1
(X'X/sigma^2)^-1
(sigma^-2 X'X)^-1
sigma^2 * solve(t(X) %*% X, diag(k))
sigma**2*np.linalg.solve(X.T@X, np.eye(p+1))
sigma^2 I_(p+1) inv(X'X)
sigma^2 I_p+1 inv(X'X)
σ²Iₚ₊₁(XᵀX)⁻¹
""",
    "-2X'(y - X beta)": r"""
\nabla_\beta \|y-X\beta\|^2
d/dbeta (y-X beta)'(y-X beta)
d((y-X beta)'(y-X beta))/d beta
\frac{d}{d\beta}\left[\epsilon^T\epsilon\right]
\frac{\mathrm{d}}{\mathrm{d}\beta} \varepsilon'\varepsilon
{\partial \over \partial\beta} \epsilon'\epsilon
(∂/∂β) ε'ε
∂(ε'ε)/(∂β)
diff(eps'eps, beta)
-2X'y+2X'Xbeta
-2*X'*y+2*X'*X*beta
2*X'*-epsilon
−2Xᵀϵ
-2\sum_i x_i(y_i - x_i^T\beta)
- 2 * t(X) %*% (y - X %*% beta)
""",
    "-n/2 log(2 pi sigma^2) - D/(2 sigma^2)": r"""
-\frac{n}{2}\log 2\pi\sigma^2 - \frac{D}{2\sigma^2}
-\frac n2\log2\pi - n\log\sigma - \frac D{2\sigma^2}
-n/2*ln(2*pi) - n ln sigma - D/2/sigma^2
-(n/2)log(2pi)-nlog(sigma)-D/(2sigma^2)
-n/2 log(2πσ²) - 1/(2σ²) e'e
-n log √(2πσ²) - ½σ⁻²D
-\tfrac12\log\det(2\pi\sigma^2 I_n) - \tfrac12 e^T(\sigma^2I)^{-1}e
-\tfrac12\log|2\pi\sigma^2 I_n| - \tfrac12 e^T(\sigma^2I)^{-1}e
\log\left[(2\pi\sigma^2)^{-\frac n2}e^{-\frac{D}{2\sigma^2}}\right]
\log\prod_{i=1}^n \frac1{\sqrt{2\pi}\sigma}\exp\left\{-\frac{e_i^2}{2\sigma^2}\right\}
log((2πσ²)⁻ⁿᐟ² exp(-D/(2σ²)))
-n/2*math.log(2*math.pi*sigma**2) - e@e/(2*sigma**2)
np.log((2*np.pi*sigma**2)**(-n/2) * np.e**(-D/(2*sigma**2)))
-\frac n2\log_e(2\pi\sigma^2) - D/(2\sigma^2)
""",
    "(X'X + lambda I)^-1 X'y": r"""
np.linalg.solve(X.T @ X + lam * np.eye(k), X.T @ y)
np.linalg.solve(X.T @ X + lambda_ * np.eye(X.shape[1]), X.T @ y)
solve(crossprod(X) + lambda * diag(ncol(X))) %*% t(X) %*% y
solve(crossprod(X) + diag(lambda, k), crossprod(X, y))
(X'X+lambdaI)^-1X'y
(X'X+\lambda\mathbf{I}_{p+1})^{-1}X'y
(X'X + I lambda)^-1 X'y
""",
    "k": r"""
rank(X)
np.linalg.matrix_rank(X)
\operatorname{rk} H
H.trace()
np.diag(H).sum()
sum_i h_ii
\|H\|_F^2
np.linalg.norm(H, 'fro')**2
norm(H, "F")^2
sum(H^2)
sum(H*H)
tr H
tr(I_k)
tr(I_{p+1})
X.shape[1]
length(beta)
""",
    "y - ybar 1_n": r"""
y - \bar y\mathbf 1
y - mean(y)
y - np.mean(y)
y - ȳ𝟏
(I - 11'/n)y
(I - \frac1n\mathbf{1}\mathbf{1}^T)y
y - ones(n) 1'y/n
y - \overline{y}\,\mathbf{1}_n
y - ybar*1
(diag(n) - matrix(1/n, n, n)) %*% y
(np.eye(n) - np.ones((n, n))/n) @ y
""",
}
CASES = [(plain, typed) for plain, all in SPELLINGS.items() for typed in all.strip().splitlines()]


def agree(a, b, notation=DEFAULT):
    return a.shape == b.shape and not refute(Claim(a, "=", b), notation, quick=True, shrink=False)


@pytest.mark.parametrize(("plain", "typed"), CASES)
def test_a_spelling_has_the_value_of_the_plain_one_and_survives_printing(plain, typed):
    node = read(typed)
    assert agree(node, read(plain))
    assert read(latex(node)) == node


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("D/n-p-1", "(D/n) - p - 1"),
        ("D/2 * sigma^2", "(D/2) sigma^2"),
        ("1/2 e'e", "(1/2) e'e"),
        ("y'Hy/y'y", "(y'Hy)/(y'y)"),
        ("-sigma^2", "-(sigma^2)"),
        ("2^3^2", "2^(3^2)"),
        ("W^-1^T", "(W^-1)'"),
        ("tr(W)^-1", "(tr(W))^-1"),
        ("E(Y)'y", "(E(Y))'y"),
        (r"\log 2\pi - 1", "log(2 pi) - 1"),
        (r"\sum_i y_i - 1", r"(\sum_{i=1}^n y_i) - 1"),
        (r"\sum \beta_j", r"\sum_{j=0}^p \beta_j"),
        (r"\sum_{j \ne i} h_{ij}", r"\sum_{j=1}^n h_{ij} - h_{ii}"),
        ("sum(y_i)^2", r"(\sum_i y_i)^2"),
        (r"\norm{e}^2", "(norm(e))^2"),
        ("e^{-D/2}", "exp(-D/2)"),
        ("2e-2y", "2 e - 2 y"),
        ("2e-2 y", "0.02 y"),
        (r"(X^TX)^{-1}_{jj}", "(inv(X'X))_{jj}"),
        (r"x^T_i\beta", r"x_i^T\beta"),
        (r"\hat y = X\hat\beta", "X betahat"),
        (r"Var(\hat y)", "Var(yhat)"),
        (r"\hat Y_i - \bar Y", "yhat_i - ybar"),
        (r"\widehat{E(Y)}", "yhat"),
        (r"\boxed{\hat\beta = X^+y}", "X^+ y"),
        ("E(y_1 - 1)^2", "E((y_1 - 1)^2)"),
        ("E(Y - e)(Y - e)'", "E((Y - e)(Y - e)')"),
        ("V(Y)", "Var(Y)"),
        ("H*1", "H (1)"),
        ("X'1", "X'1_n"),
        (r"\sum_{i \le n} y_i", r"\sum_{i=1}^n y_i"),
        (r"W^{\text{-}1} X^{tr\,}' \text{ (a remark)}", "W^-1 X''"),
        ("return (X * y[:, None]).T", "(diag(y) X)'"),
        (r"(y_1, y_2, \ldots, y_n)^T", "y"),
        (r"\begin{pmatrix} \beta_0 \\ \vdots \\ \beta_p \end{pmatrix}", "beta"),
        ("M_Y(y)", "E(exp(y'y))"),
        ("np.trace(H) * y[0]", "tr(H) y_1"),
        ("(t(X) %*% y)[1]", "(X'y)_0"),
        ("X[-i, ]", "X_(i)"),
        ("[[1, 2], [3, 4]]", "[1 2; 3 4]"),
        ("matrix(c(1, 3, 2, 4), nrow = 2)", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"),
        ("c(1, -2)", "(1, -2)'"),
        ("cbind(1, y)", "[1 y]"),
    ],
)
def test_precedence_and_reach(typed, meant):
    assert read(typed) == read(meant)


@pytest.mark.parametrize(
    ("code", "op"),
    [("np.trace(H * W)", "had"), ("t(H)^2", "epow"), ("H.T**2", "epow"), ("np.sqrt(W)", "epow")],
)
def test_code_acts_entry_by_entry(code, op):
    assert op in read(code).ops


def test_a_bare_identity_or_zero_takes_the_size_that_fits():
    square = read("H").shape
    assert read("X'(2I)X + lambda I") == read("X'(2I_n)X + lambda I_k")
    assert read("sigma^2 I", like=square) == read("sigma^2 I_n")
    assert read("I - X'X", like=square).shape != square
    assert read("X'0", like=read("c").shape) == read("X'0_n")
    assert read("0").is_scalar


@pytest.mark.parametrize(
    ("typed", "error", "place", "mend"),
    [
        ("(X'X^-1 X'y", ReadError, "(", "never closed"),
        ("X(X'X))", ReadError, ")", "closes no bracket"),
        (r"\sigam^2", ReadError, r"\sigam", r"\sigma"),
        (r"\betaX", ReadError, r"\betaX", r"\beta X"),
        ("X'Vy", UnknownName, "V", "not defined"),
        ("lambda2 H", UnknownName, "lambda2", "lambda^2"),
        ("x'y", UnknownName, "x", "X"),
        ("h_i", UnknownName, "h_i", "not defined"),
        (r"\hat\beta_{(i)}", UnknownName, r"\hat\beta_{(i)}", "not defined"),
        ("inv(XtX) @ c", UnknownName, "Xt", "not defined"),
        (r"\sum_{i<j} y_i", ReadError, "y_i", "range"),
        ("x_0'beta", UnknownName, "x_0", "not defined"),
        ("y_{n+1}", UnknownName, "y_{n+1}", "not defined"),
        ("e_(i)", UnknownName, "e_(i)", "not defined"),
        ("beta^{(1)}", UnknownName, "beta^{(1)}", "not defined"),
        ("(y_2, ..., y_n)", ReadError, "...", "all the entries"),
        ("X'y +", ReadError, "+", "missing"),
        ("D/2σ²", ReadError, "2σ²", "brackets"),
        ("H**2", ReadError, "H**2", "two things"),
        ("t(X) %* y", ReadError, "%", "%*%"),
        ("D // n", ReadError, "/", "single"),
        ("1 000", ReadError, "1 000", "side by side"),
        ("0,5", ReadError, ",", "point"),
        ("tr(I)", ReadError, "I", "I_n"),
        ("D ≈ 1", ReadError, "≈", "exact"),
        ("D > 0", ReadError, ">", "expression"),
        ("X'X y", ShapeError, "y", "“X” is n×(p + 1) and “y” is n×1"),
        ("(X'X)-1", ShapeError, "1", "^-1"),
        ("X^-1", ShapeError, "X", "square"),
        ("X.T * y.T", ShapeError, "y.T", "@"),
    ],
)
def test_a_fault_is_placed_and_a_mend_offered(typed, error, place, mend):
    with pytest.raises(error) as caught:
        read(typed)
    assert typed[slice(*caught.value.span)] == place
    assert mend in str(caught.value)


def test_an_unknown_name_outranks_a_clash_and_a_clash_is_echoed():
    with pytest.raises(UnknownName):
        read("X X V")
    with pytest.raises(ShapeError) as caught:
        read("β̂X")
    assert caught.value.read_as == r"\hat{\beta} X"


def test_nodes_know_their_places():
    text = "σ²(𝑋ᵀ𝑋)⁻¹ + λI"
    assert [text[slice(*term.span)] for term in read(text).args] == ["σ²(𝑋ᵀ𝑋)⁻¹", "λI"]


@pytest.mark.parametrize(
    "typed",
    [
        "9^9^9^9",
        "((9^99)^99)^99",
        "H^{10^9}",
        "1e999999999",
        "1" * 100,
        r"\sum_{i=1}^{10^{12}} i",
        "I_{1000000}",
        "(" * 10_000,
        "(" * 40 + "X" + ")" * 40,
        "X" + "'" * 3000,
        "D/" * 1500 + "D",
        "-" * 3000 + "D",
        "H " * 1500,
    ],
    ids=lambda text: text[:16],
)
def test_text_past_a_limit_is_refused(typed):
    with pytest.raises(LimitError):
        read(typed)


def test_derivatives_in_every_spelling():
    notation = Notation.parse("betahat: unknown; S(beta) := epsilon'epsilon")
    families = {
        "-2X'epsilon": ["dS/dbeta", "∇S", "S'(β)", r"\partial_\beta S", r"D_\beta S", "δS/δβ"],
        "-2X'(y - X betahat)": [
            "∇S(β̂)",
            "∂S/∂β̂",
            r"\left.\frac{dS}{d\beta}\right|_{\hat\beta}",
            "∂S/∂β (β̂)",
        ],
        "2X'X": ["∇²S", "hessian(S)", "S''(β)", r"\frac{\partial^2 S}{\partial\beta^2}"],
        "-2(X'epsilon)_k": [r"\frac{\partial}{\partial \beta_k} S(\beta)", "∂S/∂βₖ"],
    }
    for plain, spellings in families.items():
        for typed in spellings:
            assert agree(read(typed, notation), read(plain, notation), notation), typed


def test_the_labelled_answers_are_readable_unless_invalid(shared):
    for line in (shared / "answers" / "answers.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        try:
            read(case["answer"], like=read(case["reference"]).shape)
        except ShapeError:
            assert case["verdict"] == "incorrect", case
        except ReadError:
            assert case["verdict"] == "invalid", case
        else:
            assert case["verdict"] != "invalid", case
