"""Finds exercises: in the library, in an instructor's folder, or by their path."""

from difflib import get_close_matches
from pathlib import Path

from lsqlab.errors import LsqlabError
from lsqlab.exercises.notebook import offer, on_offer
from lsqlab.exercises.source import DIFFICULTIES, Source, load
from lsqlab.exercises.variant import Exercise

LIBRARY = Path(__file__).parent / "library"


def exercise(
    name: str | Path, seed: int | None = None, folder: str | Path | None = None
) -> Exercise:
    """An exercise by its id or path, with the numbers of `seed`. It renders in a notebook."""
    found = find(name, folder).variant(seed or 0)
    # Fetching it again, only for a hint, must not change the numbers that a student is working on.
    return found if seed is None and on_offer(found) else offer(found.id, found)


def find(name: str | Path, folder: str | Path | None = None) -> Source:
    """An exercise by its id or path, with no numbers drawn yet."""
    return load(locate(name, folder))


def locate(name: str | Path, folder: str | Path | None = None) -> Path:
    """The file of an exercise. An id is looked for in `folder` first, then in the library."""
    if Path(name).suffix.lower() == ".md":
        path = Path(folder or ".") / name
        if not path.is_file():
            raise LsqlabError(f"There is no exercise file {path}.")
        return path
    wanted = str(name).strip().lower()
    known: list[str] = []
    for place in [LIBRARY] if folder is None else [Path(folder), LIBRARY]:
        paths = exercise_files(place)
        matches = [path for path in paths if path.stem == wanted]
        if len(matches) > 1:
            raise LsqlabError(f"Two exercises are called {wanted}: {matches[0]} and {matches[1]}.")
        if matches:
            return matches[0]
        known += [path.stem for path in paths]
    near = get_close_matches(wanted, known, n=3)
    mend = f"Did you mean {' or '.join(near)}?" if near else "`lsqlab exercises` lists them."
    raise LsqlabError(f"There is no exercise '{name}'. {mend}")


def exercise_files(folder: Path) -> list[Path]:
    """The Markdown files under a folder, but for a README and those hidden by ``.`` or ``_``."""
    if not folder.is_dir():
        raise LsqlabError(f"There is no folder {folder}.")
    return sorted(
        path
        for path in folder.rglob("*.md")
        if path.stem.lower() != "readme"
        and not any(part[0] in "._" for part in path.relative_to(folder).parts)
    )


def load_folder(folder: str | Path) -> list[Source]:
    """The exercises under a folder, by chapter and then from easy to hard."""
    sources = map(load, exercise_files(Path(folder)))
    return sorted(sources, key=lambda s: (s.chapter or 0, DIFFICULTIES.index(s.difficulty), s.id))


def library(chapter: int | None = None) -> list[Source]:
    """The exercises of the course, or of one chapter."""
    folder = LIBRARY if chapter is None else LIBRARY / f"{chapter:02}"
    return load_folder(folder) if folder.is_dir() else []
