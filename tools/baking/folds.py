"""Folds in cloth: each is a curved, tapering ridge with a trough beside it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from baking.surface import Surface
from signreenactor.motion.alignment import unit

LAMP = unit(np.array([-0.6, -0.8, 0]))  # the key light's direction across the cloth
WIDE = 0.0075  # metres: a wider fold is in the mesh as well as in the texture


class Fold(NamedTuple):
    """A kind of fold, with its usual size in metres."""

    count: int
    where: np.ndarray  # (V,) how likely one is at each vertex
    direction: np.ndarray  # (V, 3) or (3,)
    stray: float  # radians, about that direction
    reach: float  # from its middle to either end
    width: float
    height: float


def scatter(cloth: Surface, kinds: list[Fold], random: np.random.Generator) -> np.ndarray:
    """(n, 16): each fold's middle; its axes along, across and out; reach, width, height, bend."""
    areas, normals, rows = cloth.areas, cloth.normals, []
    for count, where, direction, stray, *size in kinds:
        chosen = random.choice(len(areas), count, False, where * areas / (where * areas).sum())
        out = normals[chosen]
        across = unit(np.cross(out, np.broadcast_to(direction, normals.shape)[chosen]))
        turn = random.normal(0, stray, (count, 1))
        across = across * np.cos(turn) + np.cross(across, out) * np.sin(turn)
        across *= np.where(across[:, 1:2] < 0, -1, 1)  # the trough lies below the ridge
        sizes = size * np.exp(random.normal(0, 0.2, (count, 3)))
        bend = random.normal(0, 0.12, count)
        rows.append(
            np.column_stack(
                [cloth.vertices[chosen], np.cross(across, out), across, out, sizes, bend]
            )
        )
    return np.vstack(rows)


def lift(folds: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How far the wide folds raise (n, 3) points."""
    return _fields(folds[folds[:, 13] > WIDE], np.ascontiguousarray(points))[:, 0]


def relief(folds: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How much lighter the folds make (n, 3) points: slopes that face the lamp, and crests."""
    _, slope, crest = _fields(folds, np.ascontiguousarray(points)).T
    return 0.3 * np.tanh((0.16 * crest - 0.42 * slope) / 0.3)


@njit(cache=True, fastmath=True)
def _fields(folds: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(n, 3): the height, its slope toward the lamp, and the height in widths."""
    fields = np.zeros((len(points), 3))
    for fold in folds:
        reach, width, height, bend = fold[12:]
        to_lamp = (fold[6:9] * LAMP).sum()
        for i in range(len(points)):
            x, y, z = points[i, 0] - fold[0], points[i, 1] - fold[1], points[i, 2] - fold[2]
            if x * x + y * y + z * z > reach * reach:
                continue
            along = (x * fold[3] + y * fold[4] + z * fold[5]) / reach
            across = (x * fold[6] + y * fold[7] + z * fold[8] - bend * reach * along**2) / width
            if abs(across) > 5:
                continue
            out = (x * fold[9] + y * fold[10] + z * fold[11]) / 0.035
            taper = height * (1 - (x * x + y * y + z * z) / reach**2) ** 2 * np.exp(-(out**4))
            beside = across - 1.1
            ridge, trough = np.exp(-0.6 * across**2), 0.8 * np.exp(-1.8 * beside**2)
            fields[i, 0] += taper * (ridge - trough)
            fields[i, 1] += taper / width * to_lamp * (3.6 * beside * trough - 1.2 * across * ridge)
            fields[i, 2] += taper / width * (0.6 * ridge - 2 * trough)
    return fields
