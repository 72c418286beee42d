"""Why a claim that is false under the notation may yet be no slip.

Each excuse leads to a claim being skipped, with the excuse as the reason. None leads to a pass.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lsqlab.algebra.errors import UnknownName
from lsqlab.documents import conditions
from lsqlab.documents.assumptions import (
    ASSUMPTIONS,
    ESTIMATORS,
    INTERCEPT,
    SUPPLYING,
    Assumption,
    conventions,
    variants,
)
from lsqlab.documents.chains import Chain
from lsqlab.documents.cues import Setting
from lsqlab.documents.trials import EQUALS, Trial

TO_BE_SOLVED = "This is an equation to be solved, and β̂ solves it."
STATIONARY = "This sets a derivative to zero: it is an equation to be solved."
CONSEQUENCE = "This follows from an equation that is not claimed in general."
SOLVING = (TO_BE_SOLVED, STATIONARY, CONSEQUENCE)
MOST_HYPOTHESES = 6


class Hypothesis(NamedTuple):
    """Something that the document supposes, as notation `lines` if it can be put so."""

    text: str
    lines: str
    setting: Setting
    is_equation: bool
    lasts: bool


@dataclass
class Premises:
    """What a document has supposed in its present section, and what it has shown signs of."""

    hypotheses: list[Hypothesis] = field(default_factory=list)
    signed: set[Assumption] = field(default_factory=set)

    def suppose(self, trial: Trial, text: str, setting: Setting) -> None:
        """Let later claims rest on this one."""
        data = conditions.gives_data(trial) and not setting.supposes
        if data and not (trial.sides and conditions.is_parameter(trial.sides[0])):
            return
        lasts = setting.lasts or setting.asks or (data and not setting.passes)
        equation = trial.sign in (*EQUALS, "∼")
        self.hypotheses.append(
            Hypothesis(text, conditions.as_declaration(trial), setting, equation, lasts)
        )

    def bearing_on(self, setting: Setting) -> list[Hypothesis]:
        """The latest hypotheses that are in force at a place."""
        self.hypotheses = [
            each
            for each in self.hypotheses
            if each.lasts or each.setting.sentence == setting.sentence
        ][-MOST_HYPOTHESES:]
        return self.hypotheses


class Place(NamedTuple):
    """Where a link stands. `follows` is the excuse of the equation before its arrow, if any.

    `follows_value` says that the link before it in the chain was no claim, as in β₁ = β₂ = 0.
    """

    chain: Chain
    setting: Setting
    follows: str
    inline: bool
    first: bool
    follows_value: bool


def supposition(trial: Trial, place: Place) -> str:
    """Why this states a condition, which later claims may rest on; empty if it does not."""
    setting, has_formula = place.setting, trial.sides and trial.sides[0].meaning is not None
    if setting.supposes or (setting.chooses and place.inline and not has_formula):
        return "This is a hypothesis or a condition, not a claim."
    if _must_hold_at_estimate(trial, place):
        return ""
    if conditions.gives_data(trial):
        return "This gives values for particular data."
    bare = trial.sides is not None and conditions.is_parameter(trial.sides[0])
    if conditions.gives_value(trial) and (place.first or (bare and place.follows_value)):
        found = variants(trial, [INTERCEPT]) if "X" in trial.written else ()
        named = "".join(_if(words, variant) for words, variant in found)
        return named or "This sets or restricts a parameter: it is no identity."
    return ""


def _must_hold_at_estimate(trial: Trial, place: Place) -> bool:
    """Whether this is a step from the normal equations, which β̂ must then satisfy too."""
    whole = "_" not in trial.left + trial.right
    plain = trial.written <= {"X", "y", "Y", "beta", "betahat", "H", "I", "T", "e", "yhat"}
    about_beta = not trial.written.isdisjoint(["beta", "betahat"])
    return (
        about_beta
        and plain
        and (place.follows == TO_BE_SOLVED or (place.follows == STATIONARY and whole))
    )


def unreadable(trial: Trial, place: Place) -> str:
    """What there is to say of a claim that cannot be read, beyond the reader's own message."""
    if conditions.sets_derivative_to_zero(place.chain) and conditions.has_zero(trial):
        return STATIONARY
    if not isinstance(trial.reading, UnknownName):
        return "A percentage is not checked." if trial.right.endswith("%") else ""
    known = variants(trial, dict.fromkeys((*ASSUMPTIONS, *SUPPLYING)))
    if words := next((words for words, variant in known if variant.holds), ""):
        return f"This holds if {words}."
    refuted = (words for words, variant in _supplied(trial) if variant.fails)
    return next((f"Look at this: it is false if {words}." for words in refuted), trial.reading.fact)


def undefinable(body: Trial) -> str:
    """What there is to say of a definition that cannot be read, beyond the reader's message."""
    return next((f"This is a definition if {words}." for words, _ in _supplied(body)), "")


def _supplied(trial: Trial) -> Iterator[tuple[str, Trial]]:
    """The claim under each assumption that gives all its undeclared names a meaning."""
    if isinstance(trial.reading, UnknownName):
        yield from ((words, each) for words, each in variants(trial, SUPPLYING) if each.sides)


def excuse(trial: Trial, place: Place, premises: Premises) -> str:
    """Why this false claim is not reported as a slip; empty if it should be."""
    return next(filter(None, _excuses(trial, place, premises)), "")


def _excuses(trial: Trial, place: Place, premises: Premises) -> Iterator[str]:
    if place.setting.denies:
        yield "The text itself calls this into question. It is false."
    if place.setting.qualified:
        yield "This is claimed only under the condition that follows it."
    yield _equation(trial, place)
    if conditions.is_rounded(trial):
        yield "This holds only after rounding."
    yield _hypothesis(trial, place.setting, premises.bearing_on(place.setting))
    for words, variant in conventions(trial):
        yield _if(words, variant)
    for words, variant in variants(trial, ASSUMPTIONS, premises.signed):
        yield _if(words, variant)
    if conditions.has_own_sizes(trial):
        yield "This is written out for sizes or blocks that the notation does not fix."
    if conditions.is_renaming(trial):
        yield "This uses one of the notation's names in another sense."
    if conditions.states_model(trial):
        yield "This states a model other than the notation's."
    case = place.setting.case or place.setting.condition
    if case == "orthonormal" and (orthonormal := trial.under("assume X'X = I")):
        yield _if("X has orthonormal columns", orthonormal)
    elif case:
        yield f"This is false in general, but the text is about a special case: {case}."


def _if(words: str, variant: Trial) -> str:
    return f"This is false in general, but holds if {words}." if variant.holds else ""


def _equation(trial: Trial, place: Place) -> str:
    """Why this is an equation to be solved, or follows from one."""
    chain, solving = place.chain, place.setting.solves or bool(place.follows)
    zero = conditions.has_zero(trial)
    if conditions.holds_at_estimate(trial, solving and len(chain.links) == 1):
        return TO_BE_SOLVED
    if trial.sign == "≟":
        return "This is an equation to be solved or tested."
    if conditions.sets_derivative_to_zero(chain):
        if zero or conditions.holds_without_hats(trial):
            return STATIONARY
        return ""
    if place.follows and (place.first or zero) and not _must_hold_at_estimate(trial, place):
        return CONSEQUENCE
    if place.setting.poses and conditions.is_about_parameters(trial):
        return "This is an equation to be solved."
    for words, variant in variants(trial, ESTIMATORS):
        if conditions.holds_at_estimate(variant):
            return f"This is an equation to be solved. β̂ solves it if {words}."
    special = zero or chain.leads_on == "⇔" or (trial.sides and trial.sides[1].op == "eye")
    if chain.leads_on and not place.follows and special and conditions.is_about_parameters(trial):
        return "This is the premise of an implication."
    if place.setting.solves and zero and "sigma" in trial.written:
        return "This is an equation to be solved."
    return ""


def _hypothesis(trial: Trial, setting: Setting, hypotheses: list[Hypothesis]) -> str:
    """The hypothesis under which this holds, or one nearby that could not be tried."""
    groups = [[each] for each in reversed(hypotheses)] + [hypotheses] * (len(hypotheses) > 1)
    untried = ""
    for group in groups:
        words = " and ".join(each.text for each in group)
        lines = "\n".join(each.lines for each in group if each.lines)
        variant = trial.under(lines) if lines else None
        if variant and variant.holds:
            return f"This is false in general, but holds if {words}, as the text supposes."
        near = group[0].setting.paragraph == setting.paragraph and group[0].setting.supposes
        bears = group[0].is_equation or trial.sign not in EQUALS
        if len(group) == 1 and near and bears and not (variant and variant.fails):
            untried = untried or f"This is false in general, and could not be tried given {words}."
    return untried
