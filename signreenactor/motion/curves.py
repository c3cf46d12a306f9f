"""Gentle limits and smoothing, so that no correction starts with a jerk."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening, maximum_filter1d

CHUNK = 64  # frames worked on at once, which keeps memory flat


def chunks(count: int, size: int = CHUNK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def smoothstep(value: np.ndarray, start: float, end: float) -> np.ndarray:
    """From 0 at `start` smoothly to 1 at `end`, which may be the smaller."""
    along = np.clip((value - start) / (end - start), 0, 1)
    return along * along * (3 - 2 * along)


def limited(value: np.ndarray, limit: float | np.ndarray) -> np.ndarray:
    """Small values as they are; large ones held within the limit."""
    return limit * np.tanh(value / limit)


def excess(value: np.ndarray, softness: float) -> np.ndarray:
    """The positive part, with its corner rounded off from -softness to softness."""
    rounded = np.square(np.clip(value, -softness, softness) + softness) / (4 * softness)
    return np.maximum(value, rounded)


def smoothed(values: np.ndarray, seconds: float, rate: float) -> np.ndarray:
    return gaussian_filter1d(values, seconds * rate, axis=0, mode="reflect")


def envelope(values: np.ndarray, seconds: float, rate: float) -> np.ndarray:
    """A smooth curve that is never below the values."""
    widened = maximum_filter1d(values, 2 * round(1.5 * seconds * rate) + 1, axis=0)
    return np.maximum(smoothed(widened, seconds, rate), values)


def lasting(values: np.ndarray, seconds: float, rate: float) -> np.ndarray:
    """(frames, n), without the peaks that are briefer."""
    return grey_opening(values, (max(round(seconds * rate), 2), 1))


def without_habit(values: np.ndarray, idle: np.ndarray, habit: float | np.ndarray) -> np.ndarray:
    """Less the part that is the signer's posture or the camera's angle.

    A pause shows that part. With none, the clip's median counts only up to the size of a habit,
    and the rest is taken as meant.
    """
    if idle.any():
        return values - np.clip(np.median(values[idle], 0), -2.5 * habit, 2.5 * habit)
    return values - np.clip(np.median(values, 0), -habit, habit)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))
