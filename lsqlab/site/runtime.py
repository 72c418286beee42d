"""Pyodide, NumPy and MathJax, at pinned versions, and lsqlab packed for the browser.

Downloads go through npm and pip, once, into the user's cache folder.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import lark
from platformdirs import user_cache_path

from lsqlab.errors import LsqlabError

PYODIDE = "pyodide@314.0.8"
MATHJAX = "mathjax@3.2.2"
NUMPY = "numpy==2.6.0"
NUMPY_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
CDN = "https://cdn.jsdelivr.net/npm"

PACKAGE = Path(__file__).resolve().parents[1]
WORKER = PACKAGE / "site" / "worker"
IN_THE_BROWSER = (
    "__init__.py errors.py exact/**/*.py algebra/**/*.py algebra/**/*.lark exercises/**/*.py "
    "exercises/*.css numeric/*.py numeric/data/* "
    "site/__init__.py site/bridge.py site/interactive/*.py"
)
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
MATHJAX_SCRIPT = "es5/tex-chtml-full.js"
MATHJAX_FONTS = "es5/output/chtml/fonts/woff-v2"


def digest(*groups: Iterable[Path]) -> str:
    """A short fingerprint of the contents of some files."""
    files = sorted(path for group in groups for path in group)
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()[:16]


def mathjax_address() -> str:
    """Where pages find MathJax: in the site itself, or without npm on the public CDN."""
    return f"{'mathjax' if shutil.which('npm') else f'{CDN}/{MATHJAX}'}/{MATHJAX_SCRIPT}"


def install(static: Path) -> None:
    """Put MathJax and the checker in a site's static folder."""
    checker = static / "checker"
    shutil.copytree(_packed_checker(), checker, dirs_exist_ok=True)
    shutil.copy(_packed_numpy() / "numpy.zip", checker)
    shutil.copy(WORKER / "worker.js", checker)
    if shutil.which("npm"):
        for name in PYODIDE_FILES:
            shutil.copy(npm_package(PYODIDE) / name, checker)
        mathjax = npm_package(MATHJAX)
        shutil.copytree(
            mathjax / MATHJAX_FONTS, static / "mathjax" / MATHJAX_FONTS, dirs_exist_ok=True
        )
        for name in (MATHJAX_SCRIPT, "LICENSE"):
            shutil.copy(mathjax / name, static / "mathjax" / name)
    else:
        print("npm was not found, so the pages load MathJax and Pyodide from their public CDN.")
    home = "./" if shutil.which("npm") else f"{CDN}/{PYODIDE}/"
    (checker / "runtime.js").write_text(f"export const home = {json.dumps(home)};\n", "utf-8")


def npm_package(name: str) -> Path:
    """The folder of a package from npm. None of its scripts is run."""

    def fetch(folder: Path) -> None:
        options = ["--prefix", ".", "--ignore-scripts", "--no-save", "--no-audit", "--no-fund"]
        _run(f"fetch {name}", "npm", "install", *options, name, cwd=folder)

    return _cached(f"npm-{name}", fetch) / "node_modules" / name.partition("@")[0]


def _packed_checker() -> Path:
    """lsqlab's checker and lark in one archive, and a standard library that starts quickly."""
    parser = Path(lark.__file__).parent
    files = {
        path.relative_to(root.parent).as_posix(): path
        for root, patterns in ((PACKAGE, IN_THE_BROWSER), (parser, "**/*.py **/*.lark"))
        for pattern in patterns.split()
        for path in sorted(root.glob(pattern))
    }

    def pack(folder: Path) -> None:
        with ZipFile(folder / "lsqlab.zip", "w", ZIP_DEFLATED) as archive:
            for name, path in files.items():
                archive.writestr(name, path.read_bytes())
        _compile(folder, "lsqlab")

    return _cached(f"checker-{_build_key(files.values())}", pack)


def _packed_numpy() -> Path:
    """NumPy for Pyodide, without its tests, stubs and tools for compiling extensions."""

    def pack(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
        _run(f"fetch {NUMPY}", *pip, *NUMPY_PLATFORM, NUMPY, cwd=folder)
        (wheel,) = folder.glob("*.whl")
        with ZipFile(wheel) as whole, ZipFile(folder / "numpy.zip", "w", ZIP_DEFLATED) as archive:
            for name in whole.namelist():
                unused = {"tests", "f2py", "include", "_examples"} & set(name.split("/"))
                if not unused and not name.endswith((".pyi", ".a", ".pxd", "/")):
                    archive.writestr(name, whole.read(name))
        wheel.unlink()
        _compile(folder, "numpy")

    return _cached(f"{NUMPY}-{_build_key([])}", pack)


def _build_key(files: Iterable[Path]) -> str:
    tools = [Path(__file__), *WORKER.glob("compile.*")]
    return digest(files, tools) + ("-compiled" if shutil.which("npm") else "")


def _compile(folder: Path, archive: str) -> None:
    """Bytecode halves the time to start. Only Pyodide's own Python can write it, under Node."""
    if shutil.which("npm"):
        script, pyodide = str(WORKER / "compile.mjs"), str(npm_package(PYODIDE))
        _run(f"compile {archive} for the browser", "node", script, pyodide, archive, cwd=folder)


def _cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder of the cache, which `make` fills the first time. It appears whole or not at all."""
    folder = user_cache_path("lsqlab", ensure_exists=True) / name
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            with suppress(OSError):  # another build got there first
                draft.rename(folder)
    return folder


def _run(purpose: str, program: str, *arguments: str, cwd: Path) -> None:
    command = [shutil.which(program) or program, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise LsqlabError(f"could not {purpose}:\n{done.stderr.strip()[-2000:]}")
