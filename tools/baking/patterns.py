"""The painter's basic strokes."""

from functools import cache

import numpy as np
from scipy import ndimage

from signreenactor.motion.curves import smoothstep


@cache
def _lattice() -> np.ndarray:
    smooth = ndimage.gaussian_filter(
        np.random.default_rng(0).normal(size=(96,) * 3), 1.2, mode="wrap"
    )
    return smooth / smooth.std()


def noise(points: np.ndarray, grain: float | list[float]) -> np.ndarray:
    """Smooth noise of unit variance at (n, 3) points, with blobs about `grain` across."""
    return ndimage.map_coordinates(
        _lattice(), (points / grain * 4 + 17).T, order=1, mode="grid-wrap"
    )


def spot(
    points: np.ndarray, centre: np.ndarray | list[float], radii: float | list[float]
) -> np.ndarray:
    return np.exp(-np.square((points - centre) / radii).sum(-1))


def side_share(x: np.ndarray, side: str) -> np.ndarray:
    """How much points this many millimetres left of centre belong to "Left", "Right" or ""."""
    return smoothstep(x if side == "Left" else -x, -10, 10) if side else np.ones_like(x)


def blend(
    colour: np.ndarray, other: np.ndarray | tuple[float, ...], amount: np.ndarray
) -> np.ndarray:
    return colour + (np.asarray(other) - colour) * np.clip(amount, 0, 1)[:, None]


def sample(image: np.ndarray, uv: np.ndarray) -> np.ndarray:
    """A grey image at (n, 2) places from 0 to 1; zero outside it."""
    return ndimage.map_coordinates(image, (uv[:, ::-1] * image.shape - 0.5).T, order=1)
