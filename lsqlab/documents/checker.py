"""Takes the pieces of a document in order, acting on its markers and judging its formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lsqlab.algebra.errors import NotationError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import DEFAULT
from lsqlab.documents.assumptions import announced
from lsqlab.documents.chains import Chain, chains
from lsqlab.documents.cues import FORMULA, Setting, settings
from lsqlab.documents.findings import Claim, Outcome
from lsqlab.documents.layout import Part
from lsqlab.documents.outcomes import Judge
from lsqlab.documents.pieces import Formula, Heading, Marker, Piece, Prose
from lsqlab.documents.sources import DocumentError, Kind, text_of
from lsqlab.documents.statements import statements, unequal_indices

MOST_IN_A_FORMULA = 10_000
_MEANINGS = {
    "given": "An assumption, or an equation to be solved.",
    "simulated": "Left to the simulation that follows.",
}


class Entry(NamedTuple):
    """A formula in its setting, with the `mark` that its author gave it, and their `reason`."""

    formula: Formula
    setting: Setting
    mark: str = ""
    reason: str = ""


Checked = tuple[Formula, list[Claim]]


class Checker:
    """Checks the formulas of one document, remembering the names that they define."""

    def __init__(self, notation: Notation = DEFAULT) -> None:
        self._start = notation
        self._reset()

    def _reset(self) -> None:
        """Go back to the notation of the start."""
        self._judge = Judge(self._start)
        self._carried: Part | None = None

    def check(self, pieces: Sequence[Piece], displays_only: bool = False) -> Iterator[Checked]:
        """Each formula, with its claims.

        With `displays_only`, every display must have a claim, and other formulas are read only
        for what they define and suppose.
        """
        for step in _steps(pieces):
            if isinstance(step, Marker):
                self._notation(step)
            elif isinstance(step, Heading):
                self._judge.names.next_section()
                self._judge.premises.hypotheses.clear()
                self._carried = None
            else:
                yield from self._sentence(step, displays_only)

    def _notation(self, marker: Marker) -> None:
        if marker.text.strip().lower() == "reset":
            return self._reset()
        try:
            return self._judge.names.declare(marker.text)
        except NotationError as error:
            place = marker.source.place(marker.line + error.line - 1)
            raise DocumentError(f"{place}: {error}") from error

    def _sentence(self, entries: list[Entry], displays_only: bool) -> Iterator[Checked]:
        """The formulas of one sentence. What it defines after "where" is defined first."""
        unequal = unequal_indices(" ".join(text_of(entry.formula.tokens) for entry in entries))
        work, faults = [], {}
        for number, (formula, setting, mark, _) in enumerate(entries):
            inline = not formula.displayed
            try:
                found = self._chains(formula, setting)
            except DocumentError as error:
                found, faults[number] = [], str(error)
            mark = "unchecked" if displays_only and inline else mark
            work.append(statements(found, setting, inline, mark, unequal))
        ahead = self._judge.definitions_ahead([each for made in work for each in made])
        for number, (entry, made) in enumerate(zip(entries, work, strict=True)):
            self._notice(entry, bool(made))
            names = self._judge.names
            self._judge.names = names.copy() if entry.mark == "false" else names
            claims = [c for s in made for c in ahead.get(id(s)) or self._judge.claims(s)]
            claims.sort(key=lambda claim: claim.line)
            self._judge.names = names
            if number in faults or (not claims and (entry.mark or displays_only)):
                reason = faults.get(number, "No equation or inequality was found here.")
                claims = [_whole(entry.formula, reason)]
            if entry.formula.displayed or not displays_only:
                yield entry.formula, _marked(claims, entry.mark, entry.reason)

    def _chains(self, formula: Formula, setting: Setting) -> list[Chain]:
        if len(formula.tokens) > MOST_IN_A_FORMULA:
            raise DocumentError(f"This is past the limit of {MOST_IN_A_FORMULA:,} symbols.")
        for token in formula.tokens:
            if token.kind is Kind.FAULT:
                raise DocumentError(f"{token.text[0].upper()}{token.text[1:]}.")
        adjacent = formula.displayed and setting.before.rstrip()[-1:] in ("", FORMULA)
        found = chains(formula.tokens, self._carried if adjacent else None)
        self._carried = found[0].last if found and formula.displayed else None
        return found

    def _notice(self, entry: Entry, has_claims: bool) -> None:
        """Take note of what a formula shows of the author's own conventions."""
        text, opener = text_of(entry.formula.tokens), entry.formula.opener
        self._judge.premises.signed.update(announced(text))
        if not has_claims and len(text) < 60:
            place = replace(opener.source, file="").place(opener.line)
            self._judge.names.mention(text, entry.setting, place)


def _steps(pieces: Sequence[Piece]) -> Iterator[Marker | Heading | list[Entry]]:
    """The notation markers, the headings, and the formulas of each sentence together."""
    places = settings(pieces)
    sentence: list[Entry] = []
    mark = reason = ""
    for piece in pieces:
        if isinstance(piece, Formula):
            entry = Entry(piece, next(places), mark, reason)
            if FORMULA not in entry.setting.before:
                yield sentence
                sentence = []
            sentence.append(entry)
            mark = reason = ""
        elif isinstance(piece, Prose):
            mark, reason = ("", "") if piece.text.strip() else (mark, reason)
        elif isinstance(piece, Marker) and piece.name != "notation":
            mark, reason = piece.name, " ".join(piece.text.split())
        else:
            yield from (sentence, piece)
            sentence = []
    yield sentence


def _whole(formula: Formula, reason: str) -> Claim:
    """A formula that has no links, as one skipped claim."""
    source, text = formula.opener.source, " ".join(formula.latex.split())
    return Claim(
        formula.opener.line, text, Outcome.SKIPPED, reason, file=source.file, cell=source.cell
    )


def _marked(claims: list[Claim], mark: str, reason: str) -> list[Claim]:
    """The claims of a formula, as its marker would have them reported."""
    if mark == "false":
        return _falsehood(claims)
    if mark == "unchecked" and not reason:
        reason, mark = "The marker must give a reason: unchecked: REASON.", ""
    elif not mark:
        return claims
    reason = reason or _MEANINGS[mark]
    return [
        claim
        if claim.counterexample
        else replace(claim, status=Outcome.SKIPPED, reason=reason, proved=False, mark=mark)
        for claim in claims
    ]


def _falsehood(claims: list[Claim]) -> list[Claim]:
    """A display that is marked false must have a claim that is refuted."""
    if not any(claim.status is Outcome.INCORRECT for claim in claims):
        last = claims[-1]
        reason = f"This is marked false, but nothing in it was refuted. {last.reason}".strip()
        return [*claims[:-1], replace(last, status=Outcome.INCORRECT, reason=reason, proved=False)]
    return [
        replace(claim, status=Outcome.SKIPPED, mark="false")
        if claim.status in (Outcome.INCORRECT, Outcome.SKIPPED)
        else claim
        for claim in claims
    ]
