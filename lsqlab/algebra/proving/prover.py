"""Translating a tree into a reduced polynomial. Two sides are equal if they translate alike."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from lsqlab.algebra import build
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import calculus, determinants, entrywise, moments, scalars, sums
from lsqlab.algebra.proving import polynomial as P
from lsqlab.algebra.proving.facts import ALL, Fact
from lsqlab.algebra.proving.frames import Frames, partitions_of
from lsqlab.algebra.proving.inverses import Inverses
from lsqlab.algebra.proving.polynomial import Poly, Unprovable
from lsqlab.algebra.proving.positivity import is_sum_of_squares
from lsqlab.algebra.proving.ring import STEPS, Ring
from lsqlab.algebra.size import Shape
from lsqlab.algebra.tree import MOMENTS, Node, random_names, substitute

Equation = tuple[Node, Node]
_TAKEN_FIRST = MOMENTS | {"diff", "at"}


class Prover:
    """Proves equations about `topics` from the notation, some basic `facts` and what it is told.

    A proof holds for all sizes, wherever both sides are defined.
    """

    def __init__(
        self, notation: Notation, topics: Iterable[Node], facts: frozenset[Fact] = ALL
    ) -> None:
        self.notation, self.facts = notation, facts
        self.ring = Ring()
        topics = [*topics, *(side for pair in notation.constraints for side in pair)]
        topics += [name.data.law.mean for name in random_names(*topics)]
        self.frames = Frames(self.ring, topics)
        self.inverses = Inverses(self.frames, Fact.INVERSE in facts)
        self.ring.bounds = [self.ring.size(bound) for bound in notation.bounds]
        self._polys: dict[Node, Poly] = {}
        self._constrained: frozenset[Node] = frozenset()
        if Fact.ASSUMPTIONS in facts:
            self.assume(notation.constraints)

    def assume(self, equations: Sequence[Equation]) -> None:
        """Take equations as true from now on. One that cannot be made a rule is not used."""
        differences = sorted((build.sub(*pair) for pair in equations), key=lambda d: d.is_scalar)
        self._constrained = self._constrained.union(*(node.free for node in differences))
        for difference in differences * 2:  # a later rule may change how an earlier one reads
            self.ring.steps = STEPS
            try:
                self.frames.relate(self.poly(difference), difference.shape)
            except Unprovable:
                continue
            finally:
                self._polys.clear()

    def proves(self, left: Node, right: Node, unequal: Sequence[Equation] = ()) -> bool:
        """Whether the two sides are shown to be equal. `unequal` lists indices that differ."""
        self.ring.steps = STEPS
        try:
            for _ in range(3):  # rules that were found on the way may reduce what came before
                revision = self.ring.revision
                if self.equal(left, right):
                    return True
                if revision == self.ring.revision and not unequal:
                    break
                for pair in unequal:
                    self.frames.separate(*pair)
                self._polys.clear()
            return self._has_no_length(build.sub(left, right))
        except Unprovable:
            return False

    def _has_no_length(self, difference: Node) -> bool:
        """A real matrix B is zero if BᵀB is, which is how XᵀXv = 0 gives Xv = 0."""
        if difference.is_scalar or not (self._constrained or "pinv" in difference.ops):
            return False
        sides = difference, build.transpose(difference)
        squares = build.mul(*sides[::-1]), build.mul(*sides)
        return any(self.equal(square, build.zero(square.shape)) for square in squares)

    def equal(self, left: Node, right: Node) -> bool:
        """Whether two sides reduce alike under the rules found so far."""
        difference = P.minus(self.poly(left), self.poly(right))
        return not difference or scalars.is_zero(self.ring, self.ring.reduced(difference))

    def normal_form(self, node: Node) -> Poly:
        """The reduced polynomial, as a question of its own with a fresh bound on the work."""
        self.ring.steps = STEPS
        return self.ring.reduced(self.poly(node))

    def simplified(self, node: Node) -> Node:
        """The reduced form, as a tree."""
        return self.ring.tree(self.ring.reduced(self.poly(node)), node.shape)

    def is_positive(self, node: Node) -> bool:
        """Whether a scalar plainly exceeds zero."""
        poly = self.poly(node)
        return scalars.is_nonnegative(self.ring, poly) and scalars.is_nonzero(self.ring, poly)

    def is_nonnegative(self, node: Node) -> bool:
        """Whether a scalar is plainly not negative, or a matrix plainly positive semidefinite."""
        if is_sum_of_squares(node, self.equal):
            return True
        return node.is_scalar and scalars.is_nonnegative(self.ring, self.poly(node))

    def opaque(self, node: Node, symmetric: bool = False) -> Poly:
        """An expression that is not taken apart, and equals only itself."""
        if node.is_scalar:
            return P.of_atom(self.ring.name(node))
        return self.frames.embedded(self.ring.letter(node, ["symmetric"] * symmetric, heavy=True))

    def poly(self, node: Node) -> Poly:
        """The reduced polynomial of an expression."""
        if node not in self._polys:
            self.ring.spend(1)
            self._polys[node] = scalars.resolved(self.ring, self._translated(node))
        return self._polys[node]

    def _translated(self, node: Node) -> Poly:
        if node.meaning is not None:
            return self.poly(node.meaning)
        ring, frames, args = self.ring, self.frames, node.args
        if node.op in entrywise.OPS:
            return self.poly(entrywise.as_products(node, self.notation.origin))
        match node.op:
            case "sym" if not node.is_scalar:
                return frames.embedded(self.symbol_letter(node))
            case "sym" | "pi" | "index":
                return P.of_atom(ring.name(node))
            case "num":
                return P.constant(node.data)
            case "add":
                return P.sum_of(map(self.poly, args))
            case "neg":
                return P.scaled(self.poly(args[0]), -1)
            case "mul":
                return ring.product(*map(self.poly, args))
            case "T":
                return ring.transposed(self.poly(args[0]))
            case "div":
                return ring.product(self.poly(args[0]), self._scalar_power(args[1], -1))
            case "inv":
                return self._power(args[0], build.num(-1))
            case "pow":
                return self._power(*args)
            case "eye":
                return frames.identity(node.shape.rows)
            case "zero":
                return {}
            case "ones":
                return frames.ones(node.shape.rows)
            case "unit":
                return frames.unit(node)
            case "drop":
                return ring.product(frames.dropper(args[1]), self.poly(args[0]))
            case "block":
                cells = [self.poly(cell) for cell in args]
                rows = [cells[i : i + node.data] for i in range(0, len(cells), node.data)]
                return frames.joined(rows, *partitions_of(node))
            case "sum":
                return sums.indexed_sum(self, node)
            case "prod":
                return sums.indexed_product(self, node)
            case "E" | "Var" | "Cov" if self._has_solved_unknown(node):
                raise Unprovable  # the unknown may be random, through the equations that fix it
            case "E":
                return moments.mean(self, args[0])
            case "Var" | "Cov":
                return moments.covariance(self, args[0], args[-1])
            case "diff" | "at" if "diff" in node.ops and Fact.DERIVATIVE not in self.facts:
                return self.opaque(node.over((self.simplified(args[0]), *args[1:])))
            case "diff" | "at":
                return self.poly(self.worked_out(node))
        return self._function(node.op, args[0])

    def _has_solved_unknown(self, node: Node) -> bool:
        return any("unknown" in name.data.traits for name in node.names & self._constrained)

    def _function(self, op: str, a: Node) -> Poly:
        ring = self.ring
        match op:
            case "tr" if a.is_scalar:
                return self.poly(a)
            case "tr":
                return ring.trace(self.poly(a), a.shape.rows, Fact.TRACE in self.facts)
            case "norm":
                square = build.apply("tr", build.mul(build.transpose(a), a))
                return self._scalar_power(square, Fraction(1, 2))
            case "abs":
                return ring.product(*(scalars.magnitude_power(ring, *f) for f in self._factors(a)))
            case "log":
                self._note_nonnegative(a)
                return P.sum_of(P.scaled(scalars.log(ring, f), e) for f, e in self._factors(a))
            case "exp":
                return scalars.exp(ring, self.poly(a))
            case "det":
                return determinants.determinant(self.inverses, self.poly(a), a.shape.rows)
            case "rank":
                return determinants.rank(self.inverses, self.poly(a), a.shape)
            case "pinv":
                return self.inverses.pseudoinverse(self.poly(a), a.shape)
        raise Unprovable

    def symbol_letter(self, node: Node) -> str:
        """The letter of a primitive matrix, with the rules that its traits give."""
        ring, frames, traits = self.ring, self.frames, node.data.traits
        if char := ring.known(node):
            return char
        assumed = Fact.ASSUMPTIONS in self.facts
        traits = traits if assumed else traits - {"orthonormal"}
        char = ring.letter(node, traits, heavy="unknown" in traits)
        a, (rows, cols) = frames.embedded(char), node.shape
        if "diagonal" in traits:
            frames.diagonal(char)
        if "orthonormal" in traits:
            pairs = [(ring.transposed(a), a), (a, ring.transposed(a))]
            for pair in pairs if rows == cols else pairs[:1]:
                frames.relate(
                    P.minus(ring.product(*pair), frames.identity(cols)), Shape(cols, cols)
                )
        if "idempotent" in traits and assumed:
            frames.relate(P.minus(ring.product(a, a), a), node.shape)
        return char

    def _power(self, base: Node, exponent: Node) -> Poly:
        ring, size = self.ring, base.shape.rows
        number = P.as_number(self.poly(exponent))
        if number is None and base.is_scalar and self.is_nonnegative(base):
            return self.poly(build.apply("exp", build.mul(exponent, build.apply("log", base))))
        if number is None or (not base.is_scalar and number.denominator > 2):
            return self.opaque(build.power(self.simplified(base), self.simplified(exponent)))
        if base.is_scalar:
            return self._scalar_power(base, number)
        poly, whole = self.poly(base), number // 1
        factors = [self.frames.identity(size)]
        if whole != number:
            factors.append(self.inverses.root(poly, size))
        if whole < 0:
            definite = is_sum_of_squares(base, self.equal)
            poly = self.inverses.inverse(ring.reduced(poly), size, definite)
        return ring.product(*factors, scalars.power(ring, poly, abs(whole)))

    def _scalar_power(self, base: Node, exponent: P.Number) -> Poly:
        """A power taken factor by factor, so that no polynomial ever has to be factorised."""
        ring = self.ring
        if exponent.denominator == 1 and exponent >= 0:
            return scalars.power(ring, self.poly(base), exponent)
        power = scalars.power
        if exponent.denominator != 1:
            self._note_nonnegative(base)
            power = scalars.magnitude_power
        return ring.product(*(power(ring, f, e * exponent) for f, e in self._factors(base)))

    def _factors(self, node: Node, times: int = 1) -> list[tuple[Poly, int]]:
        """A scalar as written, as a product of whole powers."""
        if node.meaning is not None:
            return self._factors(node.meaning, times)
        if node.op == "div":
            return self._factors(node.args[0], times) + self._factors(node.args[1], -times)
        if node.op == "pow" and isinstance(e := P.as_number(self.poly(node.args[1])), int) and e:
            return self._factors(node.args[0], times * e)
        if node.op == "mul" and (outside := [part for part in node.args if part.is_scalar]):
            inside = [part for part in node.args if not part.is_scalar]
            parts = [*outside, build.mul(*inside)] if inside else outside
            return [factor for part in parts for factor in self._factors(part, times)]
        if is_sum_of_squares(node, self.equal):
            scalars.note_nonnegative(self.ring, self.poly(node))
        return [(self.poly(node), times)]

    def _note_nonnegative(self, node: Node) -> None:
        """What is under a root or a logarithm is not negative, wherever that is defined."""
        factors = self._factors(node)
        doubtful = [f for f, e in factors if e % 2 and not scalars.is_nonnegative(self.ring, f)]
        if len(doubtful) == 1:
            scalars.note_nonnegative(self.ring, doubtful[0])

    def worked_out(self, node: Node, name: Node | None = None) -> Node:
        """`node` with its derivatives taken, and any moment that depends on `name` replaced."""
        if not node.ops & _TAKEN_FIRST:
            return node
        if node.meaning is not None:
            return self.worked_out(node.meaning, name)
        if node.op in ("diff", "at"):
            variable = calculus.variable_name(node.args[1])
            inner = self.worked_out(node.args[0], variable)
            if node.op == "at":
                return self.worked_out(substitute(inner, {variable: node.args[2]}), name)
            return self.worked_out(
                calculus.derivative(inner, node.args[1], self.notation.origin), name
            )
        if node.op in MOMENTS and name in node.free:
            value = self.simplified(node)
            stuck = any(part.op in MOMENTS and name in part.free for part in value.walk())
            if stuck or name in self._constrained:
                raise Unprovable
            return value
        if node.op in MOMENTS:
            return node
        return node.over(tuple(self.worked_out(part, name) for part in node.args))
