"""The target's own torso, leaning, turning and shrugging as the source's does."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, limited, smoothed, without_habit
from signreenactor.motion.proportions import Proportions

SWAY = np.array([0.3, 0.12])  # how far the chest may move across and up, in shoulder widths
LONGEST_HOLD = 15  # seconds
DEPTH_TRUST = 0.6  # the body network exaggerates depth


def shoulder_centre(points: np.ndarray) -> np.ndarray:
    return points[..., lm.SHOULDERS, :].mean(-2)


def shoulder_line(points: np.ndarray) -> np.ndarray:
    return points[..., lm.SHOULDERS[0], :] - points[..., lm.SHOULDERS[1], :]


def idle_frames(source: Motion) -> np.ndarray:
    """(frames,) bool: the frames that show the signer at ease.

    They are the pauses, when both hands are down for more than a moment. Nobody holds an
    expression or a posture through a long clip, so if that has no pause, all of it serves.
    """
    drop = source.hands[..., 1].mean(2).min(1) - shoulder_centre(source.points)[:, 1]
    idle = drop > 1.1 * length(shoulder_line(source.points)[:, :2])
    if idle.sum() > 0.15 * source.rate:
        return idle
    return np.full(len(source), len(source) > LONGEST_HOLD * source.rate)


def body_scale(source: Motion, output: Motion) -> np.ndarray:
    """(frames,) target pixels to a source pixel. It follows a zoom, but not a single sign."""
    before, after = (length(shoulder_line(m.points)[:, :2]) for m in (source, output))
    return 1 / smoothed(np.maximum(before, 1e-3) / after, 2.0, source.rate)


def place_torso(source: Motion, target: Proportions, output: Motion) -> None:
    """Set the shoulders and hips, and start the elbows where the source has them."""
    rest, line = target.rest_points, shoulder_line(source.points)
    width, across = length(shoulder_line(rest)), length(line[:, :2])
    idle = idle_frames(source)
    roll = without_habit(np.arctan2(line[:, 1], abs(line[:, 0])), idle, np.radians(5))
    turn = smoothed(np.arctan2(DEPTH_TRUST * line[:, 2], across), 0.12, source.rate)
    turn = without_habit(turn, idle, np.radians(10))
    roll, turn = limited(roll, np.radians(25)), limited(turn, np.radians(45))

    centre = shoulder_centre(source.points)[:, :2]
    sway = (centre - smoothed(centre, 5.0, source.rate)) / np.median(across).clip(1e-3)
    sway = np.pad(limited(sway, SWAY) * width, ((0, 0), (0, 1)))
    for pair, follows in ((lm.SHOULDERS, 1.0), (lm.HIPS, 0.45)):
        spin = Rotation.from_euler("yz", follows * np.column_stack([-turn, roll])).as_matrix()
        middle = rest[pair].mean(0)
        placed = (rest[pair] - middle) @ spin.transpose(0, 2, 1)
        output.points[:, pair] = placed + (middle + follows * sway)[:, None]

    upper_arms = source.points[:, lm.ELBOWS] - source.points[:, lm.SHOULDERS]
    upper_arms *= body_scale(source, output)[:, None, None]
    output.points[:, lm.ELBOWS] = output.points[:, lm.SHOULDERS] + upper_arms
