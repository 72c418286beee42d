"""A small book with exercises of its own, and a browser to read it in."""

import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

from lsqlab.exercises import catalogue
from lsqlab.site.build import SOURCE
from lsqlab.site.refresh import METADATA
from lsqlab.site.runtime import npm_package
from lsqlab.site.serve import server

AXE = "axe-core@4.14.1"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNoaGgAAAMEAYFL09IQAAAAAElFTkSuQmCC"
)
TOC = """format: jb-book
root: book/index
parts:
  - {caption: Course, numbered: 2, chapters: [glob: "book/0*"]}
  - {caption: Reference, chapters: [glob: "book/[prv]*"]}
"""
CHAPTER = [
    "# A sample\n\nSee [the result](#result-1-idempotence).",
    "**Result (Idempotence).** Projecting twice changes nothing:\n\n$$\nHH = H\n$$",
    "**Misconception (No change).** It is not true that\n\n<!-- false -->\n$$\nH = I\n$$",
    "<!-- unchecked: it is about limits -->\n$$\n\\hat\\beta \\to \\beta\n$$",
    new_code_cell(
        "import matplotlib.pyplot as plt\n\nplt.plot([0, 1.25])\nplt.show()",
        outputs=[new_output("display_data", {"image/png": PIXEL})],
        execution_count=1,
    ),
    "**Figure.** A line of slope 1.25. <!-- alt: A rising line. -->",
    "<!-- interactive: leverage -->\n\n<!-- exercise: b-mean -->",
    "## Exercises\n\n<!-- exercises -->",
]


class SmallBook:
    """The real settings and gathering pages, around one short chapter."""

    def __init__(self, folder):
        self.source, self.out = folder / "source", folder / "out"
        (self.source / "book").mkdir(parents=True)
        for name in ("_config.yml", "book/results.md", "book/verification.md", "book/progress.md"):
            shutil.copy(SOURCE / name, self.source / name)
        (self.source / "_toc.yml").write_text(TOC)
        (self.source / "book/index.md").write_text("# Small\n\nWelcome.\n\n## Aims\n\nTo test.\n")
        self.write()

    def write(self, *more):
        """Write the chapter, with more cells at its end."""
        cells = [new_markdown_cell(c) if isinstance(c, str) else c for c in [*CHAPTER, *more]]
        notebook = new_notebook(cells=cells, metadata=METADATA)
        nbformat.write(notebook, self.source / "book/01-sample.ipynb")


@pytest.fixture(scope="module")
def small_book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    library = shutil.copytree(Path(__file__).with_name("library"), folder / "library")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "LIBRARY", library)
        yield SmallBook(folder)


@pytest.fixture(scope="module")
def browser(missing):
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        missing("no Chromium is on the PATH, so the pages were not tested in a browser")
    if not shutil.which("npm"):
        missing("npm is not on the PATH, so the pages were not tested in a browser")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def serving():
    """Serves a built site under a sub-path, as GitHub Pages does, and gives its address."""

    @contextmanager
    def serve(html):
        with server(html.parent, 0) as running:
            threading.Thread(target=running.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{running.server_port}/{html.name}/"
            running.shutdown()

    return serve


@pytest.fixture(scope="session")
def violations():
    """The serious and critical faults that axe-core finds in a page."""

    def find(page):
        if not page.evaluate("'axe' in window"):
            page.add_script_tag(path=npm_package(AXE) / "axe.min.js")
        report = page.evaluate("axe.run({resultTypes: ['violations']})")
        return [
            (violation["id"], node["html"][:150], node["failureSummary"][:250])
            for violation in report["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]

    return find
