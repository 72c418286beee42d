"""Distributions: what stands after a tilde."""

from collections.abc import Sequence

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError, ShapeError
from lsqlab.algebra.reading.context import Context, described
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import Syntax, outermost, parse, split
from lsqlab.algebra.size import SCALAR, Shape
from lsqlab.algebra.statement import Distribution
from lsqlab.algebra.tree import Node

FAMILIES = {"chi": "chi2", "chisq": "chi2", "t": "t", "T": "t", "F": "F"}
FAMILIES |= dict.fromkeys(["N", "MVN", "MN", "Normal", "normal", "Gaussian", "gaussian"], "N")
_EXAMPLES = "Write a distribution as N(mean, variance), χ²_r, t_r or F_{r,s}."

Tokens = Sequence[Syntax]


def law_parts(tokens: Tokens) -> tuple[Tokens, str, list[Tokens]] | None:
    """The tokens of a scale, the family, and the tokens of each parameter."""
    named = [
        at
        for at, t in outermost(tokens)
        if t.value in FAMILIES and t.type not in ("PRIME", "MEMBER")
    ]
    named = [at for at in named if not at or tokens[at - 1].type not in ("SUP", "SUB")]
    if not named and not (tokens and tokens[0].type == "OPEN"):
        return None
    start = named[0] if named else 0
    family, place, last = (
        FAMILIES[tokens[start].value] if named else "moments",
        start + bool(named),
        tokens[:0],
    )
    while place < len(tokens):
        mark = tokens[place]
        if mark.type not in ("SUB", "SUP", "OPEN"):
            return None
        first = place + (mark.type != "OPEN")
        place = after_atom(tokens, first)
        last = last if mark.type == "SUP" else tokens[first:place]
    while len(last) > 1 and last[0].type == "OPEN" and after_atom(last, 0) == len(last):
        last = last[1:-1]
    parameters = split(last, "COMMA")[0]
    if not last or len(parameters) != (1 if family in ("chi2", "t") else 2):
        return None
    return tokens[:start], family, parameters


def distribution(context: Context, tokens: Tokens, subject: Node) -> tuple[Node, Distribution]:
    """What is said to have a law, and that law. D ~ σ²χ² is read as D/σ² ~ χ²."""
    found = law_parts(tokens)
    span = (tokens[0].start, tokens[-1].end) if tokens else None
    if found is None:
        raise ReadError(_EXAMPLES, span)
    scale, family, parameters = found
    if scale and scale[-1].type == "OP":
        scale = scale[:-1]
    if scale:
        subject = build.div(subject, context.expression(parse(scale, context.text)))
    return subject, with_parameters(context, family, parameters, subject)


def with_parameters(
    context: Context, family: str, parameters: list[Tokens], subject: Node
) -> Distribution:
    """A law whose parameters have the shapes that `subject` needs."""
    rows = subject.shape.rows
    shapes = [subject.shape, Shape(rows, rows)] if family in ("N", "moments") else [SCALAR] * 2
    if subject.shape.cols != SCALAR.cols or (shapes[0] == SCALAR and not subject.is_scalar):
        raise ShapeError(f"what is {subject.shape} cannot have this distribution", subject.span)
    nodes = []
    for tokens, shape in zip(parameters, shapes, strict=False):
        nodes.append(node := context.expression(parse(tokens, context.text), shape))
        if node.shape != shape:
            wanted = "a scalar" if shape == SCALAR else shape
            typed = context.quote(*tokens)
            raise ShapeError(
                f"this parameter must be {wanted}, but {typed} is {described(node)}", node.span
            )
    return Distribution(family, tuple(nodes))
