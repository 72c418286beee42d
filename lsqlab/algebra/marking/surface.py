"""How an expression looks, with padding removed: HH, H² and 1·HH + 0 all look the same.

Nothing is multiplied out and no definition is opened, so two lines look different only if some
work was done between them.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from lsqlab.algebra import build
from lsqlab.algebra.tree import Node, as_size

_Product = tuple[frozenset[tuple[Hashable, int]], tuple[Hashable, ...]]
"""The scalar factors with their counts, and the other factors in order."""
_ONE: _Product = (frozenset(), ())


def surface(node: Node) -> frozenset[tuple[_Product, Fraction]]:
    """A value that is equal for expressions that look the same."""
    return frozenset(_terms(node).items())


def _terms(node: Node) -> dict[_Product, Fraction]:
    op, args = node.op, node.args
    if op in ("num", "eye", "zero"):
        value = Fraction(node.data if op == "num" else op == "eye")
        return {_ONE: value} if value else {}
    if op in ("add", "neg"):
        total: dict[_Product, Fraction] = {}
        for product, number in (term for part in args for term in _terms(part).items()):
            total[product] = total.get(product, 0) + (number if op == "add" else -number)
        return {product: number for product, number in total.items() if number}
    if op == "mul":
        return _product(args)
    if op == "div" and args[1].op == "num" and args[1].data:
        return {product: number / args[1].data for product, number in _terms(args[0]).items()}
    if op == "div":
        return _product((args[0], build.inv(args[1])))
    if op == "pow" and args[0].op == "norm" and args[1] == build.num(2):
        return _product((build.transpose(args[0].args[0]), args[0].args[0]))
    if op == "pow" and (times := as_size(args[1])) and not times.terms and 0 < times.constant < 9:
        return _product((args[0],) * times.constant)
    if op in ("T", "inv") and args[0].op == op:
        return _terms(args[0].args[0])
    return {_factor((op, node.data, tuple(map(surface, args))), node): Fraction(1)}


def _factor(look: Hashable, node: Node) -> _Product:
    return (frozenset([(look, 1)]), ()) if node.is_scalar else (frozenset(), (look,))


def _product(factors: tuple[Node, ...]) -> dict[_Product, Fraction]:
    number, rest = Fraction(1), []
    for factor in factors:
        terms = _terms(factor)
        if terms.keys() <= {_ONE}:
            number *= terms.get(_ONE, 0)
        else:
            rest.append((factor, terms))
    if not number:
        return {}
    if len(rest) == 1:
        return {product: number * multiple for product, multiple in rest[0][1].items()}
    scalars: Counter[Hashable] = Counter()
    matrices: tuple[Hashable, ...] = ()
    for factor, terms in rest:
        whole = {_factor(frozenset(terms.items()), factor): Fraction(1)}
        [(product, multiple)] = (terms if len(terms) == 1 else whole).items()
        scalars.update(dict(product[0]))
        matrices, number = matrices + product[1], number * multiple
    return {(frozenset(scalars.items()), matrices): number}
