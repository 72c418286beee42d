"""Run code answers in the sandbox; or, where there is none, refuse to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from inspect import getsource
from pathlib import Path

from lsqlab.exercises import Part, RunFailed, Runner, child, in_child
from lsqlab.exercises.kinds import Code
from lsqlab.grading.sandbox import METHODS, Sandbox, SandboxError, working_method

NO_SANDBOX = (
    "Code was not run, because there is no sandbox here ({cause}). Mark on Linux with bubblewrap "
    "and libseccomp (WSL2 or a container will do), or on Gradescope; or, if you trust every "
    "submission with your files, use --no-sandbox."
)


@dataclass(frozen=True)
class Isolation:
    """How code is run: a sandbox's `method`, or ``none``; or not at all, with this `refusal`."""

    method: str = ""
    private: tuple[Path, ...] = ()
    refusal: str = ""

    @classmethod
    def tested(
        cls, parts: Sequence[Code], private: Sequence[Path], methods: Sequence[str] = METHODS
    ) -> "Isolation":
        """The best sandbox that works here for these code parts, hiding the `private` paths."""
        if not parts:
            return cls()
        packages = sorted({package for part in parts for package in part.packages})
        try:
            return cls(working_method(packages, methods), tuple(private))
        except SandboxError as error:
            return cls(refusal=NO_SANDBOX.format(cause=error))


class CodeRunner:
    """Keeps a sandbox open for each set of packages, for as long as one process is marking."""

    def __init__(self, isolation: Isolation) -> None:
        self.isolation = isolation
        self._open: dict[tuple[str, ...], Sandbox] = {}

    def for_part(self, part: Part) -> Runner:
        """What `Part.check` should run this part's answers with."""
        if self.isolation.method == "none":
            return in_child
        return partial(self._run, part.packages if isinstance(part, Code) else ())

    def close(self) -> None:
        """End the sandboxes."""
        while self._open:
            self._open.popitem()[1].close()

    def _run(self, packages: tuple[str, ...], request: str, seconds: float) -> str:
        if not self.isolation.method:
            raise SandboxError(self.isolation.refusal)
        if packages not in self._open:
            method, private = self.isolation.method, self.isolation.private
            self._open[packages] = Sandbox(method, getsource(child), packages, private)
        try:
            outcome = self._open[packages].run(request.encode(), seconds)
        except SandboxError:
            self._open.pop(packages).close()  # the next answer gets a new one
            raise
        if outcome.ending == "time":
            raise RunFailed(f"The code was stopped at its time limit of {seconds:g} s.")
        if outcome.ending == "files":
            raise RunFailed("The code was stopped because it wrote too many files.")
        if not outcome.reply:
            raise RunFailed("The code exited, or ran out of memory, before giving a result.")
        return outcome.reply.decode(errors="replace")
