"""A video's sound as bare samples, so that no tag or codec header of the source goes with it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.video.container import clock_origin, open_container

SOUND_RATE = 48_000
TOLERATED_DRIFT = SOUND_RATE // 50  # samples; timestamps are often rounded to milliseconds


def has_sound(path: Path) -> bool:
    with open_container(path) as container:
        return bool(container.streams.audio)


def read_sound(
    path: Path, until: float, silenced: Sequence[tuple[float, float]] = (), since: float = 0
) -> Iterator[av.AudioFrame]:
    """Gapless stereo frames, to at most `until` seconds on a clock that starts at `since`."""
    position = 0
    for samples in _gapless(path, since):
        samples = samples[:, : round(until * SOUND_RATE) - position].copy()
        if not samples.size:
            return
        for span in silenced:
            start, end = (max(round(seconds * SOUND_RATE) - position, 0) for seconds in span)
            samples[:, start:end] = 0
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate, frame.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
        frame.pts = position
        position += frame.samples
        yield frame


def _gapless(path: Path, since: float) -> Iterator[np.ndarray]:
    """(2, samples) blocks, with silence where the source has none and overlaps dropped."""
    position = 0
    for start, samples in _decoded(path, since):
        gap = 0 if start is None else start - position
        if abs(gap) > TOLERATED_DRIFT or not position:
            for filled in range(0, gap, SOUND_RATE):
                yield np.zeros((2, min(gap - filled, SOUND_RATE)), np.float32)
            samples = samples[:, max(-gap, 0) :]
            position += max(gap, 0)
        if samples.size:
            position += samples.shape[1]
            yield samples


def _decoded(path: Path, since: float) -> Iterator[tuple[int | None, np.ndarray]]:
    with open_container(path) as container:
        origin = clock_origin(container) + since
        resampler = av.AudioResampler("fltp", "stereo", SOUND_RATE)
        try:
            for decoded in container.decode(audio=0):
                for frame in resampler.resample(decoded):
                    start = (
                        None if frame.time is None else round((frame.time - origin) * SOUND_RATE)
                    )
                    yield start, frame.to_ndarray()
        except (av.FFmpegError, ValueError) as error:
            raise InputError(f"{path}: its sound cannot be read; leave out --keep-audio") from error
