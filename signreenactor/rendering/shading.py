"""Light the vertices, then colour the pixels."""

from typing import Any

import numpy as np
from numba import njit

from signreenactor.rendering.raster import SAMPLE_X, SAMPLE_Y

Scalar = Any  # a 32-bit number inside a kernel, which numpy's stubs cannot follow
# A bare literal would widen the arithmetic around it to 64 bits.
ZERO: Scalar = np.float32(0)
ONE: Scalar = np.float32(1)
WHITE: Scalar = np.float32(255)
# Channels. As numpy integers, since numba compiles a helper again for each literal it is given.
RED, GREEN, BLUE, SHINE, NORMAL_X, NORMAL_Y, CREASING, OPACITY = np.arange(8)
ACROSS, DOWN, GLOSS, CREASES, HIGHLIGHT = np.array([0, 1, 3, 4, 6])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def light_vertices(
    normals: np.ndarray,
    creases: np.ndarray,
    shadows: np.ndarray,
    exposure: np.ndarray,
    materials: np.ndarray,
    light_maps: np.ndarray,
    shadow_tints: np.ndarray,
) -> np.ndarray:
    """(V, 8): RGB light, highlight, the normal's place in the light maps, creasing, opacity."""
    lit = np.ones((len(normals), 8), np.float32)
    half = np.float32(light_maps.shape[1] - 1.001) / np.float32(2)
    for i in range(len(normals)):
        material = materials[i]
        x, y = (normals[i, 0] + ONE) * half, (normals[i, 1] + ONE) * half
        key, fill = shadows[0, i] * exposure[i, 0], shadows[1, i] * exposure[i, 1]
        for c in range(3):
            # Light scatters under the surface into half-shadow, but not into the dark.
            tint = shadow_tints[material, c]
            direct = bilinear(light_maps[material], x, y, c) * (key + tint * (ONE - key) * fill)
            ambient = bilinear(light_maps[material], x, y, 3 + c)
            lit[i, c] = direct + ambient * fill * (ONE + tint * (ONE - fill))
        lit[i, 3], lit[i, 4], lit[i, 5] = (key + fill) * fill / 2, x, y
        lit[i, 6] = min(creases[i], ONE) / np.float32(255)
    return lit


@njit(nogil=True, fastmath=True, error_model="numpy")
def bilinear(image: np.ndarray, x: Scalar, y: Scalar, channel: int) -> Scalar:
    """The caller keeps x and y at least one texel short of the far edges."""
    column, row, step = np.uint32(x), np.uint32(y), np.uint32(1)
    across, down = x - np.float32(column), y - np.float32(row)
    a, b = np.float32(image[row, column, channel]), np.float32(image[row, column + step, channel])
    c = np.float32(image[row + step, column, channel])
    d = np.float32(image[row + step, column + step, channel])
    upper = a + (b - a) * across
    return upper + (c + (d - c) * across - upper) * down


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def shade(
    owner: np.ndarray,
    planes: np.ndarray,
    triangles: np.ndarray,
    lit: np.ndarray,
    uv_triangles: np.ndarray,
    uvs: np.ndarray,
    materials: np.ndarray,
    texture: np.ndarray,
    light_maps: np.ndarray,
    background: np.ndarray,
) -> np.ndarray:
    """Colour each triangle once in each pixel that it touches, weighted by its samples there."""
    image = background.copy()
    last_x, last_y = np.float32(texture.shape[1] - 1.001), np.float32(texture.shape[0] - 1.001)
    last_normal = np.float32(light_maps.shape[1] - 1.001)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            first = np.uint64(column * 4)
            ids = (
                owner[row, first],
                owner[row, first + np.uint64(1)],
                owner[row, first + np.uint64(2)],
                owner[row, first + np.uint64(3)],
            )
            if (ids[0] & ids[1] & ids[2] & ids[3]) < 0:
                continue
            red = green = blue = ZERO
            uncovered, done = ONE, 0
            for sample in range(4):
                if done >> sample & 1 or ids[sample] < 0:
                    continue
                x = y = count = ZERO
                for other in range(4):
                    if ids[other] == ids[sample]:
                        x, y, count = x + SAMPLE_X[other], y + SAMPLE_Y[other], count + ONE
                        done |= 1 << other
                t = np.uint32(ids[sample])
                x = np.float32(column) + x / count - planes[t, 0]
                y = np.float32(row) + y / count - planes[t, 1]
                u, v = planes[t, 2] * x + planes[t, 3] * y, planes[t, 4] * x + planes[t, 5] * y

                texel_x = min(max(_between(uvs, uv_triangles, t, u, v, ACROSS), ZERO), last_x)
                texel_y = min(max(_between(uvs, uv_triangles, t, u, v, DOWN), ZERO), last_y)
                shine = bilinear(texture, texel_x, texel_y, GLOSS)
                if shine > 0:
                    normal_x = min(
                        max(_between(lit, triangles, t, u, v, NORMAL_X), ZERO), last_normal
                    )
                    normal_y = min(
                        max(_between(lit, triangles, t, u, v, NORMAL_Y), ZERO), last_normal
                    )
                    light_map = light_maps[materials[triangles[t, 0]]]
                    shine *= bilinear(light_map, normal_x, normal_y, HIGHLIGHT) * np.float32(255)
                    shine *= _between(lit, triangles, t, u, v, SHINE)
                share = count / np.float32(4) * _between(lit, triangles, t, u, v, OPACITY)
                uncovered -= share
                creased = _between(lit, triangles, t, u, v, CREASING)
                if creased != 0:  # below zero it lightens, as for a tongue that comes out
                    share *= ONE - creased * bilinear(texture, texel_x, texel_y, CREASES)
                r = bilinear(texture, texel_x, texel_y, RED)
                g = bilinear(texture, texel_x, texel_y, GREEN)
                b = bilinear(texture, texel_x, texel_y, BLUE)
                red += share * _encode(r * r * _between(lit, triangles, t, u, v, RED) + shine)
                green += share * _encode(g * g * _between(lit, triangles, t, u, v, GREEN) + shine)
                blue += share * _encode(b * b * _between(lit, triangles, t, u, v, BLUE) + shine)
            image[row, column, 0] = min(red + uncovered * background[row, column, 0], WHITE)
            image[row, column, 1] = min(green + uncovered * background[row, column, 1], WHITE)
            image[row, column, 2] = min(blue + uncovered * background[row, column, 2], WHITE)
    return image


@njit(nogil=True, fastmath=True, error_model="numpy")
def _between(
    values: np.ndarray, corners: np.ndarray, t: Scalar, u: Scalar, v: Scalar, channel: int
) -> Scalar:
    a = values[np.uint32(corners[t, 0]), channel]
    b = values[np.uint32(corners[t, 1]), channel]
    c = values[np.uint32(corners[t, 2]), channel]
    return a + (b - a) * u + (c - a) * v


@njit(nogil=True, fastmath=True, error_model="numpy")
def _encode(light: Scalar) -> Scalar:
    """Linear light on a scale of 255 squared, to a pixel value with a gamma of two."""
    return min(np.sqrt(max(light, ZERO)), np.float32(255))
