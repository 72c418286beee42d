"""``lsqlab audit``: verify the library, or an instructor's own exercises."""

from typing import Annotated

import typer


def command(
    targets: Annotated[
        list[str] | None,
        typer.Argument(help="Folders, files or ids. With none, the whole library."),
    ] = None,
    variants: Annotated[int, typer.Option(min=1, help="How many variants to try.")] = 50,
) -> None:
    """Check that each exercise accepts its right answers and refuses wrong ones."""
    from lsqlab.exercises.auditing import audit

    exercises = faulty = checks = 0
    for report in audit(targets or [], variants):
        exercises += 1
        checks += report.checks
        faulty += not report.passed
        print(f"{'ok  ' if report.passed else 'FAIL'} {report.id} ({report.checks} checks)")
        for finding in report.findings:
            print(f"     {finding}", flush=True)
    print(f"{exercises - faulty} of {exercises} passed, in {checks} checks.")
    raise typer.Exit(1 if faulty else 0)
