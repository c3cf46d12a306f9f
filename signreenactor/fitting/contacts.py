"""What each hand touches, or nearly: the face, or the other hand."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from signreenactor.cores import threaded
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, length, smoothed, smoothstep
from signreenactor.motion.face import face_height
from signreenactor.motion.hand import FLESH_RADII, flesh, leading_odds, palm_length
from signreenactor.motion.posture import shoulder_centre

TIP_ODDS = 2.0 * np.isin(np.arange(21), lm.FINGERTIPS)  # log odds of touching the face
CHIN_GUIDE = lm.FACE_GUIDES.index(lm.CHIN)
WELL_FORWARD = (0.09, 0.14)  # of nearness; a real touch must never be pushed off the face
CLEAR_OF_HEAD = 0.06  # face heights that ears and hair may take up beside the face
# Palm lengths between the flesh of two hands: less than the first is a touch, more than the second
# is none. A touch is closed to the third, since the target's hands may be thinner.
TOUCH, NO_TOUCH, PRESSED = 0.12, 0.3, -0.04

Arrays = dict[str, np.ndarray]


def face_contacts(shot: Motion, nearness: np.ndarray) -> Arrays:
    chest = shoulder_centre(shot.points)[:, 1]
    return _in_chunks(
        _face_contacts, shot.hands, shot.face, chest, smoothstep(nearness, *WELL_FORWARD)
    )


def hand_contacts(shot: Motion, palms: np.ndarray) -> Arrays:
    """`palms` (frames, 2) is the pixels that stand for a palm's length, at each hand."""
    contacts = _in_chunks(_hand_contacts, shot.hands, palms)
    contacts["hand_contact_offset"] -= smoothed(contacts.pop("closing"), 0.06, shot.rate)
    return contacts


def _in_chunks(find: Callable[..., Arrays], *arrays: np.ndarray) -> Arrays:
    count, whole = len(arrays[0]), Arrays()
    parts = threaded(lambda run: find(*(array[run] for array in arrays)), chunks(count))
    for run, part in zip(chunks(count), parts, strict=True):
        for name, values in part.items():
            if name not in whole:
                kind = bool if values.dtype == bool else np.float32
                whole[name] = np.empty((count, *values.shape[1:]), kind)
            whole[name][run] = values
    return whole


def _face_contacts(
    hands: np.ndarray, faces: np.ndarray, chest: np.ndarray, forward: np.ndarray
) -> Arrays:
    guides, height = faces[:, None, lm.FACE_GUIDES, :2], face_height(faces)[:, None, None]
    distances = length(hands[:, :, :, None, :2] - guides[:, :, None]) / height[..., None]
    off_face = np.maximum(distances.min(-1) - 0.08, 0)
    odds = 2.6 * leading_odds(hands) + TIP_ODDS - off_face / 0.1 - distances[..., 0] / 0.09
    points = softmax(odds, -1)[:, :, None]

    # A place on the neck keeps its share of the way from the chin to the shoulders.
    chin = faces[:, lm.CHIN, 1, None, None]
    neck = np.maximum(chest[:, None, None] - chin, 0.3 * height)
    down_neck = (hands[..., 1] - chin) / neck

    # A point on the face follows the features nearest to it; one off it, the nose or the chin.
    pull = 1 / np.square(np.square(distances) + 0.025)
    pull *= (smoothstep(distances.min(-1), 0.18, 0.05) / pull.sum(-1))[..., None]
    pull[..., CHIN_GUIDE] += (1 - pull.sum(-1)) * smoothstep(down_neck, -0.1, 0.25)
    pull[..., 0] += 1 - pull.sum(-1)
    touched = points @ pull
    offset = (points @ hands[..., :2] - touched @ guides)[:, :, 0] / height

    # A hand held forward that only grazes the head's outline would seem to touch it.
    outward = (points @ hands[..., :2] - guides[:, :, :1])[:, :, 0]
    outline = length(guides[:, :, 1 : 1 + len(lm.FACE_OUTLINE)] - guides[:, :, :1])
    nearest = distances[..., 1 : 1 + len(lm.FACE_OUTLINE)].argmin(-1)
    edge = (points[:, :, 0] * np.take_along_axis(outline, nearest, -1)).sum(-1)
    beyond = (length(outward) - edge) / height[:, 0]
    grazing = smoothstep(beyond, -0.1, 0.02) * smoothstep(beyond, 0.45, 0.15)
    offset += unit(outward) * (CLEAR_OF_HEAD * forward * grazing)[..., None]
    below = (points[:, :, 0] * down_neck).sum(-1).clip(0, 1)
    return {
        "face_contact": np.minimum(smoothstep(off_face.min(-1), 0.7, 0.2), 1 - below),
        "face_contact_points": points[:, :, 0],
        "face_contact_guides": touched[:, :, 0],
        "face_contact_offset": offset,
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
        "closing": _closing(hands[..., :2] / palm_length(hands).mean(1)[:, None, None, None]),
        "left_in_front": (softmax(-gaps / 0.2, (1, 2)) * offsets[..., 2]).sum((1, 2)) < 0,
    }


def _closing(hands: np.ndarray) -> np.ndarray:
    """(frames, 2): the part of the left's offset from the right that is only the tracker's."""
    left, right = flesh(hands).swapaxes(0, 1)
    offsets = left[:, :, None] - right[:, None]
    gaps = length(offsets) - FLESH_RADII[:, None] - FLESH_RADII
    way = unit((softmax(-gaps / 0.05, (1, 2))[..., None] * offsets).sum((1, 2)))
    least = gaps.min((1, 2))
    return way * ((least - PRESSED).clip(0) * smoothstep(least, NO_TOUCH, TOUCH))[:, None]
