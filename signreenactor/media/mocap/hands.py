"""A marker set's or a skeleton's hands as the generic hand's 21 landmarks."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from signreenactor.media.mocap.alignment import PALM, STATIONS, Aligned, from_the_wrist, is_spread
from signreenactor.motion import hand
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, procrustes, unit
from signreenactor.motion.curves import chunks, length
from signreenactor.motion.hand import Joint
from signreenactor.motion.marker_sets import FINGERS, RIGHT

# From the built-in body's hanging right hand, thumb forward, to the generic hand's axes.
TO_HAND, WRIST_SITE = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]), np.array([175, 0, -85])
PALM_SPREAD = 0.15  # palm lengths by which markers must be off one line to tell the palm's facing
FORWARD = (0, 0.3, 0)  # an untwisted thumb points into the elbow's bend or, with none, this way
TIP = re.compile("tip|end", re.IGNORECASE)
KNUCKLE_SWAY = 0.1  # palm lengths by which skin moves a knuckle's marker against the wrist's
STRAIGHT = 90  # the percentile of a distance at which a finger counts as straight
FIT_SIGMA, EASE = 0.04, 0.5  # palm lengths from a marker; the cost of a radian from relaxed


class Hand(NamedTuple):
    points: np.ndarray  # (frames, 21, 3) in the clip's axes
    has_fingers: bool  # or else they are relaxed
    has_facing: bool  # or else the palm faces inward


def hand_of(
    clip: Aligned, labels: Sequence[str], side: int, elbow: np.ndarray, shoulder: np.ndarray
) -> Hand | None:
    """None if it has no marker beyond the wrist. A left hand is solved as a right one."""
    mirror = np.array([1.0 if side == RIGHT else -1.0, 1, 1])
    wrist, back = clip.of("wrist", side=side), clip.of("hand", side=side)
    chains = [clip.of(name, side=side) for name in FINGERS]
    beyond = np.concatenate([back, *chains])
    if not len(wrist) or not len(beyond):
        return None
    origin = clip.points[:, wrist].mean(1, keepdims=True)

    def offsets(markers: np.ndarray) -> np.ndarray:
        return (clip.points[:, markers] - origin) * mirror / PALM

    fingers = {}
    for finger, chain in enumerate(chains):
        if len(chain):
            chain = from_the_wrist(chain, offsets(chain))
            fingers[finger] = _joints(finger, offsets(chain), [labels[m] for m in chain])
    knuckles = [f for f, joints in fingers.items() if f and 0 in joints]
    if len(knuckles) > 1:
        shape = np.vstack([np.zeros(3), hand.ROOTS[knuckles]])
        seen = np.stack([0 * origin[:, 0], *(fingers[f][0] for f in knuckles)], 1)
    else:
        rigid = np.r_[wrist, back]
        shape, seen = (clip.template[rigid] * mirror - WRIST_SITE) @ TO_HAND / PALM, offsets(rigid)
    has_palm = is_spread(shape, PALM_SPREAD)
    if has_palm:
        turn = procrustes(shape, seen).rotation
    else:
        along = offsets(
            beyond if len(beyond) == len(chains[0]) else np.setdiff1d(beyond, chains[0])
        )
        if len(wrist) > 1 and np.ptp(clip.template[wrist, 1]):
            thumbward = np.sign(clip.template[wrist, 1]) @ offsets(wrist)
        elif 0 < len(chains[0]) < len(beyond):
            thumbward = offsets(chains[0]).mean(1)
        else:
            thumbward = unit(shoulder - elbow) * mirror + FORWARD
        turn = axes(-along.mean(1), thumbward)[:, [1, 0, 2]] * [[1], [1], [-1]]
    has_facing = has_palm or len(wrist) > 1 or 0 < len(chains[0]) < len(beyond)
    moving = {f: joints for f, joints in fingers.items() if max(joints, default=0) > 0}
    has_fingers = has_facing and len(moving.keys() - {0}) > 1
    local = _posed(moving if has_fingers else {}, turn)
    return Hand(local @ turn * PALM * mirror + origin, has_fingers, has_facing)


def _joints(finger: int, points: np.ndarray, labels: list[str]) -> dict[int, np.ndarray]:
    """Of the finger's four joints, from its knuckle, the (frames, 3) places of those it has."""
    bones = np.percentile(length(np.diff(points, axis=1, prepend=0)), STRAIGHT, 0)
    if len(bones) > 3:  # a rig's, which may begin at the carpal end and go on beyond the tip
        first = int(finger > 0 and bones[0] < bones[1])
        return dict(enumerate(points[:, first : first + 4].swapaxes(0, 1)))
    # A finger that is never straight is short too, so its labels and its movement count first.
    choices = list(combinations(range(4), len(bones)))
    if TIP.search(labels[-1]):
        choices = [joints for joints in choices if joints[-1] == 3]
    if length(points[:, 0]).std() > KNUCKLE_SWAY:
        choices = [joints for joints in choices if joints[0]]
    apart = np.diff(STATIONS[finger, 1:][choices] / PALM, axis=1, prepend=0)
    return dict(
        zip(choices[np.square(apart - bones).sum(1).argmin()], points.swapaxes(0, 1), strict=True)
    )


def _posed(fingers: dict[int, dict[int, np.ndarray]], turn: np.ndarray) -> np.ndarray:
    """(frames, 21, 3) in the hand's own axes. A finger with no marker bends as the nearest does."""
    angles, whole = np.tile(hand.RELAXED, (len(turn), 1, 1)), {}
    for finger, joints in fingers.items():
        local = np.stack(list(joints.values()), 1) @ turn.swapaxes(1, 2)
        angles[:, finger] = _bends(finger, list(joints), local)
        if len(joints) == 4:
            whole[finger] = unit(np.diff(local, axis=1)) * hand.BONE_LENGTHS[finger, :, None]
    bends = [Joint.BASE, Joint.MIDDLE, Joint.TIP]
    for finger in set(range(1, 5)) - fingers.keys() if fingers else ():
        nearest = min(fingers.keys() - {0}, key=lambda other: abs(other - finger))
        angles[:, finger, bends] = angles[:, nearest, bends]
    points = hand.hand_points(angles)
    for finger, bones in whole.items():
        knuckle, *rest = lm.FINGERS[finger]
        points[:, rest] = hand.ROOTS[finger] + bones.cumsum(1)
        points[:, knuckle] = hand.ROOTS[finger]
    return points


def _bends(finger: int, joints: list[int], local: np.ndarray) -> np.ndarray:
    """(frames, 7): the blend of a finger's poses that puts these joints nearest their markers."""
    angles, places = _poses(finger)
    places = places[:, joints]
    if joints[0] == 0:
        local = local - local[:, :1] + hand.ROOTS[finger]
    ease = EASE * length(angles - hand.RELAXED[finger])
    blends = []
    for frames in chunks(len(local)):
        misses = cdist(
            local[frames].reshape(-1, 3 * len(joints)),
            places.reshape(len(places), -1),
            "sqeuclidean",
        )
        blends.append(softmax(-misses / (2 * FIT_SIGMA**2) - ease, 1) @ angles)
    return np.concatenate(blends)


@cache
def _poses(finger: int) -> tuple[np.ndarray, np.ndarray]:
    """A grid of (n, 7) angles, the tip bending with the middle joint, and its (n, 4, 3) joints."""
    free = {Joint.BASE: 14, Joint.SPREAD: 9, Joint.MIDDLE: 14}
    steps = (
        np.linspace(hand.LOWEST[finger, j], hand.HIGHEST[finger, j], n) for j, n in free.items()
    )
    grid = np.array(list(product(*steps)))
    angles = np.tile(hand.RELAXED, (len(grid), 1, 1))
    angles[:, finger, list(free)] = grid
    angles[:, finger, Joint.TIP] = 0.6 * angles[:, finger, Joint.MIDDLE]
    return angles[:, finger], hand.hand_points(angles)[:, lm.FINGERS[finger]]
