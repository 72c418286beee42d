"""What the page may ask of Python. It runs in the browser, where there may not even be NumPy."""

import json
from base64 import b64decode
from collections.abc import Callable
from functools import cache
from typing import Any

from lsqlab.algebra import compare
from lsqlab.errors import LsqlabError
from lsqlab.exercises import Exercise, SavedAnswers, feedback_html

Reply = dict[str, Any]


@cache
def _exercise(bundle: str) -> Exercise:
    return Exercise.from_dict(json.loads(bundle))


def preview(bundle: str, text: str) -> Reply:
    """What was understood of an answer, without judging it."""
    return {"html": feedback_html(_exercise(bundle).preview(text))}


def check(bundle: str, text: str) -> Reply:
    """The verdict on an answer."""
    result = _exercise(bundle).check(text)
    return {"status": result.status, "message": result.message, "html": feedback_html(result)}


def draw(name: str, values: dict[str, float]) -> Reply:
    """An interactive figure, at the sliders' values."""
    from lsqlab.site.interactive import frame

    picture, reading = frame(name, values)
    return {"picture": picture, "reading": reading}


def read_answers(content: str) -> Reply:
    """The answers in a saved file, given in base 64, each as the text of one answer box."""
    return {
        "answers": [
            {
                "id": saved.exercise,
                "revision": saved.revision,
                "seed": saved.seed,
                "status": saved.status,
                "text": "\n".join(
                    f"({label})\n{text}" if label else text for label, text in saved.parts.items()
                ),
            }
            for saved in SavedAnswers.from_json(b64decode(content)).answers
        ]
    }


_CALLS: dict[str, Callable[..., Reply]] = {
    call.__name__: call for call in (preview, check, draw, read_answers)
}


def respond(request: str) -> str:
    """Answer ``{"call": NAME, ...}`` in JSON. Unusable input gets ``{"error": MESSAGE}``."""
    arguments = json.loads(request)
    try:
        return json.dumps(_CALLS[arguments.pop("call")](**arguments))
    except LsqlabError as error:
        return json.dumps({"error": str(error)})


def warm_up() -> None:
    """Import all that a verdict needs, so that the build can see what to compile."""
    for answer in ("H H", "log(sigma) H", "(H"):
        compare(answer, "H")
