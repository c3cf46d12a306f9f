"""One generic hand that is nobody's: fixed bones, joint limits and forward kinematics.

Joint angles are (..., 5, 7) radians: thumb to little finger, by `Joint`. At zero the hand is
flat, with its wrist at the origin, fingers up and palm to the camera, in Motion's axes. Lengths
are in palm lengths (wrist to middle knuckle), between MediaPipe's landmarks.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.proportions import hand_size


class Joint(IntEnum):
    """A finger's hinges, from the wrist out. Bends are positive toward the finger's pad."""

    ARCH = 0  # at the wrist: cups the palm
    BASE = 1  # bends the knuckle; sweeps the thumb across the palm
    SPREAD = 2  # toward the little finger's side; lays the thumb back into the palm's plane
    TWIST = 3  # about the first bone
    SWAY = 4  # sideways at the middle joint
    MIDDLE = 5
    TIP = 6


# fmt: off
# Of a right hand: where each finger starts, which way it points, and which way its pad faces.
ROOTS = np.array([[0.31, -0.22, -0.12], [0.24, -0.98, 0.00], [0.00, -1.00, 0.00],
                  [-0.21, -0.95, -0.02], [-0.40, -0.85, -0.06]])
_POINTING = np.array([[0.55, -0.78, -0.30], [0.06, -1, 0], [0, -1, 0],
                      [-0.06, -1, 0], [-0.15, -1, 0]])
_PADS = np.array([[-0.80, -0.35, -0.50], [0, 0, -1], [0, 0, -1], [0.05, 0, -1], [0.15, 0, -1]])
BONE_LENGTHS = np.array([[0.42, 0.35, 0.28], [0.45, 0.27, 0.23], [0.49, 0.29, 0.24],
                         [0.45, 0.27, 0.23], [0.35, 0.21, 0.19]])

#                    arch base spread twist sway middle tip
LOWEST = np.radians([[-20, -40, -50,  -35,  -20,  -25,  -35],
                     [ -4, -25, -28,  -15,   -5,  -10,  -12],
                     [ -1, -25, -22,  -15,   -5,  -10,  -12],
                     [ -4, -25, -20,  -15,   -5,  -10,  -12],
                     [ -6, -30, -20,  -20,   -5,  -10,  -12]])
HIGHEST = np.radians([[25,  60,  40,   45,   20,   70,   85],
                      [ 5,  95,  22,   15,    5,  115,   85],
                      [ 1,  98,  22,   15,    5,  115,   85],
                      [ 8, 100,  25,   15,    5,  115,   85],
                      [15, 100,  40,   20,    5,  115,   85]])
RELAXED = np.radians([[ 0,  12,   0,    0,    0,   12,   12],
                      [ 0,  18,   0,    0,    0,   22,   10],
                      [ 0,  22,   0,    0,    0,   28,   13],
                      [ 1,  24,   0,    0,    0,   32,   15],
                      [ 2,  24,   0,    0,    0,   34,   16]])
# fmt: on

FIRST_MOVED = (0, 1, 1, 1, 2, 2, 3)  # by each joint, of the finger's four points
PALM_POINTS = [0, 1, 5, 9, 13, 17]  # the landmarks that only ARCH moves
# Multiplies a right hand into a left one or a right one, by side.
MIRRORS = np.array([[-1.0, 1.0, 1.0], [1.0, 1.0, 1.0]])

_PALM_BY_FOREARM = 0.28 * 0.7  # both in shoulder widths
# Each ball of flesh: between which two landmarks, how far along, and its radius.
_BALLS = [(0, 0, 0.0, 0.22), *((tip, tip, 0.0, 0.06) for tip in lm.FINGERTIPS)]
_BALLS += [(0, base, along, 0.17) for base in (2, 5, 9, 17) for along in (0.4, 0.7, 1)]
_BALLS += [(tip - 2, tip - 1, along, 0.1) for tip in lm.FINGERTIPS for along in (0, 1)]
_BALLS += [(base, base + 1, 0.4, 0.12) for base in lm.KNUCKLES]
_POINTS = np.eye(21, dtype=np.float32)
_FLESH = np.array([_POINTS[a] * (1 - t) + _POINTS[b] * t for a, b, t, _ in _BALLS])
FLESH_RADII = np.array([radius for *_, radius in _BALLS], np.float32)


def _rest_frames() -> np.ndarray:
    along = _POINTING / np.linalg.norm(_POINTING, axis=-1, keepdims=True)
    hinge = np.cross(along, _PADS)
    hinge /= np.linalg.norm(hinge, axis=-1, keepdims=True)
    return np.stack([hinge, along, np.cross(hinge, along)], axis=1)


REST_FRAMES = _rest_frames()  # (finger, axis, xyz); the axes are its hinge, its length and its pad
REST = np.concatenate([ROOTS[:, None], REST_FRAMES], 1)


def hand_points(angles: np.ndarray, side: int = 1) -> np.ndarray:
    """The (..., 21, 3) landmarks of a left (0) or right (1) hand."""
    by_joint = np.moveaxis(angles, -1, 0)[..., None]
    rest, bones = np.moveaxis(REST, 0, -1)[..., None], BONE_LENGTHS.T[..., None]
    chain, _ = finger_chain(np.diag(MIRRORS[side]), rest, bones, np.cos(by_joint), np.sin(by_joint))
    fingers = np.stack(chain, -2).reshape(*angles.shape[:-2], 20, 3)
    return np.concatenate([np.zeros_like(fingers[..., :1, :]), fingers], -2)


def posed_hands(angles: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(..., 2, 21, 3) from (..., 2, 5, 7) and (..., 2, 3, 3). The left is posed in the mirror."""
    return hand_points(angles) @ turns * MIRRORS[:, None]


def leading_odds(hands: np.ndarray) -> np.ndarray:
    """(..., 21): the log odds that a point is the one that touches. Outstretched ones lead."""
    reach = np.linalg.norm(hands - hands[..., :1, :], axis=-1)
    return 5 * np.log(reach / reach.max(-1, keepdims=True).clip(1e-6) + 0.2)


def leading_point(hands: np.ndarray) -> np.ndarray:
    """(..., 2): the place that says where a hand is."""
    odds = np.exp(leading_odds(hands))[..., None]
    return (odds * hands[..., :2]).sum(-2) / odds.sum(-2)


def palm_length(hands: np.ndarray) -> np.ndarray:
    """Of (..., 21, 3) hands, judged by all their bones, so that no handshape changes it."""
    return hand_size(hands) / _HAND_SIZE


def in_line(hands: np.ndarray, elbows: np.ndarray, shoulder_width: float) -> np.ndarray:
    """From -1 to 1: how far (..., 21, 3) hands go on from their forearms in the picture.

    No wrist bends back on itself, so this tells whose arm each of two crossed hands is on.
    """
    wrists = hands[..., lm.WRIST, :2]
    along = (hands[..., 9, :2] - wrists) * (wrists - elbows[..., :2]) / shoulder_width**2
    return (along.sum(-1) / _PALM_BY_FOREARM).clip(-1, 1)


def flesh(hands: np.ndarray) -> np.ndarray:
    """(..., F, 2 or 3): the centres of balls of `FLESH_RADII` that fill (..., 21, 2 or 3) hands."""
    return _FLESH @ hands


def finger_chain(basis: Any, rest: Any, bones: Any, cos: Any, sin: Any) -> tuple[Any, Any]:
    """A finger's four points and the axes of its seven joints, in the hand's three `basis` vectors.

    `rest` is its part of `REST`. Only sums and products are taken, so this serves for
    arrays of vectors and, in a kernel, for one coordinate at a time.
    """

    def turned(u: Any, v: Any, joint: int) -> tuple[Any, Any]:
        return cos[joint] * u + sin[joint] * v, cos[joint] * v - sin[joint] * u

    def placed(row: int, along: Any, inward: Any) -> Any:
        return rest[row, 0] * basis[0] + rest[row, 1] * along + rest[row, 2] * inward

    y, z = turned(basis[1], basis[2], 0)
    root, base, y, z = placed(0, y, z), placed(1, y, z), placed(2, y, z), placed(3, y, z)
    y, spread = turned(y, z, 1)
    x, twist = turned(base, y, 2)
    sway, x = turned(spread, x, 3)
    hinge, y = turned(x, twist, 4)
    second, z = turned(y, sway, 5)
    middle = root + bones[0] * twist
    last = middle + bones[1] * second
    tip = last + bones[2] * turned(second, z, 6)[0]
    return (root, middle, last, tip), (basis[0], base, spread, twist, sway, hinge, hinge)


_HAND_SIZE = hand_size(hand_points(RELAXED))
