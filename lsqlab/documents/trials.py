"""One link of a chain, put to `lsqlab.algebra` under a notation."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError, BadSubscripts, ReadError, ShapeError, UnknownName
from lsqlab.algebra.judging import fault, judge
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import read, read_lines
from lsqlab.algebra.reading.definitions import Head, defined, head_of
from lsqlab.algebra.reading.expressions import prepared, read_sides
from lsqlab.algebra.reading.notations import extended
from lsqlab.algebra.reading.scanning import scan
from lsqlab.algebra.reading.spellings import FUNCTIONS
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, Symbol
from lsqlab.algebra.verdict import Status, Verdict
from lsqlab.errors import LsqlabError

EQUALS = ("=", ":=", "=:", "≡", "≟")
_IN_SENTENCES = ("∼", "⫫", "⊥", "is")
_UPRIGHT = re.compile(r"\\(text|mathrm|operatorname|mbox|rm|mathit|mathsf)")
_ABBREVIATION = re.compile(r"[A-Z]{3,}|[SM]S|S[xy]{2}|df")


@dataclass(frozen=True)
class Trial:
    """The claim ``left sign right``, for indices that are `unequal` in the pairs given.

    The `waiting` definitions use names that the notation lacks, but an assumption might supply.
    """

    left: str
    sign: str
    right: str
    notation: Notation
    unequal: tuple[tuple[str, str], ...] = ()
    waiting: tuple[tuple[Head, str], ...] = ()

    @cached_property
    def reading(self) -> Claim | AlgebraError:
        """The claim as a pair of trees, or why it cannot be one."""
        unequal = tuple((build.index(a), build.index(b)) for a, b in self.unequal)
        try:
            return replace(self._read(), unequal=unequal)
        except ShapeError as error:
            return self._strangeness(error) or error
        except AlgebraError as error:
            return error

    def _strangeness(self, clash: ShapeError) -> UnknownName | None:
        """Shapes say nothing if a name is undeclared, or has subscripts of its own, as cⱼⱼ has."""
        if isinstance(clash, BadSubscripts):
            return UnknownName("A name here has subscripts that its declaration does not allow.")
        sides = [self.left] + [self.right] * (self.sign not in _IN_SENTENCES)
        values = (value_of(side, self.notation) for side in sides)
        return next((value for value in values if isinstance(value, UnknownName)), None)

    def _read(self) -> Claim:
        if self.sign in _IN_SENTENCES:
            return _sentence(
                f"{self.left} {self.sign.removeprefix('is')} {self.right}", self.notation
            )
        sign = "=" if self.sign in EQUALS else self.sign
        links = read_sides(f"{self.left} {sign} {self.right}", self.notation)
        if len(links) != 1:
            raise ReadError("A side holds a relation of its own.")
        return Claim(*links[0])

    @cached_property
    def verdict(self) -> Verdict:
        """Whether the claim is true under the notation, with no allowance made."""
        if isinstance(self.reading, AlgebraError):
            return fault(self.reading)
        return judge(self.reading, self.notation)

    @property
    def holds(self) -> bool:
        """Whether it was found true."""
        return self.verdict.status is Status.CORRECT

    @property
    def fails(self) -> bool:
        """Whether it was found false, ill-shaped or without a value."""
        return self.verdict.status is Status.INCORRECT

    @property
    def restates(self) -> bool:
        """Whether it only repeats the notation's definition of a name."""
        equation = self.sides if self.sign in EQUALS else None
        return equation is not None and equation[0].meaning == equation[1]

    @property
    def is_ill_shaped(self) -> bool:
        """Whether its shapes clash."""
        return isinstance(self.reading, ShapeError)

    @property
    def sides(self) -> tuple[Node, Node] | None:
        """The two sides of an equation or an inequality that could be read."""
        claim = self.reading
        if isinstance(claim, Claim) and isinstance(claim.right, Node):
            return claim.left, claim.right
        return None

    @cached_property
    def written(self) -> set[str]:
        """The names as they are written, with all but the sizes that their definitions use."""
        found = names_in(self.left, self.notation) | names_in(self.right, self.notation)
        used = [name.data for side in self.sides or () for name in side.names]
        return found | {name.name for name in used if "size" not in name.traits}

    def holds_between(self, left: Node, right: Node) -> bool:
        """Whether the same relation is true of other sides."""
        assert isinstance(self.reading, Claim)
        claim = replace(self.reading, left=left, right=right)
        return judge(claim, self.notation).status is Status.CORRECT

    def under(self, lines: str) -> "Trial | None":
        """The same claim with more declared, if that can be done."""
        try:
            notation = Notation.parse(lines, self.notation)
        except LsqlabError:
            return None
        for head, body in self.waiting:
            if head.name not in notation:
                symbol = symbol_for(head, body, notation)
                notation = extended(notation, symbol) if isinstance(symbol, Symbol) else notation
        return replace(self, notation=notation)

    def for_distinct_indices(self) -> "Trial":
        """The same claim, where no two of its free indices are equal."""
        free = {name.data for side in self.sides or () for name in side.free if name.op == "index"}
        return replace(self, unequal=tuple(combinations(sorted(free), 2)))


def _sentence(text: str, notation: Notation) -> Claim:
    """The one claim of a line that is more than two expressions and a sign."""
    claims: list[Claim] = []
    for reading in read_lines([text], notation):
        if reading.error:
            raise reading.error
        claims += [claim for claim in reading.claims if claim.relation not in ("none", ":=")]
    if len(claims) != 1:
        raise ReadError("This could not be read as one claim.")
    return claims[0]


def value_of(text: str, notation: Notation) -> Node | AlgebraError:
    """One side by itself, or why it cannot be read."""
    try:
        return read(text, notation)
    except AlgebraError as error:
        return error


def names_in(text: str, notation: Notation) -> set[str]:
    """The names that are written in `text`, even if it is ill-shaped."""
    try:
        return {token.value for token in scan(text, notation) if token.type == "NAME"}
    except AlgebraError:
        return set()


def name_in(text: str, notation: Notation) -> Head | None:
    """The name that `text` is, if it is nothing more. RSS is a name, but AX is a product."""
    try:
        head = head_of(scan(text, notation), text)
    except AlgebraError:
        return None
    if head and head.arguments and head.name in FUNCTIONS:
        return None
    if head is None or head.name in notation or head.pattern in notation:
        return head
    letters = re.match(r"[A-Za-z]*", re.sub(r"\\[A-Za-z]+|[{}\s]", "", text))
    run = letters[0] if letters else ""
    return head if len(run) < 2 or _UPRIGHT.match(text) or _ABBREVIATION.fullmatch(run) else None


def symbol_for(head: Head, body: str, notation: Notation) -> Symbol | AlgebraError:
    """What ``head := body`` defines, or why it defines nothing."""
    try:
        context, syntax = prepared(body, notation)
        return defined(context, head, syntax)
    except AlgebraError as error:
        return error
