"""The two retargetings, applied shot by shot."""

from dataclasses import replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.face import face_template, opposite_points
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import place_elbows, settle_depth
from signreenactor.retargeting.contacts import place_hands
from signreenactor.retargeting.head import place_head
from signreenactor.retargeting.paper import retarget_as_paper
from signreenactor.retargeting.torso import place_torso


def _retarget_with_contacts(source: Motion, target: Proportions, output: Motion) -> None:
    place_torso(source, target, output)
    place_head(source, target, output)
    place_hands(source, target, output)
    settle_depth(source, target, output)
    place_elbows(target, output)


METHODS = {"contact": _retarget_with_contacts, "paper": retarget_as_paper}


def retarget(
    motion: Motion, target: Proportions, method: str = "contact", mirror: bool = False
) -> Motion:
    """Repaired motion as the target would perform it; `mirror` swaps left and right."""
    if method not in METHODS:
        raise InputError(f"no retargeting is called {method!r}; choose {' or '.join(METHODS)}")
    source = _mirrored(motion) if mirror else motion
    width, height = target.picture.astype(int).tolist()
    output = replace(source, points=np.empty_like(source.points), size=(width, height))
    for shot in source.shots():
        METHODS[method](source[shot], target, output[shot])
    return output


def _mirrored(motion: Motion) -> Motion:
    order = np.arange(lm.POINT_COUNT)
    order[lm.FACE] = opposite_points(face_template())
    order[lm.LEFT_HAND], order[lm.RIGHT_HAND] = np.r_[lm.RIGHT_HAND], np.r_[lm.LEFT_HAND]
    for pair in (lm.SHOULDERS, lm.ELBOWS, lm.WRISTS, lm.HIPS):
        order[pair] = pair[::-1]
    points = motion.points.take(order, 1)
    points[..., 0] = motion.size[0] - points[..., 0]
    return replace(motion, points=points, evidence=motion.evidence[:, [1, 0, 2, 3]])
