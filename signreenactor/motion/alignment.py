"""Procrustes analysis and the geometric median, over any number of leading axes."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Similarity:
    """p -> scale * p @ rotation + shift, with shapes (..., 1, 1), (..., d, d) and (..., 1, d)."""

    scale: np.ndarray
    rotation: np.ndarray
    shift: np.ndarray

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return points @ (self.scale * self.rotation) + self.shift

    def inverse(self) -> "Similarity":
        back = np.swapaxes(self.rotation, -1, -2)
        return Similarity(1 / self.scale, back, -self.shift @ back / self.scale)


def procrustes(points: np.ndarray, reference: np.ndarray) -> Similarity:
    """The similarity, never a reflection, that best lays `points` (..., n, d) on `reference`."""
    centre = points.mean(-2, keepdims=True)
    reference_centre = reference.mean(-2, keepdims=True)
    centred = points - centre
    left, spread, right = np.linalg.svd(
        np.swapaxes(centred, -1, -2) @ (reference - reference_centre)
    )
    handedness = np.sign(np.linalg.det(left @ right))
    left[..., -1] *= handedness[..., None]
    spread[..., -1] *= handedness
    rotation = left @ right
    scale = (spread.sum(-1) / np.square(centred).sum((-1, -2)))[..., None, None]
    return Similarity(scale, rotation, reference_centre - centre @ (scale * rotation))


def geometric_median(samples: np.ndarray, iterations: int = 30) -> np.ndarray:
    """Each point's geometric median over the first axis of (frames, ..., d), by Weiszfeld."""
    median = samples.mean(0)
    for _ in range(iterations):
        weights = 1 / np.maximum(np.linalg.norm(samples - median, axis=-1, keepdims=True), 1e-6)
        median = (weights * samples).sum(0) / weights.sum(0)
    return median


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def axes(first: np.ndarray, roughly_second: np.ndarray) -> np.ndarray:
    """(..., 3, 3) right-handed, orthonormal rows that keep the direction of `first`."""
    third = unit(np.cross(first, roughly_second))
    return np.stack([unit(first), np.cross(third, unit(first)), third], -2)
