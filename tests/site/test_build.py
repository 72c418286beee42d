"""Building the small book: what fails it, what is gathered, and what an edition withholds."""

import re
import shutil
import subprocess
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from lsqlab.errors import LsqlabError
from lsqlab.exercises import catalogue
from lsqlab.site import runtime
from lsqlab.site.build import BuildError, build_html, build_pdf
from lsqlab.site.edition import chosen
from lsqlab.site.refresh import executed
from lsqlab.site.serve import server

SECRETS = ("marmoset", "quokka", "axolotl", "H H H")
BARE_PLOT = new_code_cell("plt.show()", outputs=[new_output("display_data", {"image/png": ""})])


@pytest.fixture
def book(small_book):
    small_book.write()
    return small_book


def built(book, page):
    return (build_html(book.out, book.source) / "book" / f"{page}.html").read_text("utf-8")


def words(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


def test_marks_figures_and_the_pages_that_gather(book):
    chapter = built(book, "01-sample")
    assert re.findall(r"<abbr[^>]*>(.*?)</abbr>", chapter) == ["✓ proved", "✗ false", "not checked"]
    assert 'alt="A rising line."' in chapter
    assert "Figure 1.1 A line of slope 1.25." in words(chapter)
    assert re.findall(r'data-exercise="(.*?)"', chapter) == [
        "b-mean",
        "a-variance",
        "c-choice",
        "d-code",
    ]
    verification = words(built(book, "verification"))
    assert "All 1 0 0 1 0 0 1" in verification
    assert "1 A sample : it is about limits" in verification
    results = built(book, "results")
    assert "Result 1.1: Idempotence" in results and "Misconception" not in results
    assert 'href="01-sample.html#result-1-idempotence"' in results


def test_an_edit_rebuilds_its_page_and_those_that_gather_from_it(book):
    untouched = build_html(book.out, book.source).parent / ".doctrees/html/book/index.doctree"
    stamp = untouched.stat().st_mtime_ns
    book.write("**Result (Symmetry).** Also\n\n$$\nH^T = H\n$$")
    assert "Result 1.2: Symmetry" in built(book, "results")
    assert untouched.stat().st_mtime_ns == stamp

    added = shutil.copy(catalogue.LIBRARY / "01/c-choice.md", catalogue.LIBRARY / "01/new.md")
    assert 'data-exercise="new"' in built(book, "01-sample")
    added.unlink()
    assert 'data-id="new"' not in built(book, "progress")


def test_each_kind_of_fault_is_named_and_fails_every_build(book, capsys):
    faults = {
        "incorrect formula": "$$\nH H = 2 H\n$$",
        "skipped formula": "$$\nH \\heartsuit X = X\n$$",
        "did not see this formula": "```{eval-rst}\n.. math:: H = 3 H\n```",
        "gives the number 7.25": "The slope is 7.25.",
        "target not found": "[gone](#nowhere)",
        "no exercise 'absent'": "<!-- exercise: absent -->",
        "no interactive figure": "<!-- interactive: absent -->",
        "a box must be": "Text.\n\n**Result (Stray).** More.",
        "a plot must be": BARE_PLOT,
    }
    book.write(*faults.values())
    for _ in range(2):
        with pytest.raises(BuildError):
            build_html(book.out, book.source)
        printed = capsys.readouterr().err
        assert [fault for fault in faults if fault not in printed] == []


def test_the_downloaded_notebook_runs_and_checks_answers(book):
    path = build_html(book.out, book.source) / "_sources/book/01-sample.ipynb"
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not [secret for secret in SECRETS if secret in path.read_text("utf-8")]
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith("%%answer a-variance")]
    cell.source += "sigma^2 H"
    use_library = (
        "import pathlib, lsqlab.exercises.catalogue as catalogue\n"
        f"catalogue.LIBRARY = pathlib.Path({str(catalogue.LIBRARY)!r})"
    )
    notebook.cells.insert(0, new_code_cell(use_library))
    executed(notebook)
    assert "lsq-correct" in cell.outputs[0].data["text/html"]
    (still,) = [cell for cell in notebook.cells if 'still("leverage"' in cell.source]
    assert "image/png" in still.outputs[0].data


def secrets_in(folder):
    found = set()
    for path in folder.rglob("*"):
        if path.name == "lsqlab.zip":
            with ZipFile(path) as archive:
                assert not [name for name in archive.namelist() if "library" in name]
        elif path.is_file():
            found |= {secret for secret in SECRETS if secret.encode() in path.read_bytes()}
    return found


def test_an_edition_leaves_no_trace_of_a_withheld_solution(book):
    assert secrets_in(build_html(book.out, book.source)) == set(SECRETS)
    html = build_html(book.out, book.source, withheld={"a-variance"})
    assert secrets_in(book.out) == set()
    chapter = (html / "book/01-sample.html").read_text("utf-8")
    assert "solution is withheld" in chapter and "Square, then add." in chapter


def test_the_pdf_has_solutions_at_the_back_but_not_withheld_ones(book, missing):
    if not all(map(shutil.which, ("xelatex", "latexmk", "pdftotext"))):
        missing("TeX or pdftotext is not installed, so the PDF was not tested")
    pdf = build_pdf(book.out, book.source, withheld={"a-variance"})
    text = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8")
    assert text.index("The deviance") < text.rindex("Solutions") < text.index("Square, then add.")
    assert "variance of the fitted values" in text
    assert not [secret for secret in SECRETS if secret in text]


def test_choosing_what_to_withhold(book):
    assert chosen(["A-Variance, d-code", ""]) == {"a-variance", "d-code"}
    assert chosen(["01"]) == chosen(["all"]) == {"a-variance", "b-mean", "c-choice", "d-code"}
    for slip in ("a-varianse", "2", "0"):
        with pytest.raises(LsqlabError):
            chosen([slip])


def test_without_npm_the_site_links_the_cdn_and_says_so(book, monkeypatch, capsys, tmp_path):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "npm" else which(name))
    html = build_html(tmp_path, book.source)
    assert capsys.readouterr().out.count("npm was not found") == 1
    assert f"{runtime.CDN}/{runtime.MATHJAX}/" in (html / "book/01-sample.html").read_text("utf-8")
    assert f"{runtime.CDN}/{runtime.PYODIDE}/" in (html / "_static/checker/runtime.js").read_text()
    assert "lsqlab/site/bridge.py" in ZipFile(html / "_static/checker/lsqlab.zip").namelist()


def test_the_server_is_on_loopback_and_names_a_port_in_use(tmp_path):
    with server(tmp_path, 0) as first:
        assert first.server_address[0] == "127.0.0.1"
        with pytest.raises(LsqlabError, match="--port"):
            server(tmp_path, first.server_port)
