"""``lsqlab grade``: mark a class."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

MOST_REMARKS = 15


def command(
    assignment: Annotated[Path, Argument(help="The assignment file.")],
    submissions: Annotated[
        Path, Argument(help="A folder, or the zip from Canvas, Moodle or Blackboard.")
    ],
    out: Annotated[Path, Option(help="Where to write. Use the same folder for each re-run.")],
    gradebook: Annotated[
        Path | None, Option(help="The platform's gradebook or worksheet, to be filled in.")
    ] = None,
    column: Annotated[
        str | None, Option(help="The gradebook's column, if it is not the assignment's title.")
    ] = None,
    roster: Annotated[
        Path | None, Option(help="The class list, if not the one in the assignment file.")
    ] = None,
    solutions: Annotated[
        bool, Option("--solutions", help="Put the model solutions in the feedback.")
    ] = False,
    sandbox: Annotated[
        bool, Option(help="Without it, students' code can do anything that you can.")
    ] = True,
    jobs: Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")] = None,
) -> None:
    """Mark submissions; write marks, feedback, a class report, a review sheet and uploads."""
    from rich.console import Console
    from rich.progress import track

    from lsqlab.grading.assignment import load_assignment
    from lsqlab.grading.batch import grade

    console = Console(stderr=True)
    summary = grade(
        load_assignment(assignment),
        submissions,
        out,
        gradebook=gradebook,
        column=column,
        roster=roster,
        solutions=solutions,
        sandbox=sandbox,
        jobs=jobs,
        progress=lambda results, count: track(results, "Marking", count, console=console),
    )
    statuses = Counter(result.status for result in summary.results).most_common()
    lines = [f"Students: {len(summary.results)} ({', '.join(f'{n} {s}' for s, n in statuses)})."]
    flagged = [result.student for result in summary.results if result.student.remarks]
    lines += [f"  {s.id}: {' '.join(s.remarks)}" for s in flagged[:MOST_REMARKS]]
    if flagged[MOST_REMARKS:]:
        lines.append(f"  and {len(flagged) - MOST_REMARKS} more, in the report.")
    lines += summary.notices
    names = ("marks.csv", "review.csv", "report.html", "feedback")
    lines += ["Wrote:", *(f"  {path}" for path in (*(out / n for n in names), *summary.uploads))]
    if summary.waiting:
        lines.append(
            f"Rows of review.csv that need a mark: {summary.waiting}. Fill them in and run again."
        )
    for line in lines:  # a file's name must not be able to send commands to the terminal
        shown = re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line)
        print(shown.encode(console.encoding, "replace").decode(console.encoding))
