"""The one LaTeX printer. Reading what it prints gives the same tree."""

import re
from fractions import Fraction

from lsqlab.algebra import build
from lsqlab.algebra.names import latex_name, unused_letter
from lsqlab.algebra.size import ONE, Shape, Size
from lsqlab.algebra.statement import Claim, Distribution
from lsqlab.algebra.tree import Node

# How tightly each form holds together. An open one, such as a sum, reaches to the end of its term.
SUM, OPEN, PRODUCT, FRACTION, SCRIPTED, ATOM = range(6)

OPEN_SHAPE = Shape(Size.named("?"), Size.named("?"))
"""The shape of an I whose size is not yet known. It is printed with no subscript."""

RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "~": r"\sim"}
RELATIONS["independent"] = r"\perp\!\!\!\perp"
_ORDERS = {"<": r"\prec", "<=": r"\preceq", ">": r"\succ", ">=": r"\succeq"}
_FUNCTIONS = {"det": r"\det", "log": r"\log", "exp": r"\exp", "total": r"\operatorname{sum}"}
_HALF = build.div(build.num(1), build.num(2))
_TALL = re.compile(r"\\frac|\\sum|\\prod|\\begin")


def latex(item: Node | Claim | Distribution) -> str:
    """An expression, a claim or a distribution in LaTeX, without dollar signs.

    >>> from lsqlab.algebra.reading import read
    >>> print(latex(read("inv(X'X) X'y")))
    (X^\\top X)^{-1} X^\\top y
    """
    if isinstance(item, Claim):
        left = item.left
        if item.relation == ":=" and left.data.parameters:
            left = build.call(left.data, *left.data.parameters)
        return latex(left) + ("" if item.relation == "none" else f" {link(item)}")
    if isinstance(item, Node):
        return _Printer(item).show(item)
    parameters = ", ".join(map(latex, item.parameters))
    if item.family in ("N", "moments"):
        return item.family.replace("moments", "") + _bracketed(parameters)
    return {"chi2": r"\chi^2"}.get(item.family, item.family) + f"_{{{parameters}}}"


def link(claim: Claim) -> str:
    """The relation and the right side of a claim."""
    signs = RELATIONS if claim.left.is_scalar else RELATIONS | _ORDERS
    return f"{signs.get(claim.relation, claim.relation)} {latex(claim.right)}"


def _bracketed(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{text}\right{right}" if _TALL.search(text) else f"{left}{text}{right}"


def _size(size: Size) -> str:
    return re.sub(r"[A-Za-z][\w]*", lambda name: latex_name(name[0]), str(size))


def _decimal(value: Fraction) -> str | None:
    """The digits of a number that has a finite decimal form."""
    places = next((n for n in range(1100) if 10**n % value.denominator == 0), None)
    if places is None or value.numerator.bit_length() > 4000:
        return None
    digits = str(value.numerator * 10**places // value.denominator).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


class _Printer:
    def __init__(self, whole: Node) -> None:
        self.whole = whole
        self.letters: dict[str, str] = {}

    def show(self, node: Node, level: int = SUM) -> str:
        """`node`, in brackets unless it holds together at least as tightly as `level`."""
        text, own = getattr(self, f"_{node.op}", self._function)(node)
        return str(text) if own >= level else _bracketed(text)

    def _function(self, node: Node) -> tuple[str, int]:
        name = _FUNCTIONS.get(node.op, rf"\operatorname{{{node.op}}}")
        if node.op == "total" and any(part.op == "index" for part in node.walk()):
            name = r"\operatorname{total}"  # sum(…) would run over the index
        return name + _bracketed(", ".join(map(self.show, node.args))), FRACTION

    def _num(self, node: Node) -> tuple[str, int]:
        if (digits := _decimal(node.data)) is not None:
            return digits, ATOM
        return rf"\frac{{{node.data.numerator}}}{{{node.data.denominator}}}", FRACTION

    def _pi(self, node: Node) -> tuple[str, int]:
        return r"\pi", ATOM

    def _sym(self, node: Node) -> tuple[str, int]:
        return node.data.latex, SCRIPTED if node.data.name.endswith("^2") else ATOM

    def _call(self, node: Node) -> tuple[str, int]:
        name = node.data.name
        if node.data.parameters[0].op != "index":
            return node.data.latex + _bracketed(", ".join(map(self.show, node.args))), FRACTION
        below = self._indices(node.args)
        text = latex_name(name.partition("_")[0]) + (
            f"_{{({below})}}" if "(" in name else f"_{{{below}}}"
        )
        return (f"{text}^2", SCRIPTED) if name.endswith("^2") else (text, ATOM)

    def _index(self, node: Node) -> tuple[str, int]:
        if not node.data.startswith("#"):
            return latex_name(node.data), ATOM
        if node.data not in self.letters:
            used = {str(part.data)[0].lower() for part in self.whole.walk() if not part.args}
            self.letters[node.data] = unused_letter(used | set(self.letters.values()))
        return latex_name(self.letters[node.data]), ATOM

    def _eye(self, node: Node) -> tuple[str, int]:
        return "I" if node.shape == OPEN_SHAPE else f"I_{{{_size(node.shape.rows)}}}", ATOM

    def _zero(self, node: Node) -> tuple[str, int]:
        if node.shape == OPEN_SHAPE:
            return "0", ATOM
        sides = node.shape[:1] if node.shape.cols == ONE else node.shape
        sizes = [f"({s})" if " " in s and len(sides) > 1 else s for s in map(_size, sides)]
        return "0_{" + r" \times ".join(sizes) + "}", ATOM

    def _ones(self, node: Node) -> tuple[str, int]:
        return rf"\mathbf{{1}}_{{{_size(node.shape.rows)}}}", ATOM

    def _add(self, node: Node) -> tuple[str, int]:
        terms = [self.show(term, SUM if term.op == "neg" else OPEN) for term in node.args]
        rest = zip(node.args[1:], terms[1:], strict=True)
        return terms[0] + "".join(
            f" - {t[1:]}" if n.op == "neg" else f" + {t}" for n, t in rest
        ), SUM

    def _neg(self, node: Node) -> tuple[str, int]:
        return f"-{self.show(node.args[0], OPEN)}", SUM

    def _mul(self, node: Node) -> tuple[str, int]:
        text, level = "", PRODUCT
        for place, factor in enumerate(node.args):
            piece = self.show(factor, FRACTION)
            if place == len(node.args) - 1 and factor.op in ("sum", "prod"):
                piece, level = self.show(factor), OPEN
            before = node.args[place - 1]
            callable_ = before.op == "diff" or (before.op == "sym" and before.data.parameters)
            dotted = piece[0].isdigit() or (callable_ and piece.startswith(("(", r"\left(")))
            dotted = dotted or (before.op == "num" and piece.startswith(r"\frac"))
            if before.op == "E" and before.args[0].op == "add":  # E(a - b)(a - b)ᵀ is one moment
                dotted = dotted or any(
                    before.args[0] in later.walk() for later in node.args[place:]
                )
            if piece == "0" and not all(other.is_scalar for other in node.args):
                piece = "0_{1}"  # a bare 0 would be a matrix
            if place == len(node.args) - 1 and piece == "1":
                piece = "(1)"
            text += (r" \cdot " if dotted else " ") + piece if place else piece
        return text, level

    def _div(self, node: Node) -> tuple[str, int]:
        vector = node.args[0].args[0] if node.args[0].op == "total" else node
        column = vector.op == "sym" and vector.shape.cols == ONE != vector.shape.rows
        if column and vector.data.name.isalpha() and node.args[1] == build.size(vector.shape.rows):
            return rf"\bar{{{vector.data.latex}}}", ATOM
        top, bottom = map(self.show, node.args)
        return rf"\frac{{{top}}}{{{bottom}}}", FRACTION

    def _raised(self, base: Node, script: str) -> tuple[str, int]:
        text = self.show(base, ATOM)
        text = "0_{1}" if text == "0" and script == r"\top" else text  # a bare 0 could be a matrix
        ambiguous = text == "1" or (text == "e" and script != r"\top")
        return f"{f'({text})' if ambiguous else text}^{script}", SCRIPTED

    def _T(self, node: Node) -> tuple[str, int]:
        (a,) = node.args
        matrix = a.args[0] if a.op == "row" else a
        design = matrix.op == "sym" and matrix.data.name == "X" and matrix.meaning is None
        if a.op == "row" and design and matrix.shape.rows != matrix.shape.cols:
            return f"x_{{{self._indices(a.args[1].args)}}}", ATOM
        return self._raised(a, r"\top")

    def _inv(self, node: Node) -> tuple[str, int]:
        return self._raised(node.args[0], "{-1}")

    def _pinv(self, node: Node) -> tuple[str, int]:
        return self._raised(node.args[0], "{+}")

    def _pow(self, node: Node) -> tuple[str, int]:
        base, exponent = node.args
        if exponent == _HALF and base.is_scalar:
            return rf"\sqrt{{{self.show(base)}}}", FRACTION
        return self._raised(base, f"{{{self._exponent(exponent)}}}")

    def _exponent(self, node: Node) -> str:
        if node.op == "neg" and node.args[0].op == "div":
            return f"-{self._exponent(node.args[0])}"
        if node.op == "div" and not any(arg.args for arg in node.args):
            return "/".join(map(self.show, node.args))
        text = self.show(node)
        return f"({text})" if text == "-1" else text

    def _epow(self, node: Node) -> tuple[str, int]:
        return self._raised(node.args[0], rf"{{\circ {self.show(node.args[1], ATOM)}}}")

    def _had(self, node: Node) -> tuple[str, int]:
        return r" \circ ".join(self.show(arg, FRACTION) for arg in node.args), PRODUCT

    def _norm(self, node: Node) -> tuple[str, int]:
        return _bracketed(f" {self.show(node.args[0])} ", r"\lVert", r"\rVert"), ATOM

    def _abs(self, node: Node) -> tuple[str, int]:
        return _bracketed(f" {self.show(node.args[0])} ", r"\lvert", r"\rvert"), ATOM

    def _indices(self, places: tuple[Node, ...]) -> str:
        shown = [self.show(place, SUM if place.op != "neg" else ATOM) for place in places]
        return ("" if all(len(text) == 1 and text.isalpha() for text in shown) else ",").join(shown)

    def _lowered(self, base: Node, script: str) -> tuple[str, int]:
        text = self.show(base)
        simple = base.op == "sym" and "_" not in text and not text.endswith("^2")
        return f"{text if simple else _bracketed(text)}_{{{script}}}", ATOM

    def _unit(self, node: Node) -> tuple[str, int]:
        return rf"(I_{{{_size(node.shape.rows)}}})_{{\cdot,{self._indices(node.args)}}}", ATOM

    def _entry(self, node: Node) -> tuple[str, int]:
        a, below = node.args[0], self._indices(tuple(u.args[0] for u in node.args[1:]))
        if a.op == "sym" and a.data.name in ("X", "H") and len(node.args) == 3:
            return f"{a.data.name.lower()}_{{{below}}}", ATOM
        return self._lowered(a, below)

    def _row(self, node: Node) -> tuple[str, int]:
        return self._lowered(node.args[0], rf"{self._indices(node.args[1].args)},\cdot")

    def _col(self, node: Node) -> tuple[str, int]:
        return self._lowered(node.args[0], rf"\cdot,{self._indices(node.args[1].args)}")

    def _drop(self, node: Node) -> tuple[str, int]:
        a, script = node.args[0], f"({self._indices(node.args[1].args)})"
        if (
            a.meaning is not None
        ):  # β̂₍ᵢ₎ would be the estimate without a row, which is another thing
            return f"({self.show(a)})_{{{script}}}", ATOM
        return self._lowered(a, script)

    def _block(self, node: Node) -> tuple[str, int]:
        shown = [self.show(cell) for cell in node.args]
        rows = (" & ".join(shown[at : at + node.data]) for at in range(0, len(shown), node.data))
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}", ATOM

    def _sum(self, node: Node) -> tuple[str, int]:
        counter, low, high = map(self.show, node.args[:3])
        return rf"\{node.op}_{{{counter}={low}}}^{{{high}}} {self.show(node.args[3], OPEN)}", OPEN

    _prod = _sum

    def _diff(self, node: Node) -> tuple[str, int]:
        body, variable = node.args
        below = rf"\partial {self.show(variable, SCRIPTED)}"
        if body.op in ("sym", "call"):
            return rf"\frac{{\partial {self.show(body)}}}{{{below}}}", FRACTION
        return rf"\frac{{\partial}}{{{below}}} {self.show(body, ATOM)}", OPEN

    def _at(self, node: Node) -> tuple[str, int]:
        body, variable, value = map(self.show, node.args)
        return rf"\left. {body} \right|_{{{variable} = {value}}}", OPEN
