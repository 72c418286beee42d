"""The library is as large and as varied as the course promises."""

from collections import Counter

import pytest

from lsqlab.exercises import library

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
