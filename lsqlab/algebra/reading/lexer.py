"""Cuts text in any spelling into tokens, which keep their places in it.

What cannot be read becomes a ``BAD`` token holding a message. It is an error only if it turns out
to stand in mathematics rather than in prose.
"""

import re
import unicodedata
from difflib import get_close_matches

from lsqlab.algebra.names import ACCENTS, GREEK
from lsqlab.algebra.reading.spellings import (
    BARE_FUNCTIONS,
    COMBINING,
    FUNCTIONS,
    LOWERED,
    RAISED,
    SHORT_WORDS,
    SYMBOLS,
)
from lsqlab.algebra.reading.syntax import EDGE, ENDS, Syntax
from lsqlab.algebra.reading.vocabulary import Vocabulary

_UP, _DOWN = "".join(RAISED), "".join(LOWERED)
_BOLD = r"\\(?:mathbf|bm|boldsymbol|mathbb|mathbbm|mathds|vec|textbf|pmb|underline|mathbold)"
_SIGNS = sorted((s for s in SYMBOLS if len(s) > 1 and not s[1:].isalpha()), key=len, reverse=True)
_PIECE = re.compile(
    rf"""\s*(?:
      (?P<skip>(?:np|numpy|scipy|sp|la|LA|math|linalg)\.(?=[A-Za-z])|[A-Za-z]+::|\\[,;:!>\s]|\\?$)
    | (?P<prose>(?:[iI]\.e|[eE]\.g|w\.r\.t|s\.t|i\.i\.d|p\.s\.d|Q\.E\.D)\b\.?
        |(?:[lL]et|[iI]t|[tT]hat|[wW]e|[A-Za-z][a-z]{{2,}}n)'(?:s|t|ll|ve|re)\b)
    | (?P<word>(?:as|qr)\.[a-z]+(?=\()|(?:fractional_)?(?:matrix|multi|column)_[a-z]+|[A-Za-z]+)
    | (?P<number>(?:[0-9]+(?:\.[0-9]+|\.(?=\s*[*/)]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<ones>{_BOLD}\s*(?:\{{\s*1\s*\}}|1)|\{{\\bf\s*1\}})
    | (?P<moment>\\mathbb\s*(?:\{{\s*[EV]\s*\}}|[EV]))
    | (?P<mark>\^\s*(?:\{{\s*(?:[+*†]|\\dagger|\\ast|\\star)\s*\}}|[+*†]|\\dagger|\\ast|\\star)
        |⁺(?![{_UP}]))
    | (?P<entrywise>\^(?=\{{\s*\\circ\b))
    | (?P<independent>(?:\\perp|⊥)(?:\s|\\!)*(?:\\perp|⊥))
    | (?P<environment>\\(?:begin|end)\s*\{{[A-Za-z*]+\}})
    | (?P<row>\\\\(?:\[[-0-9.]+[a-z]{{2}}\])?)
    | (?P<command>\\[A-Za-z]+)
    | (?P<raised>[{_UP}]+(?:/[{_UP}]+)?) | (?P<lowered>[{_DOWN}]+(?:,[{_DOWN}]+)?)
    | (?P<dots>\.\.+) | (?P<member>\.[A-Za-z]+)
    | (?P<comment>(?:\#|//|%(?![*o^]%)).*)
    | (?P<symbol>{"|".join(map(re.escape, _SIGNS))}|.)
    )""",
    re.VERBOSE,
)
_SILENT = re.compile(
    r"""\\(?:left|right|middle|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits|nonumber
    |notag|math(?:bf|rm|sf|it|cal|bb|scr|tt|op|normal|bold|rel|bin|frak)|bm|boldsymbol|pmb|vec|bf|rm
    |sf|it|cal|operatorname|underline|boxed|[bx]?cancel|(?:neg)?(?:thin|med|thick|en)space|hline
    |allowbreak|ensuremath|mathstrut|smash|noindent)""",
    re.VERBOSE,
)
_DISCARDING = re.compile(
    r"\\(?:tag|label|[hv]space|[hv]?phantom|(?:text)?color|overset|underset|stackrel|(?:eq)?ref)"
)
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it|sf|normal|up|tt)?|[mh]box|(?:short)?intertext|emph)")
_MATRICES = {"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array", "vmatrix"}
_LAW = re.compile(
    r"\s*(?:iid\s*)?(?:[\\{a-z]*\s*(?:N|MVN|[tF](?![a-z])|norm)|\([^()]*,|.*(?:chi|χ))"
)
_LETTERS = re.compile("[A-Za-z]+")


class Lexer:
    """One pass over `text`. With `prose`, English words are expected among the mathematics."""

    def __init__(self, text: str, words: Vocabulary, prose: bool) -> None:
        self.text, self.words, self.prose = text, words, prose
        self.tokens: list[Syntax] = [EDGE]
        self.singles: set[int] = set()  # where an argument of \frac is a single character
        self.subscript_end = 0
        self.script_end = -1  # where the last unbracketed script or argument ended
        self.jumps: dict[int, int] = {}  # labels under braces, to be passed over

    def run(self, at: int = 0) -> list[Syntax]:
        """The tokens from `at` on."""
        text = self.text
        while at < len(text) and (match := _PIECE.match(text, at)):
            kind = match.lastgroup or ""
            start, end = match.span(kind)
            if start in self.singles and kind in ("word", "number"):
                end = self.script_end = start + 1
            at = getattr(self, f"_{kind}")(text[start:end], start, end) or end
            at = self.jumps.get(at, at)
        return self.tokens[1:]

    def _add(self, type: str, value: str, start: int, end: int) -> None:
        self.tokens.append(Syntax(type, value, start, end))

    def _in_script(self) -> bool:
        """Whether the next token is an unbracketed superscript or subscript."""
        last = self.tokens[-1].type
        return last in ("SUP", "SUB") or (last == "SIGN" and self.tokens[-2].type == "SUP")

    def _argument(self, at: int) -> tuple[int, int]:
        """Where the LaTeX argument that follows `at` starts and ends."""
        match = re.compile(r"\*?\s*(\\[A-Za-z]+|.|$)", re.DOTALL).match(self.text, at)
        start, end = match.span(1) if match else (at, at)
        if self.text[start:end] not in ("{", "("):
            return start, end
        depth, pair = 0, "{}" if self.text[start] == "{" else "()"
        for bracket in re.compile(f"[{pair}]").finditer(self.text, start):
            depth += 1 if bracket[0] == pair[0] else -1
            if depth == 0:
                return start, bracket.end()
        return start, len(self.text)

    def _skip(self, piece: str, start: int, end: int) -> None:
        pass

    _comment = _skip

    def _prose(self, piece: str, start: int, end: int) -> None:
        self._add("WORD", piece.replace(".", "").lower(), start, end)

    def _ones(self, piece: str, start: int, end: int) -> None:
        self._add("NAME", "1", start, end)

    def _moment(self, piece: str, start: int, end: int) -> None:
        self._add("FUNC", "E" if "E" in piece else "Var", start, end)

    def _mark(self, piece: str, start: int, end: int) -> None:
        star = "*" in piece or "st" in piece
        self._add("SUFFIX" if star else "MEMBER", "star" if star else "pinv", start, end)

    def _entrywise(self, piece: str, start: int, end: int) -> int:
        self._add("SUP", ".^", start, end)
        self._add("OPEN", "{", end, end + 1)
        return self.text.index("circ", end) + 4

    def _independent(self, piece: str, start: int, end: int) -> None:
        self._add("REL", "independent", start, end)

    def _row(self, piece: str, start: int, end: int) -> None:
        self._add("ROW", "\\\\", start, end)

    def _dots(self, piece: str, start: int, end: int) -> None:
        self._add("DOTS", "...", start, end)

    def _raised(self, piece: str, start: int, end: int) -> None:
        type, table = ("SUP", RAISED) if piece[0] in RAISED else ("SUB", LOWERED)
        inner = Lexer(" " * start + "".join(table.get(c, c) for c in piece), self.words, False)
        inner.subscript_end = end
        self._add(type, "^", start, start)
        self._add("OPEN", "{", start, start)
        self.tokens += inner.run(start)
        self._add("CLOSE", "{", end, end)

    _lowered = _raised

    def _environment(self, piece: str, start: int, end: int) -> int:
        name, opening = piece[piece.index("{") + 1 : -1].rstrip("*"), piece[1] == "b"
        if opening and name in ("array", "alignat", "alignedat"):
            end = self._argument(end)[1]
        if name == "cases":
            self._add("BAD", "Cases cannot be read: write each as a line of its own.", start, end)
        elif name in _MATRICES and (
            name != "array" or "=" not in self.text[end:].split("\\end")[0]
        ):
            opened = sum((t.type == "OPEN") - (t.type == "CLOSE") for t in self.tokens)
            if opening or opened:
                bracket = "vmatrix" if name == "vmatrix" else "matrix"
                self._add("OPEN" if opening else "CLOSE", bracket, start, end)
        return end

    def _number(self, piece: str, start: int, end: int) -> int:
        last, scripted = self.tokens[-1], self._in_script()
        mantissa = re.split("[eE]", piece)[0]
        if mantissa != piece and (scripted or (mantissa != "1" and self.text[end:][:1].isalpha())):
            piece, end = mantissa, start + len(mantissa)  # 2e-2y holds the residual
        if last.type == "SUB" and piece.isdigit():
            return self._subscript(piece, start, end)
        attached = last.type == "NAME" and last.end == start != self.script_end
        if (
            attached
            and piece.isdigit()
            and start >= self.subscript_end
            and start not in self.singles
        ):
            self._add("SUB", "", start, start)
        self._add("NUMBER", piece, start, end)
        self.script_end = end if scripted else self.script_end
        return end

    def _member(self, piece: str, start: int, end: int) -> int:
        word, attached = piece[1:], self.tokens[-1].end == start
        if word in ACCENTS:
            self._add("SUFFIX", word, start, end)
        elif word in FUNCTIONS and word != "E" and self.text[end : end + 1] == "(":
            self._add("METHOD", FUNCTIONS[word], start, end)
        elif word in ("T", "I", "shape", "size") and attached:
            self._add("MEMBER", "inv" if word == "I" else word, start, end)
        else:
            return self._symbol(".", start, start + 1) or start + 1
        return end

    def _command(self, piece: str, start: int, end: int) -> int:
        if piece in SYMBOLS:
            if SYMBOLS[piece][0] == "FRAC":
                first, after = self._argument(end)
                self.singles |= {first, self._argument(after)[0]}
            self._symbol(piece, start, end)
        elif piece in ("\\left", "\\right") and self.text[end : end + 1] == ".":
            if piece == "\\left":
                self._add("OPEN", ".", start, end + 1)
            return end + 1
        elif piece == "\\sqrt" and self.text[end : end + 1] == "[":
            self._add("BAD", "Write this root as a power, such as x^{1/3}.", start, end)
        elif piece[1:] in FUNCTIONS:
            self._add("FUNC", FUNCTIONS[piece[1:]], start, end)
        elif _SILENT.fullmatch(piece):
            return end + (piece == "\\operatorname" and self.text[end : end + 1] == "*")
        elif _DISCARDING.fullmatch(piece):
            first, after = self._argument(end)
            if re.search(r"def|\\Delta|\\triangle", self.text[first:after]) and "set" in piece:
                self._add("REL", ":=", start, after := self._argument(after)[1])
            return after
        elif piece in ("\\underbrace", "\\overbrace"):
            after = self._argument(end)[1]
            if label := re.compile(r"\s*[_^]").match(self.text, after):
                self.jumps[after] = self._argument(label.end())[1]
        elif _TEXT.fullmatch(piece):
            return self._text(end)
        else:
            self._add("BAD", _unknown_command(piece), start, end)
        return end

    def _text(self, at: int) -> int:
        r"""The argument of ``\text``: one name in an upright font, or else prose."""
        start, end = self._argument(at)
        inside = self.text[start:end].strip("{} ")
        named = inside in self.words.words or inside in FUNCTIONS or inside.isupper()
        if (named and " " not in inside) or self._in_script() or at < self.subscript_end:
            return at
        for word in _LETTERS.finditer(self.text, start, end):
            self._add("WORD", word[0].lower(), *word.span())
        return end

    def _symbol(self, piece: str, start: int, end: int) -> int | None:
        text, last = self.text, self.tokens[-1]
        if piece == "<-" and text[end : end + 1] != " ":
            piece, end = "<", start + 1
        if piece == "_" and not re.compile(r"\s*[\w\\{(\[*]").match(text, end):
            if last.value == "lambda":  # as Python must spell it
                return None
        elif piece == "_" and text[end : end + 1] in ("{", "("):
            self.subscript_end = max(self.subscript_end, self._argument(end)[1])
        elif piece == "." and last.type in ENDS and re.compile(r"[\w(\\]").match(text, end):
            piece = "·"
        if piece in SYMBOLS:
            self.script_end = end if self._in_script() or start in self.singles else self.script_end
            self._add(*SYMBOLS[piece], start, end)
        elif piece in COMBINING:
            self._add("SUFFIX", COMBINING[piece], start, end)
        elif piece == "~":
            if _LAW.match(text, end):
                self._add("REL", "~", start, end)
        elif piece == '"' and last.type in ENDS and last.end == start:
            self.tokens += [Syntax("PRIME", "T", start, end)] * 2
        elif piece in '"!' and self.prose and (piece == '"' or last.type == "WORD"):
            self._add("GAP", "gap", start, end)
        else:
            self._composed(piece, start, end)
        return end

    def _composed(self, piece: str, start: int, end: int) -> None:
        """A character that holds several: ŷ or ½."""
        first, *rest = unicodedata.normalize("NFKD", piece)
        if len(rest) == 1 and rest[0] in COMBINING:
            self._add("NAME", SYMBOLS.get(first, ("", first))[1], start, end)
            self._add("SUFFIX", COMBINING[rest[0]], start, end)
        elif len(rest) == 2 and rest[0] == "⁄":
            for type, value in (("FRAC", "/"), ("NUMBER", first), ("NUMBER", rest[1])):
                self._add(type, value, start, end)
        elif piece.isalpha() and self.prose and self.tokens[-1].type == "WORD":
            self._add("WORD", piece, start, end)
        else:
            self._add("BAD", _unknown_character(piece), start, end)

    def _word(self, run: str, start: int, end: int) -> int:
        if self._in_script():
            return self._script_word(run, start)
        words, following = self.words, self.text[end : end + 1] or " "
        following = "_" if following in LOWERED or following.isdigit() else following
        inside = start < self.subscript_end
        if run in FUNCTIONS and run not in words.notation and self._is_applied(run, end):
            self._add("FUNC", FUNCTIONS[run], start, end)
        elif run in words.words and words.words[run][0] != "FUNC":
            self._add(*words.words[run], start, end)
        elif len(run) == 1 and run != "E":
            self._add("NAME", run, start, end)
        elif run in ("for", "in", "to") and (inside or not self.prose):
            self._add("WORD", run, start, end)
        elif inside and not any(name in run for name in GREEK if len(name) > 2):
            self.tokens += [Syntax("NAME", c, at, at + 1) for at, c in enumerate(run, start)]
        else:
            self._run(run, start, end, following)
        return end

    def _run(self, run: str, start: int, end: int, following: str) -> None:
        """Several letters: English, a product of names, or one unknown name."""
        pieces = None if run in FUNCTIONS else self.words.split(run, following)
        english = run.lower() in SHORT_WORDS or (len(run) > 2 and re.search("(?i)[aeiouy]", run))
        if (english and run[1:].islower()) or run in ("QED", "WTS", "RTP", "PSD", "psd", "wrt"):
            long = pieces and any(v in GREEK and len(v) > 3 or v[1:] == "hat" for _, v, _ in pieces)
            if not pieces or (self.prose and not long and self._reads_as_english(run, start, end)):
                self._add("WORD", run.lower(), start, end)
                return
        if not pieces and len(run) <= 3 and sum(c not in self.words.words for c in run) == 1:
            pieces = tuple(("NAME", letter, 1) for letter in run)
        for type, value, length in pieces or [("NAME", run, len(run))]:
            self._add(type, value, start, start := start + length)

    def _reads_as_english(self, run: str, start: int, end: int) -> bool:
        """Whether a run that could be a product of names, as ``We`` could, stands as a word does."""
        last = self.tokens[-1]
        if last.type in ("OP", "REL") or (last.type in ENDS and last.end == start):
            return False
        if len(run) > 3 or (len(run) == 3 and run.islower()):
            return not re.compile(r"['^_]").match(self.text, end)
        spaced = re.compile(r"[:,]? +[\w\\$(∂∇∑]|:").match(self.text, end)
        return bool(spaced and last.type != "SIGN") or last.type == "WORD" and run.islower()

    def _is_applied(self, word: str, end: int) -> bool:
        """Whether the name of a function is used as one, and not as English."""
        last = self.tokens[-1]
        if re.compile(rf"[(\[{{}}_^{_UP}{_DOWN}]|\\left|\\[bB]ig").match(self.text, end):
            return True
        if last.type == "WORD" and last.value in ("the", "full", "column", "row", "its", "any"):
            return False
        if word in BARE_FUNCTIONS:
            return not self.prose or not re.compile(r"\s*(?:[-.,:)]|$|(?:of|is|and) )").match(
                self.text, end
            )
        return last.type != "WORD" and bool(re.compile(r"\s*\(").match(self.text, end))

    def _script_word(self, run: str, start: int) -> int:
        """A script without brackets takes one name, so ``X^Ty`` is Xᵀ y."""
        if self.tokens[-1].type == "SUB":
            return self._subscript(run, start, start + len(run))
        if run in FUNCTIONS and self.text[start + len(run) :][:1] == "(" and len(run) > 1:
            self._add("BAD", "Put this exponent in brackets.", start, start + len(run))
        word = run if run == "top" else _longest(run, self.words)
        self.script_end = start + len(word)
        self._add("NAME", "T" if word == "top" else word, start, self.script_end)
        return self.script_end

    def _subscript(self, run: str, start: int, end: int) -> int:
        """``x_ij`` and ``S_xy`` have two letters below, but ``x_iy_i`` and ``I_nH`` only one."""
        base, text = self.tokens[-2].value, self.text
        if accent := next((a for a in ACCENTS if run.startswith(a)), None):
            self.tokens[-1] = Syntax("SUFFIX", accent, start - 1, start + len(accent))
            return start + len(accent)
        declared = [
            run[:n] for n in range(len(run), 0, -1) if f"{base}_{run[:n]}" in self.words.notation
        ]
        label = len(run) > 2 and (
            run.isupper() or not self.words.split(run[1:], text[end : end + 1])
        )
        label = label and not all(map(self.words.is_index, run[:2]))
        first = run if run.isdigit() or label else _longest(run, self.words)
        pieces = [declared[0] if declared else first]
        at = start + len(pieces[0])
        rest = re.compile(r"[A-Za-z]+_?|[0-9]+").match(text, at)
        if rest and not declared and base not in ("I", "1", "0", "sum", "prod") and len(first) < 3:
            letter = _longest(rest[0].rstrip("_"), self.words)
            if rest[0].isdigit() or (rest[0][1:2] != "_" and self.words.is_index(letter)):
                pieces.append(rest[0] if rest[0].isdigit() else letter)
            elif rest[0] in ("p", "n", first) or (base == "S" and rest[0] in "xy"):
                pieces.append(rest[0])
        self._add("OPEN", "{", start, start)
        for piece in pieces:
            self._add(
                "NUMBER" if piece.isdigit() else "NAME", piece, start, start := start + len(piece)
            )
        self._add("CLOSE", "{", start, start)
        return start


def _longest(run: str, words: Vocabulary) -> str:
    """The longest name with which `run` starts, or else its first letter."""
    starts = (run[:length] for length in range(min(len(run), 20), 1, -1))
    return next((word for word in starts if words.words.get(word) == ("NAME", word)), run[0])


def _unknown_command(command: str) -> str:
    if command in ("\\approx", "\\propto", "\\simeq", "\\pm", "\\mp"):
        return f"“{command}” cannot be checked: write an exact equation."
    known = [*SYMBOLS, *(f"\\{name}" for name in FUNCTIONS), "\\left", "\\right", "\\mathbf"]
    joined = [name for name in GREEK if command[1:].startswith(name)]
    close = get_close_matches(command[:30], known, 1, 0.75)
    if joined:
        close = [f"\\{joined[0]} {command[1 + len(joined[0]) :]}"]
    return f"The command “{command}” is not known." + (
        f" Did you mean {close[0]}?" if close else ""
    )


def _unknown_character(character: str) -> str:
    if character == "\ufffd":
        return "A character here was lost in pasting: type it again."
    if character in "≈∝±∓≃":
        return f"“{character}” cannot be checked: write an exact equation."
    shown = f"“{character}”" if character.isprintable() else f"U+{ord(character):04X}"
    return f"The character {shown} has no meaning here."
