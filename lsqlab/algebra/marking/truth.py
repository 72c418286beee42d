"""The first question asked of a derivation: is every statement true?

A statement is first tried as an identity. Failing that it may be a *condition*, true of the
unknowns. Students often write β for β̂ once a derivative has been set to zero, so there an
equation is also tried with the estimates put in. That is never done between the lines of a
derivative itself, where any multiple of the right one would pass, being zero too.
"""

from dataclasses import dataclass, replace

from lsqlab.algebra.answers import with_diagnosis
from lsqlab.algebra.judging import judge
from lsqlab.algebra.marking import conditions
from lsqlab.algebra.marking.conditions import has_derivative, has_index, has_unknown, is_zero, parts
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.proving import Equation
from lsqlab.algebra.statement import Claim
from lsqlab.algebra.tree import Node
from lsqlab.algebra.verdict import Status, Verdict


@dataclass(frozen=True)
class Step:
    """A claim as it was understood, and its truth."""

    claim: Claim
    verdict: Verdict
    is_condition: bool = False


class Truth:
    """Judges the claims of one derivation in order.

    `world` fixes the unknowns. If it is None, the first condition on each is taken as given.
    """

    def __init__(
        self, notation: Notation, claims: list[Claim], world: tuple[Equation, ...] | None
    ) -> None:
        self.notation, self.is_open, self.world = notation, world is None, list(world or ())
        self.chains: dict[int, list[Claim]] = {}
        for claim in claims:
            self.chains.setdefault(claim.chain, []).append(claim)
        self.of_derivative = {c.chain for c in claims if has_derivative(*parts(c))}
        self.varied: set[Node] = set()
        self.previous: Step | None = None

    def step(self, claim: Claim) -> Step:
        """The next claim, judged."""
        self.varied |= conditions.variables(*parts(claim))
        step = self._judged(claim)
        if step.verdict.status is Status.INCORRECT:
            step = self._past_an_aside(claim) or step
        if step.is_condition and step.verdict.status is Status.CORRECT:
            step = self._both_ways(step) if claim.arrow == "<=>" else step
        if claim.relation == "=":
            self.previous = step
        return step

    def _past_an_aside(self, claim: Claim) -> Step | None:
        """In "A = B. But C = 0. = D", the last line goes on from B, if it is true of B."""
        links, earlier = self.chains[claim.chain], [n for n in self.chains if n < claim.chain]
        if not earlier or len(links) < 2 or links[1] is not claim or claim.line == links[0].line:
            return None
        last = self.chains[max(earlier)][-1]
        if {last.relation, links[0].relation, claim.relation} != {"="}:
            return None
        end = parts(last)[1]
        if end.shape != claim.left.shape:
            return None
        step = self._judged(replace(claim, left=end, chain=last.chain))
        return step if step.verdict.status is Status.CORRECT else None

    def _judged(self, claim: Claim) -> Step:
        verdict = judge(claim, self.notation)
        if verdict.status in (Status.CORRECT, Status.INVALID):
            return Step(claim, verdict)
        if claim.relation != "=":
            if not (self.world and has_unknown(*parts(claim))):
                return Step(claim, verdict)
            return Step(claim, judge(claim, self.notation, self.world), True)
        meant = claim
        if self._may_mean_estimates(claim):
            meant = conditions.at_estimates(claim, self.notation, self.varied)
            if meant != claim and (again := judge(meant, self.notation)).status is Status.CORRECT:
                return Step(meant, again) if self.varied else self._false(claim, verdict)
        working = claim.chain in self.of_derivative and not any(map(is_zero, parts(claim)))
        if has_unknown(*parts(meant)) and not working:
            return self._condition(meant)
        return self._false(claim, verdict)

    def _false(self, claim: Claim, verdict: Verdict) -> Step:
        """An equation that is not shown true, with the reason if one can be computed."""
        if verdict.status is not Status.INCORRECT:
            return Step(claim, verdict)
        left, right = parts(claim)
        return Step(claim, with_diagnosis(verdict, right, left, self.notation))

    def _may_mean_estimates(self, claim: Claim) -> bool:
        sides = parts(claim)
        hats = conditions.estimates(self.notation, sides, self.varied)
        if claim.chain in self.of_derivative:
            written = {part for side in sides for part in side.walk()}
            return any(map(is_zero, sides)) or not written.isdisjoint(hats.values())
        last = self.previous
        if last and last.is_condition and last.claim.chain == claim.chain:
            return True
        alone = sum(link.relation == "=" for link in self.chains[claim.chain]) == 1
        system = not claim.left.is_scalar or has_index(*sides)
        if not self.varied:
            return alone and system and has_unknown(*hats.values())
        solving = system or any(name.is_scalar for name in self.varied)
        return any(map(is_zero, sides)) or bool(claim.arrow) or (alone and solving)

    def _condition(self, claim: Claim) -> Step:
        left, right = parts(claim)
        unknowns = {name for name in left.names | right.names if "unknown" in name.data.traits}
        fixed = {name for pair in self.world for side in pair for name in side.names}
        if self.is_open and (claim.chain in self.of_derivative or not unknowns <= fixed):
            self.world.append((left, right))
            return Step(claim, Verdict(Status.CORRECT, "This is taken as given.", True), True)
        verdict = judge(claim, self.notation, self.world)
        if verdict.status is Status.INCORRECT and self.world and "no value" not in verdict.message:
            names = ", ".join(sorted(name.data.shown for name in unknowns))
            message = f"This does not hold for the {names} that solves the problem."
            verdict = replace(verdict, message=message)
        return Step(claim, verdict, True)

    def _both_ways(self, step: Step) -> Step:
        """After ⇔, the condition before must also follow from this one."""
        if self.previous is None or not self.previous.is_condition or step.claim.relation != "=":
            return step
        left, right = parts(step.claim)
        back = judge(self.previous.claim, self.notation, [(left, right)])
        if back.status is not Status.INCORRECT:
            return step if back.status is Status.CORRECT else replace(step, verdict=back)
        message = (
            "This follows from the line before, but ⇔ claims the converse too, which is false."
        )
        return replace(step, verdict=replace(back, message=message, span=step.claim.span))
