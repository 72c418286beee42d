"""Write results beside their folder's contents first, so that a killed run spoils nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(folder: Path, command: str) -> Iterator[Path]:
    """A folder to write in. If all goes well, each of its files then replaces its namesake.

    Files that the `command` wrote last time and not now are removed. No other file is touched.
    """
    prefix, manifest = f".unfinished-{command}-", folder / f".written-by-{command}"
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in folder.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=folder) as temporary:
        yield (stage := Path(temporary))
        new = sorted(p.relative_to(stage).as_posix() for p in stage.rglob("*") if p.is_file())
        old = manifest.read_text("utf-8").splitlines() if manifest.is_file() else []
        _check_unlocked([folder / name for name in new])
        _record(stage, manifest, [*old, *new])
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(stage / name, folder / name)
        for name in set(old) - set(new):
            if folder.resolve() in (folder / name).resolve().parents:
                (folder / name).unlink(missing_ok=True)
        _record(stage, manifest, new)


def _record(stage: Path, manifest: Path, names: Sequence[str]) -> None:
    (stage / manifest.name).write_text("\n".join(names), "utf-8")
    os.replace(stage / manifest.name, manifest)


def _check_unlocked(paths: Sequence[Path]) -> None:
    """Fail before anything is replaced if Excel, on Windows, is holding a table open."""
    for path in paths:
        if path.suffix == ".csv" and path.exists():
            path.open("ab").close()
