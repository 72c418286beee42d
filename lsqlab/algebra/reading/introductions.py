"""How a derivation brings in names of its own: by defining them, or as "any vector v"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lsqlab.algebra.errors import AlgebraError, ReadError, ShapeError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.clauses import Clause
from lsqlab.algebra.reading.context import Context
from lsqlab.algebra.reading.definitions import Head, head_of, likely_shapes, new_symbol
from lsqlab.algebra.reading.notations import DEFAULT
from lsqlab.algebra.reading.syntax import Syntax, parse, split
from lsqlab.algebra.size import SCALAR, Shape

_ANY_VECTOR = re.compile(r"\b(?:any|all|every|each|arbitrary)(?: [a-z]+){0,3}$")
_BE_VECTOR = re.compile(r"be (?:[a-z]+ ){1,4}vector\b")


def new_name(
    context: Context, clause: Clause, tokens: Sequence[Syntax], relation: Syntax
) -> Head | None:
    """The name that is being defined, if `tokens` are one and not the start of a claim."""
    head = head_of(tokens, context.text) if relation.value in ("=", ":=", "=:") else None
    if head is None or head.name in ("I", "1") or (head.name[:2] == "M_" and head.arguments):
        return None
    notation = context.notation
    explicit = relation.value != "=" or clause.opener in ("let", "define")
    old = notation.find(head.name)
    if old is not None and not head.arguments:
        known = old.definition or old.law or old.traits & {"unknown", "size"}
        meant = explicit or (clause.opener and _is_spare(notation, old.name))
        return head if meant and not known and not _is_modelled(notation, old.name) else None
    if head.arguments and tokens[0].type == "FUNC" and not explicit:
        rest = context.text[relation.end : clause.end]
        if not all(name in rest for name in head.arguments):
            return None  # E(u) = 0 is about some u, and does not define E
    if head.name == "sigma_2" and not head.arguments:  # sigma2 is σ² only until it is defined
        return head
    try:
        node = context.afresh().expression(parse(tokens, context.text))
    except UnknownName:
        letters = set(head.name) if len(head.name) == 2 and head.name.isalpha() else set()
        product = len(letters) == 2 and any(letter in notation for letter in letters)  # as in AY
        return head if explicit or not (product or (old and old.definition is None)) else None
    except ShapeError:
        return head if explicit or (old and old.definition and head.arguments) else None
    except ReadError:
        return head if explicit or not head.arguments else None
    scaled = old and old.definition and node.op == "mul" and node.args[0].is_scalar
    return head if scaled and "beta" in head.arguments and "T" in node.args[0].ops else None


def reading_order(context: Context, found: list[Clause]) -> list[int]:
    """The places of the clauses. Those after "where" come first, each after the names it uses."""
    names = {}
    for place, clause in enumerate(found):
        if clause.opener in ("where", "with") and not clause.leads:
            sides, relations = split(clause.tokens, "REL")
            if sides[0] and relations and new_name(context, clause, sides[0], relations[0]):
                names[place] = context.text[clause.start : sides[0][-1].end]
            elif clause.before.endswith(clause.opener):
                names[place] = ""

    def turn(place: int) -> int:
        if place not in names:
            return 2
        typed = context.text[found[place].start : found[place].end]
        return any(name and name in typed for at, name in names.items() if at != place)

    return sorted(range(len(found)), key=turn)


def _is_spare(notation: Notation, name: str) -> bool:
    """Whether a name is one of the default ones on which nothing here depends, as c often is."""
    uses = [symbol.definition for symbol in notation.symbols.values() if symbol.definition]
    uses += [side for equation in notation.constraints for side in equation]
    return name in DEFAULT and not any(n.data.name == name for use in uses for n in use.names)


def _is_modelled(notation: Notation, name: str) -> bool:
    """Whether a primitive is part of the model, so that a second meaning would confuse."""
    laws = (symbol.law for symbol in notation.symbols.values() if symbol.law)
    return any(n.data.name == name for law in laws for n in law.mean.names | law.variance.names)


def arbitrary_vectors(context: Context, found: list[Clause], waiting: set[str]) -> Notation:
    """The notation with each "any vector v" or "v ∈ ℝᵏ" in it, as soon as its length is clear.

    Letters whose length is not clear yet are kept in `waiting`, for later lines.
    """
    notation = context.notation
    for clause in found:
        first, rest = clause.tokens[0], clause.tokens[1:]
        letter = first.type == "NAME" and len(first.value) == 1 and first.value in "abduvwz"
        alone = not rest or (rest[0].type == "REL" and rest[0].value in ("in", "!="))
        if letter and alone and first.value not in notation:
            member = bool(rest) and rest[0].value == "in" and any(t.type == "SUP" for t in rest)
            if member or _ANY_VECTOR.search(clause.before) or _BE_VECTOR.match(clause.after):
                waiting.add(first.value)
    sides = [
        side for clause in found if clause.relations for side in split(clause.tokens, "REL")[0]
    ]
    for name in sorted(waiting):
        uses = [side for side in sides if len(side) > 1 and any(t.value == name for t in side)]
        for shape in likely_shapes(notation) if uses else ():
            if shape != SCALAR and _all_read(context, trial := _with(notation, name, shape), uses):
                notation = trial
                waiting.remove(name)
                break
    return notation


def _with(notation: Notation, name: str, shape: Shape) -> Notation:
    return replace(notation, symbols={**notation.symbols, name: new_symbol(name, shape)})


def _all_read(context: Context, notation: Notation, sides: list[Sequence[Syntax]]) -> bool:
    try:
        for side in sides:
            Context(context.text, notation, context.dialect).expression(parse(side, context.text))
    except AlgebraError:
        return False
    return True
