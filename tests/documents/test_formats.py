"""Finding the mathematics in each format, on its true line, however the file was saved."""

import json
from random import Random

import pytest

from lsqlab.documents import DocumentError, verify_file

TRUE, FALSE = "HX = X", "HX = 2X"


@pytest.fixture
def verify(tmp_path):
    def claims(text, name="notes.tex"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return verify_file(tmp_path / name)

    return claims


def outcomes(claims):
    return [(claim.line, claim.status) for claim in claims]


ENVIRONMENTS = ["equation", "align", "flalign", "gather", "multline", "eqnarray", "displaymath"]
DELIMITERS = [
    ("$", "$"),
    ("$$", "$$"),
    (r"\(", r"\)"),
    (r"\[", r"\]"),
    *((rf"\begin{{{n}{s}}}", rf"\end{{{n}{s}}}") for n in ENVIRONMENTS for s in ("", "*")),
    (r"\begin{alignat}{2}", r"\end{alignat}"),
    (r"\begin{IEEEeqnarray}{rCl}", r"\end{IEEEeqnarray}"),
    (r"\[\begin{aligned}[t]", r"\end{aligned}\]"),
]


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
@pytest.mark.parametrize(("opener", "closer"), DELIMITERS)
def test_the_line_is_where_the_right_side_starts(verify, name, opener, closer):
    text = f"Words.\n{opener}HX\n=\nX\n= 2X{closer} More words."
    assert outcomes(verify(text, name)) == [(4, "correct"), (5, "incorrect")]


@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("a.tex", f"% ${FALSE}$"),
        ("a.tex", f"a line\\\\% ${FALSE}$"),
        ("a.tex", f"\\verb+${FALSE}$+ and \\url{{a$b%c}}"),
        ("a.tex", f"\\begin{{lstlisting}}\n${FALSE}$\n\\end{{lstlisting}}"),
        ("a.tex", f"\\begin{{comment}}\n${FALSE}$\n\\end{{comment}}"),
        ("a.tex", "% \\begin{verbatim}"),
        ("a.tex", f"\\newcommand{{\\unused}}{{${FALSE}$}}"),
        ("a.tex", f"\\${FALSE}\\$"),
        ("a.Rnw", f"<<fit>>=\n${FALSE}$\n@"),
        ("a.md", f"<!-- ${FALSE}$ -->"),
        ("a.md", f"`` ${FALSE}$ ` ``"),
        ("a.md", f"~~~\n$${FALSE}$$\n~~~"),
        ("a.md", f"- item\n\n  ```\n  ${FALSE}$\n  ```"),
        ("a.md", f"    ${FALSE}$"),
        ("a.md", f"<pre>\n${FALSE}$\n</pre>"),
        ("a.md", f"\\${FALSE}\\$"),
        ("a.md", "It costs $5 or $6."),
        ("a.Rmd", f"```{{r}}\n${FALSE}$\n```"),
    ],
)
def test_comments_and_code_are_left_out(verify, name, hidden):
    claims = verify(f"{hidden}\n\n${TRUE}$", name)
    assert outcomes(claims) == [(hidden.count("\n") + 3, "correct")]


@pytest.mark.parametrize(
    "text",
    [
        f"```{{math}}\n:label: a\n{FALSE}\n```",
        f"````{{note}}\n\n```{{math}} {FALSE}\n```\n````",
        f"\n\n{{math}}`{FALSE}`",
        f"\n\n$`{FALSE}`$",
        f"\n\n\\\\({FALSE}\\\\)",
        f"a | b\n--|--\n$ {FALSE} $ | 100%",
        f"<details>\n\n$${FALSE}$$ (label)\n</details>",
        "> > $$\n> > HX =\n> > 2X\n> > $$",
        "\n\n$2HX = X$",
    ],
)
def test_markdown_dialects(verify, text):
    assert outcomes(verify(text, "a.md")) == [(3, "incorrect")]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommand\h{H}", r"$\h X = X$"),
        (r"\newcommand{\by}[2]{#1#2}", r"$\by H{X} = X$"),
        (r"\newcommand{\p}[2][2]{#2^{#1}}", r"$\p{H} = \p[3]{H}$"),
        (r"\def\of#1#2{#2#1}", r"$\of{X}{H} = X$"),
        (r"\def\of(#1,#2){#1 #2}", r"$\of(H,X) = X$"),
        (r"\def\a{\b} \def\b{0} \def\b{H}", r"$\a X = X$"),
        (r"\newcommand{\h}{H} \providecommand{\h}{0}", r"$\h X = X$"),
        (r"\let\old\hat \renewcommand{\hat}[1]{\old{\mathbf{#1}}}", r"$\hat y = Hy$"),
        (r"\DeclareMathOperator*{\Spur}{tr}", r"$\Spur(H) = k$"),
        (r"\NewDocumentCommand{\sq}{m}{#1^2}", r"$\sq{H} = H$"),
        (r"\newenvironment{eqs}{\begin{align}}{\end{align}}", r"\begin{eqs}HX &= X\end{eqs}"),
        (r"\newcommand{\Xb}{X\beta}", r"$E(y) = \Xb$"),
        (r"\newcommand{\is}{=}", r"$HX \is X$"),
    ],
)
def test_macros(verify, definition, use):
    assert outcomes(verify(f"{definition}\n{use}")) == [(2, "correct")]


def test_a_macro_keeps_the_lines_of_its_arguments_and_is_quoted_as_typed(verify):
    claims = verify("\\def\\show#1{\\[#1\\]}\n\\def\\h{H}\n\\show{\\h X\n= X\n= \\h}")
    assert [(claim.line, claim.text) for claim in claims] == [(4, r"\h X = X"), (5, r"X = \h")]


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    "definition",
    [r"\def\a{\a}", r"\def\a{H\a\a}", r"\def\a{\b{H}} \def\b#1{\b{#1#1}}", r"\def\a{\def\b{}\a}"],
)
def test_a_macro_that_never_ends_spoils_only_its_formulas(verify, name, definition):
    claims = verify(f"{definition}\n$\\a = H$\n$\\a = H$\n${TRUE}$", name)
    assert outcomes(claims) == [(2, "skipped"), (3, "skipped"), (4, "correct")]
    assert "never ends" in claims[0].reason


def test_included_files_are_followed_once(verify, tmp_path):
    (tmp_path / "mine.sty").write_text(r"\newcommand{\h}{H}")
    (tmp_path / "part.tex").write_text("\n$\\h X = 2X$ \\input{notes}")
    claims = verify("\\usepackage{amsmath,mine}\n\\input part\n\\include{lost}\n$\\h X = X$")
    assert outcomes(claims) == [(2, "incorrect"), (3, "skipped"), (4, "correct")]
    assert claims[0].file.endswith("part.tex")
    assert "lost.tex was not found" in claims[1].reason


@pytest.mark.parametrize(("name", "opener"), [("a.tex", "$"), ("a.tex", r"\["), ("a.md", "$$")])
def test_a_formula_left_open_is_reported_and_hides_no_more(verify, name, opener):
    claims = verify(f"{opener} H = H\n\n${FALSE}$", name)
    assert outcomes(claims) == [(1, "skipped"), (3, "incorrect")]


def test_a_formula_past_the_limit_is_skipped_whole(verify):
    [claim] = verify("$H" + " = H" * 3000 + "$")
    assert (claim.status, claim.reason) == ("skipped", "This is past the limit of 10,000 symbols.")


def test_a_bracket_left_open_spoils_one_row(verify):
    claims = verify("\\begin{align}HX &= (X \\\\\n &= X \\\\\n &= 2X\\end{align}")
    assert outcomes(claims) == [(1, "skipped"), (2, "skipped"), (3, "incorrect")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(verify, encoding, ending):
    text = f"Théorème % $H = I$\n${TRUE}$\n\n${FALSE}$\n".replace("\n", ending)
    assert outcomes(verify(text.encode(encoding))) == [(2, "correct"), (4, "incorrect")]


def test_a_notebook_gives_the_cell_and_shares_names_between_cells(verify):
    cells = [
        {"cell_type": "markdown", "source": [r"$\def\h{H}$", "\n", r"$M = I - \h$"]},
        {"cell_type": "code", "source": [f"'${FALSE}$'"], "outputs": []},
        {"cell_type": "markdown", "source": "Then\r\n\r\n$$M\\h = M$$"},
    ]
    claims = verify(json.dumps({"cells": cells}), "a.ipynb")
    found = [(claim.cell, claim.line, claim.status) for claim in claims]
    assert found == [(1, 2, "definition"), (3, 3, "incorrect")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", "", "not a .tex"),
        ("a.tex", bytes(range(256)) * 3, "not text"),
        ("a.ipynb", '{"cells": [', "JSON is broken"),
        ("a.ipynb", '{"cells": [1]}', "not a notebook"),
        ("a.tex", "\n\\newcommand{\\a}{H", "line 2: a closing } is missing"),
        ("a.md", "\n<!-- notation: sizes m\nA: m x nonsense -->", "line 3"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(verify, name, content, message):
    with pytest.raises(DocumentError, match=message):
        verify(content, name)


SCRAPS = r"""$ $ $$ \[ \] { } ( ) & \\ = = = H X e y A 0 1 ^ _ , . % \quad \text{if} \text \def\a \a
#1 \begin{align} \end{align} \begin \end \Rightarrow \overset \left \right. \sim \le \boxed \let
\text{is\ normal} \newcommand [ ] \beta \partial \frac ` > <!-- --> \tag \input := let + -"""


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_jumbled_text_gets_claims_or_a_clear_refusal(verify, name):
    random, scraps, read = Random(1), [*SCRAPS.split(), "\n", "\n\n"], 0
    for _ in range(300):
        text = "$$" + " ".join(random.choices(scraps, k=random.randint(1, 14))) + "$$"
        try:
            claims = verify(text, name)
        except DocumentError:
            continue
        read += bool(claims)
        assert all(1 <= claim.line <= text.count("\n") + 1 for claim in claims), text
    assert read > 50
