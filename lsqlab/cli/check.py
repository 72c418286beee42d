"""``lsqlab check``: judge an answer to an exercise."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lsqlab.cli import require_quoted
from lsqlab.errors import LsqlabError

_FILE_ENDINGS = (".txt", ".md", ".tex", ".py")


def command(
    context: typer.Context,
    exercise: Annotated[str, typer.Argument(help="An exercise's id, or the path of its file.")],
    answer: Annotated[
        str | None,
        typer.Argument(help="The answer, a file that holds it, or - for standard input."),
    ] = None,
    part: Annotated[str | None, typer.Option(help="Check only this part.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Which numbers the exercise has.")] = 0,
    hint: Annotated[int | None, typer.Option(help="Show this hint, counting from 1.")] = None,
    solution: Annotated[bool, typer.Option("--solution", help="Show the solution.")] = False,
) -> None:
    """Check an answer to an exercise. With no answer, show the question."""
    from lsqlab.exercises import find
    from lsqlab.exercises.terminal import print_result

    for word in (answer or "", *context.args):
        if word.startswith("--") and word[2:3].isalpha():
            raise LsqlabError(f"There is no option {word}.")
    require_quoted(context, "the answer")
    found = find(exercise).variant(seed)
    if hint is not None:
        print(found.hint(hint, part))
    elif solution:
        print(found.worked if part is None else found.part(part).worked)
    elif (text := _text(answer)) is None:
        print(found if part is None else replace(found, parts=(found.part(part),)))
    else:
        result = found.check(text, part)
        print_result(result)
        raise typer.Exit({"correct": 0, "invalid": 2}.get(result.status, 1))


def _text(answer: str | None) -> str | None:
    """The answer's text; None if there is no answer and nothing is piped in."""
    from lsqlab.exercises.kinds.part import LONGEST_ANSWER

    enough = 30 * LONGEST_ANSWER  # Past the limit, even for an exercise of many parts.
    try:
        if answer is None:
            return None if sys.stdin.isatty() else sys.stdin.read(enough) or None
        if answer == "-":
            return sys.stdin.read(enough)
        if os.path.isfile(answer):
            with Path(answer).open(encoding="utf-8-sig") as file:
                return file.read(enough)
    except UnicodeDecodeError as error:
        raise LsqlabError("The answer is not UTF-8 text. Save it as UTF-8.") from error
    if answer.endswith(_FILE_ENDINGS) and "\n" not in answer:
        raise LsqlabError(f"There is no file {answer}.")
    return answer


# An answer may start with a minus sign.
SETTINGS = {"ignore_unknown_options": True, "allow_extra_args": True}
