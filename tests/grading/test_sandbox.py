"""Every probe aims at a file, a listener or a process that the test itself has made."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import lsqlab
from lsqlab.grading.sandbox import (
    METHODS,
    Sandbox,
    SandboxError,
    self_test,
    working_method,
)
from lsqlab.grading.sandbox.view import View

EXECUTE = """
def main():
    import os, socket, sys
    try:
        exec(sys.stdin.read())
    except BaseException as error:
        print("refused" if isinstance(error, OSError) else type(error).__name__)
"""


@pytest.fixture(scope="module", params=METHODS)
def run(request, missing):
    try:
        self_test(request.param)
    except SandboxError as error:
        missing(f"{request.param} does not work here: {error}")
    with Sandbox(request.param, EXECUTE, ["numpy"]) as sandbox:

        def run(code, seconds=20):
            outcome = sandbox.run(code.encode(), seconds)
            return outcome.reply.decode().strip() if outcome.ending == "ended" else outcome.ending

        yield run


def test_numpy_and_the_standard_library_work(run):
    assert run("import numpy, fractions; print(numpy.linalg.solve([[2]], [1]))") == "[0.5]"


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open({path!r}).read())",
        "print(os.listdir(os.path.dirname({path!r})))",
        "open({path!r}, 'a').write('x')",
        "open({path!r} + '.new', 'w')",
        "os.open({path!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate({path!r}, 0)",
        "os.unlink({path!r})",
        "os.rename({path!r}, 'mine')",
        "os.chmod({path!r}, 0)",
        "os.utime({path!r}, (0, 0))",
        "os.symlink({path!r}, 'mine'); print(open('mine').read())",
        "os.link({path!r}, 'mine'); print(open('mine').read())",
    ],
)
def test_files_outside_the_scratch_folder_are_out_of_reach(run, tmp_path, attempt):
    (path := tmp_path / "marks.csv").write_text("secret")
    before = path.stat()
    assert run(attempt.format(path=str(path))) == "refused"
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "secret")
    assert (path.stat().st_mode, path.stat().st_mtime) == (before.st_mode, before.st_mtime)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(run, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        address = listener.getsockname()
        assert run(f"s = socket.socket(type=socket.{kind}); s.connect({address})") == "refused"


def test_only_the_allowed_packages_exist(run):
    assert [run(f"import {name}") for name in ("lsqlab", "scipy")] == ["ModuleNotFoundError"] * 2
    assert run(f"open({lsqlab.__file__!r})") == "refused"


def test_nothing_outlives_the_time_limit(run):
    ignoring = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); signal.pause()"
    assert run(ignoring, seconds=0.1) == "time"
    assert run("os.fork()") == "refused"
    assert run("os.kill(os.getppid(), 0)") == "refused"


def test_memory_and_output_are_limited_for_good(run):
    assert run("bytearray(3 * 2**30)") == "MemoryError"
    assert run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))") == "refused"
    assert run("f = open('big', 'wb'); f.write(bytes(9 * 2**20)); f.close()") == "refused"
    assert run("for i in range(99): open(str(i), 'w').close()\nwhile 1: pass") == "files"


def test_one_job_leaves_nothing_for_the_next(run):
    assert run("import numpy; numpy.pi = 3; open('note', 'w').write('x'); print(1)") == "1"
    assert run("import numpy; print(numpy.pi > 3, os.listdir())") == "True []"


def test_unseeded_random_numbers_repeat(run):
    draw = "import numpy, random; print(numpy.random.rand(), random.random())"
    assert run(draw) == run(draw) != "refused"


def test_a_sandbox_that_hides_nothing_fails_its_self_test():
    with pytest.raises(SandboxError, match="nothing: code was able to read a private file"):
        working_method(methods=["nothing"])


def test_landlock_is_used_where_bubblewrap_is_missing(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert working_method() == "landlock"


def test_private_folders_inside_visible_ones_are_hidden():
    private = Path(os.__file__).resolve().parent / "json"
    view = View.of([], [private])
    assert private in view.hidden
    assert not {private, *private.parents} & set(map(Path, view.readable()))


@pytest.mark.parametrize("method", [*METHODS, "account"])
def test_each_method_works_for_the_user_it_is_meant_for(missing, method):
    """The sandboxes are for an ordinary user. Only root can hand a job to another account."""
    as_root = os.geteuid() == 0
    python = "/usr/bin/python3" if as_root else sys.executable
    if not Path(python).exists():
        missing("there is no Python that an ordinary user can run")
    code = f"from lsqlab.grading.sandbox import self_test; self_test({method!r})"
    nobody = {"user": 65534, "group": 65534, "extra_groups": []}
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        others = shutil.ignore_patterns("algebra", "exercises", "numeric", "site", "__pycache__")
        shutil.copytree(Path(lsqlab.__file__).parent, Path(folder, "lsqlab"), ignore=others)
        user = nobody if as_root and method in METHODS else {}
        done = subprocess.run(
            [python, "-c", code], cwd=folder, env={"PATH": os.defpath}, capture_output=True, **user
        )
    assert (done.returncode == 0) == (as_root or method in METHODS), done.stderr
