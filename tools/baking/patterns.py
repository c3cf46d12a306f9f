"""The painter's basic strokes."""

from functools import cache

import numpy as np
from numba import njit
from scipy import ndimage
from scipy.spatial.transform import Rotation

from signreenactor.motion.curves import smoothstep

PERIOD = 96
_SLANT = Rotation.from_rotvec([0.5, 0.8, 0.3]).as_matrix()


@cache
def _lattice() -> np.ndarray:
    smooth = ndimage.gaussian_filter(
        np.random.default_rng(0).normal(size=(PERIOD,) * 3), 1.2, mode="wrap"
    )
    return smooth / smooth.std()


def noise(points: np.ndarray, grain: float | list[float]) -> np.ndarray:
    """Smooth noise of unit variance at (n, 3) points, with blobs about `grain` across."""
    return _trilinear(_lattice(), np.ascontiguousarray(points / grain * 4 + 17, float))


@njit(cache=True, fastmath=True)
def _trilinear(lattice: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The lattice repeats."""
    values = np.zeros(len(places))
    for i, (x, y, z) in enumerate(places):
        a, b, c = int(np.floor(x)), int(np.floor(y)), int(np.floor(z))
        for j in (a, a + 1):
            for k in (b, b + 1):
                for m in (c, c + 1):
                    share = (1 - abs(x - j)) * (1 - abs(y - k)) * (1 - abs(z - m))
                    values[i] += share * lattice[j % PERIOD, k % PERIOD, m % PERIOD]
    return values


def speckle(points: np.ndarray, grain: float | list[float]) -> np.ndarray:
    """Like `noise`, on a slant, so that a fine grain shows no repeat along a surface."""
    return noise((points / grain) @ _SLANT, 1)


def line(distance: np.ndarray, width: float | np.ndarray) -> np.ndarray:
    return np.exp(-np.square(distance / width))


def spot(
    points: np.ndarray, centre: np.ndarray | list[float], radii: float | list[float]
) -> np.ndarray:
    offsets = (points - centre) / radii
    return np.exp(-np.einsum("...i,...i", offsets, offsets))


def side_share(x: np.ndarray, side: str) -> np.ndarray:
    """How much points this many millimetres left of centre belong to "Left", "Right" or ""."""
    return smoothstep(x if side == "Left" else -x, -10, 10) if side else np.ones_like(x)


def blend(
    colour: np.ndarray, other: np.ndarray | tuple[float, ...], amount: np.ndarray
) -> np.ndarray:
    return colour + (np.asarray(other) - colour) * np.clip(amount, 0, 1)[..., None]


def sample(image: np.ndarray, uv: np.ndarray) -> np.ndarray:
    """A grey image at (n, 2) places from 0 to 1; zero outside it."""
    return ndimage.map_coordinates(image, (uv[:, ::-1] * image.shape - 0.5).T, order=1)
