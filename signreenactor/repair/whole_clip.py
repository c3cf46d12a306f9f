"""Repair a clip, shot by shot."""

from dataclasses import replace

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.repair.face import repair_face
from signreenactor.repair.hands import repair_hands
from signreenactor.repair.signer import require_signer
from signreenactor.repair.torso import NOSE, has_shoulders, repair_torso


@lone_blas
def repair(motion: Motion, in_place: bool = False) -> Motion:
    """The same clip with every point finite, steady and anatomically possible.

    `in_place` saves memory by writing over its points. Raises InputError if it has no signer.
    """
    require_signer(motion)
    present = has_shoulders(motion)
    # A shot with nobody in it, such as a title, is one more gap in the shot next to it.
    starts = [shot.start for shot in motion.shots() if present[shot].any()]
    repaired = replace(
        motion,
        points=motion.points.astype(np.float32, order="C", copy=not in_place),
        evidence=motion.evidence.copy(),
        cuts=tuple(starts[1:]),
    )
    for shot in repaired.shots():
        _repair_shot(repaired[shot])
    return repaired


def _repair_shot(motion: Motion) -> None:
    present, torso = has_shoulders(motion), repair_torso(motion)
    repair_hands(motion, torso)
    repair_face(motion, torso)
    torso.points[:, NOSE, :2] = motion.face[:, landmarks.NOSE_TIP, :2]
    motion.points[:, landmarks.TORSO] = torso.points
    motion.evidence[~present, Part.TORSO] = Evidence.RESTING
    motion.evidence[~present & ~motion.seen[:, Part.FACE], Part.FACE] = Evidence.RESTING
