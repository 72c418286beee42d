"""The pieces of a Markdown document, or of the Markdown cells of a notebook.

A Markdown parser says which lines are code. The mathematics is found here, because the dialects
of Jupyter, MyST, Pandoc and GitHub each have delimiters of their own, and all are accepted.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from markdown_it import MarkdownIt

from lsqlab.documents.macros import Macros
from lsqlab.documents.pieces import DISPLAYS, Formula, Heading, Piece, Prose, markers
from lsqlab.documents.sources import DocumentError, Kind, Source, Token, tokens, unix_lines

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "html_block"])
_MATH_FENCE = re.compile(r"\{?math\b")
_PROSE_FENCE = re.compile(
    r"\{(=latex|=tex|prf:\w+|admonition|attention|caution|danger|dropdown|exercise|hint|important"
    r"|margin|note|proof|seealso|sidebar|solution|tip|toggle|topic|warning)\}"
)
_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
# (?>x+) is the same as x++, which Python before 3.11.5 matches wrongly.
_PIECE = re.compile(
    rf"""
      <!--(?P<comment>.*?)(?:-->|\Z)
    | <(?P<tag>pre|code|script|style)\b .*? (?:</(?P=tag)>|\Z)
    | (?:\{{math\}}|\$)`(?P<role>[^`]+)`\$?
    | (?P<ticks>`+)(?!`) {_IN_PARAGRAPH}{{1,2000}}? (?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>(?:[^\\]|\\.)*?)\$\$
    | \\\\?\[(?P<brackets>(?:(?!\\\[){_IN_PARAGRAPH})*?)\\\\?\]
    | \\\\?\((?P<parentheses>(?:(?!\\\(){_IN_PARAGRAPH})*?)\\\\?\)
    | (?P<environment>\\begin\{{(?P<name>(?:{DISPLAYS}|aligned)\*?)\}}
                      .*? (?:\\end\{{(?P=name)\}}|\Z))
    | (?P<definition>\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^\n]*)
    | (?P<unclosed>\$\$)
    | \$\d[\d,.]*[kKmM]?(?=[\s,.;:)/-][^$=\\^_]*(?:\s\$|\$\d|\Z))
    | \$(?P<inline>(?>(?:\\(?:text|mbox)\{{[^{{}}]*\}}|\\.|(?![$\\`]){_IN_PARAGRAPH})+))\$
    | (?P<heading>^\#{{1,6}}[ ])
    | \\. | `+
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DISPLAYED = ("display", "brackets", "environment")


def markdown_pieces(sources: Iterable[Source]) -> Iterator[Piece]:
    """The pieces of one document in order. Code, and comments other than markers, are left out."""
    macros = Macros()
    for source in sources:
        masked = replace(source, text="\n".join(_without_code(source.text.split("\n"))))
        position = 0
        for match in _PIECE.finditer(masked.text):
            yield Prose(masked.text[position : match.start()])
            yield from _found(match, masked, macros)
            position = match.end()
        yield Prose(masked.text[position:] + "\n\n")


def notebook_cells(text: str, file: str) -> list[Source]:
    """The Markdown cells of a notebook, numbered from 1 among all its cells."""
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return [
            Source(unix_lines("".join(cell["source"])), file, number)
            for number, cell in cells
            if cell["cell_type"] == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise DocumentError(f"{file} is not a notebook: its JSON is broken: {error}") from error
    except (KeyError, TypeError, RecursionError) as error:
        raise DocumentError(f"{file} is not a notebook of format 4") from error


def _found(match: re.Match[str], source: Source, macros: Macros) -> Iterator[Piece]:
    kind = match.lastgroup
    opener = Token(match[0], source, *match.span())
    if kind == "comment":
        yield from markers(match[kind], source, opener.line)
    elif kind == "heading":
        yield Heading()
    elif kind == "unclosed":
        fault = opener._replace(text="this formula has no closing $$", kind=Kind.FAULT)
        yield Formula([fault], match[0], opener, displayed=True)
    elif kind not in (None, "tag", "ticks"):
        try:
            run = list(macros.expand(tokens(source, *match.span(kind))))
        except DocumentError as error:
            run = [opener._replace(text=str(error), kind=Kind.FAULT)]
        if kind != "definition":
            yield Formula(run, match[kind], opener, displayed=kind in _DISPLAYED)


def _without_code(lines: list[str]) -> list[str]:
    """The same lines, with code and quotation marks blanked and fenced mathematics in ``$$``."""
    lines = list(lines)
    for block in _BLOCKS.parse("\n".join(lines)):
        first, end = block.map or (0, 0)
        if block.type == "blockquote_open":
            lines[first:end] = [re.sub(r"^[ \t]*>", " ", line) for line in lines[first:end]]
        elif block.type == "code_block" and not re.search(r"\$\$|\\(begin|end)\{", block.content):
            lines[first:end] = [""] * (end - first)
        elif block.type == "fence":
            inside = block.content.split("\n")[:-1]
            lines[first:end] = _unfenced(block.info.strip(), inside)[: end - first]
    return lines


def _unfenced(info: str, inside: list[str]) -> list[str]:
    """What a fenced block means to the checker, in as many lines as it had with its two fences."""
    if _MATH_FENCE.match(info):
        rows = ["" if re.match(r"\s*:\w+:", line) else line or r"\\" for line in inside]
        return ["$$" + info.partition(" ")[2], *rows, "$$"]
    return ["", *(_without_code(inside) if _PROSE_FENCE.match(info) else [""] * len(inside)), ""]
