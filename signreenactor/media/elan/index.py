"""Which `.eaf` files belong to which video, and whom they list."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote
from xml.parsers import expat

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.files import open_input
from signreenactor.media.folders import folded, is_input
from signreenactor.media.video import VIDEO_SUFFIXES
from signreenactor.pseudonyms import Person, Role

ANNOTATION_FOLDER = re.compile(r"(?i)(elan|eafs?|annotat\w+|trans[ck]ri\w+)([ _-]?files)?")


class Listing(NamedTuple):
    people: list[Person]
    links: list[PureWindowsPath]


class AnnotationIndex:
    """The `.eaf` files among `others`, beside the videos, and in the folders next to theirs."""

    def __init__(self, videos: Sequence[Path], others: Iterable[Path] = ()) -> None:
        self._names = cache(_folded_names)
        self._videos: dict[str, list[Path]] = defaultdict(list)
        for video in videos:
            self._videos[folded(video.stem)].append(_absolute(video))
        self._given = {_absolute(path) for path in others if path.suffix.lower() == ".eaf"}
        folders = {_absolute(video).parent for video in videos}
        beside = {eaf for folder in folders for eaf in folder.glob("*.[eE][aA][fF]")}
        found = self._given | {eaf for eaf in beside if is_input(eaf.name)}
        found |= set(self._nearby(folders))
        self._listings = {eaf: _listing(eaf) for eaf in sorted(found)}
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for eaf, listing in self._listings.items():
            for stem in {eaf.stem, *(link.stem for link in listing.links)}:
                self._by_stem[folded(stem)].append(eaf)

    @property
    def people(self) -> list[Person]:
        return [person for listing in self._listings.values() for person in listing.people]

    def of(self, video: Path) -> tuple[Path, ...]:
        """Those of its name come first. One named for another video serves only if none is."""
        whole, stems = _absolute(video), (folded(video.name), folded(video.stem))
        near = dict.fromkeys(eaf for stem in stems for eaf in self._by_stem.get(stem, ()))
        fitting = [eaf for eaf in near if eaf.parent == whole.parent or self._reaches(eaf, whole)]
        named = [eaf for eaf in fitting if folded(eaf.stem) in stems]
        named.sort(key=lambda eaf: eaf.parent != whole.parent)
        linked = [eaf for eaf in fitting if eaf not in named]
        if named:
            linked = [eaf for eaf in linked if not self._has_video(eaf.parent, eaf.stem)]
        return tuple(
            Path(os.path.normpath(video.parent / os.path.relpath(eaf, whole.parent)))
            for eaf in named + linked
        )

    def _nearby(self, folders: set[Path]) -> Iterator[Path]:
        """As in VIDEOS/a.mp4 and ELAN/a.eaf, when only the video was given."""
        for parent in folders | {folder.parent for folder in folders}:
            with suppress(OSError):
                for eaf in parent.glob("[!.]*/[!.]*.[eE][aA][fF]"):
                    stem = folded(eaf.stem)
                    linked = stem in self._videos and self._linked_folder(eaf, stem) in folders
                    if linked or ANNOTATION_FOLDER.fullmatch(eaf.parent.name):
                        yield eaf

    def _linked_folder(self, eaf: Path, stem: str) -> Path | None:
        """Where it says that a video of that stem is, if there is one."""
        links = (link for link in _listing(eaf).links if folded(link.stem) == stem)
        folders = (_absolute(eaf.parent / link.parent.as_posix()) for link in links)
        return next((folder for folder in folders if self._has_video(folder, stem)), None)

    def _reaches(self, eaf: Path, video: Path) -> bool:
        """From another folder: by its link, or else if no other video of that name is as near."""
        stem = folded(video.stem)
        if self._has_video(eaf.parent, stem):
            return False
        if folder := self._linked_folder(eaf, stem):
            return folder == video.parent
        if eaf not in self._given and eaf.parent.parent not in video.parents[:2]:
            return False
        rivals = {other.parent for other in self._videos[stem]} - {video.parent}
        return all(_shared(eaf, rival) < _shared(eaf, video.parent) for rival in rivals)

    def _has_video(self, folder: Path, stem: str) -> bool:
        names = self._names(folder)
        return any(folded(stem) + suffix in names for suffix in (".pose", *VIDEO_SUFFIXES))


def links_of(descriptor: Mapping[str, str]) -> list[PureWindowsPath]:
    """The ways to read a MEDIA_DESCRIPTOR's attributes as the path of a video."""
    if descriptor.get("MIME_TYPE", "").startswith("audio"):
        return []
    urls = [descriptor.get(key, "") for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL")]
    paths = [url.removeprefix("file://").removeprefix("file:") for url in urls if url]
    return [PureWindowsPath(form) for path in paths for form in (path, unquote(path))]


def _listing(eaf: Path) -> Listing:
    try:
        status = eaf.stat()
    except OSError:
        return Listing([], [])
    return _read_listing(eaf, status.st_size, status.st_mtime_ns)


@lru_cache(1 << 14)  # each file of a long command line asks for all of its neighbours
def _read_listing(eaf: Path, *_version: int) -> Listing:
    """As much as can be read; a damaged file is reported by the clip that it belongs to."""

    def note(tag: str, attributes: dict[str, str]) -> None:
        if tag == "MEDIA_DESCRIPTOR":
            listing.links.extend(links_of(attributes))
        elif tag in ("ANNOTATION_DOCUMENT", "TIER"):
            names = ((attributes.get(role.name, "").strip(), role) for role in Role)
            listing.people.extend(Person(name, role) for name, role in names if name)

    listing, parser = Listing([], []), expat.ParserCreate()
    parser.StartElementHandler = note
    with suppress(InputError, expat.ExpatError, ValueError, LookupError), open_input(eaf) as file:
        limits.check_annotation_size(eaf)
        parser.ParseFile(file)
    return listing


def _folded_names(folder: Path) -> set[str]:
    try:
        return {folded(path.name) for path in folder.iterdir()}
    except OSError:
        return set()


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _shared(one: Path, other: Path) -> int:
    return len(os.path.commonprefix([one.parts, other.parts]))
