"""Sums of terms, and indexed sums and products with their limits written or left out."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.names import GREEK, unused_letter
from lsqlab.algebra.reading.atoms import length, unknown
from lsqlab.algebra.reading.context import ANY, Context, Unsized, described, reads
from lsqlab.algebra.reading.syntax import Syntax, bare, branch, cells, factors_of, product
from lsqlab.algebra.reading.vocabulary import vocabulary
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Node, as_size, replaced, rewrite, substitute, units_of

_RANGE = "Write the range of a sum as in \\sum_{i=1}^n."
_LETTERS = {"Sigma": "Sigma", "Σ": "Sigma", "Pi": "Pi", "Π": "Pi"}


@reads("sum")
def _sum(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    terms, minuses, count = [], [], 0
    for item in syntax.children:
        if item.type == "SIGN":
            count += item.value == "-"
            limits.within(count, limits.NESTING, "signs in a row", item.span)
        else:
            terms.append(item)
            minuses.append(count)
            count = 0
    tried = [None if term.type == "DOTS" else context.attempt(term) for term in terms]
    shapes = [node.shape for node in tried if isinstance(node, Node)]
    if not shapes and like is None:
        raise Unsized(any(isinstance(why, Unsized) and why.square for why in tried))
    hint = next((shape for shape in shapes if shape != SCALAR), shapes[0] if shapes else like)
    nodes: list[Node | None] = []
    for term, node, count in zip(terms, tried, minuses, strict=True):
        signed = context.node(term, hint) if isinstance(node, Unsized) else node
        for _ in range(count if signed else 0):
            signed = signed and Node("neg", (signed,), signed.shape, None, term.span)
        nodes.append(signed)
    return _added(context, _without_dots(context, nodes, syntax))


def _added(context: Context, terms: list[Node]) -> Node:
    first = next((term for term in terms if not term.is_scalar), terms[0])
    if context.entrywise:
        terms = [spread(term, first.shape) for term in terms]
    elif first.shape.cols == ONE and not first.is_scalar:
        terms = [_times_ones(term, first.shape.rows) for term in terms]
    for term in terms:
        if term.shape != terms[0].shape:
            a, b = (
                f"{context.quote_span(t.span or (0, 0))} is {described(t)}"
                for t in (terms[0], term)
            )
            message = f"{a} and {b}, so they cannot be added"
            if re.match(r"\)[-−]1", context.text[max((term.span or (0,))[0] - 2, 0) :]):
                message += "; an inverse is written ^-1"
            return context.clash(message, term.span, Node("add", tuple(terms), first.shape))
    return build.add(*terms)


def _times_ones(term: Node, rows: Size) -> Node:
    """Among columns, the 1 of ``ybar 1`` is the vector of ones."""
    if term.op == "neg":
        return build.neg(_times_ones(term.args[0], rows)).placed(term.span)
    if term.is_scalar and term.op == "mul" and term.args[-1] == build.num(1):
        return build.mul(*term.args[:-1], build.ones(rows)).placed(term.span)
    return term


def spread(a: Node, shape: Shape) -> Node:
    """A scalar repeated to fill `shape`, as NumPy and R do. Anything else is left alone."""
    if not a.is_scalar or shape == SCALAR:
        return a
    if a.op == "neg":
        return build.neg(spread(a.args[0], shape))
    column, row = build.ones(shape.rows), build.transpose(build.ones(shape.cols))
    factors = [side for side in (column, row) if not side.is_scalar]
    return build.mul(*([] if a == build.num(1) else [a]), *factors).placed(a.span)


def _without_dots(context: Context, terms: list[Node | None], syntax: Syntax) -> list[Node]:
    """Turn a₁ + … + aₙ into an indexed sum."""
    done: list[Node] = []
    for place, term in enumerate(terms):
        if term is None:
            continue
        if place and terms[place - 1] is None and done:
            taken = {str(n.data) for side in (term, done[-1]) for n in side.walk() if not n.args}
            counter = build.index(unused_letter({*taken, *context.notation.symbols}))
            ends: set[tuple[Node, Node]] = set()
            body = _common(done.pop(), term, counter, ends)
            if len(ends) != 1 or not all(as_size(end) for pair in ends for end in pair):
                raise ReadError(
                    "The terms either side of the dots must differ in one index.", term.span
                )
            inner = body.args[0] if body.op == "neg" else body
            whole = _indexed("sum", counter, *ends.pop(), inner)
            term = (whole if inner is body else build.neg(whole)).placed(term.span)
        done.append(term)
    if terms[0] is None or terms[-1] is None:
        raise ReadError("Write a term on each side of the dots.", syntax.span)
    return done


def _common(first: Node, last: Node, counter: Node, ends: set[tuple[Node, Node]]) -> Node:
    """The pattern of two terms, with `counter` wherever they differ."""
    if first == last:
        return first
    if first.args and (first.op, first.data, len(first.args)) == (
        last.op,
        last.data,
        len(last.args),
    ):
        pairs = zip(first.args, last.args, strict=True)
        return first.over(tuple(_common(a, b, counter, ends) for a, b in pairs))
    ends.add((first, last))
    return counter


@reads("series")
def _series(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    """Σ or Π with its scripts, and then its body."""
    operator, body = syntax.children
    below = above = None
    while operator.type in ("power", "subscript"):
        script = operator.children[2:]
        if above if operator.type == "power" else below:
            raise ReadError(_RANGE, operator.span)
        limit = script[0] if len(script) == 1 else branch("sum", script)
        below, above = (below, limit) if operator.type == "power" else (limit, above)
        operator = operator.children[0]
    if operator.type != "FUNC":
        raise ReadError("Only limits can be attached to a sum.", syntax.children[0].span)
    letter = _LETTERS.get(context.text[operator.start : operator.end].lstrip("\\"))
    if letter and not below and not index_letters(context, body):  # as in XᵀΣ⁻¹X
        with context.binding([], entrywise=True):
            if above or ONE not in context.sized(body).shape:
                raise unknown(context, letter, operator)
    items, separators = cells(bare(below)) if below else ([], [])
    return series(context, operator.value, body, items, separators, above, like)


def series(
    context: Context,
    op: str,
    body: Syntax,
    items: Sequence[Syntax],
    separators: Sequence[str],
    high: Syntax | None,
    like: Shape | None,
) -> Node:
    """The sum of `body` over a range, such as ``i = 1``, ``i``, ``i, j`` or ``j != i``."""
    items, low, above = list(items), None, high
    if separators == ["<=", "<="] and len(items) == 3:
        low, items, high = items[0], items[1:2], items[2]
    elif separators[:1] == ["!="] and len(items) == 2:
        whole = series(context, op, body, items[:1], [], high, like)
        left_out = substitute(whole.args[3], {whole.args[0]: position(context, items[1])})
        return (build.sub if op == "sum" else build.div)(whole, left_out)
    elif list(separators) == ["<="] and len(items) == 2:
        items, high = items[:1], items[1]
    elif set(separators) - {",", "=", "in", "to", ":"}:
        raise ReadError(_RANGE, body.span)
    elif len(items) > 1 and set(separators) != {","}:
        split = next((at for at, s in enumerate(separators) if s in ("=", "in")), 0) + 1
        items, (low, high) = items[:split], _range(items[split:], high, body)
    elif len(items) == 1 and items[0].type == "NUMBER":
        low, items = items[0], []
    if above and high is not above:
        raise ReadError(f"There are two upper limits. {_RANGE}", above.span)
    letters = [letter for item in items for letter in factors_of(item)]
    if any(letter.type != "NAME" for letter in letters):
        raise ReadError(_RANGE, letters[0].span)
    names = [letter.value for letter in letters] or _likely_index(context, body)
    ends = [position(context, end, index=False) if end else None for end in (low, high)]
    if not names:
        with context.binding([], entrywise=True):
            return _total(context, op, context.sized(body), ends, body)
    counters = [_counter(context, name) for name in names]
    with context.binding(list(zip(names, counters, strict=True))):
        node = context.node(body, like)
    for counter in reversed(counters):
        first, last = ends if all(ends) else _whole_side(context, counter, node, ends, body)
        assert first and last
        node = _indexed(op, counter, first, last, node)
    return node


def _range(ends: list[Syntax], high: Syntax | None, body: Syntax) -> tuple[Syntax, Syntax | None]:
    """The two ends of ``1``, ``1..n``, ``1, ..., n``, ``1:n`` or ``range(n)``."""
    if not ends:
        raise ReadError("The sum's range is missing.", body.span)
    a_set = len(ends) == 1 and ends[0].type == "group" and ends[0].children[0].value == "{"
    ends = cells(ends[0])[0] or ends if len(ends) == 1 else ends
    if len(ends) > 2 or (a_set and len(ends) == 2):
        listed = [end.value for end in (ends[:-2] if ends[-2].type == "DOTS" else ends)]
        if not all(a.isdigit() and b == str(int(a) + 1) for a, b in pairwise(listed)):
            raise ReadError(f"The index must go up in steps of 1. {_RANGE}", ends[1].span)
    first = factors_of(ends[0])
    if first[0].matches("FUNC", "range") and len(first) == 2 and (stops := cells(first[1])[0]):
        one = [stops[-1].standing("SIGN", "-"), stops[-1].standing("NUMBER", "1")]
        start = stops[0] if len(stops) > 1 else stops[0].standing("NUMBER", "0")
        if len(stops) < 3:
            return start, branch("sum", [stops[-1], *one])
    terms = list(ends[0].children) if ends[0].type == "sum" else [ends[0]]
    start_items = factors_of(terms[0])
    if len(ends) == 1 and len(start_items) > 2 and start_items[1].type == "DOTS":
        last = [product(start_items[2:]), *terms[1:]]
        return start_items[0], branch("sum", last) if len(last) > 1 else last[0]
    return ends[0], ends[-1] if len(ends) > 1 else high


def _counter(context: Context, name: str) -> Node:
    """The index for a letter. One that is also a size is renamed, to keep the two apart."""
    symbol = context.notation.find(name)
    return build.index(f"#{name}" if symbol and "size" in symbol.traits else name)


def index_letters(context: Context, syntax: Syntax) -> Counter[str]:
    """How often each letter that can be an index is used in the subscripts of `syntax`."""
    words = vocabulary(context.notation)
    scripts = (s for s in syntax.walk() if s.type in ("subscript", "index"))
    sized = ("I", "1", "0")
    tokens = (t for s in scripts if s.children[0].value not in sized for t in s.children[-1].walk())
    counts = Counter(t.value for t in tokens if t.type == "NAME" and words.is_index(t.value))
    for inner in syntax.walk():
        if inner.type == "subscript" and inner.children[0].matches("FUNC", "sum", "prod"):
            own = cells(inner.children[-1])[0][:1]
            for token in (token for item in own for token in item.walk()):
                counts.pop(token.value, None)
    return counts


def _likely_index(context: Context, body: Syntax) -> list[str]:
    """The index of a sum that names none: the one most used, and the earlier letter of two."""
    counts = index_letters(context, body)
    ranked = sorted(counts, key=lambda name: (name in context.bound, -counts[name], name))
    return ranked[:1]


def _total(context: Context, op: str, a: Node, ends: list[Node | None], body: Syntax) -> Node:
    """A sum with no index, which can only be over every entry."""
    for end, whole in zip(ends, (ONE, length(a)), strict=True):
        if end and (a.is_scalar or ONE not in a.shape or as_size(end) != whole):
            raise ReadError(f"These limits need an index. {_RANGE}", end.span)
    if op == "prod" and not a.is_scalar and a.shape.cols == ONE:
        return build.apply("det", build.diag(a))
    if op == "prod" or (a.is_scalar and context.dialect == "plain" and body.type != "group"):
        raise ReadError("Say what this runs over, as in \\sum_{i=1}^n.", body.span)
    return build.apply("total", a)


def _whole_side(
    context: Context, counter: Node, body: Node, ends: list[Node | None], at: Syntax
) -> list[Node]:
    """The limits that were left out, from the side along which the index runs."""
    units = {(u.shape.rows, u.data) for u in units_of(counter, body) if u.args[0] == counter}
    if not units and (side := context.axes.get(counter) or usual_side(context, counter)):
        units = {(side, context.notation.origin(side))}
    if len(units) != 1:
        raise ReadError(f"Give the limits of the sum over {counter.data}.", at.span)
    side, origin = units.pop()
    return [ends[0] or build.num(origin), ends[1] or build.size(side.plus(Size(origin - 1)))]


def usual_side(context: Context, index: Node) -> Size | None:
    """By custom i runs over the rows of X, and j, k and l over its columns."""
    design = context.notation.find("X")
    if design is None or index.op != "index" or index.data not in ("i", "j", "k", "l"):
        return None
    return design.shape.rows if index.data == "i" else design.shape.cols


def _indexed(op: str, counter: Node, low: Node, high: Node, body: Node) -> Node:
    for end in (low, high):
        limits.within(limits.magnitude(end), limits.COUNT, "on the range of a sum", end.span)
    sides = {(u.shape.rows, u.data, u.args[0]) for u in units_of(counter, body)}
    if low == build.num(1) and sides == {(side := as_size(high), 0, counter)} and side:
        hidden = rewrite(
            body, lambda n: n.over((low,)) if n.op == "unit" and counter in n.args else n
        )
        if counter not in hidden.free:  # from 1 to k is the whole side, counted in the other way
            low, high = build.num(0), build.size(side.plus(ONE, -1))
    return build.series(op, counter, low, high, body)


def recounted(node: Node) -> Node:
    """A sum over ``a[i + 1]`` as one over ``a[i]``: code need not count as the notation does."""
    if node.op not in ("sum", "prod"):
        return node
    counter, low, high, body = node.args
    ends = [as_size(end) for end in (low, high) if all(n.op != "index" for n in end.free)]
    for step in (1, -1) if len(ends) == 2 and all(ends) else ():
        moved = replaced(body, build.add(counter, build.num(step)), spare := build.index("#moved"))
        if moved != body and counter not in moved.free:
            low, high = (build.size(end.plus(Size(step))) for end in ends if end)
            return node.over((counter, low, high, replaced(moved, spare, counter)))
    return node


def position(context: Context, syntax: Syntax, index: bool = True) -> Node:
    """A subscript or a limit, in which a letter that is not declared is an index."""
    words = vocabulary(context.notation)
    letters = [t.value for t in syntax.walk() if t.type == "NAME" and t.value not in context.bound]
    free = [name for name in letters if words.is_index(name) and name not in context.notation]
    if index and syntax.type == "NAME" and letters and _can_be_index(context, letters[0]):
        free = letters
    with context.binding([(name, build.index(name)) for name in free]):
        return context.sized(syntax, ANY)


def _can_be_index(context: Context, name: str) -> bool:
    """Whether a lone subscript is an index. So k is, although it is also short for p + 1."""
    symbol = context.notation.find(name)
    if symbol is None:
        return len(name) == 1 and name.islower() and name not in GREEK
    return name == "k" and "size" not in symbol.traits
