"""A chapter as a notebook to download: the same cells, with its exercises and stills put in."""

from collections.abc import Collection, Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsqlab.site.chapters import PLACE, placed_exercises
from lsqlab.site.edition import chapter_exercises, published
from lsqlab.site.interactive import FIGURES

GUIDE = (
    "This notebook needs lsqlab installed. Type each answer under its `%%answer` line, and run "
    "that cell to have it checked."
)


def downloadable(
    notebook: NotebookNode, chapter: int | None, withheld: Collection[str]
) -> NotebookNode:
    """The notebook with each placing comment replaced by cells. It holds no solutions."""
    placed = placed_exercises(notebook)
    others = [source.id for source in chapter_exercises(chapter) if source.id not in placed]

    def expanded(cell: NotebookNode) -> Iterator[NotebookNode]:
        if cell.cell_type != "markdown" or not PLACE.search(cell.source):
            yield cell
            return
        text, *rest = PLACE.split(cell.source)
        yield new_markdown_cell(text.strip())
        for kind, name, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if kind == "interactive":
                yield from _figure_cells(name)
            else:
                for each in [name] if name else others:
                    yield from _exercise_cells(each, withheld)
            yield new_markdown_cell(text.strip())

    cells = [new for cell in notebook.cells for new in expanded(cell) if new.source]
    if placed or others:
        cells[1:1] = [new_markdown_cell(GUIDE), new_code_cell("%load_ext lsqlab")]
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    return NotebookNode({**notebook, "cells": cells})


def _figure_cells(name: str) -> Iterator[NotebookNode]:
    if figure := FIGURES.get(name):
        values = ", ".join(f"{slider.name}={slider.start}" for slider in figure.sliders)
        yield new_code_cell(
            f'from lsqlab.site.interactive import still\n\nstill("{name}", {values})'
        )
        yield new_markdown_cell(f"**Figure.** {figure.caption} Change the values and run it again.")


def _exercise_cells(name: str, withheld: Collection[str]) -> Iterator[NotebookNode]:
    exercise = published(name, withheld)
    yield new_markdown_cell(f"### Exercise: {exercise.title}\n\n{exercise.markdown()}")
    if exercise.withheld:
        yield new_markdown_cell("*Your answer:*")
    else:
        yield new_code_cell(f"%%answer {name}\n{exercise.template}\n")
