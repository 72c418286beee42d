"""Cuts a formula into its parts: expressions, relation signs, arrows, words and gaps.

The expressions are not looked into. Reading them is the work of `lsqlab.algebra`.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from lsqlab.documents.sources import Stream, Token, text_of, unbraced
from lsqlab.documents.typesetting import TEXTS, bare


class Role(Enum):
    """What a part of a formula does."""

    EXPRESSION = auto()
    RELATION = auto()
    ARROW = auto()
    WORDS = auto()
    ROW = auto()
    COLUMN = auto()
    GAP = auto()
    PUNCTUATION = auto()


class Part(NamedTuple):
    """Some tokens of a formula. The `text` of a sign is its usual spelling."""

    role: Role
    text: str
    tokens: list[Token]


def _signs(role: Role, spellings: dict[str, str]) -> dict[str, tuple[Role, str]]:
    return {typed: (role, sign) for sign, text in spellings.items() for typed in text.split()}


_RELATIONS = {
    "=": "= == ＝",
    ":=": r":= \coloneqq \coloneq ≔",
    "=:": r"=: \eqqcolon ≕",
    "≡": r"\equiv \triangleq \doteq ≡ ≜",
    "≠": r"\ne \neq \not= != ≠",
    "<": r"< \lt \prec &lt;",
    ">": r"> \gt \succ &gt;",
    "≤": r"\le \leq \leqslant \preceq <= ≤",
    "≥": r"\ge \geq \geqslant \succeq >= ≥",
    "∼": r"\sim ∼",
    "⫫": r"\perp\perp \Perp \indep ⫫",
    "⊥": r"\perp ⊥",
    "≈": r"\approx \simeq \cong ≈",
    "∝": r"\propto ∝",
    "∈": r"\in \notin \subset \subseteq ∈",
    "→": r"\to \rightarrow \longrightarrow \mapsto \leftarrow \gets \gg \ll →",
}
_ARROWS = {
    "⇒": r"\Rightarrow \Longrightarrow \implies \therefore => ⇒ ⟹ ∴",
    "⇔": r"\Leftrightarrow \Longleftrightarrow \iff ⇔ ⟺",
}
_SIGNS = {
    **_signs(Role.RELATION, _RELATIONS),
    **_signs(Role.ARROW, _ARROWS),
    **_signs(Role.WORDS, {"for all": r"\forall ∀", "since": r"\because ∵"}),
    **_signs(Role.PUNCTUATION, {",": r", ; . : ? \colon"}),
    **_signs(Role.ROW, {"": r"\\"}),
    **_signs(Role.COLUMN, {"": "&"}),
    **_signs(Role.GAP, {"": r"\quad"}),
}
_NOTED_SIGNS = [
    (r"=", r"def|\\Delta|\\triangle", "≡"),
    (r"=", r"!|\?|set|H_", "≟"),
    (r"[=∼]", r"approx|^\{*(\\\w+\{)?[ad]\}*$|\\cdot|H_", "≈"),
]
_LINKING_WORDS = re.compile(
    "and|or|so|then|thus|hence|therefore|where|with|for|iff?|when|whenever|unless|otherwise|since"
    r"|as|because|by|using|but|while|i\.e\.|e\.g\.|gives|giving|provided|under",
    re.IGNORECASE,
)
_OPENERS = frozenset(["(", "[", r"\{", r"\langle"])
_CLOSERS = frozenset([")", "]", r"\}", r"\rangle"])


def parts(run: list[Token]) -> Iterator[Part]:
    """The parts of a formula, in order. A sign within brackets belongs to its expression."""
    stream = Stream(bare(run))
    expression: list[Token] = []
    depth = 0
    while stream:
        token = stream.take()
        if token.text in ("&", r"\\") and _SIGNS.get(stream.peek(), "-")[0] is Role.RELATION:
            depth = 0  # a bracket that was left open spoils one row only
        part = None if depth > 0 else _part(token, stream, expression)
        if part is None:
            expression += _unit(token, stream)
            depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
            continue
        yield from _expression(expression)
        yield part
        expression, depth = [], 0
    yield from _expression(expression)


def _expression(run: list[Token]) -> Iterator[Part]:
    typed = [token for token in run if not token.text.isspace()]
    if any(token.text not in "{}" for token in typed):
        yield Part(Role.EXPRESSION, text_of(run).removeprefix("{}").removesuffix("{}"), typed)


def _unit(token: Token, stream: Stream) -> list[Token]:
    """`token`, with all that it opens or takes: a group, a matrix, a script or a delimiter."""
    if token.text == "{":
        return [token, *stream.until("}")]
    if token.text in ("^", "_") or (token.text in (r"\left", r"\right") and stream.peek() == "."):
        return [token, *stream.group()]
    run, depth = [token], int(token.text == r"\begin")
    while depth and stream:
        run.append(stream.take())
        depth += (run[-1].text == r"\begin") - (run[-1].text == r"\end")
    return run


def _part(token: Token, stream: Stream, before: list[Token]) -> Part | None:
    """The part other than an expression that starts at `token`, if any."""
    if token.text in TEXTS or (token.text in ("(", "[") and stream.peek() in TEXTS):
        return _words(token, stream)
    if token.text in (r"\stackrel", r"\overset", r"\underset"):
        return _noted_sign(token, stream)
    if token.text == "." and stream.peek(past_spaces=False).isdigit():
        return None
    if token.text == "," and before and before[-1].text.isdigit() and stream.peek(False).isdigit():
        return None
    run = [token]
    if token.text + (ahead := stream.peek(token.text[0] == "\\")) in _SIGNS and ahead:
        run += stream.group()
    found = _SIGNS.get("".join(token.text for token in run))
    return Part(*found, run) if found else None


def _noted_sign(command: Token, stream: Stream) -> Part | None:
    """A sign with a note above it, which may change what it means."""
    note, sign = stream.group(), stream.group()
    role, text = _SIGNS.get(text_of(unbraced(sign)), (None, ""))
    if role is None:
        stream.put_back([*note, *sign])
        return None
    for signs, pattern, meaning in _NOTED_SIGNS:
        if re.fullmatch(signs, text) and re.search(pattern, text_of(note)):
            return Part(role, meaning, [command, *note, *sign])
    return Part(role, text, [command, *note, *sign])


def _words(first: Token, stream: Stream) -> Part | None:
    r"""A remark. A single word, as in ``\text{Var}``, is a name unless it links clauses."""
    bracketed = first.text not in TEXTS
    rest = [*stream.group(), *stream.group()] if bracketed else stream.group()
    words = re.sub(r"[{}~]|\\[ ,;]", " ", text_of(rest[1:])).strip()
    if re.fullmatch(r"[\w.-]*\w\.?", words) and not _LINKING_WORDS.fullmatch(words):
        stream.put_back(rest)
        return None
    depth = int(bracketed)
    while depth and stream and stream.peek() != r"\\":
        rest.append(stream.take())
        depth += (rest[-1].text in _OPENERS) - (rest[-1].text in _CLOSERS)
    return Part(Role.WORDS, words, [first, *rest])
