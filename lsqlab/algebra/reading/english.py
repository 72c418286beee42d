"""Tells the English in a line from its mathematics, where the lexer could only guess."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import takewhile

from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import EDGE, ENDS, STARTS, Syntax
from lsqlab.algebra.reading.vocabulary import vocabulary

DESCRIBES = re.compile(
    r"(?:(?:non|un|semi) ?)?(?:symm?(?:etric)?|idem(?:potent)?|invertible|singular|fixed|const"
    r"|constants?|random|stochastic|deterministic|known|scalars?|normal|gaussian|full|pos|positive"
    r"|negative|definite|psd|pd|spd|diagonal|triangular|upper|lower|square|orthogonal|orthonormal"
    r"|independent|indep|correlated|iid|linear|biased|arbitrary|convex|projection|projects|projector"
    r"|matrix|vector|cancels|vanishes|commutes|exists|cyclic)\b"
)
"""A word that says what kind of thing an expression is, as in "H idempotent, so …"."""

SUBJECTS = ("mean", "variance", "covariance", "trace", "sum", "scalar", "term", "terms", "rank")
"""Words that can be the left side of an equation in a remark."""

_CONNECTIVES = re.compile(
    r"so|and|hence|thus|then|therefore|this|that|which|it|is|now|also|but|set|gives|lhs|rhs|ie|or"
)
_VERBS = ("is", "are", "has", "and", "be", "was", "does", "by", "for", "since", "so", "as", "to")
_LONE = frozenset(
    re.findall(
        r"\w+",
        """again all also as at are be by def done each else equal exist eq fixed for from given has
        have here holds if iff in into let means no not now of ok okay on only over psd qed rule
        say shows since still sums times to too true using via we were when where while why with
        wrt yes zero above below both can case data does give terms term real small""",
    )
)
"""Short words that can stand alone after mathematics. Any other is taken for a misspelt name."""

_LEADS_TO_REASON = ("because", "after", "upon", "once", "due", "thanks", "through", "under", "see")
_PROPERTIES = re.compile("symmetry|idempoten(?:ce|cy)|(?:linear|orthogonal|normal)ity|independence")
_BREAKS = ("WORD", "STOP", "COMMA", "COLON", "ROW", "ARROW", "$END")
_LABEL = r"\((?:[a-h]|[ivx]{1,4}|[0-9]{1,2}(?:\.[0-9]{1,2})?)\)"
_LABELS = re.compile(rf"{_LABEL}(?:[-–]{_LABEL})?")
_SIDE = r"(?:[npk1]|\(p ?\+ ?1\))"
_DIMENSIONS = re.compile(rf"(?<=\s)\({_SIDE} ?(?:x|×|\\times) ?{_SIDE}\)")
_CITES = ("by", "from", "in", "using", "see", "part", "parts", "equation", "equations", "eq")
_NUMBERED = ("theorem", "lemma", "result", "proposition", "corollary", "exercise", "part")
_REFERENCE = "earlier"
"""The word that stands in for a label such as (b)."""


def sorted_out(
    tokens: Sequence[Syntax], text: str, notation: Notation, aside: bool
) -> list[Syntax]:
    """Correct the lexer's guesses: "a" can be English, and a misspelt name is not."""
    done = [EDGE, *_without_labels(tokens, text), EDGE, EDGE]
    for place in range(1, len(done) - 2):
        before, token, after = done[place - 1 : place + 2]
        typed = text[token.start : token.end].strip("{}")
        if token.value in ("iid", "ind") and before.matches("REL", "~"):
            done[place] = token.standing("GAP")
        elif token.value in ("LHS", "RHS") and token.value not in notation:
            done[place] = token.standing("STOP", ".")
            for beside in (at for at in (place - 1, place + 1) if done[at].matches("REL", "=")):
                done[beside] = token.standing("STOP", ".")
        elif (typed in ("<-", "|") or token.type == "DOTS") and _ends_formula(before, after):
            done[place] = token.standing("STOP", ",")
        elif is_possessive(done, place, notation):
            done[place : place + 2] = token.standing("GAP"), after.standing("WORD", "is")
        elif token.type == "AMP" and "\\" not in text and _is_list(done[place - 1 : place + 3]):
            done[place] = token.standing("WORD", "and")
        elif _joins_words(done, place, aside):
            done[place] = token.standing("WORD", "is" if token.type == "REL" else "and")
        elif token.type == "WORD":
            hyphened = DESCRIBES.fullmatch(token.value + done[place + 2].value)
            english = (hyphened and after.value == "-") or (aside and _is_subject(token, after))
            if typed.isalpha() and not english and _is_name(before, token, after, notation):
                done[place] = token.standing("NAME", typed)
        elif typed in ("a", "A", "I", "i") and before.type in (
            "WORD",
            "$END",
            "STOP",
            "COMMA",
            "COLON",
            "OPEN",
        ):
            article = (
                after.type == "WORD" and after.value not in _VERBS and after.start == token.end + 1
            )
            if article or (typed == "a" and typed not in notation and before.value == "is"):
                done[place] = token.standing("WORD", typed.lower())
        elif token.type == "SIGN" and before.end == token.start and token.end == after.start:
            if after.type == "WORD" and (
                before.type == "WORD" or done[place - 2].type in ("WORD", "$END")
            ):
                done[place] = token.standing("GAP")
        elif token.matches("KEY", "to") and before.type == "WORD":
            done[place] = token.standing("WORD", "to")
    return done[1:-2]


def is_remark(words: str) -> bool:
    """Whether these words can follow a step, as "by symmetry" can, and do not describe it."""
    first = words.partition(" ")[0]
    known = first in (*_LONE, *_VERBS, *_LEADS_TO_REASON) or _CONNECTIVES.fullmatch(first)
    return bool(known) or not first.isalpha() or first.endswith(("ly", "ing"))


def _ends_formula(before: Syntax, after: Syntax) -> bool:
    """Whether what stands between these parts a formula from a remark or the end of the line."""
    return before.type in ENDS and after.type in ("WORD", "$END")


def _is_subject(word: Syntax, after: Syntax) -> bool:
    """Whether a word in a remark says what is spoken of, as in "(mean = 0)"."""
    return word.value in SUBJECTS and after.type == "REL"


def _is_name(before: Syntax, word: Syntax, after: Syntax, notation: Notation) -> bool:
    """Whether an unknown word stands where only mathematics can, or is nearly a name."""
    if _CONNECTIVES.fullmatch(word.value) or (before.type == "WORD" and before.value != "let"):
        return after.type in ("SUP", "SUB") and after.start == word.end
    if after.type in ("SUP", "SUB", "PRIME") or (
        after.type == "OPEN" and after.start in (word.end, word.end + len("\\left"))
    ):
        return True
    if before.type in ("REL", "OP") or before.matches("SIGN", "+"):
        return after.type != "WORD"
    if after.matches("REL", "=", ":=") and before.type in ("$END", "WORD", "GAP"):
        return True
    if before.type in ("$END", "STOP") or after.type == "WORD" or DESCRIBES.fullmatch(word.value):
        return False
    close = before.type in ENDS and word.start - before.end <= 1
    if close and (before.end == word.start or (len(word.value) <= 5 and word.value not in _LONE)):
        return True
    names = [name for name in vocabulary(notation).words if len(name) > 3]
    return word.value not in _LONE and bool(get_close_matches(word.value[:30], names, 1, 0.8))


def _without_labels(tokens: Sequence[Syntax], text: str) -> list[Syntax]:
    """Make a word of each reference in a sentence: the (b) of "by (b)", the 3.2 of "Result 3.2".

    A last remark on dimensions, such as (n × n), is left out.
    """
    done, place = [EDGE, EDGE], 0
    while place < len(tokens):
        token, end = tokens[place], after_atom(tokens, place)
        earlier, before = done[-2:]
        bracketed = token.type == "OPEN" and _LABELS.match(text, token.start)
        if bracketed and end < len(tokens) and tokens[end].start < bracketed.end():
            end = after_atom(tokens, end + 1)  # a range, as in (a)-(c)
        after = tokens[end] if end < len(tokens) else EDGE
        span = token.start, tokens[min(end, len(tokens)) - 1].end
        apart, ends = after.type in STARTS and after.start > span[1], after.type in _BREAKS
        listed = earlier.value == _REFERENCE and before.value in (",", "and")
        if bracketed:
            cited = listed or before.matches("WORD", *_CITES, _REFERENCE)
            label = (cited and (apart or ends)) or (before.type == "WORD" and ends)
        else:
            cited = before.matches("WORD", *_NUMBERED) and earlier.value != "the"
            number = token.type == "NUMBER" or (before.value == "part" and token.value in "abcd")
            label = cited and number and (apart or ends or after.type == "OPEN")
        if label:
            done.append(Syntax("WORD", _REFERENCE, *span))
        elif bracketed and apart and before.type == "WORD":
            message = "This could be a label or a factor. Put a comma after a label."
            done.append(Syntax("BAD", message, *span))
        elif not (ends and before.type in ENDS and _DIMENSIONS.fullmatch(text, *span)):
            done += tokens[place:end]
        place = end
    return done[2:]


def is_possessive(tokens: Sequence[Syntax], place: int, notation: Notation) -> bool:
    """Whether the prime at `place` is the apostrophe of "the Y's are", and no transpose."""
    prime, letter, word = [*tokens[place : place + 3], EDGE, EDGE][:3]
    if not (prime.type == "PRIME" and letter.matches("NAME", "s") and letter.start == prime.end):
        return False
    formula = takewhile(lambda token: token.type not in _BREAKS, reversed(tokens[:place]))
    if word.type != "WORD" or any(token.type == "REL" for token in formula):
        return False
    return "s" not in notation or word.value == "are"


def _is_list(tokens: list[Syntax]) -> bool:
    """Whether these start as "H & W symmetric" does."""
    first, _, second, word = tokens
    return first.type in ENDS and second.type == "NAME" and word.type == "WORD"


def _joins_words(tokens: list[Syntax], place: int, aside: bool) -> bool:
    """Whether the sign at `place` is shorthand, as in "symmetric + idempotent"."""
    before, sign, after = tokens[place - 1 : place + 2]
    if after.type != "WORD":
        return False
    if sign.matches("REL", "="):
        rest = takewhile(lambda token: token.type not in ("COMMA", "STOP"), tokens[place + 1 :])
        worded = all(token.type in ("WORD", "$END") for token in rest)
        return aside and worded and (before.type == "WORD" or after.value in ("its", "itself"))
    if not sign.matches("SIGN", "+"):
        return False
    if before.type == "WORD":
        return aside or bool(DESCRIBES.match(before.value))
    return aside and bool(_PROPERTIES.fullmatch(after.value))
