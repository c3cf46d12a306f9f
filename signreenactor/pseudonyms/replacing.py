"""One pseudonym for each person of a corpus."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple, Self

import regex

from signreenactor.pseudonyms.finding import Finder
from signreenactor.pseudonyms.people import Person, Role, identity

PSEUDONYM = regex.compile(rf"(?:{'|'.join(role.value for role in Role)})\d+")


class Replacement(NamedTuple):
    old: str
    new: str
    where: str


class Pseudonyms:
    """`P1`, `P2`, `annotator1` and so on, in the order of `people`.

    given  each listing's pseudonym, starting with those of an earlier run, which stay
    """

    def __init__(self, people: Iterable[Person] = (), given: Mapping[str, str] | None = None):
        self.given = dict(given or {})
        listed = [p for p in dict.fromkeys(people) if any(identity(p.listing))]
        known = {identity(listing): pseudonym for listing, pseudonym in self.given.items()}
        taken = {*known.values(), *(person.listing for person in listed)}
        for listing, role in sorted(listed, key=lambda person: person.role != Role.PARTICIPANT):
            pseudonym = known.get(identity(listing))
            if not pseudonym and PSEUDONYM.fullmatch(listing) and listing not in known.values():
                pseudonym = listing
            if not pseudonym or role == Role.PARTICIPANT and not pseudonym.startswith(role.value):
                pseudonym = next(p for n in count(1) if (p := f"{role.value}{n}") not in taken)
            taken.add(pseudonym)
            known[identity(listing)] = self.given[listing] = pseudonym
        self.given = {listing: known[identity(listing)] for listing in self.given}
        self._known, self._finder = known, Finder(self.given)

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), ((), self.given)

    def of(self, listing: str) -> str:
        return self._known.get(identity(listing), "someone")

    def of_participants(self) -> Self:
        start = Role.PARTICIPANT.value
        return type(self)((), {k: v for k, v in self.given.items() if v.startswith(start)})

    def in_text(self, text: str) -> str:
        """A name that is also an ordinary word stays, unless it is written as names are."""
        return self._replaced(text, label=False)

    def in_label(self, label: str) -> str:
        """For a path, or the name of a tier or a marker, in which case tells nothing."""
        return self._replaced(label, label=True)

    def mentions(self, text: str, label: bool = False) -> Iterable[tuple[int, int, str]]:
        """Where each name starts and ends, and its pseudonym."""
        return self._finder.mentions(text, label) if self.given else ()

    def _replaced(self, text: str, label: bool) -> str:
        pieces, reached = [], 0
        for start, end, pseudonym in self.mentions(text, label):
            pieces += [text[reached:start], pseudonym, "_" * text[end : end + 1].isdigit()]
            reached = end
        return "".join([*pieces, text[reached:]])
