"""One person's landmarks, frame after frame, in buffers that grow without being copied."""

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.actions import ACTIONS, Reading
from signreenactor.motion.clip import PART_POINTS, Evidence, Part, Quality
from signreenactor.tracking.appearance import REGIONS

# What else is read with a face, as the row of a frame in which it was not.
FACE_ARRAYS: dict[str, np.ndarray] = {
    "appearance": np.full((len(REGIONS), 3), np.nan, np.float16),
    "readings": np.full((len(Reading), len(ACTIONS)), np.nan, np.float32),
}
HAND_ARRAYS = ("left_quality", "right_quality")  # each hand's row of `Motion.hand_quality`
_EMPTY_ROWS: dict[str, np.ndarray] = {
    "points": np.full((landmarks.POINT_COUNT, 3), np.nan, np.float32),
    "evidence": np.zeros(len(Part), np.uint8),
    **FACE_ARRAYS,
    **dict.fromkeys(HAND_ARRAYS, np.full(len(Quality), np.nan, np.float32)),
}


class Tracklet:
    """Frames are numbered from the start of the video, and this one begins at `start`."""

    def __init__(self, start: int = 0):
        self.start = start
        self._buffers = {name: bytearray() for name in _EMPTY_ROWS}
        self._last_torso: int | None = None

    def array(self, name: str) -> np.ndarray:
        """A row for each frame: a view, to be let go of before the tracklet grows."""
        row = _EMPTY_ROWS[name]
        return np.frombuffer(self._buffers[name], row.dtype).reshape(-1, *row.shape)

    @property
    def points(self) -> np.ndarray:
        return self.array("points")

    @property
    def evidence(self) -> np.ndarray:
        return self.array("evidence")

    @property
    def stop(self) -> int:
        return self.start + len(self._buffers["evidence"]) // len(Part)

    def seen(self) -> np.ndarray:
        """The numbers of the frames that show the body."""
        return self.start + np.flatnonzero(self.evidence[:, Part.TORSO])

    def shows_a_person(self) -> bool:
        """The body network sees people in coats and chairs; the others do not agree."""
        return bool(self.evidence[:, : Part.TORSO].any())

    def pad(self, stop: int) -> None:
        """Add empty frames up to `stop`."""
        for _ in range(self.stop, stop):
            for name, buffer in self._buffers.items():
                buffer += _EMPTY_ROWS[name].tobytes()

    def write(
        self, number: int, part: Part, points: np.ndarray, evidence: Evidence, **arrays: np.ndarray
    ) -> None:
        """A face may come with rows of `FACE_ARRAYS`, and a hand with its own of `HAND_ARRAYS`."""
        self.pad(number + 1)
        self.points[number - self.start, PART_POINTS[part]] = points
        self.evidence[number - self.start, part] = evidence
        for name, row in arrays.items():
            self.array(name)[number - self.start] = row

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
        """Append a tracklet that starts where this one ends, or after, and empty it."""
        self.pad(later.start)
        for name, ours in self._buffers.items():
            theirs, later._buffers[name] = later._buffers[name], bytearray()
            if len(theirs) > len(ours):
                theirs[:0] = ours
                self._buffers[name] = theirs
            else:
                ours += theirs

    def merge(self, other: "Tracklet") -> None:
        """Take in another of the same person, which may fill this one's gaps."""
        self.pad(other.start)
        frames = np.setdiff1d(other.seen(), self.seen())
        frames = frames[frames < self.stop]
        for name in self._buffers:
            self.array(name)[frames - self.start] = other.array(name)[frames - other.start]
        if other.stop > self.stop:
            other.drop_before(self.stop)
            self.absorb(other)

    def split(self, number: int) -> "Tracklet":
        """The frames from `number` on, which this one gives up."""
        later = Tracklet(number)
        for name, buffer in self._buffers.items():
            later._buffers[name] = buffer[(number - self.start) * _EMPTY_ROWS[name].nbytes :]
        self.drop_from(number)
        return later

    def hand_over(self, later: "Tracklet", seam: int) -> None:
        """Go on as `later` from `seam`. Where they overlap, each supplies what the other missed."""
        for number in range(max(self.start, later.start), min(self.stop, later.stop)):
            kept, spare = (self, later) if number < seam else (later, self)
            row = number - spare.start
            for part in Part:
                if not kept.evidence[number - kept.start, part]:
                    points = spare.points[row, PART_POINTS[part]].copy()
                    names = FACE_ARRAYS if part == Part.FACE else HAND_ARRAYS[part : part + 1]
                    arrays = {name: spare.array(name)[row].copy() for name in names}
                    kept.write(number, part, points, spare.evidence[row, part], **arrays)
        seam = min(max(seam, later.start), max(self.stop, later.start))
        later.drop_before(seam)
        self.drop_from(seam)
        self.absorb(later)

    def drop_before(self, number: int) -> None:
        count = max(number - self.start, 0)
        for name, buffer in self._buffers.items():
            del buffer[: count * _EMPTY_ROWS[name].nbytes]
        self.start += count

    def drop_from(self, number: int) -> None:
        for name, buffer in self._buffers.items():
            del buffer[(number - self.start) * _EMPTY_ROWS[name].nbytes :]
