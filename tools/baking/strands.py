"""Comb hairs over a map of the scalp, and draw them lock by lock.

The map is azimuthal: a place on it is an angle from the crown, in radians, left and back.
"""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from baking.hairstyles import Style
from baking.patterns import noise
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length, smoothstep

REACH = 2.75  # radians from the crown to the map's edge
SIZE, PIXELS_A_MILLIMETRE = 2048, 4
STATIONS, HAIRS_A_LOCK = 13, 16
LOCK_LENGTH = 230_000  # millimetres of locks on the whole map


class Strands(NamedTuple):
    """Maps of what lies on top."""

    shade: np.ndarray  # about 1 on a lit hair, and less in the gaps between locks
    hair: np.ndarray  # a number from -1 to 1 for each hair
    lock: np.ndarray  # the same for each lock


def look_up(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """An (n, n) or (n, n, k) map at (..., 2) places."""
    if image.ndim == 3:
        return np.stack([look_up(plane, places) for plane in np.moveaxis(image, -1, 0)], -1)
    indices = (places[..., ::-1] / REACH + 1) * (len(image) - 1) / 2
    return ndimage.map_coordinates(image, np.moveaxis(indices, -1, 0), order=1, mode="nearest")


def combing(style: Style, at: np.ndarray) -> np.ndarray:
    """(..., 3): where the hair is combed at these head millimetres. It need not lie on the head."""
    top, side = np.array(style.combing)
    low = smoothstep(abs(at[..., :1]) + 0.3 * at[..., 1:2], 25, 62)
    flow = top + low * (side - top)
    flow[..., 0] *= np.tanh((at[..., 0] - style.parting) / 2)
    return flow + 0.05 * noise(at.reshape(-1, 3), 35).reshape(low.shape)


def trace(style: Style, grid: np.ndarray, roots: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(STATIONS, n, 2) places along hairs, on a scalp that is an (n, n, 3) map of its points."""
    jacobian = np.stack(np.gradient(grid, 2 * REACH / (len(grid) - 1), axis=(1, 0)), -1)
    inverse, places = np.linalg.pinv(jacobian).reshape(*grid.shape[:2], 6), [roots]
    jacobian = jacobian.reshape(inverse.shape)
    for _ in range(2 * (STATIONS - 1)):
        here = places[-1]
        step = (
            look_up(inverse, here).reshape(-1, 2, 3)
            @ combing(style, look_up(grid, here))[..., None]
        )
        speed = length((look_up(jacobian, here).reshape(-1, 3, 2) @ step)[..., 0]).clip(0.2)
        places.append(here + step[..., 0] * (lengths / speed / (2 * (STATIONS - 1)))[:, None])
    return np.array(places[::2])


def draw_strands(style: Style, grid: np.ndarray, random: np.random.Generator) -> Strands:
    count = int(LOCK_LENGTH / style.strand)
    roots = random.uniform(-REACH, REACH, (count, 2))
    # Hairs only ever leave a parting, so it needs roots of its own.
    left, parted = np.linspace(-1.2, 1.2, 121), count // 5
    rows = np.stack(np.broadcast_arrays(left, roots[:parted, 1:].clip(-1.5, 1.5)), -1)
    on_parting = left[abs(look_up(grid[..., 0], rows) - style.parting).argmin(1)]
    roots[:parted, 0] = on_parting + random.normal(0, 0.04, parted)
    guides = trace(style, grid, roots, style.strand * random.uniform(0.6, 1.2, count))
    guides = (guides / REACH + 1) * (SIZE - 1) / 2
    across = unit(np.gradient(guides, axis=0))[..., ::-1] * [1, -1] * PIXELS_A_MILLIMETRE
    t = np.linspace(0, 1, STATIONS)[:, None, None]
    canvas = np.full((SIZE, SIZE, 3), (110, 128, 128), np.uint8)
    for lock in random.permutation(count):
        width, tone, stray = random.uniform(1.2, 3.2), random.uniform(-1, 1), random.normal(0, 2.2)
        offsets = random.normal(0, width, (HAIRS_A_LOCK, 1)) * (1 - 0.55 * t)
        offsets += random.normal(0, 0.8, (HAIRS_A_LOCK, 1)) * t**2 + stray * t
        hairs = np.int32(16 * (guides[:, [lock]] + offsets * across[:, [lock]])).swapaxes(0, 1)
        for k, hair in enumerate(hairs):
            own, height = random.uniform(-1, 1), k / HAIRS_A_LOCK  # the first lie deepest
            start, end = (
                random.integers(0, 3) * (k % 2),
                random.integers(STATIONS - 3, STATIONS + 1),
            )
            value = 105 + 75 * height**0.6, 128 + 127 * own, 128 + 127 * tone
            cv2.polylines(
                canvas, [hair[start:end].copy()], False, value, 1 + (k < 5), cv2.LINE_AA, 4
            )
    shade, hair, lock = np.moveaxis(cv2.GaussianBlur(np.float32(canvas), None, 1.1), -1, 0)
    return Strands(shade / 155, hair / 127 - 1, lock / 127 - 1)
