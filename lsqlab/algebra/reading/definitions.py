"""New names: what can stand on the left of a definition, and the symbol that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import AlgebraError, ReadError
from lsqlab.algebra.names import latex_name, parts, shown_name
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.atoms import named
from lsqlab.algebra.reading.context import ANY, Context
from lsqlab.algebra.reading.scanning import after_atom, spelling
from lsqlab.algebra.reading.syntax import Syntax, split
from lsqlab.algebra.reading.vocabulary import INDEX_LETTERS
from lsqlab.algebra.size import ONE, SCALAR, Shape
from lsqlab.algebra.tree import Law, Node, Symbol, replaced, substitute


@dataclass(frozen=True)
class Head:
    """A name as it is introduced, with the `arguments` of a function such as ℓ(β, σ²)."""

    name: str
    arguments: tuple[str, ...] = ()

    @property
    def indices(self) -> str:
        """The subscripts that are parameters, as i is in h_i and in β̂₍ᵢ₎."""
        letters = parts(self.name)[2].strip("()")
        distinct = len(set(letters)) == len(letters) <= 2
        return letters if distinct and set(letters) <= set(INDEX_LETTERS) else ""

    @property
    def pattern(self) -> str:
        """The alias under which uses with other parameters find this name, if it has any."""
        if self.arguments:
            return f"{self.name}()"
        stem, _, below = self.name.partition("_")
        return (
            f"{stem}_{below.replace(self.indices, '#' * len(self.indices))}" if self.indices else ""
        )

    @property
    def root(self) -> "Head | None":
        """The s of s²."""
        return Head(self.name[:-2], self.arguments) if self.name.endswith("^2") else None


def head_of(tokens: Sequence[Syntax], text: str) -> Head | None:
    """The name that `tokens` spell, if they spell nothing more."""
    marks = (
        at for at, t in enumerate(tokens) if t.type in ("SUB", "SUP", "OPEN") or t.value == "1"
    )
    place = next(marks, len(tokens))
    if not place:
        return None
    name = text[tokens[0].start : tokens[place - 1].end]
    if place == 1 and tokens[0].type == "NAME":
        name = tokens[0].value
    elif not (name.isascii() and name.isalpha()):
        return None
    below = square = ""
    while place < len(tokens) and tokens[place].type != "OPEN":
        mark, end = tokens[place], after_atom(tokens, place + 1)
        script = spelling(tokens[place + 1 : end])
        if mark.matches("NAME", "1") and not below:
            below, end = "_1", place + 1
        elif mark.type == "SUB" and not below and script.strip("()").replace(",", "").isalnum():
            below = f"_{script}"
        elif mark.type == "SUP" and script == "2" and not square:
            square = "^2"
        else:
            return None
        place = end
    if place == len(tokens):
        return Head(name + below + square)
    if tokens[place].value != "(" or after_atom(tokens, place) != len(tokens):
        return None
    heads = [head_of(run, text) for run in split(tokens[place + 1 : -1], "COMMA")[0]]
    arguments = tuple(head.name for head in heads if head and not head.arguments)
    return Head(name + below + square, arguments) if len(set(arguments)) == len(heads) else None


def new_symbol(
    name: str,
    shape: Shape,
    traits: frozenset[str] = frozenset(),
    law: Law | None = None,
    definition: Node | None = None,
    parameters: Sequence[Node] = (),
) -> Symbol:
    """A symbol with the usual spellings of its name."""
    spelt = name, latex_name(name), shown_name(name)
    return Symbol(*spelt, shape, traits, law, definition, tuple(parameters))


def defined(
    context: Context,
    head: Head,
    body: Syntax,
    like: Shape = ANY,
    traits: frozenset[str] = frozenset(),
) -> Symbol:
    """The symbol for ``head := body``. A new parameter has the first shape that makes sense."""
    new = [name for name in head.arguments if named(context, name.removesuffix("^2")) is None]
    shapes = likely_shapes(context.notation) if new else [SCALAR]
    for shape in shapes[:-1]:
        try:
            return _defined(context.afresh(), head, body, like, traits, dict.fromkeys(new, shape))
        except AlgebraError:
            continue
    return _defined(context, head, body, like, traits, dict.fromkeys(new, shapes[-1]))


def likely_shapes(notation: Notation) -> list[Shape]:
    """The shapes that a letter may have if it is not declared: that of β first."""
    if (design := notation.find("X")) is None:
        return [SCALAR]
    return [Shape(design.shape.cols, ONE), SCALAR, Shape(design.shape.rows, ONE)]


def _defined(
    context: Context,
    head: Head,
    body: Syntax,
    like: Shape,
    traits: frozenset[str],
    new: dict[str, Shape],
) -> Symbol:
    local = [(name, build.sym(new_symbol(name, shape))) for name, shape in new.items()]
    indices = [] if head.arguments else [(letter, build.index(letter)) for letter in head.indices]
    parameters = [index for _, index in indices]
    with context.binding(local + indices):
        node = context.expression(body, like)
        for name in head.arguments:
            parameter = named(context, name) or named(context, name.removesuffix("^2"))
            if parameter is None or parameter.op != "sym" or parameter.meaning is not None:
                raise ReadError(
                    f"{shown_name(name)} is defined, so it cannot be a parameter.", body.span
                )
            if parameter.data.name != name and name.endswith("^2"):
                square = build.sym(new_symbol(name, SCALAR, frozenset(["positive"])))
                node = substitute(node, {parameter: build.sqrt(square)})
                node = replaced(node, build.power(build.sqrt(square), build.num(2)), square)
                parameter = square
            parameters.append(parameter)
    return new_symbol(head.name, node.shape, traits, None, limits.bounded(node), parameters)


def root_of(square: Symbol) -> Symbol:
    """The symbol s, given that of s²."""
    value = build.sqrt(build.sym(square))
    return new_symbol(
        square.name[:-2], square.shape, definition=value, parameters=square.parameters
    )
