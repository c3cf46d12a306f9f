"""The close shadow that makes a hand stand out from a face or neck of the same colour."""

import cv2
import numpy as np

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.patches import DEPTH, DEPTH_UNIT, MASK, MASKED_DEPTH, MESH

DARKEST = 0.6
SOFTNESS, DROP, REACH = 3, 2, 8  # pixels
BEHIND = (5, 18)  # pixels of depth, from a surface that is the hand's own to one that it shades


def contact_shadow(spread: np.ndarray) -> np.ndarray:
    """How much darker, from 0 to 1, each pixel of a hand's `Patches.spread` is."""
    hand, hand_depth = spread[..., MASK].copy(), spread[..., MASKED_DEPTH].copy()
    behind, behind_depth = spread[..., MESH] - hand, spread[..., DEPTH] - hand_depth
    cover, depth = (
        cv2.GaussianBlur(np.roll(plane, DROP, 0), (0, 0), SOFTNESS) for plane in (hand, hand_depth)
    )
    gap = behind_depth / (behind + 1e-4) - depth / (cover + 1e-4)
    return DARKEST * cover * behind * smoothstep(DEPTH_UNIT * gap, *BEHIND)
