"""Shares one answer out among the parts of an exercise, and has each part judged."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lsqlab.algebra.verdict import Status
from lsqlab.exercises.answers import by_label
from lsqlab.exercises.kinds import Derivation, Part
from lsqlab.exercises.kinds.part import LONGEST_ANSWER
from lsqlab.exercises.results import Feedback, Result
from lsqlab.exercises.runner import Runner

MOST_STEPS = 20


def judged_in_parts(
    answer: str | dict[str, str], parts: tuple[Part, ...], runner: Runner | None
) -> Result:
    """Judge every part. Of the ways to share out a text with no labels, the best one counts."""

    @cache
    def judged(index: int, text: str) -> Feedback:
        numbered = parts[index].kind in ("derivation", "code")
        return parts[index].check(text if numbered else text.strip(), runner)

    def judged_after(index: int, text: str, earlier: str) -> Feedback:
        part, found = parts[index], judged(index, text)
        if found.status == Status.INVALID and earlier.strip() and isinstance(part, Derivation):
            return part.knowing(earlier).check(text)
        return found

    def result(texts: list[str]) -> Result:
        earlier = ["\n".join(texts[:i]) for i in range(len(texts))]
        return Result(tuple(map(judged_after, range(len(texts)), texts, earlier)))

    def shared_out(pieces: list[str]) -> list[str]:
        """Give each piece to a part that it answers; the rest fill the free parts in order."""
        texts = [""] * len(parts)
        left = []
        for piece in pieces:
            free = [i for i, part in enumerate(parts) if not texts[i] and part.kind in _TELLING]
            fits = {i: _fit(judged(i, piece)) for i in free}
            home = max(fits, key=fits.__getitem__, default=None)
            if home is None or not any(fits[home]):
                left.append(piece)
            else:
                texts[home] = piece
        return [text or (left.pop(0) if left else "") for text in texts]

    def in_turn(text: str) -> list[str]:
        """Each part takes the fewest steps that answer it, or all that are left if none do."""
        steps, texts = _pieces(text, r"\n(?![\s&]*[=+])"), []
        for index in range(len(parts) - 1):
            counts = range(1, min(len(steps), MOST_STEPS))
            tries = ((n, judged(index, _joined(steps[:n]))) for n in counts)
            count = next((n for n, found in tries if found.status == Status.CORRECT), len(steps))
            texts.append(_joined(steps[:count]))
            steps = steps[count:]
        return [*texts, _joined(steps)]

    def readings(text: str) -> Iterator[list[str]]:
        paragraphs, lines = _pieces(text, r"\n\s*\n"), _pieces(text, r"\n")
        derivations = [part.kind == "derivation" for part in parts]
        if len(paragraphs) == len(parts):
            yield paragraphs
        if len(lines) <= len(parts) and not any(derivations):
            yield lines + [""] * (len(parts) - len(lines))
        yield shared_out(paragraphs if len(paragraphs) <= len(parts) else [text])
        if sum(derivations) > 1:
            yield [text * is_derivation for is_derivation in derivations]
        if any(derivations):
            yield in_turn(text)

    if isinstance(answer, str):
        if not parts[0].label or len(answer) > LONGEST_ANSWER * len(parts):
            return result([answer] * len(parts))
        text = answer
        if not (answer := by_label(text, parts)):
            return _best(map(result, readings(text)))
    return result([answer.get(part.label, "") for part in parts])


# An answer of these kinds shows by itself which part it is for. A letter or a number does not,
# and trying it against every part would reward a guess.
_TELLING = ("derivation", "expression", "example", "code")


def _fit(found: Feedback) -> tuple[Any, ...]:
    """How strongly a verdict suggests that the answer was meant for this part."""
    return found.status == Status.CORRECT, bool(found.advice), found.credit


def _best(results: Iterator[Result]) -> Result:
    def merit(result: Result) -> tuple[Any, ...]:
        statuses = [part.status for part in result.parts]
        right = statuses.count(Status.CORRECT)
        advised = any(part.advice for part in result.parts)
        faults = statuses.count(Status.INVALID), statuses.count(Status.INCORRECT)
        return right, advised, -faults[0], -faults[1], result.marks

    seen = []
    for result in results:
        if result.status == Status.CORRECT:
            return result
        seen.append(result)
    return max(seen, key=merit)


def _joined(pieces: list[str]) -> str:
    """Neighbouring pieces as one, with their lines where they were."""
    text = ""
    for piece in pieces:
        text += piece[text.count("\n") :]
    return text


def _pieces(text: str, separator: str) -> list[str]:
    """The pieces that are not blank, each after blank lines that keep its line numbers."""
    pieces, start = [], 0
    for end in [*(match.end() for match in re.finditer(separator, text)), len(text)]:
        if text[start:end].strip():
            pieces.append("\n" * text.count("\n", 0, start) + text[start:end])
        start = end
    return pieces
