"""The face actions that are read from a source: as few as will carry grammar and mouthing.

Each is 0 on anybody's resting face and 1 at full strength. Opposites share one signed action, so
that a person's own rest can be subtracted. Only brows and lids have sides: elsewhere a lopsided
face says who is signing, not what.
"""

from enum import IntEnum

import numpy as np

from signreenactor.motion.face import named

# The blendshape that each action drives when it is positive, and when it is negative.
_DRIVES = {
    "brow_left": ("browOuterUpLeft", "browDownLeft"),
    "brow_right": ("browOuterUpRight", "browDownRight"),
    "inner_brows_up": ("browInnerUp", ""),
    "blink_left": ("eyeBlinkLeft", "eyeWideLeft"),
    "blink_right": ("eyeBlinkRight", "eyeWideRight"),
    "squint": ("eyeSquint", ""),
    "gaze_x": ("", ""),
    "gaze_y": ("", ""),
    "sneer": ("noseSneer", ""),
    "jaw_open": ("jawOpen", ""),
    "jaw_drop": ("jawDrop", ""),
    "smile": ("mouthSmile", "mouthFrown"),
    "pucker": ("mouthPucker", "mouthStretch"),
    "funnel": ("mouthFunnel", ""),
    "press": ("mouthPress", ""),
    "roll_lower": ("mouthRollLower", ""),
    "roll_upper": ("mouthRollUpper", ""),
    "chin_up": ("mouthShrugLower", ""),
    "upper_lip_up": ("mouthUpperUp", ""),
    "lower_lip_down": ("mouthLowerDown", ""),
    "mouth_left": ("mouthLeft", "mouthRight"),
    "cheek_puff": ("cheekPuff", "cheekSuck"),
    "tongue": ("tongueOut", ""),
}
ACTIONS = list(_DRIVES)
POSITIVE, NEGATIVE = np.array(
    [[named(stem) for stem in stems] for stems in _DRIVES.values()], np.float32
).swapaxes(0, 1)
GAZE_TRAVEL = np.array([0.04, 0.022])  # face heights that a pupil moves right and down, at 1


class Reading(IntEnum):
    """What the reader says of each action in one picture."""

    ABSOLUTE = 0  # its best guess, which understates whatever might be the person's build
    RELATIVE = 1  # follows every change in full, but from a rest that differs between people
    ERROR = 2  # how far off the relative value may be


def columns(*names: str) -> list[int]:
    return [ACTIONS.index(name) for name in names]


def per_action(default: float, **values: float) -> np.ndarray:
    """(A,): each value goes to the actions whose names begin with its own."""
    result = np.full(len(ACTIONS), float(default))
    for stem, value in values.items():
        result[[name.startswith(stem) for name in ACTIONS]] = value
    return result


GAZE = columns("gaze_x", "gaze_y")
BROWS, BLINKS = columns("brow_left", "brow_right"), columns("blink_left", "blink_right")
RARE = columns("tongue", "cheek_puff")  # drawn only when sure
LOWER_FACE = np.arange(len(ACTIONS)) > ACTIONS.index("sneer")
SIGNED = NEGATIVE.any(1) | ~POSITIVE.any(1)


def as_weights(actions: np.ndarray) -> np.ndarray:
    """(..., E) blendshape weights for (..., A) actions."""
    return np.maximum(actions, 0) @ POSITIVE + np.maximum(-actions, 0) @ NEGATIVE


def mirrored(actions: np.ndarray) -> np.ndarray:
    """(..., A) actions with left and right swapped."""
    result = actions.copy()
    result[..., BROWS + BLINKS] = actions[..., BROWS[::-1] + BLINKS[::-1]]
    result[..., columns("gaze_x", "mouth_left")] *= -1
    return result
