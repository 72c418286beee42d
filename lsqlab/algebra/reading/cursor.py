"""The lexer's state: the text, and the tokens that have been cut from it so far."""

import re

from lsqlab.algebra import limits
from lsqlab.algebra.reading.syntax import EDGE, Syntax
from lsqlab.algebra.reading.vocabulary import Vocabulary

_ARGUMENT = re.compile(r"\*?\s*(\\[A-Za-z]+|.|$)", re.DOTALL)
_PAIRS = {"{": re.compile("[{}]"), "(": re.compile("[()]")}


class Cursor:
    """One pass over `text`. With `prose`, English words are expected among the mathematics."""

    def __init__(self, text: str, words: Vocabulary, prose: bool) -> None:
        self.text, self.words, self.prose = text, words, prose
        self.tokens: list[Syntax] = [EDGE, EDGE]
        self.singles: set[int] = set()  # where an argument of \frac is a single character
        self.subscript_end = 0  # where the bracketed subscript that is being read ends
        self.script_end = -1  # where the last unbracketed script or argument ended
        self.jumps: dict[int, int] = {}  # labels under braces, to be passed over

    def add(self, type: str, value: str, start: int, end: int) -> int:
        """Add a token, and return where it ends."""
        self.tokens.append(Syntax(type, value, start, end))
        return end

    def in_script(self) -> bool:
        """Whether the next token is an unbracketed superscript or subscript."""
        last = self.tokens[-1].type
        return last in ("SUP", "SUB") or (last == "SIGN" and self.tokens[-2].type == "SUP")

    def sees(self, pattern: str, at: int) -> re.Match[str] | None:
        """Whether the text at `at` starts with `pattern`."""
        return re.compile(pattern).match(self.text, at)

    def argument(self, at: int) -> tuple[int, int]:
        """Where the LaTeX argument that follows `at` starts and ends."""
        match = _ARGUMENT.match(self.text, at)
        start, end = match.span(1) if match else (at, at)
        if (opening := self.text[start:end]) not in _PAIRS:
            return start, end
        depth = 0
        for bracket in _PAIRS[opening].finditer(self.text, start):
            depth += 1 if bracket[0] == opening else -1
            limits.within(depth, limits.NESTING, "brackets inside one another", bracket.span())
            if depth == 0:
                return start, bracket.end()
        return start, len(self.text)
