"""An author's Markdown: shown as it is in a notebook, or turned into HTML."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any

Typesetter = Callable[[str, bool], str]
"""Turns LaTeX into HTML. The second argument says whether it is displayed."""

_MATH = re.compile(r'<span class="math">\\([(\[])([^<]*)\\[)\]]</span>')


class Prose(str):
    """A string that a notebook shows as Markdown: itself, or else a fuller text."""

    shown: str

    def __new__(cls, text: str, shown: str = "") -> "Prose":
        prose = super().__new__(cls, text)
        prose.shown = shown or text
        return prose

    def _repr_markdown_(self) -> str:
        return self.shown


def paragraphs(*texts: str) -> str:
    """The texts that are not empty, with a blank line between."""
    return "\n\n".join(filter(None, texts))


def code_list(items: tuple[str, ...] | list[str], between: str = ", ") -> str:
    """The items in Markdown, each as code."""
    return between.join(f"`{item}`" for item in items)


def math_span(latex: str, display: bool = False) -> str:
    """Mathematics in the form that MathJax looks for."""
    opening, closing = (r"\[", r"\]") if display else (r"\(", r"\)")
    return f'<span class="math">{opening}{escape(latex)}{closing}</span>'


def typeset_with(math: Typesetter | None, html: str) -> str:
    """The HTML with its mathematics typeset by `math`, if one is given."""
    return _MATH.sub(lambda m: math(unescape(m[2]), m[1] == "["), html) if math else html


def markdown_html(text: str, math: Typesetter | None = None) -> str:
    """Markdown as HTML. Any HTML in the text stays text."""
    return typeset_with(math, _rendered(text))


@lru_cache(maxsize=4096)
def _rendered(text: str) -> str:
    return _markdown().render(text)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def rule(display: bool) -> Callable[..., str]:
        return lambda _self, tokens, i, *_: math_span(tokens[i].content.strip(), display)

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    markdown.add_render_rule("math_inline", rule(False))
    markdown.add_render_rule("math_inline_double", rule(True))
    markdown.add_render_rule("math_block", rule(True))
    return markdown
