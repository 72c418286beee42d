"""Builds a `Notation` from its declarations, each symbol when it is first needed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError, ReadError, ShapeError
from lsqlab.algebra.names import parts
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading.context import ANY, Unsized
from lsqlab.algebra.reading.declarations import Declaration, Source, line_error
from lsqlab.algebra.reading.definitions import Head, defined, new_symbol, root_of
from lsqlab.algebra.reading.expressions import prepared, read_sides
from lsqlab.algebra.reading.responses import turn_round
from lsqlab.algebra.reading.traits import follows, implied, rank_bounds
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Law, Node, Symbol, as_size

DEFAULT_TEXT = """\
sizes n, p
k := p + 1
count p + 1 from 0
X: n x (p + 1), full rank
n > cols(X)
beta, c: cols(X) vector
sigma, lambda: positive scalar
W: n x n, positive definite
epsilon ~ N(0, sigma^2 I)
y := X beta + epsilon
Y means y
betahat := (X'X)^-1 X'y
H := X (X'X)^-1 X'
yhat := H y
e := y - yhat
D := e'e
"""


class _Builder(Mapping[str, Symbol]):
    """The symbols of a notation being read. An inherited one that no longer fits is absent."""

    def __init__(self, source: Source, base: Notation) -> None:
        self.source, self.base = source, base
        self.names = {
            name: d for name, d in source.names.items() if d.kind not in ("index", "alias")
        }
        self.built: dict[str, Symbol] = {}
        self.waiting: list[str] = []
        self.dropped: set[str] = set()
        aliases = {name: d.definition for name, d in source.names.items() if d.kind == "alias"}
        for name, declaration in self.names.items():
            if declaration.head.pattern and (declaration.definition or declaration.kind == "root"):
                aliases[declaration.head.pattern] = name
        for alias, target in [pair for pair in aliases.items() if pair[0].isalpha()]:
            accented = (name for name in self.names if parts(name)[0] == target != name)
            aliases = {alias + name.removeprefix(target): name for name in accented} | aliases
        aliases = {a: name for a, name in aliases.items() if a not in self.names}
        indices = frozenset(name for name, d in source.names.items() if d.kind == "index")
        self.notation = Notation(self, aliases=aliases, indices=indices)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> Symbol:
        if name in self.built or name not in self.names or name in self.dropped:
            return self.built[name]
        if name in self.waiting:
            circle = self.waiting[self.waiting.index(name) :]
            line = max(self.names[other].line for other in circle)
            raise line_error(
                ReadError(f"{' needs '.join([*circle, name])}, which is circular"), line
            )
        declaration = self.source.names[name]
        self.waiting.append(name)
        try:
            self.built[name] = self._symbol(declaration)
        except RecursionError:
            late = ReadError("Too many names are used before they are declared")
            raise line_error(late, declaration.line) from None
        except AlgebraError as error:
            if declaration.line:
                raise line_error(error, declaration.line) from None
            self.dropped.add(name)
        finally:
            self.waiting.pop()
        return self.built[name]

    def _symbol(self, declaration: Declaration) -> Symbol:
        name = declaration.head.name
        if declaration.kind == "size":
            return build.size_symbol(name)
        if declaration.kind == "root":
            if (square := self.get(f"{name}^2")) is None:
                raise ReadError("its square is no longer defined")
            return root_of(square)
        shape = None
        if declaration.sides:
            shape = Shape(*(self.size(side, declaration.line) for side in declaration.sides))
        if declaration.definition:
            if declaration.law and not declaration.response:
                raise ReadError(f"{name} is defined, so its law follows from its definition")
            context, body = prepared(declaration.definition, self.notation)
            symbol = defined(context, declaration.head, body, shape or ANY)
            if shape and shape != symbol.shape:
                raise ShapeError(
                    f"{name} is declared {shape}, but its definition is {symbol.shape}"
                )
            return replace(symbol, traits=implied(declaration.traits, symbol.shape))
        law = self._law(declaration, shape) if declaration.law else None
        shape = law.mean.shape if law else shape or self._old_shape(name)
        return new_symbol(name, shape, implied(declaration.traits, shape), law)

    def _old_shape(self, name: str) -> Shape:
        """The shape that a name had, in this notation's sizes."""
        if (old := self.base.find(name)) is None:
            raise ReadError(f"Give the shape of {name}, as in “{name}: n vector”")
        return Shape(*(self.size(str(side), 0) for side in old.shape))

    def _law(self, declaration: Declaration, shape: Shape | None) -> Law:
        assert declaration.law
        *texts, normal = declaration.law
        both = [prepared(str(text), self.notation) for text in texts]
        for context, syntax in both if shape is None else ():
            try:
                shape = shape or Shape(context.expression(syntax, None).shape.rows, ONE)
            except Unsized:
                continue
        shape = shape or self._old_shape(declaration.head.name)
        wanted = Shape(shape.rows, ONE), Shape(shape.rows, shape.rows)
        mean, variance = (c.expression(s, like) for (c, s), like in zip(both, wanted, strict=True))
        if (mean.shape, variance.shape) != wanted or shape != wanted[0]:
            raise ShapeError(
                f"a mean of {mean.shape} and a variance of {variance.shape} do not fit {shape}"
            )
        if any(name.op == "sym" and name.data.law for name in mean.free | variance.free):
            raise ReadError("A mean or a variance cannot be random")
        return Law(mean, variance, normal)

    def size(self, text: str, line: int) -> Size:
        """A size. An inherited line keeps its meaning if a letter in it is now something else."""
        try:
            context, syntax = prepared(text, self.notation)
            return context.size(syntax)
        except AlgebraError:
            if line:
                raise
            context, syntax = prepared(text, self.base)
            return context.size(syntax)

    def count_from_zero(self) -> None:
        """Read the ``count`` lines, which every subscript needs."""
        sizes: set[Size] = set()
        for fact in (fact for fact in self.source.facts if fact.kind != "relation"):
            try:
                (sizes.add if fact.kind == "0" else sizes.discard)(self.size(fact.text, fact.line))
            except AlgebraError as error:
                if fact.line:
                    raise line_error(error, fact.line) from None
        self.notation = replace(self.notation, from_zero=frozenset(sizes))


@lru_cache(maxsize=256)
def parse_notation(text: str, base: Notation | None) -> Notation:
    """The notation that `text` declares on top of `base`."""
    base = base or Notation()
    source = (base.source or Source()).overridden(text)
    turn_round(source.names, _Builder(source, base).notation)
    _follow_shapes(source, base)
    builder = _Builder(source, base)
    for name in (name for name in builder if source.names[name].kind == "size"):
        builder.get(name)
    builder.count_from_zero()
    for name in builder:
        builder.get(name)
    for name in builder.dropped:
        del source.names[name]
    aliases = {
        alias: name for alias, name in builder.notation.aliases.items() if name in builder.built
    }
    for alias, declaration in source.names.items():
        if declaration.kind == "alias" and declaration.line and alias not in aliases:
            raise line_error(
                ReadError(f"{declaration.definition} is not declared"), declaration.line
            )
    symbols = dict(builder.built)
    for symbol in builder.built.values():
        symbols = _with_parameters(symbols, symbol)
    notation = replace(builder.notation, symbols=symbols, aliases=aliases, source=source)
    return _with_facts(notation, source)


def _with_parameters(symbols: Mapping[str, Symbol], symbol: Symbol) -> dict[str, Symbol]:
    """`symbols` and the parameters that `symbol` brings in, as S(b) does b."""
    new = [p.data for p in symbol.parameters if p.op == "sym" and not p.data.name.endswith("^2")]
    return {parameter.name: parameter for parameter in new if parameter.name not in symbols} | dict(
        symbols
    )


def _follow_shapes(source: Source, base: Notation) -> None:
    """If X is given other sides, define the sizes that it brought in: X := [1 x] makes p := 1."""
    first_users: dict[str, Symbol] = {}
    for symbol in base.symbols.values():
        first_users = {
            size: symbol for side in symbol.shape for size, _ in side.terms
        } | first_users
    for size, old in first_users.items():
        user, declared = source.names.get(old.name), source.names.get(size)
        if not (user and user.line and declared and not declared.line and ONE not in old.shape):
            continue
        builder = _Builder(source, base)
        if old.name != "X" or (new := builder.get(old.name)) is None or size in builder.built:
            continue
        for before, now in zip(old.shape, new.shape, strict=True):
            if before.terms == ((size, 1),) and size not in dict(
                new.shape.rows.terms + new.shape.cols.terms
            ):
                value = str(now.plus(Size(before.constant), -1))
                source.names[size] = Declaration(Head(size), 0, definition=value)


def _with_facts(notation: Notation, source: Source) -> Notation:
    """`notation` with its bounds and constraints. New bounds win over old ones that they deny."""
    bounds: list[Size] = []
    constraints: list[tuple[Node, Node]] = []
    for fact in sorted((f for f in source.facts if f.kind == "relation"), key=lambda f: not f.line):
        try:
            for left, relation, right in read_sides(fact.text, notation):
                if relation == "=":
                    constraints.append(_constraint(left, right))
                else:
                    bounds.append(_bound(left, relation, right, bounds))
        except AlgebraError as error:
            if fact.line:
                raise line_error(error, fact.line) from None
            source.facts.remove(fact)
    for name, symbol in notation.symbols.items():
        declared = source.names[name].traits if name in source.names else frozenset()
        bounds += rank_bounds(symbol, declared, bounds)
    bounds = list(dict.fromkeys(bounds))
    telling = (b for b in bounds if not follows(b, [other for other in bounds if other != b]))
    return replace(notation, bounds=tuple(telling), constraints=tuple(constraints))


def _constraint(left: Node, right: Node) -> tuple[Node, Node]:
    if any(name.op == "index" for name in left.free | right.free):
        raise ReadError("An assumption cannot have a free index: write it with matrices")
    if as_size(left) and as_size(right):
        raise ReadError("To fix a size, define it, as in “p := 1”")
    return left, right


def _bound(left: Node, relation: str, right: Node, known: list[Size]) -> Size:
    low, high = map(as_size, (left, right) if relation[0] == "<" else (right, left))
    if low is None or high is None or relation not in ("<", "<=", ">", ">="):
        raise ReadError("Only sizes can be bounded. Declare a scalar “positive” instead")
    bound = high.plus(low, -1).plus(ONE, -(len(relation) == 1))
    if any(
        not (both := bound.plus(other)).terms and both.constant < 0 for other in (Size(0), *known)
    ):
        raise ReadError("This bound cannot hold")
    return bound


def extended(notation: Notation, symbol: Symbol) -> Notation:
    """`notation` with one more defined name. A function may share its name with another symbol."""
    assert symbol.definition is not None
    head = Head(symbol.name, tuple(p.data.name for p in symbol.parameters if p.op == "sym"))
    if head.arguments and head.name in notation and head.pattern not in notation:
        return replace(
            notation, symbols={**_with_parameters(notation.symbols, symbol), head.pattern: symbol}
        )
    source = notation.source or Source()
    names = source.names | {head.name: Declaration(head, 0, definition=latex(symbol.definition))}
    symbols = {**_with_parameters(notation.symbols, symbol), head.name: symbol}
    aliases = {alias: name for alias, name in notation.aliases.items() if alias != head.name}
    if head.pattern:
        aliases[head.pattern] = head.name
    if (root := head.root) and root.name not in notation and symbol.shape.rows == symbol.shape.cols:
        symbols[root.name], names[root.name] = root_of(symbol), Declaration(root, 0, "root")
        aliases |= {root.pattern: root.name} if root.pattern else {}
    return replace(notation, symbols=symbols, aliases=aliases, source=Source(names, source.facts))


DEFAULT = parse_notation(DEFAULT_TEXT, None)
"""The book's notation, on which every other builds unless it says otherwise."""
