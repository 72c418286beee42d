"""The page of all the results, gathered from the chapters' boxes."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from lsqlab.site.extension.pages import Gathered, course_pages, kept, link, page_title


def keep_results(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a copy of each result box of a page, with its formulas' marks."""
    for box in doctree.findall(nodes.admonition):
        if "lsq-result" in box["classes"]:
            copy = box.deepcopy()
            for node in copy.findall(nodes.Element):
                node["ids"], node["names"] = [], []
                node.document = None  # type: ignore[assignment]  # or the page is kept with it
            kept(app.env, "results").append((box["ids"][0], copy))


class Results(Gathered):
    """Every result, under its chapter's title and with a link to its derivation."""

    @staticmethod
    def gather(env: BuildEnvironment) -> list[nodes.Node]:
        content: list[nodes.Node] = []
        for page in course_pages(env):
            if results := kept(env, "results", page):
                content.append(nodes.rubric(text=page_title(env, page)))
            for anchor, original in results:
                box = original.deepcopy()
                for reference in box.findall(addnodes.pending_xref):
                    reference["refdoc"] = env.docname
                box += nodes.paragraph("", "", link(env, page, anchor, "See it in its chapter"))
                content.append(box)
        return content
