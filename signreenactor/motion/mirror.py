"""Swap a signer's left and right."""

from dataclasses import replace

import numpy as np

from signreenactor.motion import actions
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Repaired
from signreenactor.motion.curves import chunks
from signreenactor.motion.face import face_template, opposite_points


def mirrored(motion: Repaired) -> Repaired:
    """Writes over the points."""
    order = np.arange(lm.POINT_COUNT)
    order[lm.FACE] = opposite_points(face_template())
    order[lm.LEFT_HAND], order[lm.RIGHT_HAND] = np.r_[lm.RIGHT_HAND], np.r_[lm.LEFT_HAND]
    for pair in (lm.SHOULDERS, lm.ELBOWS, lm.WRISTS, lm.HIPS):
        order[pair] = pair[::-1]
    for frames in chunks(len(motion)):
        motion.points[frames] = motion.points[frames][:, order]
    motion.points[..., 0] = motion.size[0] - motion.points[..., 0]
    readings = actions.mirrored(motion.readings)
    readings[:, actions.Reading.ERROR] = abs(readings[:, actions.Reading.ERROR])
    return replace(
        motion,
        evidence=motion.evidence[:, [1, 0, 2, 3]],
        part_doubts=motion.part_doubts[:, [1, 0, 2, 3]],
        readings=readings,
        hand_angles=motion.hand_angles[:, ::-1],
        hand_turns=motion.hand_turns[:, ::-1],
    )
