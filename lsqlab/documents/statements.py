"""A chain of relations, with all that its surroundings say about how to take it."""

import re
from typing import NamedTuple

from lsqlab.documents import conditions
from lsqlab.documents.chains import Chain
from lsqlab.documents.cues import FORMULA, Setting

Pairs = tuple[tuple[str, str], ...]

_UNEQUAL = re.compile(r"(?<![\\\w])([i-m])\s*(?:\\neq?\b|≠|\\not\s*=)\s*([i-m])\b")
_JUDGING = {"": "fair", "simulated": "fair", "false": "plain"}


class Statement(NamedTuple):
    """`judging` is ``fair`` (excuses are heard), ``plain`` (they are not) or ``none``."""

    chain: Chain
    setting: Setting
    inline: bool
    judging: str
    unequal: Pairs


def unequal_indices(mathematics: str) -> Pairs:
    """The indices that a sentence says are different, as in "for i ≠ j"."""
    return tuple(dict.fromkeys(_UNEQUAL.findall(mathematics)))


def statements(
    found: list[Chain], setting: Setting, inline: bool, mark: str, unequal: Pairs
) -> list[Statement]:
    """The statements of one formula. The range of an index that trails a claim is part of it."""
    claims = [chain for chain in found if not conditions.is_range(chain)] or found
    made, before = [], ""
    for chain in claims:
        before = f"{before[-200:]} {'then' * bool(chain.arrow)} {chain.before}"
        after = chain.after + (f" {FORMULA}" if chain is not claims[-1] else "")
        judging = _JUDGING.get(mark, "none")
        made.append(Statement(chain, setting.within(before, after), inline, judging, unequal))
        before += f" {FORMULA}"
    return made
