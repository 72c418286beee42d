"""A notebook of exercises for a student to work in, with no solutions."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lsqlab.errors import LsqlabError
from lsqlab.exercises.catalogue import LIBRARY
from lsqlab.exercises.prose import paragraphs
from lsqlab.exercises.source import Source

_GUIDE = """Run the next cell once. Then type each answer under its `%%answer` line, just as you
would write it, and run that cell to have it checked. For a hint, run
`lsqlab.exercise("ID").hint(1)`, then `.hint(2)`."""


def write_workbook(sources: list[Source], path: Path, title: str, seed: int = 0) -> None:
    """Write the workbook. An existing file, which may hold a student's work, is never replaced."""
    cells = [
        new_markdown_cell(paragraphs(f"# {title}", _GUIDE)),
        new_code_cell("import lsqlab\n\n%load_ext lsqlab"),
    ]
    for number, source in enumerate(sources, 1):
        exercise = source.variant(seed)
        name = source.id if source.path.is_relative_to(LIBRARY) else source.path.as_posix()
        if " " in name:
            raise LsqlabError(f"%%answer cannot name a path with a space in it: {name}")
        heading = f"## {number}. {exercise.title}\n\n*{exercise.byline}*"
        magic = f"%%answer {name}" + f" --seed {seed}" * source.varies
        cells.append(new_markdown_cell(paragraphs(heading, exercise.markdown())))
        cells.append(new_code_cell(f"{magic}\n{exercise.template}\n"))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    text = nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text + "\n")
    except FileExistsError as error:
        raise LsqlabError(
            f"{path} already exists, and may hold work. Choose another name."
        ) from error
