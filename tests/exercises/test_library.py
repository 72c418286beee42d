"""The library is as large and as varied as the course promises."""

import json
from collections import Counter
from pathlib import Path

import pytest

from lsqlab.exercises import exercise, library

LEAST = {"derivation": 40, "expression": 35, "number": 30, "code": 15, "example": 10, "choice": 15}


def test_every_chapter_has_eight_or_more():
    chapters = Counter(source.chapter for source in library())
    assert sorted(chapters) == list(range(1, 15))
    assert min(chapters.values()) >= 8
    assert chapters.total() >= 150


@pytest.mark.parametrize("kind", LEAST)
def test_every_kind_is_well_stocked(kind):
    assert sum(kind in source.kinds for source in library()) >= LEAST[kind]


def test_no_two_exercises_share_a_title():
    titles = Counter(source.title for source in library())
    assert [title for title, count in titles.items() if count > 1] == []


ATTEMPTS = [
    json.loads(line)
    for line in Path(__file__).with_name("attempts.jsonl").read_bytes().splitlines()
]


@pytest.mark.parametrize("attempt", ATTEMPTS, ids=lambda attempt: attempt["id"])
def test_workings_written_from_the_statement_alone(attempt):
    """The attempts are model-written and model-labelled."""
    result = exercise(attempt["id"]).check(attempt["text"], part=attempt["part"])
    assert result.status == attempt["status"], result.message
    if result.status == "incorrect":
        assert result.first_wrong_line == attempt["first_wrong_line"]
