"""Any ordinary video, as upright RGB frames with their times."""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Self

import av
import numpy as np

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.video.container import open_container, picture_stream, survey
from signreenactor.media.video.picture import WORKING_PIXELS, Display, deinterlaced

TOLERATED_DAMAGE = 0.01  # of all frames


class VideoReader:
    """Iterates once over (seconds, uint8 RGB (height, width, 3)), with increasing times.

    size         width and height of the frames given; huge ones are scaled down
    full_size    width and height as a player shows them
    frame_count  from the packets, so now and then more than the frames given
    damage       the times at which the decoder met errors, so far
    end          when the last frame given stops showing
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._timeline = survey(self.path)
        self.frame_count = self._timeline.frame_count
        self.damage: list[float] = []
        self.end = 0.0
        with ExitStack() as stack:
            self._container = stack.enter_context(open_container(self.path))
            self._stream = picture_stream(self.path, self._container)
            if self._stream.width * self._stream.height > WORKING_PIXELS:
                self._stream.thread_type = "AUTO"
            frames = self._decode()
            first = next(frames, None)
            if first is None:
                raise self._damaged()
            self._display = Display(first, float(self._stream.sample_aspect_ratio or 1))
            self._frames = deinterlaced(chain([first], frames))
            self._timed, self._passed = self._with_times(), 0
            self._open = stack.pop_all()
        self.size, self.full_size = self._display.size, self._display.full_size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def __iter__(self) -> Iterator[tuple[float, np.ndarray]]:
        return self.frames(0, None)

    def frames(self, start: int, stop: int | None) -> Iterator[tuple[float, np.ndarray]]:
        """A run of frames by number, later than any given so far."""
        count = None if stop is None else stop - self._passed
        for seconds, frame in islice(self._timed, start - self._passed, count):
            yield seconds, self._display(frame)

    def _with_times(self) -> Iterator[tuple[float, av.VideoFrame]]:
        previous, step = None, self._timeline.step
        for frame in self._frames:
            seconds = self.end if frame.pts is None else max(frame.time - self._timeline.origin, 0)
            if previous is not None and seconds <= previous:  # recorders repeat a timestamp
                seconds = previous + step / 4
            shown = float(frame.duration * frame.time_base) if frame.time_base else 0
            previous, self.end = seconds, seconds + (shown or step)
            self._passed += 1
            yield seconds, frame

    def _decode(self) -> Iterator[av.VideoFrame]:
        started = False  # a recording may begin between two key frames
        slots: deque[int | None] = deque()  # AVI has no timestamps, only its packets' places
        for packet in self._container.demux(self._stream):
            try:
                frames = packet.decode()
                if self._container.format.name == "avi":
                    slots.append(packet.dts)
            except av.FFmpegError:
                frames = []
                if started or packet.is_keyframe:
                    self._note_damage(packet.pts)
            for frame in frames:
                started = True
                if slots:
                    frame.pts = slots.popleft()
                limits.check_pixels(self.path, frame.width, frame.height)
                if frame.is_corrupt:
                    self._note_damage(frame.pts)
                yield frame

    def _note_damage(self, stamp: int | None) -> None:
        tick = float(self._stream.time_base or 0)
        self.damage.append(self.end if stamp is None else stamp * tick - self._timeline.origin)
        if len(self.damage) > TOLERATED_DAMAGE * self.frame_count:
            raise self._damaged()

    def _damaged(self) -> InputError:
        seconds = self.damage[0] if self.damage else self.end
        return InputError(
            f"{self.path}: the video is damaged near {seconds:.1f} s; copy or export it again"
        )
