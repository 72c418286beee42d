"""Reading a linear hypothesis written with the names of the coefficients."""

import re
from collections.abc import Sequence

import numpy as np
from formulaic.errors import FormulaicError
from formulaic.utils.constraints import LinearConstraints

from lsqlab.numeric.arrays import Array
from lsqlab.numeric.errors import FormulaError, unknown


def read_hypothesis(text: str, names: Sequence[str]) -> tuple[Array, Array, tuple[str, ...]]:
    """C and d of Cβ = d, and the text of each equation. A lone expression is set to zero.

    >>> C, d, _ = read_hypothesis("log(x) = 2*g[b] + 1", ["log(x)", "g[b]"])
    >>> C.tolist(), d.tolist()
    ([[1.0, -2.0]], [1.0])
    """
    order = sorted(range(len(names)), key=lambda j: -len(names[j]))
    spellings = (r"\s*".join(map(re.escape, names[j].replace(" ", ""))) for j in order)
    known = "|".join(rf"`?(?P<b{j}>{s})`?(?![\w.])" for j, s in zip(order, spellings, strict=True))
    tokens = re.compile(
        rf"{known}|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{{1,3}})?)"
        r"|(?P<end>[,;\n]|\Z)|(?P<sign>==?|[-+*/()])|(?P<other>[^-+*/=,;\s]+)"
    )
    equations, parts, start = [], list[str](), 0
    for token in tokens.finditer(text):
        kind = str(token.lastgroup)
        if kind == "other":
            raise FormulaError(unknown("coefficient", token[0], names))
        if kind == "end":
            if parts:
                equations.append((text[start : token.start()].strip(), parts))
            parts, start = [], token.end()
        elif kind == "number":
            parts.append(np.format_float_positional(float(token[0]), trim="0"))
        else:
            parts.append(token[0][0] if kind == "sign" else kind)
    if not equations:
        raise FormulaError("the hypothesis is empty")
    rows = [row for written, parts in equations for row in _solved(written, parts, len(names))]
    C, d, labels = zip(*rows, strict=True)
    return np.array(C), np.array(d), labels


def _solved(written: str, parts: list[str], k: int) -> list[tuple[Array, float, str]]:
    """One row for each equals sign of a chain such as a = b = 0."""
    sides = " ".join(parts).split("=")
    sides = sides if len(sides) > 1 else [*sides, "0"]
    variables = [f"b{j}" for j in range(k)]
    try:
        chain = ", ".join(f"({side}) - ({sides[-1]})" for side in sides[:-1])
        found = LinearConstraints.from_spec(chain, variables)
    except (FormulaicError, RuntimeError, ZeroDivisionError, TypeError, ValueError):
        raise FormulaError(f"{written!r} is not a linear equation such as 2*a - b = 1") from None
    rows = zip(found.constraint_matrix, found.constraint_values, strict=True)
    several = len(sides) > 2
    return [
        (c.astype(float), float(value), f"{written} ({i})" if several else written)
        for i, (c, value) in enumerate(rows, 1)
    ]
