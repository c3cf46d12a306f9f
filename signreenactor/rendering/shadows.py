"""The soft shadows of arms and fingers, worked out from capsules so that they cannot flicker."""

import numpy as np
from numba import njit

from signreenactor.motion.alignment import axes
from signreenactor.rendering.shading import ONE, ZERO

HALF = np.float32(0.5)
PENUMBRA = np.float32(0.3)  # how fast a shadow's edge widens with distance: a large, soft lamp
CREVICE = np.float32(0.55)  # the share of the fill light that a touching capsule takes away


def limb_shadows(
    vertices: np.ndarray, normals: np.ndarray, limbs: np.ndarray, radii: np.ndarray, key: np.ndarray
) -> np.ndarray:
    """(2, V): the share of the key light, and of the fill, that gets past the (L, 2, 3) limbs."""
    to_light = axes(key, np.array([1.0, 0, 0])).astype(np.float32)
    return _visibility(to_light @ vertices.T, to_light @ normals.T, limbs @ to_light.T, radii)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _visibility(
    points: np.ndarray, normals: np.ndarray, limbs: np.ndarray, radii: np.ndarray
) -> np.ndarray:
    """Points and normals are (3, V), with the first axis toward the lamp."""
    count = points.shape[1]
    seen = np.ones((2, count), np.float32)
    key, fill = seen[0], seen[1]
    for limb in range(len(limbs)):
        ah, ax, ay = limbs[limb, 0, 0], limbs[limb, 0, 1], limbs[limb, 0, 2]
        dh, dx, dy = limbs[limb, 1, 0] - ah, limbs[limb, 1, 1] - ax, limbs[limb, 1, 2] - ay
        radius = radii[limb]
        per_flat = ONE / (dx * dx + dy * dy + ONE)
        per_length = ONE / (dx * dx + dy * dy + dh * dh + ONE)
        for i in range(count):
            h, x, y = points[0, i] - ah, points[1, i] - ax, points[2, i] - ay
            along = min(max((x * dx + y * dy + h * dh) * per_length, ZERO), ONE)
            th, tx, ty = along * dh - h, along * dx - x, along * dy - y
            per_distance = ONE / np.sqrt(th * th + tx * tx + ty * ty + radius * HALF)
            facing = (th * normals[0, i] + tx * normals[1, i] + ty * normals[2, i]) * per_distance
            near = min(radius * per_distance, ONE)
            fill[i] *= ONE - CREVICE * max(facing, ZERO) * near * (HALF + HALF * near)

            along = min(max((x * dx + y * dy) * per_flat, ZERO), ONE)
            height, tx, ty = max(along * dh - h, ZERO), along * dx - x, along * dy - y
            blur = PENUMBRA * height + HALF * radius
            cover = min(max(HALF + HALF * (radius - np.sqrt(tx * tx + ty * ty)) / blur, ZERO), ONE)
            cover *= cover * (np.float32(3) - cover - cover) * min(radius / blur, ONE)
            # Skin turned away from a capsule lies on it, and is not in its shadow.
            apart = min(max(facing + facing + HALF, ZERO), ONE) * min(height / radius, ONE)
            key[i] *= ONE - cover * apart
    return seen
