"""Which triangle is nearest the camera at each of four samples a pixel."""

import numpy as np
from numba import njit

# A rotated grid: every sample has its own row and column, so upright edges get four levels.
SAMPLE_X = np.array([0.375, 0.875, 0.125, 0.625], np.float32)
SAMPLE_Y = np.array([0.125, 0.375, 0.625, 0.875], np.float32)
FAR = np.float32(1e9)
SEAM = np.float32(-1e-4)  # lets neighbours overlap by more than rounding, so no pinholes open


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def rasterise(
    vertices: np.ndarray, triangles: np.ndarray, width: int, height: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw the triangles that face the camera, orthographically.

    Returns the triangle (-1 for none) and its depth, each (height, width * 4), and (T, 6): each
    triangle's first corner, then the x and y slopes of its other two barycentric coordinates.
    """
    owner = np.full((height, width * 4), -1, np.int32)
    depth = np.full((height, width * 4), FAR, np.float32)
    planes = np.empty((len(triangles), 6), np.float32)
    sample_x = np.empty(width * 4, np.float32)
    sample_y = np.empty(width * 4, np.float32)
    for k in range(width * 4):
        sample_x[k], sample_y[k] = k // 4 + SAMPLE_X[k % 4], SAMPLE_Y[k % 4]

    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, az = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        bx, by, bz = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[b, 2] - az
        cx, cy, cz = vertices[c, 0] - ax, vertices[c, 1] - ay, vertices[c, 2] - az
        area = bx * cy - by * cx
        if area > -1e-5:
            continue
        left, right = max(int(ax + min(0, bx, cx)), 0), min(int(ax + max(0, bx, cx)) + 1, width)
        top, bottom = max(int(ay + min(0, by, cy)), 0), min(int(ay + max(0, by, cy)) + 1, height)
        if left >= right or top >= bottom:
            continue
        ux, uy, vx, vy = cy / area, -cx / area, -by / area, bx / area
        planes[t, 0], planes[t, 1], planes[t, 2] = ax, ay, ux
        planes[t, 3], planes[t, 4], planes[t, 5] = uy, vx, vy
        for row in range(top, bottom):
            down = np.float32(row) - ay
            for k in range(np.uint32(left * 4), np.uint32(right * 4)):
                x, y = sample_x[k] - ax, sample_y[k] + down
                u, v = ux * x + uy * y, vx * x + vy * y
                z = az + u * bz + v * cz
                if (min(u, v, np.float32(1) - u - v) >= SEAM) & (z < depth[row, k]):
                    depth[row, k] = z
                    owner[row, k] = t
    return owner, depth, planes
