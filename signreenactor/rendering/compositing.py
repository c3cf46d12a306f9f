"""Add a refiner's changes, made at the target's own scale, to a drawing at any other."""

import numpy as np

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.rendering.shading import ONE, WHITE, ZERO, Scalar

# Channels of a layer, after the levels to add to red, green and blue.
DARKNESS, COVER = np.array([3, 4])
FLOOR = np.float32(0.03)  # of a pixel: less of a part says nothing about its change
MOST_GAIN = np.float32(2.5)
HALF = np.float32(0.5)


@kernel
def composite(
    picture: np.ndarray, cover: np.ndarray, layer: np.ndarray, origin: np.ndarray, step: Scalar
) -> None:
    """In place. Pixel (x, y) of the picture is at `origin + step * (x, y)` in the layer.

    `cover` is the part's share of each pixel of the picture. Where that differs from the layer's,
    at an edge, the change and the shadow are scaled to fit it, so that neither leaves a halo.
    """
    last = np.float32(len(layer) - 1)
    rows, at = np.empty((len(layer), 5), np.float32), np.empty(5, np.float32)
    for row in range(picture.shape[0]):
        y = min(max(origin[1] + step * np.float32(row), ZERO), last)
        (i, j, k, m), (a, b, c, d) = _taps(y, len(layer))
        for n in range(len(layer)):
            for q in range(5):
                rows[n, q] = (
                    a * layer[i, n, q]
                    + b * layer[j, n, q]
                    + c * layer[k, n, q]
                    + d * layer[m, n, q]
                )
        for column in range(picture.shape[1]):
            x, own = min(max(origin[0] + step * np.float32(column), ZERO), last), cover[row, column]
            if own == 0 and rows[int(x + HALF), DARKNESS] < 0.002:
                continue
            (i, j, k, m), (a, b, c, d) = _taps(x, len(layer))
            for q in range(5):
                at[q] = a * rows[i, q] + b * rows[j, q] + c * rows[k, q] + d * rows[m, q]
            coarse = min(max(at[COVER], ZERO), ONE)
            gain = min((own + FLOOR) / (coarse + FLOOR), MOST_GAIN)
            shaded = at[DARKNESS] * min((ONE - own + FLOOR) / (ONE - coarse + FLOOR), MOST_GAIN)
            for q in range(3):
                level = (np.float32(picture[row, column, q]) + gain * at[q]) * (ONE - shaded)
                picture[row, column, q] = min(max(level + HALF, ZERO), WHITE)


@kernel_part
def _taps(place: Scalar, count: int) -> tuple[tuple, tuple]:
    """The indices and weights of Catmull-Rom interpolation."""
    first = int(place)
    t = place - np.float32(first)
    u = ONE - t
    before, after = -HALF * t * u * u, -HALF * t * t * u
    indices = max(first - 1, 0), first, min(first + 1, count - 1), min(first + 2, count - 1)
    return indices, (before, u - before - before + after, t - after - after + before, after)
