from fractions import Fraction

import openpyxl
import pytest

from lsqlab.errors import LsqlabError
from lsqlab.grading.gradebook import Gradebook
from lsqlab.grading.roster import combined, read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501),Set 1 (502),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
"03, Étudiante",103,000731,s03,"A ""late""
section",7.00,{},=1+1

"07, Student",107,000732,s07,A,,EX,70
"08, Student",108,000733,s08,A,,4.00,70
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 55","Étudiante 03",s03@example.org,Submitted,{},100.00,Yes,-,
"Participant 56","Student 08",s08@example.org,"No submission",,100.00,Yes,-,
"""
GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Zuletzt geändert
Teilnehmer/in55;Étudiante 03;s03@example.org;Abgegeben;{};50,00;Ja;-
Teilnehmer/in56;Student 08;s08@example.org;Keine Abgabe;;50,00;Ja;-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Set 1 [Total Pts: 10 Score] |664"
"03"\t"Étudiante"\t"s03"\t"000731"\t"{}"
"""
PLAIN = "Marks for Set 1\n\nName,Student number,Set 1,Notes\nÉtudiante 03,s03,{},  keep \n"


def filled(path, column=None):
    roster = read_roster(path)
    rows = [person.row for person in roster.people if person.id in ("s03", "s07")]
    marks = dict.fromkeys(rows, Fraction(25, 2))
    return Gradebook.of(roster, "set 1", column).filled(marks, Fraction(20))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "mark"),
    [(CANVAS, "12.5"), (MOODLE, "62.5"), (GERMAN, "31,25"), (BLACKBOARD, "6.25"), (PLAIN, "12.5")],
    ids=["canvas", "moodle", "german", "blackboard", "plain"],
)
def test_only_the_marks_change(tmp_path, text, mark, encoding, newline):
    text = text.replace("\n", newline)
    (path := tmp_path / "book.csv").write_bytes(text.format("").encode(encoding))
    assert filled(path) == text.format(mark).encode(encoding)


def test_canvas_maximum_is_found_in_any_language(tmp_path):
    text = CANVAS.replace("Points Possible", "Mögliche Punkte").replace("20.00", "40.00")
    (path := tmp_path / "book.csv").write_text(text.format(""), encoding="utf-8")
    assert filled(path) == text.format("25").encode()


def test_rare_characters_in_utf8_are_not_taken_for_another_encoding(tmp_path):
    name = "惑瘤熬催" * 3
    (path := tmp_path / "book.csv").write_text(f"Username,Name\ns03,{name}\n", encoding="utf-8")
    assert read_roster(path).people[0].name == name


def test_a_row_that_stops_short_is_lengthened(tmp_path):
    (path := tmp_path / "book.csv").write_text("Username,Name,Quiz,Set 1\ns03,Student 03")
    assert filled(path) == b"Username,Name,Quiz,Set 1\ns03,Student 03,,12.5"


def test_a_workbook_comes_back_as_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Username", "Name", "Set 1"], ["s03", "学生 03"]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert filled(path).decode("utf-8-sig") == "Username,Name,Set 1\r\ns03,学生 03,12.5\r\n"


def test_another_assignments_column_is_never_guessed(tmp_path):
    text = CANVAS.replace("Set 1", "Set 10")
    (path := tmp_path / "book.csv").write_text(text.format(""))
    with pytest.raises(LsqlabError, match=r"--column: 'Quiz 1 \(501\)', 'Set 10 \(502\)'"):
        filled(path)
    assert filled(path, "set 10").decode() == text.format("12.5")


def test_a_worksheet_with_no_maximum_is_refused(tmp_path):
    (path := tmp_path / "book.csv").write_text(MOODLE.format("").replace("100.00", "Pass"))
    with pytest.raises(LsqlabError, match="grade by points"):
        filled(path)


def test_a_plain_list_is_not_taken_for_a_platforms(tmp_path):
    (path := tmp_path / "list.csv").write_text("Student,ID,Section\nStudent 01,27.0,A\n,Total,1\n")
    (person,) = read_roster(path).people
    assert (person.name, person.identifiers, person.account) == ("Student 01", {"27"}, "")


def test_a_roster_adds_identifiers_to_a_gradebook(tmp_path):
    (tmp_path / "book.csv").write_text(MOODLE.format(""))
    (tmp_path / "roster.csv").write_text(
        "Student ID;Surname;First name\n00731;03;Etudiante\n9;X;Y\n"
    )
    first, _, last = combined(*(read_roster(tmp_path / n) for n in ("book.csv", "roster.csv")))
    assert (first.id, first.account) == ("00731", "55")
    assert first.identifiers == {"731", "s03", "s03@example.org"}
    assert (last.id, last.row) == ("9", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Group\nStudent 01,A\n", "no column of identifiers"),
        ("ID,Name\n", "lists no students"),
        ("ID,Name\n1,Student 01\n01,Student 02\n", "line 3: two students"),
        ("ID,Name\n2.02701E+11,Student 01\n", "shortened an identifier"),
    ],
)
def test_an_unusable_roster_is_explained(tmp_path, text, message):
    (path := tmp_path / "roster.csv").write_text(text)
    with pytest.raises(LsqlabError, match=message):
        read_roster(path)
