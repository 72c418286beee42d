"""Quotients, roots, logarithms and exponentials of scalar polynomials.

A scalar is first written as one term, with any sum in it named by a *radical* atom. Then
1/(1 - h) is an atom to the power -1, and `is_zero` multiplies such denominators away. A root or
logarithm is taken of each factor's absolute value, which is right wherever the whole is defined.
"""

from collections import Counter
from fractions import Fraction
from math import ceil, gcd, lcm

from lsqlab.algebra import build
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.polynomial import Monomial, Number, Poly, Unprovable
from lsqlab.algebra.proving.ring import Atom, Ring

_LARGEST_POWER = 200


def is_zero(ring: Ring, poly: Poly) -> bool:
    """Whether `poly` vanishes once its denominators are cleared."""
    return not cleared(ring, poly)


def cleared(ring: Ring, poly: Poly) -> Poly:
    """`poly` times the sums that it divides by."""
    while True:
        poly = resolved(ring, poly)
        below = [
            (atom, -exponent)
            for monomial, _ in poly
            for atom, exponent in monomial
            if exponent < 0 and ring.atoms[atom].kind == "radical"
        ]
        if not below:
            return poly
        atom, depth = max(below)  # the newest, whose value holds only older atoms
        order = ring.atoms[atom].order
        poly = ring.product(poly, P.of_atom(atom, ceil(Fraction(depth) / order) * order))


def in_lowest_terms(ring: Ring, poly: Poly) -> Poly:
    """Divide out what can be: with d = 1 - h, the term h/d becomes 1/d - 1."""
    total: Poly = {}
    waiting = list(poly.items())
    while waiting:
        term, number = waiting.pop()
        if (rewritten := _divided(ring, term)) is None:
            P.accumulate(total, {term: number})
        else:
            waiting += P.scaled(rewritten, number).items()
    return total


def _divided(ring: Ring, term: P.Term) -> Poly | None:
    monomial, word = term
    for below, exponent in monomial:
        atom = ring.atoms[below]
        if exponent > -1 or atom.kind != "radical" or atom.order != 1:
            continue
        (top, _), number = max(atom.poly.items(), key=lambda item: item[0][0][::-1])
        if len(top) == 1 and top[0][1] == 1 and dict(monomial).get(top[0][0], 0) >= 1:
            value = P.sum_of([P.of_atom(below), {(top, ""): number}, P.scaled(atom.poly, -1)])
            rest = P.times(monomial, P.raised(top, -1))
            return ring.product({(rest, word): 1 / Fraction(number)}, value)
    return None


def resolved(ring: Ring, poly: Poly) -> Poly:
    """`poly` without the atoms that scalar relations have eliminated."""
    while ring.values and any(atom in ring.values for m, _ in poly for atom, _ in m):
        total: Poly = {}
        for (monomial, word), number in poly.items():
            kept = tuple(pair for pair in monomial if pair[0] not in ring.values)
            values = (power(ring, ring.values[a], e) for a, e in monomial if a in ring.values)
            P.accumulate(total, ring.product({(kept, word): number}, *values))
        poly = total
    return poly


def is_nonnegative(ring: Ring, poly: Poly) -> bool:
    """Whether a scalar is plainly not negative, as n - p - 1 is when n > p + 1."""

    def termwise(rest: Poly) -> bool:
        return all(
            number > 0 and all(ring.atoms[a].nonnegative or e % 2 == 0 for a, e in monomial)
            for (monomial, _), number in rest.items()
        )

    return termwise(poly) or any(termwise(P.minus(poly, bound)) for bound in ring.bounds)


def is_nonzero(ring: Ring, poly: Poly) -> bool:
    """Whether a scalar plainly cannot be zero, so that it is safe to divide by."""

    def positive(signed: Poly) -> bool:
        if len(signed) == 1 or all(is_nonnegative(ring, {t: x}) for t, x in signed.items()):
            return any(all(ring.atoms[a].nonzero or e < 0 for a, e in m) for m, _ in signed)
        return is_nonnegative(ring, P.minus(signed, P.constant(1)))

    return positive(poly) or positive(P.scaled(poly, -1))


def one_term(ring: Ring, poly: Poly) -> tuple[Number, Monomial]:
    """A non-zero scalar as a number times a monomial."""
    outside: Monomial = ()
    while len(poly) > 1 and (factor := P.common_factor(poly)):
        outside = P.times(outside, factor)
        poly = ring.product(poly, {(P.raised(factor, -1), ""): 1})
    if not poly:
        raise Unprovable
    if len(poly) == 1:
        [((monomial, _), number)] = poly.items()
        return number, P.times(outside, monomial)
    numbers = [Fraction(number) for number in poly.values()]
    content = Fraction(gcd(*(x.numerator for x in numbers)), lcm(*(x.denominator for x in numbers)))
    if is_nonnegative(ring, P.scaled(poly, -1)):
        content = -content
    return content, P.times(outside, ((_radical(ring, P.scaled(poly, 1 / content)), 1),))


def _radical(ring: Ring, poly: Poly) -> int:
    signs = is_nonnegative(ring, poly), is_nonzero(ring, poly)
    return ring.atom(
        ("radical", P.frozen(poly)), Atom(ring.tree(poly), "radical", *signs, poly=poly)
    )


def note_nonnegative(ring: Ring, poly: Poly) -> None:
    """Record what follows, for its atoms, from a scalar's not being negative."""
    if poly:
        number, monomial = one_term(ring, poly)
        doubtful = [a for a, e in monomial if not ring.atoms[a].nonnegative and e % 2]
        if number > 0 and len(doubtful) == 1:
            ring.atoms[doubtful[0]].nonnegative = True


def _magnitude(ring: Ring, poly: Poly) -> Monomial:
    """|poly| as a product of powers of atoms that are not negative."""
    number, monomial = one_term(ring, poly)
    number = abs(Fraction(number))
    primes = _factors(number.numerator)
    primes.subtract(_factors(number.denominator))
    total: Monomial = ()
    for prime, exponent in primes.items():
        total = P.times(total, ((_radical(ring, P.constant(prime)), exponent),))
    for atom, times in monomial:
        total = P.times(total, ((_absolute(ring, atom), times),))
    return total


def _absolute(ring: Ring, number: int) -> int:
    atom = ring.atoms[number]
    if atom.nonnegative:
        return number
    square = ring.reduced(P.of_atom(number, 2))
    node = build.apply("abs", atom.node)
    made = Atom(node, "radical", True, atom.nonzero, poly=square, order=2)
    return ring.atom(("abs", P.frozen(square)), made)


def _factors(number: int) -> Counter[int]:
    """The small prime factors; what is left stays whole."""
    found: Counter[int] = Counter()
    for divisor in range(2, 100):
        while number % divisor == 0:
            found[divisor] += 1
            number //= divisor
    if number > 1:
        found[number] += 1
    return found


def magnitude_power(ring: Ring, poly: Poly, exponent: Number) -> Poly:
    """|poly| to a non-zero rational power."""
    if not -_LARGEST_POWER <= exponent <= _LARGEST_POWER:
        raise Unprovable
    if not poly and exponent > 0:
        return {}
    return ring.reduced({(P.raised(_magnitude(ring, poly), exponent), ""): 1})


def power(ring: Ring, poly: Poly, exponent: Number) -> Poly:
    """A rational power of a scalar, or a power of a matrix that is whole and not negative."""
    if not -_LARGEST_POWER <= exponent <= _LARGEST_POWER:
        raise Unprovable
    if exponent.denominator != 1:
        return magnitude_power(ring, poly, exponent)
    if exponent >= 0:
        return ring.product(P.constant(1), *[poly] * int(exponent))
    number, monomial = one_term(ring, poly)
    value = P.plain(Fraction(number) ** int(exponent))
    return ring.reduced({(P.raised(monomial, exponent), ""): value})


def log(ring: Ring, poly: Poly) -> Poly:
    """log |poly|, as a sum over its factors."""
    total: Poly = {}
    for number, exponent in _magnitude(ring, poly):
        atom = ring.atoms[number]
        if atom.kind == "exp":
            P.accumulate(total, atom.poly, exponent)
        else:
            made = Atom(build.apply("log", atom.node), "log", poly=P.of_atom(number))
            P.accumulate(total, P.of_atom(ring.atom(("log", number), made)), exponent)
    return total


def exp(ring: Ring, poly: Poly) -> Poly:
    """exp(poly), as a product over its terms."""
    factors = [P.constant(1)]
    for term, number in poly.items():
        monomial = term[0]
        if len(monomial) == 1 and monomial[0][1] == 1 and ring.atoms[monomial[0][0]].kind == "log":
            factors.append(power(ring, ring.atoms[monomial[0][0]].poly, number))
        else:
            node = build.apply("exp", ring.tree({term: 1}))
            made = Atom(node, "exp", True, True, poly={term: 1})
            factors.append(P.of_atom(ring.atom(("exp", term), made), P.plain(number)))
    return ring.product(*factors)
