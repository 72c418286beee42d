"""An interactive figure in a page: its still, its sliders and its caption."""

from pathlib import Path

from docutils import nodes
from markupsafe import Markup
from sphinx.util.docutils import SphinxDirective

from lsqlab.site.interactive import FIGURES, frame, still
from lsqlab.site.templates import html


class Interactive(SphinxDirective):
    """The figure named by the argument."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        if name not in FIGURES:
            raise self.error(f"no interactive figure '{name}'; there are {', '.join(FIGURES)}")
        figure, (picture, reading) = FIGURES[name], frame(name, {})
        node = nodes.figure(names=[f"interactive-{name}"], align="center")
        self.state.document.note_explicit_target(node)
        caption = figure.caption
        if self.env.app.builder.format == "html":
            node += html(
                "figure", name=name, figure=figure, picture=Markup(picture), reading=reading
            )
            caption += f" {figure.invitation}"
        else:
            from lsqlab.numeric import plots

            path = Path(self.env.doctreedir, f"{name}.pdf")
            path.parent.mkdir(parents=True, exist_ok=True)
            plots.use_style()
            still(name).savefig(path)
            node += nodes.image(uri=f"/{path.as_posix()}", alt=figure.alt)
        node += nodes.caption(caption, "", *self.state.inline_text(caption, self.lineno)[0])
        return [node]
