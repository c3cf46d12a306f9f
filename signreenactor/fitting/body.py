"""How the trunk, head and elbows move, against the signer's own resting posture."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, length, limited, smoothed, without_habit
from signreenactor.motion.face import head_pose
from signreenactor.motion.posture import shoulder_centre, shoulder_line

# The most that is put down to posture or the camera, with no pause to tell by.
HABITUAL_TRUNK = np.radians([10, 5])  # turn and roll
HABITUAL_HEAD = np.radians([8, 5, 4])  # nod, turn and tilt
MOST_TRUNK_ANGLES = np.radians([45, 25])
DEEPEST_BOW = np.radians(22)  # a hand near the face makes the tracker overstate one
PIVOT = np.array([[0, 0.21, 0.58]])  # what the head turns about, in the face template's axes
NECK_STRETCH = 0.03  # shoulder widths


def fit_body(shot: Motion, idle: np.ndarray) -> dict[str, np.ndarray]:
    trunk, centre = fit_trunk(shot, idle), shoulder_centre(shot.points)[:, :2]
    widths = shoulder_widths(shot, trunk)[:, None]

    poses = [head_pose(shot.face[frames]) for frames in chunks(len(shot))]
    head = Rotation.from_matrix(np.concatenate([pose.rotation for pose in poses])).as_rotvec()
    neck = (np.concatenate([pose(PIVOT)[:, 0, :2] for pose in poses]) - centre) / widths
    # A shrug shortens the neck and little can stretch it, so at rest it is near its longest.
    usual = np.median(neck, 0)
    usual[1] = min(usual[1], np.percentile(neck[:, 1], 5) + NECK_STRETCH)
    head = without_habit(head, idle, HABITUAL_HEAD) * shot.calibration.head_turn
    head[:, 0] = np.maximum(head[:, 0], limited(head[:, 0], DEEPEST_BOW) * (head[:, 0] < 0))
    upper_arms = shot.points[:, lm.ELBOWS, :2] - shot.points[:, lm.SHOULDERS, :2]
    return {
        "trunk_angles": trunk,
        "sway": (centre - smoothed(centre, 5.0, shot.rate)) / np.median(widths),
        "head_angles": head,
        "neck": smoothed(neck - usual, 0.03, shot.rate),
        "upper_arms": upper_arms / widths[..., None],
    }


def fit_trunk(shot: Motion, idle: np.ndarray) -> np.ndarray:
    """(frames, 2): turn and roll."""
    line = shoulder_line(shot.points)
    turn = np.arctan2(shot.calibration.trunk_turn * line[:, 2], length(line[:, :2]))
    angles = smoothed(turn, 0.12, shot.rate), np.arctan2(line[:, 1], abs(line[:, 0]))
    return limited(without_habit(np.column_stack(angles), idle, HABITUAL_TRUNK), MOST_TRUNK_ANGLES)


def shoulder_widths(shot: Motion, trunk_angles: np.ndarray) -> np.ndarray:
    """(frames,) pixels, as from the front. It follows a zoom, but not a single sign."""
    across = length(shoulder_line(shot.points)[:, :2]).clip(1e-3)
    return smoothed(across / np.cos(trunk_angles[:, 0]), 2.0, shot.rate)
