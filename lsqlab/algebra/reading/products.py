"""Products and quotients, as the book writes them and as NumPy and R do."""

from collections.abc import Sequence

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.algebra.reading import calculus
from lsqlab.algebra.reading.atoms import observations
from lsqlab.algebra.reading.context import ANY, Context, Unsized, described, reads
from lsqlab.algebra.reading.reach import applied
from lsqlab.algebra.reading.syntax import (
    Syntax,
    branch,
    cells,
    core,
    factors_of,
)
from lsqlab.algebra.size import ONE, SCALAR, Shape
from lsqlab.algebra.tree import Node


@reads("product", "FUNC")
def _product(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    items = applied(context, factors_of(syntax))
    if context.dialect == "r":
        items = _joined(items, ("@", "outer"))
    factors: list[Syntax] = []
    place = 0
    while place < len(items):
        item, place = items[place], place + 1
        if item.type == "NUMBER" and place > 1 and items[place - 2].type == "NUMBER":
            both = items[place - 2].start, item.end
            raise ReadError("Two numbers stand side by side: join them, or put * between.", both)
        if item.type != "OP":
            factors.append(item)
            continue
        if not factors or place == len(items) or items[place].type == "OP":
            raise ReadError(f"Something is missing beside {context.quote(item)}.", item.span)
        if item.value == "/":
            end = _divisor_end(context, items, place)
            factors = [branch("quotient", [_run(factors), _run(items[place:end])])]
            place = end
        elif _is_special(context, item, factors[-1], items[place]):
            whole = context.dialect != "plain" or item.value in ("@", "\\")
            left = _run(factors) if whole else factors[-1]
            factors[0 if whole else -1 :] = [branch("binary", [left, item, items[place]])]
            place += 1
    return (
        context.node(factors[0], like) if len(factors) == 1 else multiplied(context, factors, like)
    )


def _run(factors: Sequence[Syntax]) -> Syntax:
    return factors[0] if len(factors) == 1 else branch("run", factors)


@reads("run")
def _side_by_side(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    return multiplied(context, syntax.children, like)


def _joined(items: list[Syntax], operators: tuple[str, ...]) -> list[Syntax]:
    """Bind some operators first, as R binds %*% before * and /."""
    done: list[Syntax] = []
    for item in items:
        if len(done) > 1 and done[-1].matches("OP", *operators):
            done[-2:] = [branch("binary", [*done[-2:], item])]
        else:
            done.append(item)
    return done


def _is_special(context: Context, operator: Syntax, left: Syntax, right: Syntax) -> bool:
    """Whether an operator means more than that its neighbours stand side by side."""
    if operator.value not in ("*", "·", "×"):
        return True
    if context.dialect != "plain":
        return operator.value == "*"
    if operator.value != "·" and not context.entrywise:
        return False
    a, b = context.attempt(left), context.attempt(right)
    columns = isinstance(a, Node) and isinstance(b, Node) and a.shape == b.shape
    return columns and isinstance(a, Node) and a.shape.cols == ONE and not a.is_scalar


def _divisor_end(context: Context, items: list[Syntax], start: int) -> int:
    """A divisor is the next factor, or as many as make a scalar, as in y'Hy/y'y."""
    divisor = context.sized(items[start])
    if context.dialect != "plain":
        return start + 1
    if divisor.shape.rows == ONE != divisor.shape.cols:
        for end in range(start + 1, len(items)):
            if items[end].type == "OP":
                break
            shape = context.sized(items[end], Shape(divisor.shape.cols, divisor.shape.cols)).shape
            if shape.cols == ONE != shape.rows:
                return end + 1
    following = items[start + 1] if start + 1 < len(items) else None
    if following and following.start == items[start].end and core(following).type == "NAME":
        after = context.attempt(following)
        if core(items[start]).type != "group" and isinstance(after, Node) and after.is_scalar:
            both = context.quote(items[start], following)
            raise ReadError(
                f"It is unclear how much of {both} is below the line: put the divisor in brackets.",
                (items[start].start, following.end),
            )
    return start + 1


def multiplied(context: Context, factors: Sequence[Syntax], like: Shape | None) -> Node:
    """The product of factors that stand side by side. A bare I takes its size from them."""
    tried = [context.attempt(factor) for factor in factors]
    nodes: list[Node] = []
    shape = SCALAR
    for place, (factor, node) in enumerate(zip(factors, tried, strict=True)):
        if isinstance(node, Unsized):
            later = (n for n in tried[place:] if isinstance(n, Node) and not n.is_scalar)
            node = context.node(factor, _hint(node, shape, next(later, None), like))
        elif factor.matches("NUMBER", "1") and shape.cols != ONE and place == len(factors) - 1:
            times = context.text[factors[place - 1].end : factor.start].strip() != ""
            if not times and shape.cols == observations(context, factor):
                node = build.ones(shape.cols)
        nodes.append(node)
        if not node.is_scalar:
            shape = node.shape if shape == SCALAR else Shape(shape.rows, node.shape.cols)
    columns = (
        len(nodes) == 2 and nodes[0].shape == nodes[1].shape and shape.cols == ONE != shape.rows
    )
    if columns and context.entrywise and context.dialect == "plain":  # as in Σ x y
        return build.had(*nodes)
    return _chained(context, nodes, shape)


def _hint(why: Unsized, before: Shape, after: Node | None, like: Shape | None) -> Shape:
    """The shape for a factor without one, between a product so far and the next matrix."""
    left = None if before == SCALAR else before.cols
    right = after and after.shape.rows
    if why.square and (side := left or right):
        return Shape(side, side)
    if like is None:
        raise Unsized(why.square)
    if like == ANY or why.square:
        return like
    return Shape(left or like.rows, right or like.cols)


def _chained(context: Context, nodes: list[Node], shape: Shape) -> Node:
    try:
        return build.mul(*nodes)
    except ShapeError as error:
        place = next((at for at, node in enumerate(nodes) if node.span == error.span), 0)
        left = next((node for node in nodes[:place][::-1] if not node.is_scalar), nodes[0])
        a, b = (
            f"{context.quote_span(n.span or (0, 0))} is {described(n)}"
            for n in (left, nodes[place])
        )
        message = f"{a} and {b}, so they cannot be multiplied in this order"
        return context.clash(message, error.span, Node("mul", tuple(nodes), shape))


@reads("quotient", "fraction")
def quotient(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    """One thing over another."""
    if syntax.type != "quotient" and calculus.fraction_derivative(context, syntax):
        return _product(context, syntax, like)
    top, bottom = syntax.children[-2:] if syntax.type != "group" else cells(syntax)[0]
    if syntax.children[0].matches("FRAC", "root"):  # \sqrt[3]{a} has the form of a fraction
        exponent = context.checked("div", build.div, build.num(1), context.sized(top))
        return context.checked("pow", build.power, context.node(bottom, like), exponent)
    b, a = context.sized(bottom), context.node(top, like)
    if context.entrywise and not b.is_scalar and (context.dialect != "plain" or ONE in b.shape):
        return _entrywise(context, a, build.epow(b, build.num(-1)))
    return context.checked("div", build.div, a, b)


@reads("binary")
def _binary(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    left, operator, right = syntax.children
    a, b = context.attempt(left), context.attempt(right)
    if isinstance(a, Unsized) or isinstance(b, Unsized):
        other = a if isinstance(a, Node) else b
        if operator.value == "@" or isinstance(other, Unsized) or other.is_scalar:
            return multiplied(context, [left, right], like)
        a, b = context.sized(left, other.shape), context.sized(right, other.shape)
    if operator.value == "\\":
        return build.mul((build.inv if a.shape.rows == a.shape.cols else build.pinv)(a), b)
    if operator.value == "outer":
        return build.mul(a, build.transpose(b))
    if operator.value in ("@", "·"):
        return matrix_product(context, a, b, left.type != "group")
    if operator.value == "./" and b.is_scalar:
        return build.div(a, b)
    return _entrywise(context, a, build.epow(b, build.num(-1)) if operator.value == "./" else b)


def matrix_product(context: Context, a: Node, b: Node, flatten: bool = True) -> Node:
    """``a @ b``. A vector on the left acts as a row if it must; in NumPy it stays a vector."""
    turned = a.shape.cols == ONE and a.shape.rows == b.shape.rows != ONE
    if turned:
        a = a.args[0] if a.op == "T" else build.transpose(a).placed(a.span)
    factors = [*a.args, b] if a.op == "mul" and flatten else [a, b]
    node = _chained(context, factors, Shape(a.shape.rows, b.shape.cols))
    return (
        build.transpose(node)
        if turned and not node.is_scalar and context.dialect == "numpy"
        else node
    )


def _entrywise(context: Context, a: Node, b: Node) -> Node:
    """``a * b`` in code. A vector scales the rows of a matrix in R, and its columns in NumPy."""
    if a.is_scalar or b.is_scalar:
        return build.mul(*(a.args if a.op == "mul" and a.is_scalar else [a]), b)
    vector, matrix = (a, b) if a.shape.cols == ONE else (b, a)
    if vector.shape.cols == ONE and ONE not in matrix.shape:
        flat = vector.span is None or "None" not in context.text[slice(*vector.span)]
        if context.dialect == "numpy" and flat and vector.shape.rows == matrix.shape.cols:
            return build.mul(matrix, build.diag(vector))
        if (context.dialect == "r" or not flat) and vector.shape.rows == matrix.shape.rows:
            return build.mul(build.diag(vector), matrix)
    if a.shape == b.shape:
        return build.had(a, b)
    mend = {"numpy": " The matrix product is @", "r": " The matrix product is %*%"}
    message = f"this product is entry by entry, so {a.shape} and {b.shape} do not fit."
    message = (message + mend.get(context.dialect, "")).rstrip(".")
    return context.clash(message, b.span, Node("had", (a, b), a.shape))
