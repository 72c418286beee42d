"""The notation as a document changes it, by defining names and by using them in other senses."""

from typing import NamedTuple

from lsqlab.algebra.errors import AlgebraError, UnknownName
from lsqlab.algebra.names import shown_name
from lsqlab.algebra.notation import Notation
from lsqlab.algebra.reading.definitions import Head
from lsqlab.algebra.reading.notations import extended
from lsqlab.algebra.size import SCALAR
from lsqlab.algebra.tree import Node
from lsqlab.documents.cues import Setting
from lsqlab.documents.trials import Trial, name_in, names_in, symbol_for, value_of

MOST_WAITING = 8


class Origin(NamedTuple):
    """Where a document defined a name."""

    place: str
    section: int


class Names:
    """The `notation` so far, the origins of the document's `own` names, and `withdrawn` ones.

    The latest definitions that use an undeclared name are kept `waiting`.
    """

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.own: dict[str, Origin] = {}
        self.withdrawn: dict[str, str] = {}
        self.waiting: tuple[tuple[Head, str], ...] = ()
        self._section = 0

    def copy(self) -> "Names":
        """The same names, which can be changed without changing these."""
        other = Names(self.notation)
        other.own, other.withdrawn = dict(self.own), dict(self.withdrawn)
        other.waiting = self.waiting
        return other

    def declare(self, lines: str) -> None:
        """Add notation lines. A name that they declare is no longer the document's own."""
        self.notation = Notation.parse(lines, self.notation)
        declared = [name for name, said in self.notation.source.names.items() if said.line]
        for name in declared:
            self.own.pop(name, None)
            self.withdrawn.pop(name, None)

    def next_section(self) -> None:
        """Give the notation's own names back their meanings."""
        self._section += 1
        self.withdrawn = {name: why for name, why in self.withdrawn.items() if name in self.own}

    def new_name(self, text: str) -> Head | None:
        """The name that `text` is, if it has no meaning at present."""
        head = name_in(text, self.notation)
        if head is None or head.name in self.withdrawn:
            return head
        known = head.pattern in self.notation if head.arguments else False
        unread = isinstance(value := value_of(text, self.notation), AlgebraError)
        is_function = bool(head.arguments) and head.name in self.own and unread
        return head if not known and (isinstance(value, UnknownName) or is_function) else None

    def define(self, head: Head, body: str, place: str) -> AlgebraError | None:
        """Give a name a meaning, or say why `body` is none."""
        symbol = symbol_for(head, body, self.notation)
        if isinstance(symbol, UnknownName):
            others = [each for each in self.waiting if each[0].name != head.name]
            self.waiting = (*others, (head, body))[-MOST_WAITING:]
        if isinstance(symbol, AlgebraError):
            return symbol
        self.notation = extended(self.notation, symbol)
        self.own[head.name] = Origin(place, self._section)
        self.withdrawn.pop(head.name, None)
        return None

    def reused(self, trial: Trial, setting: Setting) -> Head | None:
        """The name on the left, if an equation that does not hold is giving it a new meaning."""
        head = name_in(trial.left, self.notation)
        symbol = head and self.notation.find(head.pattern if head.arguments else head.name)
        if not (head and symbol and (old := symbol.definition)):
            return None
        if head.name in names_in(trial.right, self.notation):
            return None
        new = symbol_for(head, trial.right, self.notation)
        named = setting.names or trial.sign == ":="
        if isinstance(new, AlgebraError) or new.definition is None:
            is_free = head.name in self.own or old.is_scalar
            return head if named and is_free and isinstance(new, UnknownName) else None
        if head.name not in self.own:  # the notation's D, say, is being used for a matrix
            is_matrix = old.is_scalar and not new.definition.is_scalar
            return head if trial.sign == ":=" or (named and is_matrix) else None
        later = self.own[head.name].section < self._section
        grown = _ingredients(new.definition) - _ingredients(old)
        return head if named or grown or (later and new.shape != old.shape) else None

    def mention(self, text: str, setting: Setting, place: str) -> None:
        """Note a name that stands alone, if the prose gives it another sense."""
        head = name_in(text, self.notation)
        symbol = head and self.notation.find(head.name)
        if head and symbol:
            generic = head.name in self.own and setting.generalises
            miscalled = setting.calls_it_matrix and symbol.shape == SCALAR and not head.arguments
            if generic or miscalled:
                self.withdraw(head, place)

    def withdraw(self, head: Head, place: str) -> None:
        """Skip the claims that use this name, until it has a meaning again."""
        name = shown_name(head.name)
        self.withdrawn[head.name] = f"{name} is used in a new sense from {place} on."

    def lost_in(self, text: str) -> str:
        """Why some mathematics cannot be judged, if it uses a withdrawn name."""
        written = names_in(text, self.notation) if self.withdrawn else set()
        return next((why for name, why in self.withdrawn.items() if name in written), "")

    def origins(self, trial: Trial) -> str:
        """A note of where the document defined the names in a claim."""
        names = [name for name in self.own if name in trial.written]
        return "".join(
            f" {shown_name(name)} is as defined at {self.own[name].place}." for name in names
        )


def _ingredients(node: Node) -> set[str]:
    """The names in a formula beyond those of every linear model, such as W and λ."""
    names = {name.data.name for name in node.names if "size" not in name.data.traits}
    return names - {"X", "y", "beta", "sigma"}
