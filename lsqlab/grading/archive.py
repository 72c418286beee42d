"""The files of a folder or a zip, within stated limits. Nothing is unpacked or changed."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from lsqlab.errors import LsqlabError

MAX_FILES = 50_000
MAX_ARCHIVE = 4 * 2**30
MAX_FILE = 100 * 2**20
MAX_INNER_FILES = 200

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # others cannot be unpacked a piece at a time


@dataclass(frozen=True)
class Entry:
    """A file at `path` within `source`. If it is itself a zip, `inner` names a file in it."""

    source: Path
    path: str
    inner: str = ""

    def __str__(self) -> str:
        return f"{self.path}/{self.inner}" if self.inner else self.path

    def read(self) -> bytes:
        """The file's bytes, or an `LsqlabError` that says why they cannot be had."""
        with _unzipping(str(self)):
            if self.source.is_dir():
                content = _from_folder(self.source / self.path)
            else:
                content = _from_zip(_opened(self.source), self.path)
            if self.inner:
                content = _from_zip(_zip(io.BytesIO(content)), self.inner)
        return content

    def contents(self) -> list["Entry"]:
        """The files in a student's own zip."""
        with _unzipping(str(self)):
            names = _names(_zip(io.BytesIO(self.read())), self.path, MAX_FILE)
        if len(names) > MAX_INNER_FILES:
            raise LsqlabError(f"it holds more than {MAX_INNER_FILES} files")
        return [Entry(self.source, self.path, name) for name in names]


def entries(source: Path) -> list[Entry]:
    """Every file of a folder or a zip, in order, without the clutter that computers leave."""
    if not source.exists():
        raise LsqlabError(f"there is no folder or file {source}")
    if source.is_dir():
        found = [Path(top, name) for top, _, names in os.walk(source) for name in names]
        names = _tidy([path.relative_to(source).as_posix() for path in found])
    elif source.suffix.lower() == ".zip":
        with _unzipping(source.name):
            names = _names(_opened(source), source.name, MAX_ARCHIVE)
    else:
        return [Entry(source.parent, source.name)]
    return [Entry(source, name) for name in names]


def _opened(path: Path) -> zipfile.ZipFile:
    # Reading a zip's index takes time in proportion to its size, so each process does it once.
    return _opened_by(os.getpid(), path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _opened_by(process: int, path: Path, changed: int) -> zipfile.ZipFile:
    return _zip(path)


def _zip(file: Path | io.BytesIO) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, metadata_encoding="utf-8")  # many programs omit the flag for it


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise LsqlabError(f"{name} has names that are not UTF-8: unzip it first") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise LsqlabError(f"{name} cannot be unzipped: {error}") from None
    except OSError as error:
        raise LsqlabError(f"{name} cannot be opened: {error.strerror}") from None


def _names(archive: zipfile.ZipFile, label: str, limit: int) -> list[str]:
    members = archive.infolist()
    if len(members) > MAX_FILES:
        raise LsqlabError(f"{label} is refused: it holds more than {MAX_FILES:,} files")
    if sum(member.file_size for member in members) > limit:
        raise LsqlabError(f"{label} is refused: it unpacks to more than {limit // 2**20:,} MB")
    for member in members:
        path = PureWindowsPath(member.filename)
        if path.anchor or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise LsqlabError(f"{label} is refused: {member.filename!r} leads outside its folder")
    names = [member.filename for member in members if not member.is_dir()]
    if len(set(names)) < len(names):
        raise LsqlabError(f"{label} is refused: it holds two files of the same name")
    return _tidy(names)


def _tidy(names: list[str]) -> list[str]:
    def clutter(name: str) -> bool:
        return any(p in CLUTTER or p.startswith((".", "~$")) for p in PurePosixPath(name).parts)

    return sorted(name for name in names if not clutter(name))


def _from_folder(path: Path) -> bytes:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise LsqlabError("it is a link or a device, not a file")
    _check_size(status.st_size)
    return path.read_bytes()


def _from_zip(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    _check_size(member.file_size)
    if member.flag_bits & 1 or member.compress_type not in METHODS:
        raise LsqlabError("it is encrypted, or compressed in an unusual way")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _check_size(size: int) -> None:
    if size > MAX_FILE:
        raise LsqlabError(f"it is larger than {MAX_FILE // 2**20} MB")
