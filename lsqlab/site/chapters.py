"""A chapter is a plain Jupyter notebook. This module turns its few conventions into MyST.

A Markdown cell that opens with ``**Result (Title).**`` is a box, and one that opens with
``**Figure.**`` is the caption of the plot above it. Comments such as ``<!-- exercises -->`` say
where things go. All of them read properly in Jupyter, which MyST's directives do not.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from docutils.nodes import make_id
from nbformat import NotebookNode

BOX = re.compile(r"\*\*(Result|Definition|Misconception|Note) \((.+?)\)\.\*\*\s*", re.DOTALL)
CAPTION = re.compile(r"\*\*Figure\.\*\*(.+?)<!--\s*alt:(.+?)-->\s*\Z", re.DOTALL)
PLACE = re.compile(r"^<!--\s*(exercises|exercise|interactive)(?::\s*(\S+))?\s*-->[ \t]*$", re.M)
FENCE = ":" * 7


def chapter_number(docname: str) -> int | None:
    """The number that starts a chapter's file name.

    >>> chapter_number("book/02-least-squares"), chapter_number("book/refresher")
    (2, None)
    """
    digits = re.match(r"\d+(?=-)", PurePosixPath(docname).name)
    return int(digits[0]) if digits else None


def prose(notebook: NotebookNode) -> str:
    """All the Markdown of a notebook, as one text."""
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def placed_exercises(notebook: NotebookNode) -> list[str]:
    """The exercises that are placed by name, and so left out of the chapter's closing list."""
    return [name for kind, name in PLACE.findall(prose(notebook)) if kind == "exercise"]


def as_myst(notebook: NotebookNode, chapter: int | None, warn: Callable[[str], None]) -> None:
    """Rewrite a notebook, in place, as the book shows it."""
    boxes: Counter[str] = Counter()
    placed = " ".join(placed_exercises(notebook))

    def directive(place: re.Match[str]) -> str:
        argument = placed if place[1] == "exercises" else place[2] or ""
        return f"\n```{{lsq-{place[1]}}} {argument}\n```\n"

    notebook.cells = list(_with_captions_attached(notebook.cells, warn))
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            continue
        cell.source = PLACE.sub(directive, cell.source)
        if opening := BOX.match(cell.source):
            boxes[opening[1]] += 1
            cell.source = _box(opening, chapter, boxes[opening[1]])
        if stray := BOX.search(cell.source):
            warn(f"a box must be a cell of its own: {stray[0].strip()}")


def _box(opening: re.Match[str], chapter: int | None, count: int) -> str:
    kind, title = opening[1], " ".join(opening[2].split())
    number = f" {chapter}.{count}" if chapter and kind in ("Result", "Definition") else ""
    name = make_id(f"{kind} {chapter or ''} {title}")
    return (
        f"{FENCE}{{admonition}} {kind}{number}: {title}\n:class: lsq-{kind.lower()}\n"
        f":name: {name}\n\n{opening.string[opening.end() :]}\n{FENCE}"
    )


def _with_captions_attached(
    cells: list[NotebookNode], warn: Callable[[str], None]
) -> Iterator[NotebookNode]:
    """Move each caption into the cell that draws the plot, and fold that cell's code away."""
    waiting = list(cells)
    while waiting:
        cell = waiting.pop(0)
        plots = sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
        caption = CAPTION.match(waiting[0].source) if plots and waiting else None
        if caption and plots == len(cell.outputs) == 1:
            waiting.pop(0)
            text, alt = (" ".join(part.split()) for part in caption.groups())
            cell.metadata["mystnb"] = {"figure": {"caption": text}, "image": {"alt": alt}}
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]
        elif plots:
            warn(
                "a plot must be its cell's only output, and the next cell must be "
                f"'**Figure.** CAPTION <!-- alt: TEXT -->': {cell.source[:60]!r}"
            )
        elif cell.cell_type == "markdown" and "**Figure.**" in cell.source:
            warn(f"a caption must be a cell of its own, after a plot: {cell.source[:60]!r}")
        yield cell
