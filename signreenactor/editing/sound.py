"""Kept sound, in step with a result whose length was edited. A retake is silent."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import numpy as np

from signreenactor.editing.timeline import Timeline
from signreenactor.media.video.sound import SOUND_RATE


def spliced_sound(sound: Iterable[av.AudioFrame], timeline: Timeline) -> Iterator[av.AudioFrame]:
    """`sound` is from `read_sound`, on the clock of the performance that was edited."""
    if not timeline.retimed:
        yield from sound
        return
    seconds = np.reshape(timeline.pieces(retakes=False), (-1, 4))[:, :3]
    seconds[:, :2] -= timeline.origin
    pieces, position = (seconds * SOUND_RATE).round().astype(int).tolist(), 0
    for frame in sound:
        at = frame.pts or 0
        for start, end, result_start in pieces:
            first, stop = max(start, at), min(end, at + frame.samples)
            if first < stop:
                while (gap := min(result_start - position, SOUND_RATE)) > 0:
                    yield sound_frame(np.zeros((2, gap), np.float32), position)
                    position += gap
                yield sound_frame(frame.to_ndarray()[:, first - at : stop - at].copy(), position)
                position += stop - first


def sound_frame(samples: np.ndarray, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SOUND_RATE, Fraction(1, SOUND_RATE), position
    return frame
