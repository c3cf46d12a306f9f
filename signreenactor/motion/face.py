"""What all faces share: a neutral template, and the expressions that a target can make."""

from functools import cache
from pathlib import Path

import numpy as np

from signreenactor.motion.curves import length

TEMPLATE_FILE = Path(__file__).parents[1] / "assets" / "face_template.npy"

_PAIRED = ["browDown", "browOuterUp", "cheekSquint", "eyeBlink", "eyeWide", "jaw", "mouth"]
_PAIRED += ["mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch"]
_PAIRED += ["mouthUpperUp", "noseSneer"]
# In the order in which a target stores them. The names are ARKit's, but for jawDrop, which lowers
# the jaw behind closed lips.
EXPRESSIONS = [name + side for name in _PAIRED for side in ("Left", "Right")]
EXPRESSIONS += ["browInnerUp", "jawOpen", "mouthFunnel", "mouthPucker", "mouthRollLower"]
EXPRESSIONS += ["mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "jawDrop"]


@cache
def face_template() -> np.ndarray:
    """(478, 3): a neutral, symmetric, frontal face about the origin, one unit from brow to chin.

    The unit runs from `landmarks.FOREHEAD` to `landmarks.CHIN`. The face is the mean of
    computer-generated ones, and is nobody's.
    """
    template = np.load(TEMPLATE_FILE)
    template.flags.writeable = False
    return template


def opposite_points(face: np.ndarray) -> np.ndarray:
    """For each point of a symmetric face, the index of its twin on the other side."""
    return np.linalg.norm(face[:, None] - face * [-1, 1, 1], axis=-1).argmin(1)


def iris_width(iris: np.ndarray) -> np.ndarray:
    """From one eye's five `landmarks.IRISES` points."""
    return length(iris[1] - iris[3])
