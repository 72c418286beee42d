"""The lines of a notation, kept as text to be read again when a name is overridden."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lsqlab.algebra import limits
from lsqlab.algebra.errors import AlgebraError, NotationError, ReadError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.definitions import Head, head_of
from lsqlab.algebra.reading.scanning import scan

_PHRASES = {
    r"positive[ -]definite|spd": "positive definite",
    r"full row rank": "wide",
    r"full column rank": "tall",
    r"full[ -]rank": "full rank",
    r"any rank": "any rank",
    r"orthonormal(?: columns)?|orthogonal": "orthonormal",
    r"invertible|non-?singular": "invertible",
    r"upper[ -]triangular": "upper triangular",
    r"lower[ -]triangular": "lower triangular",
    r"data|fixed|known|constant": "fixed",
    **{
        word: word
        for word in ("positive", "symmetric", "idempotent", "projection", "diagonal", "unknown")
    },
}
_TRAIT = re.compile("|".join(rf"\b({phrase})\b" for phrase in _PHRASES), re.IGNORECASE)
_SIDES = re.compile(r"(.+?)(?:\s+x\s+|\s+by\s+|\s*×\s*|\s*\\times\s*|(?<=[\w)])x(?=[\w(]))(.+)")
_NOTHING = Notation()
_FORMS = "A line is “A: m x q, traits”, “A := …”, “u ~ N(…)”, “sizes m, q”, “m > q” or “assume …”."


@dataclass(frozen=True)
class Declaration:
    """All that has been said of one name. `line` is 0 if it was said by an earlier notation.

    The kind is ``size``, ``index``, ``alias`` (for `definition`), ``root`` (of a declared square)
    or ``value``. A `law` is a mean, a variance and whether it is normal. An error term such as ε
    names its `response`, which is the primitive that carries the law.
    """

    head: Head
    line: int
    kind: str = "value"
    sides: tuple[str, str] | None = None
    traits: frozenset[str] = frozenset()
    definition: str = ""
    law: tuple[str, str, bool] | None = None
    response: str = ""


@dataclass(frozen=True)
class Fact:
    """A line that declares no name: a ``relation``, or a size that counts from ``0`` or ``1``."""

    kind: str
    text: str
    line: int


@dataclass
class Source:
    """The declarations of a notation."""

    names: dict[str, Declaration] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)

    def overridden(self, text: str) -> "Source":
        """These declarations, with those in `text` added or put in their place."""
        names = {name: replace(old, line=0) for name, old in self.names.items()}
        source = Source(names, [replace(fact, line=0) for fact in self.facts])
        for number, line in _statements(text):
            try:
                limits.within(number, limits.LINES, "lines")
                limits.within(len(line), limits.LENGTH, "characters")
                source._read(line, number)
            except AlgebraError as error:
                raise line_error(error, number) from None
        return source

    def _read(self, line: str, number: int) -> None:
        if match := re.fullmatch(r"(?i)(sizes?|index|indices):?\s+([^:=~]+)", line):
            self._describe(match[2], "size" if match[1][0] in "sS" else "index", number)
        elif match := re.fullmatch(r"(?i)count\s+(.+)\sfrom\s+([01])", line):
            self.facts.append(Fact(match[2], match[1], number))
        elif match := re.fullmatch(r"(?i)assume:?\s+(.+)", line):
            self.facts.append(Fact("relation", match[1], number))
        elif match := re.fullmatch(r"(\S+)\s+means\s+(\S+)", line):
            head, target = _head(match[1]), _head(match[2]).name
            self.names[head.name] = Declaration(head, number, "alias", definition=target)
        elif (
            match := re.fullmatch(r"(.+?)(:=|≔|~|∼|\\sim\b|[<>≤≥=:]|\\[lg]eq?\b)(.*)", line)
        ) is None:
            raise ReadError(f"This is not a declaration. {_FORMS}")
        elif match[2] == ":":
            self._describe(match[1], match[3].strip(), number)
        elif match[2] in (":=", "≔", "="):
            self._define(_head(match[1]), match[3], number)
        elif match[2] in ("~", "∼", "\\sim"):
            old = self._current(_head(match[1]), number)
            keeps = bool(old.response or (old.definition and old.line))
            new = replace(
                old, line=number, law=_law(match[3]), definition=old.definition if keeps else ""
            )
            self._put(new)
        else:
            self.facts.append(Fact("relation", line, number))

    def _current(self, head: Head, number: int) -> Declaration:
        """What has been said so far of a name, or of the one for which it is another spelling."""
        old = self.names.get(head.name)
        if old and old.kind == "alias" and old.definition in self.names:
            target = self.names[old.definition]
            old = target if not target.line or old.line else None
        return old if old and old.kind == "value" else Declaration(head, number)

    def _put(self, new: Declaration) -> None:
        self.names[new.head.name] = new
        if (root := new.head.root) and (
            root.name not in self.names or self.names[root.name].kind == "root"
        ):
            self.names[root.name] = Declaration(root, new.line, "root")

    def _define(self, head: Head, text: str, number: int) -> None:
        body, *rest = pieces(text, ",") or [""]
        traits, left = _traits(", ".join(rest))
        if left:
            raise ReadError(f"“{left}” is not a property. Put a list of entries in brackets.")
        old = self._current(head, number)
        new = Declaration(replace(head, name=old.head.name), number, traits=traits, definition=body)
        if old.sides and "any rank" not in traits:
            new = replace(new, traits=traits | (old.traits & {"full rank"}))
        if old.line:
            new = replace(new, sides=old.sides, traits=traits | old.traits, law=old.law)
        self._put(new)

    def _describe(self, names: str, description: str, number: int) -> None:
        traits, shape = _traits(description)
        for head in map(_head, pieces(names, ",")):
            if description in ("size", "index", "sizes", "indices"):
                if description[0] == "s" and not head.name.replace("_", "").isalnum():
                    raise ReadError("The name of a size is a letter, perhaps with a subscript.")
                self.names[head.name] = Declaration(
                    head, number, "size" if description[0] == "s" else "index"
                )
                continue
            if head.root and head.root.name in self.names and self.names[head.root.name].sides:
                head = head.root  # σ² is declared by declaring σ
            old = self._current(head, number)
            if not shape and not (old.sides or old.definition or old.law):
                if "positive" not in traits:
                    raise ReadError(
                        f"Give the shape of {head.name}: “scalar”, “n vector” or “n x k”."
                    )
                shape = "scalar"
            self._put(_described(old, _sides(shape) if shape else None, traits, number))


def _described(
    old: Declaration, sides: tuple[str, str] | None, traits: frozenset[str], line: int
) -> Declaration:
    """A shape replaces what an earlier notation said; properties alone are added to it."""
    if sides and not old.line:
        return Declaration(old.head, line, sides=sides, traits=traits)
    kept = (
        old.traits - {"full rank", "tall", "wide", "invertible"}
        if "any rank" in traits
        else old.traits
    )
    new = replace(old, line=line, sides=sides or old.sides, traits=kept | traits)
    if traits & {"unknown", "fixed"} and not old.line:
        return replace(new, head=Head(old.head.name), definition="", law=None, response="")
    return new


def line_error(error: Exception, line: int) -> NotationError:
    """`error` as a fault in a line of the notation."""
    message = str(error).rstrip(".")
    return NotationError(f"Line {line} of the notation: {message[0].upper()}{message[1:]}.", line)


def pieces(text: str, separator: str) -> list[str]:
    """The parts of `text` between separators that are in no brackets."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(r"\\.|[][(){},;]", text):
        depth += (match[0][-1] in "([{") - (match[0][-1] in ")]}")
        if match[0] == separator and depth == 0:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        for statement in pieces(
            re.split(r"#|%(?![*o^]%)(?<!%[*o^]%)", line)[0].replace("$", ""), ";"
        ):
            yield number, " ".join(statement.split()).rstrip(".,")


def _head(text: str) -> Head:
    head = head_of(scan(text, _NOTHING), text)
    if head is None or head.name == "1":
        raise ReadError(
            f"“{text.strip()}” is not a name. To state an equation, start with “assume”."
        )
    return head


def _traits(description: str) -> tuple[frozenset[str], str]:
    """The properties in a description, and the rest of it."""
    names = list(_PHRASES.values())
    traits = frozenset(names[(match.lastindex or 1) - 1] for match in _TRAIT.finditer(description))
    rest = re.sub(r"\b(?:matrix|matrices|and|with|real)\b", " ", _TRAIT.sub(" ", description))
    return traits, ", ".join(pieces(" ".join(rest.split()), ","))


def _sides(shape: str) -> tuple[str, str]:
    if "," in shape:
        raise ReadError(f"“{shape.rpartition(', ')[2]}” is not a known property.")
    if shape.lower() in ("scalar", "scalars", "number"):
        return "1", "1"
    if match := re.fullmatch(
        r"(?i)(.+?)[ -](?:column[ -])?vectors?|vector (?:of length )?(.+)", shape
    ):
        length = match[1] or match[2]
        return ("1", length[:-4]) if length.endswith(" row") else (length, "1")
    if match := _SIDES.fullmatch(shape):
        return match[1], match[2]
    raise ReadError(f"“{shape}” is not a shape, as “scalar”, “n vector” and “n x k” are.")


def _law(text: str) -> tuple[str, str, bool]:
    normal = r"(?:\\[a-z]+\s*)?\{?(?:N|MVN|[Nn]ormal)\}?(?:_\w|_\{.*?\})?"
    match = re.fullmatch(rf"\s*({normal})?\s*(?:\\left)?\((.*?)(?:\\right)?\)", text)
    parameters = pieces(match[2], ",") if match else []
    if match is None or len(parameters) != 2:
        raise ReadError("Write a law as N(mean, variance), or as (mean, variance) if not normal.")
    return parameters[0], parameters[1], bool(match[1])
