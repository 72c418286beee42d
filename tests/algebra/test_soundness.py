"""The prover, the refuter, the printer and the reader, tried against one another at random.

Each case is a random expression and a changed copy. Set LSQLAB_SOUNDNESS_CASES for a longer run.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from lsqlab.algebra import build as b
from lsqlab.algebra import edits, inequalities
from lsqlab.algebra.errors import AlgebraError, LimitError, ShapeError, Undecided
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.proving import Prover, proves
from lsqlab.algebra.reading import read
from lsqlab.algebra.refuting import refute
from lsqlab.algebra.size import ONE, SCALAR, Shape
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, substitute

CASES = int(os.environ.get("LSQLAB_SOUNDNESS_CASES", "450"))
NOTATIONS = {
    "default": "",
    "any rank": "sizes m\nX: n x k\nA: m x k\nB: k x k\nF: k x k, symmetric\nt: scalar",
    "traits": "Q: n x k, orthonormal\nP: n x n, symmetric, idempotent\nO: k x k, idempotent\n"
    "L: n x n, diagonal, positive definite\nR: k x k, upper triangular, invertible",
    "constraints": "sizes q\nA: k x n\nC: q x k\nd: q vector\nu: k vector\n"
    "assume X u = 1_n\nassume A X = 0\nassume C beta = d",
    "blocks": "sizes q, r\nX_1: n x q, full rank\nX_2: n x r, full rank\nZ := [X_1, X_2]\n"
    "assume X_1' X_2 = 0",
    "laws": "V: n x n, positive definite\nu ~ (X beta, V)\nz ~ N(c, lambda I_k)\nt: scalar",
}
T, TWO, HALF = b.transpose, b.num(2), b.div(b.num(1), b.num(2))


class Maker:
    """Random expressions of a wanted shape. Each `_make_` method may return None."""

    def __init__(self, notation, random):
        self.notation, self.random, self.pick = notation, random, random.choice
        names = map(b.sym, notation.symbols.values())
        self.names = [n for n in names if not any(free.op == "index" for free in n.free)]
        self.primitives = [
            n for n in self.names if n.meaning is None and "size" not in n.data.traits
        ]
        self.sides = sorted({side for name in self.names for side in name.shape} - {ONE})
        self.makers = [getattr(self, name) for name in dir(self) if name.startswith("_make_")]
        self.makers += [self._make_product] * 5 + [self._make_sum] * 2
        self.indices = {}

    def __call__(self, shape, depth):
        while depth > 0:
            if node := self.pick(self.makers)(shape, depth - self.pick([1, 1, 2])):
                return node
        return self.leaf(shape)

    def shape(self):
        return Shape(*(self.pick([ONE, ONE, *self.sides]) for _ in range(2)))

    def leaf(self, shape):
        found = [n for name in self.names for n in (name, name, T(name)) if n.shape == shape]
        if shape == SCALAR:
            found = [n for n in found if n.op == "sym"] + [b.num(self.pick([0, 1, 2, 3])), b.PI]
        elif shape.rows == shape.cols:
            found.append(b.eye(shape.rows))
        elif shape.cols == ONE:
            found.append(b.ones(shape.rows))
        elif shape.rows == ONE:
            found.append(T(b.ones(shape.cols)))
        if self.random.random() < 0.02:
            return b.zero(shape)
        if found:
            return self.pick(found)
        return b.mul(self.leaf(Shape(shape.rows, ONE)), self.leaf(Shape(ONE, shape.cols)))

    def unit(self, side):
        origin = self.notation.origin(side)
        free = b.index("ijlab"[self.sides.index(side)])
        return b.unit(self.pick([b.num(origin), *[self.indices.get(side, free)] * 3]), side, origin)

    def confusions(self, node):
        """Another name of the same shape, or another place on the same axis."""
        if node.op == "sym":
            yield self.pick([name for name in self.names if name.shape == node.shape])
        if node.op in ("entry", "row", "col", "drop"):
            yield node.over((*node.args[:-1], self.unit(node.args[-1].shape.rows)))

    def _make_sum(self, shape, depth):
        return self.pick([b.add, b.sub])(self(shape, depth), self(shape, depth))

    def _make_product(self, shape, depth):
        inner = self.pick([ONE, *self.sides])
        return b.mul(self(Shape(shape.rows, inner), depth), self(Shape(inner, shape.cols), depth))

    def _make_multiple(self, shape, depth):
        a, t = self(shape, depth), self(SCALAR, depth)
        return self.pick([b.mul(t, a), b.div(a, t), b.neg(a)])

    def _make_transpose(self, shape, depth):
        return self.pick([T, T, T, b.pinv])(self(Shape(shape.cols, shape.rows), depth))

    def _make_power(self, shape, depth):
        if shape.rows == shape.cols:
            a = self(Shape(self.pick(self.sides), shape.cols), depth)
            a = self.pick([b.mul(T(a), a), self(shape, depth)])
            return self.pick([b.inv(a), b.inv(a), b.power(a, TWO), b.sqrt(a)])

    def _make_function(self, shape, depth):
        if shape == SCALAR:
            a, op = self(shape, depth), self.pick(["abs", "log", "exp", "pow"])
            return b.power(a, self.leaf(SCALAR)) if op == "pow" else b.apply(op, a)

    def _make_measure(self, shape, depth):
        if shape == SCALAR:
            op, side = (
                self.pick(["tr", "tr", "det", "rank", "norm", "total"]),
                self.pick(self.sides),
            )
            other = side if op in ("tr", "det") else self.pick([ONE, *self.sides])
            return b.apply(op, self(Shape(side, other), depth))

    def _make_entrywise(self, shape, depth):
        if shape != SCALAR:
            a = self(shape, depth)
            options = [b.had(a, self(shape, depth)), b.epow(a, TWO)]
            if shape.cols in (ONE, shape.rows):
                cols = shape.rows if shape.cols == ONE else ONE
                options += [b.diag(self(Shape(shape.rows, cols), depth))] * 2
            return self.pick(options)

    def _make_part(self, shape, depth):
        side = self.pick(self.sides)
        if shape == SCALAR:
            a = self(Shape(side, self.pick([ONE, *self.sides])), depth)
            return b.entry(a, *(self.unit(s) for s in a.shape if s != ONE))
        if shape.rows == ONE:
            return b.row(self(Shape(side, shape.cols), depth), self.unit(side))
        if shape.cols == ONE:
            return b.col(self(Shape(shape.rows, side), depth), self.unit(side))

    def _make_deletion(self, shape, depth):
        side = self.pick(self.sides)
        at = self.unit(side)
        left, right = (b.drop(self(Shape(side, cols), depth), at) for cols in shape)
        return b.mul(T(left), right)

    def _make_blocks(self, shape, depth):
        inner = [self.pick([ONE, *self.sides]) for _ in range(2)]
        left = b.block([[self(Shape(shape.rows, side), depth - 1) for side in inner]])
        return b.mul(left, b.block([[self(Shape(side, shape.cols), depth - 1)] for side in inner]))

    def _make_series(self, shape, depth):
        side, outer = self.pick(self.sides), self.indices
        self.indices = {**outer, side: b.index(self.pick("ijl"))}
        axis = b.unit(self.indices[side], side, self.notation.origin(side))
        weight = b.entry(self(Shape(side, ONE), depth - 1), axis)
        node = b.sum_along(axis, b.mul(weight, self(shape, depth)))
        self.indices = outer
        return Node("prod", node.args) if shape == SCALAR and self.random.random() < 0.2 else node

    def _make_moment(self, shape, depth):
        left, right = (self(Shape(side, ONE), depth) for side in shape)
        options = [b.mean(self(shape, depth)), b.cov(left, right)]
        return self.pick(options + [b.var(left)] * (shape.rows == shape.cols))

    def _make_derivative(self, shape, depth):
        variable = self.pick([name for name in self.primitives if name.shape.cols == ONE])
        if variable.is_scalar:
            return b.diff(self(shape, depth), self.pick([variable, b.power(variable, TWO)]))
        if variable.shape.rows == shape.rows:
            return b.diff(self(Shape(shape.cols, ONE), depth), variable)
        if variable.shape.rows == shape.cols:
            return b.diff(self(Shape(shape.rows, ONE), depth), T(variable))
        return b.diff(self(shape, depth), b.entry(variable, self.unit(variable.shape.rows)))

    def _make_value(self, shape, depth):
        variable = self.pick([name for name in self.primitives if name.shape.cols == ONE])
        value = self(variable.shape, depth - 1)
        if "positive" in variable.data.traits:
            value = b.add(b.power(value, TWO), b.num(1))
        return b.at(self(shape, depth), variable, value)


def laws(node):
    """Rewritings that keep the value, wherever both sides have one."""
    a, *rest = node.args or [None]
    last, kind = (rest or [a])[-1], (node.op, a and a.op)
    if not node.args:
        yield T(T(node))
    if node.op == "neg":
        yield b.sub(a, b.mul(TWO, a))
    if node.meaning is not None:
        yield node.meaning
    if node.op == "add":
        yield b.add(*reversed(node.args))
    if node.op == "mul" and len(rest) == 1:
        yield T(b.mul(T(last), T(a)))
        if last.op == "add":
            yield b.add(*(b.mul(a, term) for term in last.args))
        if a.is_scalar:
            yield b.mul(last, a)
        elif node.is_scalar:
            yield b.apply("tr", b.mul(last, a))
        if a.op == last.op == "block" and (a.data, last.data) == (len(a.args), 1):
            yield b.add(*map(b.mul, a.args, last.args))
        if a.op == "T" and a.args[0].op == last.op == "drop":
            (A, at), B = a.args[0].args, last.args[0]
            rows = [(b.entry if M.shape.cols == ONE else b.row)(M, at) for M in (A, B)]
            yield b.sub(b.mul(T(A), B), b.mul(T(rows[0]), rows[1]))
    if a and a.op == "add" and node.op in ("T", "tr", "E", "diff", "entry", "row", "diag", "at"):
        yield b.add(*(node.over((term, *rest)) for term in a.args))
    if kind == ("diff", "mul") and last.is_scalar and len(a.args) == 2:
        f, g = a.args
        yield b.add(b.mul(b.diff(f, last), g), b.mul(f, b.diff(g, last)))
    if kind == ("diff", "log"):
        yield b.div(b.diff(a.args[0], last), a.args[0])
    if node.op == "inv":
        yield from (T(b.inv(T(a))), b.mul(node, a, node), b.pinv(a))
    if node.op == "pinv":
        yield b.mul(b.pinv(b.mul(T(a), a)), T(a))
    if node.op in ("pow", "epow") and last == TWO:
        yield (b.mul if node.op == "pow" else b.had)(a, a)
    if node.op in ("det", "rank", "tr", "norm", "total"):
        yield b.apply(node.op, T(a))
    if node.op in ("norm", "abs"):
        yield b.sqrt(b.apply("tr", b.mul(T(a), a)))
    if node.op == "log":
        yield b.mul(TWO, b.apply("log", b.sqrt(a)))
    if node.op == "exp":
        yield b.inv(b.apply("exp", b.neg(a)))
    if node.op == "entry" and len(rest) == 2:
        yield b.entry(T(a), last, rest[0])
    if node.op in ("sum", "prod"):
        low, high, body = rest
        others = Node(node.op, (a, b.add(low, b.num(1)), high, body), node.shape)
        yield (b.add if node.op == "sum" else b.mul)(substitute(body, {a: low}), others)
    if node.op in ("Var", "Cov"):
        yield b.mean(b.mul(b.sub(a, b.mean(a)), T(last)))
    if node.op == "at":
        yield substitute(a, {rest[0]: last})


def fallacies(node):
    """Rewritings that look like laws, and hold only sometimes."""
    a, *rest = node.args or [None]
    if a and a.op in ("mul", "add", "had") and not rest:
        for join in (b.mul, b.add):
            with suppress(ShapeError):
                parts = [UNARY.get(node.op, lambda x: b.apply(node.op, x))(x) for x in a.args]
                yield from (join(*parts), join(*reversed(parts)))
    if a and a.op in ("mul", "add") and node.op in ("pow", "epow"):
        with suppress(ShapeError):
            yield a.over(
                tuple(
                    (b.power if node.op == "pow" or x.is_scalar else b.epow)(x, *rest)
                    for x in a.args
                )
            )
    nested = a and a.args and a.op not in ("sum", "prod")
    if nested and node.op in ("pow", "log", "exp", "inv", "pinv", "E", "diag", "abs"):
        yield a.args[0]
        if a.shape == node.shape == a.args[0].shape:
            yield a.over((node.over((a.args[0], *rest)), *a.args[1:]))
    body = rest[-1] if node.op in ("sum", "prod") else a
    if node.op in ("E", "Var", "diff", "at", "sum", "prod") and body.op == "mul":
        first, *others = body.args
        if len(others) == 1 and others[0].shape == body.shape:
            inner = tuple(others[0] if arg is body else arg for arg in node.args)
            with suppress(ShapeError):
                yield b.mul(first, node.over(inner))
    if node.op == "rank":
        yield from map(b.size, a.shape)
    if node.op == "pinv":
        yield from (T(a), b.mul(b.inv(b.mul(T(a), a)), T(a)))
    if node.op in ("diff", "Var", "Cov", "entry"):
        yield b.zero(node.shape)
    if node.op == "Cov":
        yield b.cov(rest[0], a)
    if node.op == "at":
        yield a


def guesses(node):
    """Rewritings that are right only for special matrices and positive numbers."""
    if node.op == "mul":
        yield b.zero(node.shape)
    if node.shape.rows == node.shape.cols:
        yield from (T(node), b.eye(node.shape.rows), b.mul(node, node))
    if node.is_scalar:
        yield b.sqrt(b.power(node, TWO))


UNARY = {
    "T": T,
    "inv": b.inv,
    "pinv": b.pinv,
    "E": b.mean,
    "Var": b.var,
    "diag": b.diag,
    "neg": b.neg,
}
SLIPS = [edits.flip_sign, edits.reorder, edits.drop_part, edits.drop_operation, edits.change_number]


def changed(node, edit, random):
    options = [other for other in edits.edited(node, edit) if other.shape == node.shape]
    options = [other for other in options if other != node]
    return random.choice(options) if options else node


def pairs(name):
    """An expression, a changed copy, and whether the change is known to keep the value."""
    notation = Notation.parse(NOTATIONS[name])
    for number in range(CASES // len(NOTATIONS)):
        random = Random(f"{name} {number}")
        make = Maker(notation, random)
        left = right = make(make.shape(), random.randint(1, 4))
        lawful = number % 3 == 0
        if not lawful:
            for slip in (fallacies, random.choice([make.confusions] * 3 + SLIPS), guesses):
                if right == left and random.random() < 0.8:
                    right = changed(right, slip, random)
        for _ in range(random.randint(lawful, 3)):
            right = changed(right, laws, random)
        yield notation, left, right, lawful


@pytest.mark.parametrize("name", NOTATIONS)
def test_nothing_proved_or_rewritten_by_a_law_is_refuted(name):
    counts, faults = Counter(), []
    for notation, left, right, lawful in pairs(name):
        proved = proves(left, right, notation)
        try:
            found = refute(Claim(left, "=", right), notation, shrink=False)
        except (Undecided, LimitError):
            counts["undecided"] += 1
            continue
        outcome = "held" if found is None else "undefined" if found.undefined else "refuted"
        counts["proved" if proved and found is None else outcome] += 1
        if outcome == "refuted" and (proved or lawful):
            faults.append(f"{'proved' if proved else 'lawful'}: {latex(left)} = {latex(right)}")
    print(name, dict(counts))
    assert not faults, "\n".join(sorted(faults, key=len)[:20])
    assert min(counts["proved"], counts["refuted"]) > counts.total() / 8


@pytest.mark.parametrize("name", NOTATIONS)
def test_no_proved_inequality_is_refuted(name):
    notation, proved, faults = Notation.parse(NOTATIONS[name]), 0, []
    for number in range(CASES // len(NOTATIONS) // 6):
        random = Random(f"inequality {name} {number}")
        make = Maker(notation, random)
        inner, outer = make.shape()
        B, M = make(Shape(inner, outer), number % 3), make(Shape(inner, inner), number % 2)
        right = make.pick([b.zero(Shape(outer, outer))] * 2 + [make(Shape(outer, outer), 1)])
        left = b.add(make.pick([b.mul(T(B), B), b.mul(T(B), M, B)]), right)
        left = changed(left, make.pick([laws, laws, guesses, make.confusions, *SLIPS]), random)
        relation = make.pick([">=", ">=", ">"])
        if inequalities.proves(Prover(notation, (left, right)), left, relation, right):
            proved += 1
            with suppress(Undecided, LimitError):
                found = refute(Claim(left, relation, right), notation, shrink=False)
                if found and not found.undefined:
                    faults.append(f"{latex(left)} {relation} {latex(right)}")
    assert not faults, "\n".join(sorted(faults, key=len)[:20])
    assert proved > 0


@pytest.mark.parametrize("name", NOTATIONS)
def test_what_is_printed_is_read_back_as_the_same_tree(name):
    faults = []
    for notation, left, right, _ in pairs(name):
        for node in (left, right):
            try:
                found = read(latex(node), notation)
            except AlgebraError as error:
                found = error
            if found != node:
                faults.append(f"{latex(node)} is {node}, but was read as {found}")
    assert not faults, "\n".join(sorted(faults, key=len)[:20])
