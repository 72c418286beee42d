"""A choice among options, each wrong one with its explanation."""

import re
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Self
from unicodedata import normalize

from lsqlab.algebra.verdict import Status
from lsqlab.exercises.draft import Draft
from lsqlab.exercises.generator import digest
from lsqlab.exercises.kinds.part import WAS_READ, Part, unreadable
from lsqlab.exercises.prose import paragraphs
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner

_FILLER = {"AND", "OPTION", "OPTIONS", "ANSWER", "ANSWERS", "THE", "IS", "ARE", "ONLY", "BOTH"}


@dataclass(frozen=True, kw_only=True)
class Choice(Part):
    """The `options` are lettered from A. With `several`, every right one must be chosen."""

    kind = "choice"
    SETTINGS = ("order",)
    PUBLIC = ("options", "several")

    options: tuple[str, ...] = ()
    several: bool = False

    @classmethod
    def build(cls, draft: Draft) -> Self:
        right = draft.block.all("answer") or [draft.answer]
        options = [*right, *draft.wrong]
        if not draft.wrong or len(options) > len(ascii_uppercase):
            raise draft.block.start.error("A choice has 2 to 26 options, at least one '## Wrong'.")
        texts = {option: " ".join(draft.prose(option).split()) for option in options}
        draft.require_distinct(options, list(texts.values()))
        # The shuffle depends on the texts alone, so an option's place tells nothing about it.
        if draft.block.choice("order", ("shuffled", "written"), "shuffled") == "shuffled":
            options.sort(key=lambda option: digest(texts[option]))
        else:
            options.sort(key=lambda option: option.line)
        letter = dict(zip(options, ascii_uppercase, strict=False))
        right = sorted(right, key=letter.__getitem__)
        several = len(right) > 1
        return cls._from(
            draft,
            ", ".join(letter[option] for option in right),
            [letter[option] for option in draft.wrong],
            options=tuple(texts[option] for option in options),
            several=several,
            instruction=f"Give the letter of {'every' if several else 'the one'} right option.",
            model=paragraphs(*(f"Right: **{letter[o]}.** {texts[o]}" for o in right)),
        )

    def markdown(self) -> str:
        lettered = zip(ascii_uppercase, self.options, strict=False)
        options = [f"**{letter}.** {text}" for letter, text in lettered]
        return paragraphs(self.statement, *options, self.instruction)

    def _chosen(self, text: str) -> list[str]:
        """The letters chosen; none if the text is anything but letters, or an option's text."""
        letters = ascii_uppercase[: len(self.options)]
        words = " ".join(text.split())
        for letter, option in zip(letters, self.options, strict=True):
            if re.fullmatch(rf"\(?{letter}[.):]+ {re.escape(option)}", words):
                return [letter]
            if words == option and len(option) > 1:
                return [letter]
        found = set(re.findall(r"\w+", normalize("NFKC", text).upper())) - _FILLER
        if self.several and len(found) == 1:
            (run,) = found  # "ACD"
            found = set(run) if sorted(set(run)) == list(run) else found
        return sorted(found) if found <= set(letters) else []

    def _read(self, text: str) -> Feedback:
        if not (chosen := self._chosen(text)):
            last = ascii_uppercase[len(self.options) - 1]
            return unreadable(f"Answer with letters from A to {last}, and nothing else.")
        message = f"You chose {', '.join(chosen)}."
        if len(chosen) > 1 and not self.several:
            message += " Only one option is right."
        return Feedback(Status.INCOMPLETE, f"{message} {WAS_READ}", group=", ".join(chosen))

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        read = self._read(text)
        if read.status == Status.INVALID:
            return read
        if read.group == self.solution:
            return Feedback(Status.CORRECT, f"Yes: {read.group}.", proved=True, group=read.group)
        chosen = self._chosen(text)
        if len(chosen) > 1 and not self.several:
            return Feedback(Status.INCORRECT, "Only one option is right.", group=read.group)
        if wrong := sorted(w.answer for w in self.wrong if w.answer in chosen):
            message = f"{', '.join(wrong)} {'are' if len(wrong) > 1 else 'is'} not right."
            return Feedback(Status.INCORRECT, message, group=read.group)
        message = "What you chose is right, but so is something else."
        return Feedback(Status.INCOMPLETE, message, group=read.group)

    def _advised(self, found: Feedback) -> Feedback:
        """Explain every wrong option chosen, unless several were named where one was asked."""
        chosen = self._chosen(found.answer)
        picked = [wrong for wrong in self.wrong if wrong.answer in chosen]
        if not picked or (len(chosen) > 1 and not self.several):
            return found
        return replace(
            found,
            typical=self.wrong.index(picked[0]),
            advice=paragraphs(*(wrong.feedback for wrong in picked)),
            advice_html="".join(wrong.html for wrong in picked),
        )
