"""Who is in the class, from a plain list or from a platform's gradebook."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from lsqlab.errors import LsqlabError
from lsqlab.grading.paper import plain
from lsqlab.numeric.sheets import Sheet, read_sheet, simplified

# Headings as `simplified` gives them. The first that a sheet has names its students.
IDENTIFIERS = [
    *("identifier", "username", "studentid", "studentnumber", "studentno", "id", "idnumber"),
    *("sisloginid", "sisuserid", "login", "loginid", "netid", "userid", "matriculationnumber"),
    *("candidatenumber", "email", "emailaddress"),
]
WHOLE_NAMES = ["fullname", "name", "studentname", "student"]
NAME_PARTS = ["firstname", "givenname", "forename", "lastname", "surname", "familyname"]
NOBODY = ("", "total", "totals", "average", "mean", "na", "pointspossible")
PARTICIPANT = re.compile(r"\s*(\D{4,}?)\s*(\d+)\s*")
EMAIL = re.compile(r"([^@\s]+)@[^@\s]+")


@dataclass(frozen=True)
class Person:
    """A student. Any of their `identifiers` may be typed; `account` is the platform's number."""

    id: str
    name: str = ""
    identifiers: frozenset[str] = frozenset()
    account: str = ""
    row: int | None = None

    @property
    def spellings(self) -> set[str]:
        """The name as a file's name may have it, starting from any of its words."""
        parts = words(self.name)
        return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


@dataclass(frozen=True)
class Roster:
    """A sheet's `people`, each with their row in it, and the `platform` that it came from."""

    path: Path
    sheet: Sheet
    platform: str
    people: tuple[Person, ...]


def words(text: str) -> list[str]:
    """The letters and digits of a name, in lower case and without accents.

    >>> words("Étudiant_07, Zoë")
    ['etudiant', '07', 'zoe']
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def cell(row: list[str], column: int) -> str:
    """What a row holds in a column, even if the row stops short of it."""
    return row[column].strip() if column < len(row) else ""


def read_roster(path: Path) -> Roster:
    """Read a class list or a gradebook. It needs a column of identifiers or of e-mail addresses."""
    sheet = read_sheet(path, expected=(*IDENTIFIERS, *WHOLE_NAMES, *NAME_PARTS))
    header = sheet.rows[sheet.header]
    body = {i: row for i, row in enumerate(sheet.rows) if i > sheet.header and row != header}
    columns = [[cell(row, column) for row in body.values()] for column in range(len(header))]
    platform, account = _platform(header, columns)
    ids, names = _columns([simplified(heading) for heading in header], columns, platform, account)
    if not ids and account is None:
        raise LsqlabError(
            f"{path.name} has no column of identifiers: head one Identifier, Student ID, "
            "Username or Email"
        )
    people = []
    for index, row in body.items():
        number = "" if account is None else cell(row, account)
        if platform == "Moodle":
            number = match[2] if (match := PARTICIPANT.fullmatch(number)) else ""
        known = [cell(row, column) for column in ids if simplified(cell(row, column)) not in NOBODY]
        known += [match[1] for value in known if (match := EMAIL.fullmatch(value))]
        if number or (known and account is None):
            shown = next((value for value in known if "@" not in value), number)
            name = " ".join(filter(None, (cell(row, column) for column in names)))
            people.append(Person(shown, name, frozenset(map(plain, known)), plain(number), index))
    return Roster(path, sheet, platform, _distinct(people, path, sheet))


def combined(gradebook: Roster | None, roster: Roster | None) -> list[Person]:
    """Everyone in either sheet, once. Only those in the gradebook keep a row."""
    people = list(gradebook.people) if gradebook else []
    index = lookup((key, i) for i, p in enumerate(people) for key in p.identifiers)
    named = lookup((key, i) for i, p in enumerate(people) for key in p.spellings)
    accounts = lookup((p.account, i) for i, p in enumerate(people) if p.account)
    listed = roster.people if roster else ()
    namesakes = lookup((key, i) for i, p in enumerate(listed) for key in p.spellings)
    for person in listed:
        same = (
            {index[key] for key in person.identifiers if key in index}
            or {named[key] for key in person.spellings if key in named and key in namesakes}
            or {accounts[key] for key in (*person.identifiers, person.account) if key in accounts}
        )
        if len(same) == 1:
            known = people[place := same.pop()]
            both = known.identifiers | person.identifiers
            people[place] = replace(known, id=person.id, identifiers=both)
        else:
            people.append(replace(person, row=None))
    return people


def lookup(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    """A table of the keys that lead to one value only."""
    table: dict[str, set[int]] = {}
    for key, value in pairs:
        table.setdefault(key, set()).add(value)
    return {key: values.pop() for key, values in table.items() if len(values) == 1}


def _platform(header: list[str], columns: list[list[str]]) -> tuple[str, int | None]:
    """The platform that wrote a sheet, if any, and the column by which it knows a student."""
    headings = [simplified(heading) for heading in header]
    numbered = any(re.search(r"\(\d+\)\s*$", heading) for heading in header)
    if {"id", "section"} <= set(headings) and (numbered or "sisloginid" in headings):
        return "Canvas", headings.index("id")
    if "username" in headings and any("totalpts" in heading for heading in headings):
        return "Blackboard", headings.index("username")
    # Moodle translates its headings, but each row has "Participant 123" or the like, and a maximum.
    maximum = any(len(set(values)) == 1 and values[0][:1].isdigit() for values in columns)
    for column, values in enumerate(columns):
        starts = [simplified(match[1]) for v in values if (match := PARTICIPANT.fullmatch(v))]
        translated = column == 0 and len(header) >= 8 and maximum and len(set(starts)) == 1
        if 2 * len(starts) > len(values) and (starts[0] == "participant" or translated):
            return "Moodle", column
    return "", None


def _columns(
    headings: list[str], columns: list[list[str]], platform: str, account: int | None
) -> tuple[list[int], list[int]]:
    """The columns of identifiers that a student might type, and those that make up a name."""
    ids = [headings.index(name) for name in IDENTIFIERS if name in headings]
    ids += [i for i, values in enumerate(columns) if any(map(EMAIL.fullmatch, values))]
    if platform in ("Canvas", "Moodle"):  # students do not know these platforms' numbers
        ids = [column for column in ids if column != account]
    elif not ids and "student" in headings:
        ids = [headings.index("student")]
    names = [
        headings.index(n) for n in WHOLE_NAMES if n in headings and headings.index(n) not in ids
    ]
    names = names[:1] or [headings.index(name) for name in NAME_PARTS if name in headings]
    if platform == "Moodle" and not names and len(columns) > 1 and 1 not in ids:
        names = [1] if 2 * len(set(columns[1])) > len(columns[1]) else []  # none if marking blind
    return ids, names


def _distinct(people: list[Person], path: Path, sheet: Sheet) -> tuple[Person, ...]:
    if not people:
        raise LsqlabError(f"{path.name} lists no students")
    seen: dict[str, Person] = {}
    for person in people:
        line = sheet.lines[person.row or 0]
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.id):
            raise LsqlabError(
                f"{path.name}, line {line}: a spreadsheet has shortened an identifier to "
                f"{person.id}; export the file again, with that column as text"
            )
        first = seen.setdefault(person.account or plain(person.id), person)
        if first.name != person.name:
            raise LsqlabError(f"{path.name}, line {line}: two students are called {person.id}")
    return tuple(seen.values())
