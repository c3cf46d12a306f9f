"""Vary the target's resting face and posture from clip to clip, by too little to see.

The source's habits and the tracker's errors leave traces of a fraction of a pixel. On a target
who was always exactly the same, those alone would tell one source from another.
"""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.face import blendshape_weights

# The most of each blendshape, the same on both sides. None of them parts the lips.
RESTING = {"browOuterUp": 0.1, "mouthShrugLower": 0.12, "jawDrop": 0.14, "eyeBlink": 0.08}
RESTING |= {"mouthSmile": 0.04, "mouthPucker": 0.04, "mouthRollLower": 0.1, "mouthRollUpper": 0.1}


class Dither(NamedTuple):
    weights: np.ndarray  # (E,)
    stretch: np.ndarray  # (3,) of the face along each axis
    gaze: np.ndarray  # (2,) as the actions have it
    head_turn: np.ndarray  # (3,) radians
    neck: np.ndarray  # (2,) shoulder widths


def dither(seed: int) -> Dither:
    random = np.random.default_rng([1, seed])
    weights = blendshape_weights(
        **{name: random.uniform(0, most) for name, most in RESTING.items()}
    )
    sizes = [0.015, 0.015, 0], [0.08, 0.1], np.radians([2.5, 2.5, 1]), [0, 0.025]
    stretch, gaze, turn, neck = (size * random.uniform(-1, 1, len(size)) for size in sizes)
    return Dither(weights, 1 + stretch, gaze, turn, neck)
