"""Indexed sums, turned into products of matrices where they can be."""

from typing import TYPE_CHECKING

from lsqlab.algebra import build
from lsqlab.algebra.proving import contraction, scalars
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.polynomial import Poly, Term
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Node, as_size, free_indices, fresh_index, substitute, units_of

if TYPE_CHECKING:
    from lsqlab.algebra.proving.prover import Prover

_MOST_TERMS = 30


def indexed_sum(prover: "Prover", node: Node) -> Poly:
    """A sum: over the whole side that its index runs along, less the terms that it leaves out."""
    written, low, high, body = node.args
    index = fresh_index(node)
    body = substitute(body, {written: index})
    first, last = as_size(low), as_size(high)
    unit = next(units_of(index, body), None)
    place = as_size(unit.args[0]) if unit is not None else None
    if first is None or last is None or free_indices(low, high):
        return prover.opaque(node.over((index, low, high, body)))
    if unit is not None and place is not None and place.terms == ((index.data, 1),):
        shift = Size(place.constant)
        body = substitute(
            body, {index: build.add(index, build.num(-place.constant))} if shift.constant else {}
        )
        first, last = first.plus(shift), last.plus(shift)
        axis = build.unit(index, unit.shape.rows, unit.data)
        end = unit.shape.rows.plus(Size(unit.data - 1))
        before, after = first.plus(Size(unit.data), -1), end.plus(last, -1)
        by_entries = not end.terms and unit.shape.rows in prover.frames.partitions
        if not (before.terms or after.terms or by_entries) and min(before, after) >= Size(0):
            left_out = [Size(unit.data + i) for i in range(min(before.constant, _MOST_TERMS + 1))]
            left_out += [end.plus(Size(-i)) for i in range(min(after.constant, _MOST_TERMS + 1))]
            whole = P.sum_of(
                P.scaled(_along(prover, term, axis, node.shape), number)
                for term, number in scalars.in_lowest_terms(prover.ring, prover.poly(body)).items()
            )
            return P.minus(whole, _written_out(prover, body, index, left_out))
    count = last.plus(first, -1).plus(ONE)
    if not count.terms:
        places = [first.plus(Size(i)) for i in range(min(count.constant, _MOST_TERMS + 1))]
        return _written_out(prover, body, index, places)
    ring = prover.ring
    if index not in body.free and scalars.is_nonnegative(ring, ring.size(count)):
        return ring.product(ring.size(count), prover.poly(body))
    limits = build.size(first), build.size(last)
    return prover.opaque(node.over((index, *limits, prover.simplified(body))))


def indexed_product(prover: "Prover", node: Node) -> Poly:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    index, low, high, body = node.args
    if not prover.is_positive(body):
        return prover.opaque(node)
    logs = build.series("sum", index, low, high, build.apply("log", body))
    return prover.poly(build.apply("exp", logs))


def _written_out(prover: "Prover", body: Node, index: Node, places: list[Size]) -> Poly:
    if len(places) > _MOST_TERMS:
        raise P.Unprovable
    return P.sum_of(prover.poly(substitute(body, {index: build.size(at)})) for at in places)


def _along(prover: "Prover", term: Term, axis: Node, shape: Shape) -> Poly:
    """One term, summed over a whole side."""
    ring, frames, index, size = prover.ring, prover.frames, axis.args[0], axis.shape.rows
    unit = frames.unit_letter(axis)
    weights, others = frames.identity(size), []
    for atom, exponent in term[0]:
        diagonal, at = frames.diagonal_entries.get(atom, ("", ""))
        if at == unit and (2 * exponent).denominator == 1:
            power = build.power(ring.letters[diagonal].node, build.num(exponent))
            weights = ring.product(weights, prover.poly(power))
        else:
            others.append((atom, exponent))
    parts = contraction.opened(ring, (tuple(others), term[1]), unit, index)
    if parts is None or parts.occurrences > 2:
        return _unjoined(prover, term, axis, shape)
    if parts.occurrences == 0:
        return ring.product(ring.trace(weights, size), {(parts.rest, term[1]): 1})
    single = ring.product(weights, frames.ones(size)) if parts.occurrences == 1 else {}
    return contraction.closed(ring, parts, [tuple(range(parts.occurrences))], single, weights, size)


def _unjoined(prover: "Prover", term: Term, axis: Node, shape: Shape) -> Poly:
    """A sum that is no product of matrices: use a Kronecker delta, or take out what is constant."""
    ring, index, (monomial, word) = prover.ring, axis.args[0], term
    unit = prover.frames.unit_letter(axis)
    for atom, exponent in monomial:
        for other in prover.frames.units[axis.shape.rows]:
            delta = ring.flipped(unit) + other, ring.flipped(other) + unit
            place = ring.letters[other].node
            if exponent > 0 and ring.atoms[atom].word in delta and index not in place.free:  # noqa: SIM102
                if ring.atoms[atom].kind == "word" and place.data == axis.data:
                    return prover.poly(
                        substitute(ring.tree({term: 1}, shape), {index: place.args[0]})
                    )
    varying = tuple(pair for pair in monomial if index in ring.atoms[pair[0]].node.free)
    fixed: Poly = {(tuple(pair for pair in monomial if pair not in varying), ""): 1}
    places = [i for i, char in enumerate(word) if index in ring.letters[char].node.free]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    middle = word[start:end]
    inner = ring.tree({(varying, middle): 1}, ring.shape(middle) if middle else SCALAR)
    symmetric = bool(middle) and ring.flipped(middle) == middle
    if len(middle) == 1 and inner.shape.rows == ONE:
        value = ring.transposed(
            _unjoined(prover, (varying, ring.flipped(middle)), axis, Shape(inner.shape.cols, ONE))
        )
    else:
        value = prover.opaque(build.sum_along(axis, inner), symmetric)
    return ring.product(fixed, P.of_word(word[:start]), value, P.of_word(word[end:]))
