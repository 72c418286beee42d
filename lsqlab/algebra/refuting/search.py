"""The search for an instance at which a claim fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log10

from lsqlab.algebra.errors import AlgebraError, LimitError, Undecided, Undefined
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting.balls import Accident, SingularMatrix, TooLarge
from lsqlab.algebra.refuting.draws import Style
from lsqlab.algebra.refuting.instances import Instance
from lsqlab.algebra.refuting.question import Failure, Question, parts
from lsqlab.algebra.refuting.showing import counterexample
from lsqlab.algebra.size import ONE
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, as_size
from lsqlab.algebra.verdict import Counterexample

ENOUGH_INSTANCES = 2
"""A claim passes only if it held at this many ordinary instances."""

SPARE_STEPS = 1_500_000
"""Beyond those, instances are tried until this much work has been done."""

FARTHEST = 70
"""The most powers of ten by which a value is scaled. No number can be typed with more digits."""


@dataclass(frozen=True)
class Refutation:
    """Values at which a claim fails; `undefined` says why, if it is that a side has no value."""

    counterexample: Counterexample
    undefined: Undefined | None = None


def refute(
    claim: Claim,
    notation: Notation,
    assuming: Sequence[tuple[Node, Node]] = (),
    quick: bool = False,
    shrink: bool = True,
) -> Refutation | None:
    """A counterexample to `claim`, or None if it held at every instance.

    `assuming` are equations, linear in the unknowns, which then take a random solution. With
    `quick`, two small instances that agree end the search. With `shrink`, the counterexample is
    the smallest found. Raises `Undecided` or `LimitError` if too few instances could be evaluated.
    """
    question = Question(claim, notation, assuming)
    failure = _Search(question).run(quick)
    if failure is None:
        return None
    if shrink and failure.instance.style is not Style.SMALL:
        failure = _shrunk(question, failure)
    undefined = failure.undefined
    return Refutation(counterexample(question, failure, notation), next(iter(undefined), None))


class _Search:
    """Goes through the instances, keeping count of those that could not be evaluated."""

    def __init__(self, question: Question) -> None:
        self.question, self.family = question, question.family
        self.held = 0
        self.obstacle: AlgebraError | None = None
        self.valueless: Failure | None = None

    def run(self, quick: bool) -> Failure | None:
        """The first failure that counts."""
        first, *others = self.family.ordinary
        if found := self._at_special(self.family.first) or self._at_ordinary(first):
            return found
        if quick and self.held:
            return None
        for instance in others:
            if self.held >= ENOUGH_INSTANCES and self.question.work.steps > SPARE_STEPS:
                break
            if found := self._at_ordinary(instance):
                return found
        if self.obstacle and not (self.held or self.valueless):
            raise self.obstacle
        for instance in self._further():
            if self.question.work.steps > 2 * SPARE_STEPS:
                break
            if found := self._at_special(instance):
                return found
        for instance in self._reserves():
            if found := self._at_ordinary(instance):
                return found
        if self.held >= ENOUGH_INSTANCES:
            return None
        if self.valueless and not self.held:
            return self.valueless
        raise self.obstacle or Undecided("this has a value at too few instances to be judged")

    def _further(self) -> Iterator[Instance]:
        """The instances that lie in corners, where only some kinds of claim go wrong."""
        question, family = self.question, self.family
        yield from (i for i in family.edges() if question.work.steps < SPARE_STEPS)
        matrices = [name for name in question.names if ONE not in name.shape]
        if any(name.data.traits.isdisjoint(["full rank", "invertible"]) for name in matrices):
            yield from family.deficient()
        sizeless = all(node.is_scalar and node.op not in ("sum", "prod") for node in question.parts)
        if sizeless:
            yield from family.large(5, 30, 4)
            yield from family.large(30, 3000, 4)
        count = 40 if any(map(_has_branches, question.parts)) else 4
        for instance in family.varied(count if question.claim.relation == "=" else 200):
            if question.work.steps < SPARE_STEPS:
                yield instance
        if digits := _digits_at_branches(question.parts):
            yield from family.far(digits)
            if sizeless:
                yield from family.large(10**digits, 10 ** (digits + 1), 2)

    def _reserves(self) -> Iterator[Instance]:
        """More ordinary instances, and larger ones, while too few have had values."""
        general = self.family.choices.general
        again = [self.family.instance(general[s % 2], Style.ORDINARY, 100 + s) for s in range(24)]
        wanted = self.valueless is None or not isinstance(
            self.valueless.undefined[0], SingularMatrix
        )
        for instance in (*again, *self.family.large(9, 12, 3)):
            if wanted and self.held < ENOUGH_INSTANCES and self.question.work.steps < SPARE_STEPS:
                yield instance

    def _attempt(self, instance: Instance) -> tuple[bool, Failure | None]:
        """Whether the claim could be put to `instance`, and how it failed there."""
        try:
            return True, self.question.failure(instance)
        except (Undecided, TooLarge) as error:
            self.obstacle = self.obstacle or error
            return False, None

    def _at_special(self, instance: Instance) -> Failure | None:
        """Here a singular matrix or a chance equality is to be expected, and shows nothing."""
        _, found = self._attempt(instance)
        if found is None or self.question.claim.relation == "!=":
            return None
        if not found.undefined:
            return found
        plain = instance.style is Style.VARIED and type(found.undefined[0]) is Undefined
        return found if plain and len(found.undefined) == 1 else None

    def _at_ordinary(self, instance: Instance) -> Failure | None:
        tried, found = self._attempt(instance)
        if found is not None and self._may_be_chance(found):
            tried, again = self._attempt(self.family.instance(instance.sizes, Style.WIDE, 0))
            found = found if again and len(again.undefined) == len(found.undefined) else again
        if found is None:
            self.held += tried
            return None
        reasons = found.undefined
        if not reasons or (len(reasons) == 1 and not isinstance(reasons[0], Accident)):
            return found
        self.valueless = self.valueless or found
        return None

    def _may_be_chance(self, found: Failure) -> bool:
        if not found.undefined:
            return self.question.claim.relation == "!="
        return any(isinstance(reason, SingularMatrix) for reason in found.undefined)


def _has_branches(node: Node) -> bool:
    """Whether this operation behaves differently on different signs."""
    if node.op in ("pow", "epow"):
        return as_size(node.args[1]) is None and (node.is_scalar or node.op == "epow")
    return node.op in ("abs", "log", "norm")


def _digits_at_branches(nodes: Sequence[Node]) -> int:
    """How far from 1, in powers of ten, a branch may change, as that of |λ - 1000| does.

    It is 0 if the numbers under the branches are so small that ordinary values pass them.
    """
    digits = 0
    inside = (node.args[0] for node in nodes if _has_branches(node) and node.op != "log")
    for node in parts(*inside):
        base, power = node.args if node.op == "pow" else (node, None)
        if base.op == "num":
            exponent = power and as_size(power)
            times = abs(exponent.constant) if exponent else 1
            digits += int(times * log10(max(base.data.numerator, base.data.denominator)))
    return digits and min(digits + 2, FARTHEST)


def _shrunk(question: Question, failure: Failure) -> Failure:
    """The first instance of small whole numbers that fails in the same way, or else `failure`."""

    def manner(found: Failure) -> list[tuple[type, object]]:
        return [(type(side), getattr(side, "span", None)) for side in found.sides]

    budget = question.work.steps + SPARE_STEPS
    for instance in question.family.ladder(question.sizes, failure.instance.deficient):
        try:
            found = question.failure(instance)
        except (Undecided, LimitError):
            found = None
        if found and manner(found) == manner(failure):
            return found
        if question.work.steps > budget:
            break
    return failure
