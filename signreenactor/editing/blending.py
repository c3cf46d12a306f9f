"""Performances between two others. It goes by `arrays()`, so it serves whatever they hold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion.curves import smoothstep
from signreenactor.motion.performance import Performance


def ramp(frames: int) -> np.ndarray:
    """Weights that rise smoothly from just above 0 to just below 1."""
    return smoothstep(np.arange(1, frames + 1), 0, frames + 1)


def mixed(first: Performance, second: Performance, weights: np.ndarray) -> Performance:
    """Each has one frame, or as many as `weights`, which is the share of the second."""
    others = second.arrays()
    arrays = {
        name: (mixed_turns if name == "hand_turns" else mixed_values)(own, others[name], weights)
        for name, own in first.arrays().items()
    }
    return replace(first, cuts=(), **arrays)  # type: ignore[arg-type]


def mixed_values(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights.reshape(-1, *[1] * (first.ndim - 1))
    if first.dtype.kind != "f":
        return np.where(weights < 0.5, first, second)
    return (first + weights * (second - first)).astype(first.dtype)


def mixed_turns(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of (frames, ..., 3, 3) rotations, by the shortest way."""
    between = first.swapaxes(-1, -2) @ second
    vectors = Rotation.from_matrix(between.reshape(-1, 3, 3)).as_rotvec()
    vectors = vectors.reshape(between.shape[:-1]) * weights.reshape(-1, *[1] * (first.ndim - 2))
    steps = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix()
    return (first @ steps.reshape(*vectors.shape, 3)).astype(first.dtype)


def sampled(performance: Performance, places: np.ndarray) -> Performance:
    """At frame numbers that need not be whole."""
    before = places.astype(int)
    after = np.minimum(before + 1, len(performance) - 1)
    return mixed(performance.pick(before), performance.pick(after), places - before)


def joined(parts: Sequence[Performance]) -> Performance:
    """A copy, with the first part's seed and notes. Its times and cuts are yet to be set."""
    arrays = {
        name: np.concatenate([getattr(part, name) for part in parts], dtype=array.dtype)
        for name, array in parts[0].arrays().items()
    }
    return replace(parts[0], cuts=(), **arrays)  # type: ignore[arg-type]
