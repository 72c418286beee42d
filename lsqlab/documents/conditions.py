"""Equations that claim nothing, known by their form: values, constraints, equations to solve."""

import re

from lsqlab.algebra import build
from lsqlab.algebra.refuting.degrees import degree
from lsqlab.algebra.tree import MOMENTS, Node, rewrite
from lsqlab.documents.chains import Chain
from lsqlab.documents.trials import EQUALS, Trial, value_of

_DERIVATIVE = re.compile(r"\\partial|\\nabla|∂|∇|\\frac\s*\{\s*(\\mathrm\s*\{d\}|d)")
_ZERO = re.compile(r"(\\[a-z]+|[{}\s])*0[{}\s]*(_.*)?")
_INDEX = re.compile(r"[ijl]|\\ell")


def is_range(chain: Chain) -> bool:
    """Whether a chain only says which values an index takes, as ``i = 1, …, n`` does."""
    sides = [side.text for link in chain.links for side in (link.left, link.right) if side]
    counts = len(sides) == 2 and sides[1] in ("0", "1") and re.fullmatch("[a-z]", sides[0])
    return any(map(_INDEX.fullmatch, sides)) or bool(counts and chain.is_listed)


def is_zero(text: str) -> bool:
    """Whether a side is a zero, in any font."""
    return bool(_ZERO.fullmatch(text))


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
    beta, estimate = (trial.notation.find(name) for name in ("beta", "betahat"))
    if not (beta and estimate and trial.sides and beta.shape == estimate.shape):
        return False
    unknown, value = build.sym(beta), build.sym(estimate)
    if not any(unknown in side.walk() for side in trial.sides):
        return False
    if not is_about_parameters(trial) or any("diff" in side.ops for side in trial.sides):
        return False
    if any(degree(side, frozenset([unknown])) not in (0, 1) for side in trial.sides):
        return False
    left, right = (rewrite(s, lambda node: value if node == unknown else node) for s in trial.sides)
    if not trial.holds_between(left, right):
        return False
    zero = is_zero(trial.left) or is_zero(trial.right)
    return solving or zero or not trial.holds_between(left, build.zero(left.shape))


def is_derivative_at_estimate(trial: Trial) -> bool:
    """Whether it would be true with β for β̂: a hat is put on as a derivative is set to zero."""
    beta, estimate = (trial.notation.find(name) for name in ("beta", "betahat"))
    if not (beta and estimate and trial.sides and beta.shape == estimate.shape):
        return False
    unknown, value = build.sym(beta), build.sym(estimate)
    residual = trial.notation.find("e"), trial.notation.find("epsilon")
    swaps = {value: unknown}
    if residual[0] and residual[1] and residual[0].shape == residual[1].shape:
        swaps[build.sym(residual[0])] = build.sym(residual[1])
    return trial.holds_between(*(rewrite(s, lambda n: swaps.get(n, n)) for s in trial.sides))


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
