"""The file of answers that the book's page downloads, and that the page and the marker read."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from lsqlab.errors import LsqlabError

FORMAT = "lsqlab-answers"
VERSION = 1
LARGEST_FILE = 16 * 2**20


@dataclass(frozen=True)
class SavedAnswer:
    """The text of each part by its label; the label "" holds a whole answer.

    `status` is the page's note of its last verdict. A marker never trusts it.
    """

    exercise: str
    revision: str
    seed: int
    parts: dict[str, str]
    status: str = ""


@dataclass(frozen=True)
class SavedAnswers:
    """One student's answers.

    >>> saved = SavedAnswers((SavedAnswer("slope", "1a2b3c4d", 0, {"": "3/4"}),))
    >>> SavedAnswers.from_json(saved.to_json()) == saved
    True
    """

    answers: tuple[SavedAnswer, ...]
    student: str = ""

    def to_json(self) -> str:
        """The text of the file."""
        answers = [asdict(answer) for answer in self.answers]
        data = {"format": FORMAT, "version": VERSION, "student": self.student, "answers": answers}
        return json.dumps(data, ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a file, refusing it whole if any of it is damaged."""
        if len(text) > LARGEST_FILE:
            raise LsqlabError(f"A file of answers is at most {LARGEST_FILE >> 20} MB.")
        try:
            data = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
        except (ValueError, RecursionError) as error:
            raise LsqlabError(f"This is not a file of answers: {error}.") from error
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise LsqlabError("This is not a file of answers downloaded from the book.")
        if (version := data.get("version")) != VERSION:
            raise LsqlabError(
                f"This lsqlab reads answers of version {VERSION}, not {version!r:.20}."
            )
        answers, student = data.get("answers"), data.get("student", "")
        if not isinstance(answers, list) or not isinstance(student, str):
            raise LsqlabError("The file of answers is damaged: it has no list of answers.")
        return cls(tuple(_answer(item, i) for i, item in enumerate(answers, 1)), student)


def _answer(item: Any, number: int) -> SavedAnswer:
    match item:
        case {"exercise": str(name), "revision": str(revision), "seed": seed, "parts": dict(parts)}:
            texts = all(isinstance(text, str) for text in parts.values())
            if texts and type(seed) is int and seed >= 0:
                return SavedAnswer(name, revision, seed, parts, str(item.get("status") or ""))
    raise LsqlabError(
        f"Answer {number} in the file is damaged: it needs an exercise, revision, seed and parts."
    )
