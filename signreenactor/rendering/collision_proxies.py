"""The sparse covers of a mesh's head and torso, which retargeting keeps the hands in front of."""

import numpy as np

from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.rig import BONES


def collision_proxies(mesh: RiggedMesh) -> dict[str, np.ndarray]:
    """As the fields of `Proportions`."""
    trunk = ["hips", "chest", "left_shoulder", "right_shoulder"]
    return {
        "head_surface": _front(mesh, ["head"], 11),
        "torso_surface": _front(mesh, trunk, 20),
    }


def _front(mesh: RiggedMesh, bones: list[str], spacing: int) -> np.ndarray:
    """A grid of points on the side of these bones' skin that faces the camera."""
    size = len(mesh.background)
    own = np.isin(mesh.bones[:, 0], [BONES.index(bone) for bone in bones])
    triangles = mesh.triangles[own[mesh.triangles].all(1)]
    owner, depth, _ = rasterise(mesh.vertices, triangles, size, 2 * size)
    rows = np.arange(0, size + 3 * spacing, spacing)
    x, y = np.meshgrid(np.arange(size // 2 % spacing, size, spacing), rows)
    return np.stack([x, y, depth[y, 4 * x]], -1)[owner[y, 4 * x] >= 0].astype(np.float32)
