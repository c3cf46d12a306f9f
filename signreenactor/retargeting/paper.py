"""The retargeting of Neural Sign Reenactor (Tze et al. 2023, section 2), kept for comparison.

It stretches the source's own face and body, so their shape shows through and contacts can break.
"""

import numpy as np

from signreenactor.fitting.contacts import hand_contacts
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import geometric_median, procrustes
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, length
from signreenactor.motion.face import face_template
from signreenactor.motion.hand import palm_length
from signreenactor.motion.posture import shoulder_centre, shoulder_line
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import settle_depth

RIGID_TORSO = lm.SHOULDERS + lm.HIPS
BODY = slice(lm.LEFT_HAND.start, lm.TORSO.stop)


def retarget_as_paper(motion: Motion, target: Proportions) -> Motion:
    """From repaired landmarks, which it writes over."""
    for shot in motion.shots():
        _retarget_shot(motion[shot], target)
    return Motion(
        motion.points,
        motion.evidence,
        motion.times,
        target.size,
        motion.cuts,
        motion.notes,
        part_doubts=motion.part_doubts,
    )


def _retarget_shot(output: Motion, target: Proportions) -> None:
    contacts = hand_contacts(output, palm_length(output.hands))
    rest = target.rest_points
    parts = [(lm.FACE, lm.RIGID_FACE, face_template()), (BODY, RIGID_TORSO, rest)]
    for part, rigid, template in parts:
        reference = template[rigid] - template[rigid].mean(0)
        scaling = per_axis_scale(
            _median_shape(output.points[:, rigid], reference),
            _median_shape(rest[None, rigid], reference),
        )
        for frames in chunks(len(output)):
            points = output.points[frames]
            anatomical = procrustes(points[:, rigid], reference)  # T1
            scaled = anatomical(points[:, part]) * scaling  # T2
            points[:, part] = anatomical.inverse()(scaled)  # T3

    points = output.points
    output.face[:] += (points[:, lm.NOSE] - points[:, lm.NOSE_TIP])[:, None]
    points -= geometric_median(shoulder_centre(points))
    points *= length(shoulder_line(rest)) / np.median(length(shoulder_line(points)[:, :2]))
    points += shoulder_centre(rest)
    _add_depth(target, output, contacts)


def _median_shape(rigid: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return geometric_median(procrustes(rigid, reference)(rigid))


def per_axis_scale(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The least-squares scale along each axis; 1 along an axis in which the target is flat."""
    flat = target.std(0) < 0.1 * target.std(0).max()
    return np.where(flat, 1, (source * target).sum(0) / np.square(source).sum(0).clip(1e-12))


def _add_depth(target: Proportions, output: Motion, contacts: dict[str, np.ndarray]) -> None:
    """The paper's renderer is flat; a solid puppet needs its parts before one another."""
    points, rest = output.points, target.rest_points
    output.face[..., 2] += (rest[lm.FACE, 2].mean() - output.face[..., 2].mean(1))[:, None]
    for pair in (lm.SHOULDERS, lm.HIPS):
        turn = points[:, pair, 2] - points[:, pair, 2].mean(1, keepdims=True)
        points[:, pair, 2] = rest[pair, 2] + output.calibration.trunk_turn * turn
    output.hands[..., 2] -= output.hands[:, :, [lm.WRIST], 2]
    settle_depth(target, output, contacts["hand_contact"], contacts["left_in_front"])
    points[:, lm.ELBOWS, 2] = (points[:, lm.SHOULDERS, 2] + points[:, lm.WRISTS, 2]) / 2
