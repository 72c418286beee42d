"""The result of a fit. Everything beyond the solution is worked out when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lsqlab.numeric import comparing, diagnostics, inference, sandwich, shrinkage, summary
from lsqlab.numeric.arrays import EPS, Array, blocks, ratio
from lsqlab.numeric.covariance import Covariance
from lsqlab.numeric.errors import DataError, unknown
from lsqlab.numeric.layout import Layout
from lsqlab.numeric.solution import Solution, constant_column
from lsqlab.numeric.tables import Shown, Table


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Shown):
    """A fitted linear model, from `fit` or `lm`. A quantity that is undefined is NaN."""

    _X: Array
    _y: Array  # less any offset
    errors: Covariance
    solution: Solution
    layout: Layout
    _borrowed: bool = False  # X and y are the caller's own arrays, too large to copy
    sandwich: tuple[str, Array] | None = None  # its name, and its estimate of Var(effects)

    # The data

    def _require_unchanged(self) -> None:
        beta = self.solution.coef
        for rows in blocks(*self._X.shape) if self._borrowed else ():
            X, y = self._X[rows], self._y[rows]
            rounding = 1e-9 * (np.abs(y) + np.abs(X) @ np.abs(beta)).max()
            if not np.abs(y - X @ beta - self.residuals[rows]).max() <= rounding:
                raise DataError("X or y was changed after the fit, which shares them; fit a copy")

    @property
    def X(self) -> Array:
        """The design matrix."""
        self._require_unchanged()
        return self._X

    @cached_property
    def y(self) -> Array:
        """The response."""
        self._require_unchanged()
        return self._y.copy() if self.layout.response is None else self.layout.response

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each column of X."""
        if self.layout.names is not None:
            return tuple(self.layout.names)
        columns = range(self._X.shape[1])
        return tuple("(Intercept)" if j == self.intercept else f"x{j}" for j in columns)

    @cached_property
    def labels(self) -> Array:
        """What each row is called: its index in the data, or its line in the file."""
        labels = self.layout.labels
        return np.arange(len(self._y)) if labels is None else np.asarray(labels)

    @cached_property
    def intercept(self) -> int | None:
        """The position of the intercept, if the model has one."""
        if self.layout.design is not None:
            return 0 if self.layout.design.formula.intercept else None
        return self.solution.constant if self.errors.factor is None else constant_column(self.X)

    @property
    def dropped(self) -> int:
        """How many rows were left out for missing values."""
        return self.layout.dropped

    @property
    def n(self) -> int:
        """The number of observations. Rows of weight zero do not count."""
        weights = self.errors.weights
        return len(self._y) if weights is None else int(np.count_nonzero(weights))

    def index(self, name: str | int) -> int:
        """The position of a coefficient, given its name."""
        if isinstance(name, int | np.integer) and 0 <= name < len(self.names):
            return int(name)
        squeezed = [each.replace(" ", "") for each in self.names]
        if str(name).replace(" ", "") not in squeezed:
            raise DataError(unknown("coefficient", str(name), self.names))
        return squeezed.index(str(name).replace(" ", ""))

    # The estimates

    @cached_property
    def coef(self) -> Array:
        """β̂. The coefficient of an aliased column is NaN."""
        return np.where(self.solution.kept, self.solution.coef, np.nan)

    @property
    def rank(self) -> int:
        """The number of columns that are not aliased."""
        return len(self.solution.effects)

    @property
    def aliased(self) -> tuple[str, ...]:
        """The columns that are combinations of earlier ones."""
        return tuple(self.names[j] for j in np.flatnonzero(~self.solution.kept))

    @cached_property
    def residuals(self) -> Array:
        """e = y − ŷ."""
        e, factor = self.solution.residuals, self.errors.factor
        return e if factor is None else factor @ e

    @cached_property
    def fitted(self) -> Array:
        """ŷ = Xβ̂."""
        return self.y - self.residuals

    @property
    def deviance(self) -> float:
        """D = Σ wᵢeᵢ², the residual sum of squares."""
        return self.solution.deviance

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom, n − rank."""
        return self.n - self.rank

    @property
    def sigma(self) -> float:
        """s = √(D / (n − rank))."""
        return (self.deviance / self.df_resid) ** 0.5 if self.df_resid else np.nan

    @cached_property
    def perfect(self) -> bool:
        """Whether the residuals are no more than the rounding of the data would leave."""
        terms = np.linalg.norm(self.solution.coef * self.solution.norms)
        rounding = EPS * (terms + 10 * np.linalg.norm(self.solution.effects))
        return bool(self.deviance**0.5 <= rounding or self.df_resid == 0)

    @property
    def variance(self) -> float:
        """s², as tests may use it: undefined for a perfect fit."""
        return np.nan if self.perfect else self.deviance / self.df_resid

    @cached_property
    def unscaled_cov(self) -> Array:
        """(XᵀWX)⁻¹."""
        return self._root @ self._root.T

    @cached_property
    def cov(self) -> Array:
        """The estimate of Var(β̂): s²(XᵀWX)⁻¹, or the sandwich."""
        if self.sandwich is None:
            return self.sigma**2 * self.unscaled_cov
        return self._root @ self.sandwich[1] @ self._root.T

    @property
    def _root(self) -> Array:
        return np.where(self.solution.kept[:, None], self.solution.basis.root(), np.nan)

    @cached_property
    def se(self) -> Array:
        """The standard error of each coefficient."""
        if self.sandwich is not None:
            return inference.standard_errors(self, self._root)
        return np.where(self.solution.kept, self.sigma * self.solution.unit_se, np.nan)

    @cached_property
    def t(self) -> Array:
        """Each coefficient over its standard error."""
        return ratio(self.coef, 0 if self.perfect else self.se)

    @cached_property
    def p(self) -> Array:
        """The two-sided p-value for each coefficient being zero."""
        return inference.f_tail(self.t**2, 1, self.df_resid)

    # How well it fits

    explained = cached_property(comparing.explained)
    r_squared = property(comparing.r_squared)
    adj_r_squared = property(comparing.adj_r_squared)
    df_model = property(comparing.df_model)
    f_statistic = cached_property(comparing.f_statistic)
    f_p = property(comparing.f_p)
    loglik = property(comparing.loglik)
    aic = property(comparing.aic)
    bic = property(comparing.bic)
    cp = comparing.cp

    def anova(self) -> Table:
        """The sequential analysis of variance: what each term adds to those before it."""
        return comparing.sequential(self)

    # Intervals and tests

    confint = inference.confint
    predict = inference.predict
    test = inference.test
    restrict = inference.restrict
    estimable = inference.estimable

    def robust(self, kind: str = "HC3", lags: int | None = None) -> "Fit":
        """The same fit, with sandwich standard errors: HC0 to HC3, or HAC (Newey-West)."""
        return replace(self, sandwich=sandwich.filling(self, kind, lags))

    def ridge(self, penalties: Any = None, standardise: bool = True) -> shrinkage.RidgePath:
        """The ridge estimates of this model, for each penalty."""
        X, y = self.errors.decorrelate(self.X), self.errors.decorrelate(self._y)
        weights = self.errors.weights
        return shrinkage.path(X, y, weights, self.intercept, self.names, penalties, standardise)

    # Diagnostics

    leverage = cached_property(diagnostics.leverage)
    rstandard = cached_property(diagnostics.rstandard)
    rstudent = cached_property(diagnostics.rstudent)
    cooks_distance = cached_property(diagnostics.cooks_distance)
    dfbeta = cached_property(diagnostics.dfbeta)
    loo_residuals = cached_property(diagnostics.loo_residuals)
    press = property(diagnostics.press)
    loo = property(diagnostics.loo)
    vif = cached_property(diagnostics.vif)
    durbin_watson = property(diagnostics.durbin_watson)
    hat_matrix = diagnostics.hat_matrix
    added_variable = diagnostics.added_variable

    # Reports

    notes = cached_property(summary.notes)
    to_dict = summary.to_dict

    def summary(self) -> Table:
        """The table of coefficients, with the measures of fit and any notes."""
        return summary.summarise(self)

    def table(self) -> Table:
        return self.summary()
