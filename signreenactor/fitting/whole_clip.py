"""Fit a clip, shot by shot."""

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.fitting.body import fit_body, shoulder_widths
from signreenactor.fitting.contacts import face_contacts, hand_contacts
from signreenactor.fitting.face import fit_face
from signreenactor.fitting.hands import fit_hands
from signreenactor.motion.clip import Motion, Repaired
from signreenactor.motion.hand import palm_length
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import idle_frames
from signreenactor.motion.seeding import seed_of


@lone_blas
def fit(motion: Repaired) -> Performance:
    shots = [_fit_shot(motion[shot]) for shot in motion.shots()]
    arrays = {name: np.concatenate([shot.pop(name) for shot in shots]) for name in [*shots[0]]}
    return Performance(
        motion.times,
        motion.evidence,
        motion.cuts,
        motion.notes,
        seed_of(_whole_pixels(motion.points[[0, -1]])),
        part_doubts=motion.part_doubts,
        hand_angles=motion.hand_angles,
        hand_turns=motion.hand_turns,
        **{
            name: a if a.dtype == bool else a.astype("f4", copy=False) for name, a in arrays.items()
        },
    )


def _whole_pixels(points: np.ndarray) -> np.ndarray:
    """Processors differ in the last bits. Points are often whole or halves, but seldom thirds."""
    return np.floor(points + 1 / 3).astype(np.int32)


def _fit_shot(shot: Motion) -> dict[str, np.ndarray]:
    idle = idle_frames(shot)
    body = fit_body(shot, idle)
    hands = fit_hands(shot, shoulder_widths(shot, body["trunk_angles"]))
    palms = palm_length(shot.hands) / np.exp(hands["hand_nearness"])
    contacts = face_contacts(shot, hands["hand_nearness"]) | hand_contacts(shot, palms)
    return body | hands | contacts | fit_face(shot, idle)
