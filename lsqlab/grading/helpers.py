"""What a code answer needs from the notebook's other cells. Nothing here runs any code.

Running a whole notebook lets one stray loop or one reused name spoil every question. So each
answer is run alone, after just those definitions from elsewhere that its function reaches.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

MAX_CELL = 100_000
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)


@dataclass(frozen=True)
class Statement:
    """A top-level statement that `binds` names, and the global names that it `uses`."""

    node: ast.stmt
    text: str
    binds: frozenset[str]
    uses: frozenset[str]


def definition(function: str, cells: Sequence[str]) -> list[str]:
    """The text of each definition of `function` in the cells."""
    mentions = [cell for cell in cells if function in cell]
    return [s.text for cell in mentions for s in statements(cell) if function in s.binds]


def with_helpers(answer: str, function: str, before: Sequence[str], after: Sequence[str]) -> str:
    """The answer, after whatever `function` needs from the cells `before` and `after` it.

    >>> print(with_helpers("def f(x): return g(x)", "f", ["while 1: pass", "g = abs"], []))
    g = abs
    <BLANKLINE>
    def f(x): return g(x)
    """
    own = _by_name([answer])
    # A name means what it last meant before the answer, or else what it was later made to mean.
    others = _by_name([*after, *before])
    needed: dict[int, Statement] = {}
    seen: set[str] = set()

    def gather(name: str) -> None:
        if name in seen:
            return
        seen.add(name)
        inside = own[name]
        for statement in inside or _sources(name, others):
            for used in sorted(statement.uses):
                gather(used)
            if not inside:
                needed.setdefault(id(statement), statement)

    with suppress(RecursionError):  # then the answer fails for want of a name, and says so
        gather(function)
    return "\n\n".join([*(statement.text for statement in needed.values()), answer])


def _by_name(cells: Sequence[str]) -> dict[str, list[Statement]]:
    binding = defaultdict(list)
    for cell in cells:
        for statement in statements(cell):
            for name in statement.binds:
                binding[name].append(statement)
    return binding


@lru_cache(maxsize=128)
def statements(cell: str) -> tuple[Statement, ...]:
    """The statements of a cell that give something a name; none if the cell is not Python."""
    for source in (cell, re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", cell)):
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(source).body if len(source) <= MAX_CELL else []
                lines = re.split(r"\r\n|\r|\n", source)
                found = [_statement(node, lines) for top in body for node in _unwrapped(top)]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return tuple(statement for statement in found if statement.binds)
    return ()


def _unwrapped(node: ast.stmt) -> list[ast.stmt]:
    """One import for each name, so that ``import numpy, seaborn`` brings only what is used."""
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
    if isinstance(node, ast.Try):
        return [part for inner in node.body for part in _unwrapped(inner)]
    return [node]


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    if isinstance(node, IMPORTS):
        name = node.names[0].asname or node.names[0].name.partition(".")[0]
        return Statement(node, ast.unparse(node), frozenset([name]), frozenset())
    if not isinstance(node, DEFINITIONS + ASSIGNMENTS):
        return Statement(node, "", frozenset(), frozenset())
    as_typed = isinstance(node, DEFINITIONS) and not node.col_offset and not node.decorator_list
    text = "\n".join(lines[node.lineno - 1 : node.end_lineno]) if as_typed else ast.unparse(node)
    table = symtable.symtable(text, "cell", "exec")
    binds = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}
    return Statement(node, text, frozenset(binds), frozenset(_globals(table)))


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _globals(child)


def _sources(name: str, others: dict[str, list[Statement]]) -> list[Statement]:
    """Where a name comes from. An assignment never displaces an import, a function or a builtin."""
    binding = others[name]
    imports = [statement for statement in binding if isinstance(statement.node, IMPORTS)]
    defined = [statement for statement in binding if isinstance(statement.node, DEFINITIONS)]
    if imports or defined:
        return defined[-1:] or imports
    if name == "np" or hasattr(builtins, name):
        return []
    afresh = [
        i
        for i, s in enumerate(binding)
        if isinstance(s.node, ASSIGNMENTS[:2]) and name not in s.uses
    ]
    return binding[max(afresh, default=0) :] or others["*"]
