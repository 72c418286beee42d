"""What every kind of question has in common."""

import re
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Self

from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, positive
from lsqlab.exercises.generator import digest
from lsqlab.exercises.prose import code_list, markdown_html, paragraphs
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner, in_process

LONGEST_ANSWER = 50_000
WAS_READ = "Your answer was read. This does not say whether it is right."


@dataclass(frozen=True)
class Wrong:
    """A typical wrong answer, as a student would type it, and its feedback in Markdown."""

    answer: str
    feedback: str
    html: str


@dataclass(frozen=True, kw_only=True)
class Part:
    """One question with one answer, as plain data. Its texts are Markdown, but for `solution`.

    A kind names the `SETTINGS` and `SECTIONS` that it adds to the file format, and the `PUBLIC`
    fields that a student may see before answering. No other field survives `statement_only`.
    """

    kind: ClassVar[str]
    SETTINGS: ClassVar[tuple[str, ...]] = ()
    SECTIONS: ClassVar[tuple[str, ...]] = ()
    PUBLIC: ClassVar[tuple[str, ...]] = ()

    label: str = ""
    marks: Fraction = Fraction(1)
    statement: str = ""
    instruction: str = ""
    template: str = ""
    notation: str = ""
    withheld: bool = False
    hints: tuple[str, ...] = ()
    solution: str = ""
    worked: str = ""
    wrong: tuple[Wrong, ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        """The part that a draft describes."""
        raise NotImplementedError

    def _read(self, text: str) -> Feedback:
        """How the text is read, using only public fields."""
        raise NotImplementedError

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        """The verdict on the text, with its `group` unless it is unreadable."""
        raise NotImplementedError

    @classmethod
    def _from(cls, draft: Draft, solution: str, wrong: list[str], **fields: Any) -> Self:
        """A part with the fields that all kinds read alike, and the kind's own `fields`."""
        block = draft.block
        feedback = [section.head_and_rest()[1] for section in block.all("wrong")]
        for answer, text in zip(draft.wrong, feedback, strict=True):
            if not text.text:
                raise answer.error("A wrong answer needs feedback, on the lines below it.")
        advice = [draft.prose(text) for text in feedback]
        return cls(
            label=block.label,
            marks=positive(block.setting("marks", "1"), 1000),
            statement=draft.prose(block.statement),
            notation=draft.notation,
            hints=tuple(map(draft.prose, block.all("hint"))),
            solution=solution,
            worked=paragraphs(draft.prose(block.one("solution")), fields.pop("model", "")),
            wrong=tuple(map(Wrong, wrong, advice, map(markdown_html, advice))),
            **fields,
        )

    def markdown(self) -> str:
        """The question as the student sees it."""
        return paragraphs(self.statement, self.instruction)

    def check(self, text: str, runner: Runner | None = None) -> Feedback:
        """Judge an answer, adding the feedback of the typical wrong answer that it matches."""
        if self.withheld:
            return self.preview(text)
        text = _unfenced(text)
        found = self._signed(text, self._refusal(text) or self._judged(text, runner))
        if found.status == Status.CORRECT:
            return replace(found, credit=Fraction(1))
        if found.status == Status.INVALID:
            return replace(found, needs_review=True)
        return self._advised(found) if found.answered else found

    def preview(self, text: str) -> Feedback:
        """Say whether an answer can be read, and how, but not whether it is right."""
        text = _unfenced(text)
        return replace(self._signed(text, self._refusal(text) or self._read(text)), preview=True)

    def statement_only(self, hints: bool = False) -> Self:
        """A copy that holds nothing from which the answer could be recovered."""
        public = ("label", "marks", "statement", "instruction", "template", *self.PUBLIC)
        kept = {name: getattr(self, name) for name in public}
        return type(self)(**kept, withheld=True, hints=self.hints if hints else ())

    def to_dict(self) -> dict[str, Any]:
        """The part in a form that JSON can hold."""
        return {**asdict(self), "kind": self.kind, "marks": str(self.marks)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_dict`."""
        fields: dict[str, Any] = {k: _frozen(v) for k, v in data.items() if k != "kind"}
        fields["marks"] = Fraction(data["marks"])
        fields["wrong"] = tuple(Wrong(**wrong) for wrong in data["wrong"])
        return cls(**fields)

    def _refusal(self, text: str) -> Feedback | None:
        if len(text) > LONGEST_ANSWER:
            return unreadable(f"An answer may have at most {LONGEST_ANSWER:,} characters.")
        if text.split() in ([], self.template.split()):
            return Feedback(Status.INCOMPLETE, "There is no answer yet.", answered=False)
        return None

    def _signed(self, text: str, found: Feedback) -> Feedback:
        group = digest(f"{found.status} {found.group or ' '.join(text.split())}")[:16]
        return replace(found, label=self.label, answer=text, out_of=self.marks, group=group)

    @cached_property
    def _typical(self) -> dict[str, Feedback]:
        """The verdicts on the typical wrong answers. The author's own code needs no process."""
        return {wrong.answer: self._judge(wrong.answer, in_process) for wrong in self.wrong}

    def _judged(self, text: str, runner: Runner | None) -> Feedback:
        is_typical = self.kind != "code" and any(text == wrong.answer for wrong in self.wrong)
        return self._typical[text] if is_typical else self._judge(text, runner)

    def _advised(self, found: Feedback) -> Feedback:
        """Match by equivalence, or else by symptoms that only one typical answer shows."""
        known = [self._signed(wrong.answer, self._typical[wrong.answer]) for wrong in self.wrong]
        same = [i for i, other in enumerate(known) if other.group == found.group]
        alike = [i for i, other in enumerate(known) if other.symptoms == found.symptoms != ""]
        if not same and len(alike) != 1:
            return found
        index = (same or alike)[0]
        advice, html = self.wrong[index].feedback, self.wrong[index].html
        if not same:
            lead = "A common mistake fails in the same way, and may be yours:"
            advice, html = f"{lead} {advice}", f"<p>{lead}</p>{html}"
        return replace(found, typical=index, advice=advice, advice_html=html)


def unreadable(reason: str | LsqlabError) -> Feedback:
    """The feedback for an answer that cannot be read."""
    return Feedback(Status.INVALID, str(reason))


def notation_note(text: str) -> str:
    """A sentence that shows a student the names that an exercise declares."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return f"Notation: {code_list(lines, '; ')}." if lines else ""


def _unfenced(text: str) -> str:
    """The answer without a Markdown fence around it, and with its lines where they were."""
    text = text.replace("\r\n", "\n").lstrip("\ufeff")
    return re.sub(r"(?m)^[ \t]*```\w*[ \t]*$", "", text).rstrip()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
