"""Calls a student's function on some inputs, and reports what came back as plain data.

This file runs in a process of its own, perhaps in a sandbox that cannot see lsqlab, so it imports
nothing from lsqlab. It is never given an expected value.

    request  {"code": ..., "function": ..., "packages": [...], "calls": [[args, kwargs], ...]}
    reply    {"problem": ..., "outcomes": [{"value": ...} or {"raised": [...], "text": ...}, ...]}
"""

import ast
import builtins
import io
import json
import os
import sys
import warnings
from base64 import b64decode, b64encode
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from traceback import walk_tb
from typing import Any

FILENAME = "<answer>"


class Stopped(BaseException):
    """Raised inside the student's code when its time is up."""


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def encode(value: Any) -> Any:
    """The value in a form that JSON can hold. Raises TypeError unless it is plain data."""
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, list | range):
        return [encode(item) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    if hasattr(value, "__array__"):
        array = import_module("numpy").asarray(value)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers are not expected")
        if not array.ndim and array.dtype.kind in "biuf":
            return float(array) if array.dtype.kind == "f" else array.item()
        if array.dtype.kind in "biuf":
            data = b64encode(array.tobytes()).decode()
            return {"array": data, "dtype": array.dtype.str, "shape": array.shape}
        return {"objects": encode(array.tolist())}
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"a {type(value).__name__} is not a number, an array or a collection of them")


def decode(data: Any) -> Any:
    """The inverse of `encode`. It builds only numbers, text, arrays and collections of them."""
    match data:
        case list():
            return [decode(item) for item in data]
        case {"tuple": list(items)}:
            return tuple(map(decode, items))
        case {"dict": list(pairs)}:
            return {decode(key): decode(item) for key, item in pairs}
        case {"objects": items}:
            return import_module("numpy").array(decode(items))
        case {"array": str(text), "dtype": str(dtype), "shape": shape} if dtype[1:2] in "biuf":
            return import_module("numpy").frombuffer(b64decode(text), dtype).reshape(shape).copy()
        case dict():
            raise ValueError("This is not encoded data.")
    return data


def load(code: str, packages: list[str]) -> tuple[dict[str, Any], str]:
    """The names that the code defines, and the first failure among its top-level statements.

    A statement that fails, such as a stray import or a trial call, does not stop the rest.
    """

    def guarded_import(name: str, *arguments: Any, **options: Any) -> Any:
        asked_by_answer = sys._getframe(1).f_code.co_filename == FILENAME
        known = name.partition(".")[0] in {*packages, *sys.stdlib_module_names}
        if asked_by_answer and not known:
            raise ImportError(f"{name} is not allowed here; use {', '.join(packages) or 'Python'}")
        return __import__(name, *arguments, **options)

    def no_input(prompt: str = "") -> str:
        raise EOFError("nobody is there to answer input()")

    own = {"__import__": guarded_import, "input": no_input}
    # The name is not "__main__", so a script's own trial run is passed over.
    scope: dict[str, Any] = {"__name__": "builtins", "__builtins__": {**vars(builtins), **own}}
    if "numpy" in packages:
        scope["np"] = import_module("numpy")
    problem = ""
    for statement in ast.parse(code, FILENAME).body:
        try:
            exec(compile(ast.Module([statement], []), FILENAME, "exec"), scope)
        except (Exception, SystemExit) as error:
            problem = problem or _described(error)
    return scope, problem


def respond(request_text: str) -> str:
    """The reply to a request."""
    request = json.loads(request_text)
    with redirect_stdout(_Discard()), redirect_stderr(_Discard()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        scope, problem = load(request["code"], request["packages"])
        function = scope.get(request["function"])
        calls = request["calls"] if callable(function) else []
        outcomes = [_outcome(function, *decode(call)) for call in calls]
    return json.dumps({"problem": problem, "outcomes": outcomes})


def main() -> None:
    """Answer the request on standard input. Whatever else is printed goes nowhere."""
    request = sys.stdin.buffer.read().decode()
    with os.fdopen(os.dup(1), "w") as reply, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
        reply.write(respond(request))


def _outcome(function: Any, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    try:
        value = function(*arguments, **options)
    except (Exception, SystemExit) as error:
        return {
            "raised": [kind.__name__ for kind in type(error).__mro__],
            "text": _described(error),
        }
    try:
        return {"value": encode(value)}
    except (TypeError, RecursionError) as error:
        return {"raised": [], "text": f"the result cannot be compared: {error}"}


def _described(error: BaseException) -> str:
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    place = f" on line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}{place}: {str(error)[:300]}".removesuffix(": ")


if __name__ == "__main__":
    main()
    os._exit(0)  # Do not wait for any thread or exit handler that the answer left behind.
