"""A failure written out as a counterexample that a reader can check."""

from fractions import Fraction

from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError, Undefined
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.refuting.functions import to_decimal
from lsqlab.algebra.refuting.question import Failure, Question
from lsqlab.algebra.refuting.scope import Scope, Work
from lsqlab.algebra.tree import MOMENTS, Node, free_indices, random_names, varying
from lsqlab.algebra.verdict import Counterexample, Shown

Rows = tuple[tuple[str, ...], ...]
_LONGEST_FRACTION = 48
_MOST_DEFINED = 3


def counterexample(question: Question, failure: Failure, notation: Notation) -> Counterexample:
    """The names that matter, in order of declaration, and the values of the two sides."""
    scope = Scope(failure.instance, Work(), bound=failure.scope.bound)
    order = {symbol: place for place, symbol in enumerate(notation.symbols.values())}
    names = _names(question)
    names.sort(key=lambda name: (order.get(name.data, len(order)), name.data.name))
    given = []
    for name in names + [index for index in free_indices(*question.sides) if index in scope.bound]:
        try:
            rows = written(scope.value(name))
        except AlgebraError:
            continue
        spellings = (name.data,) * 2 if name.op == "index" else (name.data.shown, name.data.latex)
        given.append(Shown(*spellings, rows))
    for name in _skewed(question):
        law = f"the law of {name.data.shown}", rf"\text{{the law of }} {name.data.latex}"
        given.append(Shown(*law, (("skewed",),)))
    left, right = _told_apart(*failure.sides)
    results = (
        Shown("left side", r"\text{left side}", left),
        Shown("right side", r"\text{right side}", right),
    )
    return Counterexample(tuple(given), results)


def written(value: Ball, digits: int = 6) -> Rows:
    """The entries as fractions if they are exact and short, and otherwise as decimals."""
    known = balls.snapped(value)
    return tuple(
        tuple(_fraction(x, digits) if known else decimal(x, value.error, digits) for x in row)
        for row in (known or value.matrix).rows
    )


def decimal(x: Fraction, error: float, digits: int) -> str:
    """`x` to so many significant digits, or 0 if that is within its error."""
    if Ball(balls.scalar(x).matrix, error).may_be_zero:
        return "0"
    return f"{to_decimal(x, digits):g}"


def _fraction(x: Fraction, digits: int) -> str:
    short = max(abs(x.numerator), x.denominator).bit_length() <= _LONGEST_FRACTION
    return str(x) if short else decimal(x, balls.EXACT, digits)


def _told_apart(a: Ball | Undefined, b: Ball | Undefined) -> tuple[Rows, Rows]:
    """Both values, with enough digits to show their difference if they have one."""
    digits = 6
    if isinstance(a, Ball) and isinstance(b, Ball) and not (gap := balls.minus(a, b)).may_be_zero:
        hidden = int(max(a.magnitude, b.magnitude) - gap.magnitude)
        digits = min(max(digits, hidden * 31 // 100 + 3), 1000)
    left, right = (written(s, digits) if isinstance(s, Ball) else (("undefined",),) for s in (a, b))
    return left, right


def _skewed(question: Question) -> list[Node]:
    """The random names that are not declared normal, if moments past the second are taken."""
    found = []
    for node in (node for node in question.parts if node.op in MOMENTS):
        factors = node.args * 2 if node.op == "Var" else node.args
        if sum(degree(factor, varying(factor)) or 0 for factor in factors) > 2:
            found += [name for name in random_names(node) if not name.data.law.normal]
    return list(dict.fromkeys(found))


def _names(question: Question) -> list[Node]:
    """The primitives, the sizes that they do not show, and a few defined names that were used."""
    primitives = [
        name
        for name in dict.fromkeys([*question.parts, *question.names])
        if name.op == "sym" and name in question.names
    ]
    evident = {size for name in primitives for side in name.shape for size, _ in side.terms}
    sizes = [build.sym(build.size_symbol(size)) for size in sorted(question.sizes - evident)]
    used = [node for side in question.sides for node in side.walk() if node not in question.sides]
    defined = [n for n in used if n.op == "sym" and n.meaning is not None and n.meaning.args]
    defined = [name for name in defined if name.free <= question.names]
    return list(dict.fromkeys(primitives + sizes + list(dict.fromkeys(defined))[:_MOST_DEFINED]))
