"""The kinds of exercise. Each is a subclass of `Part` that reads, judges and explains itself."""

from lsqlab.exercises.kinds.choice import Choice
from lsqlab.exercises.kinds.code import Code
from lsqlab.exercises.kinds.derivation import Derivation
from lsqlab.exercises.kinds.example import Example
from lsqlab.exercises.kinds.expression import Expression
from lsqlab.exercises.kinds.number import Number
from lsqlab.exercises.kinds.part import Part
from lsqlab.exercises.kinds.text import Text

__all__ = [
    "KINDS",
    "Choice",
    "Code",
    "Derivation",
    "Example",
    "Expression",
    "Number",
    "Part",
    "Text",
]

KINDS: dict[str, type[Part]] = {
    kind.kind: kind for kind in (Derivation, Expression, Number, Code, Example, Choice, Text)
}
