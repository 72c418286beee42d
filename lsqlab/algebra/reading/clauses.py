"""Parts a typed line into clauses of mathematics, each with the prose that stands round it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.scanning import after_atom
from lsqlab.algebra.reading.syntax import EDGE, ENDS, STARTS, Syntax, outermost
from lsqlab.algebra.reading.vocabulary import vocabulary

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
_CONNECTIVES = re.compile(
    r"so|and|hence|thus|then|therefore|this|that|which|it|is|now|also|but|set|gives|lhs|rhs|ie|or"
)
_VERBS = ("is", "are", "has", "and", "be", "was", "does", "by", "for", "since", "so", "as", "to")
_LONE = frozenset(
    re.findall(
        r"\w+",
        """again all also as at are be by def done each else equal exist eq fixed for from given has
        have here holds if iff in into let means no not now of ok okay on only over psd qed rule
        say shows since still sums times to too true using via we were when where while why with
        wrt yes zero above below both can case data does give terms term real small""",
    )
)
"""Short words that can stand alone after mathematics. Any other is taken for a misspelt name."""

_MATHEMATICS = frozenset(["NAME", "NUMBER", "FUNC", "REL", "BAD", "DOTS"])


@dataclass
class Clause:
    """A run of mathematics. An `aside` is a reason, which does not interrupt the main chain.

    `before` and `after` are the words since the last clause and until the next, in lower case and
    with commas and full stops. `leads` says that no clause or word comes before it in its row.
    One that is `quoted` is worded as a reason, but stands alone.
    """

    tokens: list[Syntax] = field(default_factory=list)
    before: str = ""
    after: str = ""
    arrow: str = ""
    aside: bool = False
    leads: bool = False
    quoted: bool = False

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
    tokens = _sorted_out(tokens, text, notation)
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
            found.append(current)
            words, arrow = [], ""
        current = Clause()

    place = 0
    while place < len(tokens):
        token, end = tokens[place], after_atom(tokens, place)
        last = current.tokens[-1] if current.tokens else EDGE
        following = next((t for t in tokens[end : end + 9] if t.type not in ("GAP", "AMP")), EDGE)
        if token.type == "OPEN" and _is_aside(tokens[place:end], last, following):
            finish()
            inside = [
                t.standing("WORD", t.value)
                if t.type == "KEY" and t.value.isalpha() and t.value != "over"
                else t
                for t in tokens[place + 1 : end - 1]
            ]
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


def _interrupts(found: list[Clause]) -> bool:
    """Whether a line only quotes facts for the next, as "But HX = X, so this is" does."""
    if not found or not all(c.relations and c.tokens[0].type != "REL" for c in found):
        return False
    listed = all(c.before in (",", "and", ", and") and not c.arrow for c in found[1:])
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


def _is_aside(group: Sequence[Syntax], before: Syntax, after: Syntax) -> bool:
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
    if worded or "REL" in types:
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


def _sorted_out(tokens: Sequence[Syntax], text: str, notation: Notation) -> list[Syntax]:
    """Correct the lexer's guesses: "a" can be English, and a misspelt name is not."""
    done = [EDGE, *tokens, EDGE, EDGE]
    for place in range(1, len(done) - 2):
        before, token, after = done[place - 1 : place + 2]
        typed = text[token.start : token.end].strip("{}")
        if token.value in ("iid", "ind") and before.matches("REL", "~"):
            done[place] = token.standing("GAP")
        elif token.value in ("LHS", "RHS") and token.value not in notation:
            done[place] = token.standing("STOP", ".")
            for beside in (at for at in (place - 1, place + 1) if done[at].matches("REL", "=")):
                done[beside] = token.standing("STOP", ".")
        elif (typed in ("<-", "|") or token.type == "DOTS") and _ends_formula(before, after):
            done[place] = token.standing("STOP", ",")
        elif token.type == "WORD" and typed.isalpha() and _is_name(before, token, after, notation):
            done[place] = token.standing("NAME", typed)
        elif typed in ("a", "A", "I", "i") and before.type in (
            "WORD",
            "$END",
            "STOP",
            "COMMA",
            "COLON",
            "OPEN",
        ):
            article = (
                after.type == "WORD" and after.value not in _VERBS and after.start == token.end + 1
            )
            if article or (typed == "a" and typed not in notation and before.value == "is"):
                done[place] = token.standing("WORD", typed.lower())
        elif token.type == "SIGN" and before.end == token.start and token.end == after.start:
            if after.type == "WORD" and (
                before.type == "WORD" or done[place - 2].type in ("WORD", "$END")
            ):
                done[place] = token.standing("GAP")
        elif token.matches("KEY", "to") and before.type == "WORD":
            done[place] = token.standing("WORD", "to")
    return done[1:-2]


def _ends_formula(before: Syntax, after: Syntax) -> bool:
    """Whether what stands between these parts a formula from a remark or the end of the line."""
    return before.type in ENDS and after.type in ("WORD", "$END")


def _is_name(before: Syntax, word: Syntax, after: Syntax, notation: Notation) -> bool:
    """Whether an unknown word stands where only mathematics can, or is nearly a name."""
    if _CONNECTIVES.fullmatch(word.value) or (before.type == "WORD" and before.value != "let"):
        return after.type in ("SUP", "SUB") and after.start == word.end
    if after.type in ("SUP", "SUB", "PRIME") or (
        after.type == "OPEN" and after.start in (word.end, word.end + len("\\left"))
    ):
        return True
    if before.type in ("REL", "OP") or before.matches("SIGN", "+"):
        return after.type != "WORD"
    if after.matches("REL", "=", ":=") and before.type in ("$END", "WORD", "GAP"):
        return True
    if before.type in ("$END", "STOP") or after.type == "WORD":
        return False
    close = before.type in ENDS and word.start - before.end <= 1
    if close and (before.end == word.start or (len(word.value) <= 5 and word.value not in _LONE)):
        return True
    names = [name for name in vocabulary(notation).words if len(name) > 3]
    return word.value not in _LONE and bool(get_close_matches(word.value[:30], names, 1, 0.8))
