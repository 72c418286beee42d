"""The letters, atoms and rewriting rules in use, and arithmetic that keeps results reduced.

A rule replaces a word by a polynomial of lighter words, so rewriting ends. With G for (XᵀX)⁻¹
the rules are GXᵀX → I and XᵀXG → I, and HH = XGXᵀXGXᵀ reduces to XGXᵀ = H in one step, for
every n and p. A part of a word that is 1×1, such as yᵀHy, is taken out as an atom.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

from lsqlab.algebra import build
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.polynomial import Monomial, Poly, Unprovable
from lsqlab.algebra.size import ONE, SCALAR, Shape, Size
from lsqlab.algebra.tree import Node

STEPS = 60_000
"""How many products of terms one question may use."""
_DEPTH = 60


@dataclass
class Letter:
    """A matrix that is not taken apart. `mate` is the letter of its transpose."""

    node: Node
    mate: str
    weight: int
    traits: frozenset[str]
    inverse_of: Poly | None = None


@dataclass
class Atom:
    """A scalar that is not taken apart.

    Its `kind` is ``word`` or ``trace`` (of `word`), ``exp`` or ``log`` (of `poly`), ``radical``
    (its `order`th power is `poly`) or ``opaque``.
    """

    node: Node
    kind: str = "opaque"
    nonnegative: bool = False
    nonzero: bool = False
    word: str = ""
    poly: Poly = field(default_factory=dict)
    order: int = 1


class Ring:
    """Polynomials, reduced by `rules`."""

    def __init__(self) -> None:
        self.letters: dict[str, Letter] = {}
        self.atoms: list[Atom] = []
        self.rules: dict[str, Poly] = {}
        self.values: dict[int, Poly] = {}  # atoms that a scalar relation has eliminated
        self.bounds: list[Poly] = []  # combinations of sizes that are known not to be negative
        self.revision = 0
        self.steps = STEPS
        self._named: dict[Hashable, str] = {}
        self._numbered: dict[Hashable, int] = {}
        self._radicals: set[int] = set()
        self._openers: set[str] = set()
        self._closers: set[str] = set()
        self._reduced: dict[str, Poly] = {}
        self._heaviest = 1
        self._depth = 0

    def spend(self, steps: int) -> None:
        """Count work against the bound."""
        self.steps -= steps
        if self.steps < 0:
            raise Unprovable

    def known(self, key: Hashable) -> str | None:
        """The letter that was made under `key`."""
        return self._named.get(key)

    def letter(
        self, node: Node, traits: Iterable[str] = (), heavy: bool = False, key: Hashable = None
    ) -> str:
        """The letter for `node`. A heavy one outweighs all before it, so rules eliminate it."""
        key = node if key is None else key
        if key not in self._named:
            if heavy:
                self._heaviest *= 64
            weight, traits = self._heaviest if heavy else 1, frozenset(traits)
            char = self._named[key] = chr(256 + len(self.letters))
            mate = char if "symmetric" in traits else chr(ord(char) + 1)
            self.letters[mate] = Letter(build.transpose(node), char, weight, traits)
            self.letters[char] = Letter(node, mate, weight, traits)
            if ONE in node.shape:
                self._closers.add(char if node.shape.cols == ONE else mate)
                self._openers.add(mate if node.shape.cols == ONE else char)
        return self._named[key]

    def atom(self, key: Hashable, atom: Atom) -> int:
        """The number of the atom under `key`, which is `atom` if the key is new."""
        if key not in self._numbered:
            if atom.kind == "radical":
                self._radicals.add(len(self.atoms))
            self._numbered[key] = len(self.atoms)
            self.atoms.append(atom)
        return self._numbered[key]

    def changed(self) -> None:
        """Forget what was reduced under the rules as they were."""
        self.revision += 1
        self._reduced.clear()

    def order(self, word: str) -> tuple[int, str]:
        """The place of a word in the order that every rule descends."""
        return sum([self.letters[char].weight for char in word]), word

    def flipped(self, word: str) -> str:
        """The transpose of a word."""
        return "".join([self.letters[char].mate for char in reversed(word)])

    def shape(self, word: str) -> Shape:
        """The shape of a word that is not empty."""
        first, last = self.letters[word[0]], self.letters[word[-1]]
        return Shape(first.node.shape.rows, last.node.shape.cols)

    def halves(self, word: str) -> tuple[str, str] | None:
        """The column and the row, either perhaps empty, of a reduced word that holds a vector."""
        for place, char in enumerate(word):
            if char in self._openers:
                return word[:place], word[place:]
        return (word, "") if word and word[-1] in self._closers else None

    def product(self, *factors: Poly) -> Poly:
        """The reduced product."""
        return reduce(self._times, factors)

    def _times(self, a: Poly, b: Poly) -> Poly:
        self.spend(len(a) * len(b))
        total: Poly = {}
        for (left, u), x in a.items():
            for (right, v), y in b.items():
                self._add(total, P.times(left, right), u + v, x * y)
        return total

    def _add(self, total: Poly, monomial: Monomial, word: str, number: P.Number) -> None:
        for (inner, reduced), value in self.word(word).items():
            joined = P.times(monomial, inner)
            term = {(joined, reduced): value}
            if self._radicals:
                term = self._without_whole_powers(joined, reduced, value)
            P.accumulate(total, term, number)

    def _without_whole_powers(self, monomial: Monomial, word: str, number: P.Number) -> Poly:
        for atom, exponent in monomial:
            if atom in self._radicals and exponent >= (order := self.atoms[atom].order):
                rest = {(P.times(monomial, ((atom, -order),)), word): number}
                return self._deeper(lambda: self._times(rest, self.atoms[atom].poly))  # noqa: B023
        return {(monomial, word): number}

    def reduced(self, poly: Poly) -> Poly:
        """`poly` under the rules as they now are."""
        return self._times(poly, P.constant(1))

    def transposed(self, poly: Poly) -> Poly:
        """The reduced transpose."""
        return self.reduced({(m, self.flipped(word)): x for (m, word), x in poly.items()})

    def word(self, word: str) -> Poly:
        """The reduced form of a word."""
        if word not in self._reduced:
            self._reduced[word] = self._deeper(lambda: self._rewritten(word))
        return self._reduced[word]

    def _deeper(self, work: Callable[[], Poly]) -> Poly:
        if self._depth > _DEPTH:
            raise Unprovable
        self._depth += 1
        try:
            return work()
        finally:
            self._depth -= 1

    def _rewritten(self, word: str) -> Poly:
        start = None
        for place, char in enumerate(word):
            if char in self._openers:
                start = place
            elif start is not None and char in self._closers and place - start < len(word) - 1:
                inside, outside = word[start : place + 1], word[:start] + word[place + 1 :]
                return self._times(self.word(inside), self.word(outside))
        if (rewritten := self._by_one_rule(word)) is not None:
            return self.reduced(rewritten)
        if word and word[0] in self._openers and word[-1] in self._closers:
            return self._scalar(word)
        return P.of_word(word)

    def _by_one_rule(self, word: str) -> Poly | None:
        for lead, rest in self.rules.items():
            if (place := word.find(lead)) >= 0:
                before, after = word[:place], word[place + len(lead) :]
                return {(m, before + middle + after): x for (m, middle), x in rest.items()}
        return None

    def _scalar(self, word: str) -> Poly:
        """A 1×1 word equals its transpose: take whichever reduces to lighter words."""
        flipped = self.flipped(word)
        step = P.of_word(flipped) if flipped < word else self._by_one_rule(flipped)
        if step is not None and self._lighter(step, word):
            return self.reduced(step)
        return P.of_atom(self.word_atom("word", word))

    def _lighter(self, poly: Poly, word: str) -> bool:
        return all(self.order(other) < self.order(word) for _, other in poly)

    def word_atom(self, kind: str, word: str) -> int:
        """The atom for a 1×1 word, or for the trace of a word."""
        node = build.mul(*(self.letters[char].node for char in word))
        node = build.apply("tr", node) if kind == "trace" else node
        return self.atom((kind, word), Atom(node, kind, self.is_gram(word), word=word))

    def is_gram(self, word: str) -> bool:
        """Whether a word is BᵀB, or BᵀPB with P positive definite."""
        if self.flipped(word) != word:
            return False
        return (
            len(word) % 2 == 0 or "positive definite" in self.letters[word[len(word) // 2]].traits
        )

    def trace(self, poly: Poly, size: Size, cyclic: bool = True) -> Poly:
        """The trace of a matrix with `size` rows."""
        total: Poly = {}
        for (monomial, word), number in poly.items():
            value = self._deeper(lambda: self._trace(word, size, cyclic))  # noqa: B023
            P.accumulate(total, self._times({(monomial, ""): number}, value))
        return total

    def _trace(self, word: str, size: Size, cyclic: bool) -> Poly:
        if not word:
            return self.size(size)
        if not cyclic:
            return P.of_atom(self.word_atom("trace", min(word, self.flipped(word))))
        self.spend(len(word))
        if halves := self.halves(word):
            return self.word(halves[1] + halves[0])
        turns = [w[i:] + w[:i] for w in (word, self.flipped(word)) for i in range(len(w))]
        for turn in turns:
            if (step := self._by_one_rule(turn)) is not None and self._lighter(step, word):
                return self.trace(self.reduced(step), self.shape(turn).rows)
        return P.of_atom(self.word_atom("trace", min(turns)))

    def name(self, node: Node) -> int:
        """The atom for a scalar that has no parts."""
        positive = node.op == "pi" or (node.op == "sym" and "positive" in node.data.traits)
        return self.atom(node, Atom(node, nonnegative=positive, nonzero=positive))

    def size(self, size: Size) -> Poly:
        """A size as a scalar."""
        total = P.constant(size.constant)
        for name, multiple in size.terms:
            P.accumulate(total, P.of_atom(self.name(build.size(Size.named(name)))), multiple)
        return total

    def tree(self, poly: Poly, shape: Shape = SCALAR) -> Node:
        """A polynomial as an expression. Equal polynomials give equal trees."""
        terms = []
        for (monomial, word), number in sorted(poly.items(), key=lambda item: item[0][::-1]):
            factors = [self._power_tree(atom, exponent) for atom, exponent in monomial]
            if abs(number) != 1 or not (factors or word or shape != SCALAR):
                factors.insert(0, build.num(abs(Fraction(number))))
            if word:
                factors += [self.letters[char].node for char in word]
            elif shape != SCALAR:
                factors.append(build.eye(shape.rows))
            term = build.mul(*factors)
            terms.append(term if number > 0 else build.neg(term))
        return build.add(*terms) if terms else build.zero(shape)

    def _power_tree(self, atom: int, exponent: P.Number) -> Node:
        node = self.atoms[atom].node
        return node if exponent == 1 else build.power(node, build.num(Fraction(exponent)))
