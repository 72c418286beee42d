"""Parts a typed line into clauses of mathematics, each with the prose that stands round it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.definitions import head_of
from lsqlab.algebra.reading.english import DESCRIBES, is_possessive, sorted_out
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import EDGE, ENDS, STARTS, Syntax, outermost, split
from lsqlab.algebra.verdict import Span

_REASON = re.compile(
    r"\b(?:since|because|as|using|use|recall|recalling|noting|applying|inserting"
    r"|substituting(?: in)?|(?:putting|plugging) in)(?: that| the fact that)?$"
)
_LATE_REASON = re.compile(r"\b(?:since|because|as|using|by|from|where|with|recall|given)\b")
_CONSEQUENCE = re.compile(r"\b(?:so|hence|thus|therefore|then|we|gives?|giving|follows)\b")
_BY_THE_WAY = re.compile(
    r"(?:^|\. )(?:but|now|also|however|note|notice|we know|by|with)\b[a-z ,]*$"
)
_RESUMES = re.compile(
    r"\b(?:so|hence|thus|therefore)"
    r"(?: (?:this|it|the [a-z]+) (?:is|equals|becomes)| we (?:get|have))?(?: [:,])?$"
    r"|^(?:, )?this (?:is|equals|becomes)(?: :)?$"
)
_LEADS_ON = re.compile(
    r"(?:[,:]|have|get|that|obtain|find|(?<!which )(?:gives|yields)"
    r"|\b(?:this|it|the [a-z]+) (?:is|equals|becomes|(?:is equal|simplifies|reduces) to))$"
)
_INTRODUCES = re.compile(r"\b(?:let|define|where|with|put|set|write|writing|denote)$")
_LISTED = (",", "and", ", and")
_MATHEMATICS = frozenset(["NAME", "NUMBER", "FUNC", "REL", "BAD", "DOTS"])


@dataclass
class Clause:
    """A run of mathematics. An `aside` is a reason, which does not interrupt the main chain.

    `before` and `after` are the words since the last clause and until the next, in lower case and
    with commas and full stops. `leads` says that no clause or word comes before it in its row.
    One that is `quoted` is worded as a reason, but stands alone. `opener` is the "let" or "where"
    that governs it, which may stand before an earlier clause of the same list.
    """

    tokens: list[Syntax] = field(default_factory=list)
    before: str = ""
    after: str = ""
    arrow: str = ""
    aside: bool = False
    leads: bool = False
    quoted: bool = False
    opener: str = ""

    @property
    def start(self) -> int:
        """Where the clause starts."""
        return self.tokens[0].start

    @property
    def end(self) -> int:
        """Where the clause ends."""
        return self.tokens[-1].end

    @property
    def relations(self) -> list[str]:
        """The relations that are inside no brackets."""
        return [token.value for _, token in outermost(self.tokens) if token.type == "REL"]


def clauses(
    tokens: Sequence[Syntax], text: str, notation: Notation, aside: bool = False
) -> list[Clause]:
    """The clauses of a line, in order."""
    english = {token.span: token for token in tokens if token.type == "WORD"}
    tokens = sorted_out(tokens, text, notation, aside)
    found: list[Clause] = []
    asides: list[Clause] = []
    words: list[str] = []
    current, arrow, row = Clause(), "", 0

    def finish() -> None:
        nonlocal current, words, arrow
        if any(token.type in _MATHEMATICS for token in current.tokens):
            current.before, current.arrow = " ".join(words), arrow
            current.leads = len(found) == row and not words
            previous = found[-1] if len(found) > row else None
            current.aside = aside or _is_reason(current, previous)
            current.opener = _opener(current, previous, text)
            found.append(current)
            words, arrow = [], ""
        current = Clause()

    place = 0
    while place < len(tokens):
        token, end = tokens[place], after_atom(tokens, place)
        last = current.tokens[-1] if current.tokens else EDGE
        following = next((t for t in tokens[end : end + 9] if t.type not in ("GAP", "AMP")), EDGE)
        inside = [_as_word(t, english) for t in tokens[place + 1 : end - 1]]
        spoken = any(is_possessive(inside, at, notation) for at in range(len(inside)))
        if token.type == "OPEN" and _is_aside(tokens[place:end], last, following, spoken):
            finish()
            asides += clauses(inside, text, notation, aside=True)
        elif token.type in ("GAP", "AMP"):
            if last.type in ENDS and following.type in STARTS:
                finish()
        elif token.type == "ROW" and token.value != ";" and runs_on(last, tokens[end : end + 4]):
            pass
        elif token.type in ("WORD", "COMMA", "STOP", "COLON", "ROW", "ARROW"):
            if token.type == "WORD" and last.matches("SIGN", "-") and following.type == "WORD":
                while current.tokens and current.tokens[-1].matches("SIGN", "-"):
                    current.tokens.pop()  # a dash before a remark
            finish()
            if token.type == "ARROW":
                arrow = token.value
            elif token.type == "ROW" and token.value != ";":
                words, row = [], len(found)
            else:
                words.append(token.value)
                if len(found) > row:
                    found[-1].after = " ".join(words)
                arrow = "<=>" if token.value in ("iff", "equivalently") else arrow
        else:
            gap = text[last.end : token.start] if last.type in ENDS and token.type in STARTS else ""
            if gap.startswith("    ") and current.relations and Clause(tokens[place:]).relations:
                finish()  # a second equation, set well apart
            current.tokens += tokens[place:end]
        place = end
    finish()
    lone = len(found) == 1 and not aside and found[0].before != "because"
    if lone and not _LEADS_ON.search(found[0].after):
        found[0].quoted, found[0].aside = found[0].aside, False  # the next line may go on from it
    if _interrupts(found):
        for clause in found:
            clause.aside = True
    return sorted(found + asides, key=lambda clause: clause.start)


def _as_word(token: Syntax, english: dict[Span, Syntax]) -> Syntax:
    """A token in brackets, as it is to be read if they hold a remark."""
    if token.type == "KEY" and token.value.isalpha() and token.value != "over":
        return token.standing("WORD", token.value)
    return english.get(token.span, token)


def _opener(clause: Clause, previous: Clause | None, text: str) -> str:
    """The word that brings in a clause as a definition, if there is one."""
    if match := _INTRODUCES.search(clause.before):
        return match[0]
    listed = clause.before in (*_LISTED, ";", "") and clause.relations and not clause.arrow
    if not (listed and previous and previous.opener and previous.relations):
        return ""
    return previous.opener if head_of(split(previous.tokens, "REL")[0][0], text) else ""


def _interrupts(found: list[Clause]) -> bool:
    """Whether a line only quotes facts for the next, as "But HX = X, so this is" does."""
    if not found or not all(c.relations and c.tokens[0].type != "REL" for c in found):
        return False
    listed = all(c.before in _LISTED and not c.arrow for c in found[1:])
    return bool(listed and _BY_THE_WAY.search(found[0].before) and _RESUMES.search(found[-1].after))


def _is_reason(clause: Clause, previous: Clause | None) -> bool:
    """Whether the words before a clause make it a reason, and not the next step."""
    if clause.arrow or clause.tokens[0].type == "REL":
        return False
    if _REASON.search(clause.before):
        return not re.search(r"(?:written|write|rewrite|expressed|same|it|this) as$", clause.before)
    if previous is None or _CONSEQUENCE.search(clause.before) or "." in clause.before:
        return False
    if previous.tokens[0].type == "REL" and clause.before in ("", ","):
        return True
    if previous.aside:
        return clause.before in ("and", ", and") or (
            clause.before == "," and not _REASON.search(previous.before)
        )
    return bool(_LATE_REASON.search(clause.before)) and (previous.leads or bool(previous.relations))


def _is_aside(group: Sequence[Syntax], before: Syntax, after: Syntax, spoken: bool) -> bool:
    """Whether brackets hold a remark or an equation's number, and are no part of the formula."""
    if (
        before.type not in (*ENDS, "$END")
        or before.end == group[0].start
        or group[0].value not in "(["
    ):
        return False
    if after.type in ("SUP", "SUB", "PRIME", "OP", "SIGN", "MEMBER") or (
        before is not EDGE and after.type in STARTS
    ):
        return False
    inside = group[1:-1]
    types = [token.type for _, token in outermost(inside)]
    worded = types[:1] in (["WORD"], ["KEY"]) or types.count("WORD") > 1
    described = any(t.type == "WORD" and DESCRIBES.fullmatch(t.value) for t in inside[-1:])
    if worded or spoken or described or "REL" in types:
        return True
    label = all(token.type == "NUMBER" or token.value == "*" for token in inside)
    return label and before is not EDGE and after.type in ("$END", "STOP", "ROW", "COMMA")


def runs_on(last: Syntax, following: Sequence[Syntax]) -> bool:
    """Whether a formula goes on after the end of a row."""
    first = next((token for token in following if token.type not in ("GAP", "AMP")), EDGE)
    indented = first is not EDGE and first is not following[0]
    if last.type in ("SIGN", "OP", "REL"):
        return first.type != "REL"
    return last is not EDGE and (
        first.type == "OP" or first.value == "+" or (first.value == "-" and indented)
    )
