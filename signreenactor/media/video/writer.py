"""H.264 that any browser plays, at given timestamps."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from signreenactor.media.files import Location
from signreenactor.media.video.sound import SOUND_RATE

# Exact at every broadcast rate, and the same for every source, whose own clock hints at a device.
TICK = Fraction(1, 360_000)
X264 = {
    "preset": "ultrafast",  # no B-frames either, which would misstate an uneven clip's duration
    "crf": "18",
    "g": "50",  # frames between key frames, for quick seeking
    "x264-params": "colorprim=bt709:transfer=bt709:colormatrix=bt709",
}
# ITU-R BT.709, to the limited range.
TO_YUV = np.array([[46.559, 156.629, 15.812], [-25.664, -86.336, 112], [112, -101.73, -10.27]])
TO_YUV = np.column_stack([TO_YUV / 255, [16, 128, 128]])
ENCODER_THREADS = 3  # fixed, since their number changes the pictures slightly
MP4 = {"movflags": "+faststart", "movie_timescale": str(TICK.denominator), "fflags": "+bitexact"}


class VideoWriter:
    """Writes an MP4 whose only metadata is `tags`. Width and height must be even.

    `sound` is stereo frames at `SOUND_RATE`, with their times; it is drawn on as frames arrive.
    """

    def __init__(
        self,
        path: Location,
        size: tuple[int, int],
        rate: float = 25,
        tags: Mapping[str, str] | None = None,
        sound: Iterable[av.AudioFrame] | None = None,
    ) -> None:
        self._container = av.open(f"file:{Path(path)}", "w", format="mp4", container_options=MP4)
        self._container.metadata.update(tags or {})
        self._step = 1 / rate
        self._video = self._container.add_stream(
            "libx264", Fraction(rate).limit_denominator(1001), X264, time_base=TICK
        )
        self._video.width, self._video.height = size
        self._video.thread_type, self._video.thread_count = "FRAME", ENCODER_THREADS
        self._durations: dict[int | None, int] = {}
        self._sound, self._sound_time = iter(sound or ()), float("-inf")
        self._audio = None if sound is None else self._container.add_stream("aac", SOUND_RATE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        with self._container:
            if error_type is None:
                self._encode(None)
                self._write_sound(until=float("inf"))
                if self._audio is not None:
                    self._container.mux(self._audio.encode(None))

    def write(self, seconds: float, rgb: np.ndarray, duration: float | None = None) -> None:
        frame = av.VideoFrame.from_numpy_buffer(_yuv420(rgb), "yuv420p")
        frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
        frame.pts, frame.time_base = round(seconds / TICK), TICK
        self._durations[frame.pts] = round((duration or self._step) / TICK)
        self._encode(frame)
        self._write_sound(until=seconds)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._video.encode(frame):
            packet.duration = self._durations.pop(packet.pts)
            self._container.mux(packet)

    def _write_sound(self, until: float) -> None:
        while self._audio and self._sound_time < until and (frame := next(self._sound, None)):
            self._sound_time = frame.time or 0
            self._container.mux(self._audio.encode(frame))


def _yuv420(rgb: np.ndarray) -> np.ndarray:
    """The three planes, one under another. FFmpeg's own conversion takes twice as long."""
    height, width = rgb.shape[:2]
    yuv, planes = cv2.transform(rgb, TO_YUV), np.empty((height * 3 // 2, width), np.uint8)
    half = cv2.resize(yuv, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
    cv2.extractChannel(yuv, 0, planes[:height])
    for channel, plane in enumerate(planes[height:].reshape(2, *half.shape[:2]), 1):
        cv2.extractChannel(half, channel, plane)
    return planes
