import pytest

from lsqlab.grading.platforms import senders

WHEN = "attempt_2027-02-01-09-30-00"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("student07_107_9001_ps_1_2_final.ipynb", ("Canvas", "107", "student07", False)),
        ("in/étudiante03_LATE_103_9002_ps1 (1).ipynb", ("Canvas", "103", "étudiante03", True)),
        ("student07_107_text.html", ("Canvas", "107", "student07", False)),
        ("LATE_anon_12345_9001_ps1.ipynb", ("Canvas", "anon_12345", "", True)),
        ("学生 12_55_assignsubmission_file/a/ps1.ipynb", ("Moodle", "55", "学生 12", False)),
        ("Student 07_56_assignsubmission_file_/ps1.ipynb", ("Moodle", "56", "Student 07", False)),
        ("Student 07_57_assignsubmission_file_p_1_2.ipynb", ("Moodle", "57", "Student 07", False)),
        (f"Set_1_s07_{WHEN}_ps1.ipynb", ("Blackboard", "s07", "", False)),
    ],
)
def test_the_sender_is_read_from_the_name(path, expected):
    sender = senders([path])[path]
    assert (sender.platform, sender.id, sender.name, sender.late) == expected


def test_a_blackboard_username_may_hold_an_underscore():
    found = senders([f"Set_1_s_07_{WHEN}_a.ipynb", f"Set_1_t08_{WHEN}.txt"]).values()
    assert [(sender.id, sender.receipt) for sender in found] == [("s_07", False), ("t08", True)]


@pytest.mark.parametrize(
    "paths",
    [
        ["a_2027_01_ps.ipynb", "b_2027_02_ps.ipynb"],
        [f"hw_1_{i}_work.ipynb" for i in (1, 2, 3)],
        ["ps1_2027_01_a.ipynb", "ps1_2027_01_b.ipynb"],
        ["ps1_2027_01_a.ipynb", "b.ipynb", "c.ipynb"],
    ],
)
def test_dates_in_names_are_not_taken_for_canvas(paths):
    assert senders(paths) == {}
