"""Where the shoulders are, and whether the hands are raised to sign."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep

# A hand's drop is how far it is below the shoulders, in shoulder widths.
LOWEST_SIGN, HANGING = 1.15, 1.55
SHORTEST_PAUSE, LONGEST_HOLD = 0.15, 15  # seconds


def shoulder_centre(points: np.ndarray) -> np.ndarray:
    return points[..., lm.SHOULDERS, :].mean(-2)


def shoulder_line(points: np.ndarray) -> np.ndarray:
    return points[..., lm.SHOULDERS[0], :] - points[..., lm.SHOULDERS[1], :]


def hand_drops(motion: Motion) -> np.ndarray:
    """(frames, 2), against the shoulders' usual width."""
    drops = motion.hands[..., 1].mean(2) - shoulder_centre(motion.points)[:, 1:2]
    return drops / np.median(length(shoulder_line(motion.points)[:, :2])).clip(1e-3)


def is_raised(drop: np.ndarray) -> np.ndarray:
    return drop < LOWEST_SIGN


def raised_share(drop: np.ndarray) -> np.ndarray:
    """1 for a raised hand, fading to 0 for one that hangs."""
    return smoothstep(drop, HANGING, LOWEST_SIGN)


def idle_frames(motion: Motion) -> np.ndarray:
    """(frames,) bool: the frames that show the signer at ease.

    They are the pauses, when both hands are down for more than a moment. Nobody holds an
    expression or a posture through a long clip, so if that has no pause, all of it serves.
    """
    idle = np.all(~is_raised(hand_drops(motion)), axis=1)
    if idle.sum() > SHORTEST_PAUSE * motion.rate:
        return idle
    return np.full(len(motion), len(motion) > LONGEST_HOLD * motion.rate)
