"""NumPy's ``einsum``, read as the indexed sum that it stands for."""

import re
from collections.abc import Sequence

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.algebra.names import unused_letter
from lsqlab.algebra.reading.context import Context
from lsqlab.algebra.reading.syntax import Syntax
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node

MOST_LETTERS = 4
_PATTERN = re.compile(r"((?:[a-zA-Z]{1,2},)*[a-zA-Z]{1,2})(?:->([a-zA-Z]*))?")


def einsum(context: Context, items: Sequence[Syntax]) -> Node:
    """``einsum("ij,j->i", X, beta)``. With no arrow, the letters used once remain, in order."""
    pattern, *arguments = items
    match = _PATTERN.fullmatch(pattern.value.replace(" ", "").strip("\"'"))
    if match is None or pattern.value[0] not in "\"'" or match[1].count(",") + 1 != len(arguments):
        message = 'Write einsum as in einsum("ij,j->i", X, beta), with letters for each argument.'
        raise ReadError(message, pattern.span)
    letters = sorted(set(match[1]) - {","})
    kept = [a for a in letters if match[1].count(a) == 1] if match[2] is None else list(match[2])
    if len(kept) > 2 or len(set(kept).intersection(letters)) < len(kept):
        raise ReadError("This einsum gives no scalar, vector or matrix.", pattern.span)
    limits.within(len(letters), MOST_LETTERS, "different letters in an einsum", pattern.span)

    operands = [context.sized(argument) for argument in arguments]
    axes: dict[str, Node] = {}
    taken = {str(part.data) for a in operands for part in a.walk() if part.op == "index"}
    taken.update(context.notation.symbols)
    factors = []
    for a, own in zip(operands, match[1].split(","), strict=True):
        sides = [side for side in a.shape if side != ONE]
        if len(sides) != len(own):
            raise ShapeError(f"the letters “{own}” do not fit a {a.shape} argument", a.span)
        for letter, side in zip(own, sides, strict=True):
            if letter not in axes:
                taken.add(index := unused_letter(taken))
                axes[letter] = build.unit(build.index(index), side, context.notation.origin(side))
            if (earlier := axes[letter].shape.rows) != side:
                raise ShapeError(f"“{letter}” runs over both {earlier} and {side}", a.span)
        factors.append(build.entry(a, *(axes[letter] for letter in own)))
    factors += [axes[letter] for letter in kept[:1]]
    factors += [build.transpose(axes[letter]) for letter in kept[1:]]
    total = build.mul(*factors)
    for axis in reversed(axes.values()):
        total = build.sum_along(axis, total)
    return total
