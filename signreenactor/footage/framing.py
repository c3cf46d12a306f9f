"""The square of each video that the target's picture shows."""

from dataclasses import dataclass, replace

import numpy as np

from signreenactor.footage.cache import SIZE, scaled
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.motion.posture import shoulder_centre, shoulder_line
from signreenactor.tracking.chunks import Chunk

MARGIN = 0.05  # the paper's, on each side
OUTLIERS = 0.5  # per cent of frames that may reach past each side
HAIR = 0.5  # face heights above the forehead, which has the highest landmark
SAME_SCALE, SAME_PLACE = 0.12, 0.45  # as a log, and in shoulder widths


@dataclass(frozen=True)
class Framing:
    """A square in a video's pixels. `usual` if the camera stood where it mostly does."""

    left: float
    top: float
    side: float
    usual: bool = True

    def motion(self, motion: Motion, size: int = SIZE) -> Motion:
        points = (motion.points - np.array([self.left, self.top, 0], np.float32)) * (
            size / self.side
        )
        return replace(motion, points=points.astype(np.float32), size=(size, size))

    def picture(self, picture: np.ndarray, size: int = SIZE) -> np.ndarray:
        """Where the square passes the video's edge, the edge is repeated."""
        side = round(self.side)
        rows, columns = np.arange(side) + round(self.top), np.arange(side) + round(self.left)
        return scaled(picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip"), size)

    def filmed(self, size: tuple[int, int]) -> np.ndarray:
        """(512, 512) bool: the part of the square that a video of this size fills."""
        steps = (np.arange(SIZE) + 0.5) * self.side / SIZE
        x, y = self.left + steps, self.top + steps[:, None]
        return (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1])


def framings(motions: dict[Chunk, Motion]) -> dict[Chunk, Framing]:
    """As in the paper, one fixed box around every joint, here made square so as not to stretch.

    A chunk filmed from elsewhere gets the box that puts the actor in the same place.
    """
    stances = np.array([stance(motion) for motion in motions.values()])
    sizes = np.array([motion.size for motion in motions.values()])
    alike = (
        (sizes[:, None] == sizes).all(-1)
        & (abs(np.log(stances[:, None, 2] / stances[:, 2])) < SAME_SCALE)
        & (length(stances[:, None, :2] - stances[:, :2]) < SAME_PLACE * stances[:, 2])
    )
    usual = alike[(alike @ [len(motion) for motion in motions.values()]).argmax()]
    common = _around([m for m, kept in zip(motions.values(), usual, strict=True) if kept])
    reference = np.median(stances[usual], 0)
    return {
        chunk: common if kept else moved(common, reference, own)
        for chunk, kept, own in zip(motions, usual, stances, strict=True)
    }


def stance(motion: Motion) -> np.ndarray:
    """The typical x and y of the middle of the shoulders, and the width between them."""
    centre, width = shoulder_centre(motion.points), length(shoulder_line(motion.points)[:, :2])
    return np.median(np.column_stack([centre[:, :2], width]), 0)


def moved(framing: Framing, before: np.ndarray, after: np.ndarray) -> Framing:
    """The framing that shows the stance `after` as `framing` shows `before`."""
    zoom = after[2] / before[2]
    left, top = after[:2] + (np.array([framing.left, framing.top]) - before[:2]) * zoom
    return Framing(round(left), round(top), round(framing.side * zoom), usual=False)


def _around(motions: list[Motion]) -> Framing:
    size = np.array(motions[0].size)
    extents = np.concatenate([_extents(motion) for motion in motions]).clip(0, size)
    low = np.percentile(extents[:, 0], OUTLIERS, axis=0)
    high = np.percentile(extents[:, 1], 100 - OUTLIERS, axis=0)
    middle = np.median([stance(motion)[0] for motion in motions])
    # A one-handed signer reaches to one side; those who drive the target may use the other.
    width = 2 * max(middle - low[0], high[0] - middle)
    height = high[1] - low[1]
    side = min(max(width, height) * (1 + 2 * MARGIN), max(size.min(), height))
    left = np.median([0, middle - side / 2, size[0] - side])
    top = min(max(low[1] - MARGIN * height, 0), size[1] - side)
    return Framing(round(left), round(top), round(side))


def _extents(motion: Motion) -> np.ndarray:
    """(frames, 2, 2): the least and greatest x and y of the joints and the top of the hair."""
    face = motion.face[..., :2]
    crown = face[:, [lm.FOREHEAD]] + HAIR * (face[:, [lm.FOREHEAD]] - face[:, [lm.CHIN]])
    points = np.concatenate([motion.points[..., :2], crown], 1)
    return np.stack([points.min(1), points.max(1)], 1)
