"""Finds the claims in LaTeX, Markdown and notebooks, and checks them.

`latex` and `markdown` turn a file into `pieces`, with `macros` expanded. `layout` and `chains` cut
each formula into links, and `trials` puts each link to `lsqlab.algebra`. `outcomes` decides what
to report: a false link is a slip unless `excuses` finds that it was never claimed in general.
"""

from pathlib import Path

from lsqlab.algebra.errors import NotationError
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading import DEFAULT
from lsqlab.documents.checker import Checker
from lsqlab.documents.findings import Claim, Display, Outcome
from lsqlab.documents.latex import latex_pieces
from lsqlab.documents.markdown import markdown_pieces, notebook_cells
from lsqlab.documents.pieces import Piece
from lsqlab.documents.sources import DocumentError, Source, read_text, unix_lines

__all__ = [
    "Claim",
    "Display",
    "DocumentError",
    "Outcome",
    "check_markdown",
    "read_notation",
    "verify_file",
]

_LATEX = (".tex", ".latex", ".ltx", ".rnw")
_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd")


def verify_file(
    path: str | Path, notation: Notation = DEFAULT, displays_only: bool = False
) -> list[Claim]:
    """The claims of a file in order: all, or only those that the book's build would check."""
    checked = Checker(notation).check(_pieces(Path(path)), displays_only)
    return [claim for _, claims in checked for claim in claims]


def check_markdown(text: str, notation: Notation = DEFAULT) -> list[Display]:
    """Each display of a page, with its mark.

    >>> [display.mark for display in check_markdown("$$HH = H$$ <!-- false --> $$H = I$$")]
    ['proved', 'false']
    """
    pieces = list(markdown_pieces([Source(unix_lines(text))]))
    checked = Checker(notation).check(pieces, displays_only=True)
    return [Display.of(formula.opener.line, formula.latex, claims) for formula, claims in checked]


def read_notation(path: Path | None) -> Notation:
    """The default notation, with the declarations of a file if one is given."""
    try:
        return Notation.parse(read_text(path)) if path else DEFAULT
    except NotationError as error:
        raise DocumentError(f"{path}: {error}") from error


def _pieces(path: Path) -> list[Piece]:
    suffix = path.suffix.lower()
    if suffix not in (*_LATEX, *_MARKDOWN, ".ipynb"):
        raise DocumentError(f"{path} is not a .tex, .md or .ipynb file")
    source = Source(read_text(path), str(path))
    if suffix in _LATEX:
        return list(latex_pieces(source))
    cells = [source] if suffix in _MARKDOWN else notebook_cells(source.text, source.file)
    return list(markdown_pieces(cells))
