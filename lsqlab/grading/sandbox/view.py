"""Which files student code may see: Python, the system's libraries and the allowed packages."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import lsqlab
from lsqlab.errors import LsqlabError

SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
DEVICES = ("/dev/null", "/dev/urandom")
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()


@dataclass(frozen=True)
class View:
    """Everything under `roots` but not under `hidden`, and then everything under `packages`."""

    roots: tuple[Path, ...]
    hidden: tuple[Path, ...]
    packages: tuple[Path, ...]

    @classmethod
    def of(cls, packages: Iterable[str], private: Iterable[Path] = ()) -> "View":
        """The view for code that may import `packages` and must not see the `private` paths."""
        homes = [*SYSTEM, sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", str(PYTHON)]
        roots = _outermost(Path(home).resolve() for home in homes if Path(home).exists())
        installed = [path for root in roots for path in root.glob("python*/*-packages")]
        installed += [path for root in roots for path in root.glob("*-packages")]
        secret = {p.resolve() for p in (*installed, *private, Path(lsqlab.__file__).parent)}
        hidden = [p for p in secret if p.exists() and any(r in p.parents for r in roots)]
        allowed = {path for package in packages for path in _files_of(package)}
        return cls(roots, _outermost(hidden), _outermost(allowed))

    @property
    def homes(self) -> dict[str, str]:
        """The folder that holds each name which may be imported."""
        return {path.name.partition(".")[0]: str(path.parent) for path in self.packages}

    def mounts(self) -> list[str]:
        """The view as arguments to bubblewrap."""
        steps: list[tuple[object, ...]] = [("--ro-bind", root, root) for root in self.roots]
        steps += [("--symlink", Path(p).resolve(), p) for p in SYSTEM if Path(p).is_symlink()]
        folders = [path for path in self.hidden if path.is_dir()]
        steps += [("--ro-bind", "/dev/null", path) for path in self.hidden if path.is_file()]
        steps += [("--tmpfs", folder) for folder in folders]
        steps += [("--ro-bind", package, package) for package in self.packages]
        steps += [("--dev-bind", device, device) for device in DEVICES]
        steps += [("--tmpfs", "/scratch")]
        steps += [("--remount-ro", folder) for folder in (*folders, "/")]
        return [str(word) for step in steps for word in step]

    def readable(self) -> list[str]:
        """The view as a list for Landlock, which can allow a folder but not take a part back."""
        parts = [part for root in self.roots for part in self._visible_parts(root)]
        return [*map(str, parts), *map(str, self.packages), *DEVICES]

    def listable(self) -> list[str]:
        """Folders that `import` must be able to list, although only some of each is readable."""
        return [*self.homes.values(), sysconfig.get_path("stdlib")]

    def _visible_parts(self, path: Path) -> Iterator[Path]:
        if path in self.hidden or path.is_symlink():
            return
        if any(path in hidden.parents for hidden in self.hidden):
            for child in path.iterdir():
                yield from self._visible_parts(child)
        else:
            yield path


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    every = set(paths)
    return tuple(sorted(path for path in every if every.isdisjoint(path.parents)))


def _files_of(package: str) -> set[Path]:
    """The top-level files and folders of a package and of all that it requires."""
    name = package.partition(".")[0]
    if name in sys.stdlib_module_names:
        return set()
    spec = find_spec(name)
    if name == "lsqlab" or spec is None or spec.origin is None:
        raise LsqlabError(f"the package {name} cannot be offered to students' code here")
    origin = Path(spec.origin)
    found = {origin.parent if spec.submodule_search_locations else origin}
    waiting, seen = [name], set()
    while waiting:
        seen.add(project := waiting.pop())
        with suppress(metadata.PackageNotFoundError):
            distribution = metadata.distribution(project)
            tops = {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}
            found |= {Path(str(distribution.locate_file(top))) for top in tops}
            needs = [need for need in distribution.requires or () if "extra ==" not in need]
            waiting += {re.split(r"[^\w.-]", need)[0] for need in needs} - seen
    return {path.resolve() for path in found if path.exists()}
