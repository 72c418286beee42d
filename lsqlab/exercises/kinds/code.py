"""A function to write, tested against the model answer. NumPy loads only when one is judged."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent
from typing import Self

from lsqlab.algebra.verdict import Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, positive
from lsqlab.exercises.kinds.part import WAS_READ, Part, unreadable
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import RunFailed, Runner, default_runner

# With these, a forbidden name could be put together where it cannot be seen.
_INDIRECT = ("getattr", "eval", "exec", "vars", "__dict__", "__getattribute__", "attrgetter")


@dataclass(frozen=True, kw_only=True)
class Code(Part):
    """`cases` is the JSON that `cases.record` wrote. The runner sees only its inputs."""

    kind = "code"
    SETTINGS = ("function", "packages", "forbid", "tolerance", "seconds")
    SECTIONS = ("tests",)
    PUBLIC = ("function", "packages", "forbid", "seconds")

    function: str = ""
    packages: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    tolerance: float = 0.0
    seconds: float = 0.0
    cases: str = ""

    @classmethod
    def build(cls, draft: Draft) -> Self:
        from lsqlab.exercises.cases import record

        block, answer = draft.block, draft.answer
        function = block.setting("function").text
        cases = record(block.one("tests", needed=True).raw(), answer, function)
        packages = tuple(name for name in block.names("packages", "numpy") if name != "none")
        forbid = block.names("forbid")
        definitions = [n for n in ast.parse(answer.text).body if isinstance(n, ast.FunctionDef)]
        if not (found := [node for node in definitions if node.name == function]):
            raise answer.error(f"The model answer needs a line 'def {function}(...):'.")
        signature = f"{function}({ast.unparse(found[-1].args)})"
        sentences = [
            f"Write the function `{signature}` in Python.",
            f"You may import {code_list(packages) or 'only the standard library'}.",
            f"Do not use {code_list(forbid)}." if forbid else "",
        ]
        imports = "import numpy as np\n\n" if "numpy" in packages else ""
        return cls._from(
            draft,
            answer.text,
            [text.text for text in draft.wrong],
            function=function,
            packages=packages,
            forbid=forbid,
            tolerance=float(positive(block.setting("tolerance", "1e-8"), 1)),
            seconds=float(positive(block.setting("seconds", "5"), 600)),
            cases=cases,
            template=f"{imports}def {signature}:\n    ...",
            instruction=" ".join(filter(None, sentences)),
            model=f"```python\n{answer.text}\n```",
        )

    def _read(self, text: str) -> Feedback:
        try:
            return self._objection(_program(text)) or Feedback(Status.INCOMPLETE, WAS_READ)
        except LsqlabError as error:
            return unreadable(error)

    def _objection(self, code: str) -> Feedback | None:
        """What can be seen to be amiss without running anything."""
        nodes = list(ast.walk(ast.parse(code)))
        if self.function not in {*_bound(nodes), *_imported(nodes)}:
            return unreadable(f"Your code does not define the function {self.function}.")
        banned = {*self.forbid, *_INDIRECT} if self.forbid else set()
        if used := sorted(banned.intersection(_borrowed(nodes))):
            message = f"This exercise is to be done without {', '.join(used)}."
            return Feedback(Status.INCOMPLETE, message, group=message)
        return None

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        from lsqlab.exercises.cases import read_cases

        try:
            code = _program(text)
        except LsqlabError as error:
            return unreadable(error)
        if objection := self._objection(code):
            return objection
        calls = [case.call for case in read_cases(self.cases)]
        request = {"code": code, "function": self.function, "packages": self.packages}
        try:
            reply = (runner or default_runner())(
                json.dumps(request | {"calls": calls}), self.seconds
            )
        except RunFailed as error:
            return Feedback(Status.INCORRECT, str(error), group=str(error))
        try:
            return self._marked(reply)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            # The student's code can write any reply at all.
            return Feedback(Status.INCORRECT, "Your code's results could not be read.")

    def _marked(self, reply_text: str) -> Feedback:
        from lsqlab.exercises.cases import read_cases, sketch

        reply, cases = json.loads(reply_text), read_cases(self.cases)
        problem = f"While loading your code: {reply['problem']!s:.400}" if reply["problem"] else ""
        if not reply["outcomes"]:
            message = f"Your code did not make a function {self.function}. {problem}"
            return Feedback(Status.INCORRECT, message.strip())
        pairs = list(zip(cases, reply["outcomes"], strict=True))
        faults = [case.fault(outcome, self.tolerance) for case, outcome in pairs]
        failed = [(*pair, fault) for pair, fault in zip(pairs, faults, strict=True) if fault]
        if not failed:
            return Feedback(Status.CORRECT, f"All {len(cases)} tests pass.", group="right")
        details = [f"Test '{case.label}': {fault}" for case, _, fault in failed[:3]]
        if call := failed[0][0].written(self.function):
            details.insert(1, f"The call was {call}")
        return Feedback(
            Status.INCORRECT,
            f"Your function passes {len(cases) - len(failed)} of {len(cases)} tests.",
            details=tuple(filter(None, [*details, problem])),
            group="".join(f"{case.label}{sketch(outcome)}" for case, outcome, _ in failed),
            symptoms="" if all(faults) else "".join("x" if fault else "." for fault in faults),
        )


def _program(text: str) -> str:
    """The answer as Python, without the notebook's ``%`` and ``!`` lines."""
    lines = dedent(text).split("\n")
    for _ in range(50):
        try:
            ast.parse(code := "\n".join(lines))
        except SyntaxError as error:
            index = min((error.lineno or 1), len(lines)) - 1
            if not (magic := re.match(r"(\s*)[%!]", lines[index])):
                raise LsqlabError(f"Line {index + 1} is not valid Python: {error.msg}.") from error
            lines[index] = f"{magic[1]}pass"
        except (ValueError, RecursionError, MemoryError) as error:
            raise LsqlabError("Python cannot read this code.") from error
        else:
            return code
    raise LsqlabError("There are too many lines that start with % or !.")


def _bound(nodes: list[ast.AST]) -> Iterator[str]:
    """The names that the code gives its own meaning."""
    for node in nodes:
        match node:
            case ast.FunctionDef(name=name) | ast.arg(arg=name) | ast.alias(asname=str(name)):
                yield name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name


def _imported(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                yield from name.split(".")


def _borrowed(nodes: list[ast.AST]) -> set[str]:
    """The names that the code takes from elsewhere."""
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - set(_bound(nodes))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return {*names, *attributes, *_imported(nodes)}
