"""Gaussian elimination without fractions, and all that follows from it.

Bareiss's step replaces a row r by (pivot·r - r[j]·pivot row) / previous pivot. Every entry is then
a minor of the matrix, so the division is exact and the numbers stay as short as determinants.
"""

from fractions import Fraction
from typing import NamedTuple

from lsqlab.exact.matrix import Matrix


class Singular(ArithmeticError):
    """A matrix has no inverse."""


class _Echelon(NamedTuple):
    """`rows` / `scale` is the reduced echelon form; `sign` is that of the exchanges of rows."""

    rows: list[list[int]]
    pivots: list[int]
    scale: int
    sign: int


def solve(A: Matrix, B: Matrix) -> Matrix:
    """A⁻¹B for a square A. Raises `Singular`."""
    _need_square(A)
    form = _echelon(A, B)
    if len(form.pivots) < A.width:
        raise Singular("the matrix is singular")
    return _solution(form, A, B)


def inverse(A: Matrix) -> Matrix:
    """A⁻¹. Raises `Singular`."""
    return solve(A, Matrix.identity(A.height))


def particular_solution(A: Matrix, B: Matrix) -> Matrix | None:
    """The Z with AZ = B that is 0 outside A's pivot columns, or None if nothing solves it."""
    form = _echelon(A, B)
    return None if any(map(any, form.rows[len(form.pivots) :])) else _solution(form, A, B)


def det(A: Matrix) -> Fraction:
    """The determinant."""
    _need_square(A)
    form = _echelon(A)
    full = len(form.pivots) == A.width
    return Fraction(form.sign * form.scale if full else 0, A.denominator**A.width)


def pivots(A: Matrix) -> tuple[int, ...]:
    """The columns, counting from 0, that are no combination of those before them."""
    return tuple(_echelon(A).pivots)


def rank(A: Matrix) -> int:
    """The number of independent columns."""
    return len(pivots(A))


def null_space(A: Matrix) -> Matrix:
    """A matrix whose columns are a basis of the solutions of Az = 0. It may have none."""
    form = _echelon(A)
    free = [j for j in range(A.width) if j not in form.pivots]
    rows = dict(zip(form.pivots, form.rows, strict=False))
    flat = [
        -rows[i][j] if i in rows else form.scale * (i == j) for i in range(A.width) for j in free
    ]
    return Matrix(A.width, len(free), flat, form.scale)


def pseudoinverse(A: Matrix) -> Matrix:
    """The Moore-Penrose inverse: Rᵀ(CᵀARᵀ)⁻¹Cᵀ, with C and R bases of A's columns and rows."""
    C, R = A.take(None, pivots(A)), A.take(pivots(A.T))
    return R.T @ solve(C.T @ A @ R.T, C.T)


def is_positive_semidefinite(A: Matrix) -> bool:
    """Whether A is symmetric, with zᵀAz ≥ 0 for every z."""
    if A != A.T:
        return False
    rows, previous = [list(A.whole_row(i)) for i in range(A.height)], 1
    for j, top in enumerate(rows):
        if top[j] < 0 or (top[j] == 0 and any(top)):
            return False
        if top[j]:
            for i in range(j + 1, len(rows)):
                rows[i] = _step(rows[i], top, j, previous)
            previous = top[j]
    return True


def is_positive_definite(A: Matrix) -> bool:
    """Whether A is symmetric, with zᵀAz > 0 for every z but 0."""
    return is_positive_semidefinite(A) and rank(A) == A.width


def _step(row: list[int], top: list[int], j: int, previous: int) -> list[int]:
    pivot, factor = top[j], row[j]
    return [(pivot * x - factor * t) // previous for x, t in zip(row, top, strict=True)]


def _echelon(A: Matrix, B: Matrix | None = None) -> _Echelon:
    """Reduce the numerators of A, doing the same to those of B on its right."""
    if B is not None and B.height != A.height:
        raise ValueError(f"the two sides have {A.height} and {B.height} rows")
    rows = [[*A.whole_row(i), *(() if B is None else B.whole_row(i))] for i in range(A.height)]
    found: list[int] = []
    previous = sign = 1
    for j in range(A.width):
        place = len(found)
        chosen = next((i for i in range(place, A.height) if rows[i][j]), None)
        if chosen is None:
            continue
        if chosen != place:
            rows[place], rows[chosen], sign = rows[chosen], rows[place], -sign
        top = rows[place]
        rows = [row if row is top else _step(row, top, j, previous) for row in rows]
        previous = top[j]
        found.append(j)
    return _Echelon(rows, found, previous, sign)


def _solution(form: _Echelon, A: Matrix, B: Matrix) -> Matrix:
    rows = {j: row[A.width :] for j, row in zip(form.pivots, form.rows, strict=False)}
    flat = [x * A.denominator for j in range(A.width) for x in rows.get(j, [0] * B.width)]
    return Matrix(A.width, B.width, flat, form.scale * B.denominator)


def _need_square(A: Matrix) -> None:
    if A.height != A.width:
        raise ValueError(f"a {A.height}×{A.width} matrix is not square")
