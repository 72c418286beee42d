"""What the site needs beside its pages: scripts, the checker, exercises, data and notebooks."""

import shutil
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from lsqlab.exercises import FEEDBACK_CSS
from lsqlab.site import runtime
from lsqlab.site.chapters import chapter_number
from lsqlab.site.downloads import downloadable
from lsqlab.site.extension.pages import course_pages, kept


def configure(app: Sphinx, config: Config) -> None:
    """Add the page's script and styles, and say where MathJax is."""
    static = runtime.PACKAGE / "site" / "static"
    config.html_static_path = [*config.html_static_path, str(static)]
    config.html_favicon = str(static / "icon.svg")
    config.mathjax_path = runtime.mathjax_address()
    config.mathjax3_config = {
        # These packages would let a formula make links and styles, or fetch more code.
        "tex": {"packages": {"[-]": ["html", "require", "autoload", "noerrors", "noundefined"]}},
        "options": {"enableMenu": False},
    }
    app.set_html_assets_policy("always")  # Sphinx cannot foresee the formulas that are gathered
    app.add_css_file("lsqlab/book.css")
    app.add_css_file("lsqlab/feedback.css")
    app.add_js_file("lsqlab/page.js", type="module")


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book always adds Thebe, whose script throws an error on pages that do not use it."""
    for files in (context["script_files"], context["css_files"]):
        files[:] = [
            file
            for file in files
            if "thebe" not in f"{file.filename}{file.attributes.get('body', '')}".lower()
        ]


def publish(app: Sphinx, error: Exception | None) -> None:
    """Write the files that Sphinx knows nothing of."""
    if error or app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    (static / "lsqlab" / "feedback.css").write_text(FEEDBACK_CSS, "utf-8")
    shutil.copytree(runtime.PACKAGE / "numeric" / "data", static / "data", dirs_exist_ok=True)
    shutil.copy(runtime.PACKAGE / "site/templates/front.html", Path(app.outdir, "index.html"))
    runtime.install(static)
    _write_bundles(app, static / "checker" / "exercises")
    _write_notebooks(app)


def _write_bundles(app: Sphinx, folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for page in course_pages(app.env):
        for placed in kept(app.env, "exercises", page):
            (folder / f"{placed.id}.json").write_text(placed.bundle, "utf-8")


def _write_notebooks(app: Sphinx) -> None:
    """Replace the copy behind each page's download button by one that has the exercises too."""
    for page in course_pages(app.env):
        source = Path(app.env.doc2path(page))
        copy = Path(app.outdir, "_sources", f"{page}.ipynb")
        # Sphinx makes the copy afresh whenever it writes the page.
        if source.suffix == ".ipynb" and copy.read_bytes() == source.read_bytes():
            notebook = nbformat.read(source, as_version=4)
            notebook = downloadable(notebook, chapter_number(page), app.config.lsqlab_withheld)
            nbformat.write(notebook, copy)
