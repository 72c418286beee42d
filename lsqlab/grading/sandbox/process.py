"""The grader's end of a sandbox: start the warden, and hand it jobs."""

import json
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from lsqlab.errors import LsqlabError
from lsqlab.grading.sandbox.view import PYTHON, View

MEMORY = 2 * 2**30
FILE_SIZE = 8 * 2**20
FILES = 64
PATIENCE = 120
"""Seconds to wait for the warden itself, beyond any job's own limit."""

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


class SandboxError(LsqlabError):
    """The sandbox itself failed. This is never the student's fault."""


@dataclass(frozen=True)
class Outcome:
    """What a job wrote, and whether it `ended` or was stopped for its `time` or its `files`."""

    reply: bytes
    ending: str


class Sandbox:
    """Runs a program's ``main()`` once for each request, each time in a new confined process.

    `method` says what hides the machine's files: ``bubblewrap``, ``landlock``, or ``account``,
    where root hands the job to the account "nobody" and relies on the files' modes.
    """

    def __init__(
        self, method: str, program: str, packages: Iterable[str] = (), private: Iterable[Path] = ()
    ) -> None:
        packages = list(packages)
        view = View.of(packages, private)
        settings = {
            "method": method,
            "program": program,
            "confine": _source("confine.py"),
            "packages": packages,
            "homes": view.homes,
            "readable": view.readable() if method == "landlock" else [],
            "listable": view.listable(),
            "memory": MEMORY,
            "file_size": FILE_SIZE,
            "files": FILES,
        }
        command = [str(PYTHON), "-BPSs", "-c", _source("warden.py")]
        if method == "bubblewrap":
            command = [*_bubblewrap(), *view.mounts(), *command]
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, _holding(json.dumps(settings).encode()) as file, _holding(b"") as errors:
            shared = (file.fileno(), theirs.fileno())
            self._warden = subprocess.Popen(
                [*command, *map(str, shared)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=shared,
                cwd="/",
                env=ENVIRONMENT
                | {"TMPDIR": "/scratch" if method == "bubblewrap" else tempfile.gettempdir()},
                start_new_session=True,
            )
            theirs.close()
            if not self._heard(0):
                self.close()
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip().splitlines()
                raise SandboxError(said[-1] if said else "it did not start")

    def run(self, request: bytes, seconds: float) -> Outcome:
        """Give the program `request` as its input, and at most `seconds` by the clock."""
        with _holding(request) as given, _holding(b"") as reply:
            with suppress(ConnectionError):
                streams = [given.fileno(), reply.fileno()]
                socket.send_fds(self._control, [str(seconds).encode()], streams)
            ending = self._heard(seconds)
            if not ending:
                raise SandboxError("the sandbox stopped unexpectedly")
            reply.seek(0)
            return Outcome(reply.read(FILE_SIZE), ending)

    def close(self) -> None:
        """Hang up, which ends the warden."""
        self._control.close()
        try:
            self._warden.wait(5)
        except subprocess.TimeoutExpired:
            self._warden.kill()
            self._warden.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _heard(self, seconds: float) -> str:
        self._control.settimeout(seconds + PATIENCE)
        try:
            return self._control.recv(64).decode()
        except (TimeoutError, ConnectionError):
            return ""


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _holding(content: bytes) -> IO[bytes]:
    """A file in memory, with no name by which another process could open it."""
    from lsqlab.grading.sandbox.confine import memory_file  # It loads only on Linux.

    file = open(memory_file(), "r+b", buffering=0)  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _bubblewrap() -> list[str]:
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxError("it is not installed")
    return [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
