"""Finds an answer in the sentence round it: "So the variance is σ²H, because HH = H."

Only words that cannot change the answer are dropped. "Not H" and "H or I" stay unreadable, and
what is left must be one statement, so that no remark's right side is ever taken for the answer.
"""

import re
from collections.abc import Sequence

from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.reading.clauses import runs_on
from lsqlab.algebra.reading.context import Context
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import EDGE, ENDS, STARTS, Syntax, outermost, split

_BREAKS = ("WORD", "COMMA", "STOP", "GAP", "ROW", "ARROW")
_PROSE = (*_BREAKS, "COLON", "AMP")
_REASONS = ("since", "because")
_PREMISES = (*_REASONS, "as", "using", "with", "given", "for", "if", "when", "by", "from")
_CONDITIONS = (*_PREMISES, "where", "unless", "provided", "or")
_CONCLUSIONS = ("so", "hence", "thus", "therefore")
_REMARKS = ("as", "by", "which", "qed")
_VERBS = ("is", "it's", "equals", "get", "got", "gives", "obtain", "have", "answer", "ans")
_DOUBTS = ("or", "not", "isn't", "wrong")
_CHANGES = (*_DOUBTS, "times", "divided", "multiplied", "plus", "minus", "twice", "squared", "wait")
_PRONOUN = re.compile(r"\b(?:I(?= [a-z]{3})|[Ww]e\b|[Ii]t\b)")


def stated(context: Context, tokens: list[Syntax]) -> list[Syntax]:
    """The tokens of the answer itself: an expression, or one chain of equations."""
    if {"REL", *_PROSE}.isdisjoint([token.type for token in tokens]):
        return tokens
    tokens = _without_ending(context, _in_one_row(tokens))
    tokens = _without_subject(context, _without_premises(tokens))
    *earlier, last = split(tokens, "REL")[0]
    for place, side in enumerate(earlier):
        if token := _second_statement(context, side, is_first=place == 0):
            message = "This holds more than one statement. Give the answer alone."
            raise ReadError(message, token.span)
    for place, token in outermost(last):
        remark = token.type in ("COMMA", "STOP") and _is_worded(last[place + 1 : place + 3])
        if (remark or _has([token], *_CONDITIONS)) and _has_mathematics(context, last[:place]):
            raise ReadError("Give the answer alone, without the words after it.", token.span)
    return tokens


def _in_one_row(tokens: list[Syntax]) -> list[Syntax]:
    """Join the rows of a formula that is broken at a sign."""
    ends = set()
    for place, token in outermost(tokens):
        if token.type == "ROW" and token.value != ";":
            last = next((t for t in reversed(tokens[:place]) if t.type not in _PROSE), EDGE)
            if runs_on(last, tokens[place + 1 : place + 5]):
                ends.add(place)
    return [token for place, token in enumerate(tokens) if place not in ends]


def _without_ending(context: Context, tokens: list[Syntax]) -> list[Syntax]:
    """Drop a last reason, or last remarks that hold no mathematics."""
    first = next((i for i, token in enumerate(tokens) if token.type not in _PROSE), len(tokens))
    for place, token in outermost(tokens):
        if place <= first or token.type not in ("WORD", "COMMA", "STOP", "OPEN"):
            continue
        marked = token.type in ("COMMA", "OPEN")
        word = tokens[place + marked : place + marked + 1]
        if _has(word, *_REASONS) or (marked and _has(word, "as")):
            if _is_last_reason(context, tokens[place:]):
                return tokens[:place]
        elif token.type == "STOP" or _has(word, *_REMARKS):
            rest = tokens[place:]
            only_words = all(t.type in (*_PROSE, "OPEN", "CLOSE") for t in rest)
            if only_words and not _has(rest, *_CHANGES):
                return tokens[:place]
    return tokens


def _is_last_reason(context: Context, tokens: Sequence[Syntax]) -> bool:
    """Whether the working does not go on after the reason with which `tokens` start."""
    if tokens[0].type == "OPEN":
        rest = tokens[after_atom(tokens, 0) :]
        return all(token.type in _PROSE for token in rest) and not _has(rest, *_CHANGES)
    places = [token.start for token in tokens if token.type not in _PROSE] or [0]
    runs_over = re.search(r"\n|\\\\", context.text[places[0] : places[-1]])
    arrow = any(token.type == "ARROW" for token in tokens)
    return not (runs_over or arrow or _has(tokens, *_CONCLUSIONS))


def _without_premises(tokens: list[Syntax]) -> list[Syntax]:
    """Drop all up to a last "so" or arrow, or else an opening such as "Since HH = H,"."""
    outer = list(outermost(tokens))
    equation = max((place for place, token in outer if token.type == "REL"), default=0)
    ends = [
        place
        for place, token in outer
        if _has([token], *_CONCLUSIONS) or (token.type == "ARROW" and place < equation)
    ][-1:]
    if not ends and _has(tokens[:1], *_PREMISES):
        ends = [place for place, token in outer if token.type == "COMMA" or _has([token], "we")]
    if not ends or _has(tokens[: ends[0]], *_DOUBTS):
        return tokens
    return _unpunctuated(tokens[ends[0] + 1 :]) or tokens


def _without_subject(context: Context, tokens: list[Syntax]) -> list[Syntax]:
    """Drop "I get", "Final answer:", "the variance of ŷ is" or "Var(ŷ) is"."""
    ends = [
        place
        for place, token in outermost(tokens)
        if _has([token], *_VERBS)
        or (token.type == "COLON" and _is_worded(tokens[place - 1 : place]))
        or (_has([token], "to") and _has(tokens[place - 1 : place], "equal"))
    ]
    if not ends:
        return tokens
    subject = tokens[: ends[-1]]
    if _has(subject, *_DOUBTS) or any(token.type == "REL" for token in subject):
        return tokens
    if subject and subject[0].matches("FUNC", "E", "Var", "Cov"):
        subject = subject[after_atom(subject, 1) :]
    of = next((place for place, token in enumerate(subject) if _has([token], "of")), len(subject))
    if _has_mathematics(context, subject[:of]) or _second_statement(context, subject[of:], True):
        return tokens
    return _unpunctuated(tokens[ends[-1] + 1 :]) or tokens


def _second_statement(context: Context, side: Sequence[Syntax], is_first: bool) -> Syntax | None:
    """Where something new starts in what stands before an equals sign, if anything does."""
    counted = [place for place in range(len(side)) if _has_mathematics(context, [side[place]])]
    if is_first and side[1:] and (side[0].type, side[1].type) == ("NUMBER", "STOP"):
        counted = counted[1:]  # the number of the question
    if not counted:
        return None
    letters = [place for place, t in enumerate(side) if t.type == "NAME" and len(t.value) == 1]
    last = max(counted + letters)
    for place, token in outermost(side):
        if place <= counted[0]:
            continue
        before = side[place - 1]
        apart = before.type in ENDS and token.type in STARTS
        new_line = apart and "\n" in context.text[before.end : token.start]
        if place <= last and (new_line or token.type in _BREAKS):
            return token
        parts = token.type in ("COMMA", "STOP") or (token.type == "WORD" and not is_first)
        ends_line = re.match(r"[^=]*\n", context.text[side[-1].end :])
        if parts and side[-1].type == "WORD" and not ends_line:
            return token  # as in "H, and the variance = …"
    return None


def _has_mathematics(context: Context, tokens: Sequence[Syntax]) -> bool:
    """Whether any of these could be part of an answer, as "OLS" and the "I" of "I get" cannot."""
    return any(
        token.type in ("NUMBER", "FUNC")
        or (
            token.type == "NAME"
            and (token.value in context.notation or token.value == "I")
            and not any(_PRONOUN.match(context.text, max(token.start - i, 0)) for i in (0, 1))
        )
        for token in tokens
    )


def _unpunctuated(tokens: list[Syntax]) -> list[Syntax]:
    return tokens[1:] if tokens and tokens[0].type in ("COMMA", "COLON", "STOP") else tokens


def _is_worded(tokens: Sequence[Syntax]) -> bool:
    return any(token.type == "WORD" for token in tokens)


def _has(tokens: Sequence[Syntax], *words: str) -> bool:
    return any(token.matches("WORD", *words) for token in tokens)
