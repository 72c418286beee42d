"""Ways to build and take apart data that matrix algebra has no notation for."""

from collections.abc import Callable
from fractions import Fraction

from lsqlab.errors import LsqlabError
from lsqlab.exercises.values import Matrix, column, entries, entrywise, round_to, shape


def columns(first: Matrix, *others: Matrix) -> Matrix:
    """Vectors and matrices side by side. A number stands for a constant column."""
    n = max(map(len, (first, *others)))
    blocks = [block * n if shape(block) == (1, 1) else block for block in (first, *others)]
    if any(len(block) != n for block in blocks):
        raise LsqlabError("The columns must have the same length.")
    return tuple(sum(rows, ()) for rows in zip(*blocks, strict=True))


def powers(x: Matrix, degree: Matrix) -> Matrix:
    """The design of a polynomial: columns 1, x, ..., x^degree."""
    highest = _whole(degree, 0, 20)
    return tuple(tuple(x_i**j for j in range(highest + 1)) for x_i in entries(x))


def diagonal(A: Matrix) -> Matrix:
    """The diagonal of a matrix, or the diagonal matrix made from a vector."""
    if shape(A)[1] > 1:
        return column(A[i][i] for i in range(min(shape(A))))
    return tuple(tuple(a * (i == j) for j in range(len(A))) for i, (a,) in enumerate(A))


def entry(A: Matrix, i: Matrix, j: Matrix | None = None) -> Matrix:
    """Entry (i, j), or without j the i-th row as a vector. Both count from 1."""
    row = A[_whole(i, 1, len(A)) - 1]
    return column(row if j is None else [row[_whole(j, 1, len(row)) - 1]])


def without(A: Matrix, i: Matrix) -> Matrix:
    """All rows but the i-th, counting from 1."""
    dropped = _whole(i, 1, len(A))
    if len(A) == 1:
        raise LsqlabError("No row would be left.")
    return A[: dropped - 1] + A[dropped:]


def times(A: Matrix, B: Matrix) -> Matrix:
    """The product entry by entry."""
    if shape(A) != shape(B):
        raise LsqlabError("The two factors must have the same shape.")
    pairs = zip(A, B, strict=True)
    return tuple(tuple(a * b for a, b in zip(*rows, strict=True)) for rows in pairs)


def rounded(A: Matrix, places: Matrix) -> Matrix:
    """Each entry to so many decimal places."""
    return entrywise(lambda a: round_to(a, _whole(places, -20, 20)), A)


def _summary(function: Callable[[list[Fraction]], Fraction | int]) -> Callable[[Matrix], Matrix]:
    return lambda A: column([function(entries(A))])


def _whole(value: Matrix, low: int, high: int) -> int:
    if shape(value) != (1, 1) or value[0][0] not in range(low, high + 1):
        raise LsqlabError(f"A whole number from {low} to {high} is needed.")
    return int(value[0][0])


HELPERS: dict[str, Callable[..., Matrix]] = {
    **{f.__name__: f for f in (columns, powers, diagonal, entry, without, times, rounded)},
    "absolute": lambda A: entrywise(abs, A),
    "total": _summary(sum),
    "average": _summary(lambda a: sum(a, Fraction(0)) / len(a)),
    "largest": _summary(max),
    "smallest": _summary(min),
    "distinct": _summary(lambda a: len(set(a))),
    "length": lambda A: column([len(A)]),
}
