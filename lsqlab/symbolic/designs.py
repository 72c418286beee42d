"""Concrete designs, to which a general result can be specialised."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy as sp

from lsqlab.errors import LsqlabError
from lsqlab.symbolic.derivation import Derivation
from lsqlab.symbolic.sheet import Sheet
from lsqlab.symbolic.sums import split

Design = str | Iterable[Iterable[float | Fraction]]
"""``"mean"``, ``"origin"``, ``"line"``, or the rows of a matrix of numbers."""

LARGEST = 10
"""The most rows of a design given in numbers: its matrices must fit on a page."""

_COLUMNS = {"mean": ["1"], "origin": ["x_i"], "line": ["1", "x_i"]}
_MATRICES = {"mean": "1_n", "origin": "x", "line": "[1_n, x]"}
_MODEL = """
X := {matrix}
count cols(X) from 0
beta: cols(X) vector
sigma: positive scalar
y ~ N(X beta, sigma^2 I)
betahat := (X'X)^-1 X'y
H := X (X'X)^-1 X'
"""
_SUMMARIES = """
sizes n
n > 2
x: n vector
xbar := (sum_{i=1}^n x_i) / n
S_xx := sum_{i=1}^n (x_i - xbar)^2
ybar := (sum_{i=1}^n y_i) / n
S_xy := sum_{i=1}^n (x_i - xbar) (y_i - ybar)
"""
_RAW_SUMS = {"xbar": "x_i", "ybar": "y_i", "S_xx": "x_i^2", "S_xy": "x_i y_i"}
"""Each summary of the data, and the term of the one raw sum that it replaces."""


class DesignSheet(Sheet):
    """A sheet in which X is the `design`. It goes on from the steps of a `general` derivation."""

    def __init__(self, design: Design, general: Derivation, declarations: str = "") -> None:
        self.name = design.lower() if isinstance(design, str) else None
        if self.name is None:
            self.numbers = _numbers(design)
            rows = (", ".join(map(str, row)) for row in self.numbers.tolist())
            matrix = "[[" + "], [".join(rows) + "]]"
        elif self.name in _COLUMNS:
            matrix = _MATRICES[self.name]
        else:
            raise LsqlabError(f"A design is {', '.join(map(repr, _COLUMNS))} or rows of numbers.")
        model = _MODEL.format(matrix=matrix) + _SUMMARIES * bool(self.name)
        super().__init__(general.title, model + declarations, None)
        self.introduction = f"Now take $X = {matrix}$."
        self.steps = [replace(step, gives="nothing") for step in general.steps]

    def row(self, index: str) -> sp.Matrix:
        """A row of a named design."""
        return sp.Matrix([[self(entry.replace("i", index)) for entry in _COLUMNS[str(self.name)]]])

    def gram(self) -> sp.Matrix:
        """XᵀX, entry by entry."""
        if self.name is None:
            return self.numbers.T * self.numbers
        return self._summed(self.row("i").T * self.row("i"))

    def moments(self) -> sp.Matrix:
        """Xᵀy for a named design, entry by entry."""
        return self._summed(self.row("i").T * self("y_i"))

    def show_gram(self) -> sp.Matrix:
        """Add the steps that find XᵀX, and return its inverse."""
        gram = self.gram()
        self.state(f"{self.introduction} Multiply out.", "X'X", "=", explicit(gram))
        centred = gram.applyfunc(self.centred)
        if self.name == "line":
            reason = "Write the sums in terms of the mean $xbar$ and "
            reason += "$S_xx = sum_{i=1}^n (x_i - xbar)^2$."
            self.state(reason, "X'X", "=", explicit(centred))
        return centred.inv().applyfunc(self.tidy)

    def centred(self, expr: sp.Expr) -> sp.Expr:
        """`expr` with its raw sums in terms of the means and the sums about them."""
        raw: dict[sp.Expr, sp.Expr] = {}
        for name, term in _RAW_SUMS.items() if self.name in ("mean", "line") else ():
            whole, unknown = self(f"sum_{{i=1}}^n {term}"), sp.Dummy()
            definition = split(self.meaning(name)).xreplace(raw | {whole: unknown})
            (raw[whole],) = sp.solve(definition - self(name), unknown)
        return sp.expand(expr.xreplace(raw))

    def tidy(self, expr: sp.Expr) -> sp.Expr:
        """`expr` with whatever is over Sxx gathered into one fraction."""
        if self.name is None:
            return expr
        return sp.collect(sp.expand(expr), 1 / self("S_xx"), sp.factor)

    def _summed(self, terms: sp.Matrix) -> sp.Matrix:
        limits = self("sum_{i=1}^n x_i").limits[0]
        return terms.applyfunc(lambda term: split(sp.Sum(term, limits)))


def explicit(matrix: sp.Matrix) -> sp.Expr:
    """A matrix of entries as an expression; one entry is a scalar."""
    return matrix[0, 0] if matrix.shape == (1, 1) else sp.ImmutableMatrix(matrix)


def over_denominator(matrix: sp.Matrix, scale: sp.Expr = sp.S.One) -> sp.Expr:
    """`scale` times a matrix, with the common denominator of its numbers in front."""
    if matrix.shape == (1, 1):
        return scale * matrix[0, 0]
    common = sp.lcm_list([entry.as_content_primitive()[0].q for entry in matrix])
    whole = sp.ImmutableMatrix(matrix * common)
    return whole if scale == common == 1 else sp.MatMul(scale / common, whole)


def _numbers(design: Design) -> sp.Matrix:
    """The rows as exact numbers; a decimal is the number that it shows."""
    try:
        rows = [
            [sp.Rational(Fraction(str(entry))) for entry in row]
            for row in np.asarray(design, object)
        ]
        matrix = sp.Matrix(rows)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise LsqlabError("A design needs equally long rows of finite numbers.") from error
    if not 2 <= matrix.rows <= LARGEST or not matrix.cols:
        raise LsqlabError(f"A design needs from 2 to {LARGEST} rows; for more, use lsqlab.fit.")
    if matrix.rank() < matrix.cols:
        raise LsqlabError("The design's columns are dependent, so XᵀX has no inverse.")
    return matrix
