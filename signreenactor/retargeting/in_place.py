"""A target's own footage as motion that their puppet can perform, with nothing moved."""

from dataclasses import replace

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import place_elbows, settle_depth
from signreenactor.retargeting.dither import Dither
from signreenactor.retargeting.head import expressive_faces
from signreenactor.retargeting.torso import place_torso


def as_filmed(motion: Motion, target: Proportions) -> Motion:
    """Repaired motion that is already in the target's picture, with depths as in retargeting."""
    result = replace(motion, points=motion.points.copy())
    rest = target.rest_points
    for shot in motion.shots():
        source, output = motion[shot], result[shot]
        place_torso(source, target, output)
        output.points[..., :2] = source.points[..., :2]
        output.face[..., 2] += (rest[lm.FACE, 2].mean() - output.face[..., 2].mean(1))[:, None]
        output.hands[..., 2] -= output.hands[:, :, [lm.WRIST], 2]
        settle_depth(source, target, output)
        place_elbows(target, output)
        output.points[..., :2] = source.points[..., :2]
        output.points[:, lm.WRISTS] = output.hands[:, :, lm.WRIST]
        output.points[:, lm.NOSE] = output.face[:, lm.NOSE_TIP]
    return replace(result, points=np.ascontiguousarray(result.points))


def as_acted(filmed: Motion, target: Proportions) -> Motion:
    """The same, with the face that retargeting would give it: the target's, in its expressions."""
    rest, result = target.rest_points, replace(filmed, points=filmed.points.copy())
    steady = Dither(np.zeros(len(target.expressions)), 1, np.ones(3), *map(np.zeros, (2, 3, 2)))
    for shot in filmed.shots():
        pose = procrustes(rest[lm.RIGID_FACE], filmed.face[shot][:, lm.RIGID_FACE])
        result.face[shot] = pose(expressive_faces(filmed[shot], target, steady))
    return result
