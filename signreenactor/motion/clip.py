"""A clip of signing as landmarks: all that ever crosses from the source to the output."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from signreenactor.motion import landmarks


class Part(IntEnum):
    """The columns of `Motion.evidence`."""

    LEFT_HAND = 0
    RIGHT_HAND = 1
    FACE = 2
    TORSO = 3


PART_POINTS = (landmarks.LEFT_HAND, landmarks.RIGHT_HAND, landmarks.FACE, landmarks.TORSO)


class Evidence(IntEnum):
    """How a part's points in one frame came to be known."""

    MISSING = 0  # not found; the points are NaN. Repair leaves none of these.
    TRACKED = 1  # seen at the first try
    RECOVERED = 2  # seen on a retry
    GUESSED = 3  # in the picture but not seen, so filled in from other frames
    RESTING = 4  # out of the picture, so put at rest


@dataclass(frozen=True)
class Motion:
    """One signer over time.

    points    (frames, 529, 3) float32 in pixels: x right, y down, z away from the camera.
              As tracked, each part has its own origin for z. After repair, torso and hands
              share one, at the shoulders; after retargeting, the face shares it too.
    evidence  (frames, 4) uint8: an `Evidence` for each `Part`
    times     (frames,) float64 seconds, increasing
    size      width and height of the upright picture, in square pixels
    cuts      the frames that begin a new shot; nothing is smoothed across them
    notes     sentences for the review report, such as that several people were in frame
    """

    points: np.ndarray
    evidence: np.ndarray
    times: np.ndarray
    size: tuple[int, int]
    cuts: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice) -> "Motion":
        """A run of consecutive frames, as a view."""
        start, stop, _ = frames.indices(len(self))
        return replace(
            self,
            points=self.points[frames],
            evidence=self.evidence[frames],
            times=self.times[frames],
            cuts=tuple(cut - start for cut in self.cuts if start < cut < stop),
        )

    @property
    def rate(self) -> float:
        """Typical frames a second; 25 for a single frame."""
        return 1 / float(np.median(np.diff(self.times))) if len(self) > 1 else 25.0

    @property
    def face(self) -> np.ndarray:
        """(frames, 478, 3), a view."""
        return self.points[:, landmarks.FACE]

    @property
    def hands(self) -> np.ndarray:
        """(frames, 2, 21, 3), left then right, a view."""
        both = slice(landmarks.LEFT_HAND.start, landmarks.RIGHT_HAND.stop)
        return self.points[:, both].reshape(len(self), 2, 21, 3)

    @property
    def seen(self) -> np.ndarray:
        """(frames, 4) bool: the parts that were really seen in the source."""
        return (self.evidence == Evidence.TRACKED) | (self.evidence == Evidence.RECOVERED)

    def shots(self) -> list[slice]:
        """The runs of frames between cuts."""
        edges = [0, *self.cuts, len(self)]
        return [slice(start, stop) for start, stop in zip(edges, edges[1:], strict=False)]
