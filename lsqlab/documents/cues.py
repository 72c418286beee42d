"""What the English around a formula says of it: that it is supposed, or denied, or defined.

A cue never makes a claim correct. It only explains why a false one is not a slip.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lsqlab.documents.pieces import Formula, Heading, Piece, Prose
from lsqlab.documents.sources import text_of

FORMULA = "§"
"""Stands for a formula among the words."""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_REACH = 400  # characters of prose that are looked at on each side of a formula
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_SECTION_END = re.compile("¶")
_SENTENCE_END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bw\.r\.t)[.!?](?=\s)|" + _PARAGRAPH_END.pattern
)
_CARRIED_ON = re.compile(r"\s*(Then|In th(is|at) case|Show|So|Hence|Thus)\b")
_FULL_STOP = re.compile(r"\.(\s|\$|\\\\|\\end\{\w+\*?\})*$")
_SUPPOSING = _words(
    r"""\b(?: if | iff | when | whenever | unless | until | suppos(?:e|ing) | assum(?:e|ing|ption)
    | provided | whether | hypothes[ie]s | null | against | versus | test(?:ing)? | subject\ to
    | s\.t\. | such\ that | constraints? | restrictions? | requires? | requiring | impos(?:e|ing)
    | (?:in|for)\ the\ (?:special\ )?case | satisfying | wants? | seek | wish | must\ have )(?!\w)
    (?: (?: (?!\b(?:then|gives?|yields?|gets?|obtain|find|shows?|prove|so(?!\ that)|hence|thus
                   |implies|becomes|follows|reduces|see|note|know)\b) [^,;]
          | ,(?=\s*(?:and|or|i\.e\.|that\ is|so\ that|with)\b) ){0,90}
        (?: \b(?:that|and|or|form|model|with|where|now|instead|also)\b
          | (?:i\.e\.|that\ is),? | (?:sis|null|aint|tion|model)\ is(?<!solution\ is) | [§:] ) )?
    [\s:(]*$"""
)
_LASTING = _words(r"\b(?:suppose|assume|throughout|from\ now\ on)\b")
_ASKING = _words(r"\b(?:show|prove|find|derive|compute|calculate|simplify|what)\b")
_PASSING = _words(r"\b(?:if|when|whenever|at|for|under|as)\s*$")
_EXPLAINING = _words(r"\b(?:where|with)\ (?:[^,;]{0,40}(?:§,?|and)\ ?)?$")
_CHOOSING = _words(r"\b(?:for|with|at|under|take|taking|put|putting|set|setting|choos\w+)\s*$")
_QUALIFYING = _words(
    r"""^[\s,(]* (?:holds\s+|is\s+true\s+)? (?:only\s+|exactly\s+)?
    (?:if|iff|when|whenever|unless|provided|under|in\ the\ case)\b (?P<clause>[^,;]*)"""
)
_CONDITIONAL = _words(
    r"\b(?:if|when|whenever|under)\b(?P<clause>(?:(?!\bthen\b)[^,;])*)(?:,|\bthen\b)"
)
_USUAL = _words(
    r"""(?<!not\ )\b(?: full | rank | invertible | non-?singular | exists? | linearly | normal\w*
    | gauss\w* | uncorrelated | independent | homos[ck]\w* | definite | symmetric | idempotent
    | diagonal | intercept | constant | (?<!null\ )(?<!reduced\ )model | assumptions?
    | fixed | known | we | you | one | needed | necessary )\b"""
)
_POSING = _words(r"\b(?:solv(?:e|es|ing)|system|solutions?\ (?:of|to))[\s:]*$")
_DENYING = _words(
    r"""\b(?: not\ (?:\w+\ )?(?:true|the\ case|hold|follow|imply|mean|write|say|conclude|have)
    | (?:cannot|can't|don't|never)\ (?:\w+\ )?(?:write|say|conclude|assume|have)
    | false | wrong(?:ly)?
    | incorrect(?:ly)? | mistakes? | misconception | tempt(?:ing|ed) | fails? | invalid
    | no\ solution | disprove | common\ error )\b"""
)
_NAMING = _words(
    r"""\b(?: let | defin\w+ | denot\w+ | writ(?:e|ing) | where | with | put | set | take | call
    | consider )\b [^,;]{0,60} $"""
)
_SOLVING = _words(
    r"""\b(?: to\ (?:zero|0|§) | solv\w+ | vanish\w* | stationary | first.order\ conditions?
    | (?:score|likelihood|estimating)\ equations? | (?:is|equals?)\ zero )(?!\w)"""
)
_SPECIAL_CASE = _words(
    r"""\b(?: if | when | suppose | assum\w+ | for\ an? | with | in\ an? | under | consider )\b
    [^,;.¶]{0,60}? \b(?P<case> (?<=is\ )square | square\ design | orthonormal
    | orthogonal\ (?:design|columns)
    | (?:columns|design|predictors|regressors|covariates)\ [^,;]{0,20}orthogonal | cent(?:e?red)
    | standardi[sz]ed | (?<!non-)singular | rank.deficient | not\ (?:of\ |have\ )?full
    | heteros[ck]edastic\w* | (?:auto)?correlated | unequal\ variances | misspecified
    | true\ model | through\ the\ origin | saturated | balanced | intercept.only )\b"""
)
_ANY = _words(  # The name must end the phrase that "any" begins: not so in "a vector by M".
    r"""\b(?:any|every|all|arbitrary|some|an?|each)\s+
    (?: (?!(?:by|of|in|into|on|onto|to|with|from|for|at|as|than|is|are|that|which|then|so)\s)
        [\w§-]+,?\s+ ){0,4} (?<!\w,\ )$"""
)
_BE_ANY = _words(r"^\s*(?:and\ §\s*)?(?:be\s+(?:an?|any|some)|is\s+(?:any|arbitrary))\b")
_CALLED_MATRIX = _words(r"\b(?:matrix|vector)\s*$")
_IS_MATRIX = _words(r"^\s*(?:be|is)\s+(?:(?:an?|any|the)\s+(?:[\w§-]+\s+){0,3}matrix|diagonal)\b")


@dataclass(frozen=True)
class Setting:
    """The words of a formula's sentence that come `before` and `after` it.

    `case` is a special case to which the text has confined itself in words. A sentence
    that starts with "Then" shares its number with the one before.

    >>> Setting("If the model is right and ", ", then").supposes
    True
    >>> Setting("If X has full rank, then ").supposes
    False
    """

    before: str = ""
    after: str = ""
    case: str = ""
    sentence: int = 0
    paragraph: int = 0

    def within(self, before: str, after: str) -> "Setting":
        """The setting of a part of the formula, which has these words of it on each side."""
        before, after = (" ".join(words.split()) for words in (self.before + before, after))
        return replace(self, before=f"{before} ", after=f"{after} {self.after}")

    @property
    def asks(self) -> bool:
        """Whether the sentence sets a problem, whose solution will follow."""
        return bool(_ASKING.search(f"{self.before} {self.after}"))

    @property
    def lasts(self) -> bool:
        """Whether what is supposed here stays supposed to the end of the section."""
        return bool(_LASTING.search(self.before))

    @property
    def passes(self) -> bool:
        """Whether the formula picks a case for this sentence only, as after "when" or "at"."""
        return bool(_PASSING.search(self.before))

    @property
    def explains(self) -> bool:
        """Whether the formula follows "where", and so may define a name that was just used."""
        return bool(_EXPLAINING.search(self.before))

    @property
    def supposes(self) -> bool:
        """Whether the formula is the condition of an "if", a hypothesis or a constraint."""
        listed = self.lasts or self.after.lstrip().startswith("and")
        return bool(_SUPPOSING.search(self.before.replace("§,", "§") if listed else self.before))

    @property
    def chooses(self) -> bool:
        """Whether it follows a word that may pick a case, as "for" and "with" do."""
        return bool(_CHOOSING.search(self.before))

    @property
    def qualified(self) -> bool:
        """Whether a condition follows it."""
        match = _QUALIFYING.search(self.after)
        return match is not None and not _USUAL.search(match["clause"])

    @property
    def condition(self) -> str:
        """An "if" clause in words that comes before it, unless that is a usual assumption."""
        clauses = (match["clause"].strip() for match in _CONDITIONAL.finditer(self.before))
        worded = (c for c in clauses if re.search(r"\b(?!and\b|or\b)[A-Za-z]{2}", c))
        return next((c.replace(FORMULA, "…") for c in worded if not _USUAL.search(c)), "")

    @property
    def poses(self) -> bool:
        """Whether the formula directly follows "solve" or the like."""
        return bool(_POSING.search(self.before))

    @property
    def denies(self) -> bool:
        """Whether the sentence calls something false."""
        return bool(_DENYING.search(f"{self.before} {FORMULA} {self.after}"))

    @property
    def names(self) -> bool:
        """Whether the formula follows "let", "where" or the like."""
        return bool(_NAMING.search(self.before))

    @property
    def solves(self) -> bool:
        """Whether the sentence is about solving an equation."""
        return bool(_SOLVING.search(f"{self.before} {FORMULA} {self.after}"))

    @property
    def generalises(self) -> bool:
        """Whether a name here stands for anything of its kind, as in "for any matrix A"."""
        return bool(_ANY.search(self.before) or _BE_ANY.search(self.after))

    @property
    def calls_it_matrix(self) -> bool:
        """Whether a name here is said to be a matrix or a vector."""
        return bool(_CALLED_MATRIX.search(self.before) or _IS_MATRIX.search(self.after))


def settings(pieces: Sequence[Piece]) -> Iterator[Setting]:
    """The setting of each formula among `pieces`."""
    prose, places = _running_text(pieces)
    ends = (end for end in _SENTENCE_END.finditer(prose) if not _CARRIED_ON.match(prose, end.end()))
    sentences = [end.start() for end in ends]
    paragraphs = [end.start() for end in _PARAGRAPH_END.finditer(prose)]
    cases = list(_special_cases(prose))
    for place in places:
        earlier, later = prose[max(place - _REACH, 0) : place], prose[place + 1 : place + _REACH]
        begun = bisect_right(cases, place, key=lambda case: case[0])
        in_force = [name for _, end, name in cases[max(begun - 5, 0) : begun] if place < end]
        yield Setting(
            _plain(_SENTENCE_END.split(earlier)[-1]) + " ",
            _plain(_SENTENCE_END.split(later)[0]),
            in_force[-1] if in_force else "",
            bisect_right(sentences, place),
            bisect_right(paragraphs, place),
        )


def _special_cases(prose: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends: with its paragraph or, after "suppose", with its section."""
    for match in _SPECIAL_CASE.finditer(prose.replace("\n", " ")):
        end = (_SECTION_END if _LASTING.match(match[0]) else _PARAGRAPH_END).search(
            prose, match.end()
        )
        yield match.start(), end.start() if end else len(prose), match["case"]


def _plain(prose: str) -> str:
    return " ".join(re.sub("[*_]", "", prose).split())


def _running_text(pieces: Sequence[Piece]) -> tuple[str, list[int]]:
    """The prose, and where its formulas stand. Blank lines round a display end no sentence."""
    texts = []
    for piece in pieces:
        if isinstance(piece, Formula):
            stop = ". " if _FULL_STOP.search(text_of(piece.tokens[-40:])) else ""
            texts.append(f"\0{FORMULA}\0{stop}" if piece.displayed else FORMULA + stop)
        elif isinstance(piece, Prose):
            texts.append(re.sub("[§¶\0]", " ", piece.text))
        elif isinstance(piece, Heading):
            texts.append("\n\n¶\n\n")
    stretches = "".join(texts).split("\0")
    prose = " ".join(
        text.strip() if text.lstrip()[:1].islower() else text.rstrip() for text in stretches
    )
    return prose, [match.start() for match in re.finditer(FORMULA, prose)]
