"""The target's own face, making the performance's actions."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import GAZE_TRAVEL, RARE, as_weights
from signreenactor.motion.curves import limited
from signreenactor.motion.face import face_height, named
from signreenactor.motion.proportions import Proportions

KNEE, MOST_WEIGHT = 0.7, 1.15  # weights beyond the first are eased off toward the second


def face_weights(
    actions: np.ndarray, target: Proportions, resting: np.ndarray | float = 0
) -> np.ndarray:
    """(frames, E): the weights that show (frames, A) actions on this target."""
    rest, gain = target.calibration
    weights = gain * as_weights(actions) + rest + resting
    weights = np.where(
        named("eyeBlink"),
        weights,
        np.minimum(weights, KNEE) + limited(np.maximum(weights - KNEE, 0), MOST_WEIGHT - KNEE),
    )
    weights[:, named("mouthUpperUp")] *= 1 - 0.35 * weights[:, named("mouthSmile")]  # or gums show
    pursed = weights[:, named("mouthPucker")].clip(0, 0.5)
    weights[:, named("mouthSmile")] *= 1 - 1.6 * pursed  # or it pulls the lips wide again
    # Lids that are narrowed already have less far to go, and must not pass each other.
    room = 1 - 0.3 * weights[:, named("eyeSquint")]
    weights[:, named("eyeBlink")] = np.minimum(weights[:, named("eyeBlink")], 1) * room
    return weights.astype(np.float32)


def undrawn(actions: np.ndarray, target: Proportions) -> np.ndarray:
    """(frames, 2) bool: a tongue, or cheeks, that this target has no blendshape for."""
    gains = [target.calibration[1, named(name)].item() for name in ("tongueOut", "cheekPuff")]
    return (actions[:, RARE] != 0) & np.equal(gains, 0)


def face_points(weights: np.ndarray, gaze: np.ndarray, target: Proportions) -> np.ndarray:
    """(frames, 478, 3): the target's face, unturned, with these weights and (frames, 2) gaze."""
    faces = target.rest_points[lm.FACE] + np.tensordot(weights, target.expressions, 1)
    travel = gaze.clip(-MOST_WEIGHT, MOST_WEIGHT) * GAZE_TRAVEL * face_height(target.rest_points)
    faces[:, np.ravel(lm.IRISES), :2] += travel[:, None]
    return faces
