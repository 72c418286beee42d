"""Check each displayed formula as a page is read, mark it, and count the marks."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import lsqlab
from lsqlab.site.extension.pages import Gathered, course_pages, kept, link, warn


class Mark(NamedTuple):
    """How a kind of formula is flagged: beside it, in a table's heading, and in full."""

    label: str
    heading: str
    meaning: str


MARKS = {
    "proved": Mark("✓ proved", "Proved", "Proved for all sizes"),
    "instances": Mark("✓ at instances", "At instances", "Checked exactly at random instances"),
    "simulated": Mark("≈ simulated", "Simulated", "Tested by a seeded simulation"),
    "false": Mark("✗ false", "Refuted", "False on purpose, and refuted by a counterexample"),
    "definition": Mark("definition", "Defined", "A definition: there is nothing to check"),
    "given": Mark("given", "Given", "An assumption, or an equation to be solved"),
    "unchecked": Mark("not checked", "Not checked", "No machine checked this"),
}


class Checked(NamedTuple):
    """A displayed formula as it is remembered between builds."""

    mark: str
    reason: str
    latex: str
    anchor: str


def check_page(env: BuildEnvironment, markdown: str) -> None:
    """Judge a page's formulas. Any that is false, or unchecked and unmarked, fails the build."""
    displays = lsqlab.documents.check_markdown(markdown) if "$$" in markdown else []
    waiting = env.temp_data["lsqlab_displays"] = defaultdict(deque)
    for display in displays:
        waiting[_squeezed(display.latex)].append(display)
        if display.mark not in MARKS:
            warn(env, f"{display.mark} formula: {display.reason}\n    {display.latex.strip()}")


def mark_formulas(app: Sphinx, doctree: nodes.document) -> None:
    """Put each formula's mark beneath it."""
    waiting = app.env.temp_data.get("lsqlab_displays")
    if waiting is None:
        return
    for index, formula in enumerate(_own_formulas(doctree), 1):
        matches = waiting[_squeezed(formula.astext())]
        if not matches:
            warn(app.env, f"the checker did not see this formula; use $$:\n    {formula.astext()}")
        elif (display := matches.popleft()).mark in MARKS:
            checked = Checked(display.mark, display.reason, formula.astext(), f"formula-{index}")
            kept(app.env, "formulas").append(checked)
            box = nodes.container(classes=["lsq-formula"], ids=[checked.anchor])
            formula.parent.replace(formula, box)
            box += [formula, _mark(checked)]


def _own_formulas(doctree: nodes.document) -> list[nodes.math_block]:
    """The formulas that the page's author typed: not those of exercises, nor those code printed."""

    def classes(node: nodes.Element | None) -> Iterator[str]:
        while node is not None:
            yield from node["classes"]
            node = node.parent

    others = {"lsq-exercise", "cell_output"}
    return [node for node in doctree.findall(nodes.math_block) if others.isdisjoint(classes(node))]


def _squeezed(latex: str) -> str:
    return "".join(latex.split())


def _mark(checked: Checked) -> nodes.Element:
    label, _, meaning = MARKS[checked.mark]
    if checked.mark == "unchecked":
        meaning += f": {checked.reason}"
    text = nodes.abbreviation("", label, explanation=meaning)
    return nodes.container("", nodes.paragraph("", "", text), classes=["lsq-mark", checked.mark])


class Counts(Gathered):
    """A table of how many formulas of each page carry each mark."""

    @staticmethod
    def gather(env: BuildEnvironment) -> list[nodes.Node]:
        rows: list[list[nodes.Node]] = []
        total: Counter[str] = Counter()
        for page in course_pages(env):
            if counts := Counter(formula.mark for formula in kept(env, "formulas", page)):
                total += counts
                rows.append([link(env, page), *(nodes.Text(str(counts[m])) for m in MARKS)])
        rows.append([nodes.strong(text=str(cell)) for cell in ("All", *(total[m] for m in MARKS))])
        headings: list[nodes.Node] = [nodes.Text(mark.heading) for mark in MARKS.values()]
        group = nodes.tgroup(cols=1 + len(MARKS))
        group += [nodes.colspec(colwidth=width) for width in [3] + [1] * len(MARKS)]
        group += nodes.thead("", _row([nodes.Text("Page"), *headings]))
        group += nodes.tbody("", *map(_row, rows))
        return [nodes.table("", group, classes=["lsq-counts", "colwidths-given"])]


def _row(cells: list[nodes.Node]) -> nodes.row:
    return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", cell)) for cell in cells))


class Unchecked(Gathered):
    """Every formula that no machine checked, with its place and the reason."""

    @staticmethod
    def gather(env: BuildEnvironment) -> list[nodes.Node]:
        items = [
            nodes.list_item(
                "",
                nodes.paragraph("", "", link(env, page, anchor), nodes.Text(f": {reason}")),
                nodes.math_block(latex, latex, nowrap=False, number=None),
            )
            for page in course_pages(env)
            for mark, reason, latex, anchor in kept(env, "formulas", page)
            if mark == "unchecked"
        ]
        return [nodes.bullet_list("", *items) if items else nodes.paragraph(text="There are none.")]
