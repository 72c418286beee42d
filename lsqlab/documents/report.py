"""The claims of some documents, written out for a person or for a program."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lsqlab.documents.findings import Claim, Outcome


def as_text(claim: Claim) -> str:
    """The claim's place, status and text, with the reason on the lines below."""
    cell = f"cell {claim.cell}:" if claim.cell else ""
    status = f"marked {claim.mark}" if claim.mark else claim.status
    if claim.status is Outcome.CORRECT:
        status += ", proved" if claim.proved else " at instances"
    lines = [f"{claim.file}:{cell}{claim.line}: {status}: {claim.text}"]
    if claim.status in (Outcome.INCORRECT, Outcome.SKIPPED):
        lines += filter(None, [claim.reason, str(claim.counterexample or "")])
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n    ".join(lines))


def as_json(claim: Claim) -> dict[str, Any]:
    """The claim as plain data."""
    return {
        "file": claim.file,
        "cell": claim.cell,
        "line": claim.line,
        "text": claim.text,
        "status": claim.status.value,
        "proved": claim.proved,
        "reason": claim.reason,
        "counterexample": str(claim.counterexample) if claim.counterexample else None,
        "mark": claim.mark or None,
    }


def summary(claims: Sequence[Claim]) -> str:
    """How many claims had each outcome. Skipped ones are never counted with the correct."""
    if not claims:
        return "No claims were found, so nothing was checked."
    counts = Counter("marked" if claim.mark else claim.status for claim in claims)
    proved = sum(claim.proved for claim in claims)
    figures = [
        f"{counts[Outcome.CORRECT]} correct ({proved} proved)",
        f"{counts[Outcome.INCORRECT]} incorrect",
        _counted(counts[Outcome.DEFINITION], "definition"),
        f"{counts[Outcome.SKIPPED]} skipped",
        *([f"{counts['marked']} marked"] if counts["marked"] else []),
    ]
    return f"{_counted(len(claims), 'claim')}: {', '.join(figures)}."


def fails(claim: Claim, strict: bool) -> bool:
    """Whether the claim is wrong or, if `strict`, skipped without a marker to say why."""
    unexplained = claim.status is Outcome.SKIPPED and not claim.mark
    return claim.status is Outcome.INCORRECT or (strict and unexplained)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
