"""The choice of sizes: within the notation's bounds, with no relation that holds in them all."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.refuting.draws import Dice
from lsqlab.algebra.size import Size

Sizes = tuple[int, ...]


class SizeChoices:
    """Values for the sizes `names` that keep each of `bounds` at least 0.

    `sides` are the sides of the declared matrices, which should be told apart as the names are.
    """

    def __init__(self, names: Iterable[str], sides: Iterable[Size], bounds: Iterable[Size]) -> None:
        self.names, self._bounds = tuple(names), tuple(bounds)
        self._sides = sorted({*sides, *map(Size.named, self.names)})

    @cached_property
    def smallest(self) -> list[Sizes]:
        """The smallest sizes allowed, and those just above them, in rising order."""
        count = len(self.names)
        starts = [
            [1 + raised.count(i) for i in range(count)]
            for extra in range(4 if count < 7 else 3)
            for raised in combinations_with_replacement(range(count), extra)
        ]
        starts += [[level] * count for level in (2, 3)]
        found = {sizes for start in starts for sizes in self._mended(start, Dice(*start), 0)}
        if not found:
            raise Undecided("no sizes could be found that obey the notation")
        return sorted(found, key=lambda sizes: (sum(sizes), sizes))

    @cached_property
    def general(self) -> list[Sizes]:
        """At least four sets of sizes, cheapest first, in which free sides come in both orders."""
        found = {sizes for seed in range(40) for sizes in self.drawn(seed, 2, 4, seed % 3 + 1)}
        facts = {sizes: self._facts(sizes) for sizes in sorted(found) or self.smallest}
        chosen = [min(facts, key=lambda sizes: sum(sizes) + 2 * self._ties(sizes))]
        orders, values = map(set, facts[chosen[0]])
        while len(chosen) < 7:
            gains = {
                s: (len(o - orders), s not in chosen, 2 * len(v - values) - sum(s))
                for s, (o, v) in facts.items()
            }
            best = max(gains, key=gains.__getitem__)
            if len(chosen) >= 4 and not gains[best][0]:
                break
            chosen.append(best)
            orders |= facts[best][0]
            values |= facts[best][1]
        return chosen[:1] + sorted(chosen[1:], key=sum)

    def drawn(self, seed: int, low: int, high: int, slack: int) -> Iterator[Sizes]:
        """Sizes that start from `low` to `high` and clear the bounds by `slack`, if any do."""
        dice = Dice("sizes", seed)
        return self._mended([dice.between(low, high) for _ in self.names], dice, slack)

    def _mended(self, start: list[int], dice: Dice, slack: int) -> Iterator[Sizes]:
        """Move one size at a time towards a bound that is not met, and yield the result, if any."""
        sizes = dict(zip(self.names, start, strict=True))
        for turn in range(400):
            margin = slack if turn < 20 else 0
            bound = next((b for b in self._bounds if b.terms and b.at(sizes) < margin), None)
            if bound is None:
                yield tuple(sizes.values())
                return
            if turn == 19:  # the bounds leave no slack
                sizes = dict(zip(self.names, start, strict=True))
                continue
            rising = [term for term in bound.terms if term[1] > 0]
            name, multiple = dice.pick(rising if rising and turn < 200 else bound.terms)
            step = -(-(margin - bound.at(sizes)) // abs(multiple))
            sizes[name] = max(sizes[name] + (step if multiple > 0 else -step), 1)

    def _values(self, sizes: Sizes) -> list[int]:
        return [side.at(dict(zip(self.names, sizes, strict=True))) for side in self._sides]

    def _ties(self, sizes: Sizes) -> int:
        values = self._values(sizes)
        return len(values) - len(set(values))

    def _facts(self, sizes: Sizes) -> tuple[set[object], set[object]]:
        """Which side exceeds which; and the value of each side and of each difference."""
        values = list(enumerate(self._values(sizes)))
        pairs = list(combinations(values, 2))
        orders: set[object] = {(i, j, a < b) for (i, a), (j, b) in pairs if a != b}
        return orders, {*values, *((i, j, a - b) for (i, a), (j, b) in pairs)}
