import pytest

from lsqlab.grading.helpers import with_helpers


@pytest.mark.parametrize(
    ("body", "before", "after", "expected"),
    [
        ("g(x)", ["def g(x): return h(x)", "def h(x): return x + 1"], [], 3),
        ("g(x)", [], ["def g(x):\n    return -x"], -2),
        ("g(x)", ["def g(x): return 0", "def g(x): return 1"], ["def g(x): return 2"], 1),
        ("k * x", ["k = 1", "k = 2\nk += 1", "while True: pass"], [], 6),
        ("k * x", ["%%time\nk = 5\n!ls", "k = = 3"], [], 10),
        ("m.floor(x)", ["import math as m, absent", "n = p = 2\nm = n*p"], [], 2),
        ("floor(x)", ["from math import *"], [], 2),
        ("sum([x])", ["sum = 0"], [], 2),
        ("x", ["x = 1 / 0"], [], 2),
        ("g(x)", ["import functools\n@functools.cache\ndef g(x): return 7"], [], 7),
        ("m.floor(x)", ["try:\n    import math as m\nexcept ImportError:\n    pass"], [], 2),
    ],
)
def test_a_function_gets_what_it_needs_and_no_more(body, before, after, expected):
    scope = {}
    exec(with_helpers(f"def f(x):\n    return {body}", "f", before, after), scope)
    assert scope["f"](2) == expected


def test_np_is_never_taken_from_an_assignment():
    assert with_helpers("f = np.sum", "f", ["np = n*p"], []) == "f = np.sum"
