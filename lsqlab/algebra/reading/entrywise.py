"""What NumPy and R do to the entries of a vector."""

from lsqlab.algebra import build
from lsqlab.algebra.errors import ShapeError
from lsqlab.algebra.names import unused_letter
from lsqlab.algebra.reading.atoms import average, length
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node


def each(name: str, a: Node, origin: int = 1) -> Node:
    """``abs``, ``log`` or ``exp`` of each entry of a column whose side counts from `origin`."""
    if name == "abs":
        return build.epow(build.epow(a, build.num(2)), build.div(build.num(1), build.num(2)))
    taken = {n.data.name if n.op == "sym" else str(n.data) for n in a.walk() if not n.args}
    at = build.unit(build.index(unused_letter(taken)), a.shape.rows, origin)
    return build.sum_along(at, build.mul(build.apply(name, build.entry(a, at)), at))


def scatter(a: Node, lost: Node | None) -> Node:
    """The variance of the entries of a column, with `lost` degrees of freedom taken off."""
    if a.is_scalar or a.shape.cols != ONE:
        raise ShapeError("the variance of entries needs a column", a.span)
    count = build.size(length(a))
    centred = build.sub(a, build.mul(average(a), build.ones(a.shape.rows)))
    squares = build.mul(build.transpose(centred), centred)
    return build.div(squares, build.sub(count, lost) if lost else count)
