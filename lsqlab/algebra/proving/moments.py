"""Means, variances and covariances of polynomials in the random vectors.

The mean of a term is a sum over the ways to pair up the occurrences of a random vector, with its
variance in each pair and its mean at each one left over. Up to two occurrences that holds for
any law; beyond, it is Isserlis's theorem and needs normality.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

from lsqlab.algebra import build
from lsqlab.algebra.proving import contraction, scalars
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.facts import Fact
from lsqlab.algebra.proving.polynomial import Poly, Term
from lsqlab.algebra.size import ONE, SCALAR, Shape
from lsqlab.algebra.tree import Node, random_names

if TYPE_CHECKING:
    from lsqlab.algebra.proving.prover import Prover

_MOST_OCCURRENCES = 6


def covariance(prover: "Prover", a: Node, b: Node) -> Poly:
    """E((a - E a)(b - E b)ᵀ)."""
    ring = prover.ring
    left, right = (P.minus(prover.poly(side), mean(prover, side)) for side in (a, b))
    product = ring.product(left, ring.transposed(right))
    return _mean(prover, product, Shape(a.shape.rows, b.shape.rows), random_names(a, b))


def mean(prover: "Prover", node: Node) -> Poly:
    """E(node)."""
    return _mean(prover, prover.poly(node), node.shape, random_names(node))


def _mean(prover: "Prover", poly: Poly, shape: Shape, sources: list[Node]) -> Poly:
    ring = prover.ring
    sources = [source for source in sources if any(_depends(prover, t, source) for t in poly)]
    if not sources:
        return poly
    if Fact.LINEARITY not in prover.facts and not _needs_no_linearity(prover, poly, shape, sources):
        flipped = ring.transposed(poly)
        if sorted(flipped.items()) < sorted(poly.items()):  # E(Aᵀ) is E(A)ᵀ, at no cost
            return ring.transposed(_mean(prover, flipped, Shape(shape.cols, shape.rows), sources))
        symmetric = shape.rows == shape.cols and poly == flipped
        return prover.opaque(build.mean(ring.tree(poly, shape)), symmetric)
    total: Poly = {}
    for term, number in poly.items():
        value: Poly | None = {term: number}
        for source in sources:
            value = None if value is None else _averaged(prover, value, source)
        P.accumulate(
            total, P.scaled(_left_alone(prover, term, sources), number) if value is None else value
        )
    return total


def _depends(prover: "Prover", term: Term, source: Node) -> bool:
    ring = prover.ring
    return any(source in ring.atoms[atom].node.free for atom, _ in term[0]) or any(
        source in ring.letters[char].node.free for char in term[1]
    )


def _needs_no_linearity(prover: "Prover", poly: Poly, shape: Shape, sources: list[Node]) -> bool:
    """Whether this is a moment of the model itself, as E(Y), E(εεᵀ) or E(exp(tᵀY)) is."""
    ring = prover.ring
    atoms = [ring.atoms[atom] for monomial, _ in poly for atom, _ in monomial]
    if len(poly) == 1 and any(atom.kind == "exp" for atom in atoms):
        return Fact.NORMAL in prover.facts
    if not set(shape) <= {ONE, *(source.shape.rows for source in sources)}:
        return False
    own = {source for name in sources for source in name.free | name.data.law.mean.free}
    words = [word for _, word in poly] + [atom.word for atom in atoms]
    letters = [ring.letters[char] for word in words for char in word]
    return all(
        letter.inverse_of is None
        and "ones" not in letter.node.ops
        and all(name in own or name.op == "index" for name in letter.node.free)
        for letter in letters
    )


def _averaged(prover: "Prover", poly: Poly, source: Node, normal: bool = False) -> Poly | None:
    """The mean over one random name, or None if some term has no rule."""
    ring = prover.ring
    vector = "" if source.is_scalar else prover.symbol_letter(source)
    usable = source.data.law.normal and Fact.NORMAL in prover.facts
    total: Poly = {}
    for term, number in poly.items():
        parts = contraction.opened(ring, term, vector, source)
        if parts is None:
            value = _generating(prover, term, source) if usable else None
        elif parts.occurrences > (_MOST_OCCURRENCES if usable else 2):
            value = None
        else:
            known = normal or parts.occurrences > 2
            first, second = _first_two(prover, source, known, parts.occurrences > 1)
            value = P.sum_of(
                contraction.closed(ring, parts, groups, first, second, source.shape.rows)
                for groups in contraction.pairings(list(range(parts.occurrences)))
            )
        if value is None:
            return None
        P.accumulate(total, value, number)
    return total


def _first_two(prover: "Prover", source: Node, known: bool, both: bool) -> tuple[Poly, Poly]:
    """The mean and variance of a random name: their values if that fact may be used, or names."""
    law = source.data.law
    if known or Fact.VARIANCE in prover.facts:
        return prover.poly(law.mean), prover.poly(law.variance) if both else {}
    first = (
        prover.poly(law.mean) if Fact.MEAN in prover.facts else prover.opaque(build.mean(source))
    )
    return first, prover.opaque(build.var(source), symmetric=True) if both else {}


def _generating(prover: "Prover", term: Term, source: Node) -> Poly | None:
    """E exp(L) = exp(E L + Var L / 2), where L is linear in a normal vector."""
    ring = prover.ring
    vector = "" if source.is_scalar else prover.symbol_letter(source)
    exponent: Poly = {}
    rest = []
    for number, times in term[0]:
        atom = ring.atoms[number]
        if atom.kind == "exp" and source in atom.node.free:
            P.accumulate(exponent, atom.poly, times)
        else:
            rest.append((number, times))
    linear = [contraction.opened(ring, part, vector, source) for part in exponent]
    fixed = tuple(rest), term[1]
    if _depends(prover, fixed, source) or any(not part or part.occurrences > 1 for part in linear):
        return None
    first = _averaged(prover, exponent, source, True)
    second = _averaged(prover, ring.product(exponent, exponent), source, True)
    if first is None or second is None:
        return None
    spread = P.scaled(P.minus(second, ring.product(first, first)), Fraction(1, 2))
    return ring.product({fixed: 1}, scalars.exp(ring, P.sum_of([first, spread])))


def _left_alone(prover: "Prover", term: Term, sources: list[Node]) -> Poly:
    """The mean of a term that has no rule, with its constant scalars taken outside."""
    ring, (monomial, word) = prover.ring, term
    random = tuple(p for p in monomial if not ring.atoms[p[0]].node.free.isdisjoint(sources))
    fixed = tuple(pair for pair in monomial if pair not in random)
    inside = word if any(_depends(prover, ((), word), source) for source in sources) else ""
    node = build.mean(ring.tree({(random, inside): 1}, ring.shape(inside) if inside else SCALAR))
    return ring.product({(fixed, "" if inside else word): 1}, prover.opaque(node))
