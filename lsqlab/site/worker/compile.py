"""Run by Pyodide when the book is built: swap the modules that a start needs for their bytecode."""

import marshal
import sys
from importlib import import_module, util
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

OUT, UNPACKED = Path("/out"), "/tmp/packages"


def pack(name: str) -> None:
    """Compile the archive ``lsqlab`` with the standard library that it uses, or ``numpy``."""
    archive = OUT / f"{name}.zip"
    ZipFile(archive).extractall(UNPACKED)
    sys.path.append(UNPACKED)
    if name == "numpy":
        for module in ("numpy.ma", "numpy.random"):
            import_module(module)
        _rewrite(archive, archive, _imported_from(UNPACKED))
    else:
        import_module("lsqlab.site.bridge").warm_up()
        stdlib = next(entry for entry in sys.path if entry.endswith(".zip"))
        _rewrite(Path(stdlib), OUT / "python_stdlib.zip", _imported_from(stdlib), optimize=2)
        ours = {name for name in ZipFile(archive).namelist() if name.startswith("lsqlab/")}
        _rewrite(archive, archive, ours | _imported_from(UNPACKED))


def _imported_from(root: str) -> set[str]:
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return {file.removeprefix(f"{root}/") for file in files if file.startswith(root)}


def _rewrite(source: Path, target: Path, wanted: set[str], optimize: int = 0) -> None:
    with ZipFile(source) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            if name in wanted and name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                archive.writestr(f"{name}c", util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
            else:
                archive.writestr(name, content)
