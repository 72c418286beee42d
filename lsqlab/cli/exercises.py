"""``lsqlab exercises``: list and filter the exercises, or write them as a workbook."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lsqlab.errors import LsqlabError

if TYPE_CHECKING:
    from lsqlab.exercises import Source


def command(
    folder: Annotated[
        Path | None, typer.Argument(help="Your own folder of exercises, in place of the library.")
    ] = None,
    chapter: Annotated[int | None, typer.Option(help="Only this chapter.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only those with a part of this kind.")] = None,
    difficulty: Annotated[str | None, typer.Option(help="Only this difficulty.")] = None,
    search: Annotated[str, typer.Option(help="Words of the id, title, tags or question.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    workbook: Annotated[
        Path | None, typer.Option(help="Write them to this notebook, without solutions.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Which numbers the workbook has.")] = 0,
) -> None:
    """List the exercises, or write a workbook of them."""
    from lsqlab.exercises import DIFFICULTIES, KINDS, library, load_folder
    from lsqlab.exercises.sections import unknown

    for name, value, known in (("kind", kind, KINDS), ("difficulty", difficulty, DIFFICULTIES)):
        if value is not None and value.lower() not in known:
            raise LsqlabError(unknown(name, value, known))
    chosen = [
        source
        for source in (library() if folder is None else load_folder(folder))
        if chapter in (None, source.chapter)
        and (kind is None or kind.lower() in source.kinds)
        and (difficulty is None or difficulty.lower() == source.difficulty)
        and _mentions(source, search)
    ]
    if workbook is not None:
        from lsqlab.exercises.workbook import write_workbook

        if not chosen:
            raise LsqlabError("No exercise matches, so there is no workbook to write.")
        title = "Least squares: exercises" + f" of chapter {chapter}" * (chapter is not None)
        write_workbook(chosen, workbook, title, seed)
        print(f"Wrote {workbook}, with {_count(chosen)}.")
    elif as_json:
        print(json.dumps(list(map(_summary, chosen)), indent=1))
    else:
        _print_table(chosen)


def _mentions(source: "Source", words: str) -> bool:
    statements = [block.statement.text for block in (source.head, *source.blocks)]
    text = " ".join([source.id, source.title, *source.tags, *statements]).casefold()
    return all(word in text for word in words.casefold().split())


def _summary(source: "Source") -> dict[str, Any]:
    names = ("id", "title", "chapter", "difficulty", "kinds", "tags", "varies", "revision")
    kind = source.kinds[0] if len(set(source.kinds)) == 1 else "mixed"
    summary = {name: getattr(source, name) for name in names}
    return {**summary, "kind": kind, "marks": float(source.marks)}


def _count(sources: list["Source"]) -> str:
    return f"{len(sources)} exercise{'s' * (len(sources) != 1)}"


def _print_table(sources: list["Source"]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # An id is there to be copied, so it is never cut short.
    ids = Column("id", min_width=max((len(source.id) for source in sources), default=0))
    others = [Column(name, overflow="fold") for name in ("kind", "difficulty", "title")]
    table = Table("ch", ids, *others, box=None, pad_edge=False)
    for source in sources:
        kinds = ", ".join(dict.fromkeys(source.kinds))
        row = (str(source.chapter or ""), source.id, kinds, source.difficulty, source.title)
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table, _count(sources), sep="\n")
