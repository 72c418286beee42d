"""The pieces of a LaTeX document, and of the files that it includes."""

import re
from collections.abc import Iterator
from pathlib import Path

from lsqlab.documents.macros import Macros
from lsqlab.documents.pieces import DISPLAYS, Formula, Heading, Piece, Prose, markers
from lsqlab.documents.sources import (
    Kind,
    Source,
    Stream,
    Token,
    read_text,
    text_of,
    tokens,
)

_VERBATIM = r"[vV]erbatim\*?|lstlisting|minted|comment|alltt|Sinput|Soutput|tikzpicture"
_NOT_TEX = re.compile(
    rf"""
      %+[ \t]*lsqlab:(?P<marker>[^\n]*)
    | (?P<tex> \\[\\%] | %[^\n]* )
    | \\begin\s*\{{(?P<name>{_VERBATIM})\}} .*? (?:\\end\s*\{{(?P=name)\}}|\Z)
    | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{{\[]) [^\n]*? (?P=fence)
    | \\(?:url|href|lstinline)\{{[^{{}}\n]*\}}
    | ^[ \t]*\\iffalse\b .*? (?:\\(?:fi|else)\b|\Z)
    | ^<<[^\n]*>>= .*? (?:^@|\Z)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_HEADINGS = re.compile(r"\\(chapter|(sub)*section|question|problem|exercise)")
_DIVISIONS = re.compile(r"frame|problem|question|exercise|example|theorem|lemma|proposition")
_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}


def latex_pieces(source: Source) -> Iterator[Piece]:
    """The pieces of the document in order. Comments, verbatim text and code are left out."""
    macros = Macros(_Includes(Path(source.file)).load)
    stream = Stream(macros.expand(_tokens(source)))
    words: list[str] = []
    while stream:
        token = stream.take()
        name = text_of(stream.argument()) if token.text in (r"\begin", r"\end") else ""
        if (token.text, name) == (r"\end", "document") and token.source is source:
            break
        if found := list(_starting_at(token, name, stream)):
            yield from (Prose("".join(words)), *found)
            words = []
        elif name or token.text in (r"\item", r"\par"):
            words.append("\n\n")
        else:
            words.append(" " if token.text[0] in "\\{}~" else token.text)
    yield Prose("".join(words))


def _starting_at(token: Token, environment: str, stream: Stream) -> Iterator[Piece]:
    """The piece other than prose that starts at `token`, if any."""
    if token.kind is Kind.MARKER:
        yield from markers(token.text[1:], token.source, token.line)
    elif token.kind is Kind.FAULT:
        yield Formula([token], token.source.text[token.start : token.end], token, displayed=True)
    elif token.text == "$" and stream.peek(past_spaces=False) == "$":
        stream.take()
        yield _formula(token, stream, "$", displayed=True)
        stream.skip("$")
    elif token.text in _CLOSERS:
        yield _formula(token, stream, _CLOSERS[token.text], displayed=token.text == r"\[")
    elif token.text == r"\begin" and re.fullmatch(rf"({DISPLAYS}|math)\*?", environment):
        stream.put_back([token._replace(text=text) for text in (r"\begin", "{", environment, "}")])
        yield _formula(token, stream, rf"\end{{{environment}}}", displayed=environment != "math")
    elif _HEADINGS.fullmatch(token.text) or _DIVISIONS.fullmatch(environment.rstrip("*")):
        yield Heading()


def _formula(opener: Token, stream: Stream, closer: str, displayed: bool) -> Formula:
    """The mathematics up to `closer`. As in TeX, it cannot run past the end of a paragraph."""
    run: list[Token] = []
    depth = 0
    while stream:
        token = stream.take()
        group = stream.group() if token.text == r"\end" else []
        if token.text + text_of(group) == closer and (depth <= 0 or closer != "$"):
            run += [token, *group] if group else []
            return Formula(run, opener.source.text[opener.start : token.end], opener, displayed)
        if token.text.count("\n") > 1 and closer in _CLOSERS.values():
            break
        depth += (token.text == "{") - (token.text == "}")
        run += [token, *group] if token.kind is not Kind.MARKER else []
    fault = opener._replace(text=f"this formula has no closing {closer}", kind=Kind.FAULT)
    return Formula([fault], text_of(run[:60]), opener, displayed=True)


def _tokens(source: Source) -> list[Token]:
    """The tokens of a file, without those parts of it that TeX does not read as TeX."""
    run: list[Token] = []
    position = 0
    for match in _NOT_TEX.finditer(source.text):
        if not match["tex"]:
            run += tokens(source, position, match.start())
            position = match.end()
        if match["marker"]:
            run.append(Token(f"%{match['marker']}", source, *match.span(), Kind.MARKER))
    return [*run, *tokens(source, position)]


class _Includes:
    """Finds the files that a document names, beside it, as TeX would. Each is read once."""

    def __init__(self, main: Path) -> None:
        self._folder, self._seen = main.parent, {main.resolve()}

    def load(self, command: Token, names: str) -> list[Token]:
        """The tokens of an included file, or of those packages that are the author's own."""
        if command.text == r"\usepackage":
            paths = [self._folder / f"{name.strip()}.sty" for name in names.split(",")]
            return [token for path in paths if path.is_file() for token in self._read(path)]
        path = self._folder / f"{names.removesuffix('.tex')}.tex"
        if not path.is_file():
            return [command._replace(text=f"the file {path} was not found", kind=Kind.FAULT)]
        return self._read(path)

    def _read(self, path: Path) -> list[Token]:
        if path.resolve() in self._seen:
            return []
        self._seen.add(path.resolve())
        return _tokens(Source(read_text(path), str(path)))
