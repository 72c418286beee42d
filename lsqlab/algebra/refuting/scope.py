"""Where an expression is evaluated: the values of its names, and the work done so far."""

from collections.abc import Callable, Mapping
from weakref import WeakKeyDictionary

from lsqlab.algebra.errors import AlgebraError, LimitError
from lsqlab.algebra.refuting.balls import Accident, Ball
from lsqlab.algebra.size import Size
from lsqlab.algebra.tree import Node, Symbol

MAX_STEPS = 8_000_000
MAX_SIDE = 200
NODE_STEPS = 60
FIRST_BITS = 192

Rule = Callable[["Scope", Node], Ball]
RULES: dict[str, Rule] = {}


def rule(*ops: str) -> Callable[[Rule], Rule]:
    """Register a function as the way to evaluate these operations."""

    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, function))
        return function

    return register


class Work:
    """A count of steps, each about one multiplication of short numbers.

    `detail` is the most bits by which one term of a sum was smaller than another: a comparison
    must be that much more precise, or the small term could hide in the rounding of the large.
    """

    def __init__(self) -> None:
        self.steps = 0
        self.detail = 0.0

    def spend(self, count: int, length: int = 0) -> None:
        """Count operations on numbers of `length` bits, and refuse to go past the limit."""
        self.steps += count + count * length * length // 250_000
        if self.steps > MAX_STEPS:
            raise LimitError("this would take too much work to evaluate")


class Values:
    """A value for each size and primitive name. It remembers the values of defined names."""

    def __init__(self) -> None:
        self._named: WeakKeyDictionary[Symbol, dict[int, tuple[Ball, Work]]] = WeakKeyDictionary()

    def size(self, name: str) -> int:
        """The value of a size."""
        raise NotImplementedError

    def primitive(self, name: Node) -> Ball:
        """The value of a name that has no definition."""
        raise NotImplementedError

    def is_constrained(self, name: Node) -> bool:
        """Whether an assumed equation ties `name` to other names."""
        return False

    def count(self, side: Size) -> int:
        """How many rows or columns a side has."""
        count = side.constant + sum(multiple * self.size(name) for name, multiple in side.terms)
        if count < 1:
            raise Accident(f"a matrix cannot have a side of {side} = {count}")
        if count > MAX_SIDE:
            raise LimitError(f"a matrix may have at most {MAX_SIDE} rows and columns")
        return count

    def named(self, name: Node, bits: int) -> tuple[Ball, Work]:
        """The value of a name, and the work that it took when it was first asked for."""
        known = self._named.get(name.data)
        if known is None:
            known = self._named[name.data] = {}
        if bits not in known:
            scope = Scope(self, Work(), bits)
            value = self.primitive(name) if name.meaning is None else scope.value(name.meaning)
            known[bits] = value, scope.work
        return known[bits]


class Scope:
    """`values`, except where a sum, a moment or a derivative has `bound` a name to another.

    Scopes that come from one another share a memory, in which a result is filed under just those
    bound names on which it depends. So H is worked out once, however often y moves.
    """

    def __init__(
        self,
        values: Values,
        work: Work,
        bits: int = FIRST_BITS,
        bound: Mapping[Node, Ball] | None = None,
        memory: dict[object, Ball] | None = None,
    ) -> None:
        self.values, self.work, self.bits = values, work, bits
        self.bound = bound or {}
        self._memory = {} if memory is None else memory

    def where(self, bound: Mapping[Node, Ball]) -> "Scope":
        """This scope with some names bound to other values."""
        return Scope(self.values, self.work, self.bits, {**self.bound, **bound}, self._memory)

    def finer(self) -> "Scope":
        """This scope at twice the precision."""
        return Scope(self.values, self.work, 2 * self.bits, self.bound)

    def shape(self, node: Node) -> tuple[int, int]:
        """The numbers of rows and columns of `node`."""
        return self.values.count(node.shape.rows), self.values.count(node.shape.cols)

    def value(self, node: Node) -> Ball:
        """The value of `node`. An error points at the innermost part, as written, that has none."""
        moved = [pair for pair in self.bound.items() if pair[0] in node.free] if self.bound else ()
        key = (node, *moved) if moved else node
        found = self._memory.get(key)
        if found is None:
            try:
                found = self._work_out(node, bool(moved))
                self.work.spend(NODE_STEPS + len(found.matrix.numerators), found.length // 4)
            except AlgebraError as error:
                if error.span is None or node.op in ("sym", "call"):
                    error.span = node.span
                raise
            self._memory[key] = found
        return found

    def _work_out(self, node: Node, moved: bool) -> Ball:
        if node.op == "sym" and not moved:
            found, work = self.values.named(node, self.bits)
            self.work.spend(work.steps)
            self.work.detail = max(self.work.detail, work.detail)
            return found
        if node.meaning is not None:
            return self.value(node.meaning)
        return self.bound[node] if moved and not node.args else RULES[node.op](self, node)
