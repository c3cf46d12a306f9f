"""Frames of a source, to show beside the result. They are kept only in the visit's memory."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from signreenactor.media.video.container import survey
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.face_lines import FACE_LINES
from signreenactor.pipeline.first_pass import is_filmed, read_motion
from signreenactor.progress import silent
from signreenactor.ui.pictures import frame_url

SIDE = 720  # pixels, at most
RUN, KEPT_RUNS = 25, 30  # frames that are decoded together, and how many such runs are kept
LINES = np.concatenate(
    [lm.TORSO_BONES, FACE_LINES, *(np.add(lm.HAND_BONES, hand.start) for hand in lm.HANDS)]
)


def pictures_of(source: Path) -> "Film | Skeletons":
    return Film(source) if is_filmed(source) else Skeletons(source)


class Film:
    def __init__(self, path: Path) -> None:
        from signreenactor.tracking.orientation import upright_turns  # slow to import

        self._path, self._timeline, self._turns = path, survey(path), upright_turns(path)
        self._runs: dict[int, list[tuple[float, str]]] = {}
        self._lock = threading.Lock()

    def at(self, seconds: float) -> str:
        """As a data URL."""
        stamps, step = self._timeline.stamps, self._timeline.step
        number = round(seconds / step)
        if stamps.size:
            number = int(abs(stamps - self._timeline.origin - seconds).argmin())
        frames = self._run(min(number, self._timeline.frame_count - 1) // RUN)
        return min(frames, key=lambda frame: abs(frame[0] - seconds), default=(0, ""))[1]

    def _run(self, number: int) -> list[tuple[float, str]]:
        from signreenactor.tracking.orientation import TurnedReader

        with self._lock:
            if number not in self._runs:
                with TurnedReader(self._path, self._turns) as video:
                    frames = video.frames(number * RUN, (number + 1) * RUN)
                    self._runs[number] = [(at, frame_url(rgb, SIDE)) for at, rgb in frames]
            if len(self._runs) > KEPT_RUNS:
                del self._runs[next(iter(self._runs))]
            return self._runs[number]


class Skeletons:
    """For a source with no picture, its points."""

    def __init__(self, path: Path) -> None:
        self._people: Sequence[Motion] = read_motion(path, silent).people
        shown = np.concatenate([one.points[:: 1 + len(one) // 200, :, :2] for one in self._people])
        low, high = np.nanpercentile(shown.reshape(-1, 2), [0.02, 99.98], axis=0)
        self._middle, self._scale = (low + high) / 2, 0.9 * SIDE / (high - low).max()

    def at(self, seconds: float) -> str:
        picture = np.full((SIDE, SIDE, 3), 40, np.uint8)
        for one in self._people:
            points = one.points[abs(one.times - seconds).argmin(), :, :2]
            lines = ((points - self._middle) * self._scale + SIDE / 2)[LINES]
            known = (16 * lines[np.isfinite(lines).all((1, 2))]).astype(np.int32)
            cv2.polylines(picture, list(known), False, (255, 255, 255), 2, cv2.LINE_AA, shift=4)
        return frame_url(picture, SIDE)
