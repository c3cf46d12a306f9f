"""Subtitles from an SRT or WebVTT file, or from a video's own track."""

from pathlib import Path
from typing import NamedTuple

import av
from av.subtitles.subtitle import AssSubtitle

from signreenactor.errors import InputError
from signreenactor.media.files import open_input
from signreenactor.media.video.container import SELF_CONTAINED_ONLY, clock_origin

SUBTITLE_SUFFIXES = (".srt", ".vtt")
FORMATS = {"format_whitelist": f"srt,webvtt,{SELF_CONTAINED_ONLY['format_whitelist']}"}


class Cue(NamedTuple):
    """Plain text, and the seconds between which it shows."""

    start: float
    end: float
    text: str


def read_subtitles(path: Path) -> list[Cue]:
    cues = []
    with open_input(path) as file:
        try:
            with av.open(file, "r", options=SELF_CONTAINED_ONLY | FORMATS) as container:
                origin = clock_origin(container) if container.streams.video else 0
                for packet in container.demux(container.streams.subtitles[0]):
                    parts = [part for part in packet.decode() if isinstance(part, AssSubtitle)]
                    if text := "\n".join(part.dialogue.decode() for part in parts).strip():
                        start = float((packet.pts or 0) * packet.time_base) - origin
                        shown = float((packet.duration or 0) * packet.time_base)
                        cues.append(Cue(start, start + shown, text))
        except (av.FFmpegError, IndexError, ValueError):
            cues.clear()
    if not cues:
        raise InputError(f"{path}: holds no readable subtitles; give SRT or WebVTT, saved as UTF-8")
    for cue in cues:
        if "-->" in cue.text or cue.end <= cue.start:  # times that cannot be read pass for text
            raise InputError(
                f"{path}: the times in or near the subtitle {cue.text!r} are wrong; "
                "write them as 00:00:01,000 --> 00:00:02,500"
            )
    return cues
