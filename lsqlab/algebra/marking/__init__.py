"""Marking derivations: `truth` asks if each line holds, and `goals` if they show the result."""

from lsqlab.algebra.marking.report import check_claim, check_derivation, check_steps, preview
from lsqlab.algebra.marking.task import Task

__all__ = ["Task", "check_claim", "check_derivation", "check_steps", "preview"]
