"""Turns y := Xβ + ε round, so that y is the primitive with the law and ε := y − Xβ is defined.

A derivative by β then holds the data fixed, while a moment still knows how they were made.
"""

from dataclasses import replace

from lsqlab.algebra.errors import AlgebraError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.declarations import Declaration
from lsqlab.algebra.reading.scanning import scan
from lsqlab.algebra.reading.syntax import split

Names = dict[str, Declaration]


def turn_round(names: Names, notation: Notation) -> None:
    """Give each response its law. `notation` is needed only to know the names."""
    for name, new in list(names.items()):
        if (
            new.line
            and new.definition
            and new.kind == "value"
            and not (new.response or new.head.pattern)
        ):
            try:
                _turn(names, name, notation)
            except AlgebraError:
                continue  # it is reported when the definition is read
    for error in list(names.values()):
        if error.response and error.law and error.line and names[error.response].kind == "value":
            mean, variance, normal = error.law
            centre = error.definition.partition(" - ")[2]
            law = centre if mean == "0" else f"{centre} + ({mean})", variance, normal
            names[error.response] = replace(names[error.response], law=law, line=error.line)
    for name, error in names.items():
        response = names.get(error.response)
        if response and response.line and response.law and not error.line:
            names[name] = replace(error, law=("0", *response.law[1:]))


def _turn(names: Names, name: str, notation: Notation) -> None:
    """If `name` is a fixed part plus an error of mean 0, or is such an error, rewrite the two."""
    new = names[name]
    terms = _terms(new.definition, notation)
    for place, (sign, text, lone) in enumerate(terms):
        other, rest = names.get(lone), terms[:place] + terms[place + 1 :]
        if other is None or sign == "-" or not rest or other.kind != "value" or other is new:
            continue
        if any(_is_random(text, names, notation, {name}) for _, text, _ in rest):
            continue
        if new.law and not other.definition:  # ε := y - Xβ, with a law on ε
            centre = " ".join(f"{'+' if sign == '-' else '-'} {text}" for sign, text, _ in rest)
            names[name] = replace(new, definition=f"{lone} - ({centre})", response=lone)
            return
        if other.response == name or (other.law and other.law[0] == "0" and not other.definition):
            centre = " ".join(f"{sign} {text}" for sign, text, _ in rest)
            names[name] = replace(new, definition="")
            names[lone] = replace(
                other, definition=f"{name} - ({centre})", response=name, line=new.line
            )
            return


def _terms(text: str, notation: Notation) -> list[tuple[str, str, str]]:
    """The sign and text of each term, and its name if it is nothing more."""
    tokens = scan(text, notation)
    runs, signs = split(tokens, "SIGN")
    if any(run and run[-1].type in ("SUP", "OP") for run in runs):
        joined = text.replace("^-1", "^{-1}")
        return _terms(joined, notation) if joined != text else []
    starts = [0, *(sign.end for sign in signs)]
    ends = [*(sign.start for sign in signs), len(text)]
    return [
        (
            sign,
            text[start:end].strip(),
            notation.aliases.get(run[0].value, run[0].value) if len(run) == 1 else "",
        )
        for run, sign, start, end in zip(
            runs, ["+", *(s.value for s in signs)], starts, ends, strict=True
        )
        if run
    ]


def _is_random(text: str, names: Names, notation: Notation, seen: set[str]) -> bool:
    """Whether `text` uses a name with a law, through definitions."""
    for token in scan(text, notation):
        found = names.get(token.value) if token.type == "NAME" and token.value not in seen else None
        seen.add(token.value)
        if found and (found.law or _is_random(found.definition, names, notation, seen)):
            return True
    return False
