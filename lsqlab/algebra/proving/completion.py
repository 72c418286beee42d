"""Turning relations into rules, and completing them (Knuth-Bendix).

Where the left sides of two rules overlap, the word that holds both reduces in two ways, and the
difference is a new relation. With R = (XᵀX + λI)⁻¹ and S = (XXᵀ + λI)⁻¹, the rules
RXᵀX → I - λR and XXᵀS → I - λS overlap in RXᵀXXᵀS, which gives the push-through identity
RXᵀ = XᵀS. The search need not end, so it is bounded by counts and never by the clock.
"""

from heapq import heappop, heappush
from itertools import count

from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving import scalars
from lsqlab.algebra.proving.polynomial import Poly
from lsqlab.algebra.proving.ring import Ring

_NEW_RULES = 40
_LONGEST_OVERLAP = 14


def relate(ring: Ring, *relations: Poly) -> None:
    """Make the ring treat each polynomial, and so its transpose, as zero."""
    tickets = count()
    queue = [(0, next(tickets), poly) for poly in relations]
    queue += [(0, next(tickets), ring.transposed(poly)) for poly in relations]
    room = _NEW_RULES + len(queue)
    while queue and room:
        relation = scalars.resolved(ring, ring.reduced(heappop(queue)[2]))
        rule = _rule(ring, relation)
        if rule is None:
            continue
        room -= 1
        lead, rest = rule
        for old in [old for old in ring.rules if lead in old]:
            heappush(queue, (0, next(tickets), P.minus(P.of_word(old), ring.rules.pop(old))))
        ring.rules[lead] = rest
        ring.changed()
        for other in ring.rules:
            for first, second in dict.fromkeys([(lead, other), (other, lead)]):
                for length, difference in _overlaps(ring, first, second):
                    heappush(queue, (length, next(tickets), difference))


def _rule(ring: Ring, relation: Poly) -> tuple[str, Poly] | None:
    """The relation solved for its heaviest word, if that needs no doubtful division."""
    while relation:
        lead = max((word for _, word in relation), key=ring.order)
        factor = P.coefficient(relation, lead)
        rest = {term: -number for term, number in relation.items() if term[1] != lead}
        if not lead:
            _eliminate(ring, scalars.cleared(ring, factor))
            return None
        if scalars.is_nonzero(ring, factor):
            return lead, ring.product(rest, scalars.power(ring, factor, -1))
        if not scalars.is_zero(ring, factor):
            return None
        relation = rest
    return None


def _eliminate(ring: Ring, relation: Poly) -> None:
    """Solve a scalar relation for an atom in which it is linear; opaque and new ones first."""
    atoms = {atom for monomial, _ in relation for atom, _ in monomial}

    def preference(number: int) -> tuple[bool, bool, int]:
        atom = ring.atoms[number]
        return not atom.nonzero, atom.kind == "opaque" and atom.node.op != "sym", number

    for atom in sorted(atoms, key=preference, reverse=True):
        holding = {term: x for term, x in relation.items() if atom in dict(term[0])}
        if ring.atoms[atom].kind == "radical" or any(dict(m)[atom] != 1 for m, _ in holding):
            continue
        factor = ring.product(holding, P.of_atom(atom, -1))
        if scalars.is_nonzero(ring, factor):
            rest = P.minus(holding, relation)
            ring.values[atom] = ring.product(rest, scalars.power(ring, factor, -1))
            ring.changed()
            return


def _overlaps(ring: Ring, first: str, second: str) -> list[tuple[int, Poly]]:
    found = []
    for shared in range(1, min(len(first), len(second))):
        length = len(first) + len(second) - shared
        if first[-shared:] == second[:shared] and length <= _LONGEST_OVERLAP:
            before, after = first[:-shared], second[shared:]
            one = {(m, word + after): x for (m, word), x in ring.rules[first].items()}
            two = {(m, before + word): x for (m, word), x in ring.rules[second].items()}
            found.append((length, P.minus(one, two)))
    return found
