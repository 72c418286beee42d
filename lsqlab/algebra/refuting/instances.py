"""Instances of a notation: a value for every name, the same whichever claim asks for it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from lsqlab import exact
from lsqlab.algebra import build
from lsqlab.algebra.errors import AlgebraError, Undecided
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.refuting import balls, equations
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.draws import Dice, Drawer, Style
from lsqlab.algebra.refuting.scope import Scope, Values, Work
from lsqlab.algebra.refuting.sizes import SizeChoices, Sizes
from lsqlab.algebra.size import ONE, Size
from lsqlab.algebra.tree import Node


def is_size(name: Node) -> bool:
    """Whether a free name is a size."""
    return name.op == "sym" and "size" in name.data.traits


class Instance(Values):
    """Each name is drawn when first needed, from a seed that holds the name."""

    def __init__(
        self, family: "Family", sizes: Sizes, style: Style, seed: int, deficient: bool, digits: int
    ) -> None:
        super().__init__()
        self.family, self.style, self.seed, self.deficient = family, style, seed, deficient
        self.sizes, self.digits = sizes, digits
        self._sizes = dict(zip(family.choices.names, sizes, strict=True))
        self._tied: dict[Node, Ball] = {}
        self._failures: dict[Node, str] = {}

    def size(self, name: str) -> int:
        """The value of a size, even one that the notation does not declare."""
        if name in self._sizes:
            return self._sizes[name]
        return Dice(name, self.seed, *self.sizes).between(2, 5)

    def is_constrained(self, name: Node) -> bool:
        """Whether an assumed equation holds `name`."""
        return name in self.family.groups

    def primitive(self, name: Node) -> Ball:
        """The value of a name that has no definition."""
        if is_size(name):
            return balls.scalar(self.size(name.data.name))
        return self._constrained(name) if name in self.family.groups else self.drawn(name)

    def drawn(self, name: Node, salt: int = 0) -> Ball:
        """A value with the traits of `name`, and one that its law, if it has one, can give."""
        scope, law = Scope(self, Work()), name.data.law
        value = Ball(self._drawer(name, salt).draw(name.data, *scope.shape(name)))
        if law is None:
            return value
        V = scope.value(law.variance)
        if V.is_exact and exact.rank(V.matrix) < V.matrix.width:
            return balls.plus(scope.value(law.mean), balls.times(V, value))
        return value

    def _drawer(self, name: Node, salt: int = 0) -> Drawer:
        dice = Dice(name.data.name, self.style.name, self.seed, salt, *self.sizes)
        # In a deficient instance with an odd seed, only some of the matrices lose rank.
        deficient = self.deficient and (self.seed % 2 == 0 or dice.pick([False, True]))
        return Drawer(dice, self.style, deficient, self.digits)

    def _constrained(self, name: Node) -> Ball:
        names, residuals = self.family.groups[name]
        if name not in self._tied and name not in self._failures:
            try:
                drawer = self._drawer(names[0])
                self._tied |= equations.constrained(Scope(self, Work()), residuals, names, drawer)
            except AlgebraError as error:
                self._failures |= dict.fromkeys(names, str(error))
        if name in self._failures:
            raise Undecided(self._failures[name])
        return self._tied[name]


class Family:
    """The instances of every notation with these sizes and constraints."""

    def __init__(
        self, choices: SizeChoices, residuals: Sequence[Node], order: Sequence[Node]
    ) -> None:
        self.choices = choices
        self.groups = _groups(residuals, order)
        self.instance = lru_cache(maxsize=512)(self._instance)

    @cached_property
    def ordinary(self) -> list[Instance]:
        """Instances in which nothing is special, cheapest first."""
        general = enumerate(self.choices.general)
        return [self.instance(sizes, Style.ORDINARY, seed) for seed, sizes in general]

    @cached_property
    def first(self) -> Instance:
        """The smallest instance, of small whole numbers."""
        return self.instance(self.choices.smallest[0], Style.SMALL, 0)

    def edges(self) -> Iterator[Instance]:
        """Instances at and near the smallest sizes."""
        smallest = self.choices.smallest
        for seed, sizes in enumerate(smallest[:3] + smallest[-1:]):
            yield self.instance(sizes, Style.ORDINARY, 10 + seed)

    def deficient(self) -> Iterator[Instance]:
        """Instances in which matrices not declared of full rank do not have it."""
        for seed, sizes in enumerate(self.choices.general[:3] + self.choices.general[:1] * 3):
            yield self.instance(sizes, Style.ORDINARY, 20 + seed, True)

    def varied(self, count: int) -> Iterator[Instance]:
        """Small instances with every mixture of signs and scales."""
        choices = self.choices.smallest[:12] + self.choices.general[:2] * 3
        for seed in range(count):
            yield self.instance(choices[seed * 7 % len(choices)], Style.VARIED, seed)

    def far(self, digits: int) -> Iterator[Instance]:
        """Small instances in which some names are huge or tiny, by `digits` powers of ten."""
        for seed in range(30):
            yield self.instance(self.choices.general[0], Style.VARIED, seed, False, digits)

    def large(self, low: int, high: int, count: int) -> Iterator[Instance]:
        """Instances whose sizes start from `low` to `high`."""
        for seed in range(count):
            for sizes in self.choices.drawn(seed, low, high, 1 + seed * low // 2):
                yield self.instance(sizes, Style.ORDINARY, 30 + seed)

    def ladder(self, relevant: frozenset[str], deficient: bool) -> Iterator[Instance]:
        """Instances of small whole numbers, in rising order of the `relevant` sizes."""
        rungs: dict[Sizes, Sizes] = {}
        for sizes in self.choices.smallest + self.choices.general:
            pairs = zip(self.choices.names, sizes, strict=True)
            rungs.setdefault(tuple(size for name, size in pairs if name in relevant), sizes)
        for rung, key in enumerate(sorted(rungs, key=sum)[:12]):
            for seed in range(8 if len(rungs) == 1 else 4 if rung == 0 else 2):
                yield self.instance(rungs[key], Style.SMALL, seed)
                if deficient:
                    yield self.instance(rungs[key], Style.SMALL, seed, True)

    def _instance(
        self, sizes: Sizes, style: Style, seed: int, deficient: bool = False, digits: int = 0
    ) -> Instance:
        return Instance(self, sizes, style, seed, deficient, digits)


@lru_cache(maxsize=256)
def family_of(notation: Notation) -> Family:
    """The instances of a notation, shared with those that only add definitions to it."""
    primitives = [build.sym(s) for s in notation.symbols.values() if s.definition is None]
    sides = {side for name in primitives for side in name.shape if side != ONE}
    bounds = [
        *notation.bounds,
        *(side.plus(ONE, -1) for side in sorted(sides) if _may_vanish(side)),
    ]
    residuals = [equations.residual(*constraint) for constraint in notation.constraints]
    names = {name for size in (*sides, *bounds) for name, _ in size.terms}
    names |= {name.data.name for name in primitives if is_size(name)}
    order = tuple(name for name in primitives if any(name in r.free for r in residuals))
    return _family(tuple(sorted(names)), frozenset(sides), tuple(bounds), tuple(residuals), order)


@lru_cache(maxsize=32)
def _family(
    names: tuple[str, ...],
    sides: frozenset[Size],
    bounds: tuple[Size, ...],
    residuals: tuple[Node, ...],
    order: tuple[Node, ...],
) -> Family:
    return Family(SizeChoices(names, sides, bounds), residuals, order)


def _may_vanish(side: Size) -> bool:
    return side.constant < 0 or any(multiple < 0 for _, multiple in side.terms)


def _groups(
    residuals: Sequence[Node], order: Sequence[Node]
) -> Mapping[Node, tuple[list[Node], list[Node]]]:
    """For each constrained name, all the names tied to it and the residuals that tie them."""
    tied: dict[Node, frozenset[Node]] = {}
    for r in residuals:
        names = frozenset(name for name in r.free if not is_size(name))
        if not names:
            raise Undecided("an equation between sizes cannot be assumed")
        group = names.union(*(tied.get(name, ()) for name in names))
        tied |= dict.fromkeys(group, group)

    def declared(name: Node) -> tuple[int, str]:
        return order.index(name) if name in order else -1, name.data.name

    return {
        name: (sorted(group, key=declared), [r for r in residuals if r.free & group])
        for name, group in tied.items()
    }
