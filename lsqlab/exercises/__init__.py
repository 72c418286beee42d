"""Exercises: their files, their variants, and the checking of answers.

A file is read into a `Source`. A seed makes of it an `Exercise`, which is plain data, so the
notebook, the page and the marker all check with the same object. Checking gives a `Result`.
"""

from lsqlab.exercises.catalogue import exercise, find, library, load_folder
from lsqlab.exercises.kinds import KINDS, Part
from lsqlab.exercises.notebook import offer
from lsqlab.exercises.prose import markdown_html
from lsqlab.exercises.rendering import FEEDBACK_CSS, feedback_html
from lsqlab.exercises.results import Feedback, Result
from lsqlab.exercises.runner import RunFailed, Runner, in_child, in_process
from lsqlab.exercises.saved import SavedAnswer, SavedAnswers
from lsqlab.exercises.sections import ExerciseError
from lsqlab.exercises.source import DIFFICULTIES, Source, load
from lsqlab.exercises.variant import Exercise

__all__ = [
    "DIFFICULTIES",
    "FEEDBACK_CSS",
    "KINDS",
    "Exercise",
    "ExerciseError",
    "Feedback",
    "Part",
    "Result",
    "RunFailed",
    "Runner",
    "SavedAnswer",
    "SavedAnswers",
    "Source",
    "exercise",
    "feedback_html",
    "find",
    "in_child",
    "in_process",
    "library",
    "load",
    "load_folder",
    "markdown_html",
    "offer",
]
