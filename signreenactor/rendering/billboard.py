"""The soft-edged layer behind the head: hair, ears or a collar, which the mesh does not have."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.rig import BONES
from signreenactor.rendering.scene import Camera

HEAD, CHEST = BONES.index("head"), BONES.index("chest")
HANGS_FROM = 0.8  # of the way from the layer's top to the jaw: the ears are above it
CELL = 4  # pixels between those at which the warp is worked out


class HairBillboard(NamedTuple):
    """A flat picture in the bind pose, which follows the head above and the chest below."""

    image: np.ndarray  # (H, W, 4) uint8 RGBA, premultiplied
    place: np.ndarray  # (5,) its left, top and depth; the heights at which following changes
    hair: np.ndarray  # (V,) 1 where the mesh's rim fades into the layer
    zoom: float = 1  # the image's pixels for each of the layer's, which are the target's size

    @property
    def size(self) -> np.ndarray:
        return np.divide(self.image.shape[1::-1], self.zoom)

    def opacity_before(self, normals: np.ndarray) -> np.ndarray:
        """(V,) of the mesh, so that no seam shows where it meets the layer."""
        return 1 - self.hair * smoothstep(normals[:, 2], -0.55, -0.15)

    def over(
        self, background: np.ndarray, bones: np.ndarray, camera: Camera, lag: float = 0
    ) -> np.ndarray:
        """A copy of the background with this layer on it, for one frame of `rig.pose_bones`.

        Hair that hangs by the jaw is `lag` pixels to the right.
        """
        head, chest = (
            (camera.matrix @ np.vstack([self.placement(bones, bone), [0, 0, 1]])).astype("f4")
            for bone in (HEAD, CHEST)
        )
        box = (
            np.reshape(cv2.boundingRect(cv2.extractChannel(self.image, 3)), (2, 2)).cumsum(0)
            / self.zoom
        )
        xs, ys = (box + (abs(lag) + 2) * np.array([[-1], [1]])).T
        corners = np.array([xs.repeat(2), np.tile(ys, 2), np.ones(4)])
        reach = np.hstack([head @ corners, chest @ corners]).clip(0, np.c_[camera.size].T)
        (left, top), (right, bottom) = reach.min(1).astype(int), reach.max(1).astype(int)
        picture = background.copy()
        if left < right and top < bottom:
            x, y = _grid(left, right), _grid(top, bottom)[:, None]
            (hx, hy), (cx, cy) = (
                [row[0] * x + (row[1] * y + row[2]) for row in cv2.invertAffineTransform(place)]
                for place in (head, chest)
            )
            low = self.following_chest(hy)
            if lag:
                jaw = self.place[3] - self.place[1]
                hx -= np.float32(lag) * smoothstep(hy, HANGS_FROM * jaw, jaw)
            across, down = (
                _enlarged((h + low * (c - h) + 0.5) * np.float32(self.zoom) - 0.5)[
                    : bottom - top, : right - left
                ]
                for h, c in ((hx, cx), (hy, cy))
            )
            layer = cv2.remap(self.image, across, down, cv2.INTER_CUBIC)
            behind = picture[top:bottom, left:right]
            clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2RGB)
            shown = cv2.multiply(behind, clear, scale=1 / 255)
            behind[:] = cv2.add(shown, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))
        return picture

    def in_picture(self, bones: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """(2, ...): where these pixels of the layer are in the picture."""
        pixels = np.stack([x, y, np.ones_like(x)])
        head, chest = (np.tensordot(self.placement(bones, b), pixels, 1) for b in (HEAD, CHEST))
        return head + self.following_chest(y) * (chest - head)

    def placement(self, bones: np.ndarray, bone: int) -> np.ndarray:
        """(2, 3): from the layer's pixels to the picture's, as this bone carries it.

        Hair is round, so the layer tilts with the bone but does not narrow as that turns.
        """
        carry = bones[bone, :8].reshape(2, 4)
        left, top, depth, start, _ = self.place
        centre = np.array([self.size[0] / 2, 0.75 * (start - top)], np.float32)
        tilt = np.arctan2(-carry[0, 1], carry[1, 1])
        linear = bones[bone, -1] * np.array(
            [[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]
        )
        placed = carry @ np.array([*(centre + [left, top]), depth, 1], np.float32)
        return np.column_stack([linear, placed - linear @ centre])

    def following_chest(self, rows: np.ndarray) -> np.ndarray:
        _, top, _, start, end = self.place
        return ((rows + (top - start)) / max(end - start, 1)).clip(0, 1)


def _grid(start: int, stop: int) -> np.ndarray:
    """The middles of cells that cover these pixels, and of one more on each side."""
    return np.arange(start - CELL, stop + CELL, CELL, dtype=np.float32) + (CELL - 1) / 2


def _enlarged(on_grid: np.ndarray) -> np.ndarray:
    return cv2.resize(on_grid, None, fx=CELL, fy=CELL)[CELL:, CELL:]
