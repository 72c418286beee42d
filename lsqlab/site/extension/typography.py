"""Browsers break a line on either side of a formula, even before a comma. This prevents it."""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

PUNCTUATION = re.compile(r"[,.;:?!)]+")


class KeepPunctuation(SphinxPostTransform):
    """Tie each inline formula to the punctuation that follows it."""

    default_priority = 300
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for formula in list(self.document.findall(nodes.math)):
            parent = formula.parent
            index = parent.index(formula)
            after = parent[index + 1] if index + 1 < len(parent) else None
            if isinstance(after, nodes.Text) and (marks := PUNCTUATION.match(after)):
                tied = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["lsq-tied"])
                parent[index : index + 2] = [tied, nodes.Text(after[marks.end() :])]
