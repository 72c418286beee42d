"""The Sphinx extension. Everything that ties the book to Sphinx is in this package."""

import nbformat
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from lsqlab.site.chapters import as_myst, chapter_number, prose
from lsqlab.site.extension import assets, exercises, figures, marks, pages, printing, results
from lsqlab.site.extension.typography import KeepPunctuation
from lsqlab.site.quoted import unsupported_numbers
from lsqlab.site.runtime import PACKAGE, digest


def read_page(app: Sphinx, page: str, source: list[str]) -> None:
    """Check a page of the course, and turn a chapter's conventions into MyST."""
    if not page.startswith("book/"):
        return
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        marks.check_page(app.env, source[0])
        return
    notebook = nbformat.reads(source[0], as_version=4)
    marks.check_page(app.env, prose(notebook))
    for number, context in unsupported_numbers(notebook):
        pages.warn(app.env, f"no code in its section gives the number {number}: '{context}'")
    as_myst(notebook, chapter_number(page), lambda message: pages.warn(app.env, message))
    source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Called by Sphinx."""
    app.add_config_value("lsqlab_withheld", [], "env", list)
    # A change to the checker makes every page be checked again.
    app.add_config_value("lsqlab_code", "", "env", str)
    app.config.lsqlab_code = digest(PACKAGE.rglob("*.py"), PACKAGE.rglob("*.lark"))

    for name, directive in {
        "exercise": exercises.OneExercise,
        "exercises": exercises.OtherExercises,
        "progress": exercises.Progress,
        "interactive": figures.Interactive,
        "results": results.Results,
        "counts": marks.Counts,
        "unchecked": marks.Unchecked,
    }.items():
        app.add_directive(f"lsq-{name}", directive)
    app.add_post_transform(pages.Gather)
    app.add_post_transform(KeepPunctuation)
    app.add_post_transform(printing.ForPrint)

    app.connect("config-inited", assets.configure)
    app.connect("config-inited", printing.configure)
    app.connect("env-get-outdated", exercises.changed_chapters)
    app.connect("env-purge-doc", pages.forget)
    app.connect("source-read", read_page)
    app.connect("doctree-read", marks.mark_formulas, priority=400)
    app.connect("doctree-read", results.keep_results, priority=410)
    app.connect("env-updated", pages.gathering_pages)
    app.connect("html-page-context", assets.drop_thebe, priority=900)
    app.connect("build-finished", assets.publish)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
