import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lsqlab.site.quoted import unsupported_numbers

PRINTED = "slope -3.9324, R² 0.6511, D 11353.52, p 1.49e-12, (2.5,100.25)"


def unsupported(*texts):
    output = new_output("stream", name="stdout", text=PRINTED)
    cells = [new_code_cell("level = 0.9", outputs=[output]), *map(new_markdown_cell, texts)]
    return [number for number, _ in unsupported_numbers(new_notebook(cells=cells))]


@pytest.mark.parametrize(
    "text",
    [
        "It falls by 3.93 feet, or $-3.9$.",
        "That is 65% or $65.1\\%$, at the 90% level.",
        "D is 11,353.5, or $11{,}353.52$.",
        "From 2.5 to 100.25.",
        "So $p = 1.5 \\times 10^{-12}$.",
        "See Result 2.7, `x = 7.77` and [this](07.77.md), in version 1.14.2.",
        "A 95% interval. <!-- constants: 95% -->",
        "There are 50 cars.",
    ],
)
def test_supported(text):
    assert unsupported(text) == []


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("The slope is 3.94.", "3.94"),
        ("The slope is 3.93240001", "3.93240001"),
        ("It explains 66%.", "66%"),
        ("D is 12,353.5", "12353.5"),
        ("**Figure.** A line. <!-- alt: of slope 4.2 -->", "4.2"),
        ("## Another section\n\nThe slope is 3.93.", "3.93"),
    ],
)
def test_unsupported(text, number):
    assert unsupported(text) == [number]
