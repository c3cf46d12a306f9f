"""The squares around the face and each hand, as the refiner sees them."""

import numpy as np

from signreenactor.rendering.drawing import Drawing, Posed
from signreenactor.rendering.figure import Figure
from signreenactor.rendering.interpolation import interpolate

FACE, LEFT, RIGHT = PARTS = range(3)
STRIDE = 8  # the refiner's; a patch that moves by whole strides gives the same answer
TRAITS = 7  # for each vertex: its share in each part, its place within its part, and its kind
CHANNELS = 16
MASK = 3  # the channel that says where the refiner may paint


class Patches:
    """Cuts uint8 (side, side, 16) patches: RGB, the mask, and what the mesh knows of each pixel.

    That is the traits, normal, depth, expression, shadow, and whether something else is there.
    """

    def __init__(self, figure: Figure, traits: np.ndarray) -> None:
        self._triangles, self._traits = figure.triangles, traits
        self._members = [np.flatnonzero(traits[:, part] > 0.02) for part in PARTS]
        self.sides = [
            self._side(figure.vertices[own], part) for part, own in enumerate(self._members)
        ]

    @staticmethod
    def _side(vertices: np.ndarray, part: int) -> int:
        span = (
            np.ptp(vertices[:, 1])
            if part == FACE
            else 0.95 * np.linalg.norm(np.ptp(vertices, axis=0))
        )
        return min(STRIDE * int(span / STRIDE + 3), 256)

    def bounds(self, posed: Posed, part: int) -> tuple[np.ndarray, np.ndarray]:
        """The part's least and greatest x, y and depth."""
        places = posed.vertices[self._members[part]].T.copy()
        return places.min(1), places.max(1)

    def corner(self, posed: Posed, part: int) -> np.ndarray:
        centre = np.mean(self.bounds(posed, part), 0)[:2]
        return STRIDE * np.round((centre - self.sides[part] / 2) / STRIDE).astype(int)

    def cut(
        self, drawing: Drawing, posed: Posed, part: int, corner: np.ndarray, side: int
    ) -> np.ndarray:
        depth = posed.vertices[self._members[part], 2].mean()
        values = np.empty((len(self._traits), CHANNELS - 3), np.float32)
        values[:, 0] = self._traits[:, part]
        values[:, 1:5] = self._traits[:, len(PARTS) :]
        values[:, 5:7] = drawing.normals[:, :2]
        values[:, 7] = np.tanh((posed.vertices[:, 2] - depth) / 30)
        values[:, 8:10] = posed.change[:, :2] / 8
        values[:, 10] = 1 - drawing.lit[:, 3]
        values[:, 11] = self._traits[:, LEFT] + self._traits[:, RIGHT]
        values[:, 12] = 1
        spread = interpolate(drawing.owner, drawing.planes, self._triangles, values, *corner, side)
        patch = np.empty((side, side, CHANNELS), np.uint8)
        patch[..., :3] = square(drawing.picture, corner, side)
        patch[..., 3:] = (spread * 127 + 128.5).clip(0, 255)
        return patch


def square(picture: np.ndarray, corner: np.ndarray, side: int) -> np.ndarray:
    """Where it passes the picture's edge, the edge is repeated."""
    columns, rows = corner[:, None] + np.arange(side)
    return picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip")


def add_to(picture: np.ndarray, change: np.ndarray, corner: np.ndarray) -> None:
    """Add a square of signed levels to the picture, in place."""
    (left, top), (right, bottom) = np.clip([corner, corner + len(change)], 0, len(picture))
    inside = change[top - corner[1] :, left - corner[0] :][: bottom - top, : right - left]
    region = picture[top:bottom, left:right]
    region[:] = (region + inside).clip(0, 255)
