"""A clip of signing as landmarks, and what every clip has: times, cuts and evidence."""

from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise
from typing import Self

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.calibration import MEDIAPIPE, TrackerCalibration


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


class Quality(IntEnum):
    """What the picture says about a tracked hand: the last axis of `Motion.hand_quality`."""

    ERROR = 0  # palm lengths by which its points are expected to be off
    CHANGE = 1  # palm lengths that its parts have moved in the picture since it was last seen


class Clip:
    """Makes a dataclass, all of whose arrays have frames on their first axis, a sequence.

    times     (frames,) float64 seconds, increasing
    evidence  (frames, 4) uint8: an `Evidence` for each `Part`
    cuts      the frames that begin a new shot; nothing is smoothed across them
    """

    times: np.ndarray
    evidence: np.ndarray
    cuts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice) -> Self:
        """A run of consecutive frames, as a view."""
        start, stop, _ = frames.indices(len(self))
        cuts = tuple(cut - start for cut in self.cuts if start < cut < stop)
        return replace(self.pick(frames), cuts=cuts)  # type: ignore[type-var]

    def pick(self, frames: np.ndarray | slice) -> Self:
        """Any frames, with no cuts."""
        picked = {name: array[frames] for name, array in self.arrays().items()}
        return replace(self, cuts=(), **picked)  # type: ignore[type-var]

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    @property
    def rate(self) -> float:
        """Typical frames a second; 25 for a single frame."""
        return 1 / float(np.median(np.diff(self.times))) if len(self) > 1 else 25.0

    @property
    def seen(self) -> np.ndarray:
        """(frames, 4) bool: the parts that were really seen in the source."""
        return (self.evidence == Evidence.TRACKED) | (self.evidence == Evidence.RECOVERED)

    def shots(self) -> list[slice]:
        """The runs of frames between cuts."""
        return [slice(*edges) for edges in pairwise([0, *self.cuts, len(self)])]


@dataclass(frozen=True)
class Motion(Clip):
    """One signer's landmarks over time.

    points    (frames, 529, 3) float32 in pixels: x right, y down, z away from the camera.
              As tracked, each part has its own origin for z. After repair, torso and hands
              share one, at the shoulders; after retargeting, the face shares it too.
    size      width and height of the upright picture, in square pixels
    notes     sentences for the review report, such as that several people were in frame
    readings  (frames, len(Reading), len(ACTIONS)) the face's actions as they were read; NaN where
              they could not be. None if the source had no picture, until repair reads the points
    part_doubts  (frames, 4) float32 from 0 to 1: how likely each `Part` is to be wrong in a way
              that matters. None until repair
    hand_quality  (frames, 2, len(Quality)) of each hand as tracked; NaN where it was not seen.
              None if the source had no picture, and after repair
    """

    points: np.ndarray
    evidence: np.ndarray
    times: np.ndarray
    size: tuple[int, int]
    cuts: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    readings: np.ndarray | None = None
    calibration: TrackerCalibration = MEDIAPIPE
    part_doubts: np.ndarray | None = None
    hand_quality: np.ndarray | None = None

    @property
    def face(self) -> np.ndarray:
        """(frames, 478, 3), a view."""
        return self.points[:, landmarks.FACE]

    @property
    def hands(self) -> np.ndarray:
        """(frames, 2, 21, 3), left then right, a view."""
        both = slice(landmarks.LEFT_HAND.start, landmarks.RIGHT_HAND.stop)
        return self.points[:, both].reshape(len(self), 2, 21, 3)


@dataclass(frozen=True, kw_only=True)
class Repaired(Motion):
    """Complete and steady landmarks, with the hand poses that they were made from.

    hand_angles  (frames, 2, 5, 7) and
    hand_turns   (frames, 2, 3, 3), as `hand.posed_hands` takes them
    """

    readings: np.ndarray
    part_doubts: np.ndarray
    hand_angles: np.ndarray
    hand_turns: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Animation(Motion):
    """A target's landmarks in the target's picture, with the face that they are to make.

    weights  (frames, len(face.EXPRESSIONS)) of the target's blendshapes
    doubts   (frames, 2) bool: a tongue, or cheeks, that the source may show and this does not
    """

    weights: np.ndarray
    doubts: np.ndarray
