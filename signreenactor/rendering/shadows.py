"""The soft shadows of arms and fingers, worked out from capsules so that they cannot flicker."""

from functools import lru_cache

import numpy as np

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.motion.alignment import axes
from signreenactor.rendering.shading import ONE, ZERO
from signreenactor.rendering.simd import load, sqrt, store

LANES = 16  # vertices at once
HALF = np.float32(0.5)
PENUMBRA = np.float32(0.3)  # how fast a shadow's edge widens with distance: a large, soft lamp
CREVICE = np.float32(0.55)  # the share of the fill light that a touching capsule takes away


@lru_cache(4)
def _light_axes(*key: float) -> np.ndarray:
    return axes(np.array(key), np.array([1.0, 0, 0])).astype(np.float32)


def limb_shadows(
    vertices: np.ndarray,
    normals: np.ndarray,
    shown: np.ndarray,
    limbs: np.ndarray,
    radii: np.ndarray,
    key: np.ndarray,
) -> np.ndarray:
    """(2, V): the share of the key light, and of the fill, that gets past the (L, 2, 3) limbs.

    Only the vertices that are `shown` are in any shadow.
    """
    to_light = _light_axes(*key.tolist())
    return _shadows(
        vertices, normals, np.flatnonzero(shown), to_light, (limbs @ to_light.T).astype("f4"), radii
    )


@kernel
def _shadows(
    vertices: np.ndarray,
    normals: np.ndarray,
    shown: np.ndarray,
    to_light: np.ndarray,
    limbs: np.ndarray,
    radii: np.ndarray,
) -> np.ndarray:
    turned = np.zeros((6, len(shown) + -len(shown) % LANES), np.float32)
    for axis in range(3):
        x, y, z = to_light[axis, 0], to_light[axis, 1], to_light[axis, 2]
        for n in range(len(shown)):
            i = np.uint32(shown[n])
            turned[axis, n] = x * vertices[i, 0] + y * vertices[i, 1] + z * vertices[i, 2]
            turned[3 + axis, n] = x * normals[i, 0] + y * normals[i, 1] + z * normals[i, 2]
    seen, shadows = _visibility(turned, limbs, radii), np.ones((2, len(vertices)), np.float32)
    for n in range(len(shown)):
        shadows[0, shown[n]], shadows[1, shown[n]] = seen[0, n], seen[1, n]
    return shadows


@kernel_part
def _visibility(points: np.ndarray, limbs: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Points are (6, V): places, then normals, each with its first axis toward the lamp."""
    count = points.shape[1]
    seen = np.ones((2, count), np.float32)
    for first in range(0, count, 32 * LANES):  # few enough to stay in the nearest cache
        for limb in range(len(limbs)):
            ah, ax, ay = limbs[limb, 0, 0], limbs[limb, 0, 1], limbs[limb, 0, 2]
            dh, dx, dy = limbs[limb, 1, 0] - ah, limbs[limb, 1, 1] - ax, limbs[limb, 1, 2] - ay
            radius, per_radius = radii[limb], ONE / radii[limb]
            per_flat = ONE / (dx * dx + dy * dy + ONE)
            per_length = ONE / (dx * dx + dy * dy + dh * dh + ONE)
            for i in range(first, min(first + 32 * LANES, count), LANES):
                h, x = load(points, i, LANES) - ah, load(points, count + i, LANES) - ax
                y, facing = (
                    load(points, 2 * count + i, LANES) - ay,
                    load(points, 3 * count + i, LANES),
                )
                along = min(max((x * dx + y * dy + h * dh) * per_length, ZERO), ONE)
                th, tx, ty = along * dh - h, along * dx - x, along * dy - y
                per_distance = ONE / sqrt(th * th + tx * tx + ty * ty + radius * HALF)
                facing = th * facing + tx * load(points, 4 * count + i, LANES)
                facing = (facing + ty * load(points, 5 * count + i, LANES)) * per_distance
                near = min(radius * per_distance, ONE)
                fill = ONE - CREVICE * max(facing, ZERO) * near * (HALF + HALF * near)
                store(seen, count + i, load(seen, count + i, LANES) * fill)

                along = min(max((x * dx + y * dy) * per_flat, ZERO), ONE)
                height, tx, ty = max(along * dh - h, ZERO), along * dx - x, along * dy - y
                per_blur = ONE / (PENUMBRA * height + HALF * radius)
                cover = HALF + HALF * (radius - sqrt(tx * tx + ty * ty)) * per_blur
                cover = min(max(cover, ZERO), ONE)
                cover *= cover * (3 - cover - cover) * min(radius * per_blur, ONE)
                # Skin turned away from a capsule lies on it, and is not in its shadow.
                apart = min(max(facing + facing + HALF, ZERO), ONE) * min(height * per_radius, ONE)
                store(seen, i, load(seen, i, LANES) * (ONE - cover * apart))
    return seen
