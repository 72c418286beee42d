"""Functions: those of the book, of NumPy and of R, and those that a notation defines."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.reading import calculus
from lsqlab.algebra.reading.atoms import average, named
from lsqlab.algebra.reading.constructors import constructed, r_matrix
from lsqlab.algebra.reading.context import ANY, Context, Unsized, reads
from lsqlab.algebra.reading.entrywise import each, scatter
from lsqlab.algebra.reading.groups import table
from lsqlab.algebra.reading.products import matrix_product, multiplied
from lsqlab.algebra.reading.scripts import flipped
from lsqlab.algebra.reading.spellings import ARITHMETIC
from lsqlab.algebra.reading.sums import index_letters, recounted, series
from lsqlab.algebra.reading.syntax import Syntax, bare, branch, cells, core, factors_of
from lsqlab.algebra.size import ONE, SCALAR, Shape
from lsqlab.algebra.tree import Node, as_size

_HALF = build.div(build.num(1), build.num(2))


def _sd(a: Node) -> Node:
    return build.sqrt(build.var(a))


def _solve(a: Node, b: Node) -> Node:
    return build.mul(build.inv(a), b)


def _row_sums(a: Node) -> Node:
    return build.mul(a, build.ones(a.shape.cols))


_OF_ONE: dict[str, Callable[[Node], Node]] = {
    "inv": build.inv,
    "solve": build.inv,
    "pinv": build.pinv,
    "sqrtm": build.sqrt,
    "E": build.mean,
    "Var": build.var,
    "Cov": build.var,
    "sd": _sd,
    "mean": average,
    "total": lambda a: build.apply("total", a),
    "same": lambda a: a,
    "square": lambda a: (build.power if a.is_scalar else build.epow)(a, build.num(2)),
    "crossprod": lambda a: build.mul(build.transpose(a), a),
    "tcrossprod": lambda a: build.mul(a, build.transpose(a)),
    "rows": lambda a: build.size(a.shape.rows),
    "cols": lambda a: build.size(a.shape.cols),
    "rowSums": _row_sums,
    "colSums": lambda a: _row_sums(build.transpose(a)),
}
_OF_TWO: dict[str, Callable[[Node, Node], Node]] = {
    "solve": _solve,
    "lstsq": lambda a, b: build.mul(build.pinv(a), b),
    "Cov": build.cov,
    "Corr": lambda a, b: build.div(build.cov(a, b), build.mul(_sd(a), _sd(b))),
    "crossprod": lambda a, b: build.mul(build.transpose(a), b),
    "tcrossprod": lambda a, b: build.mul(a, build.transpose(b)),
    "multiply": lambda a, b: build.mul(a, b) if a.is_scalar or b.is_scalar else build.had(a, b),
    "power": lambda a, b: (build.power if a.is_scalar else build.epow)(a, b),
    "matrix_power": build.power,
}
_KEYWORDS = {"solve": "ab", "crossprod": "xy", "tcrossprod": "xy"}  # their arguments' names
_KEEP_SHAPE = frozenset(["inv", "solve", "sqrt", "sqrtm", "E", "same"])


@reads("member")
def _member(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    """``A.T``, ``A^+`` or ``A.dot(B)``."""
    base, method, *group = syntax.children
    items, separators = cells(group[0]) if group else ([], [])
    name = "rows" if method.value == "size" else method.value
    return _apply(context, name, [base, *items], [","] * bool(items) + separators, syntax, like)


@reads("call")
def _call(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    function, operand = syntax.children
    plain = operand.type == "group" and operand.children[0].value in "({["
    items, separators = cells(operand) if plain else ([operand], [])
    if not items:
        raise ReadError(f"The brackets after {context.quote(function)} are empty.", operand.span)
    head = core(function)
    if head.type == "NAME":
        return _declared(context, function, operand, like)
    if set(separators) & {"over", "&", ";", "\\\\"} and head.value != "sum":
        items, separators = [operand], []
    if function.type == "power":
        inner = branch("call", [function.children[0], operand])
        return context.node(branch("power", [inner, *function.children[1:]]), like)
    script = bare(function.children[-1]).value if function.type == "subscript" else ""
    if head.value == "log" and script in ("2", "10"):
        return _apply(context, f"log{script}", items, separators, syntax, like)
    if function is not head and head.value not in ("E", "Var", "Cov") and script != "e":
        raise ReadError(f"{context.quote(function)} is not a known function.", function.span)
    return _apply(context, head.value, items, separators, syntax, like)


def _apply(
    context: Context,
    name: str,
    items: list[Syntax],
    separators: list[str],
    at: Syntax,
    like: Shape | None,
) -> Node:
    if name in ("sum", "prod"):
        return _summed(context, name, items, separators, like)
    if "|" in separators and name in ("E", "Var", "Cov"):
        items, separators = _unconditional(context, items, separators)
    items, options = _options(items, separators, at)
    if name == "chol2inv" and items and len(factors_of(items[0])) == 2:
        return context.checked("inv", build.inv, context.sized(items[0].children[1]))
    keywords = _KEYWORDS.get(name, "")[len(items) :]
    items += [options.pop(key) for key in takewhile(options.__contains__, keywords)]
    if name in ARITHMETIC and len(items) == 2 and not options:
        sign = at.standing("SIGN", ARITHMETIC[name])
        rule = "quotient" if sign.value == "/" else "sum"
        parts = items if rule == "quotient" else [items[0], sign, items[1]]
        return context.node(branch(rule, parts), like)
    if name == "matrix":
        return r_matrix(context, items, options, at)
    if name == "norm" and len(items) == 2:
        options["ord"] = items.pop()
    if name in ("np.var", "np.std") and len(items) == 1 and set(options) <= {"ddof"}:
        lost = context.sized(options["ddof"]) if options else None
        variance = scatter(context.sized(items[0]), lost)
        return variance if name == "np.var" else build.sqrt(variance)
    order = options.pop("ord", None) or options.pop("type", None)
    cutoff = options.get("rcond")
    coarse = cutoff and cutoff.type == "NUMBER" and float(cutoff.value) > 1e-8  # it loses rank
    if unread := set(options) - {"dtype"} - (set() if coarse else {"rcond"}):
        raise ReadError(f"The option {min(unread)} is not read.", at.span)
    node = constructed(context, name, items, like) or _valued(context, name, items, like)
    if node and name == "norm" and (order or context.dialect == "r"):
        vector = ONE in node.args[0].shape
        if order and order.value == "1" and node.args[0].shape.cols == ONE:
            return build.apply("total", each("abs", node.args[0]))
        if not (order and (order.value in ("fro", "F") or (order.value == "2" and vector))):
            raise ReadError('Only the Euclidean or Frobenius norm is read: norm(A, "F").', at.span)
    if node is None:
        raise ReadError(f"{context.quote(at)} cannot be read with these arguments.", at.span)
    return node


def _options(
    items: list[Syntax], separators: list[str], at: Syntax
) -> tuple[list[Syntax], dict[str, Syntax]]:
    """The plain arguments, and those given as ``name = value``."""
    if len(items) != len(separators) + 1 or set(separators) - {",", "="}:
        raise ReadError("Part the arguments of a function with commas.", at.span)
    plain, options = [], {}
    for item, before, after, previous in zip(
        items, [",", *separators], [*separators, ","], [at, *items], strict=False
    ):
        if before == "=":
            options[previous.value] = item
        elif after != "=":
            plain.append(item)
    return plain, options


def _unconditional(
    context: Context, items: list[Syntax], separators: list[str]
) -> tuple[list[Syntax], list[str]]:
    """Drop the condition of E(Y | X), which changes nothing as long as it is not random."""
    bar = separators.index("|")
    for item in items[bar + 1 :]:
        if any(name.op == "sym" and name.data.law for name in context.sized(item).free):
            raise ReadError("A moment given something random cannot be checked.", item.span)
    return items[: bar + 1], separators[:bar]


def _valued(context: Context, name: str, items: list[Syntax], like: Shape | None) -> Node | None:
    """The functions of one or two expressions."""
    if name in ("diff", "grad", "hessian", "partial") and len(items) > 1:
        variables = [context.sized(item) for item in items[1:]] * (2 if name == "hessian" else 1)
        return calculus.differentiated(context, context.sized(items[0]), variables)
    if len(items) == 2 and name == "dot":
        a, b = context.attempt(items[0]), context.attempt(items[1])
        if isinstance(a, Node) and isinstance(b, Node):
            return matrix_product(context, a, b)
        return multiplied(context, items, like)
    if len(items) == 2 and name in _OF_TWO:
        a = context.sized(items[0])
        square = (
            SCALAR
            if name in ("power", "matrix_power", "Cov", "Corr")
            else Shape(a.shape.rows, a.shape.rows)
        )
        return _OF_TWO[name](a, context.sized(items[1], square))
    if len(items) != 1:
        return None
    if name == "T":
        return build.transpose(context.node(items[0], flipped(like)))
    if name in ("tr", "det", "rank"):
        return context.checked(
            name, lambda a: build.apply(name, a), _traced(context, items[0], like)
        )
    with context.binding([], entrywise=name == "mean"):
        a = context.node(items[0], like) if name in _KEEP_SHAPE else context.sized(items[0])
    if name == "sqrt":
        entrywise = not a.is_scalar and (
            context.dialect != "plain" or (ONE in a.shape and context.entrywise)
        )
        return context.checked("pow", build.epow if entrywise else build.power, a, _HALF)
    if name == "diag":
        return build.eye(context.size(items[0])) if a.is_scalar and as_size(a) else build.diag(a)
    if name in ("log2", "log10"):
        natural = _valued(context, "log", items, like)
        return natural and build.div(natural, build.apply("log", build.num(int(name[3:]))))
    if name in ("abs", "log", "exp") and context.dialect != "plain" and not a.is_scalar:
        readable = name == "abs" or a.shape.cols == ONE
        return each(name, a, context.notation.origin(a.shape.rows)) if readable else None
    if name in ("norm", "abs", "log", "exp"):
        return context.checked(name, lambda a: build.apply(name, a), a)
    if name in ("inv", "solve"):
        return context.checked("inv", build.inv, a)
    return _OF_ONE[name](a) if name in _OF_ONE else None


def _traced(context: Context, operand: Syntax, like: Shape | None) -> Node:
    """The operand of a trace. That of tr(I) is as large as what it came from, if that is clear."""
    node = context.attempt(operand)
    if isinstance(node, Node):
        context.traced.append(node)
        return node
    if like is None:
        raise Unsized
    earlier = [n.args[0] for n in context.earlier.walk() if n.op == "tr"] if context.earlier else []
    now = [token for token in (context.whole or operand).walk() if token.matches("FUNC", "tr")]
    place = sum(token.start < operand.start for token in now) - 1
    if len(earlier) == len(now) > 0 and earlier[place].op != "add":
        sources = [earlier[place]]
    elif len(earlier) == 1 and earlier[0].op == "add" and len(earlier[0].args) == len(now):
        sources = earlier
    else:
        sources = [] if earlier else [a for a in context.traced if a.op == "sym"]
    shapes = {source.shape for source in sources}
    return context.node(operand, shapes.pop() if len(shapes) == 1 else ANY)


def _summed(
    context: Context, op: str, items: list[Syntax], separators: list[str], like: Shape | None
) -> Node:
    """``sum(e^2)``, ``sum(e_i^2, i = 1..n)`` or ``sum(e[i]**2 for i in range(n))``."""
    body = items[0]
    if len(items) == 3 and items[1].value == "axis":
        a, axis = context.sized(body), context.text[items[2].start : items[2].end]
        if op != "sum" or axis not in ("0", "1", "-1"):
            raise ReadError("Only a sum along axis 0, 1 or -1 is read.", items[2].span)
        down = axis == "0" or (axis == "-1" and a.shape.cols == ONE)
        return _row_sums(build.transpose(a) if down else a)
    if len(items) == 1 and "for" in cells(bare(body))[1]:
        return _summed(context, op, *cells(bare(body)), like)
    if len(items) == 4 and set(separators) == {","}:
        separators = [",", "=", "to"]
    free = set(index_letters(context, body)) - set(context.bound)
    if len(items) == 1 and (
        not free or context.dialect != "plain" or any(t.value == ":" for t in body.walk())
    ):
        with context.binding([], entrywise=True):
            a = context.sized(body)
        if op == "sum" and not (free and a.is_scalar):
            return build.apply("total", a)
    return recounted(series(context, op, body, items[1:], separators[1:], None, like))


def _declared(context: Context, function: Syntax, group: Syntax, like: Shape | None) -> Node:
    """A name before brackets that `reach` found to be a function."""
    name, items = core(function).value, cells(group)[0]
    if function.type == "prime":
        return context.node(branch("gradient", [function, branch("call", [core(function), group])]))
    if function.type == "subscript":
        return _generating_function(context, function.children[-1], items)
    if name == "t" and context.dialect == "r":
        return build.transpose(context.node(group, flipped(like)))
    if (symbol := context.notation.find(f"{name}()")) is None:
        if name not in context.notation and (whole := named(context, f"{name}_{items[0].value}")):
            return whole
        if name == "I":
            return build.eye(context.size(items[0]))
        if name == "c":
            return table(context, [[item] for item in items])
        value = context.sized(function)
        return (
            calculus.evaluated(context, value, group)
            if calculus.is_point(context, group)
            else value
        )
    if len(items) != len(symbol.parameters):
        raise ReadError(f"{symbol.shown} takes {len(symbol.parameters)} arguments.", group.span)
    actuals = [
        context.sized(item, p.shape) for item, p in zip(items, symbol.parameters, strict=True)
    ]
    return limits.bounded(build.call(symbol, *actuals))


def _generating_function(context: Context, vector: Syntax, items: Sequence[Syntax]) -> Node:
    """M_Z(t) = E(exp(tᵀZ))."""
    if len(items) != 1 or (vector.type == "NAME" and named(context, vector.value) is None):
        raise ReadError("Write a moment generating function as M_Y(t).", vector.span)
    z, t = context.sized(vector), context.sized(items[0])
    return build.mean(build.apply("exp", build.mul(t if t.is_scalar else build.transpose(t), z)))
