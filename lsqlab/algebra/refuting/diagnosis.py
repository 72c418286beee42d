"""How a wrong answer differs from the right one, in a sentence that does not give it away.

Each guess is tried at one instance, and stated only if it then holds at all the ordinary ones.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from lsqlab.algebra import build, edits
from lsqlab.algebra.errors import AlgebraError, Undefined
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball, are_equal
from lsqlab.algebra.refuting.comparison import compared
from lsqlab.algebra.refuting.draws import Style
from lsqlab.algebra.refuting.indices import cases
from lsqlab.algebra.refuting.instances import Instance, family_of, is_size
from lsqlab.algebra.refuting.scope import Scope, Work
from lsqlab.algebra.size import ONE, Size
from lsqlab.algebra.tree import Node
from lsqlab.exact import Matrix

_POWERS = {1: "", 2: "²", 3: "³", 4: "⁴"}
_MOST_EDITS = 6
_MENDS = {
    edits.flip_sign: "One term has the wrong sign.",
    edits.reorder: "Two factors are in the wrong order: matrices do not commute.",
    edits.drop_inverse: "Something is inverted that should not be.",
    edits.add_inverse: "An inverse is missing.",
}


def diagnose(answer: Node, reference: Node, notation: Notation) -> str:
    """One plain sentence on what is wrong with `answer`, or "" if none can be computed."""
    try:
        return next(_Pair(answer, reference, notation).findings(), "")
    except AlgebraError:
        return ""


class _Pair:
    """An answer and its reference, at the ordinary instances."""

    def __init__(self, answer: Node, reference: Node, notation: Notation) -> None:
        self.answer, self.reference = answer, reference
        self.family, self.work = family_of(notation), Work()
        self.scopes = [Scope(instance, self.work) for instance in self.family.ordinary[:3]]
        names = (name for name in answer.free | reference.free if name.op == "sym")
        self.names = sorted(names, key=lambda name: (is_size(name), name.data.name))

    def findings(self) -> Iterator[str]:
        """The sentences that are true, most telling first."""
        answer, alike = self.answer, self.answer.shape == self.reference.shape
        if alike and self._mends(answer):
            return
        if not answer.is_scalar and self._mends(build.transpose(answer)):
            yield "It is the transpose of what is wanted."
        if alike and answer.free:  # of a bare number, the error would tell the whole answer
            with suppress(Undefined):
                yield from self._factors()
                if self._constant(self._differences()):
                    yield "It is off by a constant."
        for edit, sentence in _MENDS.items():
            if any(map(self._mends, islice(edits.edited(answer, edit), _MOST_EDITS))):
                yield sentence
        yield from self._special_cases()

    def _mends(self, changed: Node) -> bool:
        fits = changed.shape == self.reference.shape
        return fits and all(self._agrees(scope, changed) for scope in self.scopes)

    def _agrees(self, scope: Scope, answer: Node) -> bool:
        try:
            return all(
                compared(case, answer, "=", self.reference)[0]
                for case in cases(scope, [answer, self.reference], sample=True)
            )
        except AlgebraError:
            return False

    def _values(self, scope: Scope) -> Iterator[tuple[Ball, Ball]]:
        for case in cases(scope, [self.answer, self.reference], sample=True):
            yield case.value(self.answer), case.value(self.reference)

    def _differences(self) -> Iterator[Matrix | None]:
        """The gap in each entry, at each instance."""
        for scope in self.scopes:
            for a, b in self._values(scope):
                gap = balls.minus(a, b)
                first = Ball(gap.matrix.take([0], [0]), gap.error)
                even = are_equal(gap, balls.times(first, Ball(Matrix.filled(*gap.matrix.shape, 1))))
                yield balls.snapped(first) if even else None

    @staticmethod
    def _constant(values: Iterator[Matrix | None]) -> bool:
        first = next(values)
        return first is not None and all(value == first for value in values)

    def _ratio(self, scope: Scope) -> Fraction | None:
        """The rational r, other than 0, for which the reference is r times the answer."""
        pairs = [(a, b) for a, b in self._values(scope) if not (a.may_be_zero and b.may_be_zero)]
        if not pairs or any(value.may_be_zero for value in pairs[0]):
            return None
        a, b = pairs[0]
        above, below = (balls.total(balls.entrywise(a, other)) for other in (b, a))
        ratio = balls.snapped(balls.times(above, balls.inverse(below)))
        if ratio is None or not all(are_equal(balls.times(Ball(ratio), a), b) for a, b in pairs):
            return None
        return ratio[0, 0]

    def _factors(self) -> Iterator[str]:
        ratios = []
        for scope in self.scopes:
            if not (ratio := self._ratio(scope)):
                return
            ratios.append(ratio)
        if len(set(ratios)) == 1:
            if self._mends(build.mul(build.num(ratios[0]), self.answer)):
                yield _number_sentence(ratios[0])
            return
        for name in (name for name in self.names if name.is_scalar):
            values = [scope.value(name).number for scope in self.scopes]
            for power in (1, -1, 2, -2, 3, -3, 4, -4):
                rest = {ratio / value**power for ratio, value in zip(ratios, values, strict=True)}
                if rest == {1}:
                    yield _factor_sentence(name.data.shown + _POWERS[abs(power)], power > 0)
                elif len(rest) == 1:
                    yield f"It is off by a factor that depends on {name.data.shown}."
        if not all(map(is_size, self.answer.free)):
            twins = [self.family.instance(i.sizes, i.style, 50) for i in self.family.ordinary[:2]]
            if [self._ratio(Scope(twin, self.work)) for twin in twins] == ratios[:2]:
                yield "It is off by a factor that depends only on the sizes."

    def _special_cases(self) -> Iterator[str]:
        """The simplifications of the notation under which the answer would have been right."""
        for name in self.names:
            if name in self.family.groups or is_size(name):
                continue
            if name.shape.rows == name.shape.cols and name.data.traits & {"positive", "invertible"}:
                one = build.eye(name.shape.rows)
                if all(
                    self._agrees(s.where({name: s.value(one)}), self.answer) for s in self.scopes
                ):
                    value = "1" if name.is_scalar else "I"
                    yield f"It would be right if {name.data.shown} = {value}, but not in general."
        for name in self.names:
            rows, cols = name.shape
            if ONE in name.shape or rows == cols:
                continue
            gaps = {"were square": rows.plus(cols, -1), "had only one column": cols.plus(ONE, -1)}
            for case, gap in gaps.items():
                if self._right_without(gap):
                    yield f"It would be right if {name.data.shown} {case}, but not in general."

    def _right_without(self, gap: Size) -> bool:
        """Whether the answer is right when `gap` is 0, and not just because both then vanish."""
        for instance in self.family.ordinary[:3]:
            closed = self._closed(instance, gap)
            if closed is None or not self._agrees(scope := Scope(closed, self.work), self.answer):
                return False
        return not self.reference.free or not all(b.may_be_zero for _, b in self._values(scope))

    def _closed(self, instance: Instance, gap: Size) -> Instance | None:
        """`instance` with one size lowered, even past its bounds, so that `gap` is 0."""
        sizes = dict(zip(self.family.choices.names, instance.sizes, strict=True))
        name = next((name for name, multiple in gap.terms if multiple == 1), None)
        if name is None or any(other not in sizes for other, _ in gap.terms):
            return None
        changed = {**sizes, name: sizes[name] - gap.at(sizes)}
        return self.family.instance(tuple(changed.values()), Style.ORDINARY, instance.seed)


def _number_sentence(ratio: Fraction) -> str:
    if ratio == -1:
        return "The sign is wrong."
    if ratio > 0 and 1 in (ratio.numerator, ratio.denominator) and 1 / 100 <= ratio <= 100:
        return _factor_sentence(str(max(ratio, 1 / ratio)), ratio > 1)
    return "It is off by a constant factor."


def _factor_sentence(factor: str, missing: bool) -> str:
    return f"A factor {factor} is missing." if missing else f"There is an extra factor {factor}."
