"""Marking derivations: `truth` asks whether each line holds, `goals` whether they show the result."""

from lsqlab.algebra.marking.report import check_claim, check_derivation, check_steps, preview
from lsqlab.algebra.marking.task import Task

__all__ = ["Task", "check_claim", "check_derivation", "check_steps", "preview"]
