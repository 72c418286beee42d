"""Proof for all sizes at once, by rewriting polynomials in letters that do not commute.

`ring` explains the method and `completion` how new rules are found. Nothing here evaluates a
matrix, so the prover and the refuter are each a test of the other.
"""

from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving.facts import ALL, Fact
from lsqlab.algebra.proving.polynomial import Unprovable
from lsqlab.algebra.proving.prover import Equation, Prover
from lsqlab.algebra.tree import Node

__all__ = ["ALL", "Equation", "Fact", "Prover", "Unprovable", "proves"]


def proves(left: Node, right: Node, notation: Notation) -> bool:
    """Whether two expressions of one shape are shown equal, wherever both are defined."""
    return left == right or Prover(notation, (left, right)).proves(left, right)
