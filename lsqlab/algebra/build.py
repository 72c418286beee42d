"""Constructors for the tree. Each checks its shapes, and simplifies nothing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce

from lsqlab.algebra.errors import ShapeError
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Node, Symbol

PI = Node("pi")


def num(value: int | Fraction) -> Node:
    """A number."""
    return neg(num(-value)) if value < 0 else Node("num", data=Fraction(value))


def sym(symbol: Symbol) -> Node:
    """A declared name."""
    return Node("sym", (), symbol.shape, symbol)


def call(symbol: Symbol, *actuals: Node) -> Node:
    """A defined name with its parameters replaced."""
    for parameter, actual in zip(symbol.parameters, actuals, strict=True):
        _need(actual.shape == parameter.shape, f"{symbol.shown} needs {parameter.shape}", actual)
    return Node("call", actuals, symbol.shape, symbol)


def index(name: str) -> Node:
    """An index."""
    return Node("index", data=name)


@cache
def size_symbol(name: str) -> Symbol:
    """The symbol of a size. Every notation shares it, so a `Size` needs no notation."""
    return Symbol(name, name, name, SCALAR, frozenset(["size", "positive"]))


def size(value: Size) -> Node:
    """A size as a scalar expression."""
    terms = []
    for name, multiple in sorted(value.terms, key=lambda term: term[1] < 0):
        term = sym(size_symbol(name))
        term = term if abs(multiple) == 1 else mul(num(abs(multiple)), term)
        terms.append(term if multiple > 0 else neg(term))
    return add(*terms, num(value.constant)) if value.constant or not terms else add(*terms)


def eye(rows: Size) -> Node:
    """The identity matrix."""
    return num(1) if rows == ONE else Node("eye", (), Shape(rows, rows))


def zero(shape: Shape) -> Node:
    """The zero matrix."""
    return num(0) if shape == SCALAR else Node("zero", (), shape)


def ones(rows: Size) -> Node:
    """The column of ones."""
    return num(1) if rows == ONE else Node("ones", (), Shape(rows, ONE))


def add(*terms: Node) -> Node:
    """A sum of terms of one shape."""
    shape = terms[0].shape
    for term in terms:
        if term.shape != shape:
            raise ShapeError(f"{shape} and {term.shape} cannot be added", term.span)
    return terms[0] if len(terms) == 1 else Node("add", terms, shape)


def neg(a: Node) -> Node:
    """-a."""
    return Node("neg", (a,), a.shape)


def sub(a: Node, b: Node) -> Node:
    """a - b."""
    return add(a, neg(b))


def mul(*factors: Node) -> Node:
    """A product. A run that is 1×1, as cᵀc is in X cᵀc, is bracketed if the shapes need it."""
    if len(factors) == 1:
        return factors[0]
    shape = SCALAR
    for place, factor in enumerate(factors):
        if shape == SCALAR:
            shape = factor.shape
        elif shape.cols == factor.shape.rows:
            shape = Shape(shape.rows, factor.shape.cols)
        elif not factor.is_scalar:
            closing = (i for i in range(place + 1, len(factors)) if _is_column(factors[i]))
            end = next(closing, None) if factor.shape.rows == ONE else None
            if end is None:
                raise ShapeError(f"{shape} cannot be multiplied by {factor.shape}", factor.span)
            return mul(*factors[:place], mul(*factors[place : end + 1]), *factors[end + 1 :])
    return Node("mul", factors, shape)


def div(a: Node, b: Node) -> Node:
    """a over a scalar."""
    _need(b.is_scalar, "a divisor must be a scalar", b)
    return Node("div", (a, b), a.shape)


def transpose(a: Node) -> Node:
    """aᵀ."""
    return Node("T", (a,), Shape(a.shape.cols, a.shape.rows))


def inv(a: Node) -> Node:
    """a⁻¹."""
    _need(_is_square(a), "only a square matrix has an inverse", a)
    return Node("inv", (a,), a.shape)


def pinv(a: Node) -> Node:
    """The Moore-Penrose inverse."""
    return Node("pinv", (a,), Shape(a.shape.cols, a.shape.rows))


def power(a: Node, exponent: Node) -> Node:
    """A power of a scalar or a square matrix."""
    _need(exponent.is_scalar, "an exponent must be a scalar", exponent)
    _need(_is_square(a), "only a scalar or a square matrix has powers", a)
    return Node("pow", (a, exponent), a.shape)


def sqrt(a: Node) -> Node:
    """The root of a scalar, or the symmetric root of a positive definite matrix."""
    return power(a, div(num(1), num(2)))


def apply(op: str, a: Node) -> Node:
    """One of the functions with a scalar value: tr, det, rank, norm, total, abs, log, exp."""
    if op in ("tr", "det"):
        name = "trace" if op == "tr" else "determinant"
        _need(_is_square(a), f"only a square matrix has a {name}", a)
    elif op in ("abs", "log", "exp"):
        _need(a.is_scalar, f"{op} needs a scalar", a)
    return Node(op, (a,))


def had(a: Node, b: Node) -> Node:
    """The entrywise product."""
    _need(a.shape == b.shape, f"an entrywise product with {a.shape} needs that shape", b)
    return Node("had", (a, b), a.shape)


def epow(a: Node, exponent: Node) -> Node:
    """The entrywise power."""
    _need(exponent.is_scalar, "an exponent must be a scalar", exponent)
    return Node("epow", (a, exponent), a.shape)


def diag(a: Node) -> Node:
    """A column's diagonal matrix, or a square matrix's diagonal as a column."""
    _need(_is_square(a) or a.shape.cols == ONE, "diag needs a column or a square matrix", a)
    if a.is_scalar:
        return a
    return Node("diag", (a,), Shape(a.shape.rows, ONE if _is_square(a) else a.shape.rows))


def unit(position: Node, rows: Size, origin: int) -> Node:
    """The column of the identity at `position`, counting from `origin`."""
    _need(position.is_scalar, "an index must be a scalar", position)
    return Node("unit", (position,), Shape(rows, ONE), origin)


def entry(a: Node, *units: Node) -> Node:
    """An entry of a matrix, at two units, or of a vector, at one."""
    sides = [side for side in a.shape if side != ONE]
    _need([u.shape.rows for u in units] == sides, f"{len(units)} subscripts do not fit", a)
    return Node("entry", (a, *units))


def row(a: Node, at: Node) -> Node:
    """A row of a matrix."""
    _need(at.shape.rows == a.shape.rows, "the index must run over the rows", a)
    return Node("row", (a, at), Shape(ONE, a.shape.cols))


def col(a: Node, at: Node) -> Node:
    """A column of a matrix."""
    _need(at.shape.rows == a.shape.cols, "the index must run over the columns", a)
    return Node("col", (a, at), Shape(a.shape.rows, ONE))


def drop(a: Node, at: Node) -> Node:
    """A matrix or vector without one row."""
    _need(at.shape.rows == a.shape.rows, "the index must run over the rows", a)
    return Node("drop", (a, at), Shape(a.shape.rows.plus(ONE, -1), a.shape.cols))


def block(rows: Sequence[Sequence[Node]]) -> Node:
    """A partitioned matrix, whose blocks line up in rows and columns."""
    for cells in rows:
        if len(cells) != len(rows[0]):
            raise ShapeError("the rows of a matrix must be equally long", cells[0].span)
        for cell, top in zip(cells, rows[0], strict=True):
            wanted = Shape(cells[0].shape.rows, top.shape.cols)
            _need(cell.shape == wanted, f"a block in this place must be {wanted}", cell)
    height = reduce(Size.plus, (cells[0].shape.rows for cells in rows))
    width = reduce(Size.plus, (cell.shape.cols for cell in rows[0]))
    flat = tuple(cell for cells in rows for cell in cells)
    return flat[0] if len(flat) == 1 else Node("block", flat, Shape(height, width), len(rows[0]))


def series(op: str, counter: Node, low: Node, high: Node, body: Node) -> Node:
    """A ``sum``, or a ``prod`` of scalars."""
    _need(op == "sum" or body.is_scalar, "an indexed product needs scalars", body)
    for limit in (low, high):
        _need(limit.is_scalar, "a limit must be a scalar", limit)
    return Node(op, (counter, low, high, body), body.shape)


def sum_along(axis: Node, body: Node) -> Node:
    """The sum of `body` as the index of the unit `axis` runs over its whole side."""
    high = size(axis.shape.rows.plus(Size(axis.data - 1)))
    return series("sum", axis.args[0], num(axis.data), high, body)


def mean(a: Node) -> Node:
    """E(a)."""
    return Node("E", (a,), a.shape)


def var(a: Node) -> Node:
    """Var(a)."""
    _need(a.shape.cols == ONE, "Var needs a scalar or a column", a)
    return Node("Var", (a,), Shape(a.shape.rows, a.shape.rows))


def cov(a: Node, b: Node) -> Node:
    """Cov(a, b) = E((a - E a)(b - E b)ᵀ)."""
    for side in (a, b):
        _need(side.shape.cols == ONE, "Cov needs scalars or columns", side)
    return Node("Cov", (a, b), Shape(a.shape.rows, b.shape.rows))


def diff(a: Node, variable: Node) -> Node:
    """The derivative of `a`, with every other primitive held fixed.

    The variable is a primitive scalar, its square (σ²), an entry of a primitive, a primitive
    column β or its transpose. By β, a scalar gives a column, and a row or column f gives the
    matrix whose row j is ∂fᵀ/∂βⱼ. By βᵀ the result is the transpose of that.
    """
    if variable.is_scalar:
        return Node("diff", (a, variable), a.shape)
    _need(ONE in variable.shape, "a derivative needs a scalar or a vector below", variable)
    _need(ONE in a.shape, "a derivative by a vector needs a scalar or a vector above", a)
    length = a.shape.rows if a.shape.cols == ONE else a.shape.cols
    if variable.shape.cols == ONE:
        return Node("diff", (a, variable), Shape(variable.shape.rows, length))
    return Node("diff", (a, variable), Shape(length, variable.shape.cols))


def at(a: Node, variable: Node, value: Node) -> Node:
    """`a` where the primitive `variable` has `value`."""
    _need(value.shape == variable.shape, f"the value must be {variable.shape}", value)
    return Node("at", (a, variable, value), a.shape)


def _is_square(a: Node) -> bool:
    return a.shape.rows == a.shape.cols


def _is_column(a: Node) -> bool:
    return a.shape.cols == ONE and not a.is_scalar


def _need(holds: bool, rule: str, a: Node) -> None:
    if not holds:
        raise ShapeError(f"{rule}, but this is {'a scalar' if a.is_scalar else a.shape}", a.span)
