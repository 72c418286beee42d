"""The value of an expression, or the truth of a statement, at numbers that someone supplies."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from numbers import Number
from typing import Any

from lsqlab.algebra import build
from lsqlab.algebra.answers import as_notation
from lsqlab.algebra.errors import AlgebraError, Undecided, Undefined
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import DEFAULT, read, read_lines
from lsqlab.algebra.reading.definitions import new_symbol
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.comparison import RELATIONS, compared, precisely
from lsqlab.algebra.refuting.given import BadValues, Given, upright
from lsqlab.algebra.refuting.indices import cases
from lsqlab.algebra.refuting.instances import family_of
from lsqlab.algebra.refuting.scope import Scope, Work
from lsqlab.algebra.refuting.showing import decimal
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Node

DIGITS = 60
_BITS = 512
_read = lru_cache(maxsize=512)(read)
_read_lines = lru_cache(maxsize=512)(read_lines)


def evaluate(
    text: str, values: Mapping[str, Any] | None = None, notation: Notation | str = DEFAULT
) -> tuple[tuple[Fraction, ...], ...]:
    """The rows of the value of `text`: exact, or to 60 digits if it is irrational.

    Each of `values` is a number, a list, a list of rows, or text such as ``[1 2; 3 sqrt(2)]``.
    Their shapes fix the sizes. A name that the notation lacks is declared by its value.

    >>> evaluate("betahat", {"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 2, 4]})
    ((Fraction(5, 6),), (Fraction(3, 2),))
    """
    scope, notation = _scope(values or {}, as_notation(notation))
    value = precisely(scope, _read(text, notation), 4 * DIGITS)
    if known := balls.snapped(value):
        return known.rows
    return tuple(
        tuple(Fraction(decimal(x, value.error, DIGITS)) for x in row) for row in value.matrix.rows
    )


def holds(
    claim: str, values: Mapping[str, Any] | None = None, notation: Notation | str = DEFAULT
) -> bool:
    """Whether an equation or an inequality, or a chain of them, is true at `values`.

    >>> holds("0 < H_{ii} < 1", {"X": [[1, 0], [1, 1], [1, 2]]})
    True
    """
    scope, notation = _scope(values or {}, as_notation(notation))
    truths = []
    for line in _read_lines(tuple(claim.splitlines()), notation):
        if line.error:
            raise line.error.with_traceback(None)
        for link in (link for link in line.claims if link.relation not in ("none", ":=")):
            if link.relation not in RELATIONS or not isinstance(link.right, Node):
                raise Undecided("only equations and inequalities can be tried at given values")
            for case in cases(scope, [link.left, link.right], link.unequal):
                truths.append(compared(case, link.left, link.relation, link.right)[0])
    if not truths:
        raise Undecided("this claims nothing: an equation or an inequality is needed")
    return all(truths)


def fingerprint(text: str, notation: Notation | str = DEFAULT) -> str | None:
    """A short string that equivalent expressions share, or None if `text` cannot be read.

    It is for grouping answers, not for judging them: it is made from 60 digits at a few instances.

    >>> fingerprint("H'H y") == fingerprint("X betahat") != fingerprint("y")
    True
    """
    notation = as_notation(notation)
    try:
        node = read(text, notation)
    except AlgebraError:
        return None
    try:
        family = family_of(notation)
        instances = [*family.ordinary, *islice(family.deficient(), 1)]
        found = [_digits(Scope(instance, Work(), _BITS), node) for instance in instances]
    except AlgebraError:
        found = []
    essence = (str(node.shape), found) if any(found) else latex(node)
    return sha256(str(essence).encode()).hexdigest()[:16]


def _digits(scope: Scope, node: Node) -> list[Fraction]:
    try:
        values = [precisely(case, node, 4 * DIGITS) for case in cases(scope, [node], sample=True)]
    except Undefined:
        return []
    return [Fraction(decimal(x, v.error, DIGITS)) for v in values for x in v.matrix.entries]


def _scope(values: Mapping[str, Any], notation: Notation) -> tuple[Scope, Notation]:
    """Where to evaluate, and the notation with any new names declared."""
    given = {spelling: _value(spelling, value) for spelling, value in values.items()}
    names, notation = _declared(tuple((s, v.matrix.shape) for s, v in given.items()), notation)
    found: dict[Node, Ball] = {}
    for name, value in zip(names, given.values(), strict=True):
        if found.setdefault(name, value) != value:
            raise BadValues(f"{name.data.shown} is given two different values")
    return Scope(Given(found, notation), Work(), _BITS), notation


@lru_cache(maxsize=256)
def _declared(
    shapes: tuple[tuple[str, tuple[int, int]], ...], notation: Notation
) -> tuple[tuple[Node, ...], Notation]:
    """The name for each spelling. A new name's side is that of the first old one just as long."""
    old = {spelling: _name(spelling, notation) for spelling, _ in shapes}
    sides = {1: ONE}
    for spelling, shape in shapes:
        if name := old[spelling]:
            for count, side in zip(upright(name, shape), name.shape, strict=True):
                sides.setdefault(count, side)
    new = {
        spelling: new_symbol(spelling, Shape(*(sides.get(count, Size(count)) for count in shape)))
        for spelling, shape in shapes
        if old[spelling] is None
    }
    names = tuple(name or build.sym(new[spelling]) for spelling, name in old.items())
    return names, replace(notation, symbols={**notation.symbols, **new}) if new else notation


def _name(spelling: str, notation: Notation) -> Node | None:
    if symbol := notation.find(spelling):
        return build.sym(symbol)
    try:
        node = read(spelling, notation)
    except AlgebraError:
        return None
    return node if node.op == "sym" else None


def _value(spelling: str, value: Any) -> Ball:
    """A float means the decimal that it prints as, so 0.1 is a tenth."""
    try:
        if isinstance(value, str):
            scope = Scope(Given({}, DEFAULT), Work(), _BITS)
            return precisely(scope, _read(value, DEFAULT), 4 * DIGITS)
        if isinstance(value, Number):
            return balls.scalar(
                value if isinstance(value, int | Fraction) else Fraction(str(value))
            )
        rows = [[x] if isinstance(x, str) or not isinstance(x, Iterable) else x for x in value]
        return balls.block([[_value(spelling, x) for x in row] for row in rows])
    except (TypeError, ValueError, IndexError):
        raise BadValues(f"{spelling} needs a number, a list, or rows of equal length") from None
