"""Runs of letters: names, products of names, functions, scripts without brackets, and English."""

import re

from lsqlab.algebra.names import ACCENTS, GREEK
from lsqlab.algebra.reading.cursor import Cursor
from lsqlab.algebra.reading.spellings import BARE_FUNCTIONS, FUNCTIONS, LOWERED, RAISED, SHORT_WORDS
from lsqlab.algebra.reading.syntax import ENDS, Syntax
from lsqlab.algebra.reading.vocabulary import INDEX_LETTERS, Piece, Vocabulary

_OPERAND = rf"[(\[{{}}_^{''.join(RAISED)}{''.join(LOWERED)}]|\\left|\\[bB]ig"
_MATHEMATICAL = re.compile(
    rf"(?<!^[tTwW])hat|.bar|tilde|{'|'.join(name for name in GREEK if len(name) > 3)}"
)
_ABBREVIATIONS = ("QED", "WTS", "RTP", "PSD", "psd", "wrt")


def word(cursor: Cursor, run: str, start: int, end: int) -> int:
    """Add the tokens of a run of letters, and return where they end."""
    if cursor.in_script():
        below = cursor.tokens[-1].type == "SUB"
        return subscript(cursor, run, start) if below else _superscript(cursor, run, start)
    words, inside = cursor.words, start < cursor.subscript_end
    if run in FUNCTIONS and run not in words.notation and _is_applied(cursor, run, end):
        cursor.add("FUNC", FUNCTIONS[run], start, end)
    elif run in words.words and words.words[run][0] != "FUNC":
        cursor.add(*words.words[run], start, end)
    elif len(run) == 1 and run != "E":
        cursor.add("NAME", run, start, end)
    elif run in ("for", "in", "to") and (inside or not cursor.prose):
        cursor.add("WORD", run, start, end)
    elif run in ("Hence", "hence") or (run == "It" and cursor.sees(" is ", end)):
        cursor.add("WORD", run.lower(), start, end)  # Their letters are names too.
    elif cursor.prose and not inside and re.fullmatch("[ijklmn]th", run):
        cursor.add("WORD", run, start, end)
    elif run == "bc" and "b" not in words.notation and not inside:
        cursor.add("WORD", "because", start, end)
    elif inside and not any(name in run for name in GREEK if len(name) > 2):
        cursor.tokens += [Syntax("NAME", c, at, at + 1) for at, c in enumerate(run, start)]
    else:
        for type, value, length in _pieces(cursor, run, start, end):
            start = cursor.add(type, value, start, start + length)
    return end


def _pieces(cursor: Cursor, run: str, start: int, end: int) -> tuple[Piece, ...]:
    """Several letters are English, a product of names, or one unknown name."""
    following = cursor.text[end : end + 1] or " "
    following = "_" if following in LOWERED or following.isdigit() else following
    pieces = None if run in FUNCTIONS else cursor.words.split(run, following)
    english = run.lower() in SHORT_WORDS or (len(run) > 2 and re.search("(?i)[aeiouy]", run))
    if (english and run[1:].islower()) or run in _ABBREVIATIONS:
        if _MATHEMATICAL.search(run) and (pieces or len(run) == 4):
            return pieces or (("NAME", run, len(run)),)
        if not pieces or (cursor.prose and _is_english(cursor, run, start)):
            return (("WORD", run.lower(), len(run)),)
    if not pieces and len(run) <= 3 and sum(c not in cursor.words.words for c in run) == 1:
        return tuple(("NAME", letter, 1) for letter in run)
    return pieces or (("NAME", run, len(run)),)


def _is_english(cursor: Cursor, run: str, start: int) -> bool:
    """Whether a run that could be a product of names, as ``We`` could, stands as a word does."""
    last, end = cursor.tokens[-1], start + len(run)
    if last.type in ("OP", "REL") or (last.type in ENDS and last.end == start):
        return False
    if (last.type in (*ENDS, "FUNC", "SIGN") and not run.islower()) or cursor.sees(r"[(\[]", end):
        return False
    if len(run) > 3 or (len(run) == 3 and run.islower()):
        return not cursor.sees(r"['^_]", end)
    if run.islower() and last.end < start and cursor.sees(r" [a-z]{3}", end):
        return True
    spaced = cursor.sees(r"[:,]? +[\w\\$(∂∇∑‖|]|:", end)
    return bool(spaced and last.type != "SIGN") or (last.type == "WORD" and run.islower())


def _is_applied(cursor: Cursor, name: str, end: int) -> bool:
    """Whether the name of a function is used as one, and not as English."""
    last = cursor.tokens[-1]
    if cursor.sees(_OPERAND, end):
        return True
    if last.matches("WORD", "the", "full", "column", "row", "its", "any", "residual"):
        return False
    if name in BARE_FUNCTIONS:
        english = r"\s*(?:[-.,:)=]|$|(?:of|is|to|and|over|rule|trick|likelihood|derivatives?)\b)"
        return not (cursor.prose and cursor.sees(english, end))
    return last.type != "WORD" and bool(cursor.sees(r"\s*\(", end))


def _superscript(cursor: Cursor, run: str, start: int) -> int:
    """A superscript without brackets takes one name, so ``X^Ty`` is Xᵀ y."""
    if run in FUNCTIONS and len(run) > 1 and cursor.sees(r"\(", start + len(run)):
        cursor.add("BAD", "Put this exponent in brackets.", start, start + len(run))
    name = run if run in ("top", "transpose") else _longest(run, cursor.words)
    cursor.script_end = start + len(name)
    return cursor.add(
        "NAME", "T" if name in ("top", "transpose") else name, start, cursor.script_end
    )


def subscript(cursor: Cursor, run: str, start: int) -> int:
    """``x_ij`` and ``S_xy`` have two letters below, but ``x_iy_i`` and ``I_nH`` only one."""
    raised = len(cursor.tokens) > 5 and cursor.tokens[-3].type == "SUP"  # as in R^2_adj
    base, words = cursor.tokens[-4 if raised else -2].value, cursor.words
    if accent := next((accent for accent in ACCENTS if run.startswith(accent)), None):
        cursor.tokens[-1] = Syntax("SUFFIX", accent, start - 1, start + len(accent))
        return start + len(accent)
    lengths = [len(run)] if run.isdigit() else range(min(len(run), 20), 0, -1)
    starts = (run[:length] for length in lengths)
    declared = next((below for below in starts if f"{base}_{below}" in words.notation), "")
    if declared and not words.is_index(declared):
        pieces = [declared]
    else:
        pieces = _undeclared(cursor, base, run, start)
    cursor.add("OPEN", "{", start, start)
    for piece in pieces:
        type = "NUMBER" if piece.isdigit() else {"=": "REL", "+": "SIGN"}.get(piece, "NAME")
        start = cursor.add(type, piece, start, start + len(piece))
    return cursor.add("CLOSE", "{", start, start)


def _undeclared(cursor: Cursor, base: str, run: str, start: int) -> list[str]:
    """The pieces of a subscript that is no part of a declared name."""
    words, end = cursor.words, start + len(run)
    label = len(run) > 2 and (run.isupper() or not words.split(run[1:], cursor.text[end : end + 1]))
    whole = run.isdigit() or (label and run[0] not in INDEX_LETTERS)
    first = run if whole else _longest(run, words)
    at = start + len(first)
    if base in ("sum", "prod", "Sigma", "I"):  # sum_i=1^n and I_p+1
        tail = cursor.sees(r"(\+)(1)(?![\w./])" if base == "I" else r"(=)([0-9]+)(?=\^)", at)
        return [first, *(tail.groups() if tail else ())]
    rest = cursor.sees(r"[A-Za-z]+_?|[0-9]+", at)
    if rest is None or base in ("1", "0") or len(first) > 2:
        return [first]
    if rest[0].isdigit() or rest[0] in ("p", "n", first) or (base == "S" and rest[0] in ("x", "y")):
        return [first, rest[0]]
    letter = _longest(rest[0].rstrip("_"), words)
    return [first, letter] if rest[0][1:2] != "_" and words.is_index(letter) else [first]


def _longest(run: str, words: Vocabulary) -> str:
    """The longest name with which `run` starts, or else its first letter."""
    starts = (run[:length] for length in range(min(len(run), 20), 1, -1))
    return next((name for name in starts if words.words.get(name) == ("NAME", name)), run[0])
