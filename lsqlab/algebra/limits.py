"""The stated limits on what is read. Anything past one is refused at once, with `LimitError`."""

from lsqlab.algebra.errors import LimitError
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Span

LENGTH = 4000
"""Characters in one expression, statement or declaration."""

LINES = 400
"""Lines in a derivation or a notation."""

TOTAL = 40_000
"""Characters in a derivation."""

DEFINITIONS = 100
"""New names in a derivation."""

NESTING = 30
"""Brackets inside one another."""

DEPTH = 80
"""Operations inside one another, once definitions are opened."""

DIGITS = 60
"""Digits in a number."""

EXPONENT = 1000
"""The size of a numerical power, counting a power of a power as their product."""

COUNT = 1000
"""A size or a limit of a sum that is written as a number."""

WEIGHT = 5000
"""Names, numbers and operations in an expression, once definitions are opened."""


def within(amount: float, limit: int, what: str, span: Span | None = None) -> None:
    """Refuse an `amount` of `what` that is past its limit."""
    if amount > limit:
        raise LimitError(f"This is past the limit of {limit:,} {what}.", span)


def bounded(node: Node) -> Node:
    """`node`, if it is small enough when its definitions are opened."""
    within(node.weight, WEIGHT, "symbols, once definitions are written out", node.span)
    within(_depth(node), DEPTH, "operations inside one another", node.span)
    if "pow" in node.ops or "epow" in node.ops:
        _degree(node)
    return node


def magnitude(node: Node) -> float:
    """Roughly how large a scalar is, if every name in it is 1."""
    if node.meaning is not None:
        return magnitude(node.meaning)
    if node.op == "num":
        return float(min(node.data, 10**DIGITS))
    parts = [magnitude(arg) for arg in node.args]
    if node.op == "mul":
        size = 1.0
        for part in parts:
            size = min(size * part, 10.0**DIGITS)
        return size
    if node.op in ("div", "inv"):
        return min((parts[0] if node.op == "div" else 1) / (parts[-1] or 1), 10.0**DIGITS)
    if node.op in ("pow", "exp") and node.args[-1].op != "neg":
        base = parts[0] if node.op == "pow" else 3.0
        return 10.0**DIGITS if base > 1 and parts[-1] > 5 * DIGITS else _raised(base, parts[-1])
    return sum(parts) if node.op in ("add", "neg") else 1.0


def _raised(base: float, exponent: float) -> float:
    try:
        return float(min(base**exponent, 10.0**DIGITS))
    except OverflowError:
        return 10.0**DIGITS


def _depth(node: Node) -> int:
    below = node.args if node.meaning is None else (node.meaning,)
    return 1 + max(map(_depth, below)) if below else 1


def _degree(node: Node) -> float:
    """The highest power to which anything in `node` is raised."""
    below = node.args if node.meaning is None else (node.meaning,)
    degrees = [_degree(part) for part in below]
    if node.op not in ("pow", "epow"):
        return max(degrees, default=1.0)
    degree = degrees[0] * max(1.0, magnitude(node.args[1]))
    within(degree, EXPONENT, "on the size of a power", node.span)
    return degree
