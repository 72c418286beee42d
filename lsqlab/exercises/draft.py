"""One part of an exercise file together with one draw of its variables: what a kind builds from."""

from dataclasses import dataclass, field
from fractions import Fraction

from lsqlab import algebra
from lsqlab.exercises.placeholders import fill
from lsqlab.exercises.sections import Block, Passage
from lsqlab.exercises.values import Cells, Values
from lsqlab.exercises.variables import Degenerate


@dataclass
class Draft:
    """`notation` is the shared notation followed by the part's own."""

    block: Block
    values: Values
    notation: str
    written: dict[str, Cells] = field(default_factory=dict)

    def prose(self, passage: Passage) -> str:
        """Markdown, with the values written in."""
        return fill(passage, self.values, self.written)

    def raw(self, passage: Passage) -> str:
        """Text for the checker, with the values written in."""
        return fill(passage.raw(), self.values, self.written, raw=True)

    def raw_lines(self, name: str, needed: bool = False) -> tuple[str, ...]:
        """The lines of a raw section."""
        return tuple(map(self.raw, self.block.one(name, needed).raw().lines()))

    @property
    def answer(self) -> Passage:
        """The model answer as the author wrote it."""
        return self.block.one("answer", needed=True).raw()

    @property
    def wrong(self) -> list[Passage]:
        """The typical wrong answers as the author wrote them, without their feedback."""
        return [section.head_and_rest()[0] for section in self.block.all("wrong")]

    def require_distinct(self, passages: list[Passage], keys: list[str]) -> None:
        """Reject this draw if two of the answers, right or wrong, cannot be told apart."""
        for i, (passage, key) in enumerate(zip(passages, keys, strict=True)):
            if key in keys[:i]:
                reason = f"This is the same answer as on line {passages[keys.index(key)].line}."
                raise Degenerate(passage.path, passage.line, reason)


def positive(setting: Passage, most: int) -> Fraction:
    """A setting that is a positive number."""
    try:
        number = Fraction(str(float(setting.text)))
    except ValueError:
        number = Fraction(0)
    if not 0 < number <= most:
        raise setting.error(f"'{setting.text}' should be a number above 0 and at most {most}.")
    return number


def whole(setting: Passage) -> int:
    """A setting that is a small count."""
    if not setting.text.isdecimal():
        raise setting.error(f"'{setting.text}' should be a whole number.")
    return int(positive(setting, 100))


def notation_of(block: Block, base: str = "") -> str:
    """The block's notation, added to `base`. A mistake is reported at its own line."""
    section = block.one("notation").raw()
    if not section.text:
        return base
    try:
        algebra.Notation.parse(section.text, algebra.Notation.parse(base))
    except algebra.NotationError as error:
        raise section.piece(max(error.line - 1, 0)).error(str(error)) from error
    return f"{base}\n{section.text}".strip()
