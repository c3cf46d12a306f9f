"""Turned square windows on a picture, which are all that the networks ever see."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np


@dataclass(frozen=True)
class Crop:
    """A square: its centre (2,) and side in pixels, and its clockwise turn in radians."""

    centre: np.ndarray
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: np.ndarray, angle: float, scale: float, lift: float = 0) -> "Crop":
        """`scale` times the turned box around (n, 2+) points, raised by `lift` of its height."""
        axes = crop_axes(angle)
        turned = axes @ points[:, :2].T
        (left, top), (right, bottom) = turned.min(1).tolist(), turned.max(1).tolist()
        centre = (left + right) / 2, (top + bottom) / 2 - lift * (bottom - top)
        return cls(centre @ axes, max(max(right - left, bottom - top) * scale, 1.0), angle)

    @cached_property
    def axes(self) -> np.ndarray:
        return crop_axes(self.angle)

    def varied(self, scale: float = 1, turn: float = 0, lift: float = 0) -> "Crop":
        """Raised by `lift` of its side, then scaled and turned."""
        centre = self.centre - self.axes[1] * lift * self.side
        return Crop(centre, self.side * scale, self.angle + turn)

    def pixels(
        self, picture: np.ndarray, size: int, pad_black: bool = False, rows: slice = slice(None)
    ) -> np.ndarray:
        """(size, size, 3) uint8, or only some `rows` of that."""
        top, bottom, _ = rows.indices(size)
        matrix = self._from_pixels(size)[[0, 1, 3], :2].T
        matrix[:, 2] += top * matrix[:, 1]
        border = cv2.BORDER_CONSTANT if pad_black else cv2.BORDER_REPLICATE
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, matrix, (size, bottom - top), flags=flags, borderMode=border)

    def tensor(self, picture: np.ndarray, size: int, pad_black: bool = False) -> np.ndarray:
        return as_tensor(self.pixels(picture, size, pad_black))

    def to_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """(..., 2 or 3) points in the pixels of a `size` crop, in those of the picture."""
        count = points.shape[-1]
        matrix = self._from_pixels(size).astype(points.dtype)[:, :count]
        return points @ matrix[:count] + matrix[3]

    def _from_pixels(self, size: int) -> np.ndarray:
        """(4, 3): how far a step along each axis goes in the picture, and where the corner is."""
        step, (x, y) = self.side / size, self.centre.tolist()
        cos, sin = step * math.cos(self.angle), step * math.sin(self.angle)
        x, y = x - (cos - sin) * size / 2, y - (sin + cos) * size / 2
        return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, step], [x, y, 0]])

    def from_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """(n, 2+) points of the picture, as (n, 2) in the pixels of a `size` crop."""
        return (points[:, :2] - self.centre) @ (self.axes.T * (size / self.side)) + size / 2

    def to_unit(self, points: np.ndarray) -> np.ndarray:
        """(..., 2 or 3) points of the picture, from the crop's centre and in its sides."""
        flat = (points[..., :2] - self.centre) @ self.axes.T
        return np.concatenate([flat, points[..., 2:]], -1) / self.side

    def from_unit(self, points: np.ndarray) -> np.ndarray:
        return self.to_picture(points + np.array([0.5, 0.5, 0], np.float32), 1)

    def mismatch(self, other: "Crop") -> float:
        """How unlike two crops are: 0 for the same, about 0.2 where a network starts to suffer."""
        shift = math.dist(self.centre.tolist(), other.centre.tolist()) / other.side
        turn = abs(math.remainder(self.angle - other.angle, math.tau))
        return max(2 * shift, abs(math.log(self.side / other.side)), turn / 3)


def as_tensor(pixels: np.ndarray) -> np.ndarray:
    """float32 from 0 to 1."""
    return cv2.addWeighted(pixels, 1 / 255, pixels, 0, 0, dtype=cv2.CV_32F)


def upright_angle(bottom: np.ndarray, top: np.ndarray) -> float:
    """The turn of a crop in which `top` lies straight above `bottom`."""
    return math.atan2(top[0] - bottom[0], bottom[1] - top[1])


def level_angle(left: np.ndarray, right: np.ndarray) -> float:
    """The turn of a crop in which `right` lies straight to the right of `left`."""
    return math.atan2(right[1] - left[1], right[0] - left[0])


def crop_axes(angle: float) -> np.ndarray:
    """The crop's right and down directions, as rows."""
    return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
