"""What a derivation has to show, and what it may use."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from lsqlab.algebra.answers import as_notation
from lsqlab.algebra.judging import judge, root_of
from lsqlab.algebra.marking import conditions
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Equation, Prover, Unprovable
from lsqlab.algebra.reading import DEFAULT, read_lines
from lsqlab.algebra.reading.definitions import new_symbol
from lsqlab.algebra.reading.notations import extended
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError


@dataclass(frozen=True)
class Stated:
    """A claim of the task, with the text in which the task states it."""

    text: str
    claim: Claim


@dataclass(frozen=True)
class Task:
    """The `goals` to show from the `given` conditions on unknowns, and the `facts` to quote.

    One step may use at most `limit` facts, listed or basic. A given such as ``dS/dbeta = 0``
    says that the unknown ``betahat`` makes that derivative zero; the working has to find the
    derivative. A goal or fact that is unreadable or false raises `LsqlabError`.
    """

    goals: tuple[str, ...]
    given: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    limit: int = 2
    notation: Notation = DEFAULT
    wanted: tuple[Stated, ...] = field(init=False, repr=False, compare=False)
    quotable: tuple[Stated, ...] = field(init=False, repr=False, compare=False)
    stationary: tuple[Claim, ...] = field(init=False, repr=False, compare=False)
    world: tuple[Equation, ...] = field(init=False, repr=False, compare=False)
    """The equations that fix the unknowns; a condition is true if it holds where they do."""

    def __post_init__(self) -> None:
        def keep(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        keep("notation", as_notation(self.notation))
        wanted, given, facts = map(self._read, (self.goals, self.given, self.facts))
        if not wanted:
            raise LsqlabError("a derivation needs a goal")
        assumed = [s for s in given if not conditions.has_derivative(*conditions.parts(s.claim))]
        stationary = [
            conditions.at_estimates(
                s.claim, self.notation, conditions.variables(*conditions.parts(s.claim))
            )
            for s in given
            if s not in assumed
        ]
        keep("wanted", tuple(wanted))
        keep("quotable", (*assumed, *facts))
        keep("stationary", tuple(stationary))
        premises = [*stationary, *(s.claim for s in assumed)]
        world = _world(premises, [s.claim for s in wanted])
        keep("world", tuple(map(self._worked_out, world)))
        for stated in (*wanted, *facts, *assumed):
            self._confirm(stated)
        for claim in stationary:
            self._confirm(Stated(", ".join(self.given), claim))

    @cached_property
    def with_sides(self) -> Notation:
        """The notation, with LHS and RHS as names for the two sides of a lone goal."""
        notation = self.notation
        if len(self.wanted) == 1 and self.wanted[0].claim.relation != "~":
            for name, side in zip(
                ("LHS", "RHS"), conditions.parts(self.wanted[0].claim), strict=True
            ):
                notation = extended(notation, new_symbol(name, side.shape, definition=side))
        return notation

    def _read(self, texts: Iterable[str]) -> list[Stated]:
        found = []
        for text in texts:
            readings = read_lines([text], self.notation)
            if error := next((reading.error for reading in readings if reading.error), None):
                raise LsqlabError(f"{text!r} cannot be read: {error}")
            claims = [claim for reading in readings for claim in reading.claims]
            if ":=" in (claim.relation for claim in claims):
                raise LsqlabError(f"{text!r} defines a name: declare it in the notation")
            if not (claims := [claim for claim in claims if claim.relation != "none"]):
                raise LsqlabError(f"{text!r} claims nothing")
            found += [Stated(text, claim) for claim in claims]
        return found

    def _worked_out(self, equation: Equation) -> Equation:
        """An equation with its derivative taken now, and not for every line that is marked."""
        prover = Prover(self.notation, equation)
        with suppress(Unprovable):
            if conditions.has_derivative(*equation):
                return prover.simplified(equation[0]), prover.simplified(equation[1])
        return equation

    def _confirm(self, stated: Stated) -> None:
        about_unknown = conditions.has_unknown(*conditions.parts(stated.claim))
        verdict = judge(stated.claim, self.notation, self.world if about_unknown else ())
        if verdict.status is not Status.CORRECT:
            raise LsqlabError(
                f"{stated.text!r} does not hold in this notation. {verdict.message} "
                "(An assumption about known quantities belongs in the notation, after 'assume'.)"
            )


def _world(premises: list[Claim], goals: list[Claim]) -> tuple[Equation, ...]:
    """The premises, with one that is not linear replaced by the goal that solves it."""

    def equations(claims: list[Claim]) -> list[Equation]:
        pairs = [
            (c.left, c.right) for c in claims if c.relation == "=" and isinstance(c.right, Node)
        ]
        return [pair for pair in pairs if conditions.has_unknown(*pair)]

    given = equations(premises)
    roots = {
        root[0]: pair for pair in given + equations(goals) if given and (root := root_of(pair))
    }
    alone = [pair for pair in given if not _is_solved(pair, set(roots))]
    return (*alone, *roots.values())


def _is_solved(pair: Equation, solved: set[Node]) -> bool:
    """Whether an equation is the one that fixes an unknown in `solved`."""
    hats = {f"{name.data.name}hat" for name in conditions.variables(*pair)}
    if hats:
        return hats <= {name.data.name for name in solved}
    return any(name in side.free for name in solved for side in pair)
