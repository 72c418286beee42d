"""Isolation for students' code, on Linux.

Files are hidden by bubblewrap or else by Landlock (`view`). In both cases a filter on system
calls (`confine`) takes away the network, new processes and signals, and the `warden` limits time,
memory and output. No method is used until it has passed its `selftest` on this machine.
"""

from lsqlab.grading.sandbox.process import Outcome, Sandbox, SandboxError
from lsqlab.grading.sandbox.selftest import METHODS, self_test, working_method

__all__ = ["METHODS", "Outcome", "Sandbox", "SandboxError", "self_test", "working_method"]
