"""Values that someone supplies, checked against the notation."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lsqlab import exact
from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.comparison import compared
from lsqlab.algebra.refuting.instances import is_size
from lsqlab.algebra.refuting.scope import Scope, Values, Work
from lsqlab.algebra.refuting.traits import lacking, promises
from lsqlab.algebra.size import ONE, Size
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix

_WANTED = {"full rank": "of full rank"}


class BadValues(AlgebraError):
    """Given values are missing or break the notation."""


class Given(Values):
    """The given values of primitive names, and the sizes that their shapes fix."""

    def __init__(self, values: Mapping[Node, Ball], notation: Notation) -> None:
        super().__init__()
        self._values, measures = {}, []
        for name, value in values.items():
            if name.meaning is not None:
                raise BadValues(f"{name.data.shown} has a definition: give values for its parts")
            shape = upright(name, value.matrix.shape)
            self._values[name] = value if shape == value.matrix.shape else value.T
            measures.append(_Measure(name, shape, value.number if is_size(name) else None))
        self._sizes = _sizes(tuple(measures))
        for bound in notation.bounds:
            if all(name in self._sizes for name, _ in bound.terms) and bound.at(self._sizes) < 0:
                sizes = " and ".join(f"{name} = {self._sizes[name]}" for name, _ in bound.terms)
                raise BadValues(f"the notation needs {bound} ≥ 0, but here {sizes}")
        known = [name for name in promises(notation) if all(map(self._has, name.free))]
        for name in [*self._values, *known]:
            value = self._values.get(name) or Scope(self, Work()).value(name)
            if trait := lacking(name.data.traits, value):
                raise BadValues(f"{name.data.shown} must be {_WANTED.get(trait, trait)}")
        for left, right in notation.constraints:
            self._check(left, right)

    def size(self, name: str) -> int:
        """The value of a size."""
        if name not in self._sizes:
            raise BadValues(f"{name} has no value")
        return self._sizes[name]

    def primitive(self, name: Node) -> Ball:
        """The given value of a name."""
        if is_size(name):
            return balls.scalar(self.size(name.data.name))
        if name not in self._values:
            raise BadValues(f"{name.data.shown} has no value")
        return self._values[name]

    def _has(self, name: Node) -> bool:
        return name in self._values or (is_size(name) and name.data.name in self._sizes)

    def _check(self, left: Node, right: Node) -> None:
        try:
            met = compared(Scope(self, Work()), left, "=", right)[0]
        except BadValues:
            return  # an assumption about names that have no value restricts nothing
        if not met:
            names = ", ".join(sorted(name.data.shown for name in left.free | right.free))
            raise BadValues(f"the values of {names} break an assumption of the notation")


class _Measure(NamedTuple):
    """What a value says of the sizes: its shape and, if it is itself a size, its `number`."""

    name: Node
    shape: tuple[int, int]
    number: Fraction | None = None


def upright(name: Node, shape: tuple[int, int]) -> tuple[int, int]:
    """The shape that is meant, since a vector may be given as a row or as a column."""
    height, width = shape
    lying = (name.shape.cols == ONE and height == 1) or (name.shape.rows == ONE and width == 1)
    return (width, height) if lying else shape


@lru_cache(maxsize=256)
def _sizes(measures: tuple[_Measure, ...]) -> dict[str, int]:
    """Each side of each value is a linear equation in the sizes. Those that they fix are kept."""
    equations: list[tuple[Size, int | Fraction]] = []
    sizes: dict[str, int] = {}
    for name, shape, number in measures:
        equations += zip(name.shape, shape, strict=True)
        if number is not None:
            if number.denominator != 1 or number < 1:
                raise BadValues(f"{name.data.shown} must be a whole number, at least 1")
            equations.append((Size.named(name.data.name), number))
        names = sorted({size for side, _ in equations for size, _ in side.terms})
        A = Matrix.of([[dict(side.terms).get(size, 0) for size in names] for side, _ in equations])
        b = Matrix.column([count - side.constant for side, count in equations])
        solution, loose = exact.particular_solution(A, b), exact.null_space(A)
        fixed = [j for j in range(len(names)) if not any(loose.whole_row(j))]
        if solution is None or any(solution[j, 0] < 1 or solution[j, 0] % 1 for j in fixed):
            known = "".join(f", {size} = {count}" for size, count in sizes.items())
            found = number if number and shape == (1, 1) else f"{shape[0]}×{shape[1]}"
            raise BadValues(
                f"{name.data.shown} cannot be {found}: "
                f"it is declared {name.shape}{known}, and every size is at least 1"
            )
        sizes = {names[j]: int(solution[j, 0]) for j in fixed}
    return sizes
