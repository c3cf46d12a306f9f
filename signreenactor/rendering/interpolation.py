"""Spread values given at the vertices over the pixels, or the texels, that the mesh covers."""

import numpy as np
from numba import njit

from signreenactor.rendering.raster import SAMPLE_X, SAMPLE_Y, rasterise
from signreenactor.rendering.shading import ONE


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
    add_interpolated(spread, owner, planes, triangles, values, corner)
    return spread


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def add_interpolated(
    spread: np.ndarray,
    owner: np.ndarray,
    planes: np.ndarray,
    triangles: np.ndarray,
    values: np.ndarray,
    corner: np.ndarray,
) -> None:
    height, width, left, top = len(owner), owner.shape[1] // 4, corner[0], corner[1]
    half, quarter = np.float32(0.5), np.float32(0.25)
    for row in range(max(top, 0), min(top + spread.shape[0], height)):
        for column in range(max(left, 0), min(left + spread.shape[1], width)):
            pixel, ids = spread[row - top, column - left], owner[row, 4 * column : 4 * column + 4]
            whole = ids[0] == ids[1] == ids[2] == ids[3]  # then its middle does for all four
            for sample in range(1 if whole else 4):
                t, share = ids[sample], ONE if whole else quarter
                if t < 0:
                    continue
                x = np.float32(column) + (half if whole else SAMPLE_X[sample]) - planes[t, 0]
                y = np.float32(row) + (half if whole else SAMPLE_Y[sample]) - planes[t, 1]
                u, v = planes[t, 2] * x + planes[t, 3] * y, planes[t, 4] * x + planes[t, 5] * y
                a, b, c = values[triangles[t, 0]], values[triangles[t, 1]], values[triangles[t, 2]]
                for k in range(len(pixel)):
                    pixel[k] += share * ((ONE - u - v) * a[k] + u * b[k] + v * c[k])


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
