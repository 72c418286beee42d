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
    headings = [simplified(heading) for heading in sheet.rows[sheet.header]]
    body = {
        index: row
        for index, row in enumerate(sheet.rows)
        if index > sheet.header and row != sheet.rows[sheet.header]
    }
    platform = _platform(headings, list(body.values()))
    own = {"Canvas": "id", "Blackboard": "username"}.get(platform)
    account = headings.index(own) if own else 0 if platform == "Moodle" else None
    ids = [headings.index(name) for name in IDENTIFIERS if name in headings]
    ids += [
        column
        for column in range(len(headings))
        if column not in ids and any(EMAIL.fullmatch(cell(row, column)) for row in body.values())
    ]
    names = [headings.index(name) for name in WHOLE_NAMES if name in headings][:1]
    names = names or [headings.index(name) for name in NAME_PARTS if name in headings]
    if platform in ("Canvas", "Moodle"):  # students do not know these platforms' numbers
        ids = [column for column in ids if column != account]
    if platform == "Moodle" and not names:
        second = [cell(row, 1) for row in body.values()]
        names = [1] if 2 * len(set(second)) > len(second) else []
    if not ids and account is None:
        if "student" not in headings:
            raise LsqlabError(
                f"{path.name} has no column of identifiers: head one Identifier, Student ID, "
                "Username or Email"
            )
        ids, names = [headings.index("student")], [c for c in names if headings[c] != "student"]
    people = []
    for index, row in body.items():
        number = "" if account is None else cell(row, account)
        if platform == "Moodle" and (match := PARTICIPANT.fullmatch(number)):
            number = match[2]
        known = [value for column in ids if (value := cell(row, column))]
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


def _platform(headings: list[str], body: list[list[str]]) -> str:
    if {"id", "section"} <= set(headings) and headings[0] in ("student", "lastname"):
        return "Canvas"
    if "username" in headings and any("totalpts" in heading for heading in headings):
        return "Blackboard"
    # Moodle translates its headings, but always begins a row with "Participant 123" or the like.
    starts = [PARTICIPANT.fullmatch(row[0]) for row in body]
    prefixes = {simplified(start[1]) for start in starts if start}
    numbered = len(prefixes) == 1 and all(starts)
    return "Moodle" if numbered and (prefixes == {"participant"} or len(headings) >= 8) else ""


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
