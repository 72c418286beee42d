"""Free text, which a person marks."""

from dataclasses import dataclass
from typing import Self

from lsqlab.algebra.verdict import Status
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.kinds.part import Part
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner


@dataclass(frozen=True, kw_only=True)
class Text(Part):
    """Only the model answer, word for word, is known to be correct."""

    kind = "text"

    @classmethod
    def build(cls, draft: Draft) -> Self:
        answer = draft.prose(draft.answer)
        wrong = [draft.prose(text) for text in draft.wrong]
        instruction = "Answer in words. A person will mark this."
        return cls._from(draft, answer, wrong, instruction=instruction, model=answer)

    def _read(self, text: str) -> Feedback:
        return Feedback(Status.INCOMPLETE, "A person will mark this answer.", needs_review=True)

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        if text.split() == self.solution.split():
            message = "This is the model answer, word for word."
            return Feedback(Status.CORRECT, message, needs_review=True)
        return self._read(text)
