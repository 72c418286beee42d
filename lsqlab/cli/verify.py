"""``lsqlab verify``: check the mathematics of lecture notes and solution sheets."""

import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    files: Annotated[list[Path], typer.Argument(help="LaTeX, Markdown or notebook files.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a list for programs.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a skipped claim too.")] = False,
    displays: Annotated[
        bool, typer.Option("--displays", help="Check only the displays, as the book's build does.")
    ] = False,
    notation: Annotated[
        Path | None, typer.Option(help="Declarations that add to or override the default ones.")
    ] = None,
) -> None:
    """Check each equation that a document claims."""
    from lsqlab.documents import read_notation, report, verify_file

    declared = read_notation(notation)
    claims = [claim for file in files for claim in verify_file(file, declared, displays)]
    if as_json:
        print(json.dumps([report.as_json(claim) for claim in claims], indent=2))
    else:
        print(*map(report.as_text, claims), report.summary(claims), sep="\n")
    raise typer.Exit(1 if any(report.fails(claim, strict) for claim in claims) else 0)
