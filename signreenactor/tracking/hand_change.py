"""How much a hand has changed in the picture, whatever the hand network says of it."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from signreenactor.motion.curves import length
from signreenactor.tracking.crop import Crop

_SIZE, _PALMS = 72, 3.6  # pixels and palm lengths across a patch
_MOST_MOVED = 6  # points that are averaged: one finger's, in either reading
_WINDOW, _LEVELS, _STEPS = (9, 9), 2, (cv2.TERM_CRITERIA_COUNT, 6, 0)  # of the optical flow


class HandPatch(NamedTuple):
    """A small grey picture of a hand, and its (21, 3) points in the whole picture."""

    crop: Crop
    pixels: np.ndarray
    points: np.ndarray

    @classmethod
    def of(cls, picture: np.ndarray, points: np.ndarray, palm: float) -> Self:
        crop = Crop(points[:, :2].mean(0), _PALMS * palm)
        return cls(crop, _grey(picture, crop), points)

    def change(self, picture: np.ndarray, points: np.ndarray) -> float:
        """Palm lengths that its parts have moved against each other, by optical flow."""
        both = np.concatenate([self.points, points - points.mean(0) + self.points.mean(0)])
        start = self.crop.from_picture(both, _SIZE).astype(np.float32)
        end, *_ = cv2.calcOpticalFlowPyrLK(
            self.pixels,
            _grey(picture, self.crop),
            start,
            None,
            None,
            None,
            _WINDOW,
            _LEVELS,
            _STEPS,
        )
        flow = (end - start) * _PALMS / _SIZE
        return float(np.sort(length(flow - np.median(flow, 0)))[-_MOST_MOVED:].mean())


def _grey(picture: np.ndarray, crop: Crop) -> np.ndarray:
    grey = cv2.cvtColor(crop.pixels(picture, 2 * _SIZE), cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
