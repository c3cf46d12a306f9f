"""The body network: 33 points, of which the torso's nine are kept and the rest guide crops."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signreenactor.litert.network import Network, sigmoid
from signreenactor.tracking.crop import Crop, upright_angle
from signreenactor.tracking.model_files import model_file

MODEL, SIZE = "pose_landmark_full", 256
_TORSO = [0, 11, 12, 13, 14, 15, 16, 23, 24]
_HEAT_REACH = np.arange(-3, 4)


@dataclass(frozen=True)
class BodyDetection:
    """points (33, 3) in pixels, and where to look next."""

    points: np.ndarray
    crop: Crop

    @property
    def torso(self) -> np.ndarray:
        return self.points[_TORSO]

    @property
    def head(self) -> np.ndarray:
        """(11, 2): nose, eyes, ears and mouth."""
        return self.points[:11, :2]

    @cached_property
    def shoulder_width(self) -> float:
        """The width of the shoulders, or what it would be from the front."""
        left, right = self.points[11:13, :2]
        return max(math.dist(left, right), 1.2 * math.dist((left + right) / 2, self.head[0]), 1)

    def arm(self, side: int) -> np.ndarray:
        """(5, 2): shoulder, elbow, wrist, and the little and index fingers' knuckles."""
        return self.points[11 + side : 21 : 2, :2]


def body_crop(hips: np.ndarray, overhead: np.ndarray) -> Crop:
    return Crop(hips[:2], 2.5 * math.dist(hips[:2], overhead[:2]), upright_angle(hips, overhead))


class BodyLandmarker:
    def __init__(self) -> None:
        # Without its segmentation mask, the network takes three fifths of the time.
        outputs = ("Identity", "Identity_1", "Identity_3")
        self._network = Network(model_file(MODEL, outputs=outputs, quantised=True))

    def __call__(self, picture: np.ndarray, crop: Crop) -> BodyDetection | None:
        values, presence, heat = self._network(crop.tensor(picture, SIZE))
        if presence[0] < 0.5:
            return None
        values = values.reshape(-1, 5)
        points = crop.to_picture(_sharpen(values[:, :3], heat), SIZE)
        return BodyDetection(points[:33], body_crop(points[33], points[34]))


def _sharpen(points: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """Move each point to the centre of the heat near it, where its heat map is confident."""
    cells = len(heat)
    near = (points[:, :2, None] * cells / SIZE).astype(int) + _HEAT_REACH
    x, y = near[:, 0, None, :], near[:, 1, :, None]
    logits = heat[y % cells, x % cells, np.arange(len(points))[:, None, None]]
    weights = sigmoid(logits) * ((x >= 0) & (x < cells) & (y >= 0) & (y < cells))
    sure = weights.max((1, 2)) >= 0.5
    moments = np.stack([(weights * x).sum((1, 2)), (weights * y).sum((1, 2))], -1)
    points[sure, :2] = moments[sure] / weights[sure].sum((1, 2))[:, None] * SIZE / cells
    return points
