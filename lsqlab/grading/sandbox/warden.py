"""The sandbox's resident process, which forks a confined copy of itself for each job.

It is a fresh interpreter that has imported the allowed packages and nothing of lsqlab, so a job
costs a fork rather than an import of NumPy. A job's request and reply arrive as file descriptors
that only the copy reads: the warden's memory never holds an answer or any student's code.
"""

import contextlib
import json
import os
import random
import resource
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

NOBODY = 65534


class Allowed:
    """Finds the allowed packages in their `homes`. To `import`, their neighbours do not exist."""

    def __init__(self, homes: dict[str, str]) -> None:
        self.homes = homes

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """Where the module is, if it is one of them."""
        return PathFinder.find_spec(name, [self.homes[name]]) if name in self.homes else None


def module(source: str) -> ModuleType:
    """A module made from text, since no file of lsqlab can be seen from here."""
    made = ModuleType("program")
    exec(source, made.__dict__)
    return made


def enter(streams: list[int], settings: dict[str, Any], confine: Callable[[], None]) -> None:
    """In the copy: take up the job's streams and the limits, and give up everything else."""
    for number, stream in enumerate([*streams, os.open(os.devnull, os.O_WRONLY)]):
        os.dup2(stream, number)
    for limit, value in (
        (resource.RLIMIT_AS, settings["memory"]),
        (resource.RLIMIT_FSIZE, settings["file_size"]),
        (resource.RLIMIT_NOFILE, settings["files"]),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))
    if settings["method"] == "account":
        os.chown(".", NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    random.seed(0)  # so that a re-run gives the same marks
    confine()


def ending(child: int, seconds: float, files: int) -> str:
    """Wait for the copy, stopping it at a limit, and say how it ended."""
    deadline = time.monotonic() + seconds
    while True:
        signal.sigtimedwait([signal.SIGCHLD], 0.02)
        if os.waitpid(child, os.WNOHANG)[0]:
            return "ended"
        late = time.monotonic() > deadline
        if late or len(os.listdir()) > files:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            return "time" if late else "files"


def serve(control: socket.socket, settings: dict[str, Any], scratch: str) -> None:
    """Run jobs until the grader hangs up."""
    os.chdir(scratch)
    os.environ["HOME"] = tempfile.tempdir = scratch
    sys.meta_path.append(Allowed(settings["homes"]))
    for package in settings["packages"]:
        import_module(package)
    if "numpy" in sys.modules:
        import_module("numpy.random").seed(0)
    kernel, program = module(settings["confine"]), module(settings["program"])
    calls, ruleset = kernel.call_filter(), None
    if settings["method"] == "landlock":
        ruleset = kernel.file_rules(settings["readable"], settings["listable"], scratch)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    control.sendall(b"ready")
    while True:
        seconds, streams, _, _ = socket.recv_fds(control, 64, 2)
        if not seconds:
            return
        child = os.fork()
        if child == 0:
            try:
                enter(streams, settings, lambda: kernel.confine(calls, ruleset))
                program.main()
                sys.stdout.flush()
            finally:
                os._exit(0)
        for stream in streams:
            os.close(stream)
        how = ending(child, float(seconds), settings["files"])
        for name in os.listdir():
            os.unlink(name)
        control.sendall(how.encode())


def main() -> None:
    """Read the settings from the descriptor named first, and serve on the one named second."""
    with open(int(sys.argv[1]), "rb") as file:
        settings = json.load(file)
    control = socket.socket(fileno=int(sys.argv[2]))
    with (
        tempfile.TemporaryDirectory(prefix="lsqlab-") as scratch,
        contextlib.suppress(ConnectionError),
    ):
        serve(control, settings, scratch)


if __name__ == "__main__":
    main()
