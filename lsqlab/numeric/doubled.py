"""Sums and matrix products to about 31 digits, from ordinary floating-point operations.

A *pair* (high, low) stands for high + low, where low holds what rounding took from high.

A matrix product is made accurate by cutting each column into a head, a middle and a tail. Heads
and middles are whole multiples of a power of two, with so few digits that the inner product of
any two of them is exact in float64, in whatever order the terms are added. So the fast library
product can be used, and only the products with tails, which are tiny, are rounded.
"""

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


def two_product(a: Array, b: Array) -> Pair:
    """a × b, entry by entry, and its rounding error (Dekker)."""
    a1, b1 = ((wide := x * (2.0**27 + 1)) - (wide - x) for x in (a, b))
    a2, b2 = a - a1, b - b1
    rounded = a * b
    return rounded, ((a1 * b1 - rounded) + a1 * b2 + a2 * b1) + a2 * b2


def add(high: Array, *terms: Array, low: Array | float = 0.0) -> Pair:
    """The sum of the terms as a pair. `low` is a further term, too small for rounding to matter."""
    for term in terms:
        high, error = two_sum(high, term)
        low = low + error
    return two_sum(high, np.asarray(low))


def _cut(A: Array) -> tuple[Array, Array, Array]:
    """A = head + middle + tail. A column of either of the first two is about 2²⁶ units long."""
    length = np.sqrt(np.einsum("ij,ij->j", A, A))
    # Adding 1.5 × 2⁵² units, then taking them away, rounds to a whole number of units.
    rounder = np.ldexp(1.5, np.frexp(length)[1] + 26)
    head = A + rounder
    head -= rounder
    tail = A - head
    rounder *= 2.0 ** (np.ceil(np.log2(len(A)) / 2) - 27)
    middle = tail + rounder
    middle -= rounder
    tail -= middle
    return head, middle, tail


def inner(A: Array, B: Array) -> Pair:
    """AᵀB."""
    (A1, A2, A3), (B1, B2, B3) = _cut(A), _cut(B)
    return add(A1.T @ B1, A1.T @ B2, A2.T @ B1, A2.T @ B2, A.T @ B3 + A3.T @ (B - B3))


def gram(A: Array) -> Pair:
    """AᵀA, in half the time of `inner`."""
    head, middle, tail = _cut(A)
    cross = head.T @ middle
    rest = A.T @ tail
    small = rest + rest.T - tail.T @ tail
    return add(head.T @ head, cross, cross.T, middle.T @ middle, small)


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
