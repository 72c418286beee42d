"""Numbers in a chapter's prose must come from its code.

A decimal or a percentage in the text must be a rounding of a number that a code cell of the same
section prints or contains. nbval holds the stored outputs to the code, and this holds the prose
to the stored outputs, so the text can be plain text and yet cannot go stale.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from nbformat import NotebookNode

from lsqlab.site.chapters import prose

NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+(?:e[-+]?\d+)?")
QUOTED = re.compile(r"(?<![\w.])(?:\d+(?:\.\d+)?\\?%|\d+\.\d+(?!\.?\d))")
CONSTANTS = re.compile(r"<!--\s*constants:(.*?)-->", re.DOTALL)
NOT_PROSE = re.compile(
    r"<!--(?!\s*alt:).*?-->|`+[^`]*`+|\]\([^)]*\)"
    r"|\b(?:Result|Definition|Figure|Exercise|Section)s?\s+\d+\.\d+",
    re.DOTALL,
)
THOUSANDS = re.compile(r"(?<=\d)(?:,|\{,\}|\\,)(?=\d{3}\b)")
SECTION = re.compile(r"^(?=## )", re.MULTILINE)


def unsupported_numbers(notebook: NotebookNode) -> Iterator[tuple[str, str]]:
    """Each quoted number that its section's code does not give, with the words around it."""
    constants = QUOTED.findall(" ".join(CONSTANTS.findall(prose(notebook))))
    for text, code in _sections(notebook):
        known = [Decimal(number) for number in NUMBER.findall(f"{code} {THOUSANDS.sub('', code)}")]
        known += [value.scaleb(-value.adjusted()) for value in known if "10^" in text]
        text = THOUSANDS.sub("", NOT_PROSE.sub(" ", text))
        for found in QUOTED.finditer(text):
            number = found[0].replace("\\", "")
            if number not in constants and not any(rounds_to(value, number) for value in known):
                yield number, " ".join(text[max(0, found.start() - 30) : found.end() + 20].split())


def rounds_to(value: Decimal, quoted: str) -> bool:
    """Whether `quoted` is `value` to the digits given. A percentage may stand for a fraction.

    >>> [rounds_to(Decimal("0.6511"), text) for text in ("0.65", "65%", "0.66", "0.650")]
    [True, True, False, False]
    """
    number = Decimal(quoted.rstrip("%"))
    half_unit = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)
    scales = (1, 100) if quoted.endswith("%") else (1,)
    return any(abs(value * scale - number) <= half_unit for scale in scales)


def _sections(notebook: NotebookNode) -> list[list[str]]:
    """The prose, and the code with its outputs, under each second-level heading."""
    sections = [["", ""]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            continued, *started = SECTION.split(cell.source)
            sections[-1][0] += f"\n\n{continued}"
            sections += [[text, ""] for text in started]
        else:
            sections[-1][1] += "\n".join(["", cell.source, *_printed(cell)])
    return sections


def _printed(cell: NotebookNode) -> Iterator[str]:
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" not in data:
            yield output.get("text", "")
            yield from (data.get(f"text/{kind}", "") for kind in ("plain", "latex", "markdown"))
