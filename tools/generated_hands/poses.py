"""Random signs, as poses of two arms within what shoulders, forearms and wrists can do."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, unit
from signreenactor.motion.curves import length
from signreenactor.motion.hand import MIRRORS, hand_points, palm_length
from signreenactor.motion.posture import shoulder_centre
from signreenactor.motion.proportions import Proportions
from signreenactor.repair.depth_order import depth_gaps

from .handshapes import handshape, loose_handshape

KINDS = ("apart", "at the face", "crossed", "joined")
TEMPLES = [21, 162, 234]  # on the face's right side
FACE_PLACES = [lm.CHIN, lm.NOSE_TIP, lm.LOWER_LIP, 9, 205, 151, *TEMPLES]
# Lengths are in shoulder widths, from between the shoulders.
SHOULDER = np.array([-0.5, 0, 0])
CHEST, FACE = -0.42, -0.55  # the depths that a hand stays in front of
IN_HAIR = -0.08
LOW, HIGH = np.array([[-1.0, -0.6, -1.1], [0.15, 0.85, -0.5]])  # of the right wrist
HANGING = np.array([-0.62, 1.42, -0.2])
THICKNESS = 0.2  # palm lengths


class Arm(NamedTuple):
    """A right arm, or a mirrored left one."""

    angles: np.ndarray  # (5, 7) of the fingers
    wrist: np.ndarray  # (3,)
    bend: np.ndarray  # (3,) radians: the forearm's twist, and the wrist's flexion and deviation
    lift: float  # how far the elbow points outward, against downward


class Sign(NamedTuple):
    arms: tuple[Arm, Arm]
    raised: tuple[bool, bool]
    touch: tuple[int, int] | None  # two of a frame's landmarks that lie together


class Body:
    """Poses a target's landmarks."""

    def __init__(self, target: Proportions, hand_size: float = 1) -> None:
        self.rest, self.unit = target.rest_points, target.shoulder_width
        self.origin = shoulder_centre(self.rest)
        joints = self.rest[[lm.SHOULDERS[0], lm.ELBOWS[0], lm.WRISTS[0]]]
        self.upper, self.fore = length(np.diff(joints, axis=0)) / self.unit
        self.palm = hand_size * palm_length(self.rest[lm.LEFT_HAND]) / self.unit

    def reach(self, arm: Arm) -> tuple[np.ndarray, np.ndarray]:
        """The elbow, and the hand's (21, 3) points."""
        span = arm.wrist - SHOULDER
        distance = np.clip(length(span), 0.2, 0.99 * (self.upper + self.fore))
        along = (self.upper**2 - self.fore**2 + distance**2) / (2 * distance)
        forward, outward, _ = axes(span, np.array([-arm.lift, 1, 0.1]))
        elbow = SHOULDER + along * forward + np.sqrt(max(self.upper**2 - along**2, 0)) * outward
        toward_wrist, thumb_side, _ = axes(elbow - arm.wrist, SHOULDER - elbow)
        unbent = np.stack([thumb_side, toward_wrist, np.cross(thumb_side, toward_wrist)])
        turn = Rotation.from_euler("YXZ", arm.bend).as_matrix().T @ unbent
        return elbow, arm.wrist + self.palm * hand_points(arm.angles) @ turn

    def hands(self, arms: tuple[Arm, Arm]) -> np.ndarray:
        return np.stack([self.reach(arm)[1] for arm in arms]) * MIRRORS[:, None]

    def points(self, arms: tuple[Arm, Arm]) -> np.ndarray:
        """(529, 3) in the target's picture."""
        points = self.rest.copy()
        for side, arm in enumerate(arms):
            elbow, hand = (self.origin + self.unit * p * MIRRORS[side] for p in self.reach(arm))
            points[lm.ELBOWS[side]], points[lm.HANDS[side]] = elbow, hand
            points[lm.WRISTS[side]] = hand[lm.WRIST]
        return points

    def moved(self, arm: Arm, point: int, place: np.ndarray) -> Arm:
        """With this point of its hand at this (x, y), and clear of the body."""
        for _ in range(5):
            hand = self.reach(arm)[1]
            front = FACE if hand[:, 1].min() < -0.2 and hand[:, 0].max() > -0.3 else CHEST
            step = [*(place - hand[point, :2]), min(front - hand[:, 2].max(), 0)]
            arm = arm._replace(wrist=arm.wrist + 0.85 * np.array(step))
        return arm


def sign(body: Body, kind: str, random: np.random.Generator, loose: float = 0) -> Sign:
    """`loose` is the share of hands that are between handshapes."""
    left, right = (_arm(body, random, loose) for _ in range(2))
    if random.random() < (0.8 if kind == "crossed" else 0.4):
        left = right._replace(bend=right.bend + random.normal(0, 0.15, 3))
    if kind == "apart":
        left, right = (body.moved(a, 9, np.minimum(a.wrist[:2], [-0.4, 1])) for a in (left, right))
        return Sign((left, right), (True, True), None)
    if kind == "at the face":
        return _at_face(body, left._replace(wrist=HANGING, bend=np.zeros(3)), right, random)
    points = random.choice([0, 5, 6, 8, 9, 10, 12, 13], 2) * (kind == "joined")
    place = random.normal([0, 0.35], [0.08, 0.2])
    left = body.moved(left, points[0], place * [-1, 1])
    right = body.moved(right, points[1], place + unit(random.normal(size=2)) * 0.2 * body.palm)
    touch = lm.LEFT_HAND.start + points[0], lm.RIGHT_HAND.start + points[1]
    return Sign(_parted(body, (left, right), random), (True, True), touch)


def _at_face(body: Body, left: Arm, right: Arm, random: np.random.Generator) -> Sign:
    """A fingertip is on the face, or beside it and partly hidden by the head or the hair."""
    place = random.choice(FACE_PLACES)
    right = right._replace(wrist=np.array([-0.3, -0.1, -0.5]), bend=right.bend * [1, 0.7, 1])
    reach = length(body.reach(right)[1][lm.FINGERTIPS] - right.wrist)
    tip = lm.FINGERTIPS[(reach + random.normal([0.1, 0.03, 0, 0, 0], 0.03)).argmax()]
    right = body.moved(right, tip, (body.rest[place] - body.origin)[:2] / body.unit)
    if place in TEMPLES and random.random() < 0.6:
        for _ in range(3):
            hand = body.reach(right)[1]
            step = [*(body.rest[place] - body.origin)[:2] / body.unit, IN_HAIR] - hand[tip]
            step[0] += min(-0.27 - (hand[lm.KNUCKLES, 0] + step[0]).max(), 0)
            right = right._replace(wrist=right.wrist + step)
    return Sign((left, right), (False, True), (lm.RIGHT_HAND.start + tip, place))


def _arm(body: Body, random: np.random.Generator, loose: float) -> Arm:
    angles = (loose_handshape if random.random() < loose else handshape)(random)
    bend = random.uniform(-100, 100), random.normal(-5, 27), random.normal(-3, 13)
    wrist = random.uniform(LOW, HIGH) - SHOULDER
    wrist *= min(1, 0.9 * (body.upper + body.fore) / length(wrist))
    return Arm(angles, SHOULDER + wrist, np.radians(bend), random.uniform(0.1, 1.1))


def _parted(body: Body, arms: tuple[Arm, Arm], random: np.random.Generator) -> tuple[Arm, Arm]:
    """One hand is brought forward until it only touches the other."""
    front, parted = random.integers(2), list(arms)
    for _ in range(2):
        least, most = depth_gaps(body.hands((parted[0], parted[1]))[None], np.array([body.palm]))
        step = max(THICKNESS + (most[0] if front else -least[0]), 0) * body.palm
        parted[front] = parted[front]._replace(wrist=parted[front].wrist - [0, 0, step])
    return parted[0], parted[1]
