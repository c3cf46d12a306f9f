"""The close shadow that makes a hand stand out from a face or neck of the same colour."""

import cv2
import numpy as np

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.drawing import Drawing

DARKEST = 0.6
SOFTNESS, DROP, REACH = 3, 2, 8  # pixels
BEHIND = (5, 18)  # pixels of depth, from a surface that is the hand's own to one that it shades


def contact_shadow(
    drawing: Drawing, triangles: np.ndarray, depths: np.ndarray, on_hand: np.ndarray
) -> np.ndarray:
    """How much darker, from 0 to 1, a square drawing is. `depths` and `on_hand` are by vertex."""
    values = np.column_stack([on_hand, on_hand * depths, 1 - on_hand, (1 - on_hand) * depths])
    spread = drawing.spread(triangles, values)
    cast = cv2.GaussianBlur(np.roll(spread[..., :2], DROP, 0), (0, 0), SOFTNESS)
    cover, behind = cast[..., 0], spread[..., 2]
    gap = spread[..., 3] / (behind + 1e-4) - cast[..., 1] / (cover + 1e-4)
    return DARKEST * cover * behind * smoothstep(gap, *BEHIND)
