"""Cuts text in any spelling into tokens, which keep their places in it.

Each kind of piece has a function that adds its tokens and returns where reading goes on. What
cannot be read becomes a ``BAD`` token holding a message. It is an error only if it turns out to
stand in mathematics rather than in prose.
"""

import re
import unicodedata
from collections.abc import Callable

from lsqlab.algebra.names import ACCENTS
from lsqlab.algebra.reading import commands, letters
from lsqlab.algebra.reading.cursor import Cursor
from lsqlab.algebra.reading.spellings import (
    ARITHMETIC,
    COMBINING,
    FUNCTIONS,
    INEXACT,
    LOWERED,
    OF_ENTRIES,
    RAISED,
    SYMBOLS,
)
from lsqlab.algebra.reading.syntax import ENDS, Syntax
from lsqlab.algebra.reading.vocabulary import Vocabulary

Cutter = Callable[[Cursor, str, int, int], int]

_UP, _DOWN = "".join(RAISED), "".join(LOWERED)
_BOLD = r"\\(?:mathbf|bm|boldsymbol|mathbb|mathbbm|mathds|vec|textbf|pmb|underline|mathbold)"
_MARK = r"(?:[+*†]|\\dagger|\\ast|\\star)"
_FONT = r"(?:\\(?:math(?:bb|rm|sf|bf)|text(?:rm)?|operatorname))?"
_SPOKEN = re.compile(
    r"(?:[sS]um|SUM|∑|Σ)\s(?:from|over|for)\s([a-z](?:\s?=\s?\w+)?)(?:\sto\s([-+\w]+))?\sof\b"
)
_SIGNS = sorted((s for s in SYMBOLS if len(s) > 1 and not s[1:].isalpha()), key=len, reverse=True)
_PIECE = re.compile(
    rf"""\s*(?:
      (?P<library>(?:np|numpy|scipy|math)\.(?:linalg\.)?\w+(?=\()|log(?:10|2)(?=\())
    | (?P<euler>(?:np|numpy|math)\.e\b)
    | (?P<hint>,\s*(?:assume_a\s*=\s*["'](?:pos|sym|gen)["']|na\.rm\s*=\s*(?:TRUE|FALSE|[TF])\b
        |(?:check_finite|hermitian)\s*=\s*(?:True|False)))
    | (?P<skip>(?:np|numpy|scipy|sp|la|LA|math|linalg)\.(?=[A-Za-z])|[A-Za-z]{{1,9}}::|\\?$
        |return\s|(?:(?:[fF]inal|[mM]y)\s)?[aA]nswer\s?:)
    | (?P<abbreviation>(?:[iI]\.e|[eE]\.g|w\.r\.t|s\.t|i\.i\.d|p\.s\.d|Q\.E\.D)\b\.?
        |(?:[lL]et|[iI]t|[tT]hat|[wW]e|[A-Za-z][a-z]{{1,6}}n)'(?:s|t|ll|ve|re)\b)
    | (?P<option>(?:rcond|ord|axis|type|nrow|ncol|byrow|dtype|ddof|data)(?=\s*=)
        |None\b|TRUE\b|FALSE\b|(?<=[,=])\s*["'](?:fro|F|2)["']|(?<=[,=]\s)["'](?:fro|F|2)["'])
    | (?P<pattern>(?<=einsum\()(?:"[^"]*"|'[^']*'))
    | (?P<spoken>{_SPOKEN.pattern})
    | (?P<qr>qr(?=\(.*\)\$rank)) | (?P<rank>(?<=\))\$rank\b)
    | (?P<word>(?:as|qr)\.[a-z]+(?=\()|(?:fractional_)?(?:matrix|multi|column)_[a-z]+
        |chol2inv(?=\(chol\()|[A-Za-z]+)
    | (?P<number>(?:[1-9][0-9]{{0,2}}(?:\{{,\}}[0-9]{{3}})+(?:\.[0-9]+)?(?![0-9])
        |[0-9]+(?:\.[0-9]+|\.(?=\s*[*/),\]]|\s*[-+@]\s*[\w(]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<ones>{_BOLD}\s*(?:\{{\s*1\s*\}}|1)|\{{\\bf\s*1\}})
    | (?P<moment>\\mathbb\s*(?:\{{\s*[EV]\s*\}}|[EV]))(?!{_FONT}\{{?ar\b)
    | (?P<split>{_FONT}(?:\{{V\}}{_FONT}(?:\{{ar\}}|ar\b)|\{{C\}}{_FONT}(?:\{{ov\}}|ov\b)))
    | (?P<mark>\^\s*(?:\{{\s*{_MARK}\s*\}}|{_MARK})|⁺(?![{_UP}]))
    | (?P<starred>\^\{{\s*(?:\*|\\ast|\\star)\s*(?:\\prime|\\top|\\intercal|T|')\s*\}})
    | (?P<entrywise>\^\{{\s*\\circ\b)
    | (?P<independent>(?:\\perp|⊥)(?:\s|\\!)*(?:\\perp|⊥))
    | (?P<environment>\\(?:begin|end)\s*\{{[A-Za-z*]+\}})
    | (?P<row>\\\\(?:\[[-0-9.]+[a-z]{{2}}\])?)
    | (?P<backslash>\\(?=[,;:!>\s(]|[A-Za-z](?![A-Za-z])))
    | (?P<command>\\[A-Za-z]+)
    | (?P<script>[{_UP}]+(?:/[{_UP}]+)?(?:(?<=⁻)')?|[{_DOWN}]+(?:,[{_DOWN}]+)?)
    | (?P<dots>\.\.+) | (?P<member>\.[A-Za-z]+)
    | (?P<comment>(?:\#|//|%(?![*o^]%)).*)
    | (?P<symbol>{"|".join(map(re.escape, _SIGNS))}|.)
    )""",
    re.VERBOSE,
)
_LAW = r"\s*(?:iid\s*)?(?:[\\{a-z]{0,12}\s*(?:N|MVN|(?<![a-z])[tF](?![a-z])|norm)|.{0,40}(?:chi|χ))"


def tokens_of(text: str, words: Vocabulary, prose: bool) -> list[Syntax]:
    """The tokens of `text`. With `prose`, English words are expected among the mathematics."""
    return _cut(Cursor(text, words, prose), 0)


def _cut(cursor: Cursor, at: int) -> list[Syntax]:
    text = cursor.text
    while at < len(text) and (match := _PIECE.match(text, at)):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        if start in cursor.singles and kind in ("word", "number"):
            end = cursor.script_end = start + 1
        at = _CUTTERS[kind](cursor, text[start:end], start, end)
        at = cursor.jumps.get(at, at)
    return cursor.tokens[2:]


def _token(type: str, value: str) -> Cutter:
    return lambda cursor, piece, start, end: cursor.add(type, value, start, end)


def _library(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """A function of NumPy. Its name is never a product of names, as ``kron`` could be."""
    word = piece.rpartition(".")[2]
    if name := word if word in ARITHMETIC else OF_ENTRIES.get(word) or FUNCTIONS.get(word):
        return cursor.add("FUNC", name, end - len(word), end)
    return cursor.add("BAD", f"The function “{piece[:40]}” is not read.", start, end)


def _abbreviation(cursor: Cursor, piece: str, start: int, end: int) -> int:
    return cursor.add("WORD", piece.replace(".", "").lower(), start, end)


def _option(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """The name or the value of an option in code, as in ``norm(H, ord="fro")``."""
    return cursor.add("NAME", piece.strip("\"' "), start, end)


def _moment(cursor: Cursor, piece: str, start: int, end: int) -> int:
    return cursor.add("FUNC", "E" if "E" in piece else "Var" if "V" in piece else "Cov", start, end)


def _spoken(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """``sum from i=1 to n of``, unless it stands in a sentence."""
    match = _SPOKEN.match(cursor.text, start)
    if match is None or cursor.tokens[-1].type == "WORD":
        return cursor.add("WORD", "sum", start, end)
    cursor.add("FUNC", "sum", start, match.start(1))
    for type, group in (("SUB", 1), ("SUP", 2)):
        if match[group]:
            _braced(cursor, type, match[group], *match.span(group))
    return end


def _mark(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """A star, which is part of a name, or the sign of the pseudoinverse."""
    star = "*" in piece or "st" in piece
    return cursor.add("SUFFIX" if star else "MEMBER", "star" if star else "pinv", start, end)


def _starred(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """``X^{*T}``: the star of a name and a transpose, in one script."""
    cursor.add("SUFFIX", "star", start, end)
    return cursor.add("PRIME", "T", start, end)


def _entrywise(cursor: Cursor, piece: str, start: int, end: int) -> int:
    return cursor.add("OPEN", "{", cursor.add("SUP", ".^", start, start + 1), end)


def _backslash(cursor: Cursor, piece: str, start: int, end: int) -> int:
    r"""MATLAB's ``X\y`` in text that is not LaTeX, or else a space or a short command."""
    text, last = cursor.text, cursor.tokens[-1]
    alone = text.count("\\") == 1 and "{" not in text and last.type in ENDS
    if alone and cursor.sees(r" +\S" if last.end < start else r"[(a-zA-DF-SU-Z]", end):
        return cursor.add("OP", "\\", start, end)
    if text[end].isalpha() or text[end] == "(":
        return commands.command(cursor, text[start : end + 1], start, end + 1)
    return end + 1


def _script(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """A run of raised or lowered characters, which is read as if it stood in braces."""
    type, table = ("SUP", RAISED) if piece[0] in RAISED else ("SUB", LOWERED)
    return _braced(cursor, type, "".join(table.get(c, c) for c in piece), start, end)


def _braced(cursor: Cursor, type: str, text: str, start: int, end: int) -> int:
    """Add `text` as a script in braces."""
    inner = Cursor(" " * start + text, cursor.words, False)
    inner.subscript_end = end
    cursor.add(type, "^", start, start)
    cursor.add("OPEN", "{", start, start)
    cursor.tokens += _cut(inner, start)
    return cursor.add("CLOSE", "{", end, end)


def _number(cursor: Cursor, piece: str, start: int, end: int) -> int:
    last, scripted = cursor.tokens[-1], cursor.in_script()
    mantissa = piece.lower().partition("e")[0]
    if mantissa != piece and (scripted or (mantissa != "1" and cursor.sees("[A-Za-z]", end))):
        piece, end = mantissa, start + len(mantissa)  # 2e-2y holds the residual
    if last.type == "SUB" and piece.isdigit():
        return letters.subscript(cursor, piece, start)
    attached = last.type == "NAME" and last.end == start != cursor.script_end and piece.isdigit()
    if attached and start >= cursor.subscript_end and start not in cursor.singles:
        cursor.add("SUB", "", start, start)  # beta0 is β₀
    if scripted:
        cursor.script_end = end
    return cursor.add("NUMBER", piece.replace("{,}", ""), start, end)


def _member(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """What follows a dot: ``beta.hat``, ``X.dot(``, ``X.T``, or else a product or a sentence."""
    word = piece[1:]
    if word in ACCENTS:
        return cursor.add("SUFFIX", word, start, end)
    name = OF_ENTRIES.get(word) or FUNCTIONS.get(word)
    if name and word != "E" and cursor.sees(r"\(", end):
        return cursor.add("METHOD", name, start, end)
    if word in ("T", "I", "shape", "size") and cursor.tokens[-1].end == start:
        return cursor.add("MEMBER", "inv" if word == "I" else word, start, end)
    return _symbol(cursor, ".", start, start + 1)


def _comment(cursor: Cursor, piece: str, start: int, end: int) -> int:
    """A comment, unless it looks more like a slip in the mathematics, as ``%* y`` does."""
    worded = piece[0] == "#" or cursor.prose or re.search(r"[a-z]{2,}\b(?![(^'_])", piece)
    if worded and not re.match(r"%[*%]", piece) and not cursor.tokens[-1].matches("OP", "*"):
        return end
    mend = "R's matrix product is %*%." if piece[0] == "%" else "Division is a single /."
    return cursor.add("BAD", f"“{piece[:2].strip()}” is not an operator. {mend}", start, start + 1)


def _symbol(cursor: Cursor, piece: str, start: int, end: int) -> int:
    last = cursor.tokens[-1]
    if piece == "<-" and cursor.sees("[0-9]", end):
        piece, end = "<", start + 1
    elif piece == "_":
        if last.value == "lambda" and not cursor.sees(r"[\w\\{(]", end):
            return end  # as Python must spell it
        if cursor.sees("[{(]", end):
            cursor.subscript_end = max(cursor.subscript_end, cursor.argument(end)[1])
    elif piece == "." and last.type in ENDS and cursor.sees(r"[\w(]|\\[A-Za-z]", end):
        piece = "·"
    if piece in SYMBOLS:
        if cursor.in_script() or start in cursor.singles:
            cursor.script_end = end
        return cursor.add(*SYMBOLS[piece], start, end)
    if piece in "∛∜":
        cursor.add("FRAC", "root", start, end)
        return cursor.add("NUMBER", "3" if piece == "∛" else "4", start, end)
    if piece in COMBINING:
        return cursor.add("SUFFIX", COMBINING[piece], start, end)
    if piece == "~":  # in LaTeX it is only a space
        latex = "\\" in cursor.text or cursor.sees(r"\S", end)
        spaced = last.end < start and cursor.sees(r"\s", end)
        law = spaced or cursor.sees(_LAW, end) or not latex or cursor.sees(r"\([^()]*,", end)
        return cursor.add("REL", "~", start, end) if law else end
    if piece == '"' and last.type in ENDS and last.end == start:
        cursor.add("PRIME", "T", start, end)
        return cursor.add("PRIME", "T", start, end)
    if cursor.prose and (piece == '"' or (piece == "!" and not cursor.sees(r"\s*[-+*/(]", end))):
        return cursor.add("GAP", "gap", start, end)
    return _composed(cursor, piece, start, end)


def _composed(cursor: Cursor, character: str, start: int, end: int) -> int:
    """A character that holds several, as ŷ and ½ do, or else one with no meaning."""
    parts = unicodedata.normalize("NFKD", character)
    if parts[1:] in COMBINING:
        cursor.add("NAME", SYMBOLS.get(parts[0], ("", parts[0]))[1], start, end)
        return cursor.add("SUFFIX", COMBINING[parts[1]], start, end)
    if re.fullmatch("[0-9]⁄[0-9]", parts):
        cursor.add("FRAC", "/", start, end)
        cursor.add("NUMBER", parts[0], start, end)
        return cursor.add("NUMBER", parts[2], start, end)
    if character.isalpha() and cursor.prose and cursor.tokens[-1].type == "WORD":
        return cursor.add("WORD", character, start, end)
    if character == "\ufffd":
        message = "A character here was lost in pasting: type it again."
    elif character in INEXACT:
        message = f"“{character}” cannot be checked: write an exact equation."
    else:
        shown = f"“{character}”" if character.isprintable() else f"U+{ord(character):04X}"
        message = f"The character {shown} has no meaning here."
    return cursor.add("BAD", message, start, end)


_CUTTERS: dict[str, Cutter] = {
    "skip": lambda cursor, piece, start, end: end,
    "hint": lambda cursor, piece, start, end: end,  # options that change no value
    "library": _library,
    "euler": _token("NAME", "np.e"),
    "qr": _token("FUNC", "same"),
    "rank": _token("MEMBER", "rank"),
    "split": _moment,
    "spoken": _spoken,
    "abbreviation": _abbreviation,
    "option": _option,
    "pattern": lambda cursor, piece, start, end: cursor.add("NAME", piece, start, end),
    "word": letters.word,
    "number": _number,
    "ones": _token("NAME", "1"),
    "moment": _moment,
    "mark": _mark,
    "starred": _starred,
    "entrywise": _entrywise,
    "independent": _token("REL", "independent"),
    "environment": commands.environment,
    "row": _token("ROW", "\\\\"),
    "backslash": _backslash,
    "command": commands.command,
    "script": _script,
    "dots": _token("DOTS", "..."),
    "member": _member,
    "comment": _comment,
    "symbol": _symbol,
}
