"""A target's own footage as motion that their puppet can perform, with nothing moved."""

from dataclasses import replace

import numpy as np

from signreenactor.fitting.body import fit_trunk
from signreenactor.fitting.contacts import hand_contacts
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import GAZE
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Animation, Motion
from signreenactor.motion.curves import chunks
from signreenactor.motion.hand import palm_length
from signreenactor.motion.posture import idle_frames
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import place_elbows, settle_depth
from signreenactor.retargeting.face import face_points, face_weights
from signreenactor.retargeting.torso import place_trunk


def as_filmed(motion: Motion, target: Proportions) -> Motion:
    """Repaired motion that is already in the target's picture, with depths as in retargeting."""
    result = Motion(motion.points.copy(), motion.evidence, motion.times, motion.size, motion.cuts)
    rest = target.rest_points
    for shot in motion.shots():
        source, output = motion[shot], result[shot]
        flat, contacts = source.points[..., :2], hand_contacts(source, palm_length(source.hands))
        place_trunk(
            fit_trunk(source, idle_frames(source)), np.zeros((len(source), 2)), target, output
        )
        output.points[:, lm.ELBOWS, 2] = output.points[:, lm.SHOULDERS, 2]
        output.points[..., :2] = flat
        output.face[..., 2] += (rest[lm.FACE, 2].mean() - output.face[..., 2].mean(1))[:, None]
        output.hands[..., 2] -= output.hands[:, :, [lm.WRIST], 2]
        settle_depth(target, output, contacts["hand_contact"], contacts["left_in_front"])
        place_elbows(target, output)
        output.points[..., :2] = flat
        output.points[:, lm.WRISTS] = output.hands[:, :, lm.WRIST]
        output.points[:, lm.NOSE] = output.face[:, lm.NOSE_TIP]
    return result


def as_acted(filmed: Motion, actions: np.ndarray, target: Proportions) -> Animation:
    """The same, with the target's face making these (frames, A) actions."""
    weights, doubts = face_weights(actions, target), np.zeros((len(filmed), 2), bool)
    copied = replace(filmed, points=filmed.points.copy())
    result = Animation(**vars(copied), weights=weights, doubts=doubts)
    for frames in chunks(len(filmed)):
        pose = procrustes(target.rest_points[lm.RIGID_FACE], filmed.face[frames][:, lm.RIGID_FACE])
        result.face[frames] = pose(face_points(weights[frames], actions[frames][:, GAZE], target))
    return result
