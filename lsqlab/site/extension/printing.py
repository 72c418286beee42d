"""The printed book: front matter, chapters, then the hints and solutions and the appendices."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from lsqlab.site.chapters import chapter_number
from lsqlab.site.runtime import PACKAGE

SCREEN_ONLY = {"book/progress"}


def configure(app: Sphinx, config: Config) -> None:
    """Set the paper, the fonts and the look of the boxes."""
    config.latex_use_xindy = False
    config.latex_domain_indices = False
    config.latex_elements = {
        "papersize": "a4paper",
        "pointsize": "10pt",
        "extraclassoptions": "openany",
        "sphinxsetup": "hmargin=3cm",
        "fncychap": "",
        "figure_align": "H",
        "makeindex": "",
        "printindex": "",
        "preamble": (PACKAGE / "site" / "templates" / "preamble.tex").read_text("utf-8"),
    }


def _latex(text: str) -> nodes.raw:
    return nodes.raw("", f"\n{text}\n", format="latex")


class ForPrint(SphinxPostTransform):
    """Rearrange the whole book, which the LaTeX builder holds as one tree."""

    default_priority = 300
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        pages = list(self.document.findall(addnodes.start_of_file))
        for page in pages:
            page.parent.remove(page)
        book, *sections = self.document.findall(nodes.section)
        self._flatten(sections)
        book.insert(1, _latex(r"\chapter*{Preface}"))
        chapters = [page for page in pages if chapter_number(page["docname"])]
        others = [p for p in pages if p not in chapters and p["docname"] not in SCREEN_ONLY]
        book += [*chapters, _latex(r"\appendix"), *others]
        book += [self._at_the_back("hint", "Hints", pages)]
        book += [self._at_the_back("solution", "Solutions", pages)]
        self._drop_what_is_for_the_screen()
        self._fit_the_page()

    def _flatten(self, sections: list[nodes.section]) -> None:
        """The landing page's headings would otherwise be numbered as the first chapters."""
        for section in reversed(sections):
            heading = nodes.rubric("", "", *section[0].children)
            target = nodes.target(ids=section["ids"])
            section.parent.replace(section, [target, heading, *section[1:]])

    def _drop_what_is_for_the_screen(self) -> None:
        """Leave out folded code, and the HTML that would leave gaps between paragraphs."""
        for raw in list(self.document.findall(nodes.raw)):
            if raw["format"] == "html":
                raw.parent.remove(raw)
        for cell in list(self.document.findall(nodes.container)):
            if "cell_input" in cell["classes"] and "tag_hide-input" in cell.parent["classes"]:
                cell.parent.remove(cell)

    def _fit_the_page(self) -> None:
        for image in self.document.findall(nodes.image):
            image["width"] = "80%"
        for node in list(self.document.findall(nodes.Element)):
            if "lsq-formula" in node["classes"]:  # inside a container, it would start a paragraph
                node.parent.replace(node, [*node.children, nodes.target(ids=node["ids"])])
            elif {"lsq-misconception", "lsq-small"} & set(node["classes"]):
                styled = nodes.container(classes=node["classes"])  # only containers take styles
                node.parent.replace(node, styled)
                styled += node

    def _at_the_back(self, kind: str, title: str, pages: list[Any]) -> nodes.section:
        """Move every hint, or every solution, out of the chapters and into one of its own."""
        back = nodes.section("", nodes.title(text=title), ids=[f"printed-{kind}s"])
        for page in pages:
            section = nodes.section("", nodes.title(text=self.env.titles[page["docname"]].astext()))
            for box in list(page.findall(nodes.container)):
                folded = [n for n in box.findall(nodes.container) if n.get("folded") == kind]
                if "lsq-exercise" in box["classes"] and folded:
                    section += box.next_node(nodes.rubric).deepcopy()
                    for content in folded:
                        content.parent.remove(content)
                        if kind == "hint":
                            label = nodes.emphasis(text=f"{content['summary']}. ")
                            if not isinstance(content[0], nodes.paragraph):
                                content.insert(0, nodes.paragraph())
                            next(content.findall(nodes.paragraph)).insert(0, label)
                        section += content
            if len(section) > 1:
                back += section
        return back
