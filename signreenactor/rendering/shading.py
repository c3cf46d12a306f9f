"""Light the vertices, then colour the pixels."""

from typing import Any

import numpy as np

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.rendering.raster import SAMPLE_X, SAMPLE_Y
from signreenactor.rendering.simd import load, sqrt, store, with_lane

Scalar = Any  # a 32-bit number inside a kernel, which numpy's stubs cannot follow
# A bare literal would widen the arithmetic around it to 64 bits.
ZERO: Scalar = np.float32(0)
ONE: Scalar = np.float32(1)
WHITE: Scalar = np.float32(255)
RED, GREEN, BLUE, SHINE, NORMAL_X, NORMAL_Y, CREASING, OPACITY = range(8)  # of a lit vertex
GLOSS, CREASES, COVER = 3, 4, 5  # of a texel; not every texture has the last
KEY, FILL, HIGHLIGHT, LAMPS = np.array([0, 3, 6, 7])  # channels of a light map, and their number
# For each set of a pixel's samples, as four bits: their mean x and y, and their share of the pixel.
_SETS = np.arange(16)[:, None] >> np.arange(4) & 1
_MEANS = _SETS @ np.c_[SAMPLE_X, SAMPLE_Y] / _SETS.sum(1, keepdims=True).clip(1)
COVERAGE = np.c_[_MEANS, _SETS.mean(1)].astype(np.float32)
TRIANGLE, COLUMN, SAMPLES = range(3)  # of a fragment: one triangle's part of one pixel


@kernel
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
    lit = np.empty((len(normals), 8), np.float32)
    half = np.float32(light_maps.shape[1] - 1.001) / np.float32(2)
    for i in range(len(normals)):
        material = materials[i]
        x, y = (normals[i, 0] + ONE) * half, (normals[i, 1] + ONE) * half
        key, fill = shadows[0, i] * exposure[i, 0], shadows[1, i] * exposure[i, 1]
        keys, fills = (
            _look_up(light_maps, material, KEY, x, y),
            _look_up(light_maps, material, FILL, x, y),
        )
        for k in range(3):
            # Light scatters under the surface into half-shadow, but not into the dark.
            tint = shadow_tints[material, k]
            direct = keys[k] * (key + tint * (ONE - key) * fill)
            lit[i, k] = direct + fills[k] * fill * (ONE + tint * (ONE - fill))
        lit[i, SHINE], lit[i, NORMAL_X], lit[i, NORMAL_Y] = (key + fill) * fill / 2, x, y
        lit[i, CREASING], lit[i, OPACITY] = min(creases[i], ONE) / WHITE, ONE
    return lit


@kernel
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
    image: np.ndarray,
    x0: int,
    y0: int,
) -> None:
    """Colour each triangle once in each pixel that it touches, weighted by its samples there.

    The samples are those of a window at `x0`, `y0` in the image, which is drawn on in place.
    A row goes through short loops in turn, so that its waits for memory overlap.
    """
    most = owner.shape[1] + 1
    rows, columns, channels = texture.shape
    # Eight bytes are read for a texel, which would pass the end of the last one.
    end, last = texture.size - channels, np.zeros(8, np.uint8)
    for k in range(channels):
        last[k] = texture[-1, -1, k]
    fragments, starts = np.empty((3, most), np.int32), np.empty(most, np.int32)
    lights, texels = np.empty((most, 8), np.float32), np.empty((most, 8), np.float32)
    places, sums = np.empty((2, most), np.float32), np.zeros((most // 4, 4), np.float32)
    for row in range(len(owner)):
        count = _fragments(owner, row, fragments, starts)
        for n in range(count):
            t, samples = np.uint32(fragments[TRIANGLE, n]), np.uint32(fragments[SAMPLES, n])
            w, u, v = weights_at(planes, t, fragments[COLUMN, n], row, samples)
            light = w * load(lit, 8 * triangles[t, 0], 8) + u * load(lit, 8 * triangles[t, 1], 8)
            light += v * load(lit, 8 * triangles[t, 2], 8)
            uv = w * load(uvs, 2 * uv_triangles[t, 0], 2) + u * load(uvs, 2 * uv_triangles[t, 1], 2)
            uv += v * load(uvs, 2 * uv_triangles[t, 2], 2)
            store(lights, 8 * n, light)
            places[0, n], places[1, n] = uv[0], uv[1]
        for n in range(count):
            left, places[0, n] = _cell(places[0, n], columns)
            top, places[1, n] = _cell(places[1, n], rows)
            starts[n] = (top * columns + left) * channels
        for n in range(count):
            a, c = starts[n], starts[n] + columns * channels
            upper = _between(load(texture, a, 8), load(texture, a + channels, 8), places[0, n])
            d = load(texture, c + channels, 8) if c + channels < end else load(last, 0, 8)
            lower = _between(load(texture, c, 8), d, places[0, n])
            store(texels, 8 * n, _between(upper, lower, places[1, n]))
        for n in range(count):
            shine = texels[n, GLOSS]
            if shine > 0:
                material = materials[np.uint32(triangles[np.uint32(fragments[TRIANGLE, n]), 0])]
                reflected = _look_up(
                    light_maps, material, FILL, lights[n, NORMAL_X], lights[n, NORMAL_Y]
                )
                shine *= reflected[HIGHLIGHT - FILL] * lights[n, SHINE]
            share = COVERAGE[np.uint32(fragments[SAMPLES, n]), 2] * lights[n, OPACITY]
            if channels > COVER:
                share *= texels[n, COVER] * (ONE / WHITE)
            albedo = load(texels, 8 * n, 4)
            linear = albedo * albedo * load(lights, 8 * n, 4) + shine * WHITE
            colour = min(sqrt(max(linear, 0)), WHITE)  # a gamma of two
            colour *= ONE - lights[n, CREASING] * texels[n, CREASES]  # it may lighten a tongue
            at = 4 * fragments[COLUMN, n]
            store(sums, at, load(sums, at, 4) + share * with_lane(colour, 3, ONE))
        left, right = np.int32(most), np.int32(0)
        for n in range(count):
            left, right = min(left, fragments[COLUMN, n]), max(right, fragments[COLUMN, n])
        if count:
            _resolve(sums, left, right + 1, image, (y0 + row) * image.shape[1] + x0)


@kernel_part
def weights_at(planes: np.ndarray, t: Scalar, column: int, row: int, samples: Scalar) -> tuple:
    """Of a triangle's three corners, in the middle of a set of one pixel's samples."""
    x = np.float32(column) + COVERAGE[samples, 0] - planes[t, 0]
    y = np.float32(row) + COVERAGE[samples, 1] - planes[t, 1]
    u, v = planes[t, 2] * x + planes[t, 3] * y, planes[t, 4] * x + planes[t, 5] * y
    return ONE - u - v, u, v


@kernel_part
def _fragments(owner: np.ndarray, row: int, found: np.ndarray, split: np.ndarray) -> Scalar:
    """How many there are in a row. Each candidate is written down, and counted only if it is one.

    That is quicker than asking first: a processor cannot guess where the edges are.
    """
    count = split_count = np.uint64(0)
    for column in range(owner.shape[1] // 4):
        ids = load(owner, row * owner.shape[1] + 4 * column, 4)
        a = ids[0]
        is_whole = (a ^ ids[1]) | (a ^ ids[2]) | (a ^ ids[3]) == 0
        found[TRIANGLE, count], found[COLUMN, count], split[split_count] = a, column, column
        count += np.uint64(is_whole & (a >= 0))
        split_count += np.uint64(not is_whole)
    found[SAMPLES, :count] = 15
    for n in range(split_count):
        column = split[n]
        ids = load(owner, row * owner.shape[1] + 4 * column, 4)
        a, b, c, d = ids[0], ids[1], ids[2], ids[3]
        ab, ac, ad, bc, bd, cd = a == b, a == c, a == d, b == c, b == d, c == d
        found[TRIANGLE, count], found[COLUMN, count] = a, column
        found[SAMPLES, count] = 1 | ab << 1 | ac << 2 | ad << 3
        count += np.uint64(a >= 0)
        found[TRIANGLE, count], found[COLUMN, count] = b, column
        found[SAMPLES, count] = 2 | bc << 2 | bd << 3
        count += np.uint64((b >= 0) & ~ab)
        found[TRIANGLE, count], found[COLUMN, count], found[SAMPLES, count] = c, column, 4 | cd << 3
        count += np.uint64((c >= 0) & ~(ac | bc))
        found[TRIANGLE, count], found[COLUMN, count], found[SAMPLES, count] = d, column, 8
        count += np.uint64((d >= 0) & ~(ad | bd | cd))
    return np.int64(count)


@kernel_part
def _resolve(sums: np.ndarray, left: Scalar, right: Scalar, image: np.ndarray, first: int) -> None:
    """Lay a row's summed colours, each with its summed share, over the image, and clear them."""
    for column in range(left, right):
        at, total = 3 * (first + column), load(sums, 4 * column, 3)
        uncovered = ONE - sums[np.uint64(column), 3]
        store(image, at, min(max(total + uncovered * load(image, at, 3), 0), WHITE))
    sums[left:right] = 0


@kernel_part
def _look_up(light_maps: np.ndarray, material: int, first: int, x: Scalar, y: Scalar) -> Any:
    """Four channels, from the `first`."""
    side = light_maps.shape[1]
    (column, across), (row, down) = _cell(x, side), _cell(y, side)
    a = ((material * side + row) * side + column) * LAMPS + first
    c = a + side * LAMPS
    upper = _between(load(light_maps, a, 4), load(light_maps, a + LAMPS, 4), across)
    lower = _between(load(light_maps, c, 4), load(light_maps, c + LAMPS, 4), across)
    return _between(upper, lower, down)


@kernel_part
def _cell(place: Scalar, count: int) -> tuple[Scalar, Scalar]:
    """The first of the two of `count` samples that a place lies between, and how far past it."""
    place = min(max(place, ZERO), np.float32(count - 1.001))
    first = min(max(np.int32(place), np.int32(0)), np.int32(count - 2))  # even for NaN
    return first, place - np.float32(first)


@kernel_part
def _between(start: Any, end: Any, share: Scalar) -> Any:
    return start + (end - start) * share
