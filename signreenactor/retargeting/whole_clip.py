"""Retarget a performance, shot by shot."""

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Animation
from signreenactor.motion.performance import Performance
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import place_elbows, settle_depth
from signreenactor.retargeting.dither import dither
from signreenactor.retargeting.face import face_weights, undrawn
from signreenactor.retargeting.hands import keep_in_picture, on_face, place_hands
from signreenactor.retargeting.head import place_head
from signreenactor.retargeting.torso import place_torso


@lone_blas
def retarget(
    performance: Performance, target: Proportions, out: np.ndarray | None = None
) -> Animation:
    """As the target would perform it. `out` is an array of points that may be written over."""
    resting = dither(performance.seed)
    animation = Animation(
        np.empty((len(performance), lm.POINT_COUNT, 3), np.float32) if out is None else out,
        performance.evidence,
        performance.times,
        target.size,
        performance.cuts,
        performance.notes,
        part_doubts=performance.part_doubts,
        weights=face_weights(performance.actions, target, resting.weights),
        doubts=performance.doubts | undrawn(performance.actions, target),
    )
    for shot in performance.shots():
        given, output = performance[shot], animation[shot]
        place_torso(given, target, output)
        place_head(given, target, output, resting)
        place_hands(given, target, output)
        shifts = keep_in_picture(output, target, given.hand_contact)
        settle_depth(
            target, output, given.hand_contact, given.left_in_front, on_face(given), shifts
        )
        place_elbows(target, output)
    return animation
