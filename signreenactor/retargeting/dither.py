"""Vary the target's resting face and posture from clip to clip, by too little to see.

The source's habits and the tracker's errors leave traces of a fraction of a pixel. On a target
who was always exactly the same, those alone would tell one source from another.
"""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.clip import Motion
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.motion.seeding import seeded_by

# The most of each expression, the same on both sides. None of them parts the lips.
RESTING = {"browOuterUp": 0.16, "mouthShrugLower": 0.15, "jawDrop": 0.14}
RESTING |= {"mouthSmile": 0.05, "mouthPucker": 0.08, "mouthRollLower": 0.15, "mouthRollUpper": 0.12}


class Dither(NamedTuple):
    amounts: np.ndarray  # (E,) of each expression
    eye_opening: float  # a factor
    stretch: np.ndarray  # (3,) of the face along each axis
    gaze: np.ndarray  # (2,) face heights
    head_turn: np.ndarray  # (3,) radians
    neck: np.ndarray  # (2,) shoulder widths


def dither(source: Motion) -> Dither:
    random = seeded_by(source.points[0])
    amounts = np.zeros(len(EXPRESSIONS))
    for stem, most in RESTING.items():
        amounts[[name.startswith(stem) for name in EXPRESSIONS]] = random.uniform(0, most)
    sizes = [0.015, 0.015, 0], [0.004, 0.003], np.radians([2.5, 2.5, 1]), [0, 0.025]
    stretch, gaze, turn, neck = (size * random.uniform(-1, 1, len(size)) for size in sizes)
    return Dither(amounts, random.uniform(0.94, 1.06), 1 + stretch, gaze, turn, neck)
