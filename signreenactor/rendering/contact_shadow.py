"""The close shadow that makes a hand stand out from a face or neck of the same colour."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.drawing import Drawing
from signreenactor.rendering.interpolation import interpolate
from signreenactor.rendering.patches import add_to, square

DARKEST = 0.6
SOFTNESS, DROP, REACH = 3, 2, 8  # pixels
BEHIND = (5, 18)  # pixels of depth, from a surface that is the hand's own to one that it shades


class Shadow(NamedTuple):
    corner: np.ndarray
    darkness: np.ndarray  # (side, side) from 0 to 1

    def cast_on(self, picture: np.ndarray) -> None:
        change = square(picture, self.corner, len(self.darkness)) * -self.darkness[..., None]
        add_to(picture, change.astype(np.int16), self.corner)


def contact_shadow(
    drawing: Drawing,
    triangles: np.ndarray,
    depths: np.ndarray,
    on_hand: np.ndarray,
    corner: np.ndarray,
    side: int,
) -> Shadow:
    """Around the hand in this square. `depths` and `on_hand` are for each vertex."""
    corner, side = corner - REACH, side + 2 * REACH
    values = np.column_stack([on_hand, on_hand * depths, 1 - on_hand, (1 - on_hand) * depths])
    spread = interpolate(drawing.owner, drawing.planes, triangles, values, corner, side)
    cast = cv2.GaussianBlur(np.roll(spread[..., :2], DROP, 0), (0, 0), SOFTNESS)
    cover, behind = cast[..., 0], spread[..., 2]
    gap = spread[..., 3] / (behind + 1e-4) - cast[..., 1] / (cover + 1e-4)
    return Shadow(corner, DARKEST * cover * behind * smoothstep(gap, *BEHIND))
