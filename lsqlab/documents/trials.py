"""One link of a chain, put to `lsqlab.algebra` under a notation."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError, ReadError, ShapeError
from lsqlab.algebra.judging import fault, judge
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import read, read_lines
from lsqlab.algebra.reading.definitions import Head, defined, head_of
from lsqlab.algebra.reading.expressions import prepared, read_sides
from lsqlab.algebra.reading.scanning import scan
from lsqlab.algebra.reading.spellings import FUNCTIONS
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, Symbol
from lsqlab.algebra.verdict import Status, Verdict
from lsqlab.errors import LsqlabError

EQUALS = ("=", ":=", "=:", "≡", "≟")
_UPRIGHT = re.compile(r"\\(text|mathrm|operatorname|mbox|rm|mathit|mathsf)")
_ABBREVIATION = re.compile(r"[A-Z]{3,}|[SM]S|S[xy]{2}|df")


@dataclass(frozen=True)
class Trial:
    """The claim ``left sign right``, for indices that are `unequal` in the pairs given."""

    left: str
    sign: str
    right: str
    notation: Notation
    unequal: tuple[tuple[str, str], ...] = ()

    @cached_property
    def reading(self) -> Claim | AlgebraError:
        """The claim as a pair of trees, or why it cannot be one."""
        unequal = tuple((build.index(a), build.index(b)) for a, b in self.unequal)
        try:
            return replace(self._read(), unequal=unequal)
        except AlgebraError as error:
            return error

    def _read(self) -> Claim:
        if self.sign in ("∼", "⫫", "⊥"):
            first, *others = read_lines(
                [f"{self.left} {self.sign} {self.right}"], self.notation
            ) or [None]
            if first and first.error:
                raise first.error
            claims = [claim for claim in first.claims if claim.relation != "none"] if first else []
            if others or len(claims) != 1:
                raise ReadError("This could not be read as one claim.")
            return claims[0]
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
        """The names as they are written, with those that their definitions use."""
        found = set()
        with suppress(AlgebraError):
            tokens = [*scan(self.left, self.notation), *scan(self.right, self.notation)]
            found = {token.value for token in tokens if token.type == "NAME"}
        return found | {name.data.name for side in self.sides or () for name in side.names}

    def holds_between(self, left: Node, right: Node) -> bool:
        """Whether the same relation is true of other sides."""
        assert isinstance(self.reading, Claim)
        claim = replace(self.reading, left=left, right=right)
        return judge(claim, self.notation).status is Status.CORRECT

    def under(self, lines: str) -> "Trial | None":
        """The same claim with more declared, if that can be done."""
        try:
            return replace(self, notation=Notation.parse(lines, self.notation))
        except LsqlabError:
            return None

    def for_distinct_indices(self) -> "Trial":
        """The same claim, where no two of its free indices are equal."""
        free = {name.data for side in self.sides or () for name in side.free if name.op == "index"}
        return replace(self, unequal=tuple(combinations(sorted(free), 2)))


def value_of(text: str, notation: Notation) -> Node | AlgebraError:
    """One side by itself, or why it cannot be read."""
    try:
        return read(text, notation)
    except AlgebraError as error:
        return error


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
