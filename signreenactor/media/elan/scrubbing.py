"""Removing links, dates, paths and the names of participants, annotators and authors."""

import re
import unicodedata
from xml.etree.ElementTree import Element

NO_DATE = "1970-01-01T00:00:00+00:00"  # the schema requires one
PEOPLE = {"PARTICIPANT": "P", "ANNOTATOR": "annotator", "AUTHOR": "author"}
_DESCRIPTIONS = """signer participant informant speaker annotator interviewer moderator teacher
unknown unspecified deaf hearing male female child adult mother father left right and the for van
von der den sign language university institute centre center corpus project lab team"""
NOT_NAMES = set(_DESCRIPTIONS.split())  # stand where names do, but are also ordinary glosses
FREE_TEXT = ("DESCRIPTION", "VALUE", "URL", "NAME", "LEXICON_NAME", "LICENSE_URL", "GROUP_NAME")
# Each kind of name, and the attributes that give it or refer to it.
IDENTIFIERS = [
    ("TIER_ID", "PARENT_REF"),
    ("LINGUISTIC_TYPE_ID", "LINGUISTIC_TYPE_REF"),
    ("CV_ID", "CONTROLLED_VOCABULARY_REF"),
]
FOLDERS = re.compile(
    r"(?:file:|\b[A-Za-z]:[\\/]|\\\\\w|(?<![\w/.:])(?:~|/(?:Users|home|Volumes|mnt|media))/)"
    r"(?:[^\n]*[\\/])?"
)
LETTERS = r"[^\W\d_]"


def scrub(root: Element) -> int:
    """Returns how many annotations had a name or a path taken out of their text."""
    names = _Names(root)
    root.attrib.update(AUTHOR="", DATE=NO_DATE)
    for header in root.iter("HEADER"):
        header.attrib = {"MEDIA_FILE": "", "TIME_UNITS": header.get("TIME_UNITS", "milliseconds")}
        header[:] = header.findall("PROPERTY[@NAME='lastUsedAnnotationId']")
    for tier in root.iter("TIER"):
        tier.attrib.pop("ANNOTATOR", None)
        if participant := tier.get("PARTICIPANT", "").strip():
            tier.set("PARTICIPANT", names.stand_in(participant))
    for attributes in IDENTIFIERS:
        _rename(root, attributes, names)
    changed = 0
    for element in root.iter():
        for attribute in element.attrib.keys() & FREE_TEXT:
            element.set(attribute, names.out_of_text(element.attrib[attribute]))
        if element.text and (text := names.out_of_text(element.text)) != element.text:
            element.text = text
            changed += element.tag == "ANNOTATION_VALUE"
    return changed


class _Names:
    """The people whom a file lists, whole and by each part of their names, with stand-ins."""

    def __init__(self, root: Element) -> None:
        self._stand_ins: dict[str, str] = {}
        for attribute, role in PEOPLE.items():
            listed = (_composed(element.get(attribute, "")).strip() for element in root.iter())
            people = dict.fromkeys(person.lower() for person in listed if person)
            for number, person in enumerate(people, 1):
                self._stand_ins.setdefault(person, f"{role}{number}")
        for person, stand_in in list(self._stand_ins.items()):
            for part in re.split(r"[\s\d_.,;&/@()-]+", person):
                if len(part) >= 3 or _is_unspaced(part):
                    self._stand_ins.setdefault(part, stand_in)
        names = sorted(self._stand_ins.keys() - NOT_NAMES, key=len, reverse=True)
        # Initials and codes such as "B" would match glosses, so text keeps them.
        self._in_text = _any_of([n for n in names if len(n) >= 3 or _is_unspaced(n)])
        self._in_identifier = _any_of([n for n in names if len(n) >= 2], joined_from=4)

    def stand_in(self, name: str) -> str:
        return self._stand_ins.get(_composed(name).lower(), "someone")

    def out_of_text(self, text: str) -> str:
        return self._replaced(self._in_text, text)

    def out_of_identifier(self, text: str) -> str:
        return self._replaced(self._in_identifier, text)

    def _replaced(self, names: re.Pattern[str], text: str) -> str:
        composed = _composed(text)
        scrubbed = names.sub(lambda name: self.stand_in(name[0]), FOLDERS.sub("", composed))
        return text if scrubbed == composed else scrubbed


def _rename(root: Element, attributes: tuple[str, ...], names: _Names) -> None:
    """Take names out of one kind of identifier, keeping each distinct and references intact."""
    uses = [(e, key) for e in root.iter() for key in attributes if key in e.attrib]
    renamed = {element.attrib[key]: element.attrib[key] for element, key in uses}
    for old in renamed:
        new = names.out_of_identifier(old)
        while new != old and new in renamed.values():
            new += "_"
        renamed[old] = new
    for element, key in uses:
        element.set(key, renamed[element.attrib[key]])


def _any_of(names: list[str], joined_from: float = float("inf")) -> re.Pattern[str]:
    """Matches names as whole words, and long ones also where they are joined to other letters."""
    patterns = [
        re.escape(name)
        if len(name) >= joined_from or _is_unspaced(name)
        else rf"(?<!{LETTERS}){re.escape(name)}(?!{LETTERS})"
        for name in names
    ]
    return re.compile("|".join(patterns) or r"(?!)", re.IGNORECASE)


def _is_unspaced(name: str) -> bool:
    """Whether it is a name in Chinese, Japanese or Korean, which no space sets off."""
    return len(name) >= 2 and all(unicodedata.east_asian_width(letter) == "W" for letter in name)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
