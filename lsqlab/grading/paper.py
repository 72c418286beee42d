"""The students' side of an assignment: each one's own questions, with no answers in them."""

import base64
import hashlib
import json
import lzma
import re
import unicodedata
from typing import Any

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Exercise, offer

FORMAT = 1


def plain(identifier: object) -> str:
    """An identifier without the differences that typing and spreadsheets make.

    >>> plain(" AB 123"), plain("00731"), plain("7,100,123")
    ('ab123', '731', '7100123')
    """
    text = "".join(unicodedata.normalize("NFKC", str(identifier)).casefold().split())
    if re.fullmatch(r"\d{1,3}([,.]\d{3})+", text):  # a spreadsheet took it for an amount
        text = re.sub("[,.]", "", text)
    return re.sub(r"^0*([1-9]\d*)(\.0)?$", r"\1", text)


def digest(*things: object) -> str:
    """A short name for some plain data, the same on every machine."""
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:16]


def seed_for(identifier: object, exercise: str, variants: int) -> int:
    """Which of an exercise's variants, from 1, a student has. Seed 0 is the printed sample."""
    return 1 + int(digest(plain(identifier), exercise), 16) % variants


def pack(questions: dict[str, list[Exercise]]) -> str:
    """The statements of each question's variants, as text for a notebook."""
    data = {
        name: [variant.statement_only().to_dict() for variant in variants]
        for name, variants in questions.items()
    }
    packed = lzma.compress(json.dumps({"format": FORMAT, "questions": data}).encode())
    return base64.b64encode(packed).decode()


def unpack(text: str) -> dict[str, list[dict[str, Any]]]:
    """What `pack` was given, as plain data."""
    try:
        data = json.loads(lzma.decompress(base64.b64decode(text)))
    except (ValueError, lzma.LZMAError):
        raise LsqlabError("This cell has been changed. Copy it from a fresh download.") from None
    if data["format"] != FORMAT:
        raise LsqlabError("This notebook needs the version of lsqlab that your instructor uses.")
    return data["questions"]


class Paper:
    """One student's questions. Making it lets ``%%answer`` say how an answer to each is read."""

    def __init__(self, student_id: object, questions: str) -> None:
        if not plain(student_id):
            raise LsqlabError("Type your identifier in the first code cell, and run it again.")
        self._questions = {}
        for name, variants in unpack(questions).items():
            own = variants[seed_for(student_id, name, len(variants)) - 1]
            self._questions[name] = offer(name, Exercise.from_dict(own))
        print(f"These are the questions for {student_id}. Please check that this is you.")

    def show(self, name: str) -> Exercise:
        """The question, with this student's numbers."""
        return self._questions[name]
