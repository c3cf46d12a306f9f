"""Put the hands where they mean the same on the target's body.

A hand is only ever scaled and shifted, so its shape and orientation cannot change. The shift
comes from the torso, from the face when the hand is near it, and from the other hand.
"""

import numpy as np

from signreenactor.fitting.hands import held_forward
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, excess, length, smoothed, smoothstep
from signreenactor.motion.face import face_height
from signreenactor.motion.hand import leading_point, palm_length, posed_hands
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import hand_drops, raised_share, shoulder_centre
from signreenactor.motion.proportions import Proportions

MARGIN = 0.015  # of the picture, kept between a hand and its edge


def place_hands(given: Performance, target: Proportions, output: Motion) -> None:
    """Set the hands' x and y, and their depth as measured from each wrist."""
    hands, palm = output.hands, palm_length(target.rest_points[lm.LEFT_HAND])
    for frames in chunks(len(given)):
        shapes = posed_hands(given.hand_angles[frames], given.hand_turns[frames])
        hands[frames] = shapes * (palm * np.exp(given.hand_nearness[frames]))[..., None, None]
    places = shoulder_centre(output.points)[:, None, :2] + given.hand_places * target.shoulder_width
    hands[..., :2] += (places - leading_point(hands))[:, :, None]
    # Smoothing hides the moment when another finger becomes the one that touches.
    to_face = np.concatenate([_to_face(given[run], output[run]) for run in chunks(len(given))])
    hands[..., :2] += smoothed(to_face, 0.02, given.rate)[:, :, None]
    hands[..., :2] += _together(given, hands, palm)[:, :, None]


def on_face(given: Performance) -> np.ndarray:
    """(frames, 2) from 0 to 1: the hands that touch the face, and are not merely before it."""
    near = smoothstep(length(given.face_contact_offset), 0.3, 0.15)
    return given.face_contact * near * (1 - held_forward(given.hand_nearness))


def _weighted(weights: np.ndarray, points: np.ndarray) -> np.ndarray:
    return (weights[..., None, :] @ points[..., :2])[..., 0, :]


def _to_face(given: Performance, output: Motion) -> np.ndarray:
    """(frames, 2, 2): the shifts that put each touching point on its facial feature."""
    wanted = _weighted(given.face_contact_guides, output.face[:, None, lm.FACE_GUIDES])
    wanted += given.face_contact_offset * face_height(output.face)[:, None, None]
    return given.face_contact[..., None] * (
        wanted - _weighted(given.face_contact_points, output.hands)
    )


def _together(given: Performance, hands: np.ndarray, palm: np.ndarray) -> np.ndarray:
    """(frames, 2, 2): the shifts that restore the offset between hands that meet."""
    left, right = _weighted(given.hand_contact_points, hands).swapaxes(0, 1)
    error = (given.hand_contact_offset * palm - (left - right)) * given.hand_contact[:, None]
    give = 1.05 - given.face_contact  # a hand at the face stays, and the other comes to it
    return (give * [1, -1] / give.sum(1, keepdims=True))[..., None] * error[:, None]


def keep_in_picture(output: Motion, target: Proportions, close: np.ndarray) -> np.ndarray:
    """Returns the (frames, 2, 2) shifts that it made. Hands that meet are brought in as one."""
    hands, margin = output.hands[..., :2], MARGIN * target.picture[0]
    past_end = excess(hands.max(2) - target.picture + margin, margin)
    # A hand that drops out of the signing space may leave by the bottom.
    past_end[..., 1] = smoothed(
        past_end[..., 1] * raised_share(hand_drops(output)), 0.1, output.rate
    )
    inward = excess(margin - hands.min(2), margin) - past_end
    shared = inward.max(1, keepdims=True).clip(0) + inward.min(1, keepdims=True).clip(None, 0)
    shifts = inward + close[:, None, None] * (shared - inward)
    hands += shifts[:, :, None]
    return shifts
