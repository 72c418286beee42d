"""Small corruptions of an expression or a statement, with which to test that a check can fail."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lsqlab.algebra import build, edits
from lsqlab.algebra.answers import as_notation
from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex, link
from lsqlab.algebra.reading import DEFAULT, read_lines
from lsqlab.algebra.size import ONE
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node

_MOST_OF_A_KIND = 3
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "="}
_SLIPS = (
    edits.flip_sign,
    edits.drop_part,
    edits.drop_inverse,
    edits.drop_operation,
    edits.reorder,
    edits.change_number,
)


def mutations(text: str, notation: Notation | str = DEFAULT) -> list[str]:
    r"""Copies of `text` in LaTeX, each with one slip on a right side. Some may still be right.

    >>> mutations("e = y - H y")[:3]
    ['e = -(y - H y)', 'e = 2 (y - H y)', 'e = -y - H y']
    """
    lines = read_lines(text.splitlines(), as_notation(notation))
    for line in lines:
        if line.error:
            raise line.error
    if not lines:
        raise AlgebraError("there is no mathematics here to change")
    printed = [line.read_as for line in lines]
    found = []
    for number, line in enumerate(lines):
        end = 0
        for claim in line.claims:
            spelt = latex if claim.relation == "none" else link
            start = line.read_as.index(spelt(claim), end)
            end = start + len(spelt(claim))
            for changed in _corruptions(claim):
                wrong = line.read_as[:start] + spelt(changed) + line.read_as[end:]
                found.append("\n".join([*printed[:number], wrong, *printed[number + 1 :]]))
    return [wrong for wrong in dict.fromkeys(found) if wrong != "\n".join(printed)]


def _corruptions(claim: Claim) -> Iterator[Claim]:
    right = claim.right
    if claim.relation in _REVERSED:
        yield replace(claim, relation=_REVERSED[claim.relation])
    if isinstance(right, Distribution):
        for place, parameter in enumerate(right.parameters):
            for node in _slips(parameter):
                parameters = (*right.parameters[:place], node, *right.parameters[place + 1 :])
                yield replace(claim, right=replace(right, parameters=parameters))
    else:
        for node in _slips(right):
            yield replace(claim, left=node if claim.relation == "none" else claim.left, right=node)


def _slips(node: Node) -> Iterator[Node]:
    """Expressions of the same shape as `node`, each one slip away from it."""
    rows, cols = node.shape
    yield from (edits.negated(node), build.mul(build.num(2), node))
    for slip in _SLIPS:
        alike = (other for other in edits.edited(node, slip) if other.shape == node.shape)
        yield from islice(alike, _MOST_OF_A_KIND)
    ones = build.ones(rows)
    if cols != ONE:
        ones = build.mul(ones, build.transpose(build.ones(cols)))
    yield build.add(node, build.eye(rows) if rows == cols else ones)
