"""The one tree for matrix algebra. Make nodes with `build`, which checks their shapes.

=========  ===================  ==============================================================
op         args; data           meaning
=========  ===================  ==============================================================
num        ; Fraction           a number, never negative
pi                              π (Euler's number is ``exp`` of 1)
sym        ; Symbol             a declared name, which may have a definition
call       actuals; Symbol      a defined name with parameters: S(b), x_i, h_i, β̂₍ᵢ₎
index      ; str                an index: bound by a sum, or else free, which means "for all"
eye, zero                       the identity and the zero matrix of the node's shape
ones                            the column of ones
add        terms                a sum; a - b is add(a, neg(b))
neg        a
mul        factors              a product, taken from the left; whatever is 1×1 is a scalar
div        a, scalar
T          a                    transpose
inv, pinv  a                    inverse; Moore-Penrose inverse
pow        a, scalar            any power of a scalar; a whole or half power of a square matrix
tr, det    a
rank       a
norm       a                    Euclidean, or Frobenius for a matrix
abs        scalar
log, exp   scalar
had        a, b                 entrywise product
epow       a, scalar            entrywise power
diag       a                    a vector's diagonal matrix, or a square matrix's diagonal
total      a                    the sum of all entries
unit       i; origin            column i of the identity. Indices count from `origin`, 0 or 1
entry      a, unit, unit        uᵢᵀ a uⱼ. A vector's entry has the one unit of its long side
row, col   a, unit              uᵢᵀ a, which is 1×m; a uⱼ
drop       a, unit              a without row i
block      cells; columns       a partitioned matrix or a literal, row by row
sum, prod  index, lo, hi, a     both limits included
E          a
Var, Cov   a; a, b              of scalars or columns
diff       a, variable          see `build.diff`
at         a, variable, value   a, derivatives taken first, at variable = value
=========  ===================  ==============================================================
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.verdict import Span


@dataclass(frozen=True)
class Law:
    """The mean and variance of a random vector. Different random names are independent."""

    mean: "Node"
    variance: "Node"
    normal: bool


@dataclass(frozen=True, eq=False)
class Symbol:
    """A declared name: a primitive with `traits` and perhaps a `law`, or a `definition`.

    `name` is its plain spelling (``betahat``, ``X_1``) and `shown` its Unicode one. The traits are
    ``size``, ``positive``, ``symmetric``, ``positive definite``, ``full rank`` (of columns, unless
    the notation makes it wide), ``invertible``, ``orthonormal`` (columns), ``idempotent``,
    ``diagonal``, ``upper triangular``, ``lower triangular`` and ``unknown``; each comes with those
    that it implies. `parameters` are the index or sym nodes that a ``call`` replaces in the
    definition; as a bare ``sym`` the name means the definition as it stands.
    """

    name: str
    latex: str
    shown: str
    shape: Shape
    traits: frozenset[str] = frozenset()
    law: Law | None = None
    definition: "Node | None" = None
    parameters: tuple["Node", ...] = ()

    def __repr__(self) -> str:
        return self.name


class Node:
    """An expression, never changed once made. Equality ignores `span`."""

    def __init__(
        self,
        op: str,
        args: tuple["Node", ...] = (),
        shape: Shape = SCALAR,
        data: Any = None,
        span: Span | None = None,
    ) -> None:
        self.op, self.args, self.shape, self.data, self.span = op, args, shape, data, span
        self._key = (op, data, shape, args)
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._hash == other._hash and self._key == other._key

    def __repr__(self) -> str:
        if self.op in ("num", "sym", "index"):
            return str(self.data)
        return f"{self.data if self.op == 'call' else self.op}({', '.join(map(repr, self.args))})"

    @property
    def is_scalar(self) -> bool:
        """Whether this is 1×1."""
        return self.shape == SCALAR

    def placed(self, span: Span | None) -> "Node":
        """The same expression, standing at `span`."""
        return Node(self.op, self.args, self.shape, self.data, span)

    def over(self, args: tuple["Node", ...]) -> "Node":
        """The same operation on other arguments of the same shapes."""
        return self if args == self.args else Node(self.op, args, self.shape, self.data, self.span)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, as written: definitions are not opened."""
        yield self
        for arg in self.args:
            yield from arg.walk()

    @cached_property
    def meaning(self) -> "Node | None":
        """What a defined name stands for, one level down; None for any other node."""
        if self.op == "call":
            actuals = dict(zip(self.data.parameters, self.args, strict=True))
            return substitute(self.data.definition, actuals)
        return self.data.definition if self.op == "sym" else None

    @cached_property
    def free(self) -> frozenset["Node"]:
        """The primitive names and free indices on which the value depends, through definitions."""
        if self.meaning is not None:
            return self.meaning.free
        if self.op in ("sym", "index"):
            return frozenset([self])
        found = frozenset().union(*(arg.free for arg in self.args))
        if self.op in ("sum", "prod"):
            return (self.args[3].free - {self.args[0]}) | self.args[1].free | self.args[2].free
        if self.op in MOMENTS:
            random = {name for name in found if name.op == "sym" and name.data.law}
            laws = [name.data.law for name in random]
            return (found - random).union(*(law.mean.free | law.variance.free for law in laws))
        return found

    @cached_property
    def ops(self) -> frozenset[str]:
        """Every operation used here, through definitions."""
        below = (*self.args, self.meaning) if self.meaning is not None else self.args
        return frozenset([self.op]).union(*(node.ops for node in below))

    @cached_property
    def names(self) -> frozenset["Node"]:
        """Every primitive name used here, through definitions, even one that is averaged over."""
        if self.meaning is not None:
            return self.meaning.names
        own = frozenset([self] if self.op == "sym" else [])
        return own.union(*(arg.names for arg in self.args))

    @cached_property
    def weight(self) -> int:
        """How many nodes there are when every definition is opened."""
        if self.meaning is not None:
            return self.meaning.weight
        return 1 + sum(arg.weight for arg in self.args)


MOMENTS = frozenset(["E", "Var", "Cov"])


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    """`node` with primitive names and free indices replaced, opening definitions where needed.

    Moments and derivatives are taken first, so a name is replaced around them, by an ``at`` node.
    """
    values = {old: new for old, new in values.items() if old in node.free and old != new}
    if not values:
        return node
    if node in values:
        return values[node]
    if node.meaning is not None:
        return substitute(node.meaning, values)
    if node.op in ("sum", "prod"):
        index, low, high, body = node.args
        inner = {old: new for old, new in values.items() if old != index}
        if any(index in new.free for new in inner.values()):
            inner[index] = index = fresh_index(body, *inner.values())
        limits = substitute(low, values), substitute(high, values)
        return node.over((index, *limits, substitute(body, inner)))
    if node.op in MOMENTS or node.op in ("diff", "at"):
        indices = {old: new for old, new in values.items() if old.op == "index"}
        node = node.over(tuple(substitute(arg, indices) for arg in node.args))
        return _evaluated_at(node, {old: new for old, new in values.items() if old.op == "sym"})
    return node.over(tuple(substitute(arg, values) for arg in node.args))


def _evaluated_at(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replace the names all at once, going by way of stand-ins if one value holds another name."""
    pairs = list(values.items())
    if any(old in new.free for old in values for other, new in pairs if other != old):
        spare = {old: stand_in(old) for old in values}
        pairs = [*spare.items(), *((spare[old], new) for old, new in pairs)]
    for old, new in pairs:
        node = Node("at", (node, old, new), node.shape)
    return node


def stand_in(name: Node) -> Node:
    """A new primitive of the same shape and traits as `name`, unrelated to any other."""
    old = name.data
    new = Symbol(f"{old.name}*", f"{{{old.latex}}}^*", f"{old.shown}*", old.shape, old.traits)
    return Node("sym", (), name.shape, new)


def fresh_index(*nodes: Node) -> Node:
    """The first index of a fixed series, which no one can type, that is free in none of `nodes`."""
    taken = frozenset().union(*(node.free for node in nodes))
    candidates = (Node("index", data=f"#{number}") for number in range(len(taken) + 1))
    return next(index for index in candidates if index not in taken)


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, from the leaves up."""
    return change(node.over(tuple(rewrite(arg, change) for arg in node.args)))


def unfolded(node: Node) -> Node:
    """`node` with every definition opened."""
    return rewrite(node, lambda n: n if n.meaning is None else unfolded(n.meaning))


def as_size(node: Node) -> Size | None:
    """`node` as a whole-number combination of sizes and indices, if it is one."""
    if node.meaning is not None:
        return as_size(node.meaning)
    if node.op == "num":
        return Size(int(node.data)) if node.data.denominator == 1 else None
    if node.op == "index":
        return Size.named(node.data)
    if node.op == "sym":
        return Size.named(node.data.name) if "size" in node.data.traits else None
    if node.op not in ("add", "neg", "mul"):
        return None
    total = ONE if node.op == "mul" else Size(0)
    for part in map(as_size, node.args):
        if part is None or (node.op == "mul" and part.terms and total.terms):
            return None
        if node.op != "mul":
            total = total.plus(part, -1 if node.op == "neg" else 1)
        else:
            number, other = (total, part) if part.terms else (part, total)
            total = Size(0).plus(other, number.constant)
    return total


def units_of(index: Node, node: Node) -> Iterator[Node]:
    """The ``unit`` nodes in `node` whose position depends on the free `index`."""
    if index not in node.free:
        return
    if node.op == "unit":
        yield node
    for part in node.args if node.meaning is None else (node.meaning,):
        yield from units_of(index, part)


def random_names(*nodes: Node) -> list[Node]:
    """The random primitives that occur in `nodes`, within moments too, in order of name."""
    found = {name for node in nodes for name in node.names if name.data.law}
    return sorted(found, key=lambda name: name.data.name)


def replaced(node: Node, old: Node, new: Node) -> Node:
    """`node` with `new` wherever `old` is written."""
    return rewrite(node, lambda part: new if part == old else part)


def free_indices(*nodes: Node) -> list[Node]:
    """The free indices of `nodes`, in alphabetical order."""
    found = {name for node in nodes for name in node.free if name.op == "index"}
    return sorted(found, key=lambda index: index.data)


def varying(node: Node) -> frozenset[Node]:
    """The random primitives on which `node` depends: not those that it only averages over."""
    return frozenset(name for name in node.free if name.op == "sym" and name.data.law)
