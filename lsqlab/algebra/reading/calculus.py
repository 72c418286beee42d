"""Derivatives, gradients and Hessians in all their spellings, and "evaluated at"."""

from collections.abc import Sequence

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.names import parts
from lsqlab.algebra.reading.atoms import named
from lsqlab.algebra.reading.context import Context, reads
from lsqlab.algebra.reading.syntax import Syntax, bare, branch, cells, core, factors_of, product
from lsqlab.algebra.size import ONE, Shape
from lsqlab.algebra.tree import Node, replaced, stand_in

_TWO = build.num(2)


def is_d(context: Context, item: Syntax) -> bool:
    """Whether this is ∂, ∂² or the d of a derivative."""
    sign = item.children[0] if item.type == "power" else item
    if sign.type == "NAME":
        return sign.value == "d" or (sign.value == "delta" and "delta" not in context.notation)
    return sign.matches("FUNC", "partial")


def leibniz(
    context: Context, above: Sequence[Syntax], below: Sequence[Syntax]
) -> tuple[list[Syntax], int] | None:
    """If these are ∂ⁿf and ∂a ∂b …: the variables, and how many items of `below` they take."""
    if not above or not is_d(context, above[0]):
        return None
    order = 1
    if above[0].type == "power":
        script = bare(above[0].children[-1])
        order = int(script.value) if script.matches("NUMBER", "1", "2", "3", "4") else 0
    variables: list[Syntax] = []
    used = 0
    while len(variables) < order and used + 1 < len(below) and is_d(context, below[used]):
        sign, variable = below[used : used + 2]
        used += 2
        more = used + 1 < len(below) and is_d(context, below[used])
        repeated = variable.type == "power" and bare(variable.children[-1]).value == str(order)
        if order > 1 and not variables and not more and (repeated or sign.type == "power"):
            variables = [variable if sign.type == "power" else variable.children[0]] * order
        else:
            variables.append(variable)
    if order and len(variables) == order:
        return variables, used
    if core(above[0]).type == "FUNC":
        raise ReadError(
            "Write a derivative as ∂f/∂β, with as many ∂ below as above.", above[0].span
        )
    return None


def fraction_derivative(context: Context, item: Syntax) -> tuple[list[Syntax], list[Syntax]] | None:
    r"""If `item` is ``\frac{∂f}{∂a}`` or ``(∂/∂a)``: the items of f, and the variables."""
    inner = bare(item)
    if inner.type == "fraction":
        sign, top, bottom = inner.children
        if sign.value != "/":
            return ([top], [bottom]) if sign.value == "d" else None
    elif inner.type == "group" and cells(inner)[1] == ["over"] and len(inner.children) == 5:
        top, bottom = cells(inner)[0]
    elif inner is not item and len(row := factors_of(inner)) > 3 and row[1].matches("OP", "/"):
        top, bottom = row[0], product(row[2:])
    else:
        return None
    above, below = factors_of(bare(top, "{")), factors_of(bare(bottom, "{("))
    found = leibniz(context, above, below)
    return (list(above[1:]), found[0]) if found and found[1] == len(below) else None


def derivative(body: Syntax, variables: Sequence[Syntax], *whole: Syntax) -> Syntax:
    """The syntax of a derivative that stands from the first of `whole` to the last."""
    return Syntax("derivative", "", whole[0].start, whole[-1].end, [body, *variables])


@reads("derivative")
def _derivative(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    body, *variables = syntax.children
    return differentiated(context, context.sized(body), [context.sized(v) for v in variables])


@reads("gradient")
def _gradient(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    """∇, ∇², ∇_β or ∂_β, or primes on a function, and then the body."""
    operator, body = syntax.children
    if operator.type in ("power", "prime") and _is_transposed_gradient(operator):
        return build.transpose(context.node(branch("gradient", [operator.children[0], body])))
    variable, order = None, 0 if core(operator).type == "NAME" else 1
    while operator.type != "FUNC" and operator.children:
        script = bare(operator.children[-1])
        if operator.type == "subscript":
            variable = context.sized(script)
        elif operator.type == "prime" and core(operator).type == "NAME":
            order += 1
        elif operator.type == "power" and script.matches("NUMBER", "2"):
            order = 2
        else:
            raise ReadError("Write a gradient as ∇_β f and a Hessian as ∇²_β f.", operator.span)
        operator = operator.children[0]
    a = context.sized(body)
    order = 2 if operator.value == "hessian" else order
    return differentiated(context, a, [variable or _own_variable(context, a, syntax)] * order)


def _is_transposed_gradient(operator: Syntax) -> bool:
    """Whether this is the ∇ᵀ of the Hessian ∇∇ᵀf."""
    marked = operator.type == "prime" or bare(operator.children[-1]).matches("NAME", "T")
    return marked and core(operator).matches("FUNC", "grad")


def _own_variable(context: Context, a: Node, at: Syntax) -> Node:
    """The variable of a derivative that names none: a function's first parameter, or else β."""
    if a.op in ("sym", "call") and a.data.parameters and a.data.parameters[0].op == "sym":
        first: Node = a.data.parameters[0]
        return first
    beta, estimate = named(context, "beta"), named(context, "betahat")
    if beta is None:
        raise ReadError("Say which variable this derivative is by, as in ∇_b f.", at.span)
    return estimate if estimate and beta not in a.free and estimate in a.walk() else beta


def differentiated(context: Context, a: Node, variables: list[Node]) -> Node:
    """The derivative of `a`. That of S(β̂) by β, or of S by β̂, is taken at β = β̂."""
    points: dict[Node, Node] = {}
    if a.op == "sym" and (function := context.notation.symbols.get(f"{a.data.name}()")):
        a = build.sym(function)  # D is the deviance, but ∂D/∂β is of the D(β) that was defined
    names = [_varied(variable) for variable in variables]
    if a.op == "call" and all(parameter.op == "sym" for parameter in a.data.parameters):
        pairs = [
            (p, actual) for p, actual in zip(a.data.parameters, a.args, strict=True) if p != actual
        ]
        pairs = [(p, actual) for p, actual in pairs if p in names and p not in actual.free]
        if pairs and not any(p in arg.free for p, _ in pairs for arg in a.args):
            points = dict(pairs)
            a = a.over(
                tuple(
                    p if p in points else x for p, x in zip(a.data.parameters, a.args, strict=True)
                )
            )
    for name in dict.fromkeys(names):
        if name.op != "sym" or "size" in name.data.traits:
            raise ReadError("A derivative must be by a name, its square or its entry.", name.span)
        plain = named(context, parts(name.data.name)[0]) if parts(name.data.name)[1] else None
        written = name in a.free or name in a.walk()
        if plain and plain.shape == name.shape and plain in a.free and not written:
            spare = plain
        elif name.meaning is not None:
            if not written:
                raise ReadError(f"{name.data.shown} is defined, so it cannot vary.", name.span)
            spare = (
                plain
                if plain and plain.shape == name.shape and plain not in a.free
                else stand_in(name)
            )
        else:
            continue
        a, points[spare] = replaced(a, name, spare), name
        variables = [replaced(variable, name, spare) for variable in variables]
    if len(variables) == 2 and variables[0].shape.rows == ONE != variables[0].shape.cols:
        variables.reverse()
    for variable in variables:
        a = build.diff(a, variable)
    for name, value in points.items():
        a = build.at(a, name, value)
    return a


def _varied(variable: Node) -> Node:
    """The name in βᵀ, σ² or βⱼ."""
    squared = variable.op == "pow" and variable.args[1] == _TWO and variable.is_scalar
    return variable.args[0] if squared or variable.op in ("T", "entry") else variable


@reads("at")
def _at(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    return evaluated(context, context.node(syntax.children[0], like), syntax.children[-1])


def evaluated(context: Context, a: Node, script: Syntax) -> Node:
    """`a` at ``β = b, σ² = v``, or at ``β̂``, which is short for ``β = β̂``."""
    items, separators = cells(bare(script))
    if "=" not in separators:
        for value in map(context.sized, items):
            stem = named(context, parts(value.data.name)[0]) if value.op == "sym" else None
            squared = value.op == "sym" and parts(value.data.name)[3]
            name = stem if stem and stem != value else _own_variable(context, a, script)
            a = build.at(a, name, build.sqrt(value) if squared else value)
        return a
    if separators != ["=", ","] * (len(items) // 2 - 1) + ["="] or len(items) % 2:
        raise ReadError("Write the point as in |_{β = b}.", script.span)
    for left, right in zip(items[::2], items[1::2], strict=True):
        name = context.sized(left)
        value = context.sized(right, name.shape)
        if name.op == "pow" and name.args[1] == _TWO:
            name, value = name.args[0], build.sqrt(value)
        if name.op != "sym" or name.meaning is not None or "size" in name.data.traits:
            raise ReadError(f"{context.quote(left)} is not a variable that can be set.", left.span)
        a = build.at(a, name, value)
    return a


def is_point(context: Context, group: Syntax) -> bool:
    """Whether brackets after a derivative hold where it is taken, as in ∂S/∂β (β̂)."""
    items = cells(group)[0] if group.type == "group" else []
    names = [core(item) for item in items]
    return bool(names) and all(n.type == "NAME" and "hat" in n.value for n in names)


def at_point(item: Syntax, group: Syntax) -> Syntax:
    """The syntax of `item` evaluated at the point in `group`."""
    return branch("at", [item, group])
