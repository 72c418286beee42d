"""Pairs the brackets, and decides what each bar is: a norm, a condition or "evaluated at"."""

from lsqlab.algebra import limits
from lsqlab.algebra.reading.syntax import EDGE, ENDS, STARTS, Syntax, outermost
from lsqlab.algebra.reading.vocabulary import Vocabulary

_ATOMS = ("NAME", "NUMBER", "FUNC", "PRIME", "REL", "WORD")


def paired(tokens: list[Syntax], text: str, words: Vocabulary) -> list[Syntax]:
    """`tokens` with every ``OPEN`` matched by a ``CLOSE``. One with no partner becomes ``BAD``."""
    done: list[Syntax] = [EDGE]
    opened: list[int] = []
    for place, token in enumerate(tokens):
        type = token.type
        if type == "BAR":
            following = tokens[place + 1] if place + 1 < len(tokens) else EDGE
            _bar(token, following, done, opened)
        elif type == "OPEN":
            opened.append(len(done))
            done.append(token)
        elif type == "CLOSE":
            while opened and done[opened[-1]].value in "|‖.":
                _abandon(done, opened.pop(), text)
            if opened and done[opened[-1]].value == token.value:
                _close(token, done, opened.pop(), words)
            else:
                typed = text[token.start : token.end]
                done.append(token.standing("BAD", f"This “{typed}” closes no bracket of its kind."))
        elif type == "SUB" and done[-1].value == "|" and done[-1].type in ("AT", "SUB"):
            continue
        elif not opened or not _is_layout(token, done[opened[-1]]):
            done.append(token)
        if len(opened) > limits.NESTING:
            limits.within(len(opened), limits.NESTING, "brackets inside one another", token.span)
    while opened:
        _abandon(done, opened.pop(), text)
    return done[1:]


def _is_layout(token: Syntax, bracket: Syntax) -> bool:
    """Whether a token only lays out what is in `bracket`, as a break in a long product does."""
    breaks = token.type == "AMP" or token.matches("ROW", "\\\\")
    return token.type == "GAP" or (breaks and "matrix" not in bracket.value)


def _bar(token: Syntax, following: Syntax, done: list[Syntax], opened: list[int]) -> None:
    inner = done[opened[-1]].value if opened else ""
    after_operand = done[-1].type in ENDS or done[-1].type == "SUFFIX"
    if after_operand and inner == token.value:
        opened.pop()
        done.append(token.standing("CLOSE", inner))
    elif after_operand and inner == "|" and token.end - token.start == 2:  # |a||b|
        for _ in range(2):
            _bar(token.standing("BAR", "|"), following, done, opened)
    elif token.value == "|" and following.type == "SUB":
        if inner == ".":
            done[opened.pop()].value = "("
            done.append(token.standing("CLOSE", "("))
        done.append(token.standing("SUB" if inner == "." else "AT", "|"))
    else:
        opened.append(len(done))
        done.append(token.standing("OPEN", token.value))


def _abandon(done: list[Syntax], place: int, text: str) -> None:
    """Deal with an opening that was never closed."""
    token = done[place]
    if token.value == ".":
        del done[place]
    elif token.value == "|" and done[place - 1].type in (*ENDS, "SUFFIX") and done[-1] is not token:
        done[place] = token.standing("KEY", "|")
    else:
        typed = text[token.start : token.end]
        done[place] = token.standing("BAD", f"This “{typed}” is never closed.")


def _close(token: Syntax, done: list[Syntax], place: int, words: Vocabulary) -> None:
    opening, inside = done[place], done[place + 1 :]
    before = done[place - 1]
    argument = before.matches("FUNC", "sqrt", "norm", "abs") and before.end == opening.start
    sign = len(inside) == 1 and inside[0].type == "SIGN" and before.type != "SUP"
    atom = len(inside) == 1 and inside[0].type in _ATOMS and not argument
    if token.value == "{" and (atom or sign):
        done[place:] = [Syntax(inside[0].type, inside[0].value, opening.start, token.end)]
        return
    if token.value == "{" and not inside and done[place - 1].type not in ("FRAC", "SUP", "SUB"):
        del done[place]
        return
    boxed = token.value == "{" and before.type not in ("SUB", "SUP", "AT", "FUNC", "REL")
    if boxed and any(inner.type == "REL" for _, inner in outermost(inside)):
        del done[place]
        return
    if token.value == "[":
        attached = before.end == opening.start and before.type in ("NAME", "CLOSE", "MEMBER")
        if attached and done[place - 2].type != "SUP" and _are_indices(inside, words):
            done.insert(place, opening.standing("INDEX"))
        else:
            done[place + 1 :] = _spaced_cells(inside)
    done.append(token)


def _are_indices(inside: list[Syntax], words: Vocabulary) -> bool:
    """Whether square brackets hold subscripts, as in ``H[i, j]``, and not a factor."""
    names = [token.value for token in inside if token.type == "NAME"]
    if any(t.type not in ("NAME", "NUMBER", "COMMA", "COLON", "SIGN") for t in inside):
        return False
    if any(token.type in ("COMMA", "COLON") for token in inside):
        return all(words.is_index(name) or name in ("n", "p", "None") for name in names)
    return bool(inside) and all(map(words.is_index, names))


def _spaced_cells(inside: list[Syntax]) -> list[Syntax]:
    """Mark the cells of a matrix that only spaces part, as in ``[1 2; 3 4]`` and ``[1 x]``."""
    outer = dict(outermost(inside))
    types = {token.type for token in outer.values()}
    gaps = []
    for place, token in outer.items():
        before = inside[place - 1]
        if place and before.type in (*ENDS, "SUFFIX") and before.end < token.start:
            signed = token.type == "SIGN" and inside[place + 1 :][:1] != []
            if token.type in STARTS or (signed and inside[place + 1].start == token.end):
                gaps.append(place)
    numerical = types <= {"NUMBER", "SIGN", "OP"}
    intercept = gaps[:1] == [1] and inside[0].value == "1" and inside[1].type != "SIGN"
    if "COMMA" in types or not ("ROW" in types or numerical or intercept):
        return inside
    for place in reversed(gaps):
        inside.insert(place, inside[place].standing("AMP", "&"))
    return inside
