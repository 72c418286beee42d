"""The test cases of a code exercise: recorded from the author's script, and compared.

The script calls the function as any test would. Each call is recorded, and whatever the model
answer does with it, returning a value or raising an error, is what is expected.
"""

import json
import sys
import tokenize
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from typing import Any

import numpy as np

from lsqlab.errors import LsqlabError
from lsqlab.exercises.child import decode, encode
from lsqlab.exercises.scripts import run_script
from lsqlab.exercises.sections import Passage

LARGEST_TESTS = 8 * 2**20
_NUDGE = 1e-11


@dataclass(frozen=True)
class Case:
    """One call, with the `value` expected or the name of the error `raised`."""

    label: str
    call: Any
    value: Any = None
    raised: str = ""
    scale: float = 1.0

    def fault(self, outcome: dict[str, Any], tolerance: float) -> str:
        """What is wrong with an outcome from `child`; empty if nothing is."""
        if self.raised:
            right = self.raised in outcome.get("raised", ())
            return "" if right else f"it should raise {self.raised}"
        if "value" not in outcome:
            return str(outcome["text"])[:400]
        return _difference(decode(outcome["value"]), decode(self.value), tolerance, self.scale)

    def written(self, function: str) -> str:
        """The call as Python, if it is short enough to try by hand."""
        arguments, options = decode(self.call)
        items = [*map(_brief, arguments), *(f"{k}={_brief(v)}" for k, v in options.items())]
        text = f"{function}({', '.join(items)})"
        return text if len(text) <= 200 and "..." not in text else ""


@lru_cache(maxsize=256)
def record(tests: Passage, answer: Passage, function: str) -> str:
    """The cases of a script, in JSON."""
    scope: dict[str, Any] = {"np": np}
    run_script(answer, scope)
    if not callable(model := scope.get(function)):
        raise answer.error(f"The model answer does not define the function '{function}'.")
    cases: list[Case] = []

    def recorder(*arguments: Any, **options: Any) -> Any:
        caller = sys._getframe(1)
        label = _label(tests, caller.f_lineno - tests.line, caller.f_locals)
        call = encode([list(arguments), options])
        try:
            value = _call(model, decode(call))
        except Exception as error:
            # Only an error that the model answer names is meant; any other is a slip in it.
            meant = [c.__name__ for c in type(error).__mro__ if c.__name__ in answer.text]
            if not meant:
                raise
            cases.append(Case(label, call, raised=meant[0]))
            return None
        scale = _size(decode(call)) or 1.0
        expected = _without_noise(decode(encode(value)), _nudged_value(model, call), scale)
        cases.append(Case(label, call, encode(expected), scale=scale))
        return value

    run_script(tests, {"np": np, function: recorder})
    if not cases:
        raise tests.error(f"The tests never call '{function}'.")
    if len(text := json.dumps([vars(case) for case in cases])) > LARGEST_TESTS:
        raise tests.error(f"The inputs and results of the tests pass {LARGEST_TESTS >> 20} MB.")
    return text


@lru_cache(maxsize=256)
def read_cases(text: str) -> tuple[Case, ...]:
    """The cases that `record` wrote."""
    return tuple(Case(**case) for case in json.loads(text))


def sketch(outcome: dict[str, Any]) -> str:
    """An outcome to five figures, so that equivalent wrong programs can be matched."""

    def rough(value: Any) -> Any:
        if (array := _numbers(value)) is not None:
            size = _size(array) or 1.0
            return [f"{size:.4e}", (np.round(array / size, 5) + 0.0).tolist()]
        return list(map(rough, value)) if isinstance(value, list | tuple) else repr(value)

    return repr(rough(decode(outcome["value"])) if "value" in outcome else outcome["raised"][:1])


def _call(function: Any, call: list[Any]) -> Any:
    with np.errstate(all="ignore"):
        return function(*call[0], **call[1])


def _label(tests: Passage, index: int, names: dict[str, Any]) -> str:
    """The comment that ends the statement at this line, with any ``{name}`` filled in."""
    for token in tokenize.generate_tokens(StringIO(tests.text).readline):
        if token.start[0] > index and token.type == tokenize.COMMENT:
            label = token.string.lstrip("# ")
            for name, value in names.items():
                label = (
                    label.replace(f"{{{name}}}", str(value)) if f"{{{name}}}" in label else label
                )
            return label
        if token.start[0] > index and token.type == tokenize.NEWLINE:
            break
    raise LsqlabError("End this line with a comment that names the test, as in '# two points'.")


def _numbers(value: Any) -> Any:
    """The value as an array of floats; None if it is a tuple, ragged, or not numbers."""
    if isinstance(value, tuple | dict):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _size(value: Any) -> float:
    """The largest finite magnitude anywhere in a value."""
    if isinstance(value, dict | list | tuple):
        return max(map(_size, value.values() if isinstance(value, dict) else value), default=0.0)
    array = _numbers(value)
    return 0.0 if array is None else float(np.abs(array[np.isfinite(array)]).max(initial=0))


def _nudged_value(model: Any, call: Any) -> Any:
    """The model's result when its arrays are changed in the eleventh digit."""
    random = np.random.default_rng(0)

    def nudged(value: Any) -> Any:
        if not isinstance(value, np.ndarray | list) or (array := _numbers(value)) is None:
            return value
        return array * (1 + _NUDGE * random.standard_normal(array.shape))

    arguments, options = decode(call)
    try:
        changed = [list(map(nudged, arguments)), {k: nudged(v) for k, v in options.items()}]
        return decode(encode(_call(model, changed)))
    except Exception:  # The inputs were indices, say, or had to be exactly symmetric.
        return None


def _without_noise(value: Any, nudged: Any, scale: float) -> Any:
    """Replace rounding noise, such as the residuals of a perfect fit, by the zero it stands for.

    Being small does not make a value noise. Being changed out of recognition by a nudge does.
    """
    if isinstance(value, tuple) and isinstance(nudged, tuple) and len(value) == len(nudged):
        return tuple(_without_noise(a, b, scale) for a, b in zip(value, nudged, strict=True))
    if isinstance(value, dict) and isinstance(nudged, dict):
        return {key: _without_noise(item, nudged.get(key), scale) for key, item in value.items()}
    a, b = _numbers(value), _numbers(nudged)
    if a is None or b is None or a.shape != b.shape or not np.isfinite([a, b]).all():
        return value
    noise = 0 < _size(a) <= 1e-12 * scale and _size(a) <= _size(a - b) <= 1e-8 * scale
    return np.zeros_like(a) if noise else value


def _difference(got: Any, want: Any, tolerance: float, scale: float) -> str:
    """Numbers may differ by `tolerance` times the largest expected, or if that is 0, input."""
    if got is None and want is not None:
        return "it returned None; is a return missing?"
    if isinstance(want, dict):
        if not isinstance(got, dict) or got.keys() != want.keys():
            return f"it should return a dict with the keys {', '.join(map(repr, want))}"
        faults = [(key, _difference(got[key], want[key], tolerance, scale)) for key in want]
        return next((f"for {key!r}, {fault}" for key, fault in faults if fault), "")
    expected = _numbers(want)
    if expected is None and isinstance(want, tuple | list | np.ndarray):
        if not isinstance(got, tuple | list | np.ndarray) or len(got) != len(want):
            return f"it should return {len(want)} values"
        found = (_difference(a, b, tolerance, scale) for a, b in zip(got, want, strict=True))
        return next((f"in value {i}, {fault}" for i, fault in enumerate(found, 1) if fault), "")
    if expected is None:
        return "" if isinstance(got, type(want)) and got == want else f"it should give {want!r}"
    actual = _numbers(list(got) if isinstance(got, tuple) else got)
    if actual is None:
        return "it should give numbers"
    if actual.squeeze().shape != expected.squeeze().shape:
        return f"the result has shape {actual.shape}, not {expected.shape}"
    actual = actual.reshape(expected.shape)
    whole = np.asarray(want).dtype.kind in "biu"
    slack = min(tolerance * (_size(expected) or scale), 0.25 if whole else np.inf)
    if np.isclose(actual, expected, rtol=0, atol=slack, equal_nan=True).all():
        return ""
    if expected.size <= 6 and _brief(actual) != _brief(expected):
        return f"it gave {_brief(actual)}, not {_brief(expected)}"
    with np.errstate(all="ignore"):
        return f"the result is out by {np.abs(actual - expected).max():.1e}"


def _brief(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    text = np.array2string(value, separator=", ", threshold=40, formatter={"float": "{:g}".format})
    return " ".join(text.split())
