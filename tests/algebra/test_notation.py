"""Declarations, and the printer's spelling of what they declare."""

import pytest

from lsqlab.algebra.errors import NotationError, UnknownName
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.printer import latex
from lsqlab.algebra.reading import DEFAULT, read


def test_the_default_has_exactly_the_documented_names():
    names = "n p k X beta c sigma lambda W y epsilon betahat H yhat e D"
    assert set(DEFAULT.symbols) == set(names.split())
    assert read("Y") == read("y")
    assert [str(bound) for bound in DEFAULT.bounds] == ["n - p - 2"]


def test_symbols_refer_only_to_earlier_ones_whatever_the_order_of_the_lines():
    notation, seen = Notation.parse("B := A'A; A := V X; V: n x n; epsilon ~ (0, V V')"), set()
    for symbol in notation.symbols.values():
        parts = [symbol.definition] if symbol.definition else []
        parts += [symbol.law.mean, symbol.law.variance] if symbol.law else []
        assert {n.data for part in parts for n in part.walk() if n.op == "sym"} <= seen
        seen.add(symbol)


@pytest.mark.parametrize(
    ("text", "name", "shape"),
    [
        ("sizes q; C: q × k", "C", "q×(p + 1)"),
        ("sizes q; a, b: (k - q) vector", "b", "(p - q + 1)×1"),
        ("x: n vector; X := [1 x]", "betahat", "2×1"),
        ("sizes q, r; X_1: n x q; X_2: n x r; X := [X_1 X_2]", "c", "(q + r)×1"),
        ("sizes q; X_1: n x q; X_2: n x (k - q); X := [X_1, X_2]", "beta", "(p + 1)×1"),
        ("X: n x p, full rank", "beta", "p×1"),
        ("sizes m, d; X: m x d", "W", "m×m"),
        ("p := 1", "X", "n×2"),
        ("k: index; y: n vector", "betahat", "(p + 1)×1"),
        ("betahat: unknown", "betahat", "(p + 1)×1"),
        ("S(b) := (y - Xb)'(y - Xb)", "b", "(p + 1)×1"),
        ("u ~ N(0, sigma^2 W)", "u", "n×1"),
        ("\ufeffV: n x n\r\n\r\nM := I - V  # a comment\r\n", "M", "n×n"),
    ],
)
def test_shapes_follow_the_declarations(text, name, shape):
    assert str(read(name, Notation.parse(text)).shape) == shape


@pytest.mark.parametrize(
    ("text", "name", "mean", "variance", "normal"),
    [
        ("", "y", "X beta", "sigma^2 I_n", True),
        ("epsilon ~ (0, W)", "y", "X beta", "W", False),
        ("Y ~ N(X c, W)", "y", "X c", "W", True),
        ("y := X beta + X c + epsilon", "y", "X beta + X c", "sigma^2 I_n", True),
        ("z := X c + u; u ~ N(0, W)", "z", "X c", "W", True),
        ("z: n vector; u := z - X c; u ~ N(0, W)", "z", "X c", "W", True),
    ],
)
def test_the_response_is_the_primitive_with_the_law(text, name, mean, variance, normal):
    notation = Notation.parse(text)
    law = notation.symbols[name].law
    assert (law.mean, law.variance) == (read(mean, notation), read(variance, notation))
    assert law.normal == normal
    error = read("epsilon" if name == "y" else "u", notation)
    assert read(name, notation) in error.meaning.free


def test_data_is_not_random_and_a_function_of_the_response_stays_defined():
    assert Notation.parse("y: data").symbols["y"].law is None
    assert Notation.parse("z := y + X c").symbols["z"].definition is not None


@pytest.mark.parametrize(
    ("text", "name", "has", "lacks"),
    [
        ("W: diagonal", "W", {"diagonal", "positive definite", "invertible"}, set()),
        ("X: any rank", "X", set(), {"full rank"}),
        ("x: n vector; X := [1 x]", "X", {"full rank"}, set()),
        ("Q: k x k, orthogonal", "Q", {"orthonormal", "invertible"}, {"symmetric"}),
        ("Q: n x k, orthonormal", "Q", {"full rank"}, {"invertible"}),
        ("P: n x n, projection", "P", {"symmetric", "idempotent"}, {"invertible"}),
        ("W: n x n", "W", set(), {"symmetric"}),
    ],
)
def test_traits_come_with_those_that_they_imply(text, name, has, lacks):
    traits = Notation.parse(text).symbols[name].traits
    assert has <= traits and not lacks & traits


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("sizes q; Z: n x q, full rank", {"n - p - 2", "n - q"}),
        ("sizes q; q <= k; C: q x k, full rank", {"n - p - 2", "p - q + 1"}),
        ("sizes q; C: q x k, full row rank", {"n - p - 2", "p - q + 1"}),
        ("n < k", {"p - n"}),
    ],
)
def test_bounds(text, bounds):
    assert set(map(str, Notation.parse(text).bounds)) == bounds


def test_an_override_rebuilds_definitions_and_constraints():
    first = Notation.parse("A: k x n; assume A X = 0; G := A H")
    second = Notation.parse("X: any rank", first)
    assert read("X", second) in read("G", second).free
    assert read("X", first) not in read("G", second).free
    assert second.constraints == ((read("A X", second), read("0_{k × k}", second)),)


def test_a_notation_from_nothing_has_only_its_own_names():
    notation = Notation.parse("sizes m; A: m x m; b means A", base=None)
    assert read("b", notation) == read("A", notation)
    with pytest.raises(UnknownName):
        read("X", notation)


NAMED = Notation.parse(r"""
    x: n vector; beta_0: scalar; \tilde\beta: k vector; y^*: n vector
    S_{xx} := sum (x_i - xbar)^2; RSS := D; s^2 := D/(n - k); \hat\sigma^2 := D/n
    \hat\beta_\lambda := (X'X + lambda I)^-1 X'y
    h_i := H_ii; \hat\beta_{(i)} := (X_(i)'X_(i))^-1 X_(i)'y_(i)
    \ell(\beta, \sigma^2) := -n/2 log(sigma^2) - epsilon'epsilon/(2 sigma^2)
""")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Sxx + S_xx", "S_{xx} + S_{xx}"),
        ("beta0 beta_1", r"\beta_{0} \beta_{1}"),
        ("β̃ - beta_hat_lambda", r"\tilde{\beta} - \hat{\beta}_{\lambda}"),
        (r"\text{RSS}/s", r"\frac{\mathrm{RSS}}{s}"),
        (r"s^4 \widehat{\sigma^2}", r"(s^2)^{2} \hat{\sigma}^2"),
        ("h_j h_ij x_i x_ij", "h_{j} h_{ij} x_{i} x_{ij}"),
        ("h_1 h_11", "h_{1} h_{1,1}"),
        ("betahat_{-j}", r"\hat{\beta}_{(j)}"),
        ("ell - ell(betahat, s^2)", r"\ell(\beta, \sigma^{2}) - \ell(\hat{\beta}, s^2)"),
        ("ystar'y", r"{y^*}^\top y"),
        ("-(D - 1)(-2)(H W) H", "-(D - 1) (-2) (H W) H"),
        ("(X')' - (X - X)", r"(X^\top)^\top - (X - X)"),
        ("2 * 3 * 0.25 ybar", r"2 \cdot 3 \cdot 0.25 \bar{y}"),
        ("(sum_i y_i) D", r"\left(\sum_{i=1}^{n} y_{i}\right) D"),
        ("sum_{n=1}^p n", r"\sum_{i=1}^{p} i"),
        ("sqrt(D) sqrt(W)", r"\sqrt{D} W^{1/2}"),
    ],
)
def test_printing_and_reading_back(typed, printed):
    node = read(typed, NAMED)
    assert latex(node) == printed
    assert latex(read(printed, NAMED)) == printed
    assert read(printed, NAMED) == node or "n=1" in typed


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("A: n x q", "q is not defined"),
        ("A: n x n, wobbly", "wobbly"),
        ("A: n x k, symmetric", "square"),
        ("A: large", "not a shape"),
        ("A: symmetric", "shape of A"),
        ("A := B; B := A", "circular"),
        ("A := X X", "multiplied"),
        ("A X = 0", "assume"),
        ("u ~ Poisson(1)", "law"),
        ("u ~ N(beta, W)", "do not fit"),
        ("u ~ N(y, W)", "random"),
        ("assume sigma > 1", "sizes"),
        ("n < n", "cannot hold"),
        ("b means nothing", "not declared"),
        ("hello", "not a declaration"),
    ],
)
def test_a_fault_names_its_line(line, why):
    with pytest.raises(NotationError, match=why) as caught:
        Notation.parse(f"# a comment\n{line}")
    assert caught.value.line == 2
