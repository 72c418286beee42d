"""Gives each link of a chain its outcome: correct, incorrect, a definition or skipped."""

import re
from dataclasses import replace

from lsqlab.algebra.errors import AlgebraError, ShapeError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.definitions import Head
from lsqlab.algebra.tree import Node
from lsqlab.documents import conditions
from lsqlab.documents.chains import Link
from lsqlab.documents.cues import FORMULA
from lsqlab.documents.excuses import (
    SOLVING,
    Place,
    Premises,
    excuse,
    supposition,
    undefinable,
    unreadable,
)
from lsqlab.documents.findings import Claim, Outcome
from lsqlab.documents.names import Names
from lsqlab.documents.statements import Statement
from lsqlab.documents.trials import EQUALS, Trial, name_in, value_of

_UNCHECKABLE = {
    "≈": "An approximation, or a law that holds only in the limit or under a hypothesis.",
    "∈": "Membership of a set is not checked.",
    "→": "A limit or a mapping is not checked.",
    "∝": "A proportionality is not checked.",
}


class Judge:
    """What a document has defined and supposed so far, and the outcome of its next statement."""

    def __init__(self, notation: Notation) -> None:
        self.names, self.premises = Names(notation), Premises()
        self._excuse = ""  # that of the last statement, for one that follows from it by an arrow

    def claims(self, statement: Statement) -> list[Claim]:
        """The outcome of each link."""
        chain = statement.chain
        if conditions.is_range(chain):
            links = [link for link in chain.links if link.sign.text != "∈"]
            return [
                _claim(link, Outcome.SKIPPED, "This gives a range of values.") for link in links
            ]
        goes_on = self._excuse in SOLVING and statement.setting.before.rstrip().endswith(FORMULA)
        follows, self._excuse = self._excuse if chain.arrow or goes_on else "", ""
        claims: list[Claim] = []
        anchor = ""
        for number, link in enumerate(chain.links):
            idle = bool(claims) and claims[-1].status is Outcome.SKIPPED
            place = Place(chain, statement.setting, follows, statement.inline, number == 0, idle)
            if not (statement.inline and link.sign.text in ("∈", "→")):
                claims.append(self._link(link, statement, place, anchor))
            if link.sign.text not in EQUALS:
                anchor = ""
            elif link.left and isinstance(value_of(link.left.text, self.names.notation), Node):
                anchor = link.left.text
        return claims

    def _link(self, link: Link, statement: Statement, place: Place, anchor: str) -> Claim:
        """`anchor` is an earlier side, equal to this link's left, that could be read."""
        if link.sign.text in _UNCHECKABLE:
            return _claim(link, Outcome.SKIPPED, _UNCHECKABLE[link.sign.text])
        if not link.left or not link.right:
            return _claim(link, Outcome.SKIPPED, "One side is missing, or is in words.")
        notation = self.names.notation
        sides = link.left.text, link.sign.text, link.right.text
        trial = Trial(*sides, notation, statement.unequal, self.names.waiting)
        if found := self._new_definition(link, trial, place):
            return found
        if lost := self.names.lost_in(f"{trial.left} {trial.right}"):
            return _claim(link, Outcome.SKIPPED, lost)
        if statement.judging == "none":
            return self._unjudged(link, trial, place)
        left = value_of(trial.left, notation) if isinstance(trial.reading, AlgebraError) else None
        if anchor and isinstance(left, AlgebraError):
            return self._bridged(link, replace(trial, left=anchor), statement, place, left)
        return self._judged(link, trial, statement, place)

    def _new_definition(self, link: Link, trial: Trial, place: Place) -> Claim | None:
        """The outcome, if one side is a name that has no meaning yet."""
        head, body = None, trial.right
        if trial.sign in ("=", ":=", "≡") and place.first:
            head = self.names.new_name(trial.left)
        if not head and trial.sign in ("=:", "≡"):
            head, body = self.names.new_name(trial.right), trial.left
        if not head:
            return None
        setting = place.setting
        if trial.sign == "=" and (setting.passes or (place.inline and _is_number(body))):
            return _claim(link, Outcome.SKIPPED, "This gives a value to an undeclared name.")
        if lost := self.names.lost_in(body):
            return _claim(link, Outcome.SKIPPED, lost)
        return self._definition(link, head, body, place)

    def _definition(self, link: Link, head: Head, body: str, place: Place, note: str = "") -> Claim:
        error = self.names.define(head, body, _place(link))
        if error is None:
            return _claim(link, Outcome.DEFINITION, note)
        itself = Trial(body, "=", body, self.names.notation, waiting=self.names.waiting)
        if isinstance(error, ShapeError) and itself.is_ill_shaped:
            return self._refuted(link, itself, place)
        if note:
            self.names.withdraw(head, _place(link))
        return _claim(link, Outcome.SKIPPED, undefinable(itself) or _reason(error))

    def _redefinition(self, link: Link, trial: Trial, place: Place) -> Claim | None:
        eligible = place.first and trial.sign in ("=", ":=", "≡") and not place.setting.passes
        head = self.names.reused(trial, place.setting) if eligible else None
        if head is None or trial.holds:
            return None
        return self._definition(link, head, trial.right, place, "This replaces an earlier meaning.")

    def _unjudged(self, link: Link, trial: Trial, place: Place) -> Claim:
        """A link that is only read, for what it defines or supposes."""
        if found := self._redefinition(link, trial, place):
            return found
        if trial.sides and supposition(trial, place):
            self.premises.suppose(trial, link.typed, place.setting)
        return _claim(link, Outcome.SKIPPED)

    def _bridged(
        self, link: Link, trial: Trial, statement: Statement, place: Place, error: AlgebraError
    ) -> Claim:
        """Past a side that cannot be used, the chain still says that its neighbours are equal."""
        claim = self._judged(link, trial, statement, place)
        if claim.status is Outcome.INCORRECT:
            return replace(claim, reason=f"Compared with {trial.left}: {claim.reason}")
        reason = f"The left side cannot be used: {_reason(error)}"
        return _claim(link, Outcome.SKIPPED, reason + trial.holds * f" The right is {trial.left}.")

    def _judged(self, link: Link, trial: Trial, statement: Statement, place: Place) -> Claim:
        if trial.holds and not (trial.sign == "≠" and conditions.gives_value(trial)):
            claim = _claim(link, Outcome.CORRECT, trial.verdict.message)
            return replace(claim, proved=trial.verdict.proved, restates=trial.restates)
        if statement.judging == "plain" and trial.fails:
            return self._incorrect(link, trial)
        if found := self._redefinition(link, trial, place):
            return found
        if reason := supposition(trial, place):
            if isinstance(value_of(trial.left, trial.notation), Node):
                self.premises.suppose(trial, link.typed, place.setting)
        elif trial.fails:
            return self._refuted(link, trial, place)
        self._excuse = reason or unreadable(trial, place) or trial.verdict.message
        return _claim(link, Outcome.SKIPPED, self._excuse)

    def _refuted(self, link: Link, trial: Trial, place: Place) -> Claim:
        if reason := excuse(trial, place, self.premises):
            self._excuse = reason
            return _claim(link, Outcome.SKIPPED, reason)
        return self._incorrect(link, trial)

    def _incorrect(self, link: Link, trial: Trial) -> Claim:
        claim = _claim(link, Outcome.INCORRECT, trial.verdict.message + self.names.origins(trial))
        return replace(claim, counterexample=trial.verdict.counterexample)

    def definitions_ahead(self, sentence: list[Statement]) -> dict[int, list[Claim]]:
        """Settle what a sentence defines after "where". The keys are the statements' ids."""
        settled, subjects = {}, set()
        for statement in sentence:
            left, _, right = statement.chain.links[0]
            if left and right and left.text not in subjects:
                subjects.add(left.text)
                if statement.setting.explains and self._can_define(left.text, right.text):
                    settled[id(statement)] = self.claims(statement)
        return settled

    def _can_define(self, left: str, right: str) -> bool:
        head = name_in(left, self.names.notation)
        free = head and (head.name in self.names.own or self.names.new_name(left))
        return bool(free) and isinstance(value_of(right, self.names.notation), Node)


def _claim(link: Link, status: Outcome, reason: str = "") -> Claim:
    source = link.start.source
    return Claim(link.start.line, link.typed, status, reason, file=source.file, cell=source.cell)


def _place(link: Link) -> str:
    return replace(link.start.source, file="").place(link.start.line)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+\d.,/\s]+", text)) or conditions.is_zero(text)


def _reason(error: AlgebraError) -> str:
    """The reader's message, without its advice to a student."""
    return error.fact if isinstance(error, UnknownName) else str(error)
