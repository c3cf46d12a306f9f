"""The reader's forward pass, in numpy so that reenacting needs no torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from signreenactor.face_reader.inputs import UPPER_ROWS, geometry, patches, standardised
from signreenactor.motion.actions import RARE, Reading

WEIGHTS_FILE = Path(__file__).parents[1] / "assets" / "face_reader.safetensors"
STRIDES = (2, 2, 1, 2)  # of each patch's 3 by 3 convolutions


def read_picture(picture: np.ndarray, face: np.ndarray, embedding: np.ndarray) -> np.ndarray:
    """(len(Reading), A), for a `FaceDetection` in this picture."""
    return read_pictures([picture], face[None], embedding[None])[0]


def read_pictures(
    pictures: Sequence[np.ndarray], faces: np.ndarray, embeddings: np.ndarray
) -> np.ndarray:
    """The same for several at once, which takes much less time for each."""
    return read_inputs(geometry(faces), patches(pictures, faces), embeddings)


def read_inputs(
    contours: np.ndarray, both_patches: np.ndarray, embeddings: np.ndarray
) -> np.ndarray:
    """Each has the frames on its first axis."""
    parts = zip(("upper", "lower"), np.split(both_patches, [UPPER_ROWS], 1), strict=True)
    upper, lower = (_branch(name, _convolved(name, patch)) for name, patch in parts)
    return _ensemble(_branch("geometry", contours), _branch("embedding", embeddings), upper + lower)


def read_landmarks(faces: np.ndarray) -> np.ndarray:
    """(frames, len(Reading), A) from (frames, 478, 3) alone, which show no tongue or cheek."""
    readings = _head(_branch("geometry", geometry(faces)))
    readings[..., RARE] = 0
    return readings


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS_FILE).items()}


def _linear(name: str, values: np.ndarray) -> np.ndarray:
    return values @ _weights()[f"{name}.weight"] + _weights()[f"{name}.bias"]


def _branch(name: str, values: np.ndarray) -> np.ndarray:
    return _linear(f"{name}.out", _linear(f"{name}.hidden", values).clip(0))


def _convolved(name: str, patch: np.ndarray) -> np.ndarray:
    values = standardised(patch)
    for number, stride in enumerate(STRIDES):
        count, rows, columns, channels = values.shape
        padded = np.zeros((count, rows + 2, columns + 2, channels), np.float32)
        padded[:, 1:-1, 1:-1] = values
        lines = padded.reshape(count, rows + 2, -1)
        windows = sliding_window_view(lines, (3, 3 * channels), (1, 2))
        windows = windows[:, ::stride, :: stride * channels]
        values = _linear(f"{name}.convolutions.{number}", windows.reshape(-1, 9 * channels))
        values = np.maximum(values, 0, out=values).reshape(*windows.shape[:3], -1)
    return values.reshape(len(values), -1)


def _ensemble(*branches: np.ndarray) -> np.ndarray:
    """The mean reading of the first branch, the first two and all three.

    Each is misled by other things in a real face. Only the patches show a cheek.
    """
    readings = _head(np.cumsum(branches, 0))
    mean = readings.mean(0)
    mean[..., RARE[1]] = readings[-1, ..., RARE[1]]
    return mean


def _head(summed: np.ndarray) -> np.ndarray:
    return _branch("head", summed.clip(0)).reshape(*summed.shape[:-1], len(Reading), -1)
