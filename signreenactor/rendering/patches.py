"""The squares around the face and each hand, as the refiner sees them."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length
from signreenactor.motion.face import iris_width
from signreenactor.rendering.drawing import Drawing, Lighting, Posed
from signreenactor.rendering.interpolation import interpolate
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.scene import Camera

FACE, LEFT, RIGHT = PARTS = range(3)
STRIDE = 8  # the refiner's; a patch that moves by whole strides gives the same answer
ATTRIBUTES = 7  # for each vertex: its share in each part, its place within its part, and its kind
MARGIN = 3  # pixels
CHANNELS = 16
# Channels: where to paint, eyes or teeth, depth, either hand, and any of the mesh.
MASK, KIND, DEPTH, HAND, MESH = 3, 7, 10, 14, 15
MASKED_DEPTH = 0  # in a spread, which has no RGB yet
DEPTH_UNIT = 40  # pixels


class Patches:
    """Cuts uint8 (side, side, 16) patches: RGB, the mask, and what the mesh knows of each pixel.

    That is the attributes, normal, depth, expression, shadow, and whether something else is there.
    An eyeball has, in place of the expression, its way from the pupil.
    """

    def __init__(self, mesh: RiggedMesh, attributes: np.ndarray) -> None:
        self._triangles, self._attributes = mesh.triangles, attributes
        self._members = [np.flatnonzero(attributes[:, part] > 0.02) for part in PARTS]
        self._fixed = np.ones((len(attributes), CHANNELS), np.float32)
        self._fixed[:, MASK + 1 : KIND + 1] = attributes[:, len(PARTS) :]
        self._fixed[:, HAND] = attributes[:, LEFT] + attributes[:, RIGHT]
        rest, self._eyes = mesh.rest_points, np.flatnonzero(attributes[:, -1] > 0)
        offsets = mesh.vertices[self._eyes, None, :2] - rest[lm.PUPILS, :2]
        self._eye_sides = length(offsets).argmin(1)
        self._from_pupil = offsets[np.arange(len(offsets)), self._eye_sides]
        self._iris_width = iris_width(rest[lm.IRISES[0]])

    def table(self, drawing: Drawing | Lighting, posed: Posed) -> np.ndarray:
        """One frame's values at the vertices, for `cut`."""
        values = self._fixed.copy()
        values[:, 8:10], values[:, 11:13] = drawing.normals[:, :2], posed.change[:, :2] / 8
        values[:, DEPTH], values[:, 13] = posed.vertices[:, 2] / DEPTH_UNIT, 1 - drawing.lit[:, 3]
        gaze = posed.gaze[self._eye_sides]
        values[self._eyes, 11:13] = (self._from_pupil - gaze) / self._iris_width
        return values

    def bounds(self, posed: Posed, part: int) -> tuple[np.ndarray, np.ndarray]:
        """The part's least and greatest x and y."""
        places = posed.vertices.take(self._members[part], 0).T[:2].copy()
        return places.min(1), places.max(1)

    def around(
        self, posed: Posed, part: int, camera: Camera, step: int
    ) -> tuple[np.ndarray, int] | None:
        """The corner and side, a multiple of `step`, of a square around what shows of a part."""
        far = np.add(camera.corner, np.divide(camera.size, camera.zoom))
        low, high = np.clip(self.bounds(posed, part), camera.corner, far)
        if (high - low < 1).any():
            return None
        low, high = (low - MARGIN) // STRIDE * STRIDE, high + MARGIN
        side = step * int(np.ceil((high - low).max() / step))
        return (low - (low + side - high) // (2 * STRIDE) * STRIDE).astype(int), side

    def cut(
        self, drawing: Drawing, table: np.ndarray, part: int, corner: np.ndarray, side: int
    ) -> np.ndarray:
        spread = self.spread(drawing, table, part, corner, side)
        return as_patch(spread, square(drawing.picture, corner, side))

    def spread(
        self,
        drawing: Drawing,
        table: np.ndarray,
        part: int,
        corner: np.ndarray,
        side: int,
        share: np.ndarray | float = 1,
    ) -> np.ndarray:
        """The table's values at each pixel. `share` scales the mask.

        Uses the table as scratch, but leaves it fit for another part.
        """
        table[:, MASK] = self._attributes[:, part] * share
        table[:, DEPTH] -= table[self._members[part], DEPTH].mean()
        table[:, MASKED_DEPTH] = table[:, MASK] * table[:, DEPTH]
        return interpolate(drawing.owner, drawing.planes, self._triangles, table, corner, side)


def as_patch(spread: np.ndarray, rgb: np.ndarray) -> np.ndarray:
    rows = spread.reshape(len(spread), -1)
    patch = cv2.addWeighted(rows, 127, rows, 0, 128, dtype=cv2.CV_8U).reshape(spread.shape)
    for channel in range(3):
        patch[..., channel] = rgb[..., channel]
    return patch


def square(picture: np.ndarray, corner: np.ndarray, side: int) -> np.ndarray:
    """Where it passes the picture's edge, the edge is repeated."""
    columns, rows = corner[:, None] + np.arange(side)
    return picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
