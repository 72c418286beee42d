"""The verdict on one claim: refute it if it is false, and otherwise prove it if possible."""

from collections.abc import Sequence
from dataclasses import replace

from lsqlab.algebra import build, inequalities, laws
from lsqlab.algebra.errors import AlgebraError, LimitError, ReadError, Undecided
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Equation, Prover
from lsqlab.algebra.refuting import Refutation, refute
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node, as_size, substitute
from lsqlab.algebra.verdict import Status, Verdict

PROVED = "Proved for all sizes."
AGREED = "It held exactly at every instance tried, but was not proved for all sizes."


def judge(claim: Claim, notation: Notation, assuming: Sequence[Equation] = ()) -> Verdict:
    """Whether a claim is true. It is `incomplete` if the checker cannot tell.

    `assuming` holds equations for the notation's unknowns: linear ones, or such as σ̂² = D/n.
    """
    try:
        claim, assuming = _without_roots(claim, assuming)
        if claim.relation in ("~", "independent"):
            return _law(claim, notation, assuming)
        return _relation(claim, notation, assuming)
    except AlgebraError as error:
        return fault(error)


def fault(error: AlgebraError) -> Verdict:
    """The verdict for something that could not be read or worked out."""
    if isinstance(error, Undecided):
        return Verdict(Status.INCOMPLETE, f"This could not be checked: {error}.", span=error.span)
    status = Status.INVALID if isinstance(error, ReadError | LimitError) else Status.INCORRECT
    message = str(error) if status is Status.INVALID else f"The shapes clash: {error}"
    read_as = getattr(error, "read_as", "")
    return Verdict(status, _sentence(message), read_as=read_as, span=error.span)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _relation(claim: Claim, notation: Notation, assuming: Sequence[Equation]) -> Verdict:
    left, right = claim.left, claim.right
    assert isinstance(right, Node)
    if claim.relation in ("none", ":="):
        claim, left = replace(claim, left=right, relation="="), right
    undecided: AlgebraError | None = None
    try:
        if found := refute(claim, notation, assuming, quick=True):
            return _refuted(claim, found)
    except (Undecided, LimitError) as error:
        undecided = error
    proved = _proves(left, claim, right, notation, assuming)
    if undecided and not proved:
        raise undecided
    if not undecided and (not proved or _has_domain(left) or _has_domain(right)):
        try:
            if found := refute(claim, notation, assuming):
                return _refuted(claim, found)
        except (Undecided, LimitError):
            if not proved:
                raise
    return Verdict(Status.CORRECT, PROVED if proved else AGREED, proved)


def _proves(
    left: Node, claim: Claim, right: Node, notation: Notation, assuming: Sequence[Equation]
) -> bool:
    if claim.relation == "!=" or (left == right and claim.relation == "="):
        return claim.relation == "="
    prover = Prover(notation, [left, right, *(side for pair in assuming for side in pair)])
    prover.assume(assuming)
    if claim.relation == "=":
        return prover.proves(left, right, claim.unequal)
    return inequalities.proves(prover, left, claim.relation, right)


def _has_domain(node: Node) -> bool:
    """Whether a root or logarithm may leave this without a value at some instances."""
    if node.meaning is not None:
        return _has_domain(node.meaning)
    if node.op == "log" or (node.op in ("pow", "epow") and as_size(node.args[1]) is None):
        return True
    return not node.ops.isdisjoint(["log", "pow", "epow"]) and any(map(_has_domain, node.args))


def _refuted(claim: Claim, found: Refutation) -> Verdict:
    if found.undefined is not None:
        message, span = _sentence(f"This has no value: {found.undefined}"), found.undefined.span
    else:
        message = "The two sides are not equal." if claim.relation == "=" else "This is false."
        span = claim.span
    return Verdict(Status.INCORRECT, message, counterexample=found.counterexample, span=span)


def _law(claim: Claim, notation: Notation, assuming: Sequence[Equation]) -> Verdict:
    proved = True
    for left, right, failure in laws.obligations(claim):
        verdict = _relation(Claim(left, "=", right, unequal=claim.unequal), notation, assuming)
        if verdict.status is Status.INCORRECT and not failure:
            raise Undecided("it is not a linear or quadratic function of a normal vector")
        if verdict.status is Status.INCORRECT:
            undefined = verdict.message.startswith("This has no value")
            return verdict if undefined else replace(verdict, message=failure, span=claim.span)
        proved = proved and verdict.proved
    if laws.needs_normality(claim):
        message = "This does not follow: the notation does not assume normality."
        return Verdict(Status.INCORRECT, message, span=claim.span)
    return Verdict(Status.CORRECT, PROVED if proved else AGREED, proved)


def root_of(equation: Equation) -> tuple[Node, Node] | None:
    """The unknown and its value, if the equation gives a power of a positive unknown."""
    left, right = equation
    left = left.meaning or left
    if left.op != "pow" or left.args[0].op != "sym" or left.args[0] in right.free:
        return None
    name, exponent = left.args
    if not {"unknown", "positive"} <= name.data.traits:
        return None
    return name, build.power(right, build.div(build.num(1), exponent))


def _without_roots(claim: Claim, assuming: Sequence[Equation]) -> tuple[Claim, Sequence[Equation]]:
    """Put in the value of each unknown that is given by a power, leaving the linear equations."""
    roots = dict(filter(None, map(root_of, assuming)))
    if not roots or not isinstance(claim.right, Node):
        return claim, assuming
    linear = [pair for pair in assuming if root_of(pair) is None]
    claim = replace(claim, left=substitute(claim.left, roots), right=substitute(claim.right, roots))
    return claim, [(substitute(a, roots), substitute(b, roots)) for a, b in linear]
