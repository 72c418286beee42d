"""What it means for a value to have a declared trait."""

from collections.abc import Callable
from functools import lru_cache

from lsqlab import exact
from lsqlab.algebra import build
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball, are_equal, times
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix


def _is_upper(a: Ball) -> bool:
    return not any(any(a.matrix.whole_row(i)[:i]) for i in range(a.matrix.height))


def _is_orthonormal(a: Ball) -> bool:
    height, width = a.matrix.shape
    gram = times(a.T, a) if height >= width else times(a, a.T)
    return are_equal(gram, Ball(Matrix.identity(min(height, width))))


def _has_full_rank(a: Ball) -> bool:
    return balls.rank(a).number == min(a.matrix.shape)


_TESTS: dict[str, Callable[[Ball], bool]] = {
    "positive": lambda a: min(a.matrix.numerators) > 0,
    "symmetric": lambda a: are_equal(a, a.T),
    "positive definite": lambda a: exact.is_positive_definite(a.matrix + a.matrix.T),
    "positive semidefinite": lambda a: exact.is_positive_semidefinite(a.matrix + a.matrix.T),
    "diagonal": lambda a: _is_upper(a) and _is_upper(a.T),
    "upper triangular": _is_upper,
    "lower triangular": lambda a: _is_upper(a.T),
    "orthonormal": _is_orthonormal,
    "idempotent": lambda a: are_equal(times(a, a), a),
    "invertible": _has_full_rank,
    "full rank": _has_full_rank,
}


def lacking(traits: frozenset[str], a: Ball) -> str | None:
    """The first of the traits that `a` does not have, if any."""
    return next((t for t, test in _TESTS.items() if t in traits and not test(a)), None)


@lru_cache(maxsize=256)
def promises(notation: Notation) -> list[Node]:
    """The defined names that are declared to have traits, which their parts must then give them."""
    defined = [s for s in notation.symbols.values() if s.definition is not None and s.traits]
    return [build.sym(symbol) for symbol in defined if not symbol.parameters]


def patterns(traits: frozenset[str], height: int, width: int) -> list[Matrix]:
    """A basis of the matrices that have the zeros and the symmetry of these traits."""
    basis = []
    for place in range(height * width):
        i, j = divmod(place, width)
        if is_free(traits, i, j):
            E = Matrix.unit(height * width, place).reshaped(height, width)
            basis.append(E + E.T if "symmetric" in traits and i != j else E)
    return basis


def is_free(traits: frozenset[str], i: int, j: int) -> bool:
    """Whether the entry at (i, j) may be chosen freely."""
    if i > j:
        return traits.isdisjoint(["diagonal", "upper triangular", "symmetric"])
    return i == j or traits.isdisjoint(["diagonal", "lower triangular"])
