"""From the values of a formula's variables to the design matrix, coded as R codes it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import DataError, listed
from lsqlab.numeric.expressions import Evaluator
from lsqlab.numeric.factors import Factor
from lsqlab.numeric.functions import numeric
from lsqlab.numeric.solvers import rational
from lsqlab.numeric.sources import open_source
from lsqlab.numeric.terms import Formula, mentioned

_MOST_COLUMNS = 5_000
_MOST_ENTRIES = 10**9

Values = Mapping[int, Any]  # a factor, vector or matrix for each variable in use, by position


@dataclass(frozen=True)
class Design:
    """All that is needed to build the same columns from other data."""

    formula: Formula
    values: Values  # in the rows that were fitted
    columns: Mapping[str, Any]  # the data that the variables read, in the same rows
    categories: Collection[str]  # which of those were asked for as factors
    dates: Collection[str]  # and which hold days since 1970
    memory: dict[Any, dict[str, Any]]

    @cached_property
    def _codings(self) -> list[list[tuple[int, bool]]]:
        """For each variable of each term, whether a factor needs an indicator for every level.

        Contrasts are enough when the term without that factor is within an earlier term. With
        no intercept, the first factor takes its place.
        """
        terms, codings = self.formula.terms, []
        owed = not self.formula.intercept
        for t, term in enumerate(terms):
            coding = []
            for v in term:
                full = False
                if isinstance(self.values[v], Factor):
                    rest = {*term} - {v}
                    full = owed or not (not rest or any(rest <= {*u} for u in terms[:t]))
                    owed = False
                coding.append((v, full))
            codings.append(coding)
        return codings

    def _parts(self, v: int, full: bool, value: Any) -> list[tuple[str, Array]]:
        """The named columns of one variable."""
        text = self.formula.variables[v].text
        if isinstance(value, Factor):
            return [(f"{text}[{level}]", column) for level, column in value.columns(full)]
        if value.ndim == 1:
            return [(text, value)]
        return [(f"{text}[{j + 1}]", column) for j, column in enumerate(value.T)]

    def _products(self, values: Values) -> Iterator[tuple[str, str, list[Array]]]:
        """For each column of X: its term, its name, and the columns whose product it is."""
        if self.formula.intercept:
            yield "(Intercept)", "(Intercept)", []
        for coding in self._codings:
            term = ":".join(self.formula.variables[v].text for v, _ in coding)
            parts = [self._parts(v, full, values[v]) for v, full in coding]
            for choice in product(*reversed(parts)):  # the first variable changes fastest
                names, columns = zip(*reversed(choice), strict=True)
                yield term, ":".join(names), list(columns)

    @cached_property
    def _headings(self) -> list[tuple[str, str, list[Array]]]:
        return list(self._products({v: value[:0] for v, value in self.values.items()}))

    @property
    def terms(self) -> list[str]:
        """The term that each column belongs to."""
        return [term for term, _, _ in self._headings]

    @property
    def names(self) -> list[str]:
        """The name of each column."""
        return [name for _, name, _ in self._headings]

    def matrix(self, values: Values, n: int, exact: bool = False) -> tuple[Array, Array | None]:
        """X and the offset, from n values of each variable."""

        def width(v: int, full: bool) -> int:
            value = values[v]
            return len(value.levels) - (not full) if isinstance(value, Factor) else value[:1].size

        k = self.formula.intercept + sum(prod(width(*part) for part in c) for c in self._codings)
        if k > _MOST_COLUMNS or n * k > _MOST_ENTRIES:
            many = [
                f"{self.formula.variables[v].text} has {len(value.levels)} levels"
                for v, value in values.items()
                if isinstance(value, Factor)
            ]
            raise DataError(f"a design of {n} × {k} is too large; {listed(many or ['drop terms'])}")
        X = np.empty((n, k), object if exact else float, order="F")
        for j, (_, _, columns) in enumerate(self._products(values)):
            columns = columns or [np.array(1)]
            first, *others = map(rational, columns) if exact else columns
            X[:, j] = first
            for column in others:
                X[:, j] *= column
        offsets = [numeric(values[v]) for v in self.formula.offsets]
        return X, np.sum(offsets, axis=0) if offsets else None

    def recoded(self, evaluate: Evaluator) -> dict[int, Any]:
        """The variables in other data, with each factor's levels as they were in the fit."""
        values = {}
        for v, fitted in self.values.items():
            variable = self.formula.variables[v]
            value = evaluate(variable)
            if isinstance(fitted, Factor):
                strangers = [level for level in value.used() if level not in fitted.levels]
                if strangers:
                    raise DataError(
                        f"{variable.text} has the level {strangers[0]!r}, but was fitted only "
                        f"with {listed(fitted.levels)}"
                    )
                value = value.with_levels(fitted.levels)
            elif isinstance(value, Factor):
                raise DataError(
                    f"{variable.text} was fitted as numbers, not {listed(value.levels)}"
                )
            values[v] = value
        return values

    def at(self, data: Any) -> tuple[Array, Array | None]:
        """X and the offset for new data. A row with a missing value is NaN."""
        source = open_source(data, mentioned(self.formula.text))
        labelled = [
            source.resolve(name) for name, c in self.columns.items() if isinstance(c, Factor)
        ]
        values = self.recoded(Evaluator(source, self.memory, labelled))
        if len(source.labels) == 0:
            raise DataError("the new data have no rows")
        X, offset = self.matrix(values, len(source.labels))
        for value in values.values():
            if isinstance(value, Factor):
                X[value.codes < 0] = np.nan
        return X, offset

    def inputs(self) -> tuple[dict[str, Array], dict[str, tuple[str, ...]]]:
        """The columns that the model reads, with factors as codes; and each factor's levels."""
        columns, levels = {}, {}
        for name, column in self.columns.items():
            if name in self.categories and not isinstance(column, Factor):
                column = Factor.of(column)
            if isinstance(column, Factor):
                column = column.with_levels(column.used())
                levels[name], column = column.levels, column.codes
            columns[name] = column
        return columns, levels
