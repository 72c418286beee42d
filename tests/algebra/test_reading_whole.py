"""No part of what is typed is dropped: limits, options and bases all count, or are refused."""

import pytest

import lsqlab

EQUAL = r"""
\sum_1^n e^2                            ;; D
\sum_{i=1,2,\dots,n} e_i^2              ;; D
\sum_{i \in \{1, \dots, n\}} e_i^2      ;; D
\sum_{i \in \{1, 2\}} e_i               ;; e_1 + e_2
Σ e²                                    ;; D
np.sum(X, axis=-1)                      ;; X 1_k
np.sum(y, axis=-1)                      ;; 1_n'y
np.sum(np.exp(y))                       ;; \sum_i \exp(y_i)
np.exp(beta) @ c                        ;; \sum_j c_j \exp(\beta_j)
sum(log(diag(W)))                       ;; \sum_i \log(W_{ii})
prod(exp(y))                            ;; \exp(\sum_i y_i)
np.var(y)                               ;; y'y/n - ybar^2
y.std(ddof=1)**2                        ;; (y'y - n ybar^2)/(n - 1)
\sqrt[n]{\det W}                        ;; det(W)^(1/n)
\sqrt[3]\lambda\sigma                   ;; sigma lambda^(1/3)
\sqrt[n - k]{D}^2                       ;; D^(2/(n - k))
∛(λ³)∜σ                                 ;; lambda sigma^0.25
\|y\|_1                                 ;; \sum_i |y_i|
np.linalg.norm(beta, ord=1)             ;; \sum_j |\beta_j|
n - qr(t(X) %*% X)$rank                 ;; n - k
\log_{10} D                             ;; log(D)/log(10)
\log_2(D)                               ;; log(D)/log(2)
np.log10(D)                             ;; log(D)/log(10)
log2(D)                                 ;; log(D)/log(2)
12{,}000{,}000 n                        ;; 12000000 n
X~\hat\beta                             ;; yhat
X^T~\left(y\right)                      ;; X'y
𝑫/(𝒏−𝒑−𝟏)                               ;; D/(n - k)
𝟏𝟎𝑾^(−𝟏/𝟐)                              ;; 10 W^(-1/2)
𝟏𝟏ᵀy                                    ;; n ybar 1_n
LN(DET(INV(W)))                         ;; -log(det(W))
\mathbb{C}ov(y, e)                      ;; \mathbb{V}ar(e)
sum from i=2 to n-1 of e_i^2            ;; D - e_1^2 - e_n^2
sum over j of c_j beta_j                ;; c'beta
\mathrm{V}\mathrm{ar}(y)                ;; \mathbb{C}\text{ov}(y, y)
\Large W^{\scriptsize -1}               ;; inv(W)
\nabla_\beta^T (c^T\beta)               ;; c'
\nabla\nabla'(\beta'cc'\beta)           ;; 2cc'
np.subtract(y, yhat + e)                ;; 0
np.add(y, 1)                            ;; y + 1_n
np.divide(y, n + 1)                     ;; y/(n + 1)
solve(b = y, a = W)                     ;; W^-1 y
crossprod(X, y = e + y)                 ;; X'y
sum(e^2, na.rm = TRUE)                  ;; D
dim(X)[1] - NCOL(X)                     ;; n - k
np.shape(X)[1]                          ;; k
D/sigma2^2                              ;; D/sigma^4
np.divide(I, 2)                         ;; I_n/2
np.log(np.e * D) + math.e**2            ;; 1 + log(D) + exp(2)
(2. - 1.) * np.power(D, 2.)             ;; D^2
np.array([1., 2.])                      ;; (1, 2)
np.einsum('i,i', e, e)                  ;; D
np.einsum('ii', W)                      ;; tr(W)
np.einsum('ii->i', H) @ y               ;; \sum_i H_{ii} y_i
np.einsum('ji', X)                      ;; X'
np.einsum("ij, j -> i", X, betahat)     ;; yhat
np.einsum('ij,ik->kj', X, W @ H)        ;; H W X
np.einsum('ij->', X)                    ;; 1_n' X 1_k
Betahat                                 ;; (X'X)^-1 X'y
"""

REFUSED = r"""
\sum^{n-1} e^2                          ;; need an index
\sum_2^n e^2                            ;; need an index
\prod^2 y                               ;; need an index
\sum_{i=1}^{n}^{2} e_i^2                ;; range of a sum
\sum_{i=2}_{i=1}^n e_i^2                ;; range of a sum
\sum_{i=1..n}^{2} e_i^2                 ;; two upper limits
\sum_{1 \le i \le n}^{2} e_i^2          ;; two upper limits
\sum_{i=1,3,n} e_i^2                    ;; steps of 1
\sum_{i=1,3,\dots,n} e_i^2              ;; steps of 1
\sum_{i \in \{1, n\}} e_i^2             ;; steps of 1
e'\Sigma^{-1} e                         ;; Σ is not defined
X'ΣX                                    ;; Σ is not defined
d(D)/d @ y                              ;; not expected
np.sum(X, axis=-2)                      ;; axis
np.prod(X, axis=1)                      ;; axis
np.linalg.pinv(X, rcond=0.9)            ;; rcond
np.kron(e, e)                           ;; “np.kron” is not read
np.einsum('i,i', e)                     ;; letters for each argument
np.einsum(e, e)                         ;; letters for each argument
np.einsum('ij,k->ijk', X, y)            ;; no scalar, vector or matrix
np.einsum('i->ii', y)                   ;; no scalar, vector or matrix
np.einsum('ij,kl,m->', H, H, y)         ;; different letters
"""


def pairs(table):
    return [[cell.strip() for cell in row.split(";;")] for row in table.strip().splitlines()]


@pytest.mark.parametrize(("answer", "reference"), pairs(EQUAL))
def test_read_with_its_meaning(answer, reference):
    verdict = lsqlab.compare(answer, reference)
    assert verdict.status == "correct", verdict.message


@pytest.mark.parametrize(("answer", "reason"), pairs(REFUSED))
def test_refused_with_the_reason(answer, reason):
    verdict = lsqlab.compare(answer, "D")
    assert verdict.status == "invalid"
    assert reason in verdict.message


def test_sigma2_may_still_be_defined():
    assert lsqlab.check_steps(["sigma2 = D/n", "n sigma2 = e'e"]).first_wrong_line is None
    assert lsqlab.check_steps(["sigma2 = D/n", "sigma2 H = sigma^2 H"]).first_wrong_line == 2


@pytest.mark.parametrize("text", ["0(X^2)", "0 (X X)"])
def test_a_clash_is_not_forgotten_when_a_size_is_supplied(text):
    assert "square" in (message := lsqlab.compare(text, "D").message) or "multipl" in message
    assert lsqlab.check_steps([text]).lines[0].verdict.status != "correct"


def test_numpys_variance_is_not_a_moment():
    assert lsqlab.compare("e.var()", "Var(e)").status == "incorrect"


@pytest.mark.parametrize("text", ["np.einsum('ij,j', X, y)", "np.einsum('i,i', X, y)"])
def test_the_letters_of_an_einsum_must_fit_its_arguments(text):
    assert "shapes clash" in lsqlab.compare(text, "X'y").message
