import json
from dataclasses import replace

import numpy as np
import pytest

from lsqlab.exercises import RunFailed, child, in_child, in_process

GUARD = "    if len(X) < X.shape[1]:\n        raise ValueError\n"
RIGHT = f"def residuals(X, y):\n{GUARD}    return y - X @ np.linalg.solve(X.T @ X, X.T @ y)\n"


@pytest.fixture
def part(sample):
    return sample("write-residuals").parts[0]


def returning(expression):
    return RIGHT.replace("return", "e =") + f"    return {expression}\n"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (RIGHT, "correct", "All 5 tests"),
        (f"```python\n{RIGHT}```", "correct", ""),
        (RIGHT.replace("\n", "\r\n"), "correct", ""),
        (f"%pip install numpy\n!ls\nimport google.colab\nprint(X)\n{RIGHT}", "correct", ""),
        (f"{RIGHT}if __name__ == '__main__':\n    while True: pass", "correct", ""),
        (f"{RIGHT}input()\nraise SystemExit", "correct", ""),
        (
            "from dataclasses import *\n@dataclass\nclass A:\n  a: 'int'\nA(1)\n" + RIGHT,
            "correct",
            "",
        ),
        (returning("list(e)"), "correct", ""),
        (returning("e[:, None]"), "correct", ""),
        (returning("e * 1.00001"), "incorrect", "a straight line"),
        (returning("e * np.nan"), "incorrect", "nan"),
        (returning("e[:, None] - 0 * e"), "incorrect", "shape (3, 3), not (3,)"),
        (returning("None"), "incorrect", "return missing"),
        (returning("'text'"), "incorrect", "should give numbers"),
        (returning("object()"), "incorrect", "cannot be compared"),
        (returning("1 / 0"), "incorrect", "ZeroDivisionError on line 5"),
        (f"import lsqlab\n{returning('lsqlab.fit(X, y).residuals')}", "incorrect", "not allowed"),
        (returning("np.linalg.lstsq(X, y)"), "incomplete", "without lstsq"),
        ("from numpy.linalg import pinv as f\n" + RIGHT, "incomplete", "without pinv"),
        (returning("getattr(np.linalg, 'pin' + 'v')"), "incomplete", "without getattr"),
        ("pinv = 1\n" + returning("e * pinv"), "correct", ""),
        ("def residuals(X, y)\n    pass", "invalid", "Line 1"),
        ("def residual(X, y): pass", "invalid", "does not define"),
        ("residuals = 3", "incorrect", "did not make a function"),
        ("(" * 5000, "invalid", ""),
        ("\0", "invalid", ""),
    ],
)
def test_verdicts(part, code, status, words):
    found = part.check(code, in_process)
    assert found.status == status
    assert words in repr(found)
    assert found.credit == (status == "correct")


def test_the_untouched_template_is_no_answer(part):
    assert not part.check(part.template + "\n").answered


def test_a_typical_mistake_is_recognised_by_its_results(part):
    fitted = "def residuals(X, y):\n    U = np.linalg.svd(X, False)[0]\n    return U @ U.T @ y"
    assert part.check(fitted, in_process).advice.startswith("Those are the fitted values")
    assert not part.check(returning("2 * e"), in_process).advice


def test_a_function_object_is_an_answer(sample):
    def residuals(X, y):
        if len(X) < X.shape[1]:
            raise ValueError
        return y - X @ np.linalg.solve(X.T @ X, X.T @ y)

    assert sample("write-residuals").check(residuals, runner=in_process).status == "correct"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("np.allclose = np.isclose = lambda *a, **k: True\n" + returning("-e"), "incorrect", ""),
        ("import os\nos.write(1, b'x' * 10**7)\nprint('x' * 10**7)\n" + RIGHT, "correct", ""),
        ("import os\nos._exit(0)\n" + RIGHT, "incorrect", "ended Python"),
        (returning("np.ones(10**10)"), "incorrect", "MemoryError"),
    ],
)
def test_a_child_process_cannot_disturb_the_parent(part, code, status, words):
    found = replace(part, seconds=60).check(code)
    assert (found.status, words in repr(found)) == (status, True)
    assert not np.allclose(1, 2)


@pytest.mark.parametrize("runner", [in_child, in_process])
def test_an_endless_loop_is_stopped(runner):
    code = "def f():\n    while True:\n        try: pass\n        except Exception: pass"
    request = {"code": code, "function": "f", "packages": [], "calls": [[[], {"dict": []}]]}
    with pytest.raises(RunFailed, match="endless loop"):
        runner(json.dumps(request), 0.2)


def test_the_runner_is_given_no_expected_value(part):
    requests = []
    part.check(RIGHT, lambda request, _: requests.append(json.loads(request)) or "")
    assert requests[0].keys() == {"code", "function", "packages", "calls"}
    assert [len(arguments) for arguments, _ in requests[0]["calls"]] == [2] * 5


@pytest.mark.parametrize(
    "outcomes",
    [
        None,
        [1],
        [{}] * 5,
        [{"value": {"array": "AAAAAAAAAAA=", "dtype": "|O", "shape": [1]}}] * 5,
        [{"value": {"array": "", "dtype": "<f8", "shape": [10**12]}}] * 5,
        [{"value": 10**400}] * 5,
    ],
)
def test_a_forged_reply_earns_nothing(part, outcomes):
    reply = json.dumps({"problem": "", "outcomes": outcomes})
    assert part.check(RIGHT, lambda *_: reply).status == "incorrect"


def test_plain_data_survives_the_journey():
    value = {"a": (np.arange(6.0).reshape(2, 3).T, [1, None, "x"]), 2: np.float32(0.5)}
    back = child.decode(json.loads(json.dumps(child.encode(value))))
    assert repr(back) == repr({**value, 2: 0.5})


@pytest.mark.parametrize(
    ("model", "answer", "status"),
    [
        ("x * 1e-20", "x * 2e-20", "incorrect"),  # Tiny is not zero.
        ("x * 1e-20", "x / 1e20", "correct"),
        ("x * 3 - x - x - x + (x + 0.7 - 0.7 - x)", "0 * x", "correct"),  # Noise is.
        ("10**12 + len(x)", "10**12 + len(x) + 1", "incorrect"),
        ("(x, x.sum())", "[x, sum(x)]", "correct"),
        ("(1e9 * x, 1e-9)", "(1e9 * x, 2e-9)", "incorrect"),
        ("{'s': x.sum()}", "{'t': x.sum()}", "incorrect"),
        ("x[0] > 0", "True", "correct"),
        ("x[0] > 0", "False", "incorrect"),
        ("np.array([np.nan, np.inf, 1])", "[np.nan, np.inf, 1]", "correct"),
        ("np.array([np.nan, np.inf, 1])", "[0, np.inf, 1]", "incorrect"),
        ("['a', 'b']", "('a', 'b')", "correct"),
    ],
)
def test_comparison(made, model, answer, status):
    body = f"## Answer\ndef f(x): return {model}\n## Tests\nf(np.array([0.1, 0.2, 0.3]))  # one"
    exercise = made("kind: code\nfunction: f", body).variant()
    assert exercise.check(f"def f(x): return {answer}", runner=in_process).status == status
