"""A free index means "for all": these are the values that it takes."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from lsqlab.algebra.errors import Undefined
from lsqlab.algebra.refuting.balls import Accident, scalar
from lsqlab.algebra.refuting.draws import Dice
from lsqlab.algebra.refuting.operations import place
from lsqlab.algebra.refuting.scope import NODE_STEPS, Scope
from lsqlab.algebra.tree import Node, free_indices, units_of

_MAX_CASES = 120
_MARGIN = 3


def cases(
    scope: Scope,
    nodes: Sequence[Node],
    unequal: Sequence[tuple[Node, Node]] = (),
    sample: bool = False,
) -> Iterator[Scope]:
    """`scope` at each setting of the free indices or, if asked, at a `sample` of very many."""
    indices = free_indices(*nodes)
    if not indices:
        yield scope
        return
    ranges = [_range(scope, index, nodes) for index in indices]
    count = prod(map(len, ranges))
    if sample and count > _MAX_CASES:
        dice = Dice("indices", count)
        pools = [[r[: 2 if turn % 3 == 0 else None] for r in ranges] for turn in range(_MAX_CASES)]
        settings = sorted({tuple(map(dice.pick, pool)) for pool in pools})
    else:
        scope.work.spend(NODE_STEPS * count)
        settings = list(product(*ranges))
    found = False
    for setting in settings:
        at = dict(zip(indices, setting, strict=True))
        if all(at[i] != at[j] for i, j in unequal if i in at and j in at):
            found = True
            yield scope.where({index: scalar(value) for index, value in at.items()})
    if not found:
        raise Accident("no value of the indices is in range")


def _range(scope: Scope, index: Node, nodes: Sequence[Node]) -> list[int]:
    """The values that keep every subscript in range; 1 and 2 and 3 if the index is in none."""
    units = dict.fromkeys(unit for node in nodes for unit in units_of(index, node))
    axes = [unit for unit in units if free_indices(unit) == [index]]
    if not axes:
        return [1, 2, 3]
    direct = [unit for unit in axes if unit.args[0] == index]
    others = [unit for unit in axes if unit not in direct]
    ends = [unit.data + scope.values.count(unit.shape.rows) for unit in direct or axes]
    low = max((unit.data for unit in direct), default=-_MARGIN)
    values = range(low, min(ends) + (0 if direct else _MARGIN))
    return [i for i in values if all(_fits(scope.where({index: scalar(i)}), u) for u in others)]


def _fits(scope: Scope, unit: Node) -> bool:
    try:
        place(scope, unit)
    except Undefined:
        return False
    return True
