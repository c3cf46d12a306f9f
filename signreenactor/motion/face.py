"""What all faces share: a neutral template, and the expressions that a target can make."""

from functools import cache
from pathlib import Path

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import Similarity, procrustes
from signreenactor.motion.curves import length

TEMPLATE_FILE = Path(__file__).parents[1] / "assets" / "face_template.npy"

_PAIRED = ["browDown", "browOuterUp", "cheekSquint", "eyeBlink", "eyeWide", "jaw", "mouth"]
_PAIRED += ["mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch"]
_PAIRED += ["mouthUpperUp", "noseSneer"]
# A target's blendshapes, in the order in which it stores them. The names are ARKit's, but for
# jawDrop, which lowers the jaw behind closed lips, and cheekSuck.
EXPRESSIONS = [name + side for name in _PAIRED for side in ("Left", "Right")]
EXPRESSIONS += ["browInnerUp", "jawOpen", "mouthFunnel", "mouthPucker", "mouthRollLower"]
EXPRESSIONS += ["mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "jawDrop"]
FIRST_EXPRESSIONS = len(EXPRESSIONS)  # target formats 1 and 2 have only these
EXPRESSIONS += ["eyeSquintLeft", "eyeSquintRight", "cheekPuff", "cheekSuck", "tongueOut"]


def named(*stems: str) -> np.ndarray:
    """(E,) bool: the blendshapes with these names, or with these names and a side."""
    return np.isin(EXPRESSIONS, [stem + side for stem in stems for side in ("", "Left", "Right")])


def blendshape_weights(**weights: float) -> np.ndarray:
    """(E,) from names as `named` takes them."""
    return sum((w * named(stem) for stem, w in weights.items()), np.zeros(len(EXPRESSIONS)))


@cache
def face_template() -> np.ndarray:
    """(478, 3): a neutral, symmetric, frontal face about the origin, one unit from brow to chin.

    The unit runs from `landmarks.FOREHEAD` to `landmarks.CHIN`. The face is the mean of
    computer-generated ones, and is nobody's.
    """
    template = np.load(TEMPLATE_FILE)
    template.flags.writeable = False
    return template


def head_pose(faces: np.ndarray) -> Similarity:
    """From the template's axes to those of (..., 478, 3) faces, by their rigid points."""
    return procrustes(face_template()[lm.RIGID_FACE], faces[..., lm.RIGID_FACE, :])


def to_template(faces: np.ndarray) -> Similarity:
    """The other way: from the picture to the template's anatomical axes."""
    return procrustes(faces[..., lm.RIGID_FACE, :], face_template()[lm.RIGID_FACE])


def face_height(faces: np.ndarray) -> np.ndarray:
    return length(faces[..., lm.FOREHEAD, :] - faces[..., lm.CHIN, :]).clip(1e-3)


def opposite_points(face: np.ndarray) -> np.ndarray:
    """For each point of a symmetric face, the index of its twin on the other side."""
    return np.linalg.norm(face[:, None] - face * [-1, 1, 1], axis=-1).argmin(1)


def iris_width(iris: np.ndarray) -> np.ndarray:
    """From one eye's five `landmarks.IRISES` points."""
    return length(iris[1] - iris[3])
