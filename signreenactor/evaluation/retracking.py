"""Track a rendering, and measure how far its landmarks are from those that it was given."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from signreenactor.errors import InputError
from signreenactor.evaluation.regions import in_view
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.curves import length
from signreenactor.motion.hand import palm_length
from signreenactor.repair import repair
from signreenactor.tracking.tracker import track_frames

HANDS = [Part.LEFT_HAND, Part.RIGHT_HAND]


def retracked(times: np.ndarray, pictures: Iterable[np.ndarray]) -> Motion:
    """Repaired as the real footage was. If it shows no signer, its parts are left missing."""
    motion = track_frames(zip(times.tolist(), pictures, strict=True))
    with suppress(InputError):
        return repair(motion)
    return motion


def landmark_errors(real: Motion, made: Motion) -> dict[str, np.ndarray]:
    """A value for each hand or face that counts. Both motions are in the same picture."""
    wanted = in_view(real)
    found = wanted & made.seen
    hands, faces = found[:, HANDS], found[:, Part.FACE]
    palms = palm_length(real.hands[hands])[:, None, None]
    heights = length(real.face[faces, lm.FOREHEAD] - real.face[faces, lm.CHIN])[:, None, None]
    hand_offsets = (made.hands[hands] - real.hands[hands])[..., :2] / palms
    face_offsets = (made.face[faces] - real.face[faces])[..., :2] / heights
    return {
        "hands_found": hands[wanted[:, HANDS]],
        "hand_error": length(hand_offsets).mean(1),
        "handshape_error": _spread(hand_offsets),
        "face_found": faces[wanted[:, Part.FACE]],
        "face_error": length(face_offsets).mean(1),
        "mouth_error": _spread(face_offsets[:, lm.INNER_LIPS + lm.OUTER_LIPS]),
    }


def _spread(offsets: np.ndarray) -> np.ndarray:
    """The mean distance that is left once the centres are matched."""
    return length(offsets - offsets.mean(1, keepdims=True)).mean(1)
