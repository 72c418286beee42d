"""Tokens, and the syntax tree that the grammar makes of them."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer

from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.verdict import Span

ENDS = frozenset(["NUMBER", "NAME", "CLOSE", "PRIME", "MEMBER"])
"""The tokens with which an operand can end."""

STARTS = frozenset(["NUMBER", "NAME", "FUNC", "OPEN", "FRAC", "ACCENT"])
"""The tokens with which an operand can start."""

POSTFIX = frozenset(["power", "subscript", "prime", "member", "index"])


class Syntax:
    """A token, whose type is in capitals, or a rule of the grammar with its children."""

    __slots__ = ("children", "end", "start", "type", "value")

    def __init__(
        self, type: str, value: str, start: int, end: int, children: Sequence["Syntax"] = ()
    ) -> None:
        self.type, self.value, self.children = type, value, children
        self.start, self.end = start, end

    def __repr__(self) -> str:
        return f"{self.type}{list(self.children)}" if self.children else f"{self.type}:{self.value}"

    @property
    def span(self) -> Span:
        """Where this stands in the text."""
        return self.start, self.end

    def matches(self, type: str, *values: str) -> bool:
        """Whether this is a token of this type with one of these values."""
        return self.type == type and self.value in values

    def standing(self, type: str, value: str = "") -> "Syntax":
        """Another token in this place."""
        return Syntax(type, value, self.start, self.end)

    def walk(self) -> Iterator["Syntax"]:
        """This and everything below it, from left to right."""
        waiting = [self]
        while waiting:
            yield (syntax := waiting.pop())
            waiting.extend(reversed(syntax.children))


EDGE = Syntax("$END", "", -1, -1)
"""What lies before the first token and after the last."""


def branch(rule: str, children: Sequence[Syntax]) -> Syntax:
    """A rule over its children."""
    return Syntax(rule, "", children[0].start, children[-1].end, children)


def product(factors: Sequence[Syntax]) -> Syntax:
    """The factors side by side."""
    return factors[0] if len(factors) == 1 else branch("product", factors)


def factors_of(syntax: Syntax) -> Sequence[Syntax]:
    """The items of a product, or the one item that is not a product."""
    return syntax.children if syntax.type == "product" else [syntax]


def bare(syntax: Syntax, brackets: str = "({[") -> Syntax:
    """`syntax` without the brackets round it."""
    while syntax.type == "group" and len(syntax.children) == 3:
        if syntax.children[0].value not in brackets or syntax.children[1].type == "SEP":
            break
        syntax = syntax.children[1]
    return syntax


def core(syntax: Syntax) -> Syntax:
    """What is left when scripts, primes and methods are taken off."""
    while syntax.type in POSTFIX:
        syntax = syntax.children[0]
    return syntax


def cells(group: Syntax) -> tuple[list[Syntax], list[str]]:
    """What stands in brackets, and the separators in between."""
    inside = group.children[1:-1] if group.type == "group" else [group]
    separators = [item.value for item in inside if item.type == "SEP"]
    return [item for item in inside if item.type != "SEP"], separators


def outermost(tokens: Sequence[Syntax]) -> Iterator[tuple[int, Syntax]]:
    """The tokens that are inside no brackets, with their places. Outer brackets are among them."""
    depth = 0
    for place, token in enumerate(tokens):
        depth -= token.type == "CLOSE"
        if depth == 0:
            yield place, token
        depth += token.type == "OPEN"


def split(tokens: Sequence[Syntax], type: str) -> tuple[list[Sequence[Syntax]], list[Syntax]]:
    """The runs of tokens between the outermost ones of this type, and those tokens."""
    places = [place for place, token in outermost(tokens) if token.type == type]
    edges = zip([-1, *places], [*places, len(tokens)], strict=True)
    return [tokens[after + 1 : before] for after, before in edges], [tokens[at] for at in places]


def parse(tokens: Sequence[Syntax], text: str) -> Syntax:
    """The syntax tree of one expression, whose tokens came from `text`."""
    if not tokens:
        raise ReadError("There is nothing to read: type an expression.", (0, len(text)))
    if len(tokens) == 1 and tokens[0].type in ("NAME", "NUMBER"):
        return tokens[0]
    for token in tokens:
        if token.type == "BAD":
            raise ReadError(token.value, token.span)
    parser: Any = _parser().parse_interactive()
    feed, previous = parser.parser_state.feed_token, EDGE
    try:
        for token in tokens:
            feed(token.standing("SEP", token.value) if token.type in _SEPARATORS else token)
            previous = token
        token = EDGE
        tree: Syntax = feed(EDGE, True)
    except UnexpectedToken:
        raise _unexpected(previous, token, text) from None
    return tree


_SEPARATORS = frozenset(["COMMA", "AMP", "ROW", "REL", "KEY"])


def _unexpected(previous: Syntax, token: Syntax, text: str) -> ReadError:
    typed, before = text[token.start : token.end], text[previous.start : previous.end]
    if token.type == "WORD":
        return ReadError(f"“{typed}” is not a name here. Type mathematics alone.", token.span)
    if token.type in ("$END", "CLOSE") or previous.type in ("SIGN", "OP", "SUP", "SUB"):
        mend = " A hat is spelt out, as in betahat." if before == "^" else ""
        return ReadError(f"Something is missing after “{before}”.{mend}", previous.span)
    if token.type in ("OP", "SUP", "SUB", "PRIME", "MEMBER", "METHOD"):
        return ReadError(f"Something is missing before “{typed}”.", token.span)
    mend = " Write a decimal with a point, and a list in brackets." if typed == "," else ""
    return ReadError(f"“{typed}” was not expected here.{mend}", token.span)


class _Fed(Lexer):
    """The parser is fed with tokens, so it needs no lexer of its own."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *unused: object) -> Iterator[Any]:
        return iter(())


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Fed, tree_class=branch, maybe_placeholders=False)
