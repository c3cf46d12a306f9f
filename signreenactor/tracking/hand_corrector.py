"""A small network that corrects the hand network, knowing which hand it is and where its arm is.

The hand network sees only a crop, so it can take the back of one hand for the back of the other.
This one reads its embedding. It learnt from our own drawings: see tools/train_hand_corrector.py.
"""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.hand import MIRRORS

WEIGHTS_FILE = Path(__file__).parents[1] / "assets" / "hand_corrector.safetensors"
STEP, ERROR = 0.05, 0.04  # of a crop's side: the units of the outputs
# Real hands are not our drawings, so a slight correction in the picture's plane is only bias. These
# ranges lead from taking none of one to taking all: of its mean size, in a crop's sides, and of the
# chance that the hand network had the side right.
LARGE, SIDE_CHANCES = (0.035, 0.09), (0.8, 0.45)


def as_right_hand(points: np.ndarray, side: np.ndarray | int) -> np.ndarray:
    """(..., 21, 3) with a left hand mirrored, and depth from its middle."""
    return (points - points.mean(-2, keepdims=True) * [0, 0, 1]) * MIRRORS[side][..., None, :]


def context(
    side: np.ndarray | int,
    points: np.ndarray,
    arm: np.ndarray,
    shoulder_width: np.ndarray | float,
    angle: np.ndarray | float,
    presence: np.ndarray | float,
    rightness: np.ndarray | float,
) -> np.ndarray:
    """(..., 72) inputs beside the embedding, the four of the arm first.

    The points, the (..., 2, 2) shoulder and elbow, and the width are as `Crop.to_unit` gives.
    """
    sign = MIRRORS[side][..., 0]
    chances = np.clip([presence, rightness], 1e-3, 1 - 1e-3)
    present, right = np.log(chances / (1 - chances)) / 3
    rest = present, sign * right, np.cos(angle), sign * np.sin(angle), 3 * np.log(shoulder_width)
    arm = 2 * arm * MIRRORS[side][..., None, :2] / np.expand_dims(shoulder_width, (-1, -2))
    parts = arm.reshape(*sign.shape, 4), 8 * as_right_hand(points, side).reshape(*sign.shape, 63)
    return np.concatenate([*parts, np.stack(rest, -1)], -1, dtype=np.float32)


def correction(
    side: int, embedding: np.ndarray, inputs: np.ndarray, side_chance: float
) -> tuple[np.ndarray, float]:
    """What to add to a reading's (21, 3) points, and how far off they will still be."""
    weights = _weights()

    def layer(name: str, values: np.ndarray) -> np.ndarray:
        return weights[f"{name}.weight"] @ values + weights[f"{name}.bias"]

    hidden = (layer(f"sides.{side}", layer("basis", embedding)) + layer("context", inputs)).clip(0)
    hidden += layer("second", layer("first", hidden).clip(0))
    outputs = layer("last", hidden.clip(0))
    change = STEP * outputs[:-1].reshape(21, 3) * MIRRORS[side]
    large = smoothstep(length(change[:, :2]).mean(), *LARGE)
    change[:, :2] *= np.maximum(large, smoothstep(np.array(side_chance), *SIDE_CHANCES))
    return change, ERROR * float(np.exp(outputs[-1]))


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS_FILE).items()}
