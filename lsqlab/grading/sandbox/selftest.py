"""Choose a sandbox by trying it, against a file and a listener made for the purpose."""

import json
import socket
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from lsqlab.grading.sandbox.process import Sandbox, SandboxError

METHODS = ("bubblewrap", "landlock")

PROBES = """
import json, os, socket, sys

def main():
    target = json.load(sys.stdin)
    probes = {
        "use its scratch folder": lambda: open("note", "w").close(),
        "load a library": lambda: __import__("decimal"),
        "read a private file": lambda: open(target["secret"]).close(),
        "write outside its folder": lambda: open(target["secret"] + ".new", "w").close(),
        "change a file's mode": lambda: os.chmod(target["secret"], 0o600),
        "use the network": lambda: socket.socket().connect(("127.0.0.1", target["port"])),
        "start a process": lambda: os.fork() or os._exit(0),
        "signal a process": lambda: os.kill(os.getppid(), 0),
    }
    done = []
    for name, probe in probes.items():
        try:
            probe()
            done.append(name)
        except (OSError, ImportError):
            pass
    print(json.dumps(done))
"""
HARMLESS = ["use its scratch folder", "load a library"]


def self_test(method: str, packages: Iterable[str] = ()) -> None:
    """Raise `SandboxError` unless code can do what is harmless there, and nothing else."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        Sandbox(method, PROBES, packages) as sandbox,
    ):
        secret = Path(folder, "secret")
        secret.touch()
        target = {"secret": str(secret), "port": listener.getsockname()[1]}
        done = json.loads(sandbox.run(json.dumps(target).encode(), 30).reply or "[]")
    if escapes := [probe for probe in done if probe not in HARMLESS]:
        raise SandboxError(f"code was able to {escapes[0]}")
    if done != HARMLESS:
        raise SandboxError("ordinary code does not run in it")


def working_method(packages: Sequence[str] = (), methods: Sequence[str] = METHODS) -> str:
    """The first of `methods` that passes its test here, or an error that says why each failed."""
    if sys.platform != "linux":
        raise SandboxError("the sandbox needs Linux")
    failures = []
    for method in methods:
        try:
            self_test(method, packages)
        except (SandboxError, OSError) as error:
            failures.append(f"{method}: {error}")
        else:
            return method
    raise SandboxError("; ".join(failures))
