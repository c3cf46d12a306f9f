"""Steady the parts of a face that a hand covers, where the tracker's points jump about."""

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import face_template
from signreenactor.repair.series import Smoother

# The mouth with the jaw, and each eye with its brow, by the points that stand for them.
_REGIONS = [landmarks.OUTER_LIPS[::2], *(outline[::2] for outline in landmarks.EYE_OUTLINES)]
_REACH = 0.075  # face heights from a hand's point to the edge of its flesh


def cover(faces: np.ndarray, hands: np.ndarray, height: np.ndarray) -> np.ndarray:
    """(frames, 3): how hidden each region is, 0 to 1. A finger across it does not hide it."""
    hidden = np.zeros((len(faces), len(_REGIONS)))
    flat = hands[..., :2]
    palms = [
        flat[:, :, :1] * share + flat[:, :, [2, *landmarks.KNUCKLES]] * (1 - share)
        for share in (0.3, 0.6)
    ]
    bases, tips = np.array(landmarks.HAND_BONES).T
    flesh = np.concatenate([flat, (flat[:, :, bases] + flat[:, :, tips]) / 2, *palms], 2)
    flesh = flesh.reshape(len(faces), 1, -1, 2)
    near = np.abs(flesh[:, 0] - faces[:, [landmarks.NOSE_TIP], :2]).max(-1).min(-1) < 0.6 * height
    for index, region in enumerate(_REGIONS):
        gaps = np.linalg.norm(faces[:, region][near, :, None, :2] - flesh[near], axis=-1).min(-1)
        hidden[near, index] = smoothstep((gaps < _REACH * height[near, None]).mean(1), 0.55, 0.95)
    return hidden


def steady_covered(shapes: np.ndarray, hidden: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Hidden regions of faces in the template's frame follow the frames that show them."""
    for amount, members in zip(hidden.T, _memberships(), strict=True):
        if amount.any():
            calm = Smoother(times, 0.15, trust=1.02 - amount)(shapes)
            shapes = shapes + (calm - shapes) * (amount[:, None] * members)[..., None].astype(
                np.float32
            )
    return shapes


def _memberships() -> np.ndarray:
    """(3, 478): how much each point belongs to each region."""
    x, y, _ = face_template().T
    lower = smoothstep(y, y[landmarks.PUPILS[0]] + 0.1, y[landmarks.NOSE_TIP] + 0.05)
    left = smoothstep(x, -0.05, 0.05)
    return np.stack([lower, (1 - lower) * left, (1 - lower) * (1 - left)])
