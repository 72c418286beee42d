"""Reads mathematics as people write it: LaTeX, plain text, Unicode, NumPy and R.

`scanning` cuts text into tokens, the grammar in grammar.lark arranges them, and `context` with
its handlers makes the tree, checking shapes. `notations` reads declarations.
"""

from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.context import ANY
from lsqlab.algebra.reading.expressions import prepared
from lsqlab.algebra.reading.lines import read_lines, with_definitions
from lsqlab.algebra.reading.notations import DEFAULT
from lsqlab.algebra.size import Shape
from lsqlab.algebra.tree import Node

__all__ = ["DEFAULT", "read", "read_lines", "with_definitions"]


def read(text: str, notation: Notation = DEFAULT, like: Shape | None = None) -> Node:
    """One expression; of ``name = expression``, the right side. `like` sizes a bare I or 0.

    >>> read("(XᵀX)⁻¹Xᵀy") == read(r"\\hat\\beta = (X^\\top X)^{-1} X^\\top y")
    True
    """
    context, syntax = prepared(text, notation)
    return context.expression(syntax, like or ANY)
