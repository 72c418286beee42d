"""The refuter: it evaluates a claim exactly, at seeded instances that obey the notation.

It shares only the tree with the prover, so each is a test of the other.
"""

# These modules register the rules by which a `Scope` evaluates each operation.
from lsqlab.algebra.refuting import derivatives, moments, operations  # noqa: F401
from lsqlab.algebra.refuting.diagnosis import diagnose
from lsqlab.algebra.refuting.search import Refutation, refute

__all__ = ["Refutation", "diagnose", "refute"]
