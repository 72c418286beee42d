"""Pages that need nothing from elsewhere: mathematics becomes MathML, and there is no script."""

import html
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from lsqlab.exercises import FEEDBACK_CSS, markdown_html
from lsqlab.grading.assignment import written

RELATIONS = {"~": "∼"} | {sign: sign for sign in "⪰⪯≻≺⟂⊥"}
"""Signs that the converter takes for letters, and so would set with no space around them."""


@lru_cache(maxsize=2048)
def mathml(latex: str, display: bool = False) -> str:
    """The formula as MathML, in which all text stays text; or as typed, if it cannot be set."""
    try:
        root = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(latex)}</code>"
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and element.text in RELATIONS:
            element.tag, element.text = "mo", RELATIONS[element.text]
        elif element.tag == "mo" and (element.text or "").isalpha():  # Var, E, tr
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
        elif element.tag in ("msup", "msub", "msubsup") and "minsize" in element[0].attrib:
            row = Element("mrow")  # Browsers shrink a big bracket that is alone under a script.
            row.extend([element[0], Element("mi")])
            element[0] = row
        element.attrib.pop("href", None)
        element.attrib.pop("style", None)
    return tostring(root, encoding="unicode")


@lru_cache(maxsize=256)
def prose(markdown: str) -> Markup:
    """An author's Markdown, typeset."""
    return Markup(markdown_html(markdown, math=mathml))


def page(template: str, **values: object) -> str:
    """One of the files in ``templates``, filled in. Values are escaped."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lsqlab.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "math": lambda *given: Markup(mathml(*given)),
        "prose": prose,
        "mark": written,
    }
    environment.globals["feedback_css"] = Markup(FEEDBACK_CSS)
    return environment
