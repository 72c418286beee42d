"""What checking an answer gives: a `Feedback` for each part, gathered in a `Result`."""

from dataclasses import dataclass
from fractions import Fraction

from lsqlab.algebra.verdict import Counterexample, Line, Span, Status

_WORST_FIRST = (Status.INCORRECT, Status.INVALID, Status.INCOMPLETE, Status.CORRECT)


@dataclass(frozen=True)
class Feedback:
    """The judgement of one part. `message` is plain text, and `advice` the author's Markdown.

    `group` is the same for equivalent answers to one variant. `symptoms` names the tests or
    properties that failed. `typical` is the index of the typical wrong answer that was recognised.
    A `preview` only says how the answer was read. `span` is a place in `answer`.
    """

    status: Status
    message: str
    credit: Fraction = Fraction(0)
    proved: bool = False
    read_as: str = ""
    span: Span | None = None
    lines: tuple[Line, ...] = ()
    first_wrong_line: int | None = None
    counterexample: Counterexample | None = None
    details: tuple[str, ...] = ()
    needs_review: bool = False
    group: str = ""
    symptoms: str = ""
    typical: int | None = None
    advice: str = ""
    advice_html: str = ""
    label: str = ""
    answer: str = ""
    answered: bool = True
    preview: bool = False
    out_of: Fraction = Fraction(1)

    @property
    def marks(self) -> Fraction:
        """The marks earned."""
        return self.credit * self.out_of

    @property
    def verdict(self) -> str:
        """The status in a word or two, for a heading."""
        if not self.answered:
            return "Not answered"
        if self.status == Status.INVALID:
            return "Not understood"
        return "Read" if self.preview else self.status.title()

    def __repr__(self) -> str:
        heading = f"({self.label}) " if self.label else ""
        heading += f"{'read' if self.verdict == 'Read' else self.status}: {self.message}"
        rest = (*self.details, str(self.counterexample or ""), self.advice)
        return "\n".join([heading, *filter(None, rest)])

    def _repr_html_(self) -> str:
        return Result((self,))._repr_html_()


@dataclass(frozen=True)
class Result:
    """The judgement of an exercise. It is `correct` when every part is."""

    parts: tuple[Feedback, ...]

    @property
    def _worst(self) -> Feedback:
        return min(self.parts, key=lambda part: _WORST_FIRST.index(part.status))

    @property
    def status(self) -> Status:
        """The worst status of any part: incorrect, then invalid, then incomplete."""
        return self._worst.status

    @property
    def message(self) -> str:
        """What was found in each part, with the advice for a typical wrong answer."""
        labels = [f"({part.label}) " if part.label else "" for part in self.parts]
        found = [f"{part.message} {part.advice}".strip() for part in self.parts]
        return "\n".join(label + text for label, text in zip(labels, found, strict=True))

    @property
    def marks(self) -> Fraction:
        """The marks earned."""
        return sum((part.marks for part in self.parts), Fraction(0))

    @property
    def out_of(self) -> Fraction:
        """The marks on offer."""
        return sum((part.out_of for part in self.parts), Fraction(0))

    @property
    def credit(self) -> Fraction:
        """The share of the marks that was earned."""
        return self.marks / self.out_of

    @property
    def proved(self) -> bool:
        """Whether every part was shown to be right, and not only tested."""
        return all(part.proved for part in self.parts)

    @property
    def needs_review(self) -> bool:
        """Whether a person should look at some part."""
        return any(part.needs_review for part in self.parts)

    @property
    def first_wrong_line(self) -> int | None:
        """The first false line, numbered from 1 in the text that held it."""
        return next((p.first_wrong_line for p in self.parts if p.first_wrong_line), None)

    @property
    def counterexample(self) -> Counterexample | None:
        """The first counterexample found."""
        return next((p.counterexample for p in self.parts if p.counterexample), None)

    @property
    def read_as(self) -> str:
        """How the answer was read, in LaTeX; of several parts, the one that decided the status."""
        return self._worst.read_as

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.parts))

    def _repr_html_(self) -> str:
        from lsqlab.exercises.rendering import FEEDBACK_CSS, feedback_html

        return f"<style>{FEEDBACK_CSS}</style>{feedback_html(self)}"
