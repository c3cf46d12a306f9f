"""A target's build: all that retargeting needs to know about them."""

from typing import NamedTuple

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import EXPRESSIONS

UNCALIBRATED = np.array([[0], [1]], np.float32).repeat(len(EXPRESSIONS), 1)


class Proportions(NamedTuple):
    """A target standing at rest and facing the camera, in the pixels of their own picture."""

    rest_points: np.ndarray  # (529, 3) with a neutral face
    expressions: np.ndarray  # (E, 478, 3) how each of face.EXPRESSIONS moves the face's points
    neck: np.ndarray  # (3,) the point that the head turns about
    head_surface: np.ndarray  # (n, 3) a sparse cover of the head and hair; hands stay before it
    torso_surface: np.ndarray  # (n, 3) the same for the front of the torso
    picture: np.ndarray  # (2,) width and height
    calibration: np.ndarray = UNCALIBRATED  # (2, E) each blendshape's weight at rest, and its gain

    @property
    def size(self) -> tuple[int, int]:
        return int(self.picture[0]), int(self.picture[1])

    @property
    def shoulder_width(self) -> float:
        return float(np.linalg.norm(np.subtract(*self.rest_points[lm.SHOULDERS])))


def hand_size(hands: np.ndarray) -> np.ndarray:
    """The summed length of the bones of (..., 21, 3) hands, which no handshape changes."""
    bases, tips = np.array(lm.HAND_BONES).T
    return np.linalg.norm(hands[..., tips, :] - hands[..., bases, :], axis=-1).sum(-1)
