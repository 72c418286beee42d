"""Exercises from the library, set in a chapter with an answer box, hints and a folded solution."""

import json
import re
from string import ascii_uppercase
from typing import Any, NamedTuple

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from lsqlab.errors import LsqlabError
from lsqlab.exercises import Exercise, Part, find
from lsqlab.exercises.kinds.choice import Choice
from lsqlab.exercises.kinds.code import Code
from lsqlab.site.chapters import chapter_number
from lsqlab.site.edition import chapter_exercises, published
from lsqlab.site.extension.pages import Gathered, course_pages, kept, page_title, warn
from lsqlab.site.templates import html

DATA_SET = re.compile(r'datasets\.load\("(\w+)"\)')
ROWS = {"derivation": 5, "code": 7, "example": 4, "text": 4}


class Placed(NamedTuple):
    """An exercise on a page. `bundle` is what the checker in the browser is given."""

    id: str
    number: str
    title: str
    revision: str
    seed: int
    bundle: str


def _revisions(page: str) -> list[tuple[str, str]]:
    return [(source.id, source.revision) for source in chapter_exercises(chapter_number(page))]


def changed_chapters(app: Sphinx, env: BuildEnvironment, *_: Any) -> list[str]:
    """The pages whose chapter has gained, lost or changed an exercise."""
    return [
        page
        for page in course_pages(env)
        if kept(env, "library", page) not in ([], [_revisions(page)])
    ]


class OneExercise(SphinxDirective):
    """The exercise named by the argument."""

    required_arguments = 1

    def names(self) -> list[str]:
        """The exercises to set."""
        return self.arguments

    def run(self) -> list[nodes.Node]:
        boxes: list[nodes.Node] = []
        for name in self.names():
            try:
                boxes.append(self._box(name))
            except LsqlabError as error:
                warn(self.env, str(error))
        return boxes

    def _box(self, name: str) -> nodes.Element:
        self.env.note_dependency(str(find(name).path))
        exercise = published(name, self.config.lsqlab_withheld)
        placed = kept(self.env, "exercises")
        number = f"{chapter_number(self.env.docname) or 'R'}.{len(placed) + 1}"
        bundle = json.dumps(exercise.to_dict())
        placed.append(
            Placed(name, number, exercise.title, exercise.revision, exercise.seed, bundle)
        )

        box = nodes.container(classes=["lsq-exercise"], names=[f"exercise-{name}"], number=number)
        self.state.document.note_explicit_target(box)
        heading = nodes.rubric(text=f"Exercise {number}: {exercise.title}")
        box += html("exercise_opening", exercise=exercise, number=number)
        box += [heading, nodes.paragraph(text=exercise.byline, classes=["lsq-small"])]
        box += self._parsed(exercise.markdown())
        for data in sorted(set(DATA_SET.findall(exercise.markdown()))):
            box += html("data_link", name=data)
        box += _answer_box(exercise, number)
        if exercise.withheld:
            note = "The solution is withheld, so your answer is read and saved, but not marked."
            box += nodes.paragraph(text=note, classes=["lsq-small"])
        else:
            for part in exercise.parts:
                box += self._hints(part)
            box += self._folded("solution", "Solution", exercise.worked)
        box += html("closing", tag="div")
        return box

    def _hints(self, part: Part) -> nodes.Element:
        which = f" for ({part.label})" if part.label else ""
        hints = nodes.container(classes=["lsq-hints"])
        for count, hint in enumerate(part.hints, 1):
            hints += self._folded("hint", f"Hint {count} of {len(part.hints)}{which}", hint)
        return hints

    def _folded(self, kind: str, summary: str, markdown: str) -> list[nodes.Node]:
        content = self._parsed(markdown)
        content.attributes.update(folded=kind, summary=summary)
        opening = html("fold_opening", kind=kind, summary=summary)
        return [opening, content, html("closing", tag="details")]

    def _parsed(self, markdown: str) -> nodes.Element:
        node = nodes.container()
        self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, node)
        return node


class OtherExercises(OneExercise):
    """The chapter's exercises, easiest first, but for those named by the arguments."""

    required_arguments = 0
    optional_arguments = 1000

    def names(self) -> list[str]:
        revisions = _revisions(self.env.docname)
        kept(self.env, "library")[:] = [revisions]
        return [name for name, _ in revisions if name not in self.arguments]


def _answer_box(exercise: Exercise, number: str) -> nodes.raw:
    parts = exercise.parts
    choice = parts[0] if len(parts) == 1 and isinstance(parts[0], Choice) else None
    return html(
        "answer_box",
        exercise=exercise,
        number=number,
        rows=min(10, sum(ROWS.get(part.kind, 1) + 2 * bool(part.label) for part in parts)),
        letters=ascii_uppercase[: len(choice.options)] if choice else "",
        several=choice and choice.several,
        seconds=sum(part.seconds for part in parts if isinstance(part, Code)),
    )


class Progress(Gathered):
    """Every chapter's exercises, for the page's script to tick off."""

    @staticmethod
    def gather(env: BuildEnvironment) -> list[nodes.Node]:
        chapters = [
            (page_title(env, page), env.app.builder.get_relative_uri(env.docname, page), placed)
            for page in course_pages(env)
            if (placed := kept(env, "exercises", page))
        ]
        return [html("progress", chapters=chapters)]
