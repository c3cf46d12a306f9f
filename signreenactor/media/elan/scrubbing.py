"""Removing links, dates, paths and the names of participants, annotators and authors."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from signreenactor.pseudonyms import Pseudonyms, Replacement

NO_DATE = "1970-01-01T00:00:00+00:00"  # the schema requires one
# Each kind of identifier, and the attributes that give it or refer to it.
LABELS = [
    ("TIER_ID", "PARENT_REF"),
    ("LINGUISTIC_TYPE_ID", "LINGUISTIC_TYPE_REF"),
    ("CV_ID", "CONTROLLED_VOCABULARY_REF", "CV_REF"),
]
KEYS = [
    ("CVE_ID", "CVE_REF"),
    ("LANG_ID", "LANG_REF"),
    ("EXT_REF_ID", "EXT_REF"),
    ("LEX_REF_ID", "LEXICON_REF"),
    ("LINK_SET_ID",),
    ("TIME_SLOT_ID", "TIME_SLOT_REF1", "TIME_SLOT_REF2"),
    (
        "ANNOTATION_ID",
        "ANNOTATION_REF",
        "PREVIOUS_ANNOTATION",
        "REF_LINK_ID",
        "REF1",
        "REF2",
        "REFS",
    ),
]
LISTS = ("EXT_REF", "REFS")  # of keys, with spaces between
GENERATED_KEY = re.compile(r"[a-z]{1,5}\d+|[a-z]{2,3}")  # as ts12, or a language's code
_FIXED = """CONSTRAINTS COUNTRY_CODE DEFAULT_LOCALE DIRECTIONALITY FORMAT GRAPHIC_REFERENCES
LANGUAGE_CODE PARTICIPANT STEREOTYPE TIME_ALIGNABLE TIME_VALUE"""
NOT_TEXT = {*_FIXED.split(), *(key for keys in LABELS + KEYS for key in keys)}
ADDRESSES = ("VALUE", "URL", "LEXICON_ID", "LANG_DEF", "LICENSE_URL")
# A folder's name may hold spaces, but a file's suffix or the end of a clause ends the path.
FOLDERS = re.compile(
    r"(?:(?<![^\W_])(?:file:/+(?:[A-Za-z]:)?|[A-Za-z]:(?=\\\w|/\w[\w .-]*/))"
    r"|\\\\(?=\w[\w.-]*\\)|(?<![\w/.:])(?:~(?=/\w)|(?=/(?:Users|home|Volumes|mnt|media)/)))"
    r"(?:(?:(?!\.\w{2,4}\s|[,;:.] )[^\\/\n])*[\\/])*"
    r"(?:(?:(?<=Users[\\/])|(?<=home/))[\w.-]+)?"
)
ACCOUNTS = re.compile(r"(?<=://)[^/\s]*@|(?<=\w/)~[\w.-]+/")  # in a web address
OWN_FOLDERS = re.compile(r"^(?:\.{0,2}[\\/]).*[\\/]")


def scrub(root: Element, pseudonyms: Pseudonyms) -> list[Replacement]:
    """A licence keeps its credit, unless that names a participant."""
    root.attrib.update(AUTHOR="", DATE=NO_DATE)
    for header in root.iter("HEADER"):
        header.attrib = {"MEDIA_FILE": "", "TIME_UNITS": header.get("TIME_UNITS", "milliseconds")}
        header[:] = header.findall("PROPERTY[@NAME='lastUsedAnnotationId']")
    for tier in root.iter("TIER"):
        tier.attrib.pop("ANNOTATOR", None)
        if participant := tier.get("PARTICIPANT", "").strip():
            tier.set("PARTICIPANT", pseudonyms.of(participant))
    replaced: list[Replacement] = []
    for part in root:
        if part.tag == "LICENSE":
            replaced += _scrub_text(part, pseudonyms.of_participants())
        elif part.tag not in ("HEADER", "TIME_ORDER", "CONSTRAINT"):
            replaced += _scrub_text(part, pseudonyms)
    for tier in root.iter("TIER"):
        replaced += _scrub_letters(tier, pseudonyms)
    for attributes in LABELS:
        replaced += _rename(root, attributes, lambda old: pseudonyms.in_label(_unfiled(old)))
    for attributes in KEYS:
        replaced += _rename(root, attributes, lambda old: _scrubbed_key(old, pseudonyms))
    return replaced


def _scrub_text(part: Element, pseudonyms: Pseudonyms) -> Iterator[Replacement]:
    place = f"tier {part.get('TIER_ID')}" if part.tag == "TIER" else part.tag
    where = place
    for element in part.iter():
        if number := element.get("ANNOTATION_ID"):
            where = f"{place}, annotation {number}"
        for key, old in element.items():
            scrubbed = _scrubbed_address if key in ADDRESSES else _scrubbed
            if key not in NOT_TEXT and (new := scrubbed(old, pseudonyms)) != old:
                element.set(key, new)
                yield Replacement(old, new, f"{where}, {key}")
        if (old := element.text or "").strip() and (new := _scrubbed(old, pseudonyms)) != old:
            element.text = new
            yield Replacement(old, new, where)


def _scrub_letters(tier: Element, pseudonyms: Pseudonyms) -> Iterator[Replacement]:
    """Fingerspelling with one annotation for each letter. Those of a name all get its pseudonym."""
    values = tier.iter("ANNOTATION_VALUE")
    for spelt, run in groupby(values, lambda value: len(value.text or "") == 1):
        letters = list(run)
        text = "-".join(letter.text or "" for letter in letters) if spelt else ""
        for start, end, pseudonym in pseudonyms.mentions(text):
            if end - start > len("A-B"):  # two are as likely handshapes
                for letter in letters[start // 2 : end // 2 + 1]:
                    letter.text = pseudonym
                yield Replacement(text[start:end], pseudonym, f"tier {tier.get('TIER_ID')}")


def _rename(
    root: Element, attributes: tuple[str, ...], scrubbed: Callable[[str], str]
) -> Iterator[Replacement]:
    """Take names out of one kind of identifier, keeping each distinct and references intact."""
    uses = [
        (element, key, value.split(" ") if key in LISTS else [value])
        for element in root.iter()
        for key, value in element.items()
        if key in attributes
    ]
    renamed = {name: name for _, _, names in uses for name in names}
    taken = set(renamed)
    for old in renamed:
        if (new := scrubbed(old)) != old:
            while new in taken:
                new += "_"
            taken.add(new)
            renamed[old] = new
            yield Replacement(old, new, attributes[0])
    for element, key, names in uses:
        element.set(key, " ".join(renamed[name] for name in names))


def _unfiled(text: str) -> str:
    return ACCOUNTS.sub("", FOLDERS.sub("", text))


def _scrubbed(text: str, pseudonyms: Pseudonyms) -> str:
    if "://" in text:  # an address may spell a name as Jos%C3%A9
        decoded = unquote(text)
        if pseudonyms.in_text(decoded) != decoded:
            text = decoded
    return pseudonyms.in_text(_unfiled(text))


def _scrubbed_address(address: str, pseudonyms: Pseudonyms) -> str:
    return _scrubbed(OWN_FOLDERS.sub("", address), pseudonyms)


def _scrubbed_key(key: str, pseudonyms: Pseudonyms) -> str:
    return key if GENERATED_KEY.fullmatch(key) else _scrubbed(key, pseudonyms)
