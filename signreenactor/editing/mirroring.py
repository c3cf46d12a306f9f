"""Swap the left and right of a retake, as `motion.mirror` did for the landmarks around it."""

from dataclasses import replace

import numpy as np

from signreenactor.motion import actions
from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import face_template, opposite_points
from signreenactor.motion.performance import Performance

# The signs of the last axis. Any other array with a second axis of 2 is a (left, right) pair.
SIGNS = {
    "trunk_angles": (-1, -1),
    "sway": (-1, 1),
    "head_angles": (1, -1, -1),
    "neck": (-1, 1),
    "upper_arms": (-1, 1),
    "hand_places": (-1, 1),
    "face_contact_offset": (-1, 1),
    "hand_contact_offset": (1, -1),
}
NOT_PAIRS = ("trunk_angles", "sway", "neck", "doubts", "hand_contact_offset")


def mirrored(performance: Performance) -> Performance:
    arrays = performance.arrays()
    for name, array in arrays.items():
        if array.shape[1:2] == (2,) and name not in NOT_PAIRS:
            array = array[:, ::-1]
        arrays[name] = array * np.array(SIGNS[name], np.float32) if name in SIGNS else array
    for name in ("evidence", "part_doubts"):
        arrays[name] = arrays[name][:, [1, 0, 2, 3]]
    guides = face_template()[lm.FACE_GUIDES]
    moves = np.eye(len(guides), dtype=np.float32)[opposite_points(guides)]
    arrays["face_contact_guides"] = arrays["face_contact_guides"] @ moves
    arrays["actions"] = actions.mirrored(performance.actions)
    arrays["left_in_front"] = ~performance.left_in_front
    return replace(performance, **arrays)  # type: ignore[arg-type]
