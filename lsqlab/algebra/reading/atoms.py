"""Numbers and names."""

from difflib import get_close_matches
from fractions import Fraction

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import ReadError, ShapeError, UnknownName
from lsqlab.algebra.names import GREEK, parts, shown_name
from lsqlab.algebra.reading.context import ANY, Context, Unsized, reads
from lsqlab.algebra.reading.spellings import FUNCTIONS
from lsqlab.algebra.reading.syntax import Syntax
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.tree import Node, Symbol, as_size


@reads("NUMBER")
def _number(context: Context, token: Syntax, like: Shape | None) -> Node:
    if token.value == "0":
        if like is None:
            raise Unsized(square=False)
        return build.num(0) if like == ANY else build.zero(like)
    digits, _, exponent = token.value.lower().partition("e")
    limits.within(max(len(digits), len(exponent)), limits.DIGITS, "digits in a number", token.span)
    if exponent:
        limits.within(abs(int(exponent)), limits.EXPONENT, "on the size of a power", token.span)
    return build.num(int(digits) if token.value.isdigit() else Fraction(token.value))


@reads("NAME")
def _name(context: Context, token: Syntax, like: Shape | None) -> Node:
    if (node := named(context, token.value)) is not None:
        return node
    if token.value == "I":
        return _identity(token, like)
    if token.value == "np.e":
        return build.apply("exp", build.num(1))
    if token.value == "1":
        return build.ones(observations(context, token))
    raise unknown(context, token.value, token)


@reads("DOTS")
def _dots(context: Context, token: Syntax, like: Shape | None) -> Node:
    raise ReadError("Dots are read only between the terms of a sum: a_1 + … + a_n.", token.span)


@reads("accent")
def _accent(context: Context, syntax: Syntax, like: Shape | None) -> Node:
    accent, operand = syntax.children
    if accent.value != "bar":
        raise UnknownName(f"A {accent.value} can stand only on a name.", syntax.span)
    with context.binding([], entrywise=True):
        return average(context.sized(operand))


def named(context: Context, name: str) -> Node | None:
    """What a name stands for, if anything."""
    if name in context.bound:
        return context.bound[name]
    notation = context.notation
    if (symbol := notation.find(name)) is not None:
        return _with_own_parameters(context, symbol)
    if name in notation.indices:
        return build.index(name)
    if name == "pi":
        return build.PI
    if name.endswith("bar") and (vector := named(context, name[:-3])) is not None:
        return average(vector) if vector.shape.cols == ONE and not vector.is_scalar else None
    return None


def _with_own_parameters(context: Context, symbol: Symbol) -> Node:
    """A bare name. That of ℓ(β, σ²) is called, since its second parameter only stands for σ²."""
    actuals = list(symbol.parameters)
    for place, parameter in enumerate(actuals):
        if parameter.op == "sym" and parameter.data.name not in context.notation:
            root = named(context, parameter.data.name.removesuffix("^2"))
            actuals[place] = build.power(root, build.num(2)) if root else parameter
    same = tuple(actuals) == symbol.parameters
    return build.sym(symbol) if same else build.call(symbol, *actuals)


def average(a: Node) -> Node:
    """The mean of the entries of a vector."""
    if ONE not in a.shape:
        raise ShapeError(f"a mean needs a vector, but this is {a.shape}", a.span)
    return build.div(build.apply("total", a), build.size(length(a)))


def length(vector: Node) -> Size:
    """The long side of a vector."""
    return vector.shape.cols if vector.shape.rows == ONE else vector.shape.rows


def observations(context: Context, at: Syntax) -> Size:
    """The length of a vector of ones that does not state it: n."""
    symbol = context.notation.find("n")
    if symbol is None or (size := as_size(build.sym(symbol))) is None:
        raise ReadError("Say how long this vector of ones is, as in 1_m.", at.span)
    return size


def _identity(token: Syntax, like: Shape | None) -> Node:
    if like is None:
        raise Unsized
    if like == ANY:
        raise ReadError("Nothing here tells the size of I: write I_n or I_k.", token.span)
    return build.eye(like.rows if like.rows != ONE else like.cols)


def unknown(context: Context, name: str, at: Syntax) -> UnknownName:
    """The error for a name that is not declared, with the likeliest mend."""
    notation = context.notation
    known = [*notation.symbols, *(alias for alias in notation.aliases if alias.isalpha())]
    close = [other for other in known if other.lower() == name.lower()]
    close = _greek_for(name, known) or close or _misspelt(name[:30], [*known, *FUNCTIONS])
    if name.endswith("_2") and name[:-2] in notation:
        close = [f"{name[:-2]}^2"]
    listed = ", ".join(map(shown_name, list(notation.symbols)[:30]))
    mend = f"Did you mean {close[0]}?" if close else f"The names are {listed or 'none'}."
    return UnknownName(f"The name {shown_name(name[:40])} is not defined.", at.span, mend)


def _greek_for(name: str, known: list[str]) -> list[str]:
    """The names for which a Latin letter may stand: b for beta, Bhat for betahat, dB for dbeta."""
    stem = parts(name)[0]
    if len(stem) == 2 and stem[0] == "d":
        return [f"d{other.split()[0]}" for other in _greek_for(name[1:], known)]
    if len(stem) != 1 or (name.swapcase() in known):
        return []
    spelt = (letter + name[1:] for letter in GREEK if letter[0] == stem.lower())
    return [" or ".join(o for o in (x, f"{x}hat") if o in known) for x in spelt if x in known]


def _misspelt(name: str, known: list[str]) -> list[str]:
    """The nearest name. A shared accent alone does not make uhat like yhat, nor is ε̂ like ε."""
    stem, accents, *_ = parts(name)
    if len(stem) == 1 and accents:
        known = [other for other in known if len(parts(other)[0]) > 1 or other[0] == stem]
    return get_close_matches(name, [other for other in known if other != stem], 1, 0.75)
