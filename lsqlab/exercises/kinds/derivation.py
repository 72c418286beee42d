"""A derivation, right if every line is true and together they show the goals."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from lsqlab import algebra
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import read_lines, with_definitions
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Marking, Status
from lsqlab.errors import LsqlabError
from lsqlab.exercises.draft import Draft, whole
from lsqlab.exercises.kinds.expression import identity_of
from lsqlab.exercises.kinds.part import WAS_READ, Part, notation_note, unreadable
from lsqlab.exercises.prose import code_list
from lsqlab.exercises.results import Feedback
from lsqlab.exercises.runner import Runner


@dataclass(frozen=True, kw_only=True)
class Derivation(Part):
    """The fields are those of `algebra.Task`. `routes` are other right workings."""

    kind = "derivation"
    SETTINGS = ("limit",)
    SECTIONS = ("goal", "given", "facts", "route")
    PUBLIC = ("notation",)

    goals: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    limit: int = 2
    routes: tuple[str, ...] = ()

    @classmethod
    def build(cls, draft: Draft) -> Self:
        block = draft.block
        given, facts = draft.raw_lines("given"), draft.raw_lines("facts")
        sentences = [
            "Write your working, one step on each line.",
            notation_note(draft.raw(block.one("notation"))),
            f"You may assume {code_list(given, '; ')}." if given else "",
            f"You may quote {code_list(facts, '; ')}." if facts else "",
        ]
        answer = draft.raw(draft.answer)
        return cls._from(
            draft,
            answer,
            [draft.raw(text) for text in draft.wrong],
            goals=draft.raw_lines("goal", needed=True),
            given=given,
            facts=facts,
            limit=whole(block.setting("limit", "2")),
            routes=tuple(map(draft.raw, block.all("route"))),
            instruction=" ".join(filter(None, sentences)),
            model=f"As you might type it:\n\n```text\n{answer}\n```",
        )

    def task(self) -> algebra.Task:
        """What is to be shown. Raises if a goal or fact is unreadable or false."""
        return _task(self.goals, self.given, self.facts, self.limit, self.notation)

    def knowing(self, earlier: str) -> Self:
        """This part, with the new names that the student defined in earlier parts."""
        try:
            claims = _claims(earlier, algebra.Notation.parse(self.notation))
            named = [(c.left, c.right) for c in claims if c.relation == ":="]
            lines = [f"{latex(a)} := {latex(b)}" for a, b in named if isinstance(b, Node)]
            algebra.Notation.parse(notation := "\n".join([self.notation, *lines]))
        except LsqlabError:
            return self
        return replace(self, notation=notation)

    def _read(self, text: str) -> Feedback:
        lines = algebra.preview(text, self.notation)
        if not lines:
            return unreadable("There is no mathematics here. Write one step on each line.")
        for line in lines:
            if line.verdict.status == Status.INVALID:
                message = f"Line {line.number}: {line.verdict.message}"
                return replace(unreadable(message), lines=lines)
        return Feedback(Status.INCOMPLETE, WAS_READ, lines=lines)

    def _judge(self, text: str, runner: Runner | None) -> Feedback:
        marking = algebra.check_derivation(text, self.task())
        return Feedback(
            marking.status,
            marking.message,
            credit=marking.credit,
            proved=marking.proved,
            lines=marking.lines,
            first_wrong_line=marking.first_wrong_line,
            counterexample=marking.counterexample,
            needs_review=marking.needs_review,
            group=self._group(text, marking),
        )

    def _group(self, text: str, marking: Marking) -> str:
        """A false working is known by its first false step, and a true one by its expressions."""
        if marking.status in (Status.CORRECT, Status.INVALID):
            return "right" if marking.status == Status.CORRECT else ""
        task = self.task()
        claims = _claims(text, task.notation, task.wanted[0].claim.left)
        wrong = [line for line in marking.lines if line.number == marking.first_wrong_line]
        if not wrong:
            return " ".join(sorted({latex(side) for claim in claims for side in _sides(claim)}))
        steps = [c for c in claims if (c.line, c.span) == (wrong[0].number, wrong[0].verdict.span)]
        if not steps:
            return wrong[0].verdict.read_as  # Its shapes clash, so it has no value.
        step, notation = steps[-1], with_definitions(task.notation, claims)
        values = [identity_of(side, notation) for side in _sides(step)]
        return " ".join([step.relation, *(sorted(values) if step.relation == "=" else values)])


def _claims(text: str, notation: algebra.Notation, start: Node | None = None) -> list[Claim]:
    return [c for line in read_lines(text.splitlines(), notation, start) for c in line.claims]


def _sides(claim: Claim) -> tuple[Node, ...]:
    right = claim.right
    return (claim.left, right) if isinstance(right, Node) else (claim.left, *right.parameters)


@lru_cache(maxsize=512)
def _task(
    goals: tuple[str, ...], given: tuple[str, ...], facts: tuple[str, ...], limit: int, text: str
) -> algebra.Task:
    return algebra.Task(goals, given, facts, limit, algebra.Notation.parse(text))
