"""Building the book, beside plain Jupyter Book: ``python benchmarks/book.py``. Needs npm."""

import shutil
import tempfile
from pathlib import Path

from _timing import beside, heading, once, python, row

from lsqlab.site.build import SOURCE

OURS = "import pathlib, lsqlab.site.build as b; b.build_html(*map(pathlib.Path, ['out', {!r}]))"
PLAIN = "from jupyter_book.cli.main import main; main(['build', 'plain', '--quiet'])"
GATHERING = ("progress", "results", "verification")


def write_pages(folder: Path, count: int, more: tuple[str, ...] = ()) -> None:
    """A book of pages with 25 displayed equations each, no two alike."""
    (folder / "book").mkdir(parents=True)
    (folder / "book/index.md").write_text("# Pages\n")
    for page in range(count):
        factors = range(25 * page + 2, 25 * page + 27)
        text = "".join(f"Then\n\n$$\n{i} X^\\top H = {i} X^\\top\n$$\n\n" for i in factors)
        (folder / f"book/page-{page}.md").write_text(f"# Page {page}\n\n{text}")
    for name in more:
        shutil.copy(SOURCE / f"book/{name}.md", folder / "book")
    contents = "format: jb-book\nroot: book/index\nchapters: [glob: 'book/[prv]*']\n"
    (folder / "_toc.yml").write_text(contents)


def pages(folder: Path, count: int) -> tuple[float, str]:
    write_pages(folder / "ours", count, GATHERING)
    shutil.copy(SOURCE / "_config.yml", folder / "ours")
    write_pages(folder / "plain", count)
    ours = once(python("-c", OURS.format(str(folder / "ours")), folder=folder)) / 1000
    theirs = once(python("-c", PLAIN, folder=folder)) / 1000
    return ours, beside(ours, theirs)


def main() -> None:
    heading(
        "A build, in seconds. Plain Jupyter Book checks nothing, and puts no checker in the page.",
        *("book", "lsqlab", "Jupyter Book"),
    )
    with tempfile.TemporaryDirectory() as name:
        pages(Path(name, "first"), 1)  # This fills the cache of downloads and bytecode.
        for count in (4, 40):
            row(f"{count} pages of 25 equations", *pages(Path(name, str(count)), count))
        for title in ("the course", "the course again, unchanged"):
            row(title, once(python("-m", "lsqlab", "book", folder=Path(name))) / 1000, "")


if __name__ == "__main__":
    main()
