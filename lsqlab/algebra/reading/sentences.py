"""Finds an answer in the sentence round it: "So the variance is σ²H, because HH = H."

Only words that cannot change the answer are dropped. "Not H" and "H or I" stay unreadable.
"""

from collections.abc import Sequence

from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import EDGE, Syntax, outermost

_PROSE = ("WORD", "COMMA", "STOP", "COLON", "GAP")
_REASONS = ("since", "because")
_CONCLUSIONS = ("so", "hence", "thus", "therefore")
_CONDITIONS = (
    *_REASONS,
    *("where", "with", "if", "when", "unless", "provided", "given", "using", "as", "for", "or"),
)


def stated(tokens: list[Syntax]) -> list[Syntax]:
    """The tokens of the answer itself. A side remark with an equation is never taken for it."""
    if not any(token.type == "WORD" for token in tokens):
        return tokens
    tokens = _without_opening(_without_ending(tokens))
    outer = [token for _, token in outermost(tokens)]
    first = next((i for i, token in enumerate(outer) if token.type not in _PROSE), 0)
    for place, token in enumerate(outer):
        is_condition = place > first and token.matches("WORD", *_CONDITIONS)
        if is_condition and any(later.type == "REL" for later in outer[place:]):
            message = f"Give the answer alone, without “{token.value}” and what follows."
            raise ReadError(message, token.span)
    return tokens


def _without_ending(tokens: list[Syntax]) -> list[Syntax]:
    """Drop a last reason, or last sentences that hold no mathematics."""
    started = False
    for place, token in outermost(tokens):
        after = tokens[place + 1] if place + 1 < len(tokens) else EDGE
        word = after if token.type in ("COMMA", "OPEN") else token
        is_as = word is after and word.matches("WORD", "as")
        if started and (is_as or word.matches("WORD", *_REASONS)):
            goes_on = token.type == "OPEN" and _after_bracket(tokens, place)
            if not (goes_on or _has(tokens[place:], *_CONCLUSIONS)):
                return tokens[:place]
        if started and token.type == "STOP" and all(t.type in _PROSE for t in tokens[place:]):
            return tokens[:place]
        started = started or token.type not in _PROSE
    return tokens


def _after_bracket(tokens: list[Syntax], place: int) -> bool:
    """Whether mathematics follows the bracket that opens at `place`."""
    rest = tokens[after_atom(tokens, place) :]
    return any(token.type not in _PROSE for token in rest)


def _without_opening(tokens: list[Syntax]) -> list[Syntax]:
    """Drop "the answer is", or all up to a last "so" or "so the variance is"."""
    end = max((i + 1 for i, token in outermost(tokens) if token.type == "WORD"), default=0)
    start = end
    while start and tokens[start - 1].type in _PROSE:
        start -= 1
    words = tokens[start:end]
    leads = _has(words[-1:], "is", *_CONCLUSIONS) and (not start or _has(words, *_CONCLUSIONS))
    rest = tokens[end:]
    if rest and rest[0].type in ("COMMA", "COLON"):
        rest = rest[1:]
    return rest if leads and rest and not _has(tokens[:end], "or", "not") else tokens


def _has(tokens: Sequence[Syntax], *words: str) -> bool:
    return any(token.matches("WORD", *words) for token in tokens)
