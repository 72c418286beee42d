"""The marks of displays, which the book's build and the command must agree on."""

import pytest

from lsqlab.documents import check_markdown, verify_file
from lsqlab.documents.report import fails

PAGES = [
    ("$$HH = H$$", "proved"),
    ("$$M = I - H$$", "definition"),
    ("$$M = I - H = M^T$$", "proved"),
    ("Put $M = I - H$. Then $$MX = 0$$", "proved"),
    ("Wrongly inline, $H = I$. But $$HH = H$$", "proved"),
    ("$$HH = H = I$$", "incorrect"),
    ("$$HH = H = Q$$", "skipped"),
    (r"$$HH = H, \quad D \to 0$$", "skipped"),
    (r"$$HH = H \text{ and } H \text{ is diagonal}$$", "skipped"),
    (r"$$\sum_i e_i = 0$$", "skipped"),
    ("$$X'X$$", "skipped"),
    (r"$$\hat y_i = x_i'\hat\beta, \quad i = 1, \dots, n$$", "proved"),
    ("<!-- false -->\n$$\nH = I\n$$", "false"),
    ("<!--FALSE-->\n\n$$X^{-1} = X^T$$", "false"),
    (r"<!-- false --> $$\sum_i e_i = 0$$", "false"),
    (r"Suppose that <!-- false --> $$\beta = 0$$", "false"),
    ("<!-- false --> $$HH = H$$", "incorrect"),
    ("<!-- false --> $$H = Q$$", "incorrect"),
    ("<!-- false --> Words come between. $$H = I$$", "incorrect"),
    ("<!-- false --> $$M = H = I$$ $$M = I - H$$", "definition"),
    (r"<!-- given --> $$C\beta = d$$", "given"),
    ("<!-- given --> $$X'X = I$$", "given"),
    ("<!-- given --> $$H = I$$ So $$HH = H$$", "proved"),
    (r"<!-- simulated --> $$\hat\beta_1 / \sqrt{D} \sim t_{n-k}$$", "simulated"),
    (r"<!-- simulated --> $$E(D) = n\sigma^2$$", "incorrect"),
    (r"<!-- unchecked: a limit --> $$\lim_n D/n$$", "unchecked"),
    (r"<!-- unchecked --> $$\lim_n D/n$$", "skipped"),
    ("<!-- notation: sizes m\nA: m x n\nassume A X = 0 --> $$AH = 0$$", "proved"),
    ("<!-- notation: M := H --> <!-- notation: reset --> $$MM = M$$", "skipped"),
    ("$$M = H$$ <!-- notation: M: n x n --> $$MM = M$$", "incorrect"),
    ("<!-- false --> <!-- notation: A: n x n --> $$A = A^T + I$$", "false"),
]


@pytest.mark.parametrize(("page", "mark"), PAGES)
def test_the_last_display_has_its_mark_and_the_command_agrees(tmp_path, page, mark):
    assert check_markdown(page)[-1].mark == mark
    (path := tmp_path / "page.md").write_text(page)
    failing = any(fails(claim, strict=True) for claim in verify_file(path, displays_only=True))
    assert failing == (mark in ("skipped", "incorrect"))


def test_a_display_keeps_its_line_its_text_and_the_authors_reason():
    [display] = check_markdown("Words\r\n<!-- unchecked: too\r\n hard -->\r\n$$\r\na = b\r\n$$")
    assert (display.line, display.latex, display.reason) == (4, "\na = b\n", "too hard")


def test_latex_has_the_same_markers(tmp_path):
    text = "% lsqlab: notation: M := I - H\n% lsqlab: false\n\\[ MX = X \\]\n% false\n$MX = X$"
    (path := tmp_path / "notes.tex").write_text(text)
    found = [(claim.status, claim.mark) for claim in verify_file(path)]
    assert found == [("skipped", "false"), ("incorrect", "")]


def test_a_page_remembers_its_notation_until_it_is_reset():
    page = "<!-- notation: A: n x n, symmetric -->\n$$A\n= A^T$$ <!-- false --> $$AH = HA$$"
    displays = check_markdown(f"{page} <!-- notation: reset --> $$A = A^T$$")
    assert [display.mark for display in displays] == ["proved", "false", "skipped"]
    assert [claim.line for claim in displays[0].claims] == [3]


def test_a_display_that_repeats_a_definition_is_not_called_proved():
    displays = check_markdown("$$H = X(X'X)^{-1}X'$$ $$D = e'e = y'e$$ $$H = HH$$")
    assert [display.mark for display in displays] == ["definition", "proved", "proved"]
    assert displays[0].claims[0].status == "correct"
