"""The arithmetic inside a formula, such as I(x^2) or log(y + 1).

It is parsed, and the tree is walked here: nothing is handed to `eval`. Names, the file's own
included, never reach Python's parser; each is replaced by its number in a table first.
"""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lsqlab.numeric.columns import read_column
from lsqlab.numeric.errors import FormulaError, unknown
from lsqlab.numeric.factors import LOGICAL, Factor, label
from lsqlab.numeric.functions import FUNCTIONS, TAKE_LABELS, decimal, logical, numeric
from lsqlab.numeric.sources import Source

TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))"
    r"|(?P<name>[\w.]+)|(?P<sign>%in%|\*\*|[<>=!]=|&&?|\|\|?|\S)"
)
_SIGNS = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in"}
_CONSTANTS = {"TRUE": True, "FALSE": False, "True": True, "False": False, "T": True, "F": False}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True)
class Variable:
    """One expression of a formula. In `tree`, the name `_3` stands for `words[3]`."""

    text: str
    tree: ast.expr
    words: tuple[str, ...]

    @classmethod
    def column(cls, name: str) -> "Variable":
        """A column as it stands, whatever characters its name has."""
        return cls(name, ast.Name("_0"), (name,))

    @classmethod
    def parse(cls, text: str) -> "Variable":
        """Read an expression in R's notation."""
        text, words, parts = " ".join(text.split()), list[str](), []
        for token in TOKEN.finditer(text):
            if token.lastgroup in ("name", "quoted"):
                parts.append(f"_{len(words)}")
                words.append(token[token.lastgroup])
            elif token.lastgroup == "text":
                parts.append(repr(token[0][1:-1]))
            else:
                parts.append(_SIGNS.get(token[0], token[0]))
        try:
            return cls(text, ast.parse(" ".join(parts), mode="eval").body, tuple(words))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise FormulaError(
                f"cannot read {text!r}; check its operators, and put an odd name in `backticks`"
            ) from None

    def word(self, placeholder: str) -> str:
        """The name that a placeholder stands for."""
        return self.words[int(placeholder[1:])]

    @property
    def function(self) -> str | None:
        """The name of the outermost function, if the expression is a call."""
        if isinstance(self.tree, ast.Call) and isinstance(self.tree.func, ast.Name):
            return self.word(self.tree.func.id)
        return None


@dataclass
class Evaluator:
    """Works out variables from a source's columns."""

    source: Source
    memory: dict[Any, dict[str, Any]] = field(default_factory=dict)  # what poly and scale learnt
    labelled: Collection[str] = ()  # columns already known to be factors
    exact_rows: Any = None  # if given: only these rows, with numbers as their decimal fractions
    columns: dict[tuple[str, bool], Any] = field(default_factory=dict)  # those read so far

    def __call__(self, variable: Variable) -> Any:
        """A factor, a vector, or a matrix, with an entry for each row."""
        try:
            with np.errstate(all="ignore"):
                value = self._value(variable.tree, variable)
        except FormulaError as error:
            raise FormulaError(f"in {variable.text}: {error}") from None
        except (RecursionError, ArithmeticError, TypeError) as error:
            raise FormulaError(f"cannot work out {variable.text}: {error}") from None
        if np.ndim(value.codes if isinstance(value, Factor) else value) == 0 or type(value) is list:
            raise FormulaError(f"{variable.text} does not have a value for each row")
        return value

    def _column(self, word: str, as_factor: bool) -> Any:
        if word not in self.source.names:
            if word in _CONSTANTS:
                return _CONSTANTS[word]
            if word in ("pi", "np.pi"):
                return np.float64(np.pi)
        name = self.source.resolve(word)
        key = name, as_factor or name in self.labelled
        if key not in self.columns:
            value = read_column(self.source, *key)
            if name in self.labelled and not isinstance(value, Factor):
                value = Factor.of(value)
            if self.exact_rows is not None:
                value = value[self.exact_rows]
                value = value if isinstance(value, Factor) else decimal(value)
            self.columns[key] = value
        return self.columns[key]

    def _value(self, node: ast.expr, variable: Variable, as_factor: bool = False) -> Any:
        def value(child: ast.expr) -> Any:
            return self._value(child, variable)

        match node:
            case ast.Name(name):
                return self._column(variable.word(name), as_factor)
            case ast.Constant(str(text)):
                return text
            case ast.Constant(int(number) | float(number)):
                return np.float64(number) if self.exact_rows is None else decimal(float(number))
            case ast.List(items) | ast.Tuple(items):
                return [value(item) for item in items]
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                a, b = numeric(value(left)), numeric(value(right))
                if isinstance(op, ast.Pow) and np.any(np.abs(b) > 100):  # too long as a fraction
                    a, b = np.asarray(a, float), np.asarray(b, float)
                return _ARITHMETIC[type(op)](a, b)
            case ast.UnaryOp(op, operand) if type(op) in _ARITHMETIC:
                return _ARITHMETIC[type(op)](numeric(value(operand)))
            case ast.UnaryOp(ast.Not(), operand):
                return _compare(ast.Eq(), numeric(value(operand)), 0.0)
            case ast.BoolOp(op, operands):
                sides = np.broadcast_arrays(*(numeric(value(each)) for each in operands))
                truths = np.abs(np.sign(np.array(sides, float)))
                deciding = isinstance(op, ast.Or)  # one such operand settles it, missing or not
                settled = (truths == deciding).any(axis=0)
                return logical(settled == deciding, ~settled & np.isnan(truths).any(axis=0))
            case ast.Compare(left, [op], [right]) if type(op) in (*_COMPARISONS, ast.In):
                other = value(right)
                return _compare(op, self._value(left, variable, isinstance(other, str)), other)
            case ast.Call(ast.Name(name), arguments, keywords):
                return self._call(variable.word(name), arguments, keywords, variable, node)
        raise FormulaError("only arithmetic, comparisons and the listed functions are allowed")

    def _call(
        self,
        name: str,
        arguments: list[ast.expr],
        keywords: list[ast.keyword],
        variable: Variable,
        node: ast.expr,
    ) -> Any:
        name = name.removeprefix("np.").removeprefix("numpy.")
        if name not in FUNCTIONS:
            raise FormulaError(unknown("function", name, FUNCTIONS))
        function = FUNCTIONS[name]
        values = [
            variable.word(each.id)  # the name of a contrast, as in C(g, sum)
            if name == "C" and i == 1 and isinstance(each, ast.Name)
            else self._value(each, variable, as_factor=i == 0 and name in TAKE_LABELS)
            for i, each in enumerate(arguments)
        ]
        named = {
            variable.word(each.arg): self._value(each.value, variable)
            for each in keywords
            if each.arg
        }
        signature = inspect.signature(function)
        if "memory" in signature.parameters:
            named["memory"] = self.memory.setdefault((variable.text, node.col_offset), {})
        try:
            signature.bind(*values, **named)
        except TypeError as error:
            raise FormulaError(f"{name}() {error}") from None
        return function(*values, **named)


def _compare(op: ast.cmpop, left: Any, right: Any) -> Factor:
    if isinstance(left, str):
        left, right = right, left
    options = right if isinstance(right, list) else [right]
    labelled = isinstance(left, Factor) and left.levels != LOGICAL
    if isinstance(op, ast.In) or labelled or isinstance(right, str):
        if not isinstance(op, ast.Eq | ast.NotEq | ast.In) or any(
            isinstance(each, Factor) or np.ndim(each) for each in options
        ):
            raise FormulaError('labels can only be compared as in g == "a" or g %in% c("a", "b")')
        factor = left if isinstance(left, Factor) else Factor.of(np.atleast_1d(left))
        found = factor.with_levels([*map(label, options)]).codes >= 0
        missing = (factor.codes < 0) & (not isinstance(op, ast.In))
        return logical(found != isinstance(op, ast.NotEq), missing)
    a, b = np.asarray(numeric(left), float), np.asarray(numeric(right), float)
    return logical(_COMPARISONS[type(op)](a, b), np.isnan(a) | np.isnan(b))
