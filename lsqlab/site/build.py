"""Build the book, as a web site or as a PDF, under ``_build`` in the current folder."""

import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from lsqlab.errors import LsqlabError

_HERE = Path(__file__).resolve().parent
SOURCE = _HERE / "source" if (_HERE / "source").is_dir() else _HERE.parents[1]
"""The folder with ``_config.yml``: inside the package in a wheel, and above it in a checkout."""

PDF_NAME = "lsqlab.pdf"


class BuildError(Exception):
    """The book's sources have a fault, which has already been printed."""


def build_html(out: Path, source: Path = SOURCE, withheld: Collection[str] = ()) -> Path:
    """Build the site in ``out/html``. Only the pages that have changed are read again."""
    return _sphinx("html", out, source, withheld)


def build_pdf(out: Path, source: Path = SOURCE, withheld: Collection[str] = ()) -> Path:
    """Build ``out/lsqlab.pdf``, with the solutions at the back."""
    if not (shutil.which("latexmk") and shutil.which("xelatex")):
        raise LsqlabError("the PDF needs xelatex and latexmk; see 'Publishing' in the manual")
    folder = _sphinx("latex", out, source, withheld)
    command = ["latexmk", "-norc", "-xelatex", "-interaction=batchmode", "-halt-on-error", "lsqlab"]
    if subprocess.run(command, cwd=folder, capture_output=True).returncode:
        raise BuildError(f"LaTeX failed: see {folder / 'lsqlab.log'}")
    return Path(shutil.copy(folder / PDF_NAME, out))


def _sphinx(builder: str, out: Path, source: Path, withheld: Collection[str]) -> Path:
    try:
        from jupyter_book.sphinx import build_sphinx
    except ModuleNotFoundError:
        raise LsqlabError("building the book needs the extra: pip install '.[book]'") from None

    out, edition = out.resolve(), sorted(withheld)
    _clear_other_edition(out, edition)
    doctrees = out / ".doctrees" / builder
    failed = build_sphinx(
        source,
        out / builder,
        doctreedir=doctrees,
        builder=builder,
        noconfig=True,
        path_config=source / "_config.yml",
        confoverrides={
            "external_toc_path": (source / "_toc.yml").as_posix(),
            "latex_individualpages": False,
            "lsqlab_withheld": edition,
        },
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if failed:
        # Sphinx warns of a page only when it reads it, so the next build must read them all.
        shutil.rmtree(doctrees, ignore_errors=True)
        raise BuildError("the book was not built: mend the faults above")
    return out / builder


def _clear_other_edition(out: Path, edition: list[str]) -> None:
    """Remove what was built with other solutions withheld, lest a stale file give one away."""
    record, text = out / ".withheld", "\n".join(edition)
    if (record.read_text("utf-8") if record.exists() else "") != text:
        for name in ("html", "latex", "jupyter_execute", ".doctrees"):
            if (out / name).exists():
                shutil.rmtree(out / name)
        (out / PDF_NAME).unlink(missing_ok=True)
        out.mkdir(parents=True, exist_ok=True)
        record.write_text(text, "utf-8")
