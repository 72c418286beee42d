"""What follows from the declared properties of a matrix."""

from lsqlab.algebra.errors import ShapeError
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Symbol

_IMPLIES = {
    "projection": {"symmetric", "idempotent"},
    "positive definite": {"symmetric", "invertible"},
    "diagonal": {"symmetric", "upper triangular", "lower triangular"},
    "invertible": {"full rank"},
    "orthonormal": {"full rank"},
    "tall": {"full rank"},
    "wide": {"full rank"},
}
_OF_SQUARES = {"symmetric", "idempotent", "invertible", "upper triangular", "lower triangular"}
_ONLY_DECLARED = {"projection", "tall", "wide", "any rank", "fixed"}


def implied(declared: frozenset[str], shape: Shape) -> frozenset[str]:
    """The traits of a symbol of this shape with the `declared` properties."""
    traits = set(declared)
    if {"positive", "diagonal"} <= traits:
        traits = (traits - {"positive"}) | {"positive definite"}
    if "positive definite" in traits and shape == SCALAR:
        traits.add("positive")
    for trait, consequences in _IMPLIES.items():
        traits |= consequences if trait in traits else set()
    if shape.rows != shape.cols and (unfit := traits & _OF_SQUARES):
        raise ShapeError(
            f"only a square matrix can be {min(declared & unfit or unfit)}, not one that is {shape}"
        )
    if "positive" in traits and ONE not in shape:
        raise ShapeError("a matrix is declared “positive definite”, not “positive”")
    if shape.rows == shape.cols and "full rank" in traits:
        traits.add("invertible")
    return frozenset(traits - _ONLY_DECLARED)


def rank_bounds(symbol: Symbol, declared: frozenset[str], known: list[Size]) -> list[Size]:
    """The bounds that a symbol needs: no side is empty, and full rank is of columns unless wide."""
    rows, cols = symbol.shape
    bounds = [rows.plus(ONE, -1), cols.plus(ONE, -1)]
    spare = cols.plus(rows, -1)
    if "wide" in declared:
        return [*bounds, spare]
    if "full rank" in symbol.traits and (
        not follows(spare, known) or declared & {"tall", "orthonormal"}
    ):
        bounds.append(rows.plus(cols, -1))
    return bounds


def follows(bound: Size, known: list[Size]) -> bool:
    """Whether `bound` is plainly at least 0, given that one of the `known` is and no size is 0."""
    for slack in (bound.plus(other, -1) for other in (Size(0), *known)):
        multiples = [multiple for _, multiple in slack.terms]
        if min(multiples, default=1) > 0 and slack.constant + sum(multiples) >= 0:
            return True
    return False
