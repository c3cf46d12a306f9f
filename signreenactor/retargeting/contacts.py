"""Put the hands where they mean the same on the target's body.

A hand is only ever scaled and shifted, so its shape and orientation cannot change. The shift
comes from the torso, from the face when the hand is near it, and from the other hand.
"""

import numpy as np
from scipy.special import softmax

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.curves import chunks, excess, length, limited, smoothed, smoothstep
from signreenactor.motion.hand import palm_length
from signreenactor.motion.proportions import Proportions, hand_size
from signreenactor.retargeting.torso import body_scale, shoulder_centre, shoulder_line

NEARER = 0.2  # the most that a hand grows, as a log, when it comes toward the camera
TIP_ODDS = 2.0 * np.isin(np.arange(21), lm.FINGERTIPS)  # log odds of touching the face
MARGIN = 0.015  # of the picture, kept between a hand and its edge
# An even cover of the face, the tip of the nose first.
FACE_GUIDES = [lm.NOSE_TIP, *lm.FACE_OUTLINE, *lm.OUTER_LIPS[::2], *lm.PUPILS]
FACE_GUIDES += lm.RIGID_FACE[::4] + lm.RIGID_FACE[1::4]  # every other left and right pair
FACE_GUIDES += [9, 50, 280, 105, 334, 151, 199, 205, 425, 214, 434]


def place_hands(source: Motion, target: Proportions, output: Motion, close: np.ndarray) -> None:
    """Set the hands' x and y, and their depth as measured from each wrist. See `closeness`."""
    body = body_scale(source, output)
    scale = _hand_scale(source, target, body)
    by_torso = _shift_by_torso(source, output, scale, body)
    by_face, at_face = np.empty_like(by_torso), np.empty_like(scale)
    for frames in chunks(len(source)):
        found = _shift_by_face(source[frames], output[frames], scale[frames])
        by_face[frames], at_face[frames] = found
    # Smoothing hides the moment when another finger becomes the one that touches.
    shift = by_torso + smoothed(at_face[..., None] * (by_face - by_torso), 0.02, source.rate)

    hands = output.hands
    hands[:] = source.hands * scale[..., None, None]
    hands[..., :2] += shift[:, :, None]
    hands[..., 2] -= hands[:, :, [lm.WRIST], 2]
    for run in chunks(len(source)):
        _keep_together(source[run], output[run], scale[run], at_face[run], close[run])
    _keep_in_picture(output, target, close)


def _hand_scale(source: Motion, target: Proportions, body: np.ndarray) -> np.ndarray:
    """(frames, 2): to the target's hand size, give or take the hand's approach to the camera."""
    sizes = np.maximum(hand_size(source.hands), 1e-3)
    against_body = np.log(sizes * body[:, None])
    seen = source.seen[:, :2]
    nearness = against_body - np.median(against_body[seen | ~seen.any()])
    nearness = smoothed(limited(0.8 * nearness, NEARER), 0.04, source.rate)
    # A hand that has left the picture hangs by the side, further from the camera.
    resting = smoothed((source.evidence[:, :2] == Evidence.RESTING) * 1.0, 0.1, source.rate)
    nearness -= resting * (nearness + NEARER)
    return hand_size(target.rest_points[lm.LEFT_HAND]) * np.exp(nearness) / sizes


def _leading(hands: np.ndarray) -> np.ndarray:
    """(..., 21): the log odds that a point is the one that touches. Outstretched ones lead."""
    reach = length(hands - hands[..., [lm.WRIST], :])
    return 5 * np.log(reach / reach.max(-1, keepdims=True).clip(1e-6) + 0.2)


def _shift_by_torso(
    source: Motion, output: Motion, scale: np.ndarray, body: np.ndarray
) -> np.ndarray:
    anchor = (softmax(_leading(source.hands), -1)[..., None] * source.hands[..., :2]).sum(2)
    before, after = (shoulder_centre(m.points)[:, None, :2] for m in (source, output))
    return after + (anchor - before) * body[:, None, None] - anchor * scale[..., None]


def _shift_by_face(
    source: Motion, output: Motion, scale: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The shift that keeps the touching point on its facial feature, and how much it counts."""
    before, after = (m.face[:, None, FACE_GUIDES, :2] for m in (source, output))
    height, new_height = (
        length(m.face[:, lm.FOREHEAD] - m.face[:, lm.CHIN])[:, None, None].clip(1e-3)
        for m in (source, output)
    )
    hands = source.hands[..., :2]
    distances = length(hands[:, :, :, None] - before[:, :, None]) / height[..., None]
    off_face = np.maximum(distances.min(-1) - 0.08, 0)
    odds = 2.6 * _leading(source.hands) + TIP_ODDS - off_face / 0.1 - distances[..., 0] / 0.09

    # A point on the face follows the features nearest to it; one off the face, the nose.
    pull = 1 / np.square(np.square(distances) + 0.025)
    pull *= (smoothstep(distances.min(-1), 0.18, 0.05) / pull.sum(-1))[..., None]
    pull[..., 0] += 1 - pull.sum(-1)
    mapped = pull @ after + (hands - pull @ before) * (new_height / height)[..., None]
    shifts = mapped - hands * scale[..., None, None]
    return (softmax(odds, -1)[..., None] * shifts).sum(2), smoothstep(off_face.min(-1), 0.7, 0.2)


def closeness(source: Motion) -> np.ndarray:
    """(frames,): how nearly the two hands meet in the picture, from 0 to 1."""
    nearest = [_gaps(source.hands[frames]).min((1, 2)) for frames in chunks(len(source))]
    return smoothstep(np.concatenate(nearest), 1.4, 0.4)


def _gaps(hands: np.ndarray) -> np.ndarray:
    """(frames, 21, 21): from each point of the left hand to each of the right, in palms."""
    palm = palm_length(hands).mean(1)[:, None, None].clip(1e-3)
    return length(hands[:, 0, :, None, :2] - hands[:, 1, None, :, :2]) / palm


def _keep_together(
    source: Motion, output: Motion, scale: np.ndarray, at_face: np.ndarray, close: np.ndarray
) -> None:
    """Restore the offset between hands that meet."""
    where = softmax(-_gaps(source.hands) / 0.15, (1, 2))
    signs = np.stack([where.sum(2), -where.sum(1)], 1)[..., None]
    before, after = ((signs * m.hands[..., :2]).sum((1, 2)) for m in (source, output))
    error = (before * scale.mean(1, keepdims=True) - after) * close[:, None]
    give = 1.05 - at_face  # a hand at the face stays, and the other comes to it
    give *= [1, -1] / give.sum(1, keepdims=True)
    output.hands[..., :2] += (give[..., None] * error[:, None])[:, :, None]


def _keep_in_picture(output: Motion, target: Proportions, close: np.ndarray) -> None:
    """Hands that meet are brought in as one."""
    hands, margin = output.hands[..., :2], MARGIN * target.picture[0]
    past_end = excess(hands.max(2) - target.picture + margin, margin)
    # A hand that drops out of the signing space may leave by the bottom.
    drop = hands[..., 1].mean(2) - shoulder_centre(output.points)[:, 1:2]
    signing = smoothstep(drop / length(shoulder_line(target.rest_points)), 1.55, 1.1)
    past_end[..., 1] = smoothed(past_end[..., 1] * signing, 0.1, output.rate)
    inward = excess(margin - hands.min(2), margin) - past_end
    shared = inward.max(1, keepdims=True).clip(0) + inward.min(1, keepdims=True).clip(None, 0)
    hands += (inward + close[:, None, None] * (shared - inward))[:, :, None]
