"""Synthetic signers of any build, posed by hand, as a tracker would see them."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.fitting import fit
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, Reading, per_action
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.face import face_template
from signreenactor.motion.hand import RELAXED, Joint, hand_points
from signreenactor.pipeline.animation import animate
from signreenactor.repair import repair

POINTING = np.zeros((5, 7))
POINTING[2:, [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = np.radians([80, 100, 45])
POINTING[0, [Joint.BASE, Joint.MIDDLE]] = np.radians([40, 40])
INDEX_TIP = 8


@dataclass
class Build:
    """In pixels, but for the face's width and chin, which are factors."""

    shoulders: float = 180
    face: float = 95
    face_width: float = 1
    chin: float = 1
    neck: float = 105
    palm: float = 50
    centre: tuple[float, float] = (320, 230)


def standing(build=None, frames=12):
    """Both hands hang at rest."""
    build = build or Build()
    points = np.zeros((frames, lm.POINT_COUNT, 3), np.float32)
    face = face_template() * [build.face_width, 1, 1]
    below_lips = np.maximum(face[:, 1] - face[17, 1], 0)
    face[:, 1] += below_lips * (build.chin - 1)
    points[:, lm.FACE] = face * build.face - [0, build.neck, 0]
    points[:, lm.NOSE] = points[:, lm.NOSE_TIP]
    joints = [
        (lm.SHOULDERS, 0.5, 0),
        (lm.ELBOWS, 0.62, 0.75),
        (lm.WRISTS, 0.6, 1.45),
        (lm.HIPS, 0.3, 1.4),
    ]
    for pair, x, y in joints:
        points[:, pair] = np.array([[x, y, 0], [-x, y, 0]]) * build.shoulders
    for side, hand in enumerate(lm.HANDS):
        hanging = hand_points(RELAXED, side) * [1, -1, -1] * build.palm
        points[:, hand] = hanging + points[:, lm.WRISTS[side], None]
    points[..., :2] += build.centre
    evidence = np.full((frames, 4), Evidence.TRACKED, np.uint8)
    readings = np.zeros((frames, len(Reading), len(ACTIONS)), np.float32)
    return Motion(points, evidence, np.arange(frames) / 25, (640, 480), readings=readings)


def act(motion, frames, seen_as=1, **actions):
    """Add face actions, of which the reader is sure of the share `seen_as`."""
    motion.readings[frames, Reading.RELATIVE] += per_action(0, **actions)
    motion.readings[frames, Reading.ABSOLUTE] += seen_as * per_action(0, **actions)


def performed(motion):
    return fit(repair(motion))


def retargeted(motion, target, method="contact", mirror=False):
    return animate(deepcopy(motion), target, 0, method, mirror).motion


def signing(frames=12):
    """A clip with no pause in it."""
    motion = standing(frames=frames)
    point_at(motion, Build(), 1, (250, 260))
    return motion


def point_at(motion, build, side, place, degrees=0, depth=-90):
    """Lay an index fingertip on an (x, y) place, with the hand leaning by so many degrees."""
    lean = Rotation.from_euler("z", degrees, degrees=True)
    hand = lean.apply(hand_points(POINTING, side)) * build.palm
    motion.hands[:, side] = hand - hand[INDEX_TIP] + [*place[:2], depth]
    motion.points[:, lm.WRISTS[side]] = motion.hands[:, side, lm.WRIST]


def face_height(motion):
    return np.linalg.norm(motion.face[0, lm.FOREHEAD] - motion.face[0, lm.CHIN])
