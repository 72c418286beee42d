"""The HTML that the extension adds to pages. Values are escaped unless they are `Markup`."""

from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def html(macro: str, **values: Any) -> nodes.raw:
    """One macro of ``parts.html``, filled in, as a node that only the web pages show."""
    text = getattr(_TEMPLATES.get_template("parts.html").module, macro)(**values)
    return nodes.raw("", str(text), format="html")
