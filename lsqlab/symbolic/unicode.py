"""The printer's LaTeX respelt for a terminal."""

import re

from lsqlab.algebra.names import ACCENTS, GREEK

_SIGNS = GREEK | {
    "varepsilon": "ε",
    "top": "T",
    "sum": "Σ",
    "prod": "Π",
    "partial": "∂",
    "cdot": "·",
    "circ": "∘",
    "times": "×",
    "sim": "~",
    "ne": "≠",
    "le": "≤",
    "ge": "≥",
    "preceq": "≤",
    "succeq": "≥",
    "prec": "<",
    "succ": ">",
    "lVert": "‖",
    "rVert": "‖",
    "lvert": "|",
    "rvert": "|",
    "left": "",
    "right": "",
}
_WHOLE = {
    r"\perp\!\!\!\perp": "⫫",
    r"\begin{bmatrix} ": "[",
    r" \end{bmatrix}": "]",
    r" \\": ";",
    " &": ",",
}
_SMALL = {
    "^": dict(zip("0123456789+-Tnp", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿᵖ", strict=True)),
    "_": dict(zip("0123456789+-=()ijklnpx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₗₙₚₓ", strict=True)),
}
_TOKEN = re.compile(r"\\[A-Za-z]+|.")


def unicode(latex: str) -> str:
    r"""A formula on one line.

    >>> print(unicode(r"\frac{1}{n - 1} \sum_{i=1}^{n} x_{i}^\top \hat{\beta}"))
    1/(n - 1) Σᵢ₌₁ⁿ xᵢᵀ β̂
    """
    for old, new in _WHOLE.items():
        latex = latex.replace(old, new)
    return _group(_TOKEN.findall(latex)[::-1])


def _group(tokens: list[str]) -> str:
    """Everything up to the closing brace. The next token is the last of the list."""
    text = ""
    while tokens and tokens[-1] != "}":
        text += _item(tokens)
    del tokens[-1:]
    return text


def _item(tokens: list[str]) -> str:
    token = tokens.pop()
    if token == "{":
        return _group(tokens)
    if token in _SMALL:
        script = _item(tokens).replace(" ", "")
        if set(script) <= _SMALL[token].keys():
            return "".join(_SMALL[token][character] for character in script)
        return script if script == "*" else token + _whole(script)
    name = token.removeprefix("\\")
    if name == token:
        return token
    if name == "frac":
        return f"{_whole(_item(tokens))}/{_whole(_item(tokens))}"
    if name == "sqrt":
        return f"√{_whole(_item(tokens))}"
    if name in ACCENTS:
        return _item(tokens) + ACCENTS[name]
    return _item(tokens) if name in ("operatorname", "mathrm", "mathbf") else _SIGNS.get(name, name)


def _whole(text: str) -> str:
    """`text`, in brackets unless it is one thing."""
    text = text.replace("∂ ", "∂")
    return f"({text})" if re.search(r"[ /+-]", re.sub(r"\([^()]*\)", "", text)) else text
