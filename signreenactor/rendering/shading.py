"""Light the vertices, then colour the pixels."""

from typing import Any

import numpy as np
from numba import njit

from signreenactor.rendering.raster import SAMPLE_X, SAMPLE_Y
from signreenactor.rendering.simd import row_mixer

Scalar = Any  # a 32-bit number inside a kernel, which numpy's stubs cannot follow
# A bare literal would widen the arithmetic around it to 64 bits.
ZERO: Scalar = np.float32(0)
ONE: Scalar = np.float32(1)
WHITE: Scalar = np.float32(255)
RED, GREEN, BLUE, SHINE, NORMAL_X, NORMAL_Y, CREASING, OPACITY = range(8)  # of a lit vertex
COVER, HIGHLIGHT = 5, 6  # of a texture that has it, and of a light map
_mix_cover, _mix_uvs, _mix_texels, _mix_light_maps, _mix_lit = map(row_mixer, (1, 2, 5, 7, 8))
# For each set of a pixel's samples, as four bits: their mean x and y, and their share of the pixel.
_SETS = np.arange(16)[:, None] >> np.arange(4) & 1
_MEANS = _SETS @ np.c_[SAMPLE_X, SAMPLE_Y] / _SETS.sum(1, keepdims=True).clip(1)
COVERAGE = np.c_[_MEANS, _SETS.mean(1)].astype(np.float32)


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
        lamps = _look_up(light_maps, material, x, y)
        for c in range(3):
            # Light scatters under the surface into half-shadow, but not into the dark.
            tint = shadow_tints[material, c]
            direct = lamps[c] * (key + tint * (ONE - key) * fill)
            lit[i, c] = direct + lamps[3 + c] * fill * (ONE + tint * (ONE - fill))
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
                same = 0
                for other in range(4):
                    same |= (ids[other] == ids[sample]) << other
                t, done = np.uint32(ids[sample]), done | same
                x = np.float32(column) + COVERAGE[same, 0] - planes[t, 0]
                y = np.float32(row) + COVERAGE[same, 1] - planes[t, 1]
                u, v = planes[t, 2] * x + planes[t, 3] * y, planes[t, 4] * x + planes[t, 5] * y
                shares = ONE - u - v, u, v
                light = _mix_lit(lit, _rows(triangles, t, 8), shares)
                x, y = _mix_uvs(uvs, _rows(uv_triangles, t, 2), shares)
                starts, weights = _around(texture, x, y, 0)
                r, g, b, shine, creases = _mix_texels(texture, starts, weights)
                if shine > 0:
                    material = materials[triangles[t, 0]]
                    reflected = _look_up(light_maps, material, light[NORMAL_X], light[NORMAL_Y])
                    shine *= reflected[HIGHLIGHT] * WHITE * light[SHINE]
                share = COVERAGE[same, 2] * light[OPACITY]
                if texture.shape[2] > COVER:
                    a, c = starts[0] + COVER, starts[2] + COVER
                    share *= (
                        _mix_cover(texture, (a, a + COVER + 1, c, c + COVER + 1), weights)[0]
                        / WHITE
                    )
                uncovered -= share
                share *= ONE - light[CREASING] * creases  # it may lighten, as for a tongue
                red += share * _encode(r * r * light[RED] + shine)
                green += share * _encode(g * g * light[GREEN] + shine)
                blue += share * _encode(b * b * light[BLUE] + shine)
                if done == 15:
                    break
            image[row, column, 0] = min(red + uncovered * background[row, column, 0], WHITE)
            image[row, column, 1] = min(green + uncovered * background[row, column, 1], WHITE)
            image[row, column, 2] = min(blue + uncovered * background[row, column, 2], WHITE)
    return image


@njit(nogil=True, fastmath=True, error_model="numpy")
def _rows(corners: np.ndarray, t: Scalar, width: int) -> tuple[int, int, int]:
    return corners[t, 0] * width, corners[t, 1] * width, corners[t, 2] * width


@njit(nogil=True, fastmath=True, error_model="numpy")
def _around(image: np.ndarray, x: Scalar, y: Scalar, first: int) -> tuple[Any, Any]:
    """Where the four nearest texels start in a (..., rows, columns, k) array, and their weights."""
    rows, columns, channels = image.shape[-3:]
    x = min(max(x, ZERO), np.float32(columns - 1.001))
    y = min(max(y, ZERO), np.float32(rows - 1.001))
    across, down = x - np.floor(x), y - np.floor(y)
    upper = ((first * rows + int(y)) * columns + int(x)) * channels
    lower = upper + columns * channels
    left, up = ONE - across, ONE - down
    starts = upper, upper + channels, lower, lower + channels
    return starts, (left * up, across * up, left * down, across * down)


@njit(nogil=True, fastmath=True, error_model="numpy")
def _look_up(light_maps: np.ndarray, material: int, x: Scalar, y: Scalar) -> Any:
    starts, weights = _around(light_maps, x, y, material)
    return _mix_light_maps(light_maps, starts, weights)


@njit(nogil=True, fastmath=True, error_model="numpy")
def _encode(light: Scalar) -> Scalar:
    """Linear light on a scale of 255 squared, to a pixel value with a gamma of two."""
    return min(np.sqrt(max(light, ZERO)), np.float32(255))
