"""Where a student's code runs. A runner takes a request for `child` and gives back its reply.

Neither runner here is a sandbox: they are for checking one's own code. Marking uses its own.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from inspect import getsource
from time import monotonic
from types import FrameType
from typing import Any

from lsqlab.errors import LsqlabError
from lsqlab.exercises import child

Runner = Callable[[str, float], str]
"""From a request, and a time limit in seconds, to the reply. Raises `RunFailed`."""

LONGEST_REPLY = 32 * 2**20
MOST_MEMORY = 2 * 2**30

_LIMITS = f"""
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, ({MOST_MEMORY}, {MOST_MEMORY}))
    resource.setrlimit(resource.RLIMIT_FSIZE, ({LONGEST_REPLY}, {LONGEST_REPLY}))
"""
_INHERITED = ("PATH", "HOME", "SYSTEMROOT", "APPDATA", "PYTHONPATH", "LD_LIBRARY_PATH")
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class RunFailed(LsqlabError):
    """The code gave no reply. The message says why, and is meant for its author."""


def in_child(request: str, seconds: float) -> str:
    """Run the code in a new Python, in an empty folder, with limits on time, memory and output."""
    # The browser never comes here, and would be slower to start if it loaded these.
    import subprocess
    from tempfile import TemporaryDirectory, TemporaryFile
    from threading import Timer

    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        TemporaryFile() as inputs,
        TemporaryFile() as reply,
    ):
        inputs.write(request.encode())
        inputs.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-c", _LIMITS + getsource(child)],
            stdin=inputs,
            stdout=reply,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env={**inherited, **_ONE_THREAD, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        alarm = Timer(seconds, process.kill)
        alarm.start()
        started = monotonic()
        try:
            process.wait()
        finally:
            alarm.cancel()
            _end(process)
        if process.returncode and monotonic() - started >= seconds * 0.99:
            raise _too_slow(seconds)
        reply.seek(0)
        text = reply.read(LONGEST_REPLY)
    if len(text) == LONGEST_REPLY:
        raise RunFailed("Your function returned far too much data.")
    if not text:
        raise RunFailed("Your code ended Python before it gave an answer.")
    return text.decode(errors="replace")


def in_process(request: str, seconds: float) -> str:
    """Run the code in this Python: for the browser, which has no processes, and trusted code."""
    deadline = monotonic() + seconds

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != child.FILENAME:
            return None
        if monotonic() > deadline:
            raise child.Stopped
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        return child.respond(request)
    except child.Stopped:
        raise _too_slow(seconds) from None
    finally:
        sys.settrace(previous)


def default_runner() -> Runner:
    """A process of its own, wherever there are processes."""
    return in_process if sys.platform == "emscripten" else in_child


def _end(process: Any) -> None:
    """End the process, and any that it started."""
    from signal import Signals

    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, Signals.SIGKILL)
    process.kill()
    process.wait()


def _too_slow(seconds: float) -> RunFailed:
    return RunFailed(f"Your code ran for more than {seconds:g} s. Is there an endless loop?")
