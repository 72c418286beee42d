"""LaTeX's commands and environments. Most only change how a formula looks, and give no token."""

import re
from difflib import get_close_matches

from lsqlab.algebra.names import GREEK
from lsqlab.algebra.reading.cursor import Cursor
from lsqlab.algebra.reading.spellings import FUNCTIONS, INEXACT, SYMBOLS

_SILENT = re.compile(
    r"""\\(?:left|right|middle|[bB]igg?[lrm]?|(?:display|text|(?:script)+)style|(?:no)?limits|nonumber
    |notag|math(?:bf|rm|sf|it|cal|bb|scr|tt|op|normal|bold|rel|bin|frak|bfit)|bm|boldsymbol|pmb|vec
    |bf|rm|sf|it|cal|operatorname|underline|boxed|[bx]?cancel|(?:neg)?(?:thin|med|thick|en)space
    |hline|allowbreak|ensuremath|mathstrut|smash|noindent|bold|boldmath|symbf|vect?|mat
    |mleft|mright|tiny|(?:script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge|relax|protect
    |strut|mathbbm|mathds|math[clr]lap|sym(?:rm|it|up|sf|bfit|bfup)|mathup|bfseries|itshape)""",
    re.VERBOSE,
)
_DISCARDING = re.compile(
    r"\\(?:tag|label|[hv]space|[hv]?phantom|(?:text)?color|overset|underset|stackrel|(?:eq)?ref)"
)
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it|sf|normal|up|tt)?|[mh]box|(?:short)?intertext|emph)")
_MATRICES = {"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array", "vmatrix"}
_LETTERS = re.compile("[A-Za-z]+")


def command(cursor: Cursor, name: str, start: int, end: int) -> int:
    """Add the tokens of a command, and return where reading goes on."""
    if name in SYMBOLS:
        if SYMBOLS[name][0] == "FRAC":
            first, after = cursor.argument(end)
            cursor.singles |= {first, cursor.argument(after)[0]}
        if cursor.in_script() or start in cursor.singles:
            cursor.script_end = end
        return cursor.add(*SYMBOLS[name], start, end)
    if name in ("\\left", "\\right") and cursor.sees(r"\.", end):
        return cursor.add("OPEN", ".", start, end + 1) if name == "\\left" else end + 1
    if name == "\\sqrt" and cursor.sees(r"\[", end):
        return cursor.add("FRAC", "root", start, end)
    if name[1:] in FUNCTIONS:
        return cursor.add("FUNC", FUNCTIONS[name[1:]], start, end)
    if _SILENT.fullmatch(name):
        return end + bool(name == "\\operatorname" and cursor.sees(r"\*", end))
    if _DISCARDING.fullmatch(name):
        first, after = cursor.argument(end)
        over = name in ("\\overset", "\\stackrel")
        if over and re.search(r"def|\\Delta|\\triangle", cursor.text[first:after]):
            return cursor.add("REL", ":=", start, cursor.argument(after)[1])
        return after
    if name in ("\\underbrace", "\\overbrace"):
        after = cursor.argument(end)[1]
        if label := cursor.sees(r"\s*[_^]", after):
            cursor.jumps[after] = cursor.argument(label.end())[1]
        return end
    if _TEXT.fullmatch(name):
        return _text(cursor, end)
    return cursor.add("BAD", _unknown(cursor, name), start, end)


def _text(cursor: Cursor, at: int) -> int:
    r"""The argument of ``\text``: one name in an upright font, or else prose."""
    start, end = cursor.argument(at)
    inside = cursor.text[start:end].strip("{} ")
    named = inside in cursor.words.words or inside in FUNCTIONS or inside.isupper() or inside == "d"
    named = named or bool(inside.isalpha() and cursor.sees(r"\(|\\left|\s*:?=", end))
    if inside[:1] == "(" and not cursor.prose:
        return end  # a remark after an answer
    symbolic = (named and " " not in inside) or re.fullmatch(r"[-+0-9]+", inside)
    if symbolic or cursor.in_script() or at < cursor.subscript_end:
        return at
    for word in _LETTERS.finditer(cursor.text, start, end):
        cursor.add("WORD", word[0].lower(), *word.span())
    return end


def environment(cursor: Cursor, piece: str, start: int, end: int) -> int:
    r"""``\begin`` and ``\end``, which are brackets if they are those of a matrix."""
    name, opening = piece[piece.index("{") + 1 : -1].rstrip("*"), piece[1] == "b"
    if opening and name in ("array", "alignat", "alignedat"):
        end = cursor.argument(end)[1]
    if name == "cases":
        return cursor.add("BAD", "Cases cannot be read: give each a line of its own.", start, end)
    bracket = "vmatrix" if name == "vmatrix" else "matrix"
    if name == "array":  # which may only line up equations
        matrices = [token.type for token in cursor.tokens if token.value == bracket]
        closes = 2 * matrices.count("OPEN") > len(matrices)
        if not (cursor.sees(r"[^=]*?\\end", end) if opening else closes):
            return end
    return (
        cursor.add("OPEN" if opening else "CLOSE", bracket, start, end)
        if name in _MATRICES
        else end
    )


def _unknown(cursor: Cursor, name: str) -> str:
    if name in INEXACT:
        return f"“{name}” cannot be checked: write an exact equation."
    close = [f"\\{greek} {name[1 + len(greek) :]}" for greek in GREEK if name[1:].startswith(greek)]
    if not close and not any(token.type == "BAD" for token in cursor.tokens):  # the search is slow
        known = [*SYMBOLS, *(f"\\{other}" for other in (*FUNCTIONS, "left", "right", "mathbf"))]
        close = get_close_matches(name[:40], known, 1, 0.75)
    mend = f" Did you mean {close[0][:40]}?" if close else ""
    return f"The command “{name[:40]}” is not known.{mend}"
