"""What brackets hold: one expression, a norm, an inner product, or a matrix cell by cell."""

from collections.abc import Sequence
from itertools import pairwise

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.reading.context import ANY, Context, Unsized, reads
from lsqlab.algebra.reading.products import quotient
from lsqlab.algebra.reading.syntax import Syntax, cells, factors_of
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Node, as_size


@reads("group")
def _group(context: Context, group: Syntax, like: Shape | None) -> Node:
    bracket = group.children[0].value
    items, separators = cells(group)
    if not items:
        raise ReadError("These brackets are empty.", group.span)
    if separators == ["over"] and len(items) == 2:
        return quotient(context, group, like)
    if bracket == "⟨":
        if separators != [","] or len(items) != 2:
            raise ReadError("Write an inner product as ⟨a, b⟩.", group.span)
        return build.mul(build.transpose(context.sized(items[0])), context.sized(items[1]))
    if separators:
        node = _matrix(context, group)
    elif bracket == "[":
        node = _product_or_row(context, items[0], like)
    else:
        node = context.node(items[0], ANY if like and bracket in "‖|" else like)
    if bracket == "‖" or (bracket == "|" and ONE in node.shape and not node.is_scalar):
        return build.apply("norm", node)
    if bracket in ("|", "vmatrix"):
        return build.apply("abs" if node.is_scalar else "det", node)
    return node


def _product_or_row(context: Context, inside: Syntax, like: Shape | None) -> Node:
    """``[X' X]`` is a product, but ``[X_1 X_2]``, which cannot be one, is a partitioned matrix."""
    factors, fault = factors_of(inside), context.fault
    spaced = len(factors) > 1 and all(a.end < b.start for a, b in pairwise(factors))
    node = context.node(inside, like)
    clashes = context.fault is not fault and node.op == "mul" and len(node.args) == len(factors)
    if spaced and clashes and len({a.shape.rows for a in node.args}) == 1 < len(set(node.args)):
        context.fault = fault
        return build.block([node.args])
    return node


def _matrix(context: Context, group: Syntax) -> Node:
    rows: list[list[Syntax]] = [[]]
    for before, item in pairwise(group.children[:-1]):
        if item.type != "SEP":
            rows[-1].append(item)
        elif item.value in (";", "\\\\"):
            rows.append([])
        elif item.value not in (",", "&", "|", ":") or before.type in ("OPEN", "SEP"):
            raise ReadError(f"{context.quote(item)} was not expected in brackets.", item.span)
    rows = [row for row in rows if row]
    if set(cells(group)[1]) != {","}:
        return table(context, rows)
    if all(item.type == "group" and item.children[0].value in "[({" for item in rows[0]):
        inner = [cells(item) for item in rows[0]]
        if all(set(separators) <= {",", "&"} for _, separators in inner) and (
            any(separators for _, separators in inner) or rows[0][0].children[0].value == "["
        ):
            if not all(items for items, _ in inner):
                raise ReadError("A row of this matrix is empty.", group.span)
            return table(context, [items for items, _ in inner])
    return listed(context, rows[0])


def listed(context: Context, items: Sequence[Syntax]) -> Node:
    """A list with commas: a column if it holds scalars or unlike columns, and otherwise a row."""
    tried = (context.attempt(item) for item in items if item.type != "DOTS")
    shapes = [node.shape for node in tried if isinstance(node, Node)]
    heights = {shape.rows for shape in shapes if shape != SCALAR}
    if all(shape.cols == ONE for shape in shapes) and len(heights) != 1:
        return table(context, [[item] for item in items])
    return table(context, [items])


def table(context: Context, rows: Sequence[Sequence[Syntax]]) -> Node:
    """A matrix from its cells. A bare 0, 1 or I takes the size of its row and column."""
    if all(len(row) == 1 for row in rows) and len(rows) > 2 and rows[-2][0].type == "DOTS":
        return _spelt_out(context, [row[0] for row in rows])
    tried = [
        [Unsized() if cell.matches("NUMBER", "1") else context.attempt(cell) for cell in row]
        for row in rows
    ]
    known = [
        (i, j, n) for i, row in enumerate(tried) for j, n in enumerate(row) if isinstance(n, Node)
    ]
    heights = {i: node.shape.rows for i, _, node in known}
    widths = {j: node.shape.cols for _, j, node in known}
    done: list[list[Node]] = [[] for _ in rows]
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            node = tried[i][j]
            if cell.matches("NUMBER", "1"):
                node = build.ones(heights.get(i, ONE)).placed(cell.span)
            elif isinstance(node, Unsized):
                height, width = heights.get(i), widths.get(j)
                side = (height or width) if node.square else ONE
                node = context.node(cell, Shape(height or side, width or side) if side else ANY)
            done[i].append(node)
    return build.block(done)


def _spelt_out(context: Context, items: list[Syntax]) -> Node:
    """The vector y, from (y₁, y₂, …, yₙ)."""
    *first, last = entries = [context.sized(item) for item in (*items[:-2], items[-1])]
    if all(e.op == "entry" and len(e.args) == 2 and e.args[0] == last.args[0] for e in entries):
        vector, unit = last.args
        wanted = [Size(place + unit.data) for place in range(len(first))]
        wanted.append(unit.shape.rows.plus(Size(unit.data - 1)))
        if [as_size(entry.args[1].args[0]) for entry in entries] == wanted:
            return vector if vector.shape.cols == ONE else build.transpose(vector)
    raise ReadError(
        "Dots in a list must run through all the entries of one vector.", items[-2].span
    )
