"""The squares of a frame that are scored, and shown enlarged."""

import cv2
import numpy as np

from signreenactor.motion.clip import PART_POINTS, Motion, Part

SIGNING_PARTS = (Part.FACE, Part.RIGHT_HAND, Part.LEFT_HAND)  # as a viewer reads them
MARGIN = 1.4  # a square's side over its landmarks' extent
SMALLEST = 32  # pixels


def in_view(motion: Motion) -> np.ndarray:
    """(frames, 4) bool: the parts that were really seen, and lie wholly in the picture."""
    inside = (motion.points[..., :2] >= 0) & (motion.points[..., :2] < motion.size)
    return motion.seen & np.column_stack([inside[:, part].all((1, 2)) for part in PART_POINTS])


def square_around(points: np.ndarray, size: int) -> tuple[slice, slice]:
    """Rows and columns around some landmarks, moved to lie inside a picture of that size."""
    low, high = points[:, :2].min(0), points[:, :2].max(0)
    side = int(np.clip(MARGIN * (high - low).max(), SMALLEST, size))
    left, top = ((low + high - side) / 2).round().clip(0, size - side).astype(int)
    return slice(top, top + side), slice(left, left + side)


def resized(picture: np.ndarray, side: int) -> np.ndarray:
    method = cv2.INTER_AREA if len(picture) > side else cv2.INTER_CUBIC
    return cv2.resize(picture, (side, side), interpolation=method)
