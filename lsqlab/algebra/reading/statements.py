"""Turns the clauses of a derivation into claims, keeping track of chains and of new names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lsqlab.algebra import build, limits
from lsqlab.algebra.errors import ReadError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import OPEN_SHAPE
from lsqlab.algebra.reading.clauses import Clause, clauses
from lsqlab.algebra.reading.context import ANY, Context, Unsized
from lsqlab.algebra.reading.definitions import Head, defined, new_symbol
from lsqlab.algebra.reading.english import DESCRIBES, SUBJECTS, is_remark
from lsqlab.algebra.reading.expressions import first_side, same_shape
from lsqlab.algebra.reading.introductions import arbitrary_vectors, new_name, reading_order
from lsqlab.algebra.reading.laws import distribution, with_parameters
from lsqlab.algebra.reading.notations import extended
from lsqlab.algebra.reading.prose import (
    A_PART,
    ANNOUNCES,
    CONTINUES,
    GENERAL,
    LINKS,
    MENTIONS,
    NAMES_ONLY,
    OTHER_SUBJECT,
    SUPPOSES,
    also_symmetric,
    conditions,
    orthogonal_or_independent,
    predicate,
    sets_the_problem,
    words_about,
)
from lsqlab.algebra.reading.scanning import dialect, scan
from lsqlab.algebra.reading.syntax import Syntax, parse, split
from lsqlab.algebra.size import ONE
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node

Tokens = Sequence[Syntax]


class Chain:
    """A run of expressions, each related to the one before."""

    def __init__(self, number: int, first: Node | None = None, arrow: str = "") -> None:
        self.number, self.first, self.last, self.arrow = number, first, first, arrow
        self.unsized: tuple[Context, Syntax] | None = None  # a first line such as σ²I
        self.distributed = False  # whether the last relation was ~, so that = links two laws


class Statements:
    """Reads one line after another. Claims are placed by their offsets in the line's text."""

    def __init__(self, notation: Notation, start: Node | None) -> None:
        self.notation = notation
        self.main = Chain(0, start)
        self.chains = self.definitions = 0
        self.arbitrary: set[str] = set()
        self.arrow = ""  # of a line that holds nothing else
        self.claims: list[Claim] = []
        self.context = Context("", notation)
        self.unequal: tuple[tuple[Node, Node], ...] = ()

    def read(self, text: str) -> None:
        """Add the claims of `text`. If it raises an error, those before the error remain."""
        done: list[Clause] = []
        notation = None
        while notation is not self.notation:  # a new name changes how the letters are split
            notation = self.notation
            tokens = scan(text, notation, prose=True)
            self.context = Context(text, notation, dialect(text, notation))
            found = clauses(tokens, text, notation)
            self.notation = arbitrary_vectors(self.context, found, self.arbitrary)
            if notation is not self.notation:
                continue
            found, self.unequal = conditions(self.context, found)
            if not found and not done:
                self.arrow = next((t.value for t in tokens if t.type == "ARROW"), self.arrow)
            for place in reading_order(self.context, found):
                clause = found[place]
                if not any(other.start < clause.end and clause.start < other.end for other in done):
                    done.append(clause)
                    self._clause(found, place, done)
                    if notation is not self.notation:
                        break

    def _clause(self, found: list[Clause], place: int, done: list[Clause]) -> None:
        clause = found[place]
        if ANNOUNCES.search(clause.before) or sets_the_problem(self.notation, clause):
            return
        count = len(self.claims)
        try:
            if clause.relations:
                chain = self._statement(clause)
                if SUPPOSES.search(clause.before) and any(map(_supposed, self.claims[count:])):
                    self.claims.clear()
                    message = "A supposition cannot be checked: write only what always holds."
                    raise ReadError(message, (clause.start, clause.end))
                self._predicate(found, place, chain, done)
            elif not self._predicate(found, place, None, done):
                self._bare(found, place)
        except UnknownName as error:
            general = (other for other in found if GENERAL.search(other.before))
            letters = {token.value for other in general for token in other.tokens[:1]}
            letter = any(t.value in letters and t.span == error.span for t in clause.tokens)
            described = not clause.relations and DESCRIBES.match(clause.after)
            defines = clause.opener in ("let", "define", "where")
            if defines or not (clause.aside or clause.quoted or letter or described):
                raise
            del self.claims[count:]  # a general rule, quoted in letters of its own

    def _begin(self, clause: Clause, first: Node | None) -> Chain:
        self.chains += 1
        aside = clause.aside and self.main.last is not None
        chain = Chain(self.chains, first, "" if aside else clause.arrow or self.arrow)
        if not aside:
            self.main, self.arrow = chain, ""
        return chain

    def _claim(
        self, chain: Chain, left: Node, relation: str, right: Node | Distribution, at: Tokens
    ) -> None:
        span = at[0].start, at[-1].end
        self.claims.append(
            Claim(left, relation, right, 1, span, chain.number, chain.arrow, self.unequal)
        )
        chain.arrow = ""

    def _parse(self, tokens: Tokens) -> Syntax:
        return parse(tokens, self.context.text)

    def _statement(self, clause: Clause) -> Chain:
        """A clause with relations in it."""
        sides, relations = split(clause.tokens, "REL")
        for side, relation in zip(sides[1:], relations, strict=True):
            if not side:
                raise ReadError(
                    f"Something is missing after {self.context.quote(relation)}.", relation.span
                )
        if not sides[0] and _has_own_subject(clause):
            chain = self._begin(clause, None)
            if not relations[1:]:
                if clause.aside:
                    return chain  # a reason in words, as "(cross terms = 0)" is
                message = "Write out the term that is meant, on the left of this sign."
                raise ReadError(message, relations[0].span)
        elif not sides[0]:
            chain = self.main
        elif (head := new_name(self.context, clause, sides[0], relations[0])) is not None:
            chain = self._begin(clause, None)
            self._define(chain, head, sides[1])
            sides, relations = sides[1:], relations[1:]
        else:
            chain = self._begin(clause, None)
            other = sides[1] if relations[0].value not in ("~", "=:", "in") else sides[0]
            self.context.earlier = None
            chain.first = chain.last = first_side(self.context, sides[0], other)
        for place, relation in enumerate(relations):
            if relation.value == "=:" and (
                head := new_name(self.context, clause, sides[place + 1], relation)
            ):
                self._define(chain, head, sides[place] or sides[place + 1], chain.last)
            elif relation.value != "in":
                self._link(chain, relation.value, sides[place + 1])
        return chain

    def _link(self, chain: Chain, relation: str, tokens: Tokens) -> None:
        """Relate `tokens` to the end of `chain`."""
        context, left = self.context, chain.last
        context.earlier = left
        if left is None:
            syntax = self._parse(tokens)
            try:
                node = context.expression(syntax, None)
            except Unsized as why:
                node = context.expression(syntax, OPEN_SHAPE if why.square else ANY)
                chain.unsized = context, syntax
            chain.first = chain.last = node
            self._claim(chain, node, "none", node, tokens)
        elif relation == "~" or (chain.distributed and relation == "="):
            subject = chain.first if chain.first and self._is_equation(chain) else left
            chain.distributed = True
            subject, law = distribution(context, tokens, subject)
            self._claim(chain, subject, "~", law, tokens)
        elif relation in ("perp", "independent"):
            right = context.expression(self._parse(tokens))
            self._claim(chain, *orthogonal_or_independent(left, relation, right), tokens)
        else:
            relation = "=" if relation in (":=", "=:") else relation
            like = ANY if chain.unsized else left.shape
            chain.last = right = context.expression(self._parse(tokens), like)
            if chain.unsized:
                chain.first = left = chain.unsized[0].expression(chain.unsized[1], right.shape)
                chain.unsized = None
            chain.distributed = False
            same_shape(left, relation, right)
            self._claim(chain, left, relation, right, tokens)

    def _is_equation(self, chain: Chain) -> bool:
        return all(
            c.relation in ("=", ":=", "none", "~") for c in self.claims if c.chain == chain.number
        )

    def _define(self, chain: Chain, head: Head, tokens: Tokens, value: Node | None = None) -> None:
        self.definitions += 1
        limits.within(self.definitions, limits.DEFINITIONS, "new names", tokens[0].span)
        given = [self.notation.find(name) for name in head.arguments]
        if len(given) == 1 and given[0] and given[0].definition and "_" not in head.name:
            head = Head(f"{head.name}_{given[0].name}")  # Bias(β̂) is one name
        if value is None:
            symbol = defined(self.context, head, self._parse(tokens))
        else:
            symbol = new_symbol(head.name, value.shape, definition=value)
        assert symbol.definition is not None
        self.notation = extended(self.notation, symbol)
        self.context.notation = self.notation
        chain.first, chain.last = chain.first or build.sym(symbol), symbol.definition
        self._claim(chain, build.sym(symbol), ":=", symbol.definition, tokens)

    def _bare(self, found: list[Clause], place: int) -> None:
        """An expression with no relation: the next in a chain, or only a mention in a sentence."""
        clause, previous = found[place], found[place - 1] if place else None
        dimensions = any(token.value == "×" for token in clause.tokens) and not clause.leads
        if clause.aside or clause.quoted or dimensions or MENTIONS.match(clause.after):
            return
        if clause.leads or (clause.arrow and not clause.before) or CONTINUES.search(clause.before):
            if not (clause.after == "," and place + 1 < len(found) and not found[place + 1].aside):
                if self.main.last is not None and not is_remark(clause.after):
                    message = "This could be the next step or a remark. Start a step with =, "
                    raise ReadError(
                        message + "or put “is” in a remark.", (clause.start, clause.end)
                    )
                self._link(self.main, "=", clause.tokens)
        elif LINKS.search(clause.before):
            if previous is None or previous.relations or not MENTIONS.match(previous.after):
                if previous or not OTHER_SUBJECT.search(clause.before):
                    self._link(self.main, "=", clause.tokens)
            elif not re.search(r"\b(?:of|to|by)$", previous.before):
                subject = self.context.expression(self._parse(previous.tokens))
                self._link(self._begin(previous, subject), "=", clause.tokens)
        elif len(clause.tokens) > 2 and not NAMES_ONLY.search(clause.before):
            if re.match("[a-z,]", clause.after):
                return
            node = self.context.expression(self._parse(clause.tokens))
            if not any(other.relations for other in found):
                self._claim(self._begin(clause, node), node, "none", node, clause.tokens)

    def _predicate(
        self, found: list[Clause], place: int, chain: Chain | None, done: list[Clause]
    ) -> bool:
        """Add the claim in words after a clause, such as "is normal", if there is one."""
        clause, context = found[place], self.context
        said = predicate(found, place)
        if said is None:
            return False
        kind, others = said
        done += others
        if chain is None:
            subject = context.expression(self._parse(clause.tokens))
        elif (end := chain.last if kind in (">=", ">") else chain.first) is not None:
            subject = end
        else:
            return False
        aside = self._begin(replace(clause, aside=True, arrow=""), subject)
        if also_symmetric(words_about(found, place)):
            same_shape(build.transpose(subject), "=", subject)
            self._claim(aside, build.transpose(subject), "=", subject, clause.tokens)
            aside = self._begin(replace(clause, aside=True, arrow=""), subject)
        right: Node | Distribution
        if kind == "~":
            right = Distribution("N", (build.mean(subject), build.var(subject)))
            if others and not any(other.relations for other in others):
                right = with_parameters(context, "N", [other.tokens for other in others], subject)
            elif others:
                del done[-len(others) :]
        elif kind in ("independent", "uncorrelated", "orthogonal"):
            other = context.expression(self._parse(others[0].tokens))
            subject, kind, right = orthogonal_or_independent(subject, kind, other)
        elif kind in (">=", ">"):
            right = build.zero(subject.shape)
        else:
            changed = (
                build.transpose(subject) if kind == "symmetric" else build.mul(subject, subject)
            )
            same_shape(changed, "=", subject)
            subject, kind, right = changed, "=", subject
        self._claim(aside, subject, kind, right, clause.tokens)
        return True


def _has_own_subject(clause: Clause) -> bool:
    """Whether words, and not the chain so far, are the left side, as in "the cross term = 0"."""
    remark = clause.aside and clause.before.rpartition(" ")[2] in SUBJECTS
    return remark or bool(A_PART.search(clause.before))


def _supposed(claim: Claim) -> bool:
    """Whether a claim after "if" sets an arbitrary vector to zero, as "if Xc = 0" does."""
    if not isinstance(claim.right, Node) or claim.right.op != "zero":
        return False
    vectors = [name.data for name in claim.left.free if name.op == "sym" and name.shape.cols == ONE]
    vectors = [vector for vector in vectors if vector.shape.rows != ONE]
    modelled = (v.law or "unknown" in v.traits or v.name in ("beta", "y") for v in vectors)
    return bool(vectors) and not any(modelled)
