"""``lsqlab assign``: audit an assignment and write what is handed out."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lsqlab.errors import LsqlabError


def command(
    assignment: Annotated[Path | None, Argument(help="The assignment file.")] = None,
    out: Annotated[
        Path | None, Option(help="Where to write.", show_default="release, beside the file")
    ] = None,
    student: Annotated[
        list[str] | None, Option(help="Also write this identifier's own sheet and solutions.")
    ] = None,
    gradescope: Annotated[
        bool, Option("--gradescope", help="Also write an autograder for Gradescope.")
    ] = False,
    example: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write an example, with a class of 30.")
    ] = None,
) -> None:
    """Audit an assignment; write the students' notebook, a printable sheet and the solutions."""
    from rich.console import Console
    from rich.progress import Progress

    from lsqlab.exercises import library
    from lsqlab.grading.assignment import load_assignment
    from lsqlab.grading.directory import Directory
    from lsqlab.grading.example import write_example
    from lsqlab.grading.release import findings, release
    from lsqlab.grading.roster import read_roster

    if example and not assignment:
        write_example(example)
        file = example / "assignment.yml"
        print(f"Wrote an assignment and a generated class in {example}. Next, try:")
        print(f"  lsqlab assign {file}")
        print(f"  lsqlab grade {file} {example / 'submissions'} --out {example / 'marked'}")
        return
    if example or not assignment:
        raise LsqlabError("give either an assignment file or --example FOLDER")
    chosen = load_assignment(assignment)
    if chosen.roster:
        listed = Directory(read_roster(chosen.roster).people)
        if strangers := [each for each in student or () if not listed.by_identifier(each)]:
            raise LsqlabError(f"{chosen.roster} has no student {strangers[0]}")
    found = findings(chosen)
    for finding in found:
        print(finding)
    if any(finding.fault for finding in found):
        print("The audit found faults, so nothing was written.")
        raise Exit(1)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Drawing variants", total=sum(len(q.seeds) for q in chosen.questions))
        paths = release(
            chosen,
            out or chosen.path.parent / "release",
            students=student or (),
            gradescope=gradescope,
            progress=lambda: bar.advance(task),
        )
    print("The audit passed. Hand out only what is in the folder students.")
    print(*(f"  {path}" for path in paths), sep="\n")
    public = {source.path for source in library()}
    if names := [q.name() for q in chosen.questions if q.source.path in public]:
        print(f"From the library, so the book has their solutions: {', '.join(names)}.")
