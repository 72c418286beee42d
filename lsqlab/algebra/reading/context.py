"""Turns syntax into the tree. Each rule of the grammar has a handler, registered with `reads`.

A bare I or 0 has no size of its own. Its handler raises `Unsized`, and the nearest sum, product or
equation that can tell the size from its other parts asks again, with that shape as `like`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from lsqlab.algebra import limits
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading.syntax import Syntax
from lsqlab.algebra.size import Shape, Size
from lsqlab.algebra.tree import Node, as_size

ANY = Shape(Size(-1), Size(-1))
"""The hint that no more hints will come."""

Handler = Callable[["Context", Syntax, Shape | None], Node]
_HANDLERS: dict[str, Handler] = {}
_STEPS = 20 * limits.LENGTH


class Unsized(Exception):
    """The size must come from elsewhere. It is `square` unless the expression is zero."""

    def __init__(self, square: bool = True) -> None:
        self.square = square


def reads(*types: str) -> Callable[[Handler], Handler]:
    """Register the handler of some types of syntax."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(types, handler))
        return handler

    return register


class Context:
    """What is known while one piece of `text` is read."""

    def __init__(self, text: str, notation: Notation, dialect: str = "plain") -> None:
        self.text, self.notation, self.dialect = text, notation, dialect
        self.entrywise = dialect != "plain"  # whether * and ^ act on each entry
        self.bound: dict[str, Node] = {}  # the indices of the enclosing sums
        self.axes: dict[Node, Size] = {}  # the side along which each index was seen to run
        self.traced: list[Node] = []  # the matrices whose trace was taken
        self.earlier: Node | None = None  # the expression before this one in a chain
        self.whole: Syntax | None = None
        self.fault: ShapeError | None = None
        self._known: dict[Syntax, Node] = {}
        self._depth = self._steps = 0

    def afresh(self) -> "Context":
        """A context for trying the same text in another way."""
        return Context(self.text, self.notation, self.dialect)

    def expression(self, syntax: Syntax, like: Shape | None = ANY) -> Node:
        """A whole expression. A clash of shapes is raised only once all of it has been read."""
        if self.fault:  # what was read past a clash holds stand-ins, and must clash again
            self._known.clear()
        self.whole, self.fault, self.traced = syntax, None, []
        try:
            node = self.node(syntax) if like is None else self.sized(syntax, like)
        except ShapeError as error:
            raise self.fault or error from None
        if self.fault:
            self.fault.read_as = latex(node)
            raise self.fault
        return limits.bounded(node)

    def node(self, syntax: Syntax, like: Shape | None = None) -> Node:
        """The tree of `syntax`. Without `like` this may raise `Unsized`."""
        if (known := self._known.get(syntax)) is not None:
            return known
        if syntax.type not in _HANDLERS:  # an operator where an operand was to be, as in d/d *
            raise ReadError(f"{self.quote(syntax)} was not expected here.", syntax.span)
        self._depth += 1
        self._steps += 1
        try:
            if self._depth > limits.DEPTH or self._steps > _STEPS:
                limits.within(_STEPS, limits.DEPTH, "operations inside one another", syntax.span)
            node = _HANDLERS[syntax.type](self, syntax, like)
        except ShapeError as error:
            error.span = error.span or syntax.span
            raise
        finally:
            self._depth -= 1
        if node.span is None and node.args:
            node.span = syntax.start, syntax.end  # it is new, so nothing else holds it
        else:
            node = node.placed((syntax.start, syntax.end))
        if like is None:
            self._known[syntax] = node
        return node

    def sized(self, syntax: Syntax, like: Shape = ANY) -> Node:
        """The tree of `syntax`, using `like` only if it has no size of its own."""
        try:
            return self.node(syntax)
        except Unsized:
            return self.node(syntax, like)

    def attempt(self, syntax: Syntax) -> Node | Unsized:
        """The tree of `syntax`, or the reason why it must wait."""
        try:
            return self.node(syntax)
        except Unsized as unsized:
            return unsized

    def size(self, syntax: Syntax) -> Size:
        """`syntax` as the length of a side."""
        size = as_size(self.sized(syntax))
        names = [self.notation.find(name) for name, _ in size.terms] if size else []
        if size is None or not all(names) or (not size.terms and size.constant < 1):
            raise ReadError(f"{self.quote(syntax)} is not a size, as n or p + 1 is.", syntax.span)
        largest = max(map(abs, [size.constant, *(multiple for _, multiple in size.terms)]))
        limits.within(largest, limits.COUNT, "on a size", syntax.span)
        return size

    def clash(self, message: str, span: tuple[int, int] | None, stand_in: Node) -> Node:
        """Note a clash of shapes and go on with `stand_in`, so that the reading can be shown."""
        self.fault = self.fault or ShapeError(message, span)
        return stand_in

    def checked(self, op: str, make: Callable[..., Node], *args: Node) -> Node:
        """``make(*args)``, or a noted clash whose message quotes the operand as it was typed."""
        try:
            return make(*args)
        except ShapeError as error:
            typed = self.quote_span(error.span) if error.span else "this"
            message = str(error).replace("but this is", f"but {typed} is")
            return self.clash(message, error.span, Node(op, args, args[0].shape))

    def quote(self, *syntax: Syntax) -> str:
        """The text of some syntax, for a message."""
        return self.quote_span((syntax[0].start, syntax[-1].end))

    def quote_span(self, span: tuple[int, int]) -> str:
        """The text at `span`, for a message."""
        typed = " ".join(self.text[span[0] : span[1]].split())
        return f"“{typed}”" if len(typed) <= 50 else f"“{typed[:24]}…{typed[-24:]}”"

    @contextmanager
    def binding(self, names: Sequence[tuple[str, Node]], entrywise: bool = False) -> Iterator[None]:
        """Read the inside of a sum."""
        outer = self.bound, self.entrywise
        self.bound, self.entrywise = self.bound | dict(names), self.entrywise or entrywise
        try:
            yield
        finally:
            self.bound, self.entrywise = outer


def described(node: Node) -> str:
    """The shape of `node`, for a message."""
    return "a scalar" if node.is_scalar else str(node.shape)
