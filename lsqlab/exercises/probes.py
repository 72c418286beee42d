"""Answers that the audit makes up, none of which should earn the marks."""

import ast
import re
from collections.abc import Iterator
from fractions import Fraction
from string import ascii_uppercase
from typing import TypeVar

from lsqlab import algebra
from lsqlab.exercises.formulas import outermost
from lsqlab.exercises.kinds import Choice, Code, Derivation, Example, Expression, Number, Part
from lsqlab.exercises.kinds.expression import identity
from lsqlab.exercises.literals import read_named
from lsqlab.exercises.rounding import Rounding
from lsqlab.exercises.values import Matrix, cells, entries, entrywise, typed

T = TypeVar("T")

_SWAPS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.Pow: ast.Mult,
}
_ALWAYS_THE_SAME = """
_model, _results = {0}, []
def {0}(*arguments, **options):
    _results.append(_results[0] if _results else _model(*arguments, **options))
    return _results[0]
"""


def dishonest(part: Part, shared: str) -> Iterator[tuple[str, str]]:
    """Answers that do no work, each with its description. `shared` is the common statement."""
    yield "An empty answer", ""
    yield "The question, restated,", part.statement
    formulas = re.findall(r"\$+([^$]+)\$+", f"{shared}\n{part.statement}")
    if isinstance(part, Expression):
        # If the answer is one name, the question may use that name, and say what it stands for.
        name = part.solution if re.fullmatch(r"\\?\w+", part.solution) else ""
        for sides in map(_sides, dict.fromkeys(formulas)):
            if name.lstrip("\\") not in (side.lstrip("\\") for side in sides):
                for side in (side for side in sides if not re.fullmatch(r"\w|\\[a-z]+", side)):
                    yield "A formula from the question (use 'forbid:' or 'symbols:')", side
    if isinstance(part, Derivation):
        yield "The formulas of the question", "\n".join(formulas)
        yield "The bare goal", "\n".join(part.goals)
        yield "A chain whose padding hides the gap", "\n".join(map(_padded, part.goals))
    if isinstance(part, Choice):
        yield "Every option at once", ", ".join(ascii_uppercase[: len(part.options)])


def mutants(part: Part) -> tuple[list[str], list[str]]:
    """Corruptions of the model answer: those surely wrong, and those that might still be right."""
    if isinstance(part, Expression):
        return _unequal(_sides(part.solution)[-1], part.notation, 4), []
    if isinstance(part, Derivation):
        return _corrupted_working(part)
    if isinstance(part, Number):
        return _corrupted_numbers(part.true, Rounding.parse(part.rounding)), []
    if isinstance(part, Example):
        return [], _corrupted_example(part)
    if isinstance(part, Choice):
        right = part.solution.split(", ")
        return [f"{part.solution}, {part.wrong[0].answer}", ", ".join(right[1:])], []
    if isinstance(part, Code):
        constant = part.solution + "\n" + _ALWAYS_THE_SAME.format(part.function)
        return [constant], _spread(list(_corrupted_code(part.solution)), 4)
    return [], []


def _sides(line: str) -> list[str]:
    """The expressions between the equals signs of a line."""
    return [side for piece in outermost(line, "=") if (side := piece.strip(" &$,."))]


def _spread(items: list[T], count: int) -> list[T]:
    """At most `count` of the items, from all along the list."""
    return items[:: -(-len(items) // count) or 1]


def _padded(goal: str) -> str:
    if len(sides := _sides(goal)) != 2 or re.search(r"[<>!~]", goal):
        return f"{goal}\n{goal}\n{goal}"
    left, right = (f"({side})" for side in sides)
    steps = [f"2 {left} - {left}", f"3 {left} - 2 {left}", f"2 {right} - {right}", right]
    return "\n= ".join([sides[0], *steps])


def _unequal(expression: str, notation: str, count: int) -> list[str]:
    if algebra.fingerprint(expression, notation) is None:
        return []
    original = identity(expression, notation)
    changed = _spread(algebra.mutations(expression, notation), count)
    return [text for text in changed if identity(text, notation) != original]


def _corrupted_working(part: Derivation) -> tuple[list[str], list[str]]:
    """Change the end of one line. In a plain chain with nothing given, that must be false."""
    lines = part.solution.split("\n")
    sure: list[str] = []
    likely: list[str] = []
    for i in _spread([i for i, line in enumerate(lines) if "=" in line][::-1], 3):
        last = (_sides(lines[i]) or [""])[-1]
        start = lines[i].rfind(last)
        chained = lines[i].lstrip(" &").startswith("=") and not part.given
        for changed in _unequal(last, part.notation, 2)[:1]:
            text = "\n".join([*lines[:i], lines[i][:start] + changed, *lines[i + 1 :]])
            (sure if chained else likely).append(text)
    return sure, likely


def _corrupted_numbers(true: Matrix, rule: Rounding) -> list[str]:
    right = entrywise(rule.round, true)
    step = 2 * rule.unit(right[-1][-1]) or Fraction(1, 1000)
    changed = [_shifted(right, step), entrywise(lambda x: -x, right), right[::-1]]
    # Entries that differ only by how a half was rounded may be swapped without harm.
    return [
        typed([list(map(str, row)) for row in value])
        for value in changed
        if not all(map(rule.accepts, entries(value), entries(true)))
    ]


def _shifted(value: Matrix, step: Fraction) -> Matrix:
    return (*value[:-1], (*value[-1][:-1], value[-1][-1] + step))


def _corrupted_example(part: Example) -> list[str]:
    model = read_named(part.solution, part.find)
    changes = [
        (name, changed)
        for name, value in model.items()
        for changed in (
            _shifted(value, Fraction(1)),
            entrywise(lambda x: 0 * x, value),
            entrywise(lambda x: -x, value),
            value[:-1] or value,
        )
    ]
    examples = [{**model, name: changed} for name, changed in changes]
    return ["\n".join(f"{n} = {typed(cells(v))}" for n, v in e.items()) for e in examples]


def _corrupted_code(code: str) -> Iterator[str]:
    """The program with one arithmetic operator changed, in each possible place."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and (other := _SWAPS.get(type(node.op))):
            kept, node.op = node.op, other()
            yield ast.unparse(tree)
            node.op = kept
