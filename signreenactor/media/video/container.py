"""Opening a video file safely, and checking it before any time is spent on it."""

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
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
ENCODER_DELAY = 0.1  # seconds of sound that may come before zero, and that players skip
MOST_REORDERED = 16  # frames, as in H.264


@dataclass(frozen=True)
class Timeline:
    """What a pass over the packets finds, in seconds. Players show `origin` as zero.

    stamps      each frame's own time, in order; empty unless every frame has one to be known by
    key_frames  the numbers of those at which decoding can begin
    end         no frame shows later than this on the player's clock; infinite without `stamps`
    """

    frame_count: int
    step: float
    origin: float
    stamps: np.ndarray
    key_frames: list[int]
    pixel_aspect: float
    end: float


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
        origin, declared = clock_origin(container), (container.duration or 0) / av.time_base
        if declared > origin > 0:  # some formats state the time of their end
            declared -= origin
        limits.check_length(path, declared, stream.frames)
        if lacks_bytes(path, container):
            raise truncated(path)
        times, keys, end = _measure(path, container, stream)
        count, known = len(times), times[np.isfinite(times)]
        span = float(np.ptp(known)) if known.size else 0
        if not count or lacks_time(container, declared, end - origin):
            raise truncated(path)
        step = span / (count - 1) if count > 1 and span else 1 / float(stream.guessed_rate or 25)
        limits.check_length(path, span, count)
        limits.check_rate(path, 1 / step)
        stamps = np.sort(times) if _orderly(times, container) else times[:0]
        key_frames = np.flatnonzero(np.isin(stamps, keys)).tolist()
        aspect = float(stream.sample_aspect_ratio or 1)
        ends = max(end, stamps[-1] + step) - origin if stamps.size else math.inf
        return Timeline(count, step, origin, stamps, key_frames, aspect, ends)


def clock_origin(container: InputContainer) -> float:
    """A file's clock may start anywhere, even at the time of day."""
    start = (container.start_time or 0) / av.time_base
    return 0 if -ENCODER_DELAY < start < 0 else start


def is_video(path: Path) -> bool:
    """By its suffix, or else by its content."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return True
    try:
        with open_container(path) as container:
            return picture_stream(path, container).width > 0 and not _is_photo(container)
    except InputError:
        return False


def _is_photo(container: InputContainer) -> bool:
    """HEIC and AVIF are MP4 files of single frames."""
    return all(stream.frames == 1 for stream in container.streams.video)


def _orderly(times: np.ndarray, container: InputContainer) -> bool:
    """Whether times tell the frames apart. Only these formats store one for every frame."""
    order = np.argsort(times)
    return (
        container.format.name.split(",")[0] in ("mov", "matroska", "mpegts", "flv")
        and bool((np.diff(times[order]) > 0).all())
        and np.abs(order - np.arange(len(times))).max() <= MOST_REORDERED
    )


def _measure(
    path: Path, container: InputContainer, stream: av.VideoStream
) -> tuple[np.ndarray, list[float], float]:
    """Frames' times as stored (NaN if none), the key frames', and the longest stream's end."""
    times, keys, end = array("d"), [], 0.0
    try:
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            seconds = math.nan
            if stamp is not None:
                tick = float(packet.time_base)
                seconds, end = stamp * tick, max(end, (stamp + (packet.duration or 0)) * tick)
            if packet.stream is stream and packet.size > 0 and not packet.is_discard:
                times.append(seconds)
                limits.check_length(path, 0, len(times))
                if packet.is_keyframe:
                    keys.append(seconds)
    except av.FFmpegError as error:
        raise InputError(f"{path}: the video is damaged or truncated; copy it again") from error
    return np.array(times), keys, end
