"""Decide whose each file is, which file counts, and whether the typed identifier is in doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from lsqlab.grading.directory import Directory, runs_of
from lsqlab.grading.paper import plain
from lsqlab.grading.platforms import Sender, senders
from lsqlab.grading.roster import Person, words
from lsqlab.grading.work import File

COPY = re.compile(
    r"(?:\s*\((\d{1,4})\)|[ _-]+copy ?(\d{0,4})|-checkpoint)+$|^copy of ", re.IGNORECASE
)


@dataclass
class Student:
    """One row of the marks. The first of `files` counts.

    `label` is what the file's name or folder calls the student. `doubt` says what is wrong with
    the typed identifier, and `borrowed` that it is known to be another student's.
    """

    files: list[File]
    sender: Sender | None = None
    label: str = ""
    person: Person | None = None
    id: str = ""
    doubt: str = ""
    borrowed: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def typed(self) -> str:
        """The identifier in the file that counts."""
        return self.files[0].identifier if self.files else ""

    @property
    def name(self) -> str:
        """The best name that there is."""
        return (self.person and self.person.name) or self.label

    @property
    def verified(self) -> bool:
        """Whether the class list has the typed identifier as this student's."""
        return self.person is not None and plain(self.typed) in self.person.identifiers

    @property
    def remarks(self) -> list[str]:
        """All that the instructor should know about the submission as a whole."""
        said = [self.doubt, *self.notes]
        if self.files and self.files[0].fault:
            said.append(f"{self.files[0].entry} could not be read: {self.files[0].fault}.")
        elif others := [str(file.entry) for file in self.files[1:6]]:
            said.append(f"Marked {self.files[0].entry}, and not {', '.join(others)}.")
        return [text for text in said if text]

    @property
    def own_identifiers(self) -> list[str]:
        """What this student should have typed, as far as is known."""
        known = sorted(self.person.identifiers) if self.person else []
        return list(dict.fromkeys(map(plain, [self.id, *known])))


def students(
    files: Sequence[File], people: Sequence[Person], platform: str, title: str
) -> list[Student]:
    """Everyone who sent a file or is among `people`, whose accounts are those of `platform`."""
    sent = senders(sorted({file.entry.path for file in files}))
    by_sender: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if file.entry.path in sent:
            by_sender[sent[file.entry.path].id].append(file)
    found = []
    for group in by_sender.values():
        group.sort(key=lambda file: _merit(file, sent[file.entry.path]), reverse=True)
        sender = sent[group[0].entry.path]
        group[1:] = [file for file in group[1:] if not sent[file.entry.path].receipt]
        found.append(Student(group, sender, sender.name))
    directory = Directory(people)
    found += _loose([file for file in files if file.entry.path not in sent], directory, title)
    _match(found, directory, platform)
    _question_identifiers(found, directory)
    present = {student.person for student in found}
    found += [Student([], person=p, id=p.id) for p in people if p not in present]
    return _told_apart(found)


def one_student(files: Sequence[File], person: Person | None, people: Sequence[Person]) -> Student:
    """The student who is known to have sent all these files, in a class of `people`."""
    student = Student(sorted(files, key=_merit, reverse=True), person=person)
    others = [p for p in people if not (person and p.identifiers & person.identifiers)]
    _question_identifiers([student], Directory([person, *others] if person else others))
    return student


def _merit(file: File, sender: Sender | None = None) -> tuple[object, ...]:
    """The greatest counts: the last attempt, else the fullest file, else the latest copy."""
    order = sender.order if sender else 0
    attempt = order if sender and sender.platform == "Blackboard" else 0
    copy = COPY.search(PurePosixPath(str(file.entry)).stem)
    number = int(copy[1] or copy[2] or 1) if copy else 0
    real = not (sender and sender.receipt)
    return (
        file.answers > 0,
        not file.fault,
        real,
        attempt,
        file.answers,
        order,
        number,
        str(file.entry),
    )


def _labels(files: list[File], title: str) -> list[str]:
    """What each file's path calls its sender: the folder of one student, or else its own name."""
    paths = [PurePosixPath(str(file.entry)) for file in files]
    typed: dict[PurePosixPath, set[str]] = defaultdict(set)
    held = Counter(folder for path in paths for folder in path.parents)
    for file, path in zip(files, paths, strict=True):
        for folder in path.parents:
            typed[folder] |= {plain(file.identifier)} - {""}
    labels = []
    for path in paths:
        own = [f for f in path.parents if held[f] < len(paths) and len(typed[f]) <= 1]
        name = own[-1].name.removesuffix(".zip") if own else path.stem
        labels.append(re.sub(re.escape(title), "", COPY.sub("", name), flags=re.I).strip(" _-."))
    return labels


def _loose(files: list[File], directory: Directory, title: str) -> list[Student]:
    """Group files that no platform has named. Files are merged only on good evidence."""
    found: list[Student] = []
    by_key: dict[object, list[Student]] = defaultdict(list)
    labelled = zip(files, _labels(files, title), strict=True)
    for file, label in sorted(labelled, key=lambda pair: _merit(pair[0]), reverse=True):
        typed = plain(file.identifier)
        person = directory.named_in(label) or directory.named_in(str(file.entry))
        if person:
            same = by_key[person]
        elif typed:
            same = [other for other in by_key[typed] if _alike(label, other.label, typed)]
        else:
            same = by_key["label", label] if label else []
        if len(same) == 1:
            same[0].files.append(file)
            continue
        found.append(student := Student([file], label=label, person=person))
        for key in (person, typed, ("label", label)):
            by_key[key].append(student)
    return found


def _alike(one: str, other: str, typed: str) -> bool:
    """Whether two files with one identifier are named as one student's would be."""
    first, second = sorted((words(one), words(other)), key=len)
    mentions = ["".join(words(typed)) in runs_of(label) for label in (one, other)]
    generic = any(not words(label) for label in (one, other))
    return second[: len(first)] == first or all(mentions) or generic


def _match(found: list[Student], directory: Directory, platform: str) -> None:
    """Give each submission its person: on the platform's word, else by name, else as typed."""
    open_to_typed = []
    for student in found:
        sender = student.sender
        if sender and sender.platform == platform and not sender.id.startswith("anon_"):
            student.person = directory.by_account(sender.id)
            continue
        if sender and sender.platform == "Blackboard":
            student.person = directory.by_identifier(sender.id)
        elif sender:
            student.person = directory.named_in(sender.name)
        if not student.person:
            open_to_typed.append(student)
    taken = {student.person for student in found}
    claims = Counter(directory.by_identifier(student.typed) for student in open_to_typed)
    for student in open_to_typed:
        person = directory.by_identifier(student.typed)
        if person not in taken and claims[person] == 1:
            student.person = person
    matched = Counter(student.person for student in found)
    for student in found:
        if matched[student.person] > 1:  # namesakes: neither may have the other's mark
            student.person = None
        if directory.people and not student.person:
            student.notes.append("This submission matches nobody on the class list.")


def _question_identifiers(found: list[Student], directory: Directory) -> None:
    """Set each student's `id`, and the `doubt` about what they typed."""
    typed = Counter(plain(student.typed) for student in found if student.typed)
    listed = [identifier for identifier in typed if directory.by_identifier(identifier)]
    # A gradebook need not hold the kind of identifier that the class was told to type.
    checkable = bool(directory.people) and (len(typed) < 5 or 5 * len(listed) >= len(typed))
    named = {plain(s.typed) for s in found if "".join(words(s.typed)) in runs_of(_own_name(s))}
    shapes = {_shape(identifier) for identifier in named}
    for student in found:
        own, owner = plain(student.typed), directory.by_identifier(student.typed)
        expected = "" if checkable else _expected(student, shapes)
        unique = (
            student.typed
            if typed[own] == 1 or "".join(words(own)) in runs_of(student.label)
            else ""
        )
        student.id = (
            (student.person and student.person.id)
            or (student.sender and student.sender.id)
            or expected
            or unique
            or student.label
            or str(student.files[0].entry)
        )
        if student.files[0].fault or (owner and owner == student.person):
            continue
        said = f"The identifier typed, {student.typed},"
        if not own:
            student.doubt = "No identifier was typed."
        elif (owner and student.person) or (expected and own in named):
            student.doubt, student.borrowed = f"{said} is another student's.", True
        elif typed[own] > 1 and "".join(words(own)) not in runs_of(_own_name(student)):
            student.doubt, student.borrowed = f"{said} is also in another submission.", True
        elif expected:
            student.doubt = f"{said} is not the {expected} of the file's name."
        elif checkable and not owner:
            student.doubt = f"{said} is not on the class list."


def _own_name(student: Student) -> str:
    sender = student.sender
    return sender.id if sender and sender.platform == "Blackboard" else student.label


def _shape(identifier: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", identifier))


def _expected(student: Student, shapes: set[str]) -> str:
    """With no class list: an identifier in the file's name that is not the one typed."""
    typed, runs = "".join(words(student.typed)), runs_of(_own_name(student))
    if typed in runs:
        return ""
    like_others = [run for run in runs if "9" in _shape(run) and _shape(run) in shapes]
    near = [run for run in runs if SequenceMatcher(None, run, typed).ratio() >= 0.8]
    return next(iter(like_others + ([] if student.sender else near)), "")


def _told_apart(found: list[Student]) -> list[Student]:
    """In order of id, with no id twice. Someone on the class list keeps theirs."""
    seen: Counter[str] = Counter()
    for student in sorted(found, key=lambda student: not student.person):
        seen[key := student.id.casefold()] += 1
        if seen[key] > 1:
            student.id += f" ({seen[key]})"
    return sorted(found, key=lambda student: re.sub(r"\d+", lambda m: m[0].zfill(20), student.id))
