"""Matrix algebra as people write it: read it, refute it or prove it, and mark derivations.

`reading` turns text into the `tree`; `refuting` looks for a counterexample and `proving` for a
proof; `judging` joins the two into a verdict, and `marking` asks whether working shows a result.
"""

from lsqlab.algebra.answers import compare
from lsqlab.algebra.errors import NotationError
from lsqlab.algebra.marking import Task, check_claim, check_derivation, check_steps, preview
from lsqlab.algebra.mutations import mutations
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import DEFAULT
from lsqlab.algebra.values import evaluate, fingerprint, holds
from lsqlab.algebra.verdict import Counterexample, Line, Marking, Status, Verdict

__all__ = [
    "DEFAULT",
    "Counterexample",
    "Line",
    "Marking",
    "Notation",
    "NotationError",
    "Status",
    "Task",
    "Verdict",
    "check_claim",
    "check_derivation",
    "check_steps",
    "compare",
    "evaluate",
    "fingerprint",
    "holds",
    "mutations",
    "preview",
]
