"""Any ordinary video, as upright RGB frames with their times."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Generator, Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import Self

import av
import numpy as np

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.files import Location
from signreenactor.media.video.container import open_container, picture_stream, survey
from signreenactor.media.video.picture import WORKING_PIXELS, Display, deinterlaced

TOLERATED_DAMAGE = 0.01  # of all frames
WORTH_SKIPPING = 30  # frames
SETTLING = 4  # frames that the deinterlacer sees before the first that is wanted
_INSTANT = 1e-7  # seconds

Decoded = Generator[av.VideoFrame, None, None]
Timed = tuple[int, float, av.VideoFrame]  # with its number and its seconds


class VideoReader:
    """Iterates once over (seconds, uint8 RGB (height, width, 3)), with increasing times.

    size         width and height of the frames given; huge ones are scaled down
    full_size    width and height as a player shows them
    frame_count  from the packets, so now and then more than the frames given
    damage       the times at which the decoder met errors, so far
    end          when the last frame read stops showing
    """

    def __init__(self, path: Location) -> None:
        self.path = Path(path)
        self.timeline = survey(self.path)
        self.frame_count = self.timeline.frame_count
        self.damage: list[float] = []
        self.end = 0.0
        decoded = self._decode()
        first = next(decoded, None)
        if first is None:
            raise self._damaged(self.damage)
        self._display = Display(first, self.timeline.pixel_aspect)
        self._timed: Iterator[Timed]
        self._go_on_from(first, decoded)
        self._number = -1
        self.size, self.full_size = self._display.size, self._display.full_size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._decoded.close()
        self._timed = iter(())  # it refers to this reader, and holds frames

    def __iter__(self) -> Iterator[tuple[float, np.ndarray]]:
        return self.frames(0, None)

    def frames(self, start: int, stop: int | None) -> Iterator[tuple[float, np.ndarray]]:
        """A run of frames by number, later than any given so far."""
        self._skip_toward(start - SETTLING)
        for number, seconds, frame in self._timed:
            if stop is not None and number >= stop:
                self._timed = chain([(number, seconds, frame)], self._timed)
                return
            if number >= start:
                yield seconds, self._display(frame)

    def refuse_damage(self, damage: list[float]) -> None:
        if len(damage) > TOLERATED_DAMAGE * self.frame_count:
            raise self._damaged(damage)

    def _go_on_from(self, first: av.VideoFrame, rest: Decoded) -> None:
        self._decoded = rest
        self._timed = self._with_times(deinterlaced(chain([first], rest)))

    def _skip_toward(self, number: int) -> None:
        """Decode from the last key frame before it, if that is far ahead and gives a picture."""
        keys = self.timeline.key_frames
        key = max(keys[: bisect_right(keys, number)], default=0)
        if key < self._number + WORTH_SKIPPING:
            return
        seconds = self.timeline.stamps[key]
        decoded = self._decode(seconds)
        first = next(decoded, None)
        if first is None or first.is_corrupt or first.time > seconds + _INSTANT:
            decoded.close()
        else:
            self._decoded.close()
            self._go_on_from(first, decoded)

    def _with_times(self, frames: Iterator[av.VideoFrame]) -> Iterator[Timed]:
        """Frames are numbered by their stamps, so that skipping cannot change a number."""
        previous, step, stamps = None, self.timeline.step, self.timeline.stamps
        for frame in frames:
            seconds = self.end if frame.pts is None else max(frame.time - self.timeline.origin, 0)
            if previous is not None and seconds <= previous:  # recorders repeat a timestamp
                seconds = previous + step / 4
            shown = float(frame.duration * frame.time_base) if frame.time_base else 0
            previous, self.end = seconds, seconds + (shown or step)
            self._number += 1
            if stamps.size and frame.pts is not None:
                self._number = int(stamps.searchsorted(frame.time - _INSTANT))
            yield self._number, seconds, frame

    def _decode(self, since: float = -math.inf) -> Decoded:
        """From the key frame whose stamp is `since`. Its file is open until this is closed."""
        started = False  # a recording may begin between two key frames
        slots: deque[int | None] = deque()  # AVI has no timestamps, only its packets' places
        with open_container(self.path) as container:
            stream = picture_stream(self.path, container)
            if stream.width * stream.height > WORKING_PIXELS:
                stream.thread_type = "AUTO"
            tick = float(stream.time_base or 0)

            def is_early(stamp: int | None) -> bool:
                return since > (-math.inf if stamp is None else stamp * tick + _INSTANT)

            for packet in dropwhile(lambda packet: is_early(packet.pts), container.demux(stream)):
                try:
                    frames = packet.decode()
                    if container.format.name == "avi":
                        slots.append(packet.dts)
                except av.FFmpegError:
                    frames = []
                    if started or packet.is_keyframe:
                        self._note_damage(packet.pts, tick)
                for frame in frames:
                    if not started and is_early(frame.pts):  # it leans on frames that were skipped
                        continue
                    started = True
                    if slots:
                        frame.pts = slots.popleft()
                    limits.check_pixels(self.path, frame.width, frame.height)
                    if frame.is_corrupt:
                        self._note_damage(frame.pts, tick)
                    yield frame

    def _note_damage(self, stamp: int | None, tick: float) -> None:
        self.damage.append(self.end if stamp is None else stamp * tick - self.timeline.origin)
        self.refuse_damage(self.damage)

    def _damaged(self, damage: list[float]) -> InputError:
        seconds = damage[0] if damage else self.end
        return InputError(
            f"{self.path}: the video is damaged near {seconds:.1f} s; copy or export it again"
        )
