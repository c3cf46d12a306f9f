"""An `.eaf` file edited as XML, so that whatever we do not touch stays exactly as it was."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.elan.redaction import blank, tier_spans
from signreenactor.media.elan.scrubbing import scrub
from signreenactor.media.files import open_input

UNREADABLE = (ElementTree.ParseError, ValueError, LookupError)


def find_annotations(video: Path) -> Path | None:
    """The `.eaf` beside `video` that shares its name, or else the one that links to it."""
    if (usual := video.with_suffix(".eaf")).is_file():  # spares listing a large folder
        return usual
    beside = sorted(p for p in video.parent.glob("*.[eE][aA][fF]") if not p.name.startswith("._"))
    for stem in (video.name, video.stem):
        if named := [path for path in beside if _folded(path.stem) == _folded(stem)]:
            return named[0]
    linked = [path for path in beside if _links_to(path, video)]
    if len(linked) > 1:
        raise InputError(f"{video}: several .eaf files link to it; give one the video's own name")
    return linked[0] if linked else None


class Annotations:
    """The annotations of one video."""

    def __init__(self, path: Path, video: Path) -> None:
        self.path = path
        with open_input(path) as file:
            limits.check_annotation_size(path)
            try:
                self._root = ElementTree.parse(file).getroot()
            except UNREADABLE as error:
                raise self._not_elan(str(error)) from error
        header = self._root.find("HEADER")
        if self._root.tag != "ANNOTATION_DOCUMENT" or header is None:
            raise self._not_elan("it has no ELAN header")
        self._header = header
        self._origin = self._time_origin(video)

    def has_tier(self, name: str) -> bool:
        return bool(self._tiers(name))

    def redact(self, names: Iterable[str]) -> list[tuple[float, float]]:
        """Blank all text that overlaps these tiers' annotations; their spans in video seconds."""
        tiers = [tier for name in names for tier in self._tiers(name)]
        try:
            spans = tier_spans(self._root, tiers)
            blank(self._root, spans)
        except (KeyError, ValueError) as error:
            raise self._not_elan("an annotation's time cannot be worked out") from error
        return [
            ((start + self._origin) / 1000, (end + self._origin) / 1000) for start, end in spans
        ]

    def scrub(self) -> int:
        """Remove links, dates, paths and the people named; how many annotations that changed."""
        return scrub(self._root)

    def write(self, path: Path, video_name: str) -> None:
        """Write to `path`, linked to an MP4 of that name in the same folder."""
        link = Element("MEDIA_DESCRIPTOR", MEDIA_URL=f"file:///{video_name}", MIME_TYPE="video/mp4")
        link.set("RELATIVE_MEDIA_URL", f"./{video_name}")
        if self._origin:
            link.set("TIME_ORIGIN", str(self._origin))
        self._header.insert(0, link)
        ElementTree.indent(self._root, "    ")
        ElementTree.ElementTree(self._root).write(path, "UTF-8", xml_declaration=True)
        self._header.remove(link)

    def _tiers(self, name: str) -> list[Element]:
        tiers = self._root.iter("TIER")
        return [tier for tier in tiers if _folded(tier.get("TIER_ID", "")) == _folded(name)]

    def _time_origin(self, video: Path) -> int:
        """The millisecond of the video at which the annotations' clock reads zero."""
        links = self._header.findall("MEDIA_DESCRIPTOR")
        own = [link for link in links if _is_link_to(link, video)]
        videos = [link for link in links if not link.get("MIME_TYPE", "").startswith("audio")]
        try:
            origins = {int(link.get("TIME_ORIGIN") or 0) for link in own or videos} or {0}
        except ValueError as error:
            raise self._not_elan("its media offset is not a whole number") from error
        if len(origins) > 1:
            raise InputError(
                f"{self.path}: links several videos with different offsets, and not this one by "
                "name; link it in ELAN"
            )
        return origins.pop()

    def _not_elan(self, why: str) -> InputError:
        return InputError(
            f"{self.path}: not a readable ELAN file ({why}); save it again in ELAN, or move it away"
        )


def _links_to(path: Path, video: Path) -> bool:
    """Reads only the header, since a folder may hold hundreds."""
    try:
        with open_input(path) as file:
            header = next(e for _, e in ElementTree.iterparse(file) if e.tag == "HEADER")
    except (StopIteration, *UNREADABLE):
        return False
    return any(_is_link_to(link, video) for link in header.iter("MEDIA_DESCRIPTOR"))


def _is_link_to(link: Element, video: Path) -> bool:
    """By stem, since corpora are often converted to another format after they are annotated."""
    urls = link.get("MEDIA_URL", ""), link.get("RELATIVE_MEDIA_URL", "")
    stems = {_folded(PureWindowsPath(form).stem) for url in urls for form in (url, unquote(url))}
    return _folded(video.stem) in stems and not link.get("MIME_TYPE", "").startswith("audio")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().strip()
