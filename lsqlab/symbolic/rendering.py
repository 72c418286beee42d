"""A derivation as Markdown, for a notebook and the book, and as text, for a terminal."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from lsqlab.algebra import build
from lsqlab.algebra.printer import latex
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node
from lsqlab.symbolic.unicode import unicode

if TYPE_CHECKING:
    from lsqlab.symbolic.derivation import Derivation

WIDTH = 44
"""The most characters in a line of a display, unless one term is longer."""
_SHORT = 14


def typeset(item: Node | Claim) -> str:
    """The printer's LaTeX, without the sizes of zero matrices, which the book leaves unsaid."""
    return re.sub(r"\b0_\{[^{}]*\}", "0", latex(item))


def plain(markdown: str) -> str:
    """Text with its formulas in Unicode."""
    return re.sub(r"\$(.+?)\$", lambda formula: unicode(formula[1]), markdown)


def display(claim: Claim, continued: bool = False) -> str:
    """A claim as a displayed formula, on several lines if it is long."""
    left, first, *more = _lines(claim, continued)
    if not more and _width(f"{left} {first}") <= WIDTH:
        return f"$$\n{f'{left} {first}'.strip()}\n$$"
    rows = [f"{left} &{first}".strip()] if _width(left) <= _SHORT else [f"&{left}", f"&{first}"]
    body = " \\\\\n".join([*rows, *(rf"&\qquad {{}}{line}" for line in more)])
    return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"


def markdown(derivation: "Derivation") -> str:
    """The title, each reason above its formula, and how the steps were verified."""
    steps = (
        f"**{number}.** {reason}\n\n{display(claim, continued)}"
        for number, reason, claim, continued in _numbered(derivation)
    )
    return "\n\n".join([f"**{derivation.title}**", *steps, f"*{_assurance(derivation)}*"])


def text(derivation: "Derivation") -> str:
    """The same in plain text."""
    lines = [derivation.title, ""]
    for number, reason, claim, continued in _numbered(derivation):
        start = f"{number:>2}. "
        lines += textwrap.wrap(plain(reason), 78, initial_indent=start, subsequent_indent=" " * 4)
        left, first, *more = map(unicode, _lines(claim, continued))
        lines += [" " * 8 + f"{left} {first}".strip(), *(" " * 12 + line for line in more)]
    return "\n".join([*lines, "", textwrap.fill(_assurance(derivation), 78)])


def _numbered(derivation: "Derivation") -> Iterator[tuple[int, str, Claim, bool]]:
    """Each step, and whether it goes on from the one before without repeating the left side."""
    before = None
    for number, step in enumerate(derivation.steps, 1):
        long = _width(typeset(step.claim.left)) > _SHORT
        yield number, step.reason, step.claim, step.left == before and step.relation == "=" and long
        before = step.left


def _assurance(derivation: "Derivation") -> str:
    tried = [str(n) for n, step in enumerate(derivation.steps, 1) if not step.verdict.proved]
    if not tried:
        return "Worked by SymPy. The checker proved every step, for all sizes."
    which = f"step {tried[0]}" if len(tried) == 1 else f"steps {', '.join(tried)}"
    rest = ", and proved the rest for all sizes" if len(tried) < len(derivation.steps) else ""
    return f"Worked by SymPy. The checker confirmed {which} at instances only{rest}."


def _lines(claim: Claim, continued: bool) -> list[str]:
    """The left side, and then the relation with the right side, broken between its terms."""
    right, left = claim.right, typeset(claim.left)
    first, *terms = right.args if isinstance(right, Node) and right.op == "add" else (right,)
    lines = [typeset(replace(claim, right=first)).removeprefix(left).strip()]
    for term in terms:
        signed = typeset(build.add(build.zero(term.shape), term)).removeprefix("0 ")
        if _width(f"{lines[-1]} {signed}") <= WIDTH:
            lines[-1] += f" {signed}"
        else:
            lines.append(signed)
    return ["" if continued else left, *lines]


def _width(formula: str) -> int:
    """Roughly how wide a formula is when typeset, where limits and denominators take no room."""
    return len(unicode(re.sub(r"(\\sum|\\prod)_\{.*?\}\^\{.*?\}", r"\1", formula)))
