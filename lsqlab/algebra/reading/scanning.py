"""From text to tokens that are ready for the grammar: accents and subscripts join their names."""

import re
from collections.abc import Callable, Sequence

from lsqlab.algebra import limits
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.brackets import paired
from lsqlab.algebra.reading.lexer import tokens_of
from lsqlab.algebra.reading.spellings import PLAIN
from lsqlab.algebra.reading.syntax import EDGE, ENDS, Syntax
from lsqlab.algebra.reading.vocabulary import vocabulary

_NUMPY = re.compile(
    r"(?:np|numpy|linalg|scipy)\.|@|\.T\b|\.(?:dot|transpose|sum|mean|var|std)\(|range\("
)
_R = re.compile(r"%[*o^]%|crossprod\(|\)\$rank")
_LIKE_R = re.compile(
    r"\b(?:solve|ginv|[cr]bind|nrow|ncol|NROW|NCOL|dim|rowSums|colSums)\(|<- |\bdiag\([nkp][ +1]*\)"
    r"|^(?!.*X\s*\*).*\b(?:sum|prod|mean)\("
)
_TEXTBOOK = re.compile(
    r"['\\{ᵀ′’⊤]|(?:\^|\*\*)\(?T|\b(?:inv|tr|E|Var|Cov)[(\[]|_[ijkn]\b|_ij|\bI\b|[ᵢⱼ⁻]"
)
_MENDS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r'\A(\s*)["“]([^"“”]+)["”](?=\s*\Z)'), lambda m: f"{m[1]} {m[2]} "),
    (re.compile(r"(?<![^\s(])(`+)([^`]+)\1(?![^\s.,;)])"), lambda m: m[0].replace("`", " ")),
    (re.compile(r"<([^<>=,]{1,80},[^<>=,]{1,80})(?<![-=])>(?!=)"), r"⟨\1⟩"),
    (re.compile("(?<![\\w)])ˆ([βyσ𝛽𝑦𝜎])"), "\\1\u0302"),  # hats, as they come out of a PDF
    (re.compile("(?<=[βyσ𝛽𝑦𝜎])ˆ(?![-−0-9{(T])"), "\u0302"),
    (re.compile("[-−ˉ¯](?=[¹²])"), "⁻"),
    (  # in an equation that is bold throughout, a 1 in these places is not the vector of ones
        re.compile(r"(?:\^[({]?[-−]?|[𝟎𝟐-𝟗]|[𝒏𝒑𝒌𝐧𝐩𝐤] ?[-−+] ?)𝟏+(?![_ᵀ'^])|𝟏+(?=/?[𝟎𝟐-𝟗])"),
        lambda m: m[0].replace("𝟏", "1"),
    ),
]


def scan(text: str, notation: Notation, prose: bool = False) -> list[Syntax]:
    """The tokens of `text`. With `prose`, English words are expected among them."""
    limits.within(len(text), limits.LENGTH, "characters", (limits.LENGTH, len(text)))
    plain = text if text.isascii() and set(text).isdisjoint('`<"') else _plain(text)
    words = vocabulary(notation)
    tokens = paired(tokens_of(plain, words, prose), text, words)
    types = {token.type for token in tokens}
    if "ACCENT" in types or "SUFFIX" in types:
        tokens = _accented(tokens, text, notation)
    if "SUB" in types:
        tokens = _subscripted(tokens, notation)
    return _in_context(tokens, notation, prose)


def dialect(text: str, notation: Notation) -> str:
    """``numpy``, ``r`` or ``plain``, by the signs that only one of them has."""
    if _NUMPY.search(text):
        return "numpy"
    if _R.search(text):
        return "r"
    call = _LIKE_R.search(text) or ("t" not in notation and re.search(r"(?<![\w^\\])t\(", text))
    if not call or is_textbook(text):
        return "plain"
    return "numpy" if "**" in text else "r"


def is_textbook(text: str) -> bool:
    """Whether `text` has a spelling that no code has."""
    return bool(_TEXTBOOK.search(text))


def spelling(tokens: Sequence[Syntax]) -> str:
    """The plain spelling of a subscript or a name, without its braces."""
    signs = {"OPEN": "(", "CLOSE": ")", "SUB": "_", "SUP": "^"}
    kept = (token for token in tokens if token.type.isupper() and token.value != "{")
    return "".join(signs.get(token.type, token.value) for token in kept)


def after_atom(tokens: Sequence[Syntax], start: int) -> int:
    """Where the token or the bracket that stands at `start` ends."""
    depth = 0
    for place in range(start, len(tokens)):
        depth += (tokens[place].type == "OPEN") - (tokens[place].type == "CLOSE")
        if depth <= 0:
            return place + 1
    return max(len(tokens), start + 1)


def _plain(text: str) -> str:
    """`text` in ordinary characters, each in its old place."""
    for pattern, mended in _MENDS:
        text = pattern.sub(mended, text)
    return text.translate(PLAIN)


def _accented(tokens: list[Syntax], text: str, notation: Notation) -> list[Syntax]:
    r"""Make one name of ``\hat{\beta}``, ``hat(beta)``, ``beta-hat`` and ``β̂``."""
    tokens = [EDGE, EDGE, EDGE, *tokens, EDGE, EDGE]
    for place in range(len(tokens) - 1, 2, -1):
        token, following = tokens[place : place + 2] if place < len(tokens) - 1 else (EDGE, EDGE)
        if token.type != "ACCENT":
            continue
        before = tokens[place - 1]
        hyphen = before.matches("SIGN", "-") and tokens[place - 2].end + 1 == token.start
        name = tokens[place - 1 - hyphen]
        if text[token.start] != "\\" and "\\" not in text[token.start : token.end]:
            called = following.type == "OPEN" and following.start == token.end
            prefix = following.type == "NAME" or called
            fits = name.value + token.value in notation or (name.end == token.start and not called)
            if name.type in ("NAME", "NUMBER") and (fits or not prefix):
                tokens[place - hyphen : place + 1] = [token.standing("SUFFIX", token.value)]
                continue
            if not prefix:
                tokens[place] = token.standing("WORD", token.value)
                continue
        end = after_atom(tokens, place + 1)
        inside = tokens[place + 2 : end - 1] if following.type == "OPEN" else [following]
        scripts = len(inside) > 2 and after_atom(inside, 2) == len(inside)
        scripts = scripts and inside[1].type in ("SUB", "SUP") and token.value != "bar"
        if inside[:1] and inside[0].matches("FUNC", "E") and token.value == "hat":
            tokens[place:end] = [token.standing("NAME", "Ehat"), *inside[1:]]
        elif inside and inside[0].type == "NAME" and (len(inside) == 1 or scripts):
            last = inside[0].end if scripts else tokens[end - 1].end
            name = Syntax("NAME", inside[0].value + token.value, token.start, last)
            tokens[place:end] = [name, *inside[1:]]
    return _fitted(_suffixed(tokens[:-2])[3:])


def _fitted(tokens: list[Syntax]) -> list[Syntax]:
    """The estimated mean Ê(Y) is ŷ, and Ê(Yᵢ) is ŷᵢ."""
    for place, token in enumerate(tokens):
        if token.value != "Ehat":
            continue
        end = after_atom(tokens, place + 1)
        inside = tokens[place + 2 : end - 1]
        if inside and inside[0].type == "NAME" and (not inside[1:] or inside[1].type == "SUB"):
            name = Syntax("NAME", f"{inside[0].value}hat", token.start, inside[0].end)
            tokens[place:end] = [name, *inside[1:]]
    return tokens


def _suffixed(tokens: list[Syntax]) -> list[Syntax]:
    done: list[Syntax] = []
    for token in tokens:
        if token.type != "SUFFIX":
            done.append(token)
            continue
        place = -3 if done[-2].type in ("SUB", "SUP") else -1
        if done[place].type == "NAME":
            name, end = done[place], token.end if place == -1 else done[place].end
            done[place] = Syntax("NAME", name.value + token.value, name.start, end)
        else:
            done.append(token.standing("BAD", "This mark must follow a name."))
    return done


def _subscripted(tokens: list[Syntax], notation: Notation) -> list[Syntax]:
    """Make one name of a declared ``X_1``, and put subscripts first, so that xᵀᵢ is xᵢᵀ."""
    for place, name in enumerate(tokens):
        if (name.type not in ("NAME", "FUNC") and name.value != "‖") or (
            place and tokens[place - 1].type in ("SUP", "SUB")
        ):
            continue
        start = place + 1
        if start < len(tokens) and tokens[start].type in ("SUP", "PRIME"):
            start = after_atom(tokens, start + 1) if tokens[start].type == "SUP" else start + 1
        if start + 1 >= len(tokens) or tokens[start].type != "SUB":
            continue
        end = after_atom(tokens, start + 1)
        below, above = spelling(tokens[start + 1 : end]), tokens[place + 1 : start]
        forms = [
            f"{name.value}_{form}" for form in (below, below.strip("()"))[: 1 + (len(below) > 3)]
        ]
        if tokens[start].value == "" and below == "2":
            forms.append(f"{name.value}^2")
        if declared := next(
            (f for f in forms if f in notation and not _is_family(f, notation)), ""
        ):
            tokens[place:end] = [Syntax("NAME", declared, name.start, tokens[end - 1].end), *above]
        elif tokens[start].value == "" and below == "1" and name.value.isupper() and not above:
            tokens[start:end] = [tokens[end - 1].standing("NAME", "1")]
        elif not (name.value[0].isupper() and len(below) > 1 and below[0] not in "(-"):
            tokens[place + 1 : end] = [*tokens[start:end], *above]
    return tokens


def _is_family(name: str, notation: Notation) -> bool:
    """Whether the subscript of this declared name is a parameter, as that of h_i is."""
    stem = name.partition("_")[0]
    return any(
        alias.startswith(f"{stem}_") and "#" in alias
        for alias, target in notation.aliases.items()
        if target == name
    )


def _in_context(tokens: list[Syntax], notation: Notation, prose: bool) -> list[Syntax]:
    """Settle the tokens whose meaning depends on their neighbours."""
    depth, before = 0, EDGE
    for place, token in enumerate(tokens):
        type = token.type
        if type == "NAME":
            if token.value in _OPERATORS and token.value not in notation:
                _operator(
                    token, tokens[place + 1] if place + 1 < len(tokens) else EDGE, before, prose
                )
        elif before.type == "SUP" and token.matches("FUNC", "tr"):
            token.type, token.value = "NAME", "T"
        elif type in ("OPEN", "CLOSE"):
            depth += 1 if type == "OPEN" else -1
        elif type == "PRIME" and before.type not in ENDS:
            if before.type == "SUP" or (depth and before.type in ("OPEN", "SIGN")):
                token.type = "NAME"
        elif depth and type in ("COLON", "OP", "STOP", "WORD"):
            following = tokens[place + 1]
            alone = before.type in ("OPEN", "COMMA") or following.type in ("CLOSE", "COMMA")
            if type == "WORD":
                token.type = "KEY" if token.value in ("for", "in", "to") else type
            elif alone and token.value in ":·.":
                token.type, token.value = "NAME", ":"
            elif type == "COLON":
                token.type = "KEY"
        before = token
    return tokens


_OPERATORS = {"Sigma": "sum", "Pi": "prod", "t": "T", "T": "T", "V": "Var"}


def _operator(token: Syntax, following: Syntax, before: Syntax, prose: bool) -> None:
    """A letter that is an operator when the notation does not declare it."""
    if before.type in ("SUP", "SUB", "SIGN") and token.value in "tT" and following.value != "(":
        return
    if token.value == "V":
        called = following.type == "OPEN" and following.start == token.end
        if called and following.value != "{" and (prose or before.type not in ENDS):
            token.type, token.value = "FUNC", "Var"
    elif token.value == "T":
        token.type = "PRIME" if before.type in ENDS else "NAME"
    elif token.value == "t":
        if following.matches("OPEN", "(") and before.type != "SUP" and before.value != "~":
            token.type, token.value = "FUNC", "T"
    elif following.type in ("SUB", "SUP", "NAME", "OPEN", "FUNC", "NUMBER", "FRAC"):
        token.type, token.value = "FUNC", _OPERATORS[token.value]
