"""Whether a relation holds between two values, with as many digits as it takes to be sure."""

from fractions import Fraction

from lsqlab import exact
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball, Imprecise, are_equal
from lsqlab.algebra.refuting.scope import Scope
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix

RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
MAX_PRECISION = 3072
TIE_BITS = 110


def compared(scope: Scope, left: Node, relation: str, right: Node) -> tuple[bool, Ball, Ball]:
    """Whether the relation holds, and the values of its sides.

    Values that cannot be told apart count as equal only once they are known to `TIE_BITS` bits
    beyond the smallest term that went into them.
    """
    square = left.shape.rows == left.shape.cols
    while True:
        try:
            a, b = scope.value(left), scope.value(right)
            truth, sure = _related(a, relation, b, square)
            if sure or is_precise(scope, a, b):
                return truth, a, b
            raise Imprecise("the two sides cannot be worked out precisely enough to compare them")
        except Imprecise:
            if scope.bits >= MAX_PRECISION:
                raise
            scope = scope.finer()


def precisely(scope: Scope, node: Node, bits: int) -> Ball:
    """The value of `node`, good to so many significant bits."""
    while not is_precise(scope, value := scope.value(node), bits=bits):
        if scope.bits >= MAX_PRECISION:
            raise Imprecise("this cannot be worked out precisely enough")
        scope = scope.finer()
    return value


def is_precise(scope: Scope, *values: Ball, bits: int = TIE_BITS) -> bool:
    """Whether the errors are far below the values and every term in them."""
    scale = max((value.magnitude for value in values if not value.may_be_zero), default=0)
    detail = scope.work.detail + min(scope.work.detail, 300)
    return max(value.error for value in values) <= scale - bits - detail


def _related(a: Ball, relation: str, b: Ball, square: bool) -> tuple[bool, bool]:
    """The truth of the relation, and whether that is sure rather than a tie within the error."""
    if relation in ("=", "!="):
        equal = are_equal(a, b)
        return equal == (relation == "="), not equal or (a.is_exact and b.is_exact)
    gap = balls.minus(a, b) if relation.startswith(">") else balls.minus(b, a)
    strict = not relation.endswith("=")
    G = gap.matrix if square else gap.matrix.as_diagonal()  # vectors are compared entry by entry
    if not Ball(G - G.T, gap.error + 1).may_be_zero:
        return False, True
    if gap.is_exact:
        return (exact.is_positive_definite if strict else exact.is_positive_semidefinite)(G), True
    G, margin = (G + G.T) / 2, Matrix.identity(G.width) * G.width * Fraction(2) ** int(gap.error)
    if exact.is_positive_definite(G - margin):
        return True, True
    return (not strict, False) if exact.is_positive_semidefinite(G + margin) else (False, True)
