"""An author's own commands: their definitions, and their expansion with bounded work."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lsqlab.documents.sources import (
    DocumentError,
    Kind,
    Source,
    Stream,
    Token,
    text_of,
    tokens,
    unbraced,
)

MOST_FOR_A_USE = 20_000
"""One use of a macro may add this many tokens, counting those of the macros that it uses."""

MOST_IN_ALL = 3_000_000

Loader = Callable[[Token, str], list[Token]]
"""Gives the tokens of the file that a command such as ``\\input`` names."""

_STANDARD = r"""
\def\ensuremath#1{#1} \def\xspace{} \def\protect{} \def\relax{} \def\displaybreak{}
\def\nonumber{} \def\notag{} \def\qedhere{} \def\label#1{} \def\index#1{}
\def\phantom#1{} \def\hphantom#1{} \def\vphantom#1{} \def\lefteqn#1{#1} \def\MoveEqLeft{}
"""


class Macro(NamedTuple):
    """A `body`, and for each argument the token that ends it, or "" for an ordinary one.

    If there is a `default`, the first argument is optional. `lead` comes before them all.
    """

    body: list[Token]
    endings: tuple[str, ...] = ()
    default: list[Token] | None = None
    starred: bool = False
    lead: str = ""


class Macros:
    r"""The macros defined so far.

    >>> text_of(Macros().expand(tokens(Source(r"\newcommand{\inv}[1]{(#1)^{-1}} \inv{X'X}"))))
    "(X'X)^{-1}"
    """

    def __init__(self, load: Loader = lambda command, name: []) -> None:
        self._macros: dict[str, Macro] = {}
        self._load, self._made = load, 0
        self._commands: dict[str, Callable[[Token, Stream], None]] = {
            **dict.fromkeys([r"\newcommand", r"\renewcommand"], self._newcommand),
            **dict.fromkeys([r"\providecommand", r"\DeclareRobustCommand"], self._newcommand),
            **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], self._def),
            **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], self._environment),
            **dict.fromkeys([r"\input", r"\include", r"\subfile", r"\usepackage"], self._input),
            r"\DeclareMathOperator": self._operator,
            r"\DeclarePairedDelimiter": self._delimiters,
            r"\NewDocumentCommand": self._document_command,
            r"\let": self._let,
        }
        list(self.expand(tokens(Source(_STANDARD))))

    def expand(self, run: Iterable[Token]) -> Iterator[Token]:
        """`run`, with its definitions taken out and its macros expanded."""
        stream = Stream(run)
        floor, made, use = len(stream), 0, ""  # below the floor lies what no macro has touched
        while stream:
            typed = len(stream) <= floor
            token = stream.take()
            if token.text[0] != "\\" or token.kind is not Kind.PLAIN:
                yield token
            elif token.text in self._commands:
                self._commands[token.text](token, stream)
                floor = len(stream) if typed else floor
            elif name := self._name(token, stream):
                if typed:
                    made, use = 0, name
                body = self._body(self._macros[name], token, stream)
                floor = min(floor, len(stream))
                made += len(body) + 1
                self._spend(len(body) + 1, token)
                if made <= MOST_FOR_A_USE:
                    stream.put_back(body)
                else:
                    stream.cut_to(floor)
                    why = f"the macro {use} never ends, or grows past {MOST_FOR_A_USE:,} symbols"
                    self._macros[use] = Macro([fault := token._replace(text=why, kind=Kind.FAULT)])
                    yield fault
            else:
                yield token
            floor = min(floor, len(stream))

    def _spend(self, count: int, token: Token) -> None:
        self._made += count
        if self._made > MOST_IN_ALL:
            place = token.source.place(token.line)
            raise DocumentError(f"{place}: the macros expand to more than {MOST_IN_ALL:,} symbols")

    def _name(self, token: Token, stream: Stream) -> str | None:
        """The macro that starts at `token`, if any. An author's environment is a pair of them."""
        if token.text not in (r"\begin", r"\end"):
            return token.text if token.text in self._macros else None
        group = stream.group()
        if (name := token.text + text_of(group)) in self._macros:
            return name
        stream.put_back(group)
        return None

    def _body(self, macro: Macro, use: Token, stream: Stream) -> list[Token]:
        """What one use of a macro stands for. Its arguments are taken from `stream`."""
        arguments, end = [], use.end
        stream.skip(macro.lead)
        if macro.starred:
            stream.skip("*")
            stream.option()
        if macro.default is not None:
            given = stream.option()
            arguments.append(_moved(macro.default, use, end) if given is None else given)
            end = given[-1].end + 1 if given else end
        for ending in macro.endings[len(arguments) :]:
            group = stream.until(ending) if ending else stream.group()
            arguments.append(group[:-1] if ending else unbraced(group))
            end = max(end, group[-1].end) if group else end
        named = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        body: list[Token] = []
        for token in _moved(macro.body, use, end):
            body += named.get(token.text, [token])
            if len(body) > MOST_FOR_A_USE:
                break
        return body

    def _newcommand(self, command: Token, stream: Stream) -> None:
        stream.skip("*")
        name, macro = text_of(stream.argument()), _signature_and_body(stream)
        if command.text != r"\providecommand" or name not in self._macros:
            self._macros[name] = macro

    def _environment(self, command: Token, stream: Stream) -> None:
        """Only one that opens a display is expanded: others are left to mark the sections."""
        stream.skip("*")
        name, opening, closing = stream.argument(), _signature_and_body(stream), stream.argument()
        if any(word in text_of(opening.body) for word in (r"\[", "$", "{eq", "{align", "matrix}")):
            self._macros[rf"\begin{{{text_of(name)}}}"] = opening
            self._macros[rf"\end{{{text_of(name)}}}"] = Macro(closing)

    def _def(self, command: Token, stream: Stream) -> None:
        name = text_of(stream.argument())
        endings = [""]  # the first is what comes before any argument
        while stream.peek() not in ("{", ""):
            text = stream.take().text
            if text.startswith("#"):
                endings.append("")
            elif not text.isspace():
                endings[-1] = text
        self._macros[name] = Macro(stream.argument(), tuple(endings[1:]), lead=endings[0])

    def _document_command(self, command: Token, stream: Stream) -> None:
        name, kinds, body = (stream.argument() for _ in range(3))
        if set(letters := text_of(kinds).replace(" ", "")) <= {"m"}:
            self._macros[text_of(name)] = Macro(body, ("",) * len(letters))

    def _operator(self, command: Token, stream: Stream) -> None:
        stream.skip("*")
        name = text_of(stream.argument())
        self._macros[name] = Macro([*tokens(Source(r"\operatorname")), *stream.group()])

    def _delimiters(self, command: Token, stream: Stream) -> None:
        name, left, right = (text_of(stream.argument()) for _ in range(3))
        self._macros[name] = Macro([*tokens(Source(f"{left} #1 {right}"))], ("",), starred=True)

    def _let(self, command: Token, stream: Stream) -> None:
        name = text_of(stream.argument())
        stream.skip("=")
        old = [token._replace(kind=Kind.FINAL) for token in stream.argument()]
        self._macros[name] = self._macros.get(text_of(old), Macro(old))

    def _input(self, command: Token, stream: Stream) -> None:
        stream.option()
        name = stream.argument() if stream.peek() == "{" else _word(stream)
        loaded = self._load(command, text_of(name))
        self._spend(len(loaded) // 10, command)
        stream.put_back(loaded)


def _signature_and_body(stream: Stream) -> Macro:
    """Read ``[count][default]{body}``."""
    count, default = text_of(stream.option() or []), stream.option()
    number = int(count) if count in list("123456789") else 0
    return Macro(stream.argument(), ("",) * number, default if number else None)


def _word(stream: Stream) -> list[Token]:
    word = stream.group()
    while stream.peek(past_spaces=False).strip():
        word.append(stream.take())
    return word


def _moved(run: list[Token], use: Token, end: int) -> list[Token]:
    """The tokens of a definition, placed where it is used."""
    return [Token(token.text, use.source, use.start, end, token.kind) for token in run]
