"""Linear algebra over the rational numbers, with no rounding at all.

>>> X = Matrix.of([[1, 0], [1, 1], [1, 2]])
>>> y = Matrix.column([1, 2, 4])
>>> print(solve(X.T @ X, X.T @ y))
[5/6; 3/2]
"""

from lsqlab.exact.elimination import (
    Singular,
    det,
    inverse,
    is_positive_definite,
    is_positive_semidefinite,
    null_space,
    particular_solution,
    pivots,
    pseudoinverse,
    rank,
    solve,
)
from lsqlab.exact.matrix import Matrix

__all__ = [
    "Matrix",
    "Singular",
    "det",
    "inverse",
    "is_positive_definite",
    "is_positive_semidefinite",
    "null_space",
    "particular_solution",
    "pivots",
    "pseudoinverse",
    "rank",
    "solve",
]
