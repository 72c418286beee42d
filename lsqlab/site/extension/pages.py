"""What the extension remembers of each page, and the directives that gather from all of them."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from lsqlab.site.chapters import chapter_number


def warn(env: BuildEnvironment, message: str) -> None:
    """Report a fault in the page being read. Any such report fails the build."""
    logging.getLogger(__name__).warning(message, location=env.docname)


def _memory(env: BuildEnvironment) -> dict[str, dict[str, list[Any]]]:
    return vars(env).setdefault("lsqlab_pages", {})


def kept(env: BuildEnvironment, what: str, page: str | None = None) -> list[Any]:
    """A list that lasts until its page, by default the one being read, is read again."""
    return _memory(env).setdefault(page or env.docname, {}).setdefault(what, [])


def forget(app: Sphinx, env: BuildEnvironment, page: str) -> None:
    """Drop what was kept of a page that has changed."""
    _memory(env).pop(page, None)


def course_pages(env: BuildEnvironment) -> list[str]:
    """The chapters in order, then the other pages of the course."""
    return sorted(page for page in env.found_docs if page.startswith("book/"))


def page_title(env: BuildEnvironment, page: str) -> str:
    """A page's title, after its chapter number if it has one."""
    return f"{chapter_number(page) or ''} {env.titles[page].astext()}".strip()


def link(env: BuildEnvironment, page: str, anchor: str = "", text: str = "") -> nodes.reference:
    """A link from the page being written. It shows the other page's title unless given a text."""
    uri = env.app.builder.get_relative_uri(env.docname, page) + (anchor and f"#{anchor}")
    return nodes.reference("", text or page_title(env, page), refuri=uri, internal=True)


class Gathered(SphinxDirective):
    """A directive whose content comes from other pages, and so is made after all are read."""

    def run(self) -> list[nodes.Node]:
        kept(self.env, "gathers").append(self.name)
        return [nodes.container(directive=type(self))]

    @staticmethod
    def gather(env: BuildEnvironment) -> list[nodes.Node]:
        """What stands in the directive's place."""
        raise NotImplementedError


def gathering_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The pages to write afresh in every build, since any other may have changed them."""
    return [page for page in env.found_docs if kept(env, "gathers", page)]


class Gather(SphinxPostTransform):
    """Fill in the `Gathered` directives, before references are resolved."""

    default_priority = 5

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(nodes.container)):
            if "directive" in node:
                node.parent.replace(node, node["directive"].gather(self.env))
