"""Values that someone supplies, checked against the notation."""

from collections.abc import Mapping

from lsqlab import exact
from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.comparison import compared
from lsqlab.algebra.refuting.instances import is_size
from lsqlab.algebra.refuting.scope import Scope, Values, Work
from lsqlab.algebra.refuting.traits import lacking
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
        self._values = {name: _upright(name, value) for name, value in values.items()}
        self._sizes = _sizes(self._values)
        for bound in notation.bounds:
            if all(name in self._sizes for name, _ in bound.terms) and bound.at(self._sizes) < 0:
                sizes = " and ".join(f"{name} = {self._sizes[name]}" for name, _ in bound.terms)
                raise BadValues(f"the notation needs {bound} ≥ 0, but here {sizes}")
        for name, value in self._values.items():
            if trait := lacking(name.data.traits, value):
                raise BadValues(f"{name.data.shown} must be {_WANTED.get(trait, trait)}")
        for left, right in notation.constraints:
            self._check(left, right)

    def side_of(self, count: int) -> Size:
        """The first side of a given value that is this long, or else the bare number."""
        sides = (side for name in self._values for side in name.shape)
        return next((s for s in sides if count > 1 and self.count(s) == count), Size(count))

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

    def _check(self, left: Node, right: Node) -> None:
        try:
            met = compared(Scope(self, Work()), left, "=", right)[0]
        except BadValues:
            return  # an assumption about names that have no value restricts nothing
        if not met:
            names = ", ".join(sorted(name.data.shown for name in left.free | right.free))
            raise BadValues(f"the values of {names} break an assumption of the notation")


def _upright(name: Node, value: Ball) -> Ball:
    """A vector may be given as a row or as a column."""
    if name.meaning is not None:
        raise BadValues(f"{name.data.shown} has a definition: give values for the names in it")
    height, width = value.matrix.shape
    lying = (name.shape.cols == ONE and height == 1) or (name.shape.rows == ONE and width == 1)
    return value.T if lying else value


def _sizes(values: Mapping[Node, Ball]) -> dict[str, int]:
    """Each side of each value is a linear equation in the sizes. Those that they fix are kept."""
    equations: list[tuple[Size, int]] = []
    sizes: dict[str, int] = {}
    for name, value in values.items():
        equations += zip(name.shape, value.matrix.shape, strict=True)
        if is_size(name):
            if not value.is_exact or value.matrix.denominator != 1:
                raise BadValues(f"{name.data.shown} must be a whole number")
            equations.append((Size.named(name.data.name), value.matrix.numerators[0]))
        names = sorted({size for side, _ in equations for size, _ in side.terms})
        A = Matrix.of([[dict(side.terms).get(size, 0) for size in names] for side, _ in equations])
        b = Matrix.column([count - side.constant for side, count in equations])
        solution, loose = exact.particular_solution(A, b), exact.null_space(A)
        fixed = [j for j in range(len(names)) if not any(loose.whole_row(j))]
        if solution is None or any(solution[j, 0] < 1 or solution[j, 0] % 1 for j in fixed):
            known = "".join(f", with {size} = {count}" for size, count in sizes.items())
            height, width = value.matrix.shape
            found = f"{value.number}" if name.is_scalar and height == width == 1 else ""
            raise BadValues(
                f"{name.data.shown} cannot be {found or f'{height}×{width}'}: "
                f"it is declared {name.shape}{known}, and every size is at least 1"
            )
        sizes = {names[j]: int(solution[j, 0]) for j in fixed}
    return sizes
