"""The variables of an exercise: drawn, derived by a formula, or computed from a data set."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import lsqlab
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.errors import LsqlabError
from lsqlab.exercises.formulas import DEFINITION, NAME, is_true, plain, value_of
from lsqlab.exercises.generator import Draw, Stream
from lsqlab.exercises.scripts import run_script
from lsqlab.exercises.sections import ExerciseError, Passage
from lsqlab.exercises.values import Matrix, Values

UNMET = "This requirement is not met."
COMPUTED_FIGURES = 11  # Few enough to be the same under any BLAS.


class Degenerate(ExerciseError):
    """These values make a poor variant, so others are to be drawn."""


@contextmanager
def redrawn(passage: Passage) -> Iterator[None]:
    """Treat a formula that has no value at this draw as a reason to draw again."""
    try:
        yield
    except ExerciseError:
        raise
    except (ReadError, ShapeError) as error:  # No other draw would mend these.
        raise passage.error(str(error)) from error
    except LsqlabError as error:
        raise Degenerate(passage.path, passage.line, str(error)) from error


@dataclass(frozen=True)
class Rule:
    """A line of ``## Variables``: a draw, a definition, or (with no name) a requirement."""

    place: Passage
    name: str
    rule: Draw | str


def parse_rules(section: Passage) -> list[Rule]:
    """The rules, in order."""
    rules: list[Rule] = []
    for line in section.raw().lines():
        if match := re.fullmatch(r"require:?\s+(.+)", line.text):
            rules.append(Rule(line, "", match[1]))
            continue
        if match := DEFINITION.fullmatch(line.text):
            rule = Rule(line, match[1], match[2])
        elif match := re.fullmatch(rf"({NAME})\s*:\s*(.+)", line.text):
            with line.blamed():
                rule = Rule(line, match[1], Draw.parse(match[2]))
        else:
            raise line.error("Write 'name: 1..9', 'name := formula' or 'require claim'.")
        if any(rule.name == earlier.name for earlier in rules):
            raise line.error(f"There is already a variable '{rule.name}'.")
        rules.append(rule)
    return rules


def draw_values(rules: list[Rule], key: str, notation: str) -> Values:
    """One attempt at the values. Raises `Degenerate` if a requirement fails."""
    values: Values = {}
    for line in rules:
        with redrawn(line.place):
            if isinstance(line.rule, Draw):
                values[line.name] = line.rule.sample(Stream(f"{key}:{line.name}"))
            elif line.name:
                values[line.name] = value_of(line.rule, values, notation)
            elif not is_true(line.rule, values, notation):
                raise LsqlabError(UNMET)
    return values


def compute_values(script: Passage, values: Values, wanted: Collection[str]) -> Values:
    """Run ``## Compute``, and take those of the `wanted` names that it sets to numbers."""
    return _computed(script, tuple(values.items()), frozenset(wanted))


@lru_cache(maxsize=512)
def _computed(
    script: Passage, values: tuple[tuple[str, Matrix], ...], wanted: frozenset[str]
) -> Values:
    import numpy as np

    given = {name: _native(value) for name, value in plain(dict(values)).items()}
    scope = {**given, "np": np, "lsqlab": lsqlab}
    run_script(script, scope)
    computed: Values = {}
    for name in sorted(scope.keys() & wanted):
        if scope[name] is given.get(name) or not _is_numeric(scope[name]):
            continue
        array = np.asarray(scope[name], dtype=float)
        if array.ndim > 2 or not array.size or not np.isfinite(array).all():
            reason = f"'{name}' is not a finite number, vector or matrix."
            raise Degenerate(script.path, script.line, reason)
        computed[name] = _exact(array.reshape(len(array) if array.ndim else 1, -1).tolist())
    return computed


def _is_numeric(value: object) -> bool:
    import numpy as np

    try:
        return np.asarray(value).dtype.kind in "biuf"
    except ValueError:  # A ragged list.
        return False


def _exact(rows: list[list[float]]) -> Matrix:
    return tuple(tuple(Fraction(f"{x:.{COMPUTED_FIGURES}g}") for x in row) for row in rows)


def _native(value: Any) -> Any:
    if isinstance(value, list):
        return [_native(item) for item in value]
    return int(value) if value.denominator == 1 else float(value)
