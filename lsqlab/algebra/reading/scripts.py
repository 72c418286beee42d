"""Superscripts and subscripts: transposes, powers, entries, rows and deleted rows."""

from collections.abc import Sequence

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import BadSubscripts, ReadError, ShapeError, UnknownName
from lsqlab.algebra.reading.atoms import length, named, observations, unknown
from lsqlab.algebra.reading.calculus import evaluated
from lsqlab.algebra.reading.context import ANY, Context, Unsized, reads
from lsqlab.algebra.reading.entrywise import each
from lsqlab.algebra.reading.scanning import is_textbook, spelling
from lsqlab.algebra.reading.sums import position, usual_side
from lsqlab.algebra.reading.syntax import Syntax, bare, branch, cells, factors_of
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Node, as_size


def flipped(like: Shape | None) -> Shape | None:
    """The hint for what is about to be transposed."""
    return like and Shape(like.cols, like.rows)


def is_transpose(context: Context, script: Syntax) -> bool:
    """Whether a superscript is T."""
    script = bare(script)
    free = script.value not in context.notation and script.value not in context.bound
    return script.matches("NAME", "T") or (script.matches("NAME", "t") and free)


@reads("prime")
def _transposed(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    base = syntax.children[0]
    if base.matches("NUMBER", "1", "11"):
        ones = build.ones(observations(context, base))
        return build.mul(*[ones] * (len(base.value) - 1), build.transpose(ones))
    node = context.node(base, flipped(like))
    listed = base.type == "group" and base.children[0].value == "(" and set(cells(base)[1]) == {","}
    scalars = node.op != "block" or all(cell.is_scalar for cell in node.args)
    return node if listed and scalars else build.transpose(node)


@reads("power")
def _power(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    base, operator, *script = syntax.children
    if len(script) == 1 and is_transpose(context, script[0]):
        return _transposed(context, syntax, like)
    exponent = script[0] if len(script) == 1 else branch("sum", script)
    inner = (
        exponent.children[1]
        if len(exponent.children) == 3 and exponent.type == "group"
        else exponent
    )
    negative = inner.type == "sum" and len(inner.children) == 2 and inner.children[0].value == "-"
    if negative and is_transpose(context, inner.children[1]):
        return build.transpose(context.checked("inv", build.inv, context.node(base, like)))
    if base.type == "power" and _is_tower(context, base, operator):
        top = branch("power", [base.children[-1], *syntax.children[1:]])
        return context.node(branch("power", [*base.children[:2], top]), like)
    if base.type == "NAME" and (special := _named_power(context, base.value, exponent)):
        return special
    if base.type == "subscript" and inner.matches("NUMBER", "2"):
        family = _family(context, base, "^2")
        if family is not None:
            return family
    a = context.node(base, like)
    label = inner is not exponent and inner.type == "group" and not bare(inner).children
    if label and not a.is_scalar:  # as in β⁽¹⁾
        raise UnknownName(f"The name {context.quote(syntax)} is not defined.", syntax.span)
    entrywise = operator.value == ".^" or (context.entrywise and operator.value != "%^%")
    if context.dialect == "plain" and operator.value == "^" and ONE not in a.shape:
        entrywise = False
    starred = context.text[operator.start : operator.end] == "**" and context.dialect == "plain"
    if starred and ONE not in a.shape and not is_textbook(context.text):
        mend = "Write ^ for a power of a matrix; in NumPy ** acts on each entry"
        raise ReadError(f"{context.quote(syntax)} could mean two things. {mend}.", syntax.span)
    if (entrywise or (starred and ONE in a.shape)) and not a.is_scalar:
        return context.checked("epow", build.epow, a, context.sized(exponent))
    if negative and inner.children[1].matches("NUMBER", "1"):
        return context.checked("inv", build.inv, a)
    return context.checked("pow", build.power, a, context.sized(exponent))


def _is_tower(context: Context, base: Syntax, operator: Syntax) -> bool:
    """Whether this is a^b^c, which is a^(b^c), and not a power of a transpose or an inverse."""
    middle = base.children[-1]
    typed = operator.start < operator.end and base.children[1].start < base.children[1].end
    plain = len(base.children) == 3 and middle.type in ("NAME", "NUMBER")
    return typed and plain and not is_transpose(context, middle)


def _named_power(context: Context, name: str, exponent: Syntax) -> Node | None:
    """A declared square such as s², or a power of Euler's number."""
    if f"{name}^2" in context.notation and (square := named(context, f"{name}^2")):
        power = as_size(context.sized(exponent))
        if power == Size(2):
            return square
        root = context.notation.find(name)
        derived = root is not None and root.definition == build.sqrt(square)
        if derived and power and not power.terms and power.constant % 2 == 0:
            return build.power(square, build.num(power.constant // 2))
    if name == "np.e":
        return build.apply("exp", context.sized(exponent))
    if name == "e" and "e" not in context.bound:
        residual, power_ = context.notation.find("e"), context.sized(exponent)
        if residual is None or not (
            residual.shape.rows == residual.shape.cols or (context.entrywise and not power_.free)
        ):
            return build.apply("exp", power_)
    return None


@reads("subscript")
def _subscript(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    base, sign, script = syntax.children
    if sign.value == "|" or "=" in cells(bare(script))[1]:
        return evaluated(context, context.node(base, like), script)
    if base.type == "group" and base.children[0].value in "‖|":
        return _norm(context, base, script)
    if base.value in ("I", "1", "0") and base.value not in context.notation:
        return _constant(context, base.value, script, like)
    if (family := _family(context, syntax)) is not None:
        return family
    if base.matches("NAME", "sigma") and not sign.value and script.matches("NUMBER", "2"):
        return build.power(context.sized(base), build.num(2))  # sigma2, as code names σ²
    indices, deleted = _indices(script)
    if base.type != "NAME":
        return subscripted(context, context.sized(base), indices, deleted)
    name = base.value
    if name == "delta" and name not in context.notation and len(indices) == 2:
        return _kronecker(context, indices, like)
    positions = all(t.type != "NAME" or _is_position(context, t.value) for t in script.walk())
    node = _part_of_name(context, name, indices, deleted) if positions else None
    if node is None or any(_is_outside(part) for part in node.walk() if part.op == "unit"):
        raise unknown(context, f"{name}_{spelling(list(script.walk()))}", syntax)
    return node


def _part_of_name(context: Context, name: str, indices: list[Syntax], deleted: bool) -> Node | None:
    """An entry of a name, x_ij and x_i of X, or data without a row."""
    a, capital = named(context, name), named(context, _capital(name))
    if capital and ONE not in capital.shape and not deleted:
        rows, cols = capital.shape
        if len(_digits(indices)) == 2 if a is None else ONE in a.shape and len(indices) == 2:
            return subscripted(context, capital, indices)
        if a is None and len(indices) == 1 and rows != cols:
            return build.transpose(build.row(capital, unit(context, indices[0], rows)))
    if a is None or a.is_scalar:
        return None
    data = a.meaning is None or a.meaning.op == "block" or name in ("X", "epsilon")
    fits = data if deleted else ONE in a.shape or len(_digits(indices)) == 2
    return subscripted(context, a, indices, deleted) if fits else None


def _is_outside(at: Node) -> bool:
    """Whether a unit is plainly off its side, so that y₀ or xₙ₊₁ must be meant as a new name."""
    place = (as_size(at.args[0]) or Size(at.data)).plus(Size(at.data), -1)
    room = at.shape.rows.plus(place, -1)
    return (not place.terms and place.constant < 0) or (not room.terms and room.constant < 1)


def _capital(name: str) -> str:
    return name[0].upper() + name[1:] if name[0].islower() else ""


def _is_position(context: Context, name: str) -> bool:
    node = named(context, name)
    if node is None:
        return name == ":" or (len(name) == 1 and name.islower())
    return as_size(node) is not None


def _indices(script: Syntax) -> tuple[list[Syntax], bool]:
    """The indices in a subscript, and whether it means "without", as (i) and -i do."""
    inner = bare(script)
    if inner.type == "sum" and len(inner.children) == 2 and inner.children[0].value == "-":
        return [inner.children[1]], True
    if inner.type in ("NAME", "NUMBER"):
        return [inner], bare(script, "{") is not inner
    items = cells(inner)[0] if inner.type == "group" else factors_of(inner)
    return (list(items) if all(item.type != "OP" for item in items) else [inner]), False


def _digits(indices: list[Syntax]) -> list[Syntax]:
    """The subscript 12 of a matrix is two indices."""
    if len(indices) == 1 and indices[0].type == "NUMBER" and len(indices[0].value) == 2:
        return [indices[0].standing("NUMBER", digit) for digit in indices[0].value if digit != "."]
    return indices


def _family(context: Context, syntax: Syntax, square: str = "") -> Node | None:
    """A declared name with indices as parameters, such as h_i."""
    base, _, script = syntax.children
    indices, deleted = _indices(script)
    matrix = _capital(base.value or " ") in context.notation and not deleted  # h_11 is of H
    indices = _digits(indices) if matrix else indices
    holes = "#" * len(indices)
    symbol = context.notation.find(f"{base.value}_{f'({holes})' if deleted else holes}{square}")
    if symbol is None or not all(
        t.type != "NAME" or _is_position(context, t.value) for t in script.walk()
    ):
        return None
    return limits.bounded(build.call(symbol, *(position(context, index) for index in indices)))


def _constant(context: Context, name: str, script: Syntax, like: Shape | None) -> Node:
    """I_n, 1_n or 0_{n×k}."""
    inner = bare(script)
    items = cells(inner)[0] if inner.type == "group" else factors_of(inner)
    crossed = len(items) == 3 and items[1].value in ("×", "x", "*")
    parts = items[::2] if crossed else items if inner.type == "group" else [inner]
    if name == "I" and len(items) == 2 and all(i.value in ("i", "j", "k", "l") for i in items):
        return _kronecker(context, items, like)
    if len(parts) not in (1, 2):
        raise ReadError(f"Give one size or two, as in {name}_n.", script.span)
    rows, cols = context.size(parts[0]), context.size(parts[-1])
    if name == "I":
        if rows != cols:
            raise ShapeError("an identity matrix is square", script.span)
        return build.eye(rows)
    if name == "0":
        return build.zero(Shape(rows, cols if len(parts) == 2 else ONE))
    if len(parts) == 1 or cols == ONE:
        return build.ones(rows)
    return build.mul(build.ones(rows), build.transpose(build.ones(cols)))


def _norm(context: Context, base: Syntax, script: Syntax) -> Node:
    node, kind = context.sized(base), bare(script)
    if not node.args:
        raise ReadError("A subscript was not expected here.", script.span)
    a = node.args[0]
    if kind.matches("NAME", "F") or (kind.matches("NUMBER", "2") and ONE in a.shape):
        return build.apply("norm", a)
    if kind.matches("NUMBER", "1") and a.shape.cols == ONE:
        return build.apply("total", each("abs", a))
    if kind.type == "NAME" and a.shape.cols == ONE:
        return build.sqrt(build.mul(build.transpose(a), context.sized(kind), a))
    raise ReadError("Only ‖a‖_1, ‖a‖_2 and the Frobenius norm ‖A‖_F are read.", script.span)


def _kronecker(context: Context, indices: Sequence[Syntax], like: Shape | None) -> Node:
    """δ_{jk}, an entry of the identity as large as the side along which its indices run."""
    places = [position(context, index) for index in indices]
    sides = [context.axes[place] for place in places if place in context.axes]
    if not sides and like is None:
        raise Unsized
    side = sides[0] if sides else usual_side(context, places[0])
    if side is None or side == ONE:
        raise ReadError("Nothing here tells the range of these indices.", indices[0].span)
    return build.entry(build.eye(side), *(unit(context, index, side) for index in indices))


def unit(context: Context, index: Syntax, side: Size, origin: int | None = None) -> Node:
    """The unit vector for an index along `side`. Code has an `origin` of its own."""
    place, own = position(context, index), context.notation.origin(side)
    if (size := as_size(place)) is None:
        raise ReadError(f"{context.quote(index)} cannot be an index.", index.span)
    limits.within(abs(size.constant), limits.COUNT, "on an index", index.span)
    for_all = place.op == "index" and place.data not in context.bound
    if origin is not None and origin != own and not for_all:
        shift = build.num(own - origin)
        place = build.add(place, shift) if size.terms else build.num(size.constant + own - origin)
    context.axes.setdefault(place, side)
    return build.unit(place, side, own)


def subscripted(
    context: Context,
    a: Node,
    indices: list[Syntax],
    deleted: bool = False,
    origin: int | None = None,
) -> Node:
    """An entry, a row or a column of `a`, or `a` without a row."""
    rows, cols = a.shape
    if deleted:
        return build.drop(a, unit(context, indices[0], rows, origin))
    if a.is_scalar:
        raise ShapeError("a scalar has no entries", a.span)
    if ONE in a.shape and len(indices) == 1:
        return build.entry(a, unit(context, indices[0], length(a), origin))
    indices = _digits(indices)
    if len(indices) != 2:
        raise BadSubscripts(f"{len(indices)} subscripts do not fit what is {a.shape}", a.span)
    first, second = indices
    if second.value == ":":
        return build.row(a, unit(context, first, rows, origin))
    if first.value == ":":
        return build.col(a, unit(context, second, cols, origin))
    if ONE in a.shape:  # y[i, 1], of a vector held as a matrix
        long, short = (first, second) if cols == ONE else (second, first)
        if short.value != str(1 if origin is None else origin):
            raise BadSubscripts(f"two subscripts do not fit what is {a.shape}", a.span)
        return build.entry(a, unit(context, long, length(a), origin))
    return build.entry(a, unit(context, first, rows, origin), unit(context, second, cols, origin))


@reads("index")
def _index(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    """Subscripts in square brackets, which count from 0 in NumPy and from 1 in R."""
    base, _, group = syntax.children
    indices, separators = cells(group)
    first = group.children[1]
    if base.type == "member" and base.children[1].value == "shape" and first.value in ("0", "1"):
        return build.size(context.sized(base.children[0]).shape[int(first.value)])
    if base.type == "call" and base.children[0].value == "shape":
        sides = ("1", "2") if context.dialect == "r" else ("0", "1")
        if first.value in sides and len(indices) == 1:
            return build.size(context.sized(base.children[1]).shape[sides.index(first.value)])
    a = context.sized(base, ANY)
    if base.type == "call" and base.children[0].value == "lstsq" and first.value == "0":
        return a
    if [index.value for index in indices] == [":", "None"] and a.shape.cols == ONE:
        return a
    if not indices or set(separators) - {","}:
        raise ReadError("Slices are not read: use one index for each side.", group.span)
    if a.is_scalar and all(index.value in ("0", "1") for index in indices):
        return a
    everything = first.standing("NAME", ":")
    if len(indices) == 1 and ONE not in a.shape:
        indices = [everything, *indices] if first.type == "SEP" else [*indices, everything]
    origin = {"numpy": 0, "r": 1}.get(context.dialect, 0 if first.value == "0" else None)
    if indices[0].type == "sum" and indices[0].children[0].value == "-":
        if context.dialect == "numpy" or any(index.value != ":" for index in indices[1:]):
            raise ReadError("Write this index without a minus sign.", group.span)
        return subscripted(context, a, [indices[0].children[1]], True, origin)
    node = subscripted(context, a, indices, False, origin)
    return build.transpose(node) if node.op == "row" and context.dialect != "plain" else node
