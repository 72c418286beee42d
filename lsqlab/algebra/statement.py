"""What a line of a derivation says, once it has been read."""

from dataclasses import dataclass

from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Span


@dataclass(frozen=True)
class Distribution:
    """``N`` (mean, variance), ``moments`` (the same, of any law), ``chi2``, ``t`` or ``F``."""

    family: str
    parameters: tuple[Node, ...]


@dataclass(frozen=True)
class Claim:
    """One link of a chain, whose right side starts on `line` and stands there at `span`.

    The relation is ``=``, ``!=``, ``<``, ``<=``, ``>``, ``>=`` (between matrices, in the order of
    positive semidefiniteness), ``~`` (the right side is a `Distribution`), ``independent``,
    ``:=`` (a new name, on the left, is defined) or ``none`` (an expression that starts a chain and
    claims nothing yet; both sides are that expression). The two sides of an equation or an
    inequality have one shape.

    Links of one chain share its number, `chain`. `arrow` is ``=>`` or ``<=>`` on the first link
    of a chain that follows such an arrow. `unequal` lists the pairs of free indices that the
    line says are different, as in "for i ≠ j".
    """

    left: Node
    relation: str
    right: Node | Distribution
    line: int = 1
    span: Span | None = None
    chain: int = 0
    arrow: str = ""
    unequal: tuple[tuple[Node, Node], ...] = ()


@dataclass(frozen=True)
class Reading:
    """One typed line: its claims, up to the `error` that stopped the reading, if any."""

    number: int
    text: str
    read_as: str
    claims: tuple[Claim, ...]
    error: AlgebraError | None = None
