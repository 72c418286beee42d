"""How a name is spelt. Its plain form is a stem, accents, a subscript and perhaps a square.

>>> latex_name("betahat_lambda"), shown_name("sigmahat^2")
('\\\\hat{\\\\beta}_{\\\\lambda}', 'σ̂²')
"""

import re
from collections.abc import Mapping

GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
            tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell""",
        ),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩℓ",
        strict=True,
    )
)
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "check": "\u030c", "star": "*"}

_NAME = re.compile(rf"(.+?)((?:{'|'.join(ACCENTS)})*)(?:_(.+?))?(\^2)?")
_ACCENT = re.compile("|".join(ACCENTS))
_LOWERED = str.maketrans("0123456789()", "₀₁₂₃₄₅₆₇₈₉₍₎")


def parts(name: str) -> tuple[str, list[str], str, bool]:
    """The stem, the accents, the subscript, and whether the name ends in a square."""
    match = _NAME.fullmatch(name)
    if match is None:
        return name, [], "", False
    return match[1], _ACCENT.findall(match[2]), match[3] or "", bool(match[4])


def latex_name(name: str) -> str:
    """A name in LaTeX."""
    stem, accents, subscript, squared = parts(name)
    text = _latex_word(stem, 1)
    for accent in accents:
        text = f"{{{text}^*}}" if accent == "star" else rf"\{accent}{{{text}}}"
    if subscript:
        text += f"_{{{_latex_word(subscript, 2)}}}"
    return f"{text}^2" if squared else text


def shown_name(name: str) -> str:
    """A name in Unicode."""
    stem, accents, subscript, squared = parts(name)
    text = GREEK.get(stem, stem) + "".join(ACCENTS[accent] for accent in accents)
    if subscript:
        lowered = subscript.translate(_LOWERED)
        text += lowered if subscript.isdigit() else f"_{GREEK.get(subscript, subscript)}"
    return f"{text}²" if squared else text


def unused_letter(taken: Mapping[str, object] | set[str]) -> str:
    """A letter for an index that is not among those `taken`."""
    letters = [*"ijlmrsuvwabdfghqz", *GREEK]
    return next((letter for letter in letters if letter not in taken), "o")


def _latex_word(word: str, longest: int) -> str:
    """Greek as its command, and a word of more than `longest` letters upright."""
    if word in GREEK:
        return r"\varepsilon" if word == "epsilon" else f"\\{word}"
    word = re.sub(r"[^\w()*+,.-]|_", "", word)
    return rf"\mathrm{{{word}}}" if len(word) > longest and word.isalpha() else word
