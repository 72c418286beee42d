"""Right notes raise no alarm, and slips are not excused. Each case is a document of its own."""

import pytest

from lsqlab.documents import verify_file


@pytest.fixture
def claims(tmp_path):
    def verify(text):
        path = tmp_path / "notes.md"
        path.write_text(text.replace(" ¶ ", "\n\n"), encoding="utf-8")
        return verify_file(path)

    return verify


def table(text):
    return [tuple(row.split("  >> ")) for row in text.strip().splitlines()]


CORRECT = table(r"""
$\operatorname{Cov}(e_i, e_j) = -\sigma^2 h_{ij} \quad (i \ne j)$
$$\sum_i x_{ik} e_i = 0, \quad k = 0, 1, \dots, p$$
$$X^T X \text{ is positive definite}$$
$$\hat\beta \text{ and } D \text{ are independent}$$
$$\hat\beta \perp\!\!\!\perp D$$
$$\varepsilon_i \overset{\text{iid}}{\sim} N(0, \sigma^2)$$
$$c^T X^T X c \ge 0 \quad \text{for all } c \in \mathbb{R}^k$$
$$\hat y = X \quad \hat\beta$$
$$\hat y = Hy \qquad (3)$$
$$\hat y = Hy \quad (\text{since } \hat\beta = (X'X)^{-1}X'y)$$
$$e = y - \\ - \hat y$$
$$e \\ = y - \hat y$$
$$e &= y \\ & \quad - X\hat\beta = (I - H)y$$
$$H &= H^2 & e &= y - Hy \\ &= H^T & &= (I - H)y$$
$$\begin{array}{rcl} HX & = & X \end{array}$$
$$\text{tr}(H) {}={} p + 1 \,. \quad \blacksquare$$
$$\color{red}{e} = \textcolor{blue}{y - \hat y}$$
$$D = \left( y - X\hat\beta \right. \\ \left. {} \right)^T e$$
$$\text{Residuals: } e = (I - H) y$$
$$E(\hat\beta \mid X) = \beta$$
$$\frac{\partial}{\partial\beta} (y - X\beta)'(y - X\beta) \Big|_{\beta = \hat\beta} = 0$$
$$\left. \frac{\partial \|y - X\beta\|^2}{\partial\beta} \right|_{\beta = \hat\beta} = 0$$
$\ell = -\frac{n}{2}\log D$, so $e^{\ell} = D^{-n/2}$
<!-- notation: ell := -(n/2) log(D) --> $$\ell = -\frac{n}{2}\log D$$
$M = I - H$. ¶ Multiplying a vector by $M$ leaves residuals, and $MX = 0$
$M = I - H$. ¶ Like any projection, $M$ has $M^2 = M$
$$\sum_i x_{ik} e_i = 0, \qquad k = 0,1,\ldots,p$$
$X^* = WX$, so $X^{*\prime}X^* = X^{*T}WX$
$$e^T e \equiv SSE$$ so $SSE = D$
$M = I - H$. ¶ Now let $M = H$, so that $MX = X$
$A = H$. ¶ Then $\hat\beta = Ay$, where $A = (X'X)^{-1}X'$, and $AX = I$
$S(\beta) = \|y - X\beta\|^2$. ¶ Next $S(\beta) = c'\beta$, so $\nabla S = c$
$S(\beta) = \|y - X\beta\|^2$, and $\partial S/\partial\beta_k = -2\sum_i x_{ik}(y_i - x_i'\beta)$
$\frac{\partial \|y - X\beta\|^2}{\partial\beta} = 0 \Rightarrow \hat\beta = (X'X)^{-1}X'y$
""")

SKIPPED = table(r"""
$\sum_i e_i = 0$  >> intercept
$H\mathbf{1} = \mathbf{1}$  >> intercept
$h_{ii} \ge 1/n$  >> intercept
$\bar{e} = 0$  >> intercept
$R^2 = 1 - D/\sum_i (y_i - \bar y)^2$ and $R^2 \ge 0$  >> intercept
$\hat y_i = \hat\beta_0 + \hat\beta_1 x_i$  >> straight line
$Q = \sum_i (y_i - \beta_0 - \beta_1 x_i)^2$  >> straight line
$y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip} + \varepsilon_i$  >> intercept
$y_i = \beta_0 + \beta_1 x_{i1} + \beta_2 x_{i2} + \varepsilon_i$  >> model
$y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \varepsilon_i$  >> model
$\log y_i = x_i'\beta + \varepsilon_i$ is another model  >> model
$e'We = \sum_i W_{ii} e_i^2$  >> W is diagonal
$X'WX = \sum_i w_i x_i x_i'$  >> W is diagonal
$\operatorname{Var}(\varepsilon) = \sigma^2 W^{-1}$  >> Var(ε) = σ²W⁻¹
$\operatorname{Var}(\hat\beta) = (X'X)^{-1}X'WX(X'X)^{-1}$  >> Var(ε) = W
$\hat\beta = (X'WX)^{-1}X'Wy$  >> weighted
$X'We = 0$  >> weighted
$\operatorname{Var}(\hat\beta) = \sigma^2 (X'W^{-1}X)^{-1}$  >> weighted
$\hat\beta = (X'X + \lambda I)^{-1}X'y$  >> ridge
$(X'X + \lambda I)\beta = X'y$  >> to be solved
$\operatorname{Cov}(e_i, e_j) = -\sigma^2 h_{ij}$  >> i ≠ j
$\operatorname{E}(\varepsilon_i \varepsilon_j) = 0$  >> i ≠ j
$\nabla_\beta \|y - X\beta\|^2 = -2(y - X\beta)'X$  >> rows
$X$ is $n \times p$, so $\operatorname{tr}(H) = p$  >> p columns
$X \in \mathbb{R}^{n \times p}$. ¶ So $H = X I_p (X'X)^{-1}X'$  >> p columns
$y = X\beta + e$. ¶ And $\operatorname{Var}(e) = \sigma^2 I$  >> errors
$\hat y_i = x_i\hat\beta$  >> row
$\hat\beta_0 = \bar y - \hat\beta_1 \bar x$  >> straight line
$$\nabla_\sigma L = 0 \\ n\sigma^2 = D$$  >> follows
$S_{xx} = \sum_i (x_i - \bar x)^2$  >> definition if the model is a straight line
$S_{xx} = \sum_i (x_i - \bar x)^2$, so $Var(\hat\beta_1) = \sigma^2/S_{xx}$  >> holds if the model
$S_{xx} = \sum_i (x_i - \bar x)^2$, so $Var(\hat\beta_0) = \sigma^2/S_{xx}$  >> false if the model
$\hat y_0 = x_0'\hat\beta$, so $Var(\hat y_0) = \sigma^2 x_0'(X'X)^{-1}x_0$  >> holds if x₀
$y_0 = x_0'\beta + \epsilon_0$, so $Var(y_0 - x_0'\hat\beta) = \sigma^2$  >> false if x₀
$Var(a'\hat\beta) = \sigma^2 a'(X'X)^{-1}a$  >> holds if a has an entry
$Var(a'y) = \sigma a'a$  >> false if a has n
$\sigma^2\{\hat\beta\} = \sigma^2 (X'X)^{-1}$  >> stands for a variance
$1/2 = 50\%$  >> percentage
$\ell = 1, \ldots, p$  >> range
$0 \le l \le k - 1$  >> range
$A = H$. ¶ For any real, square matrix $A$, $A'A = AA'$  >> new sense
$x_j'e = 0$  >> column
$h_{ii} = e_i'He_i$  >> unit vector
$\hat\beta_j = e_j'\hat\beta$  >> unit vector
$\operatorname{Var}(c'y) = \sigma^2 c'c$  >> n entries
$x_{i0} = 1$  >> intercept
$\operatorname{Var}(\hat\beta_j) = \sigma^2 c_{jj}$  >> subscripts
$y_{ij} = \mu + \alpha_i + \varepsilon_{ij}$  >> name
$X^{-1} = Q$  >> not defined
$\beta = (\beta_0, \beta_1, \beta_2)'$  >> written out
$\hat\beta = \begin{pmatrix} \hat\beta_1 \\ \hat\beta_2 \end{pmatrix}$  >> written out
$W = \hat\beta'X'X\hat\beta/\sigma^2$  >> another sense
$X'X\beta = X'y$  >> to be solved
$\sum_i x_{ij} (y_i - x_i'\beta) = 0$  >> to be solved
$\nabla_\beta \|y - X\beta\|^2 = 0$  >> derivative
$0 = \nabla_{\sigma}(-n\log\sigma - D/(2\sigma^2)) \iff n\sigma^2 = D$  >> follows
$\nabla L = 0 \Rightarrow X'X\beta + c = X'y$  >> follows
$\nabla_\beta \|y - X\beta\|^2 = -2X'(y - X\hat\beta) = 0 \iff X'X\beta = X'y$  >> to be solved
$X'(y - X\beta) \overset{!}{=} 0$  >> to be solved
$X'Xc = 0 \Rightarrow c'X'Xc = 0 \Rightarrow Xc = 0$  >> follows
We would like to solve $X\beta = y$  >> to be solved
The system $y = X\beta$ has no solution  >> question
$C\beta = d$  >> C is not defined
$AX = I$  >> not defined
$X = QR$  >> not defined
$\beta_j = 0$  >> parameter
$H_0: \beta_1 = \beta_2$  >> parameter
$c'\beta = 0$  >> parameter
$\beta_1 + \beta_2 = 1$  >> parameter
$\beta_1 = \beta_2 = \dots = \beta_p = 0$  >> parameter
$c \ne 0$  >> parameter
$p = 1$  >> parameter
$p > n$  >> parameter
$\lambda = 0$  >> parameter
$W = I$  >> parameter
$c = x_i$  >> parameter
$n = 50$  >> data
$\sigma^2 = 4$  >> data
$\hat\beta_1 = 0.73$  >> data
$\hat\beta = (1, 2)^T$  >> data
$X'X = \begin{pmatrix} 5 & 15 \\ 15 & 55 \end{pmatrix}$  >> data
$\alpha = 0.05$  >> undeclared
$i = 1, \ldots, n$  >> range
$2/3 = 0.67$  >> rounding
$\hat\beta \approx \beta$  >> approximation
Suppose $X'X = I$. ¶ Some words. ¶ So $H = XX'$  >> as the text supposes
$\hat\beta = X'y$ when the columns are orthonormal  >> condition that follows
$$\hat\beta = X'y \quad \text{if } X'X = I$$  >> hypothesis
For $p = 1$, $\operatorname{tr}(H) = 2$  >> data
Under $H_0: \beta = 0$, $y'Hy/\sigma^2 \sim \chi^2_k$  >> text supposes
Under the null hypothesis, $y'Hy/\sigma^2 \sim \chi^2_k$  >> hypothesis
If $h_{ii} = 1$ then $e_i = 0$  >> could not be tried
If $Var(y) = \Sigma$ then $Cov(\hat y, e) \ne 0$  >> could not be tried
If $y$ lies in the column space of $X$, then $e = 0$  >> special case
With an orthonormal design, $\hat\beta = X'y$  >> orthonormal columns
Assume that the predictors are centred. ¶ Then $X'\mathbf{1} = 0$  >> centred
It is not true that $\operatorname{Var}(e) = \sigma^2 I$  >> question
The minimum is at $b = \hat\beta$  >> undeclared
For a diagonal matrix $D$, $\operatorname{tr}(DH) = 0$  >> new sense
$A = H$. ¶ For any matrix $A$, $A'A = AA'$  >> new sense
$\text{Bias}(\hat\beta) = 0$  >> not a name
$\text{sum of squares} = e'e$  >> in words
$\hat\beta = \arg\min_\beta \|y - X\beta\|^2$  >> cannot be checked
""")

INCORRECT = table(r"""
$H = I$
$HH = I$
$\sigma^2\{\hat\beta\} = \sigma^2 X'X$
$(1, 2) (1, 2, 3) = 5$
$\operatorname{Var}(c'\hat\beta) = \sigma^2 c'X'Xc$
$\operatorname{Cov}(e, \hat\beta) = \sigma^2 H$
$\operatorname{tr}(H) = k = n$
$\operatorname{tr}(H) = 2p$
$y = X\hat\beta + \varepsilon$
$y_i = \hat y_i + \varepsilon_i$
If we expand, $D = y'y$
$X'X = I$
$X'\varepsilon = 0$
$X'y = 0$
$e = y - X\beta$
$\hat y = X\beta$
$X\hat\beta = y$
$\operatorname{tr}(H) = p$
$\operatorname{tr}(H) = 1$
$\operatorname{tr}(I - H) = n - p$
$\operatorname{E}(D) = n\sigma^2$
$\operatorname{E}(\hat\beta) = 0$
$\operatorname{Var}(e) = \sigma^2 I$
$\operatorname{Var}(\varepsilon_i) = \sigma$
$\sigma^2 = \operatorname{E}(D)/n$
$\hat\beta = (X'WX)^{-1}X'y$
$\hat\beta = (X'X - \lambda I)^{-1}X'y$
$\hat\beta \sim N(\beta, \sigma^2 X'X)$
$D/\sigma^2 \sim \chi^2_{n-1}$
$\sum_i e_i^2 = 0$
$\sum_i e_i = 1$
$h_{ii} \ge 1$
$\|\beta - c\|^2 = \beta'\beta + c'c$
$X'X\beta = -X'y$
$(y - X\beta)'(y - X\beta) = y'y - \beta'X'y$
$\nabla_\beta \|y - X\beta\|^2 = 2X'y - 2X'X\beta$
$\nabla_\beta \|y - X\beta\|^2 = -X'y + 2X'X\beta = 0$
$\nabla_\beta \|y - X\beta\|^2 = -2X'(y - X\beta) = 2X'y - 2X'X\beta$
$X'(y - X\beta) = 0 \Rightarrow \hat\beta = X'X X'y$
$X'(y - X\beta) = 0 \Rightarrow \beta = X'X X'y$
$\nabla_\beta \|y - X\beta\|^2 = 0 \Rightarrow \hat\beta = X'X X'y$
$\nabla S = 0 \Rightarrow \hat\beta = (XX')^{-1}X'y$
$X\hat\beta = y \Rightarrow X'X\hat\beta = X'y$
$\operatorname{E}(D) = \sigma^2(n - k) = \sigma^2(n - p)$
$\operatorname{tr}(H) = k = p$
$\operatorname{tr}(H) = \operatorname{tr}(I_k) = 2k$
$1/3 = 0.35$
$$H \text{ is positive definite}$$
Let $H = X(X'X)X'$
Let $H = (X'X)^{-1}X'$
Let $A = (X'X)^{-1}X$
$M = I - H$. ¶ # Later ¶ So $M = I + H$
If $X$ has full rank, then $\hat\beta = X'X X'y$
If $X$ has full rank, $\hat\beta = X'X X'y$
Assuming that $X$ has full rank we get $$\hat\beta = X'X X'y$$
If $X'X$ is invertible the solution is $$\hat\beta = X'X X'y$$
If the errors are uncorrelated, then $\operatorname{Var}(\hat\beta) = \sigma^2 X'X$
If $X'X = I$ then $\hat\beta = 2X'y$
If $X'X = I$ all is easy. In general $\hat\beta = X'y$
Suppose $X'X = I$. ¶ # Next ¶ So $\hat\beta = X'y$
Assume $\lambda > 0$ and $n > k$. Then $\operatorname{E}(D) = n\sigma^2$
Setting the gradient to zero gives $X'X\hat\beta = -X'y$
We want to show that $\operatorname{E}(\hat\beta) = 2\beta$
The fit is $\hat y = Hy$ with $H = X(X'X)X'$
So $\operatorname{Var}(\hat\beta) = \sigma^2 X'X$ if $X$ has full rank
Under the model, $\operatorname{E}(y) = \beta$
$\operatorname{E}(\hat\beta) = \strange = 2\beta$
""")


@pytest.mark.parametrize("row", CORRECT, ids=lambda row: row[0])
def test_true_claims_are_correct(claims, row):
    found = claims(row[0])
    assert found[-1].status == "correct", found[-1].reason
    assert "incorrect" not in [claim.status for claim in found]


@pytest.mark.parametrize(("text", "reason"), SKIPPED)
def test_what_is_not_claimed_in_general_is_skipped_with_the_reason(claims, text, reason):
    found = claims(text)
    assert [claim for claim in found if claim.status == "incorrect"] == []
    assert found[-1].status == "skipped"
    assert reason in found[-1].reason


@pytest.mark.parametrize("row", INCORRECT, ids=lambda row: row[0])
def test_slips_are_incorrect(claims, row):
    found = claims(row[0])
    assert "incorrect" in [claim.status for claim in found], [claim.reason for claim in found]
