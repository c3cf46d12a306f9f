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
from signreenactor.media.video.truncation import lacks_bytes, lacks_time, truncated

_SUFFIXES = "3g2 3gp asf avi dv f4v flv gif m2t m2ts m2v m4v mkv mod mov mp4 mpeg mpg mts mxf ogv"
VIDEO_SUFFIXES = frozenset(f".{end}" for end in f"{_SUFFIXES} qt ts vob webm wmv".split())
# FFmpeg gets an open file, no protocol to open another with, and no playlist format.
SELF_CONTAINED_ONLY = {
    "protocol_whitelist": "none",
    "format_whitelist": "mov,matroska,avi,gif,mpeg,mpegts,mpegvideo,asf,flv,ogg,mxf,dv,h264,hevc",
    "max_pixels": str(limits.MAX_PIXELS),
}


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
        if lacks_bytes(path, container):
            raise truncated(path)
        count, span, end = _measure(path, container, stream)
        if not count or lacks_time(container, declared, end):
            raise truncated(path)
        step = span / (count - 1) if count > 1 and span else 1 / float(stream.guessed_rate or 25)
        limits.check_length(path, span, count)
        limits.check_rate(path, 1 / step)
        return Timeline(count, step, clock_origin(container))


def clock_origin(container: InputContainer) -> float:
    """Broadcast formats start anywhere, even at the time of day."""
    return (container.start_time or 0) / av.time_base if "mpeg" in container.format.name else 0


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
