"""Which pixels of a real frame surely show what the puppet has there."""

import cv2
import numpy as np

from signreenactor.footage.cache import SIZE
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.posture import hand_drops, is_raised, shoulder_line
from signreenactor.rendering.filling import disk, grown, shrunk
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.puppet.views import View

HALO = 8  # pixels around a drawn arm in which the real one may be


class PixelConfidence:
    """`shares` are each vertex's in the arm, the arm below the elbow, and the hand."""

    def __init__(self, mesh: RiggedMesh, motion: Motion, *shares: np.ndarray) -> None:
        rest, self._motion = mesh.rest_points, motion
        self._width = length(shoulder_line(rest))
        to_shoulder = length(mesh.vertices[:, None, :2] - rest[lm.SHOULDERS, :2]).min(1)
        self._shares = *shares, to_shoulder < 0.3 * self._width
        self._loose = ~is_raised(hand_drops(motion)) | ~motion.seen[:, :2]

    def __call__(
        self, view: View, real: np.ndarray, opacity: np.ndarray, limbs: bool
    ) -> np.ndarray:
        """(512, 512) weights: clear of the actor's outline, and of limbs' edges before the body."""
        arm, forearm, hand, shoulder = (view.spread(*self._shares) > 0.5).transpose(2, 0, 1)
        halo = grown(forearm | arm & ~shoulder, HALO) | self._around_loose_arms(view.frame)
        clear = shrunk(opacity > 0.7, 2) & (~halo | shrunk(arm, 2) & ~hand)
        clear = clear | shrunk(hand, 2) & (opacity > 0.5) if limbs else clear & ~forearm
        # The segmenter fills in the gaps between fingers, and between an arm and the trunk.
        apart = cv2.absdiff(real, view.mesh.background).max(-1).astype(np.float32)
        return cv2.blur(clear * cv2.erode(0.03 + smoothstep(apart, 12, 35), disk(1)), (3, 3))

    def _around_loose_arms(self, frame: int) -> np.ndarray:
        """An arm at rest is tracked loosely, and would be baked into the same place every time."""
        around = np.zeros((SIZE, SIZE), np.uint8)
        for side in np.flatnonzero(self._loose[frame]):
            joints = [lm.SHOULDERS[side], lm.ELBOWS[side], *np.r_[lm.HANDS[side]]]
            line = self._motion.points[frame, joints, :2].clip(-SIZE, 2 * SIZE).astype(np.int32)
            line[0] = (line[0] + 2 * line[1]) // 3
            cv2.polylines(around, [line], False, (1,), max(round(0.5 * self._width), 1))
        return around > 0
