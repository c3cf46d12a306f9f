"""Repair a clip, shot by shot."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.motion import landmarks
from signreenactor.motion.actions import ACTIONS, Reading
from signreenactor.motion.clip import Evidence, Motion, Part, Repaired
from signreenactor.motion.hand import RELAXED
from signreenactor.motion.posture import hand_drops, is_raised
from signreenactor.repair.doubt import face_doubts
from signreenactor.repair.face import repair_face
from signreenactor.repair.hands import repair_hands
from signreenactor.repair.series import runs
from signreenactor.repair.signer import require_signer
from signreenactor.repair.torso import NOSE, has_shoulders, repair_torso

_GLIMPSE = 3  # frames


@lone_blas
def repair(motion: Motion, in_place: bool = False) -> Repaired:
    """The same clip with every point finite, steady and anatomically possible.

    `in_place` saves memory by writing over its points. Raises InputError if it has no signer.
    """
    require_signer(motion)
    present = has_shoulders(motion)
    # A shot with nobody in it, such as a title, is one more gap in the shot next to it.
    starts = [shot.start for shot in motion.shots() if present[shot].any()]
    own: dict[str, Any] = {
        "points": motion.points.astype(np.float32, order="C", copy=not in_place),
        "evidence": motion.evidence.copy(),
        "readings": _readings(motion),
        "hand_quality": deepcopy(motion.hand_quality),
        "cuts": tuple(starts[1:]),
        "part_doubts": np.zeros(motion.evidence.shape, np.float32),
        "hand_angles": np.empty((len(motion), 2, *RELAXED.shape), np.float32),
        "hand_turns": np.empty((len(motion), 2, 3, 3), np.float32),
    }
    repaired = Repaired(**vars(motion) | own)
    for shot in repaired.shots():
        _repair_shot(repaired[shot])
    _mark_lost_signer(repaired, present)
    return replace(repaired, hand_quality=None)


def _readings(motion: Motion) -> np.ndarray:
    if motion.readings is None:
        return np.full((len(motion), len(Reading), len(ACTIONS)), np.nan, np.float32)
    return motion.readings.copy()


def _mark_lost_signer(motion: Repaired, present: np.ndarray) -> None:
    """A signer who vanishes or appears with a hand up was signing unseen, not resting."""
    signing = is_raised(hand_drops(motion)) & motion.seen[:, :2]
    for gap in runs(~present):
        around = slice(max(gap.start - _GLIMPSE, 0), gap.stop + _GLIMPSE)
        if signing[around].any():
            parts = [*np.flatnonzero(signing[around].any(0)), Part.FACE]
            motion.evidence[gap, parts], motion.part_doubts[gap, parts] = Evidence.GUESSED, 1


def _repair_shot(motion: Repaired) -> None:
    present, torso = has_shoulders(motion), repair_torso(motion)
    repair_hands(motion, torso)
    motion.part_doubts[:, Part.FACE] = face_doubts(motion, present & ~motion.seen[:, Part.FACE])
    repair_face(motion, torso)
    torso.points[:, NOSE, :2] = motion.face[:, landmarks.NOSE_TIP, :2]
    motion.points[:, landmarks.TORSO] = torso.points
    motion.evidence[~present, Part.TORSO] = Evidence.RESTING
    motion.evidence[~present & ~motion.seen[:, Part.FACE], Part.FACE] = Evidence.RESTING
