"""Turns what a student gave into a text for each part."""

import inspect
import re
from numbers import Number
from textwrap import dedent
from typing import Any

from lsqlab.errors import LsqlabError
from lsqlab.exercises.kinds import Part

_LABEL = re.compile(
    r"""[ \t\#*]* (?: (?i: part [ ]* \(? ([a-z]) \b \)? ) | \(? ([a-z]) \) | ([a-z]) (?=[.:]) )
    [.:]? \** (?: [ \t]+ | $ )""",
    re.VERBOSE,
)


def as_text(answer: Any) -> str:
    """What a student would have typed for a value, a function or a list of lines."""
    if answer is None or isinstance(answer, str):
        return answer or ""
    if inspect.isfunction(answer):
        try:
            return dedent(inspect.getsource(answer))
        except OSError as error:
            raise LsqlabError("The function's source is not to be had. Give it as text.") from error
    if isinstance(answer, dict):
        return "\n".join(f"{name} = {as_text(value)}" for name, value in answer.items())
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if isinstance(answer, list | tuple):
        if all(isinstance(line, str) for line in answer):
            return "\n".join(answer)
        return f"[{', '.join(as_text(item) for item in answer)}]"
    if isinstance(answer, Number):
        return str(answer)
    raise LsqlabError(f"An answer is text, numbers or a function, not {type(answer).__name__}.")


def labelled(texts: dict[str, str]) -> str:
    """One text for all the parts, which `by_label` takes apart again."""
    if list(texts) == [""]:
        return texts[""]
    gaps = {label: "\n" if "\n" in text else " " for label, text in texts.items()}
    return "\n\n".join(f"({label}){gaps[label]}{text}" for label, text in texts.items())


def by_label(text: str, parts: tuple[Part, ...]) -> dict[str, str]:
    """The text under each label. Other lines are blanked, so each line keeps its number."""
    labels = [part.label for part in parts]
    lines = text.replace("\r\n", "\n").split("\n")
    owners: list[str] = []
    owner = ""
    for i, line in enumerate(lines):
        match = _LABEL.match(line)
        label = (match[1] or match[2] or match[3]).lower() if match else ""
        in_code = owner and parts[labels.index(owner)].kind == "code"
        if match and label in labels and not (in_code and line[0] in " \t"):
            owner, lines[i] = label, line[match.end() :]
        owners.append(owner)
    if not (first := next(filter(None, owners), "")):
        return {}
    # Lines above the first label answer part (a) if it has no label, or else set it up.
    if labels[0] not in owners or parts[labels.index(first)].kind in ("derivation", "code"):
        above = first if labels[0] in owners else labels[0]
        owners = [owner or above for owner in owners]
    return {
        label: "\n".join(line * (owner == label) for line, owner in zip(lines, owners, strict=True))
        for label in labels
        if label in owners
    }
