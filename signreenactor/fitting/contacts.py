"""What each hand touches, or nearly: the face, or the other hand."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, length, smoothstep
from signreenactor.motion.face import face_height
from signreenactor.motion.hand import leading_odds, palm_length

TIP_ODDS = 2.0 * np.isin(np.arange(21), lm.FINGERTIPS)  # log odds of touching the face

Arrays = dict[str, np.ndarray]


def face_contacts(shot: Motion) -> Arrays:
    return _in_chunks(_face_contacts, shot.hands, shot.face)


def hand_contacts(shot: Motion, palms: np.ndarray) -> Arrays:
    """`palms` (frames, 2) is the pixels that stand for a palm's length, at each hand."""
    return _in_chunks(_hand_contacts, shot.hands, palms)


def _in_chunks(find: Callable[..., Arrays], *arrays: np.ndarray) -> Arrays:
    parts = [find(*(array[frames] for array in arrays)) for frames in chunks(len(arrays[0]))]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _face_contacts(hands: np.ndarray, faces: np.ndarray) -> Arrays:
    guides, height = faces[:, None, lm.FACE_GUIDES, :2], face_height(faces)[:, None, None]
    distances = length(hands[:, :, :, None, :2] - guides[:, :, None]) / height[..., None]
    off_face = np.maximum(distances.min(-1) - 0.08, 0)
    odds = 2.6 * leading_odds(hands) + TIP_ODDS - off_face / 0.1 - distances[..., 0] / 0.09
    points = softmax(odds, -1)[:, :, None]

    # A point on the face follows the features nearest to it; one off the face, the nose.
    pull = 1 / np.square(np.square(distances) + 0.025)
    pull *= (smoothstep(distances.min(-1), 0.18, 0.05) / pull.sum(-1))[..., None]
    pull[..., 0] += 1 - pull.sum(-1)
    touched = points @ pull
    return {
        "face_contact": smoothstep(off_face.min(-1), 0.7, 0.2),
        "face_contact_points": points[:, :, 0],
        "face_contact_guides": touched[:, :, 0],
        "face_contact_offset": (points @ hands[..., :2] - touched @ guides)[:, :, 0] / height,
    }


def _hand_contacts(hands: np.ndarray, palms: np.ndarray) -> Arrays:
    offsets = hands[:, 0, :, None] - hands[:, 1, None]
    gaps = length(offsets[..., :2]) / palm_length(hands).mean(1)[:, None, None].clip(1e-3)
    where = softmax(-gaps / 0.15, (1, 2))
    offset = (where[..., None] * offsets[..., :2]).sum((1, 2))
    return {
        "hand_contact": smoothstep(gaps.min((1, 2)), 1.4, 0.4),
        "hand_contact_points": np.stack([where.sum(2), where.sum(1)], 1),
        "hand_contact_offset": offset * (1 / palms).mean(1, keepdims=True),
        "left_in_front": (softmax(-gaps / 0.2, (1, 2)) * offsets[..., 2]).sum((1, 2)) < 0,
    }
