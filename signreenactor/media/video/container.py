"""Opening a video file safely, and checking it before any time is spent on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.files import open_input

_SUFFIXES = "3g2 3gp asf avi dv f4v flv gif m2t m2ts m2v m4v mkv mod mov mp4 mpeg mpg mts mxf ogv"
VIDEO_SUFFIXES = frozenset(f".{end}" for end in f"{_SUFFIXES} qt ts vob webm wmv".split())
# FFmpeg gets an open file, no protocol to open another with, and no playlist format.
SELF_CONTAINED_ONLY = {
    "protocol_whitelist": "none",
    "format_whitelist": "mov,matroska,avi,gif,mpeg,mpegts,mpegvideo,asf,flv,ogg,mxf,dv,h264,hevc",
    "max_pixels": str(limits.MAX_PIXELS),
}
DURATION_SLACK = 0.25  # seconds that a whole file may fall short of its header


@dataclass(frozen=True)
class Timeline:
    """What a pass over the packets finds, in seconds. Players show `origin` as zero."""

    frame_count: int
    step: float
    origin: float


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    with open_input(path) as file:
        try:
            container = av.open(file, "r", options=SELF_CONTAINED_ONLY, metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            file.seek(4)
            if file.read(4) == b"ftyp":
                raise truncated(path) from error
            raise InputError(
                f"{path}: not a video, or too damaged to open; give a video such as MP4 or WebM"
            ) from error
        with container:
            yield container


def truncated(path: Path) -> InputError:
    return InputError(f"{path}: the video is truncated (its end is missing); copy it again")


def picture_stream(path: Path, container: InputContainer) -> av.VideoStream:
    """The main moving picture, not a cover image."""
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream) or stream.disposition & Disposition.attached_pic:
        raise InputError(f"{path}: not a video: it has no moving picture; give a video of signing")
    if stream.codec_context is None:
        raise InputError(f"{path}: its video codec is not supported; export it as H.264")
    return stream


def survey(path: Path) -> Timeline:
    """Read every packet without decoding any, refusing a truncated file or one past a limit."""
    with open_container(path) as container:
        stream = picture_stream(path, container)
        limits.check_pixels(path, stream.width, stream.height)
        declared = (container.duration or 0) / av.time_base
        limits.check_length(path, declared, stream.frames)
        size = path.stat().st_size
        if any(entry.pos + entry.size > size for entry in stream.index_entries):
            raise truncated(path)
        count, span, end = _measure(path, container, stream)
        step = span / (count - 1) if count > 1 and span else 1 / float(stream.guessed_rate or 25)
        falls_short = end + max(DURATION_SLACK, 2 * step) < declared
        if not count or (falls_short and not _is_broadcast(container)):
            raise truncated(path)
        limits.check_length(path, span, count)
        limits.check_rate(path, 1 / step)
        return Timeline(count, step, clock_origin(container))


def clock_origin(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base if _is_broadcast(container) else 0


def _is_broadcast(container: InputContainer) -> bool:
    """Such formats only guess their duration, and their clock may be the time of day."""
    return container.format.name in ("mpeg", "mpegts", "mpegvideo", "ogg")


def _measure(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> tuple[int, float, float]:
    """The number of frames, the seconds from first to last, and the end of the longest stream."""
    count, first, last, end = 0, float("inf"), float("-inf"), 0.0
    try:
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            is_frame = packet.stream is stream and packet.size > 0 and not packet.is_discard
            count += is_frame
            limits.check_length(path, 0, count)
            if stamp is not None:
                tick = float(packet.time_base)
                end = max(end, (stamp + (packet.duration or 0)) * tick)
                if is_frame:
                    first, last = min(first, stamp * tick), max(last, stamp * tick)
    except av.FFmpegError as error:
        raise InputError(f"{path}: the video is damaged or truncated; copy it again") from error
    return count, max(last - first, 0), end
