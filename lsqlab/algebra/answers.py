"""Judging one typed answer against a reference, or one typed statement."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.judging import fault, judge
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import DEFAULT, read, read_lines
from lsqlab.algebra.reading.expressions import working
from lsqlab.algebra.refuting import diagnose
from lsqlab.algebra.size import Shape, Size
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import MOMENTS, Node
from lsqlab.algebra.verdict import Counterexample, Status, Verdict
from lsqlab.errors import LsqlabError

ANY_SQUARE = Shape(Size.named("n"), Size.named("n"))
"""The shape at first given to a bare I or 0."""
_OPERATIONS = {"trace": "tr", "inverse": "inv", "derivative": "diff", "var": "Var", "cov": "Cov"}


def as_notation(notation: Notation | str) -> Notation:
    """A notation, from itself or from its declarations."""
    return Notation.parse(notation) if isinstance(notation, str) else notation


def compare(
    answer: str, reference: str, notation: Notation | str = DEFAULT, forbid: Iterable[str] = ()
) -> Verdict:
    """Whether `answer` equals `reference`. One that uses a name in `forbid` is incomplete.

    >>> verdict = compare("H'H y", "X betahat")
    >>> verdict.status, verdict.proved
    ('correct', True)
    >>> compare("(X'X)^-1", "sigma^2 (X'X)^-1").status
    'incorrect'
    """
    notation = as_notation(notation)
    wanted = _reference(reference, notation, ANY_SQUARE)
    try:
        given = read(answer, notation, like=wanted.shape)
    except AlgebraError as error:
        return fault(error)
    if given.shape != wanted.shape:
        with suppress(LsqlabError):
            wanted = _reference(reference, notation, given.shape)  # a bare 0 or I takes any size
    verdict = replace(_compared(given, wanted, notation), read_as=latex(given))
    if verdict.status is Status.CORRECT and (slip := _slip_on_the_way(answer, given, notation)):
        return slip
    if verdict.status is Status.CORRECT and (used := _forbidden(given, forbid, notation)):
        message = f"That is equal to the answer, but it must be written without {used[0]}."
        return Verdict(Status.INCOMPLETE, message, read_as=verdict.read_as, span=used[1])
    return verdict


def _slip_on_the_way(answer: str, last: Node, notation: Notation) -> Verdict | None:
    """In ``name = a = b`` the answer is b, but it also claims that a equals b.

    So does ``a = name``, as in ``X'y = betahat``, where the formula comes first.
    """
    operation = last.op in (*MOMENTS, "diff")
    named = last.op == "sym" and last.meaning is not None
    if answer.count("=") < (1 if operation or named else 2):
        return None
    for reading in read_lines([working(answer, notation)], notation):
        claims = reading.claims
        turned = len(claims) == 1 and (operation or (named and claims[0].left.op != "sym"))
        for claim in claims if turned else claims[1:]:
            if (verdict := judge(claim, notation)).status is Status.INCORRECT:
                message = (
                    f"The last expression is right, but a step to it is not. {verdict.message}"
                )
                return replace(verdict, message=message, read_as=reading.read_as)
    return None


@lru_cache(maxsize=512)
def _reference(text: str, notation: Notation, like: Shape) -> Node:
    try:
        return read(text, notation, like=like)
    except AlgebraError as error:
        raise LsqlabError(f"the reference {text!r} cannot be used: {error}") from error


def _compared(given: Node, wanted: Node, notation: Notation) -> Verdict:
    if given.shape != wanted.shape:
        shapes = ["a scalar" if node.is_scalar else str(node.shape) for node in (given, wanted)]
        message = f"This is {shapes[0]}, but the answer is {shapes[1]}."
        verdict = Verdict(Status.INCORRECT, message, span=given.span)
    else:
        verdict = judge(Claim(given, "=", wanted, span=given.span), notation)
    if verdict.status is not Status.INCORRECT:
        return verdict
    if example := verdict.counterexample:
        mine, theirs = example.results
        if theirs.rows == (("undefined",),):
            own = judge(Claim(wanted, "none", wanted), notation)
            if own.status is Status.INCORRECT:
                raise LsqlabError(f"the reference cannot be used. {own.message}")
        results = (
            replace(mine, name="your answer", latex_name=r"\text{your answer}"),
            replace(theirs, name="the right value", latex_name=r"\text{the right value}"),
        )
        defined = mine.rows != (("undefined",),)
        message = "This is not equal to the answer." if defined else verdict.message
        verdict = replace(
            verdict, message=message, counterexample=Counterexample(example.given, results)
        )
    return with_diagnosis(verdict, given, wanted, notation)


def with_diagnosis(verdict: Verdict, wrong: Node, right: Node, notation: Notation) -> Verdict:
    """The verdict, saying how `wrong` differs from `right` if that can be computed."""
    diagnosis = diagnose(wrong, right, notation)
    return replace(verdict, message=f"{verdict.message} {diagnosis}".strip(), diagnosis=diagnosis)


def _forbidden(
    node: Node, forbid: Iterable[str], notation: Notation
) -> tuple[str, tuple[int, int] | None] | None:
    """The first forbidden name or operation that `node` uses as written, and where."""
    for name in [forbid] if isinstance(forbid, str) else forbid:
        banned = {_OPERATIONS.get(name, name), notation.find(name) or name}
        with suppress(AlgebraError):
            named = read(name, notation)
            banned.add(named.data if named.op in ("sym", "call") else name)
        for part in node.walk():
            if part.op in ("sym", "call") and part.data in banned:
                return part.data.shown, part.span
            if part.op in banned:
                return name, part.span
    return None
