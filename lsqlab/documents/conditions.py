"""Equations that claim nothing, known by their form: values, constraints, equations to solve."""

import re

from lsqlab.algebra import build
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.tree import MOMENTS, Node, rewrite
from lsqlab.documents.chains import Chain
from lsqlab.documents.trials import EQUALS, Trial, value_of

_DERIVATIVE = re.compile(r"\\partial|\\nabla|∂|∇|\\frac\s*\{\s*(\\mathrm\s*\{d\}|d)")
_ZERO = re.compile(r"(\\[a-z]+|[{}\s])*0[{}\s]*(_.*)?")
_WRITTEN_OUT = re.compile(r"\\begin\s*\{(\w?matrix|array)|I\}*_\{?\d|^(\\left)?[(\[][^()]*,")
_COUNT = re.compile(r"(?:[\d\s,.+\-…i-nqp]|\\ell|\\[lc]?dots|\\?[{}])+")


def is_range(chain: Chain) -> bool:
    """Whether a chain only says which values a name takes, as ``i = 1, …, n`` does.

    ℓ is also the log-likelihood, so it is an index only among numbers and sizes.
    """
    sides = [side.text for link in chain.links for side in (link.left, link.right) if side]
    counts = chain.is_listed and re.fullmatch(r"[a-z]=[01](,\d)?", "=".join(sides))
    typed = any(re.match(r"\\mathbb\s*\{?R", side) for side in sides)
    ell = not {"l", r"\ell"}.isdisjoint(sides) and all(map(_COUNT.fullmatch, sides))
    return typed or "i" in sides or "j" in sides or ell or bool(counts)


def is_zero(text: str) -> bool:
    """Whether a side is a zero, in any font."""
    return bool(_ZERO.fullmatch(text))


def has_zero(trial: Trial) -> bool:
    """Whether either side is a zero."""
    return is_zero(trial.left) or is_zero(trial.right)


def states_model(trial: Trial) -> bool:
    """Whether it gives one observation as a mean, of any form, plus its error."""
    names = trial.written - {"X", "x", "i", "j", "p", "k", "T"}
    observed = "_" in trial.left and re.search(r"\+[^+]*(epsilon|ε)\W*_\W*\w\W*$", trial.right)
    return bool(observed) and names - {"y", "Y", "sigma"} == {"beta", "epsilon"}


def sets_derivative_to_zero(chain: Chain) -> bool:
    """Whether a chain holds both a derivative and a zero."""
    sides = [side.text for link in chain.links for side in (link.left, link.right) if side]
    return any(map(is_zero, sides)) and any(map(_DERIVATIVE.search, sides))


def is_parameter(node: Node) -> bool:
    """Whether this is a size, or a fixed name without a formula, or an entry or power of one."""
    if node.op in ("entry", "row", "T") or (node.op == "pow" and node.args[1].op == "num"):
        return is_parameter(node.args[0])
    if node.op != "sym":
        return False
    return not node.data.law if node.meaning is None else _only_sizes(node)


def gives_value(trial: Trial) -> bool:
    """Whether it gives a value to parameters, as n = 50, β₁ = β₂, cᵀβ = 0 and W = I do."""
    if not trial.sides or any(not side.ops.isdisjoint([*MOMENTS, "diff"]) for side in trial.sides):
        return False
    left, right = trial.sides
    if is_parameter(left) and (is_parameter(right) or left.names.isdisjoint(right.names)):
        return True
    restricts = all(is_parameter(node) and _is_small(node) for node in _names(left))
    return restricts and bool(left.names) and not right.names


def gives_data(trial: Trial) -> bool:
    """Whether one side is made of particular numbers, as in a worked example, and one is not."""
    sides = [value_of(text, trial.notation) for text in (trial.left, trial.right)]
    numbers = [side for side in sides if isinstance(side, Node) and _is_particular(side)]
    return len(numbers) == 1 and all(isinstance(side, Node) for side in sides)


def has_own_sizes(trial: Trial) -> bool:
    """Whether shapes clash only as a matrix that is written out may clash with one of any size."""
    written_out = any(map(_WRITTEN_OUT.search, (trial.left, trial.right)))
    return trial.is_ill_shaped and written_out and bool(trial.written - {"I", "T"})


def is_renaming(trial: Trial) -> bool:
    """Whether a parameter's letter is taken for something of another shape, as W for Wald's."""
    left, right = (value_of(text, trial.notation) for text in (trial.left, trial.right))
    if not (isinstance(left, Node) and isinstance(right, Node) and left.op == "sym"):
        return False
    return is_parameter(left) and left.shape != right.shape and left not in right.names


def is_rounded(trial: Trial) -> bool:
    """Whether it is arithmetic that is right to the last decimal place shown."""
    places = [len(digits) for digits in re.findall(r"\d\.(\d+)", trial.right)]
    if not (places and trial.sides and trial.sign in EQUALS and trial.sides[0].is_scalar):
        return False
    gap = f"|({trial.left}) - ({trial.right})|"
    return Trial(gap, "≤", f"10^{{-{min(places)}}}", trial.notation).holds


def is_about_parameters(trial: Trial) -> bool:
    """Whether it names nothing that is worked out from the data, such as β̂, e or H."""
    sides = trial.sides or ()
    plain = all(node.meaning is None or _only_sizes(node) for s in sides for node in _names(s))
    return bool(sides) and plain and all(side.ops.isdisjoint(MOMENTS) for side in sides)


def holds_at_estimate(trial: Trial, solving: bool = False) -> bool:
    """Whether it is a linear equation for β that β̂ solves, as the normal equations are.

    Two sides that both vanish at β̂ are two forms of one gradient, which must agree everywhere,
    unless the author is `solving` an equation.
    """
    swaps, sides = _swaps(trial, ("beta", "betahat")), trial.sides
    if not (swaps and sides and is_about_parameters(trial)):
        return False
    if any("diff" in side.ops or degree(side, frozenset(swaps)) not in (0, 1) for side in sides):
        return False
    left, right = _swapped(sides, swaps)
    if (left, right) == sides or not trial.holds_between(left, right):
        return False
    return solving or has_zero(trial) or not trial.holds_between(left, build.zero(left.shape))


def holds_without_hats(trial: Trial) -> bool:
    """Whether it is true with β for β̂: authors add the hat as they set a derivative to zero."""
    swaps = _swaps(trial, ("betahat", "beta"), ("e", "epsilon"))
    return trial.sides is not None and trial.holds_between(*_swapped(trial.sides, swaps))


def _swaps(trial: Trial, *pairs: tuple[str, str]) -> dict[Node, Node]:
    """Those pairs of names that the notation has, with one shape."""
    symbols = [(trial.notation.find(old), trial.notation.find(new)) for old, new in pairs]
    return {build.sym(a): build.sym(b) for a, b in symbols if a and b and a.shape == b.shape}


def _swapped(sides: tuple[Node, Node], swaps: dict[Node, Node]) -> tuple[Node, Node]:
    """Names replaced where they are written, with no definition opened."""
    left, right = (rewrite(side, lambda node: swaps.get(node, node)) for side in sides)
    return left, right


def as_declaration(trial: Trial) -> str:
    """The notation line that makes an equation true."""
    if not trial.sides or trial.sign not in EQUALS:
        return f"{trial.left} ~ {trial.right}" if trial.sign == "∼" else ""
    left = trial.sides[0]
    if left.op == "pow" and left.args[0].op == "sym" and left.is_scalar and is_parameter(left):
        return f"{left.args[0].data.name} := ({trial.right})^(1/{left.args[1].data})"
    if left.op == "sym" and left.is_scalar and is_parameter(left):
        return f"{left.data.name} := {trial.right}"
    return f"assume {trial.left} = {trial.right}"


def _names(node: Node) -> list[Node]:
    return [part for part in node.walk() if part.op in ("sym", "call")]


def _only_sizes(node: Node) -> bool:
    return bool(node.names) and all("size" in name.data.traits for name in node.names)


def _is_small(node: Node) -> bool:
    """Whether this is a scalar or a vector, and so no design or weight matrix."""
    return node.shape.cols.terms == ()


def _is_particular(node: Node) -> bool:
    """Whether this is a table of numbers, or numbers other than the 0 and 1 of an identity."""
    if node.names or not node.ops.isdisjoint(["eye", "ones", "index"]):
        return False
    return "block" in node.ops or any(p.op == "num" and p.data not in (0, 1) for p in node.walk())
