"""The functions of NumPy and R that make a matrix from sizes or from parts."""

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.algebra.reading.context import Context
from lsqlab.algebra.reading.einsum import einsum
from lsqlab.algebra.reading.groups import listed, table
from lsqlab.algebra.reading.products import multiplied
from lsqlab.algebra.reading.syntax import Syntax, cells
from lsqlab.algebra.size import ONE, Shape
from lsqlab.algebra.tree import Node, as_size


def constructed(
    context: Context, name: str, items: list[Syntax], like: Shape | None
) -> Node | None:
    """The matrix that a call makes, or None if the function is of another kind."""
    parts = cells(items[0])[0] or items if len(items) == 1 else items
    if name == "eye" and len(items) == 1:
        return build.eye(context.size(items[0]))
    if name in ("ones", "zeros") and len(parts) in (1, 2):
        rows, cols = context.size(parts[0]), context.size(parts[1]) if parts[1:] else ONE
        row = [] if cols == ONE else [build.transpose(build.ones(cols))]
        return (
            build.mul(build.ones(rows), *row) if name == "ones" else build.zero(Shape(rows, cols))
        )
    if name == "rep" and len(items) == 2:
        ones = build.ones(context.size(items[1]))
        return ones if items[0].value == "1" else build.mul(context.sized(items[0]), ones)
    if name == "cbind" and parts:
        return table(context, [parts])
    if name == "rbind" and parts:
        nodes = [context.sized(part) for part in parts]
        return build.block(
            [[build.transpose(a) if a.shape.cols == ONE != a.shape.rows else a] for a in nodes]
        )
    if name == "einsum" and items:
        return einsum(context, items)
    if name == "multi_dot" and parts:
        return multiplied(context, parts, like)
    if name == "diag" and len(items) > 1:
        side = context.attempt(items[-1])
        if len(items) == 2 and isinstance(side, Node) and side.free and as_size(side):
            return build.mul(context.sized(items[0]), build.eye(context.size(items[1])))
        return build.diag(listed(context, items))
    return None


def r_matrix(context: Context, items: list[Syntax], options: dict[str, Syntax], at: Syntax) -> Node:
    """R's ``matrix(c(1, 2, 3, 4), nrow = 2)``, which is filled by columns unless ``byrow``."""
    options = dict(zip(("data", "nrow", "ncol"), items, strict=False)) | options
    if "data" not in options:
        raise ReadError("This matrix has no entries.", at.span)
    data = context.sized(options["data"])
    sides = {key: context.size(options[key]) for key in ("nrow", "ncol") if key in options}
    if data.is_scalar and sides:
        column, row = (build.ones(sides.get(key, ONE)) for key in ("nrow", "ncol"))
        return build.mul(data, column, build.transpose(row))
    if not sides:
        return data
    count = len(data.args)
    height = sides["nrow"].constant if "nrow" in sides else count // max(sides["ncol"].constant, 1)
    width = sides["ncol"].constant if "ncol" in sides else count // max(height, 1)
    if data.op != "block" or height * width != count or any(side.terms for side in sides.values()):
        raise ShapeError("these entries do not fill the matrix", at.span)
    if "byrow" in options and context.text[options["byrow"].start] == "T":
        return build.block([data.args[i * width : (i + 1) * width] for i in range(height)])
    return build.block([data.args[i::height] for i in range(height)])
