"""Polynomials in letters that do not commute, with coefficients that do.

A *word* is a string with one character for each matrix in a product; the empty word is the
identity. A *monomial* is a product of rational powers of numbered scalars, the *atoms*. A
polynomial maps (monomial, word) to a non-zero rational number, so σ²(I - H) has two entries.
"""

from collections.abc import Iterable
from fractions import Fraction

Number = int | Fraction
Monomial = tuple[tuple[int, Number], ...]
Term = tuple[Monomial, str]
Poly = dict[Term, Number]


class Unprovable(Exception):
    """The prover has no way forward, or has used up its steps. It says nothing about truth."""


def plain(value: Number) -> Number:
    """`value` as an int if it is whole, since ints are many times faster than fractions."""
    return value.numerator if value.denominator == 1 else value


def constant(value: Number) -> Poly:
    """A number, or that multiple of the identity."""
    return {((), ""): plain(value)} if value else {}


def of_word(word: str) -> Poly:
    """A word as it stands."""
    return {((), word): 1}


def of_atom(atom: int, exponent: Number = 1) -> Poly:
    """A power of one atom."""
    return {(((atom, exponent),), ""): 1}


def as_number(poly: Poly) -> Number | None:
    """The value of a constant polynomial."""
    return poly.get(((), ""), 0) if poly.keys() <= {((), "")} else None


def accumulate(total: Poly, poly: Poly, times: Number = 1) -> None:
    """Add a multiple of `poly` to `total`, in place."""
    for term, number in poly.items():
        value = total.get(term, 0) + times * number
        if value:
            total[term] = value
        else:
            total.pop(term, None)


def sum_of(polys: Iterable[Poly]) -> Poly:
    """The sum of polynomials."""
    total: Poly = {}
    for poly in polys:
        accumulate(total, poly)
    return total


def minus(a: Poly, b: Poly) -> Poly:
    """a - b."""
    total = dict(a)
    accumulate(total, b, -1)
    return total


def scaled(poly: Poly, times: Number) -> Poly:
    """A non-zero multiple."""
    return {term: plain(number * times) for term, number in poly.items()}


def times(a: Monomial, b: Monomial) -> Monomial:
    """The product of monomials."""
    if not (a and b):
        return a or b
    exponents = dict(a)
    for atom, exponent in b:
        exponents[atom] = plain(exponents.get(atom, 0) + exponent)
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def raised(monomial: Monomial, power: Number) -> Monomial:
    """A non-zero power of a monomial."""
    return tuple((atom, plain(exponent * power)) for atom, exponent in monomial)


def common_factor(poly: Poly) -> Monomial:
    """Each atom at its least exponent over the terms; dividing by it leaves no denominator."""
    rows = [dict(monomial) for monomial, _ in poly]
    least = ((atom, min(row.get(atom, 0) for row in rows)) for atom in sorted(set().union(*rows)))
    return tuple(pair for pair in least if pair[1])


def coefficient(poly: Poly, word: str) -> Poly:
    """The scalar that multiplies `word`."""
    return {(monomial, ""): number for (monomial, w), number in poly.items() if w == word}


def frozen(poly: Poly) -> frozenset[tuple[Term, Number]]:
    """A polynomial as a key."""
    return frozenset(poly.items())
