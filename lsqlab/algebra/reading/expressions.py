"""Reads one expression, or the sides of one equation."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lsqlab.algebra.errors import ReadError, ShapeError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import RELATIONS, latex
from lsqlab.algebra.reading import functions  # noqa: F401  (it registers the handlers)
from lsqlab.algebra.reading.context import ANY, Context, Unsized, described
from lsqlab.algebra.reading.scanning import dialect, scan
from lsqlab.algebra.reading.sentences import stated
from lsqlab.algebra.reading.syntax import Syntax, parse, split
from lsqlab.algebra.tree import Node

_PUNCTUATION = ("STOP", "COMMA", "ROW", "ARROW")


def _scanned(text: str, notation: Notation) -> tuple[Context, list[Syntax]]:
    tokens = scan(text, notation)
    return Context(text, notation, dialect(text, notation)), tokens


def _sides(tokens: list[Syntax]) -> tuple[list[Sequence[Syntax]], list[Syntax]]:
    if not {"GAP", "AMP", "REL", *_PUNCTUATION}.intersection([token.type for token in tokens]):
        return [tokens], []
    tokens = [token for run in split(tokens, "AMP")[0] for token in run if token.type != "GAP"]
    while tokens and tokens[-1].type in _PUNCTUATION[:3]:
        tokens.pop()
    return split(tokens[bool(tokens) and tokens[0].type == "ARROW" :], "REL")


def prepared(text: str, notation: Notation) -> tuple[Context, Syntax]:
    """The syntax of an expression, which is the right side if there is an equals sign."""
    context, tokens = _scanned(text, notation)
    sides, relations = _sides(stated(context, tokens))
    for relation in relations:
        if relation.value not in ("=", ":="):
            raise ReadError(
                f"Type an expression, without {context.quote(relation)}.", relation.span
            )
    if relations and not sides[-1]:
        raise ReadError("Something is missing after the equals sign.", relations[-1].span)
    for token in (token for side in sides[:-1] for token in side if token.type == "BAD"):
        raise ReadError(token.value, token.span)
    if "@" in text or "%*%" in text:  # code has no products without a sign, so XtX is a variable
        for one, other in pairwise(sides[-1]):
            run = text[one.start : other.end]
            if one.type == "NAME" and other.type in ("NAME", "PRIME") and run.isalpha():
                raise UnknownName(
                    "This name is not defined. Code needs a sign in a product.",
                    (one.start, other.end),
                )
    return context, parse(sides[-1], text)


def working(text: str, notation: Notation) -> str:
    """The equations of an answer, each in its place, with the words round them blanked out."""
    context, tokens = _scanned(text, notation)
    kept = stated(context, tokens)
    sides, relations = _sides(kept)
    if relations and any(token.type == "WORD" for token in sides[0]):
        kept = kept[kept.index(relations[0]) :]
    start = 0 if kept[0] is tokens[0] else tokens[tokens.index(kept[0]) - 1].end
    end = len(text) if kept[-1] is tokens[-1] else tokens[tokens.index(kept[-1]) + 1].start
    return " " * start + re.sub(r"\A\s*[}$]+|\\text\w*\{\s*\Z|\s", _blank, text[start:end])


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def read_sides(text: str, notation: Notation) -> list[tuple[Node, str, Node]]:
    """Each link of ``a = b`` or ``a < b <= c``."""
    context, tokens = _scanned(text, notation)
    sides, relations = _sides(tokens)
    if not relations:
        raise ReadError("An equation or an inequality is needed here.")
    left, links = first_side(context, sides[0], sides[1]), []
    for relation, side in zip(relations, sides[1:], strict=True):
        right = context.expression(parse(side, text), left.shape)
        same_shape(left, relation.value, right)
        links.append((left, relation.value, left := right))
    return links


def first_side(context: Context, tokens: Sequence[Syntax], other: Sequence[Syntax]) -> Node:
    """The left side of an equation, which takes its size from the `other` if it has none."""
    side = parse(tokens, context.text)
    try:
        return context.expression(side, None)
    except Unsized:
        try:
            return context.expression(
                side, context.expression(parse(other, context.text), None).shape
            )
        except Unsized:
            return context.expression(side, ANY)


def same_shape(left: Node, relation: str, right: Node) -> None:
    """Refuse an equation or an inequality between different shapes."""
    if left.shape != right.shape:
        sides = f"the left side is {described(left)}, but the right side is {described(right)}"
        error = ShapeError(sides, right.span)
        error.read_as = f"{latex(left)} {RELATIONS.get(relation, relation)} {latex(right)}"
        raise error
