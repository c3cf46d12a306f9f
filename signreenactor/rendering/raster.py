"""Which triangle is nearest the camera at each of four samples a pixel."""

from typing import Any

import numpy as np

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.rendering.simd import load, store, where

# A rotated grid: every sample has its own row and column, so upright edges get four levels.
SAMPLE_X = np.array([0.375, 0.875, 0.125, 0.625], np.float32)
SAMPLE_Y = np.array([0.125, 0.375, 0.625, 0.875], np.float32)
FAR = np.float32(1e9)
SEAM = np.float32(-1e-4)  # lets neighbours overlap by more than rounding, so no pinholes open
_ZERO, _INSET = np.array([0, 0.12], "f4")  # no sample is nearer to the edge of its pixel
SMALLEST = np.float32(1e-5)  # area that is drawn
LANES = 16  # samples that are tested at once: four pixels of a row
_LANE_X, _LANE_Y = np.tile(SAMPLE_X, 4) + np.arange(4, dtype="f4").repeat(4), np.tile(SAMPLE_Y, 4)


def rasterise(
    vertices: np.ndarray, triangles: np.ndarray, width: int, height: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw the triangles that face the camera, orthographically.

    Returns the triangle (-1 for none) and its depth, each (height, width * 4), and (T, 6): each
    triangle's first corner, then the x and y slopes of its other two barycentric coordinates.
    """
    return rasterise_window(
        vertices, triangles, row_spans(vertices, triangles), 0, 0, width, height
    )


@kernel
def row_spans(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """(3, n): the number of each triangle that faces the camera, its least y and its greatest."""
    spans, count = np.empty((3, len(triangles)), np.float32), 0
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        ay, by, cy = vertices[a, 1], vertices[b, 1], vertices[c, 1]
        spans[0, count], spans[1, count], spans[2, count] = t, min(ay, by, cy), max(ay, by, cy)
        count += _area(vertices, a, b, c) < -SMALLEST
    return spans[:, :count].copy()


@kernel
def front_vertices(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """(V,) bool: those that any camera may draw."""
    shown = np.zeros(len(vertices), np.bool_)
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        if _area(vertices, a, b, c) < SMALLEST:
            shown[a] = shown[b] = shown[c] = True
    return shown


@kernel_part
def _area(vertices: np.ndarray, a: Any, b: Any, c: Any) -> Any:
    """Twice a triangle's, and negative if it faces the camera."""
    x, y = vertices[a, 0], vertices[a, 1]
    return (vertices[b, 0] - x) * (vertices[c, 1] - y) - (vertices[b, 1] - y) * (vertices[c, 0] - x)


@kernel
def rasterise_window(
    vertices: np.ndarray,
    triangles: np.ndarray,
    spans: np.ndarray,
    x0: int,
    y0: int,
    width: int,
    height: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `rasterise`, in the pixels of a window whose corner is at `x0`, `y0`."""
    samples = height * width * 4
    owner = np.full(samples + LANES, -1, np.int32)
    depth = np.full(samples + LANES, FAR, np.float32)
    planes = np.empty((len(triangles), 6), np.float32)
    lane_x, lane_y = load(_LANE_X, 0, LANES), load(_LANE_Y, 0, LANES)
    for n in range(spans.shape[1]):
        if (spans[2, n] < y0) | (spans[1, n] >= y0 + height):
            continue
        t = np.uint32(spans[0, n])
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        ax, ay, az = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        bx, by, bz = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[b, 2] - az
        cx, cy, cz = vertices[c, 0] - ax, vertices[c, 1] - ay, vertices[c, 2] - az
        ax, ay, area = ax - np.float32(x0), ay - np.float32(y0), bx * cy - by * cx
        left = max(int(ax + min(_ZERO, bx, cx) + _INSET), 0)
        right = min(int(ax + max(_ZERO, bx, cx) - _INSET) + 1, width)
        top = max(int(ay + min(_ZERO, by, cy) + _INSET), 0)
        bottom = min(int(ay + max(_ZERO, by, cy) - _INSET) + 1, height)
        if left >= right or top >= bottom:
            continue
        ux, uy, vx, vy = cy / area, -cx / area, -by / area, bx / area
        planes[t, 0], planes[t, 1], planes[t, 2] = ax, ay, ux
        planes[t, 3], planes[t, 4], planes[t, 5] = uy, vx, vy
        for column in range(left, right, 4):
            x, y = lane_x + (np.float32(column) - ax), lane_y + (np.float32(top) - ay)
            in_picture = lane_x < width - column
            for row in range(top, bottom):
                start = (row * width + column) * 4
                u, v = ux * x + uy * y, vx * x + vy * y
                z, nearest = az + u * bz + v * cz, load(depth, start, LANES)
                wins = (min(min(u, v), 1 - u - v) >= SEAM) & (z < nearest) & in_picture
                store(depth, start, where(wins, z, nearest))
                store(owner, start, where(wins, t, load(owner, start, LANES)))
                y += 1
    shape = height, width * 4
    return owner[:samples].reshape(shape), depth[:samples].reshape(shape), planes
