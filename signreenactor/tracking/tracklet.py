"""One person's landmarks, frame after frame, in a buffer that grows without being copied."""

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Evidence, Part

_EMPTY_FRAME = np.full((landmarks.POINT_COUNT, 3), np.nan, np.float32).tobytes()


class Tracklet:
    """Frames are numbered from the start of the video, and this one begins at `start`."""

    def __init__(self, start: int = 0):
        self.start = start
        self._points = bytearray()
        self._evidence = bytearray()
        self._last_torso: int | None = None

    @property
    def points(self) -> np.ndarray:
        """(frames, 529, 3): a view, to be let go of before the tracklet grows."""
        return np.frombuffer(self._points, np.float32).reshape(-1, landmarks.POINT_COUNT, 3)

    @property
    def evidence(self) -> np.ndarray:
        """(frames, 4), likewise."""
        return np.frombuffer(self._evidence, np.uint8).reshape(-1, len(Part))

    @property
    def stop(self) -> int:
        return self.start + len(self._evidence) // len(Part)

    def seen(self) -> np.ndarray:
        """The numbers of the frames that show the body."""
        return self.start + np.flatnonzero(self.evidence[:, Part.TORSO])

    def shows_a_person(self) -> bool:
        """The body network sees people in coats and chairs; the others do not agree."""
        return bool(self.evidence[:, : Part.TORSO].any())

    def pad(self, stop: int) -> None:
        """Add empty frames up to `stop`."""
        for _ in range(self.stop, stop):
            self._points += _EMPTY_FRAME
            self._evidence += bytes(len(Part))

    def write(self, number: int, part: Part, points: np.ndarray, evidence: Evidence) -> None:
        self.pad(number + 1)
        self.points[number - self.start, PART_POINTS[part]] = points
        self.evidence[number - self.start, part] = evidence

    def write_torso(self, number: int, torso: np.ndarray, fresh: bool) -> None:
        """The body is not read every frame: a fresh torso is eased into the ones held before it."""
        self.write(number, Part.TORSO, torso, Evidence.TRACKED)
        if not fresh:
            return
        row = number - self.start
        if self._last_torso is not None:
            run = self.points[self._last_torso : row + 1, landmarks.TORSO]
            if np.isfinite(run).all():
                run[:] = np.linspace(run[0], run[-1], len(run))
        self._last_torso = row

    def absorb(self, later: "Tracklet") -> None:
        """Append a tracklet that starts where this one ends, or after."""
        self.pad(later.start)
        if len(later._points) > len(self._points):
            later._points[:0] = self._points
            self._points = later._points
        else:
            self._points += later._points
        self._evidence += later._evidence

    def hand_over(self, later: "Tracklet", seam: int) -> None:
        """Go on as `later` from `seam`. Where they overlap, each supplies what the other missed."""
        for number in range(max(self.start, later.start), min(self.stop, later.stop)):
            kept, spare = (self, later) if number < seam else (later, self)
            row = number - spare.start
            for part in Part:
                if not kept.evidence[number - kept.start, part]:
                    points = spare.points[row, PART_POINTS[part]].copy()
                    kept.write(number, part, points, spare.evidence[row, part])
        seam = min(max(seam, later.start), max(self.stop, later.start))
        later.drop_before(seam)
        self.drop_from(seam)
        self.absorb(later)

    def drop_before(self, number: int) -> None:
        count = max(number - self.start, 0)
        del self._points[: count * len(_EMPTY_FRAME)], self._evidence[: count * len(Part)]
        self.start += count

    def drop_from(self, number: int) -> None:
        count = number - self.start
        del self._points[count * len(_EMPTY_FRAME) :], self._evidence[count * len(Part) :]
