"""The few pieces of English that change what a line claims."""

import re
from dataclasses import replace

from lsqlab.algebra import build
from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.clauses import Clause
from lsqlab.algebra.reading.context import Context
from lsqlab.algebra.reading.english import DESCRIBES
from lsqlab.algebra.reading.sums import position
from lsqlab.algebra.reading.syntax import Syntax, parse, split
from lsqlab.algebra.reading.vocabulary import vocabulary
from lsqlab.algebra.size import ONE
from lsqlab.algebra.tree import Node

ANNOUNCES = re.compile(
    r"(?:\b(?:(?:to|will|must|shall|we'll) (?:show|prove|verify|check)|want|claim|goal|aim|wts|rtp)"
    r"|^(?:we )?(?:show|prove))(?: that| is)?(?: :)?$"
    r"|\b(?:at|unless|equality (?:holds )?(?:only |exactly |if and only )?(?:iff?|when))$"
)
"""Before a statement that is not yet asserted, or that only says where something happens."""

_RANGES = re.compile(r"\b(?:for|all|any|each|every|whenever|provided|if)(?: vectors?)?$")
GENERAL = re.compile(r"\b(?:any|all|every|arbitrary|constant|fixed|general)(?: [a-z]+){0,3}$")
"""Before a letter that stands for anything of its kind, in a general rule."""

NAMES_ONLY = re.compile(r"\b(?:of|to|by|an?|size|dimensions?|in|mean|variance|matrix|is the)$")
"""Before an expression at the end of a sentence that starts no chain."""

OTHER_SUBJECT = re.compile("deriv|gradient|mean|varia|expect|trace")
SUPPOSES = re.compile(r"\b(?:if|iff|suppose|supposing)(?: that)?$")
A_PART = re.compile(
    r"\b(?:cross|mixed|middle|first|second|third|last|other|both|each)"
    r" (?:terms?|factors?)$"
)
"""Before an equals sign whose left side is only a piece of the last expression."""

MENTIONS = re.compile(
    r"(?:is|are|has|have|and|be|was|does|must|can|equals|denotes?|follows|exists?|being|wrt"
    r"|with respect|gives|to|we|in|on|of|times|cancels?|:)(?: |$)"
    rf"|(?:(?:an?|not|also|both|all|still|just|[a-z]+ly) )*{DESCRIBES.pattern}"
)
"""After an expression that is only being spoken of."""

LINKS = re.compile(
    r"\b(?:equals?|equal to|which is|(?:simplifies|reduces) to|becomes)(?: just| simply)?(?: :)?$"
)
CONTINUES = re.compile(
    r"^(?!.*(?:differentiat|derivative|gradient|zero|expectation|variance))"
    r".*\b(?:expand|simplif|rearrang|collect|cancel|multiplying out)\w*(?: \w+){0,4}(?: [:,])?$"
)
"""Before an expression that is the last one in another form."""

_ADVERBS = "also|again|an?|therefore|thus|still|itself|multivariate|jointly|clearly|always"
_IS = rf"(?:is|are|must be|follows|has)(?: (?:{_ADVERBS}))*"
_SO = (
    r"(?:[^.]* )?(?:(?:it|which|this) "
    + _IS
    + r"|(?:hence|so|therefore|thus)(?: is| also| multivariate)*)"
)
_SO_NORMAL = rf"{_SO} (?:normal|gaussian)"
_WHICH = rf"(?:, )?(?:which )?{_IS}(?: symmetric(?: and)?)?"
_PREDICATES = {
    "~": rf"(?:{_IS}|{_SO}) (?:normal|normally distributed|gaussian)(?! equation| to)",
    ">=": rf"{_WHICH} (?:positive semi ?definite|non ?negative|psd)",
    ">": rf"{_WHICH} positive definite",
    "idempotent": rf"{_IS} (?:symmetric (?:and |, )?)?idempotent",
    "symmetric": rf"{_IS} symmetric",
}
_OPENS = re.compile(r"(?:^|[,.:]|\b(?:and|but|since|because|as|so|hence|thus|now|both))$")
_IN_FULL = {
    "symm?": "symmetric",
    "idem": "idempotent",
    r"pos(?: \.)? def|s?pd": "positive definite",
}
_RELATED = "(independent|uncorrelated|orthogonal)"


def sets_the_problem(notation: Notation, clause: Clause) -> bool:
    """Whether a clause only says what is sought, as "β̂ = argmin S" does of an unknown β̂."""
    tokens = clause.tokens
    symbol = notation.find(tokens[0].value)
    if symbol and "unknown" in symbol.traits and len(clause.relations) == 1 and tokens[2:]:
        return tokens[1].type == "REL" and tokens[2].matches("FUNC", "min")
    return tokens[0].matches("FUNC", "min") and not clause.relations


def predicate(found: list[Clause], place: int) -> tuple[str, list[Clause]] | None:
    """What the words after a clause say of it, and the later clauses that are part of that."""
    clause, later = found[place], found[place + 1 : place + 3]
    if not clause.after or re.search(r"\b(?:if|of|in|when|whether|unless|suppose)$", clause.before):
        return None
    clause = replace(clause, after=words_about(found, place))
    if later and not later[0].relations and not clause.relations:
        verb = f"(?:{_IS} )?" if _OPENS.search(clause.before) else f"{_IS} "
        related = rf"{verb}{_RELATED}\b(?! (?:of|from|with|to)$)"
        both = clause.after in ("and", ",") and re.match(related, later[0].after)
        if match := both or re.fullmatch(rf"{_IS} {_RELATED} (?:of|from|with|to)", clause.after):
            return match[1], later[:1]
    if later and clause.after.endswith((" of", " in")) and re.match(_SO_NORMAL, later[0].after):
        return None if later[0].relations else ("~", [])  # "… is linear in Y, so it is normal"
    for kind, pattern in _PREDICATES.items():
        if re.match(rf"(?:{pattern})\b", clause.after):
            moments = (
                len(later) == 2 and clause.after.endswith("mean") and "variance" in later[0].after
            )
            return kind, later if kind == "~" and moments else []
    return None


def words_about(found: list[Clause], place: int) -> str:
    """The words after a clause, in full. Of H in "H and W symm." they are "is symmetric"."""
    clause = found[place]
    words, subject = clause.after, not clause.relations and _OPENS.search(clause.before)
    for other in found[place + 1 : place + 2] if subject and words == "and" else ():
        if not other.relations and not re.search(rf"^is\b|{_RELATED}", other.after):
            words = other.after
    for short, full in _IN_FULL.items():
        words = re.sub(rf"\b(?:{short})\b(?: \.)?", full, words)
    return f"is {words}" if subject and DESCRIBES.match(words) else words


def also_symmetric(words: str) -> bool:
    """Whether words that call a matrix idempotent or definite call it symmetric too."""
    kinds = "(?:idempotent|positive (?:semi ?)?definite|psd)"
    both = rf"symmetric (?:and |, )?{kinds}|{kinds} (?:and |, )?symmetric"
    return bool(re.match(rf"(?:, )?(?:which )?{_IS} (?:{both})", words))


def orthogonal_or_independent(a: Node, said: str, b: Node) -> tuple[Node, str, Node]:
    """The claim that a word makes. ⊥ is at right angles if the shapes allow it."""
    if said == "independent" or (
        said == "perp" and (a.shape.rows != b.shape.rows or a.shape.rows == ONE)
    ):
        return a, "independent", b
    left = build.cov(a, b) if said == "uncorrelated" else build.mul(build.transpose(a), b)
    return left, "=", build.zero(left.shape)


def conditions(
    context: Context, found: list[Clause]
) -> tuple[list[Clause], tuple[tuple[Node, Node], ...]]:
    """Take out "for i = 1, …, n" and the like. Return the rest, and the indices said to differ.

    An index said to have one value, as in "if i = j", is bound to it in `context`.
    """
    rest: list[Clause] = []
    unequal = []
    listing = False
    for place, clause in enumerate(found):
        sides, relations = split(clause.tokens, "REL")
        signs = [relation.value for relation in relations]
        letters = [len(side) == 1 and _is_index(context, side[0]) for side in sides]
        qualifies = place > 0 or bool(
            re.search(r"\b(?:for|all|each|every|if|when|fix)$", clause.before)
        )
        listing = listing and not signs and bool(re.fullmatch(",|to", clause.before))
        if listing or (len(signs) == 2 and letters[1] and set(signs) <= {"<", "<="}):
            continue
        nonzero = signs == ["!="] and [token.value for token in sides[1]] == ["0"]
        if signs == ["in"] or (nonzero and not letters[0] and _RANGES.search(clause.before)):
            continue
        if not (qualifies and letters[0] and len(signs) == 1 and sides[1]):
            rest.append(clause)
            continue
        dotted = any(token.type == "DOTS" for token in clause.tokens)
        listing = signs == ["="] and (
            dotted or clause.after.startswith("to") or _counts_on(found, place)
        )
        if sides[0][0].value in context.notation and not (listing or letters[1]):
            rest.append(clause)
        elif signs == ["!="]:
            first, second = (position(context, parse(side, context.text)) for side in sides)
            unequal.append((first, second))
        elif signs == ["="] and not listing:
            context.bound[sides[0][0].value] = position(context, parse(sides[1], context.text))
        elif not listing:
            raise ReadError("A condition on indices must be = or ≠.", (clause.start, clause.end))
    return rest, tuple(unequal)


def _counts_on(found: list[Clause], place: int) -> bool:
    """Whether a list such as 0, 1, …, p starts here."""
    later = found[place + 1 : place + 2]
    return found[place].after == "," and any(
        not clause.relations and any(t.type in ("DOTS", "NUMBER") for t in clause.tokens[:1])
        for clause in later
    )


def _is_index(context: Context, token: Syntax) -> bool:
    declared = token.value in context.notation.indices
    return token.type == "NAME" and (
        declared or (token.value in "ijkl" and vocabulary(context.notation).is_index(token.value))
    )
