"""Takes out of a formula what only sets it on the page: environments, numbers, boxes, spaces."""

import re
from collections.abc import Iterator

from lsqlab.documents.pieces import DISPLAYS
from lsqlab.documents.sources import Stream, Token, text_of, unbraced


def _commands(text: str) -> frozenset[str]:
    return frozenset(text.split())


TEXTS = _commands(
    r"\text \mbox \hbox \textrm \textit \textnormal \textbf \textsf \intertext \shortintertext"
)
_ROWS = re.compile(rf"({DISPLAYS}|math|split|aligned|alignedat|gathered|multlined)\*?")
_WITH_ARGUMENT = re.compile(r"(x?alignat|alignedat|IEEEeqnarray|empheq)\*?")
_SILENT = _commands(
    r"""\displaystyle \textstyle \boldmath \unboldmath \hfill \qed \square \blacksquare \Box
    \checkmark \small \footnotesize \allowbreak \pause \! \hline $"""
)
_SILENT_WITH_ARGUMENT = frozenset([r"\tag", r"\vspace", r"\color", r"\footnote", r"\noalign"])
_WRAPPERS = frozenset([r"\boxed", r"\Aboxed", r"\fbox", r"\alert", r"\textcolor", r"\smash"])
_THIN_SPACES = frozenset([r"\,", r"\;", r"\:", r"\>", "\\ ", "\\\n", "~", r"\enspace"])


def bare(run: list[Token]) -> list[Token]:
    r"""The formula alone. Rows end in ``\\``, and every wide space is ``\quad``.

    >>> from lsqlab.documents.sources import Source, tokens
    >>> text_of(bare(list(tokens(Source(r"\boxed{\mbox{\boldmath $y$}\,=a} \tag{2}")))))
    'y =a'
    """
    return list(_bare(Stream(run)))


def _bare(stream: Stream) -> Iterator[Token]:
    # For each open environment: how its rows end, if it only lays them out.
    row_ends: list[str] = []
    previous = ""
    while stream:
        token = stream.take()
        if token.text == r"\begin":
            stream.put_back(name := stream.group())
            kept = _opening(token, stream, previous)
            row_ends.append("" if kept else " " if "multline" in text_of(name) else r"\\")
            yield from kept
        elif token.text == r"\end":
            name = stream.group()
            yield from (
                [token._replace(text=r"\\")] if row_ends and row_ends.pop() else [token, *name]
            )
        elif token.text in (r"\\", r"\cr", r"\newline"):
            _drop_row_spacing(stream)
            yield token._replace(text=" " if row_ends[-1:] == [" "] else r"\\")
        elif token.text in (r"\eqno", r"\leqno"):
            return
        elif token.text in TEXTS:
            yield from _text(token, stream)
        elif not _swallowed(token, stream):
            yield token._replace(text=" ") if token.text in _THIN_SPACES else token
        previous = previous if token.text.isspace() else token.text


def _opening(begin: Token, stream: Stream, previous: str) -> list[Token]:
    """Nothing for an environment that lays out rows. An array does, unless it is a matrix."""
    group = stream.group()
    name = text_of(unbraced(group))
    if not (_ROWS.fullmatch(name) or (name == "array" and previous in ("", r"\begin"))):
        return [begin, *group]
    if stream.peek(past_spaces=False) == "[":
        stream.option()
    if name == "array" or _WITH_ARGUMENT.fullmatch(name):
        stream.group()
    return []


def _drop_row_spacing(stream: Stream) -> None:
    stream.skip("*")
    if stream.peek(past_spaces=False) == "[":
        option = [stream.take(), *stream.until("]")]
        if not re.fullmatch(
            r"\[[-\d. ]*(pt|mm|cm|em|ex|in|\\[a-z]+skip\w*|\\jot)\]", text_of(option)
        ):
            stream.put_back(option)


def _text(command: Token, stream: Stream) -> Iterator[Token]:
    """Words stay as they are, but a box that only makes a symbol bold is opened."""
    group = stream.group()
    if re.fullmatch(r"(\\boldmath|[{}\s])*\$[^$]*\$[{}\s]*", text_of(group)):
        stream.put_back([token for token in unbraced(group) if not token.text.isspace()])
    else:
        yield from (command, *group)


def _swallowed(token: Token, stream: Stream) -> bool:
    """Whether `token` says nothing itself. If it wraps mathematics, that is put back."""
    if token.text in _SILENT_WITH_ARGUMENT:
        stream.skip("*")
        stream.group()
    elif token.text in (r"\qquad", r"\hspace"):
        if token.text == r"\hspace":
            stream.skip("*")
            stream.group()
        stream.put_back([token._replace(text=r"\quad")])
    elif token.text in _WRAPPERS:
        if token.text == r"\textcolor":
            stream.group()
        stream.put_back(stream.argument())
    else:
        return token.text in _SILENT
    return True
