"""Values that know how wrong they may be.

Nearly every value is an exact rational matrix. A logarithm or a root is not, so it carries a bound
on its error, and each operation passes the bound on. Two values are then different only if they
differ by more than the bound: 10⁻³⁰ is never taken for zero, nor rounding for a difference.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf, lcm

from lsqlab import exact
from lsqlab.algebra.errors import LimitError, Undecided, Undefined
from lsqlab.exact import Matrix

EXACT = -inf
MAX_BITS = 50_000


class Accident(Undefined):
    """There is no value here, as for a division by zero, though other sizes may give one."""


class SingularMatrix(Undefined):
    """A matrix has no inverse, whether by chance or by its make."""


class Imprecise(Undecided):
    """More digits are needed."""


class TooLarge(LimitError):
    """A number is past the limit."""

    def __init__(self) -> None:
        super().__init__(f"a number here would have more than {MAX_BITS * 3 // 10:,} digits")


class Ball:
    """A matrix whose entries are each within 2^`error` of the truth.

    The entries are less than 2^`magnitude`, and are written with at most `length` bits.
    """

    __slots__ = ("error", "length", "magnitude", "matrix")

    def __init__(self, matrix: Matrix, error: float = EXACT) -> None:
        above = max(map(abs, matrix.numerators), default=0).bit_length()
        below = matrix.denominator.bit_length()
        self.matrix, self.error = matrix, error
        self.magnitude = above - below + 1 if above else EXACT
        self.length = above if above > below else below
        if self.length > MAX_BITS:
            raise TooLarge

    def __hash__(self) -> int:
        return hash(self.matrix.numerators)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ball) and (self.matrix, self.error) == (other.matrix, other.error)

    @property
    def is_exact(self) -> bool:
        """Whether there is no error at all."""
        return self.error == EXACT

    @property
    def may_be_zero(self) -> bool:
        """Whether zero is within the error."""
        return self.magnitude <= self.error + 2

    @property
    def reach(self) -> float:
        """The true entries are less than 2 to this power."""
        return max(self.magnitude, self.error) + 1

    @property
    def number(self) -> Fraction:
        """The entry of a scalar."""
        return Fraction(self.matrix.numerators[0], self.matrix.denominator)

    @property
    def T(self) -> "Ball":
        """The transpose."""
        return Ball(self.matrix.T, self.error)


def scalar(x: int | Fraction) -> Ball:
    """An exact number."""
    return Ball(Matrix.scalar(x))


def rounded(matrix: Matrix, error: float) -> Ball:
    """The ball around `matrix`, without the digits that `error` makes meaningless."""
    if error == EXACT:
        return Ball(matrix)
    if abs(error) > MAX_BITS:
        raise TooLarge
    return Ball(to_bits(matrix, max(8 - int(error), 0)), error + 1)


def to_bits(matrix: Matrix, bits: int) -> Matrix:
    """`matrix` rounded down to `bits` binary places."""
    flat = [(x << bits) // matrix.denominator for x in matrix.numerators]
    return Matrix(matrix.height, matrix.width, flat, 1 << bits)


def snapped(a: Ball) -> Matrix | None:
    """The exact value of `a`, if its entries are fractions far too short to fit it by chance."""
    if a.is_exact:
        return a.matrix
    if a.error > -90:
        return None
    longest = 1 << (-int(a.error) // 3)
    near = Matrix.of([[x.limit_denominator(longest) for x in row] for row in a.matrix.rows])
    return near if Ball(near - a.matrix, a.error).may_be_zero else None


def exactly(a: Ball, what: str) -> Matrix:
    """The exact value of `a`, where nothing less will do."""
    matrix = snapped(a)
    if matrix is None:
        raise Undecided(f"{what} cannot be worked out from irrational numbers")
    return matrix


def combination(weights: Sequence[int | Fraction], terms: Sequence[Ball]) -> Ball:
    """The sum of each weight times its term."""
    pairs = list(zip(weights, terms, strict=True))
    common, first = 1, terms[0].matrix
    for weight, term in pairs:
        common = lcm(common, weight.denominator * term.matrix.denominator)
        if common.bit_length() > MAX_BITS:
            raise TooLarge
    flat, error = [0] * len(first.numerators), EXACT
    for weight, term in pairs:
        factor = weight.numerator * (common // (weight.denominator * term.matrix.denominator))
        flat = [x + factor * y for x, y in zip(flat, term.matrix.numerators, strict=True)]
        if term.error != EXACT:
            error = max(error, term.error + scalar(weight).magnitude + len(terms).bit_length())
    return rounded(Matrix(first.height, first.width, flat, common), error)


def plus(a: Ball, b: Ball) -> Ball:
    """a + b."""
    return rounded(a.matrix + b.matrix, max(a.error, b.error) + 1)


def minus(a: Ball, b: Ball) -> Ball:
    """a - b."""
    return rounded(a.matrix - b.matrix, max(a.error, b.error) + 1)


def are_equal(a: Ball, b: Ball) -> bool:
    """Whether two values have one shape and cannot be told apart."""
    if a.is_exact and b.is_exact:
        return a.matrix == b.matrix
    return a.matrix.shape == b.matrix.shape and minus(a, b).may_be_zero


def times(a: Ball, b: Ball) -> Ball:
    """The product, in which whatever is 1×1 is a scalar."""
    A, B = a.matrix, b.matrix
    if len(A.numerators) == 1:
        return _product(B.scaled(A.numerators[0], A.denominator), a, b, 1)
    if len(B.numerators) == 1:
        return _product(A.scaled(B.numerators[0], B.denominator), a, b, 1)
    return _product(A @ B, a, b, A.width)


def entrywise(a: Ball, b: Ball) -> Ball:
    """The entrywise product."""
    return _product(a.matrix.entrywise(b.matrix), a, b, 1)


def total(a: Ball) -> Ball:
    """The sum of the entries."""
    flat = a.matrix.numerators
    return rounded(
        Matrix(1, 1, [sum(flat)], a.matrix.denominator), a.error + len(flat).bit_length()
    )


def block(rows: Sequence[Sequence[Ball]]) -> Ball:
    """The partitioned matrix."""
    matrix = Matrix.block([[cell.matrix for cell in cells] for cells in rows])
    return Ball(matrix, max(cell.error for cells in rows for cell in cells))


def inverse(a: Ball) -> Ball:
    """a⁻¹. A matrix that may be singular, within its error, is taken to be so."""
    A = a.matrix
    if a.may_be_zero:
        raise Accident("this divides by zero" if A.width == 1 else "a zero matrix has no inverse")
    G = Matrix(1, 1, [A.denominator], A.numerators[0]) if A.width == 1 else _inverse(A)
    if G is not None:
        found, slack = Ball(G), 2 * (A.width - 1).bit_length()
        if a.is_exact:
            return found
        if found.magnitude + a.error + slack < -1:
            return rounded(G, 2 * found.magnitude + a.error + slack + 1)
    raise SingularMatrix("this matrix is singular, so it has no inverse")


def pseudoinverse(a: Ball) -> Ball:
    """The Moore-Penrose inverse."""
    matrix = snapped(a)
    if matrix is not None:
        return Ball(exact.pseudoinverse(matrix))
    if a.matrix.height < a.matrix.width:
        return pseudoinverse(a.T).T
    try:
        return times(inverse(times(a.T, a)), a.T)
    except Undefined:
        raise Undecided("the rank of a matrix of irrational numbers cannot be settled") from None


def rank(a: Ball) -> Ball:
    """The rank, which is also the trace of a⁺a."""
    matrix = a.matrix if a.is_exact else exactly(times(pseudoinverse(a), a), "a rank")
    return scalar(exact.rank(matrix))


def det(a: Ball) -> Ball:
    """The determinant."""
    size = a.matrix.width
    error = a.error
    if size > 1 and not a.is_exact:
        error += (size - 1) * a.reach + (size + 1) * size.bit_length()
    return rounded(Matrix.scalar(exact.det(a.matrix)), error)


def _product(matrix: Matrix, a: Ball, b: Ball, terms: int) -> Ball:
    if a.error == EXACT == b.error:
        return Ball(matrix)
    return rounded(matrix, max(a.reach + b.error, b.reach + a.error) + terms.bit_length())


@lru_cache(maxsize=256)
def _inverse(A: Matrix) -> Matrix | None:
    try:
        return exact.inverse(A)
    except exact.Singular:
        return None
