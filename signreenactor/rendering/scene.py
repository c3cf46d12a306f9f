"""What a picture shows besides the movement: the camera, the background and the top's colour."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.motion.curves import smoothstep

Colour = tuple[int, int, int]
BEYOND_BLUR = 0.04  # of a plate's side: how soft it is made past its edges
BLURRED_SIDE = 128  # pixels at which that is done


class Camera(NamedTuple):
    """An orthographic view of the plane of a target's own picture."""

    size: tuple[int, int]  # width and height
    zoom: float = 1  # pixels for each of the target's
    corner: tuple[float, float] = (0, 0)  # left and top, in the target's pixels

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 2 or 3) points of the target's picture, in this one."""
        origin = np.array([*self.corner, 0], np.float32)[: points.shape[-1]]
        projected = np.empty(points.shape, np.result_type(points, origin))
        for axis, start in enumerate(origin):  # numpy is slow to broadcast along so short an axis
            projected[..., axis] = points[..., axis] - start
        projected *= np.float32(self.zoom)
        return projected

    @property
    def matrix(self) -> np.ndarray:
        """(2, 3), for OpenCV, whose whole coordinates are the middles of pixels."""
        shift = self.zoom * (0.5 - np.array(self.corner)) - 0.5
        return np.column_stack([self.zoom * np.eye(2), shift])

    def resampled(self, image: np.ndarray, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        """An image in the target's pixels, in this camera's."""
        return cv2.warpAffine(image, self.matrix, self.size, None, cv2.INTER_CUBIC, border)


class Scene(NamedTuple):
    """What is None is the target's own."""

    camera: Camera
    background: np.ndarray | None = None  # RGB, of the camera's size
    top: Colour | None = None

    def backdrop(self, plate: np.ndarray) -> np.ndarray:
        return extended(plate, self.camera) if self.background is None else self.background


def extended(plate: np.ndarray, camera: Camera) -> np.ndarray:
    """A square picture through a camera. Past its edges it goes on, out of focus."""
    soft = BEYOND_BLUR * len(plate)
    x, y = (
        np.abs(start + np.arange(count) / camera.zoom - len(plate) / 2) - len(plate) / 2
        for start, count in zip(camera.corner, camera.size, strict=True)
    )
    sharp = camera.resampled(plate, cv2.BORDER_REFLECT)
    if max(x.max(), y.max()) <= 0:
        return sharp
    beyond = smoothstep(np.maximum(x, y[:, None]), 0, soft).astype(np.float32)
    small = cv2.resize(plate, (BLURRED_SIDE, BLURRED_SIDE), interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), BEYOND_BLUR * BLURRED_SIDE)
    blurred = camera.resampled(cv2.resize(small, plate.shape[:2]), cv2.BORDER_REFLECT)
    return cv2.blendLinear(blurred, sharp, beyond, 1 - beyond)
