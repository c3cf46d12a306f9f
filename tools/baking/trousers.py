"""Straight trousers, from under the top's hem to the knees."""

import numpy as np

from baking import folds
from baking.body import Body
from baking.folds import Fold
from baking.garment import ARM, BACK, above_hem
from baking.patterns import line, noise, speckle, spot
from baking.surface import Surface, Texels
from signreenactor.motion.curves import smoothstep

BELOW_KNEE = 0.05  # metres
STANCE = 0.082  # metres from the middle to each knee


def make_trousers(body: Body) -> tuple[Surface, np.ndarray]:
    """The cloth, and its folds."""
    skin, pelvis, knee = body.skin, body.joint("pelvis"), body.joint("l-knee")
    skin = skin.touching((above_hem(body, skin.vertices) < 0.04) & (body.share(skin, *ARM) < 0.01))
    cloth = skin.clipped(knee[1] + BELOW_KNEE - skin.vertices[:, 1])
    down = (cloth.vertices[:, 1] - pelvis[1]) / (knee[1] - pelvis[1])
    cloth = cloth.moved(cloth.smoothed(cloth.vertices, smoothstep(down, 1.1, 0.9), 8))
    ease = np.interp(down, [0.03, 0.25, 0.6, 1], [-0.006, 0.008, 0.016, 0.024])
    vertices = cloth.vertices + cloth.smoothed(cloth.normals, 1, 10) * ease[:, None]
    vertices[:, 0] -= np.tanh(vertices[:, 0] / 0.04) * (knee[0] - STANCE) * down.clip(0)
    cloth = cloth.moved(vertices)
    cloth = cloth.touching(cloth.normals[:, 2] < BACK).refined(0.032)

    at, front = cloth.vertices, smoothstep(cloth.normals[:, 2], 0.2, -0.3)
    crotch = pelvis + [0, 0.12, -0.05]
    kinds = [
        Fold(
            12,
            front * spot(at, crotch - [0, 0.02, 0], [0.09, 0.04, 0.2]),
            at - crotch,
            0.2,
            0.08,
            0.007,
            0.0015,
        ),
        Fold(
            12,
            front * line(at[:, 1] - knee[1] + 0.15, 0.1),
            np.array([0, 1, 0]),
            0.3,
            0.15,
            0.013,
            0.004,
        ),
        Fold(60, front, np.array([1, 0.3, 0]), 0.6, 0.05, 0.006, 0.0007),
    ]
    creases = folds.scatter(cloth, kinds, body.random("trousers"))
    lift = folds.lift(creases, at) * smoothstep(above_hem(body, at), 0, -0.05)
    return cloth.moved(at + cloth.normals * lift[:, None]), creases


def paint_trousers(body: Body, creases: np.ndarray, texels: Texels) -> np.ndarray:
    at = texels.position
    x, y, _ = (at - body.joint("pelvis")).T
    fly = np.hypot(x.clip(0), (y - 0.04).clip(0)) - 0.032
    seams = line(x, 0.002) + 0.5 * line(fly, 0.0016) * (x > 0)
    twill = 0.02 * speckle(at, [0.003, 0.005, 0.003]) + 0.012 * noise(at, 0.05)
    under_top = smoothstep(above_hem(body, at), -0.022, 0.004)
    shade = (1 + folds.relief(creases, at) + twill - 0.25 * seams) * (1 - 0.35 * under_top)
    return np.column_stack([np.outer(shade, body.character.trousers), np.zeros(len(at))])
