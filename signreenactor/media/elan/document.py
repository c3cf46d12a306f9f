"""An `.eaf` file edited as XML, so that whatever we do not touch stays exactly as it was."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.elan import timing
from signreenactor.media.elan.index import links_of
from signreenactor.media.elan.scrubbing import NO_DATE, scrub
from signreenactor.media.files import open_input
from signreenactor.media.folders import folded
from signreenactor.pseudonyms import Pseudonyms, Replacement

UNREADABLE = (ElementTree.ParseError, ValueError, LookupError)


def is_carried_over(head: bytes) -> bool:
    """Whether the first bytes of an `.eaf` are those of one that `Annotations` wrote."""
    return f'DATE="{NO_DATE}"'.encode() in head and b'MEDIA_URL="file:///' in head


class Annotations:
    """The annotations of one video. Times are in seconds of that video."""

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

    def marked(self, tiers: Iterable[str]) -> list[tuple[float, float]]:
        """When these tiers' annotations start and end."""
        with self._timing():
            found = timing.tier_intervals(self._root, [t for n in tiers for t in self._tiers(n)])
        return [
            ((start + self._origin) / 1000, (end + self._origin) / 1000) for start, end in found
        ]

    def redact(self, intervals: Iterable[tuple[float, float]]) -> None:
        """Blank all text that overlaps them."""
        with self._timing():
            timing.blank(self._root, [(self._clock(a), self._clock(b)) for a, b in intervals])

    def cut(self, start: float, end: float, trimmed: bool) -> int:
        """Fit the part of the video from `start` to `end`; how many annotations lie outside it.

        Times stay wherever the media offset can take the shift, and the video was not `trimmed`.
        """
        first, last = self._clock(start), self._clock(end)
        with self._timing():
            dropped = timing.drop_outside(self._root, (first, last))
            self._origin, moved = max(-first, 0), max(first, 0)
            latest = max(last - moved, 0) if trimmed else timing.LATEST
            timing.move_times(self._root, lambda time: min(max(time - moved, 0), latest))
        return dropped

    def retime(self, pieces: Sequence[tuple[float, float, float, float]]) -> int:
        """Like `cut`, for a video joined from pieces: a start and an end, and what they become."""
        kept = [(self._clock(start), self._clock(end)) for start, end, *_ in pieces]
        old, new = np.ravel(kept), 1000 * np.ravel([piece[2:] for piece in pieces])
        with self._timing():
            dropped = timing.drop_outside(self._root, *kept)
            timing.move_times(self._root, lambda time: round(np.interp(time, old, new)))
        self._origin = 0
        return dropped

    def scrub(self, pseudonyms: Pseudonyms) -> list[Replacement]:
        """Remove links, dates, paths and the people listed."""
        return scrub(self._root, pseudonyms)

    def linked_to(self, name: str) -> bytes:
        """The file's content, for a video or a .pose file of that name in the same folder."""
        name = "".join(c if c.isprintable() else quote(os.fsencode(c)) for c in name)
        kind = "video/mp4" if name.lower().endswith(".mp4") else "unknown"
        link = Element("MEDIA_DESCRIPTOR", MEDIA_URL=f"file:///{name}", MIME_TYPE=kind)
        link.set("RELATIVE_MEDIA_URL", f"./{name}")
        if self._origin:
            link.set("TIME_ORIGIN", str(self._origin))
        self._header.insert(0, link)
        ElementTree.indent(self._root, "    ")
        content = ElementTree.tostring(self._root, "UTF-8", xml_declaration=True)
        self._header.remove(link)
        return content.replace(b"\r", b"&#13;")

    def _clock(self, seconds: float) -> int:
        return round(min(seconds * 1000, timing.LATEST)) - self._origin

    @contextmanager
    def _timing(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, ValueError) as error:
            raise self._not_elan("an annotation's time cannot be worked out") from error

    def _tiers(self, name: str) -> list[Element]:
        tiers = self._root.iter("TIER")
        return [tier for tier in tiers if folded(tier.get("TIER_ID", "")) == folded(name)]

    def _time_origin(self, video: Path) -> int:
        """The millisecond of the video at which the annotations' clock reads zero."""
        links = self._header.findall("MEDIA_DESCRIPTOR")
        stem = folded(video.stem)  # corpora are often converted after they are annotated
        own = [link for link in links if any(folded(p.stem) == stem for p in links_of(link.attrib))]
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
