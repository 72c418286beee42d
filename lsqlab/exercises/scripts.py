"""Runs the Python that an exercise's author wrote. A student's code never comes here."""

from contextlib import redirect_stdout
from io import StringIO
from traceback import walk_tb
from typing import Any

from lsqlab.exercises.sections import ExerciseError, Passage


def run_script(script: Passage, scope: dict[str, Any]) -> None:
    """Run a section in `scope`, reporting a failure at its line in the exercise file."""
    try:
        code = compile("\n" * (script.line - 1) + script.text, script.path, "exec")
        with redirect_stdout(StringIO()):
            exec(code, scope)
    except SyntaxError as error:
        raise ExerciseError(script.path, error.lineno or script.line, error.msg) from error
    except Exception as error:
        frames = walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == script.path]
        reason = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise ExerciseError(script.path, (lines or [script.line])[-1], reason) from error
