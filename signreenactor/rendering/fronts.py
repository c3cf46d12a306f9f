"""The sparse covers of a figure's head and torso, which retargeting keeps the hands in front of."""

import numpy as np

from signreenactor.rendering.figure import Figure
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.rig import BONES


def front_surfaces(figure: Figure) -> dict[str, np.ndarray]:
    """As the fields of `Proportions`."""
    trunk = ["hips", "chest", "left_shoulder", "right_shoulder"]
    return {
        "head_surface": _front(figure, ["head"], 11),
        "torso_surface": _front(figure, trunk, 20),
    }


def _front(figure: Figure, bones: list[str], spacing: int) -> np.ndarray:
    """A grid of points on the side of these bones' skin that faces the camera."""
    size = len(figure.background)
    own = np.isin(figure.bones[:, 0], [BONES.index(bone) for bone in bones])
    triangles = figure.triangles[own[figure.triangles].all(1)]
    owner, depth, _ = rasterise(figure.vertices, triangles, 2 * size)
    rows = np.arange(0, size + 3 * spacing, spacing)
    x, y = np.meshgrid(np.arange(size // 2 % spacing, size, spacing), rows)
    return np.stack([x, y, depth[y, 4 * x]], -1)[owner[y, 4 * x] >= 0].astype(np.float32)
