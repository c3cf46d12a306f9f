"""Spread values given at the vertices over the pixels, or the texels, that the mesh covers."""

import numpy as np

from signreenactor.cores.kernels import kernel
from signreenactor.rendering.raster import SAMPLE_X, SAMPLE_Y, rasterise
from signreenactor.rendering.shading import COVERAGE, weights_at
from signreenactor.rendering.simd import load, store

LANES = 16  # values at once


def interpolate(
    owner: np.ndarray,
    planes: np.ndarray,
    triangles: np.ndarray,
    values: np.ndarray,
    corner: np.ndarray,
    side: int,
) -> np.ndarray:
    """(side, side, K) from (V, K), in a square that may pass the picture's edge; 0 off the mesh."""
    spread = np.zeros((side, side, values.shape[1]), np.float32)
    add_interpolated(spread, owner, planes, triangles, np.ascontiguousarray(values, "f4"), corner)
    return spread


@kernel
def add_interpolated(
    spread: np.ndarray,
    owner: np.ndarray,
    planes: np.ndarray,
    triangles: np.ndarray,
    values: np.ndarray,
    corner: np.ndarray,
) -> None:
    height, width, left, top = len(owner), owner.shape[1] // 4, corner[0], corner[1]
    count = values.shape[1]
    for row in range(max(top, 0), min(top + spread.shape[0], height)):
        for column in range(max(left, 0), min(left + spread.shape[1], width)):
            ids = load(owner, 4 * (row * width + column), 4)
            whole = (ids[0] == ids[1]) & (ids[0] == ids[2]) & (ids[0] == ids[3])
            at = ((row - top) * spread.shape[1] + column - left) * count
            for sample in range(1 if whole else 4):  # if so, its middle does for all four
                if ids[sample] < 0:
                    continue
                t, samples = np.uint32(ids[sample]), np.uint32(15 if whole else 1 << sample)
                i, j, k = triangles[t, 0] * count, triangles[t, 1] * count, triangles[t, 2] * count
                a, b, c = weights_at(planes, t, column, row, samples)
                share = COVERAGE[samples, 2]
                for n in range(0, count - LANES + 1, LANES):
                    mix = a * load(values, i + n, LANES) + b * load(values, j + n, LANES)
                    mix += c * load(values, k + n, LANES)
                    store(spread, at + n, load(spread, at + n, LANES) + share * mix)
                for n in range(count - count % LANES, count):
                    one = a * load(values, i + n, 1) + b * load(values, j + n, 1)
                    one += c * load(values, k + n, 1)
                    store(spread, at + n, load(spread, at + n, 1) + share * one)


def texels_under(layout: np.ndarray) -> tuple[tuple[np.ndarray, ...], np.ndarray, np.ndarray]:
    """For (T, 3, 2) corners in a texture: the texels' rows and columns, triangles and shares."""
    corners = layout.reshape(-1, 2) + [SAMPLE_X[0], SAMPLE_Y[0]]
    corners = np.pad(corners, ((0, 0), (0, 1))).astype(np.float32)
    triangles = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    either_way = np.vstack([triangles, triangles[:, ::-1]])
    side = int(layout.max()) + 2
    owner = rasterise(corners, either_way, side, side)[0][:, ::4]
    rows, columns = np.nonzero(owner >= 0)
    found = owner[rows, columns] % len(triangles)
    return (rows, columns), found, barycentric(layout[found], np.column_stack([columns, rows]))


def barycentric(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(n, 3) for (n, 2) points in (n, 3, 2) triangles; outside points go to the edge."""
    offsets = corners - points[:, None]
    one, other = np.roll(offsets, -1, 1), np.roll(offsets, -2, 1)
    areas = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
    areas = np.maximum(areas * np.sign(areas.sum(1, keepdims=True)), 1e-12)
    return areas / areas.sum(1, keepdims=True)
