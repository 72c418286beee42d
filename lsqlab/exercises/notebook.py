"""The ``%%answer`` cell magic, which takes an answer as it is typed, with no quoting."""

import re
import sys
from typing import Any

from lsqlab.errors import LsqlabError
from lsqlab.exercises.results import Result
from lsqlab.exercises.variant import Exercise

_ARGUMENTS = re.compile(r"(\S+)(?:\s+(?:--part[ =]+)?\(?([A-Za-z])\)?)?(?:\s+--seed[ =]+(\d+))?")
_offered: dict[str, Exercise] = {}


def offer(name: str, exercise: Exercise) -> Exercise:
    """Have ``%%answer name`` check this exercise, and return it for the notebook to show."""
    if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        _offered[name] = exercise
        load_ipython_extension(shell)
    return exercise


def on_offer(exercise: Exercise) -> bool:
    """Whether ``%%answer`` already checks some variant of this exercise."""
    last = _offered.get(exercise.id)
    return last is not None and not last.withheld and last.revision == exercise.revision


def load_ipython_extension(shell: Any) -> None:
    """Register the magic, as ``%load_ext lsqlab`` does."""
    shell.register_magic_function(answer, "cell", "answer")


def answer(line: str, cell: str) -> Result:
    """Check the rest of this cell as an answer: ``%%answer EXERCISE [PART] [--seed N]``.

    Without a seed, it is the variant of the exercise that was last shown.
    """
    from IPython.core.error import UsageError

    from lsqlab.exercises.catalogue import find

    if not (match := _ARGUMENTS.fullmatch(line.strip())):
        raise UsageError("Write '%%answer EXERCISE [PART] [--seed N]', and your answer below it.")
    name, part, seed = match.groups()
    try:
        known = name in _offered and seed is None
        return (_offered[name] if known else find(name).variant(int(seed or 0))).check(cell, part)
    except LsqlabError as error:
        raise UsageError(str(error)) from None


answer._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]
