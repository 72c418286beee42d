"""From the text of a formula to its terms.

formulaic does the algebra of `+ - : * / ^`. It is shown only a skeleton, such as `v0 + v1:v2`,
in which each variable is replaced by a number, so it never meets a name or any code.
"""

import ast
import re
from dataclasses import dataclass

from lsqlab.numeric.errors import FormulaError
from lsqlab.numeric.expressions import TOKEN, Variable
from lsqlab.numeric.sources import Source

_MOST_CHARACTERS = 50_000
_MOST_PRODUCTS = 50_000


@dataclass(frozen=True)
class Formula:
    """A model. A term is a product of variables, given by their positions in `variables`."""

    text: str
    response: Variable
    variables: tuple[Variable, ...]  # in order of first mention, even if later removed
    terms: tuple[tuple[int, ...], ...]  # main effects first, as in R
    offsets: tuple[int, ...]
    intercept: bool


def mentioned(text: str) -> list[str]:
    """Every word of a formula that might be a column's name."""
    return [t[t.lastgroup] for t in TOKEN.finditer(text) if t.lastgroup in ("name", "quoted")]


def read_formula(text: str, source: Source) -> Formula:
    """Read `response ~ terms`, with `.` standing for the source's other columns."""
    if len(text) > _MOST_CHARACTERS:
        raise FormulaError(f"a formula may have at most {_MOST_CHARACTERS} characters")
    tildes = [token for token in TOKEN.finditer(text) if token[0] == "~"]
    left, right = (text[: tildes[0].start()], text[tildes[0].end() :]) if tildes else ("", "")
    if len(tildes) != 1 or not left.strip() or not right.strip():
        raise FormulaError(f"a formula has the form 'response ~ terms', unlike {text!r}")
    response = read_variable(left, source)
    variables: dict[str, tuple[int, Variable]] = {}

    def placeholder(variable: Variable) -> str:
        key = (
            variable.text if isinstance(variable.tree, ast.Name) else "".join(variable.text.split())
        )
        return f"v{variables.setdefault(key, (len(variables), variable))[0]}"

    parts = []
    for kind, piece in _pieces(right):
        if piece == ".":
            others = [name for name in _others(response, source) if source.resolve(name)]
            if not others:
                raise FormulaError("'.' stands for the other columns, but there are none")
            total = " + ".join(placeholder(Variable.column(each)) for each in others)
            parts.append(total if right.strip() == "." else f"({total})")
        else:
            parts.append(placeholder(read_variable(piece, source)) if kind == "variable" else piece)
    found = tuple(variable for _, variable in variables.values())
    skeleton = " ".join(parts)
    for power in re.finditer(r"v(\d+) \^ (\d+)", skeleton):
        name = found[int(power[1])].text
        source.note(f"{name}^{power[2]} in a formula is just {name}; write I({name}^{power[2]}).")

    terms = _expand(skeleton)
    offsets = tuple(t[0] for t in terms if len(t) == 1 and found[t[0]].function == "offset")
    itself = [term for term in terms if len(term) == 1 and found[term[0]].text == response.text]
    if itself:
        source.note(f"The response {response.text} was also on the right, and is left out there.")
    kept = tuple(t for t in terms if t and t not in itself and not {*t} & {*offsets})
    if not kept and () not in terms:
        raise FormulaError("the model has no terms, not even an intercept")
    return Formula(" ".join(text.split()), response, found, kept, offsets, () in terms)


def read_variable(text: str, source: Source) -> Variable:
    """An expression, or the column of that name if there is one."""
    if text.strip() in source.names:
        return Variable.column(source.resolve(text.strip()))
    variable = Variable.parse(text)
    if isinstance(variable.tree, ast.Name):
        return Variable.column(source.resolve(variable.words[0]))
    return variable


def _others(response: Variable, source: Source) -> list[str]:
    """The named columns that the response does not use. A saved index has no name."""
    calls = {id(node.func) for node in ast.walk(response.tree) if isinstance(node, ast.Call)}
    words = [
        response.word(node.id)
        for node in ast.walk(response.tree)
        if isinstance(node, ast.Name) and id(node) not in calls
    ]
    used = {source.resolve(word) for word in words if word not in ("pi", "TRUE", "FALSE")}
    return [name for name in source.names if name and name not in used]


def _pieces(text: str) -> list[tuple[str, str]]:
    """The variables and the operators between them. A call, brackets and all, is one variable."""
    pieces: list[tuple[str, str]] = []
    depth = start = 0
    for token in TOKEN.finditer(text):
        sign = {"**": "^", "%in%": ":"}.get(token[0], token[0])
        follows = bool(pieces) and pieces[-1][0] == "variable"
        if depth or (sign == "(" and follows):
            depth += (sign == "(") - (sign == ")")
            pieces[-1] = "variable", text[start : token.end()]
        elif token.lastgroup in ("name", "quoted"):
            if follows:
                raise FormulaError(
                    f"nothing joins {pieces[-1][1]!r} to {sign!r}; write + between terms, "
                    "and put a name that has spaces in `backticks`"
                )
            start = token.start()
            pieces.append(("variable", sign))
        elif token.lastgroup == "number":
            exponent = bool(pieces) and pieces[-1][1] == "^"
            if not (sign.isdigit() and int(sign[:9]) > 0 if exponent else sign in ("0", "1")):
                raise FormulaError(f"{sign} is not a term; put arithmetic inside I(), as in I(2*x)")
            pieces.append(("sign", sign))
        elif sign in "+-*/:^()" and not (
            sign == "(" and text[: token.start()].rstrip()[-1:] == "%"
        ):
            pieces.append(("sign", sign))
        else:
            raise FormulaError(
                f"{sign!r} has no meaning between terms, at {text[token.start() :][:30]!r}; "
                "put arithmetic inside I(), and an odd name in `backticks`"
            )
    if depth:
        raise FormulaError(f"a bracket is never closed in {pieces[-1][1]!r}")
    return pieces


def _bound(node: ast.expr) -> float:
    """At least the number of products that expanding this part of a skeleton takes."""
    total = 0.0
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        total, node = total + _bound(node.right), node.left
    match node:
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(power))):
            return total + (min(max(_bound(left), 1.2), 1e6) ** power if power < 40 else 1e300)
        case ast.BinOp(left, op, right) if not isinstance(op, ast.Pow):
            a, b = _bound(left), _bound(right)
            return total + {ast.MatMult: a * b, ast.Div: a + b}.get(type(op), a * b + a + b)
        case ast.UnaryOp(_, operand):
            return total + _bound(operand)
        case ast.Name() | ast.Constant():
            return total + 1
    raise SyntaxError


def _expand(skeleton: str) -> tuple[tuple[int, ...], ...]:
    """The terms of a skeleton, lowest order first. The intercept is the empty product."""
    if re.fullmatch(r"v\d+( \+ v\d+)*", skeleton):  # nothing to expand, so spare the import
        return ((), *dict.fromkeys((int(v),) for v in re.findall(r"\d+", skeleton)))
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    try:
        tree = ast.parse(skeleton.replace("^", "**").replace(":", "@"), mode="eval")
        if _bound(tree.body) > _MOST_PRODUCTS:
            raise FormulaError(f"the formula expands to more than {_MOST_PRODUCTS} products")
        terms = DefaultFormulaParser().get_terms(skeleton).root
    except (FormulaicError, SyntaxError, StopIteration, TypeError):
        raise FormulaError(
            "cannot read the terms: look for a missing term, operator or bracket"
        ) from None
    except (RecursionError, MemoryError):
        raise FormulaError("the formula is too long or too deeply nested") from None
    products = (sorted(int(f.expr[1:]) for f in term.factors if f.expr != "1") for term in terms)
    return tuple(sorted(dict.fromkeys(map(tuple, products)), key=len))
