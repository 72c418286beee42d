"""Means, variances and covariances: exact, for polynomials and for exponentials of normals."""

from collections.abc import Mapping
from itertools import product
from math import prod

from lsqlab.algebra import build
from lsqlab.algebra.errors import Undecided
from lsqlab.algebra.refuting import balls
from lsqlab.algebra.refuting.balls import Ball
from lsqlab.algebra.refuting.cubature import cubature
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.refuting.scope import NODE_STEPS, Scope, rule
from lsqlab.algebra.tree import Node, varying

_MAX_TERMS = 32
_BEYOND = "only the moments of polynomials, and of exponentials of normal variables, are known"


@rule("Var", "Cov")
def _covariance(scope: Scope, node: Node) -> Ball:
    a, b = node.args[0], build.transpose(node.args[-1])
    second = scope.value(build.mean(Node("mul", (a, b), node.shape)))
    means = [scope.value(build.mean(side)) for side in (a, node.args[-1])]
    return balls.minus(second, balls.times(means[0], means[1].T))


@rule("E")
def _mean(scope: Scope, node: Node) -> Ball:
    body = node.args[0]
    names = varying(body)
    if degree(body, names) is not None:
        return _polynomial_mean(scope, body, {})
    if not all(name.data.law.normal for name in names):
        raise Undecided(_BEYOND)
    terms = [_tilted_mean(scope, *term) for term in _exponential_terms(body, names)]
    return balls.combination([1] * len(terms), terms)


def _polynomial_mean(scope: Scope, body: Node, shifts: Mapping[Node, Node]) -> Ball:
    """The mean of `body`, when the mean of each random name is moved by its shift."""
    names = sorted(varying(body), key=lambda name: name.data.name)
    found = degree(body, frozenset(names))
    if found is None:
        raise Undecided(_BEYOND)
    centres, laws = [], []
    for name in names:
        law = name.data.law
        if scope.values.is_constrained(name) or varying(law.mean) | varying(law.variance):
            raise Undecided(f"the law of {name.data.shown} is tied to other random values")
        centres.append(scope.value(build.add(law.mean, shifts[name]) if shifts else law.mean))
        laws.append((balls.exactly(scope.value(law.variance), "a moment"), law.normal))
    points = cubature(tuple(laws), found) if found > 1 else [(1, ())]
    scope.work.spend(2 * NODE_STEPS * len(points))
    values = []
    for _, offsets in points:
        moved = [Ball(c.matrix + step, c.error) for c, step in zip(centres, offsets, strict=False)]
        values.append(scope.where(dict(zip(names, moved or centres, strict=True))).value(body))
    return balls.combination([weight for weight, _ in points], values)


def _tilted_mean(scope: Scope, a: Node, g: Node) -> Ball:
    """E(exp(a) g(z)) = exp(E a + Var a / 2) · E g(z + Cov(z, a)), for normal z and affine a."""
    if degree(a, varying(a)) not in (0, 1):
        raise Undecided(_BEYOND)
    factor = build.apply("exp", build.add(build.mean(a), build.div(build.var(a), build.num(2))))
    shifts = {name: build.cov(name, a) for name in varying(g)}
    return balls.times(scope.value(factor), _polynomial_mean(scope, g, shifts))


def _exponential_terms(node: Node, names: frozenset[Node]) -> list[tuple[Node, Node]]:
    """Pairs (a, g) for which `node` is the sum of exp(a) · g."""
    if degree(node, names) is not None:
        return [(build.num(0), node)]
    if node.meaning is not None:
        return _exponential_terms(node.meaning, names)
    if node.op == "exp":
        return [(node.args[0], build.num(1))]
    parts = [_exponential_terms(arg, names) for arg in node.args]
    if prod(map(len, parts)) > _MAX_TERMS:
        raise Undecided(_BEYOND)
    if node.op == "add":
        return [term for part in parts for term in part]
    if node.op in ("pow", "prod", "div") and len(parts[0 if node.op == "pow" else -1]) > 1:
        raise Undecided(_BEYOND)
    return [_exponential_term(node, choice) for choice in product(*parts)]


def _exponential_term(node: Node, parts: tuple[tuple[Node, Node], ...]) -> tuple[Node, Node]:
    exponents, rest = [a for a, _ in parts], node.over(tuple(g for _, g in parts))
    if node.op in ("mul", "neg", "T"):
        return build.add(*exponents), rest
    if node.op == "div":
        return build.sub(*exponents), rest
    if node.op == "pow" and node.is_scalar and not varying(node.args[1]):
        return build.mul(node.args[1], exponents[0]), rest
    if node.op == "prod":
        return Node("sum", (*node.args[:3], exponents[3])), rest
    raise Undecided(_BEYOND)
