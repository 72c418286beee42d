from fractions import Fraction
from hashlib import sha256

import pytest

from lsqlab import LsqlabError
from lsqlab.exercises.formulas import value_of
from lsqlab.exercises.generator import Draw, Stream
from lsqlab.exercises.values import cells, column, entries, typed


def test_the_generator_is_the_one_that_the_manual_specifies(made):
    source = made("kind: text", "{{v | list}}\n## Variables\nv: 3 of 10..99\n## Answer: any")
    digests = [sha256(f"made:7:0:v:{j}".encode()).digest() for j in range(3)]
    expected = ", ".join(str(10 + int.from_bytes(digest) % 90) for digest in digests)
    assert source.variant(7).markdown().splitlines()[1] == expected


def test_a_published_variant_never_changes(sample):
    assert (
        "| 0 | 1 | 4 | 6 |\n| $y_{i}$ | 9 | 5 | 2 | 8 |" in sample("slope-by-hand", 2026).markdown()
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("200 of -1..2", "-1 0 1 2"),
        ("200 of -1..1, nonzero", "-1 1"),
        ("200 of 0.5..1.2 step 0.25", "1/2 3/4 1"),
        ("20 x 10 of one of 90, 97.5, 1/3", "1/3 90 195/2"),
        ("4 of 1..4, distinct", "1 2 3 4"),
    ],
)
def test_draws_cover_what_was_declared(text, values):
    drawn = entries(Draw.parse(text).sample(Stream("key")))
    assert sorted(set(drawn)) == list(map(Fraction, values.split()))


def test_variants_are_never_degenerate(made):
    body = """## Variables
        a: -1..2
        b: 0..2
        require a != -1
        ## Answer: a / b
        ## Wrong: b / a
        Upside down.
        ## Wrong: a - b
        Divide.""".replace("        ", "")
    source = made("kind: number", "{{a}} {{b}}\n" + body)
    drawn = {source.variant(seed).parts[0].statement.split("\n")[1] for seed in range(40)}
    assert drawn == {"1 2", "2 1"}


@pytest.mark.parametrize("seed", [-1, 0.5, "3", True])
def test_a_seed_is_a_whole_number(sample, seed):
    with pytest.raises(LsqlabError, match="whole number"):
        sample("slope-by-hand", seed)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("columns(1, x)", "[[1, 3], [1, -1], [1, 3]]"),
        ("powers(without(x, 1), 2)", "[[1, -1, 1], [1, 3, 9]]"),
        ("diagonal(2 diagonal(x))", "(6, -2, 6)"),
        ("entry(columns(1, x), 2)", "(1, -1)"),
        ("entry( columns(1, x), 2, 2 ) + entry(x, 1)", "2"),
        ("total(times(x, x)) - length(x) * average(x)^2", "32/3"),
        ("largest(x) + smallest(absolute(x)) + distinct(x)", "6"),
        ("rounded(x / 8, 2)", "(0.38, -0.13, 0.38)"),
    ],
)
def test_helpers(formula, value):
    assert typed(cells(value_of(formula, {"x": column([3, -1, 3])}, ""))) == value


@pytest.mark.parametrize(
    ("placeholder", "text"),
    [
        (r"\frac{{{a}}}{2}", r"\frac{-3}{2}"),
        ("{{b}} {{b | 2}} {{b | signed}} {{a|signed}}", r"\frac{1}{3} 0.33 +\frac{1}{3} -3"),
        ("{{v}}", r"\begin{pmatrix} -3 \\ -3 \end{pmatrix}"),
        ("{{v | typed}} {{v | list}}", "(-3, -3) -3, -3"),
        ("{{r}}", "1.41421"),
    ],
)
def test_placeholders(made, placeholder, text):
    variables = "a: -3..-3\nb := 1/3\nv: 2 of -3..-3\nr := sqrt(2)"
    source = made("kind: text", f"## Variables\n{variables}\n## Answer: {placeholder}")
    assert source.variant().solution == text
