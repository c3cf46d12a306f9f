"""Which words of a listing, such as "Dr Jane Doe (deaf, 34)", are names."""

from collections.abc import Iterator
from enum import Enum, IntEnum
from typing import NamedTuple

import regex

from signreenactor.pseudonyms import words
from signreenactor.pseudonyms.spelling import UNSPACED, WORD, forms, plain

FIELDS = regex.compile(r"(^|[,;:()\[\]/&|+，、（）]|\s(?:-|–|and|und|et)\s)")
CODE = regex.compile(r"(?<![^\W_])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]+(?![^\W_])", regex.IGNORECASE)
MAIL_HOST = regex.compile(r"@[\w-]+(?:\.[\w-]+)+")
ANY_WORD = regex.compile(f"{WORD.pattern}|{UNSPACED.pattern}")


class Role(Enum):
    """Each value starts the pseudonyms of its people."""

    PARTICIPANT = "P"
    ANNOTATOR = "annotator"
    AUTHOR = "author"


class Person(NamedTuple):
    listing: str
    role: Role = Role.PARTICIPANT


class Kind(IntEnum):
    """How surely a word, found alone, names the person in whose listing it stands."""

    PARTICLE = 0  # never, nor do two of them
    DESCRIPTION = 1  # only beside another part of the name
    ORDINARY = 2  # only where it is written as names are
    NAME = 3


def identity(listing: str) -> tuple[str, ...]:
    """The same for "José Müller" and "Mueller, Jose"."""
    parts = regex.findall(r"[\p{L}\p{M}\d]+", listing)
    return tuple(sorted(min(forms(part), key=len) for part in parts))


def kind_of(word: str) -> Kind:
    spellings = forms(word)
    if UNSPACED.match(word):
        return Kind.NAME
    if len(plain(word)) < 2 or spellings & words.PARTICLES:
        return Kind.PARTICLE
    if spellings & words.DESCRIPTIONS:
        return Kind.DESCRIPTION
    return Kind.ORDINARY if plain(word) in words.ORDINARY else Kind.NAME


def names_in(listing: str) -> Iterator[list[tuple[str, Kind]]]:
    """The words of each field that may be a name, without organisations and places."""
    _, *pieces = FIELDS.split(MAIL_HOST.sub("", listing))
    described = 0
    for separator, field in zip(pieces[::2], pieces[1::2], strict=True):
        found = ANY_WORD.findall(CODE.sub(lambda code: _without_number(code[0]), field))
        if words.ORGANISATIONS.intersection(map(plain, found)):
            continue
        name = _name(found, capitalised=bool(described) and not listing.islower())
        if not name:
            described += 2 if field.strip().isdigit() else bool(found)
        elif separator != "," or not described or len(name) > 1:
            yield name
        elif described == 1:  # "Mother, Jane" or "Deaf woman, Berlin"; after an age, a home town
            yield [(name[0][0], Kind.ORDINARY)]


def _name(field: list[str], capitalised: bool) -> list[tuple[str, Kind]]:
    """Of the descriptions, only one that may be a surname stays, as in "Mark Hand"."""
    place = (index for index, word in enumerate(field) if word in words.PREPOSITIONS)
    field = field[: next(place, len(field))]
    kinds = list(map(kind_of, field))
    capitalised |= Kind.DESCRIPTION in kinds and not "".join(field).islower()
    name: list[tuple[str, Kind]] = []
    for word, kind in zip(field, kinds, strict=True):
        last = word is field[-1]
        if kind == Kind.DESCRIPTION and word.islower():  # "Young boy"
            name = [part for part in name if part[1] != Kind.ORDINARY]
        if kind == Kind.PARTICLE:
            name.append((word, Kind.ORDINARY if last and name and len(word) > 1 else kind))
        elif not (capitalised and word.islower()) and (last or kind != Kind.DESCRIPTION):
            name.append((word, kind))
    return name if any(kind >= Kind.ORDINARY for _, kind in name) else []


def _without_number(code: str) -> str:
    """Anna2 holds a name; S001 and BF12n do not."""
    return " ".join(regex.findall(r"\p{Lu}\p{Ll}{2,}|\p{L}{4,}", code))
