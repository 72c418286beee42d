from pathlib import Path

import pytest

from lsqlab.grading.archive import Entry
from lsqlab.grading.roster import Person
from lsqlab.grading.students import one_student, students
from lsqlab.grading.work import File

PEOPLE = [Person(f"s0{i}", f"Student 0{i}", frozenset([f"s0{i}"]), f"10{i}", i) for i in (1, 2)]
WHEN = "attempt_2027-02-0{}-09-30-00"


def sorted_out(typed, people=(), platform=""):
    """`typed` gives each path's identifier, or None if the file is unreadable."""
    files = [
        File(Entry(Path(), path), text or "", int(text is not None), "bad" * (text is None))
        for path, text in typed.items()
    ]
    return students(files, people, platform, "ps1")


@pytest.mark.parametrize("people", [(), PEOPLE], ids=["no roster", "roster"])
@pytest.mark.parametrize(
    ("typed", "chosen"),
    [
        ({"s01.ipynb": "s01", "s02.ipynb": "s02"}, ["s01.ipynb", "s02.ipynb"]),
        ({"ps1.ipynb": "s02", "ps1 (1).ipynb": "s01"}, ["ps1 (1).ipynb", "ps1.ipynb"]),
        ({"hw.ipynb": "s01", "hw (1).ipynb": "s01", "x.ipynb": "s02"}, ["hw (1).ipynb", "x.ipynb"]),
        (
            {"s01/a.ipynb": "s01", "s01/a.pdf": None, "s02/a.pdf": None},
            ["s01/a.ipynb", "s02/a.pdf"],
        ),
        ({"all/s01.ipynb": "s01", "all/s02.pdf": None}, ["all/s01.ipynb", "all/s02.pdf"]),
        ({"s01.ipynb": "s01", "s01.pdf": None, "b.ipynb": "s02"}, ["s01.ipynb", "b.ipynb"]),
    ],
)
def test_each_student_has_one_row_and_one_file(typed, chosen, people):
    found = sorted_out(typed, people)
    assert [(s.id, str(s.files[0].entry), s.doubt) for s in found] == [
        ("s01", chosen[0], ""),
        ("s02", chosen[1], ""),
    ]


@pytest.mark.parametrize("people", [(), PEOPLE], ids=["no roster", "roster"])
@pytest.mark.parametrize(
    ("typed", "doubt", "borrowed"),
    [("s20", "s20, is not", False), ("s01", "another student's", True), ("", "No ident", False)],
)
def test_a_wrong_identifier_is_flagged_and_its_owner_is_not(typed, doubt, borrowed, people):
    owner, other = sorted_out({"s01.ipynb": "s01", "s02.ipynb": typed}, people)
    assert (owner.doubt, other.id, other.borrowed) == ("", "s02", borrowed)
    assert doubt in other.doubt


def test_a_shared_identifier_gives_neither_the_owners_row():
    found = sorted_out({"left.ipynb": "s01", "right.ipynb": "S01"}, PEOPLE)
    assert [(s.id, bool(s.files), s.borrowed) for s in found] == [
        ("left", True, True),
        ("right", True, True),
        ("s01", False, False),
        ("s02", False, False),
    ]


def test_a_file_that_may_be_someone_elses_is_not_merged():
    other, owner = sorted_out({"s01.ipynb": "s01", "mine.ipynb": "s01"})
    assert (other.id, other.borrowed, owner.id, owner.doubt) == ("mine", True, "s01", "")


def test_a_digit_in_a_files_name_is_not_a_short_identifier():
    people = [Person(n, "", frozenset([n])) for n in "12"]
    found = sorted_out({"set-1.ipynb": "1", "set-1 (1).ipynb": "2"}, people)
    assert [(s.id, s.typed, s.remarks) for s in found] == [("1", "1", []), ("2", "2", [])]


@pytest.mark.parametrize(("typed", "borrowed"), [("s01", False), ("s02", True)])
def test_a_lone_submission_is_compared_with_the_class_list(typed, borrowed):
    sender = Person("s01", identifiers=frozenset(["s01", "s01@example.org"]))
    student = one_student([File(Entry(Path(), "a.ipynb"), typed, 1)], sender, PEOPLE)
    assert (bool(student.doubt), student.borrowed) == (borrowed, borrowed)


def test_the_platform_is_believed_before_the_typed_identifier():
    found = sorted_out({"x_101_1_a.ipynb": "s02", "y_999_2_a.ipynb": "s02"}, PEOPLE, "Canvas")
    assert [(s.id, bool(s.files), s.person is None) for s in found] == [
        ("999", True, True),
        ("s01", True, False),
        ("s02", False, False),
    ]
    assert found[1].borrowed


def test_blackboards_last_attempt_counts_and_its_receipts_do_not():
    paths = [f"Set_s01_{WHEN.format(day)}{end}" for day in (1, 2) for end in ("_a.ipynb", ".txt")]
    first, _ = sorted_out({p: None if p.endswith("txt") else "s01" for p in paths}, PEOPLE)
    assert first.remarks == [f"Marked {paths[2]}, and not {paths[0]}."]


def test_a_gradebook_without_the_typed_kind_of_identifier_flags_nobody():
    people = [Person(f"u{i}", "", frozenset([f"u{i}"]), str(i), i) for i in range(1, 7)]
    found = sorted_out({f"x_{i}_{i}_a.ipynb": f"2700{i}" for i in range(1, 7)}, people, "Canvas")
    assert [(student.id, student.doubt) for student in found] == [(p.id, "") for p in people]
