"""Sums and matrix products to about 31 digits, from ordinary floating-point operations.

A *pair* (high, low) stands for high + low, where low holds what rounding took from high.

A matrix product is made accurate by cutting each column into a head, a middle and a tail. Heads
and middles are whole multiples of a power of two, with so few digits that the inner product of
any two of them is exact in float64, in whatever order the terms are added. So the fast library
product can be used, and only the products with tails, which are tiny, are rounded.
"""

import math

import numpy as np

from lsqlab.numeric.arrays import Array

Pair = tuple[Array, Array]


def two_sum(a: Array, b: Array) -> Pair:
    """a + b, and its rounding error (Knuth).

    >>> two_sum(1e20, 1.0)
    (1e+20, 1.0)
    """
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def leading(a: Array) -> Array:
    """The first 26 bits of a. The product of two such numbers is exact."""
    wide = a * (2.0**27 + 1)
    return wide - (wide - a)


def two_product(a: Array, b: Array) -> Pair:
    """a × b, entry by entry, and its rounding error (Dekker)."""
    a1, b1 = leading(a), leading(b)
    a2, b2 = a - a1, b - b1
    rounded = a * b
    return rounded, ((a1 * b1 - rounded) + a1 * b2 + a2 * b1) + a2 * b2


def add(high: Array, *terms: Array, low: Array | float = 0.0) -> Pair:
    """The sum of the terms as a pair. `low` is a further term, too small for rounding to matter."""
    for term in terms:
        high, error = two_sum(high, term)
        low = low + error
    return two_sum(high, np.asarray(low))


def _cut(A: Array, space: Array | None = None) -> tuple[Array, Array]:
    """A unit for each column; and in those units A, its head, its middle and its tail."""
    unit = np.ldexp(1.0, np.frexp(1.001 * np.sqrt(np.einsum("ij,ij->j", A, A)))[1] - 26)
    whole, head, middle, tail = parts = np.empty((4, *A.shape)) if space is None else space
    np.multiply(A, 1 / unit, out=whole)
    np.rint(whole, out=head)  # a column of whole numbers, less than 2²⁶ long
    np.subtract(whole, head, out=tail)
    # Adding 1.5 × 2⁵² smaller units, then taking them away, rounds to a whole number of them.
    rounder = 1.5 * 2.0 ** (math.ceil(math.log2(len(A) or 1) / 2) + 25)
    np.add(tail, rounder, out=middle)
    middle -= rounder
    tail -= middle
    return unit, parts


def inner(A: Array, B: Array) -> Pair:
    """AᵀB."""
    (a, (A, A1, A2, A3)), (b, (B, B1, B2, B3)) = _cut(A), _cut(B)
    high, low = add(A1.T @ B1, A1.T @ B2, A2.T @ B1, A2.T @ B2, A.T @ B3 + A3.T @ (B - B3))
    units = np.outer(a, b)
    return high * units, low * units


def gram(space: Array) -> Pair:
    """AᵀA, in half the time of `inner`. A is the first of four blocks, all overwritten."""
    unit, (A, head, middle, tail) = _cut(space[0], space)
    cross = head.T @ middle
    exact = head.T @ head, cross + cross.T, middle.T @ middle
    head += middle  # A less its tail
    A += head
    rest = A.T @ tail  # with its transpose, twice every product that involves a tail
    high, low = add(*exact, (rest + rest.T) / 2)
    units = np.outer(unit, unit)
    return high * units, low * units


def pair_inner(A: Pair, B: Array) -> Pair:
    """AᵀB, where A is itself a pair."""
    high, low = inner(A[0], B)
    return two_sum(high, low + A[1].T @ B)


def combine(A: Array, x: Array) -> Pair:
    """Ax for a vector x, to about 23 digits: one cut, not two, and the same for every row."""
    powers = np.ldexp(1.0, np.frexp(x)[1]) * (x != 0)
    terms, x = A * powers, np.frexp(x)[0]  # x is now at most 1, and the terms show their size
    largest = max(terms.max(), -terms.min())
    rounder = np.ldexp(1.5, np.frexp(largest * len(x))[1] + 24)
    head = terms + rounder
    head -= rounder
    terms -= head
    x1 = np.round(x * 2.0**24) / 2.0**24
    return head @ x1, head @ (x - x1) + terms @ x
