"""Which exercises an edition of the book has, and which of their solutions it withholds."""

from collections.abc import Collection, Iterable

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Exercise, Source, find, library


def chapter_exercises(chapter: int | None) -> list[Source]:
    """A chapter's exercises, easiest first."""
    return library(chapter) if chapter else []


def published(name: str, withheld: Collection[str]) -> Exercise:
    """An exercise as the edition has it. Pages, bundles, notebooks and the PDF all ask here."""
    exercise = find(name).variant(0)
    return exercise.statement_only() if name in withheld else exercise


def chosen(choices: Iterable[str]) -> set[str]:
    """The exercises meant by ids, chapter numbers or ``all``. A slip is an error, never ignored."""
    names = set()
    for choice in " ".join(choices).replace(",", " ").lower().split():
        if choice == "all":
            sources = library()
        elif choice.isdecimal():
            sources = chapter_exercises(int(choice))
        else:
            sources = [find(choice)]
        if not sources:
            raise LsqlabError(f"cannot withhold chapter {choice}: it has no exercises")
        names |= {source.id for source in sources}
    return names
