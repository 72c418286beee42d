"""Powers, roots, logarithms and π: exact where they can be, and otherwise good to `bits` bits."""

from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from lsqlab import exact
from lsqlab.algebra.errors import Undecided, Undefined
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import (
    Accident,
    Ball,
    Imprecise,
    TooLarge,
    rounded,
    scalar,
    times,
)
from lsqlab.exact import Matrix


def to_decimal(x: Fraction, digits: int) -> Decimal:
    """`x` rounded to so many significant digits."""
    return Context(digits).divide(Decimal(x.numerator), Decimal(x.denominator))


@lru_cache(maxsize=16)
def pi(bits: int) -> Ball:
    """π = 16 arctan(1/5) - 4 arctan(1/239), by the series for the arctangent."""
    one = 1 << (bits + 32)

    def arctan(below: int) -> int:
        terms = range(bits // 4 + 8)
        return sum((-1) ** j * (one // ((2 * j + 1) * below ** (2 * j + 1))) for j in terms)

    return rounded(Matrix(1, 1, [16 * arctan(5) - 4 * arctan(239)], one), -bits)


@lru_cache(maxsize=256)
def log(a: Ball, bits: int) -> Ball:
    """The natural logarithm of a scalar."""
    if a.may_be_zero:
        raise Accident("this is the logarithm of zero")
    if a.number < 0:
        raise Undefined("this is the logarithm of a negative number")
    if a == scalar(1):
        return scalar(0)
    digits = _digits(bits)
    value = Fraction(Context(digits).ln(to_decimal(a.number, digits)))
    return rounded(Matrix.scalar(value), max(-bits, a.error - a.magnitude + 3))


@lru_cache(maxsize=256)
def exp(a: Ball, bits: int) -> Ball:
    """The exponential of a scalar."""
    if a == scalar(0):
        return scalar(1)
    if a.error > -2:
        raise Imprecise("an exponent here cannot be worked out precisely enough")
    if abs(a.number) > balls.MAX_BITS // 2:
        raise TooLarge
    digits = _digits(bits)
    value = scalar(Fraction(Context(digits).exp(to_decimal(a.number, digits))))
    return rounded(value.matrix, value.magnitude + max(-bits, a.error + 1))


def power(a: Ball, exponent: Ball, bits: int) -> Ball:
    """A scalar to any power, or a square matrix to a whole or half power."""
    x = exponent.number
    if exponent.is_exact and x.denominator <= 2:
        return _whole_power(a if x.denominator == 1 else root(a, bits), x.numerator)
    if a.matrix.width > 1:
        raise Undecided("only whole and half powers of a matrix can be worked out")
    if a.may_be_zero:
        if x <= 0:
            raise Accident("this divides by zero")
        return rounded(
            Matrix.scalar(0),
            a.error if a.is_exact else a.reach * float(min(x, Fraction(1))) // 1 + 1,
        )
    if a.number < 0:
        raise Undefined("this is a fractional power of a negative number")
    return exp(times(exponent, log(a, bits)), bits)


@lru_cache(maxsize=256)
def root(a: Ball, bits: int) -> Ball:
    """The square root of a scalar, or the symmetric root of a positive semidefinite matrix."""
    if a.matrix.width > 1:
        return _matrix_root(a, bits)
    if a.may_be_zero:
        return rounded(Matrix.scalar(0), a.error if a.is_exact else a.reach // 2 + 1)
    above, below = a.matrix.numerators[0], a.matrix.denominator
    if above < 0:
        raise Undefined("this is the square root of a negative number")
    if a.is_exact and isqrt(above * below) ** 2 == above * below:
        return Ball(Matrix(1, 1, [isqrt(above * below)], below))
    value = Ball(Matrix(1, 1, [isqrt(above * below << 2 * bits)], below << bits))
    return rounded(value.matrix, max(value.magnitude - bits, a.error - value.magnitude + 3))


def _digits(bits: int) -> int:
    return bits * 31 // 100 + 10


def _whole_power(a: Ball, times_over: int) -> Ball:
    """By repeated squaring, so that a number past the limit is met within a few steps."""
    if times_over.bit_length() > 64:
        raise TooLarge
    if times_over < 0:
        return _whole_power(balls.inverse(a), -times_over)
    if times_over <= 1:
        return a if times_over else Ball(Matrix.identity(a.matrix.width))
    half = _whole_power(a, times_over // 2)
    square = times(half, half)
    return times(square, a) if times_over % 2 else square


def _matrix_root(a: Ball, bits: int) -> Ball:
    """With P the projection on the null space, A + P is positive definite and √A = √(A + P) - P."""
    known = balls.snapped(a)
    A, error = ((a.matrix + a.matrix.T) / 2, a.error) if known is None else (known, balls.EXACT)
    margin = Matrix.identity(A.width) * (0 if known else Fraction(2) ** int(error) * A.width)
    symmetric = Ball(A - a.matrix, a.error).may_be_zero
    if not (symmetric and exact.is_positive_semidefinite(A + margin)):
        raise Undefined("only a symmetric positive semidefinite matrix has a square root")
    if known is None and not exact.is_positive_definite(A - margin):
        raise Undecided("the root of a singular matrix of irrational numbers cannot be worked out")
    P = Matrix.identity(A.width) - A @ exact.pseudoinverse(A)
    slack = 2 * A.width.bit_length()
    smallest = -int(balls.inverse(Ball(A + P)).magnitude) - slack
    S = _newton_schulz(A + P, bits, smallest) - P
    whole = balls.to_bits(S * A.denominator + Matrix.filled(*A.shape, 1) / 2, 0) / A.denominator
    if whole @ whole == known and exact.is_positive_semidefinite(whole):
        return Ball(whole)
    return rounded(S, max(Ball(S @ S - A).magnitude, error) + slack + 2 - smallest // 2)


def _newton_schulz(A: Matrix, bits: int, smallest: int) -> Matrix:
    """√A, whose eigenvalues exceed 2^`smallest`, with no inverse: Y → √A as Z → its inverse."""
    half = int(Ball(A).magnitude + A.width.bit_length()) // 2 + 1
    scale, spread = Fraction(2) ** half, 2 * half - smallest
    if spread > bits:
        raise Imprecise("this matrix is too nearly singular for its root to be worked out")
    I, places = Matrix.identity(A.width), bits + spread
    Y, Z, T = A / scale**2, I, I * 0
    while Ball(T - I).magnitude > -bits // 2:
        T = balls.to_bits((I * 3 - Z @ Y) / 2, places)
        Y, Z = balls.to_bits(Y @ T, places), balls.to_bits(T @ Z, places)
    return (Y + Y.T) * (scale / 2)
