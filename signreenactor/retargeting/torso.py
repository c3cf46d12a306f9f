"""The target's own torso, leaning, turning and shrugging as the source's does."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import limited
from signreenactor.motion.performance import Performance
from signreenactor.motion.proportions import Proportions

MOST_SWAY = np.array([0.3, 0.12])  # across and up, in shoulder widths
HIPS_FOLLOW = 0.45  # of the chest's movement


def place_torso(given: Performance, target: Proportions, output: Motion) -> None:
    """Set the shoulders and hips, and start the elbows where the source has them."""
    place_trunk(given.trunk_angles, given.sway, target, output)
    output.points[:, lm.ELBOWS] = output.points[:, lm.SHOULDERS]
    output.points[:, lm.ELBOWS, :2] += given.upper_arms * target.shoulder_width


def place_trunk(angles: np.ndarray, sway: np.ndarray, target: Proportions, output: Motion) -> None:
    sway = np.pad(limited(sway, MOST_SWAY) * target.shoulder_width, ((0, 0), (0, 1)))
    for pair, follows in ((lm.SHOULDERS, 1.0), (lm.HIPS, HIPS_FOLLOW)):
        spin = Rotation.from_euler("yz", follows * angles * [-1, 1]).as_matrix()
        middle = target.rest_points[pair].mean(0)
        placed = (target.rest_points[pair] - middle) @ spin.transpose(0, 2, 1)
        output.points[:, pair] = placed + (middle + follows * sway)[:, None]
