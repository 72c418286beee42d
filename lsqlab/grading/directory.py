"""Find a person on the class list from an identifier, an account or a file's name."""

from collections.abc import Iterable, Sequence

from lsqlab.grading.paper import plain
from lsqlab.grading.roster import Person, lookup, words


class Directory:
    """Finds a person by something that only they have."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        numbered = list(enumerate(people))
        self._identifiers = lookup((key, i) for i, p in numbered for key in p.identifiers)
        self._accounts = lookup((p.account, i) for i, p in numbered if p.account)
        self._mentions = lookup(
            (key, i)
            for i, p in numbered
            for key in (*p.spellings, *("".join(words(known)) for known in p.identifiers))
        )

    def by_identifier(self, identifier: str) -> Person | None:
        """Whose identifier this is."""
        return self._one([self._identifiers.get(plain(identifier))])

    def by_account(self, account: str) -> Person | None:
        """Whose number on the platform this is."""
        return self._one([self._accounts.get(plain(account))])

    def named_in(self, label: str) -> Person | None:
        """The one person whose whole name or identifier is in a file's name."""
        whole = plain("".join(words(label)))  # in "problem set 1", the 1 is nobody's identifier
        runs = [r for r in runs_of(label) if r in self._mentions and (len(r) > 2 or r == whole)]
        longest = max(runs, key=len, default="")
        return self._one(
            self._mentions[run] for run in runs if run == longest or run not in longest
        )

    def _one(self, places: Iterable[int | None]) -> Person | None:
        distinct = {place for place in places if place is not None}
        return self.people[distinct.pop()] if len(distinct) == 1 else None


def runs_of(label: str) -> list[str]:
    """Each run of neighbouring words, joined up."""
    parts = words(label)[:20]
    return [plain("".join(parts[i:j])) for j in range(len(parts) + 1) for i in range(j)]
