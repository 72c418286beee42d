"""Splits a run of letters, such as ``Xbetahat``, into the names that a notation knows."""

from functools import lru_cache

from lsqlab.algebra.names import ACCENTS, GREEK
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.spellings import BARE_FUNCTIONS, FUNCTIONS, NICKNAMES

Piece = tuple[str, str, int]
"""A token's type, its value and how many letters it takes."""

INDEX_LETTERS = "ijkl"
_LONGEST = 40


class Vocabulary:
    """The words of one notation."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        words = {word: ("FUNC", FUNCTIONS[word]) for word in BARE_FUNCTIONS}
        words |= {word: ("ACCENT", word) for word in ACCENTS if word not in ("star", "check")}
        words |= {word: ("NAME", name) for word, name in NICKNAMES.items()}
        words |= {word: ("NAME", word) for word in (*GREEK, "I") if word != "xi"}
        names = [*notation.symbols, *notation.aliases]
        stems = {name.partition("_")[0].removesuffix("()").removesuffix("^2") for name in names}
        words |= {name.replace("_", ""): ("NAME", name) for name in names if "_" in name}
        words |= {stem: ("NAME", stem) for stem in stems if stem != "E" or stem in notation}
        self.words = words
        self.split = lru_cache(maxsize=1024)(self._split)

    def is_index(self, letter: str) -> bool:
        """Whether `letter` is free to be an index in a subscript."""
        return len(letter) == 1 and letter.islower() and (letter not in self.words or letter == "k")

    def _split(self, run: str, following: str) -> tuple[Piece, ...] | None:
        """The pieces of `run`, longest first, given the character after it."""
        if len(run) > _LONGEST:
            return None
        best: dict[int, tuple[Piece, ...]] = {len(run): ()}
        for start in reversed(range(len(run))):
            for end in range(len(run), start, -1):
                pieces = self._pieces(run, start, end, following) if end in best else ()
                if pieces:
                    best[start] = (*pieces, *best[end])
                    break
        return best.get(0)

    def _pieces(self, run: str, start: int, end: int, following: str) -> tuple[Piece, ...]:
        word, last = run[start:end], end == len(run)
        if word in self.words:
            type, value = self.words[word]
            dangling = type == "FUNC" and start and last and following not in "([{_\\"
            return () if dangling else ((type, value, len(word)),)
        if word in ("T", "t") and start:
            return (("PRIME", "T", 1),)
        if len(word) == 1:
            return (("NAME", word, 1),) if last and following == "_" else ()
        if word[0] == "d" and word[1:] in self.words and not start:
            return ("NAME", "d", 1), (*self.words[word[1:]], len(word) - 1)
        return self._subscripted(word, last)

    def _subscripted(self, word: str, last: bool) -> tuple[Piece, ...]:
        """A name whose subscript has lost its underscore, as ``yi``, ``hii`` and ``In`` have."""
        stem = word.rstrip(INDEX_LETTERS if word[0] != "I" or not last else "nk")
        indices = word[len(stem) :]
        known = stem in self.words or stem.upper() in self.notation
        if not known or len(indices) not in (1, 2) or (indices == "k" and stem != "I"):
            return ()
        letters = [("NAME", letter, 1) for letter in indices]
        script = ("SUB", "_", 0), ("OPEN", "{", 0), *letters, ("CLOSE", "{", 0)
        return ("NAME", stem, len(stem)), *script


@lru_cache(maxsize=128)
def vocabulary(notation: Notation) -> Vocabulary:
    """The words of `notation`, worked out once."""
    return Vocabulary(notation)
