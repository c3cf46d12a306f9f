"""Draw one frame of a figure."""

from typing import NamedTuple

import numpy as np

from signreenactor.rendering.backing import Backing
from signreenactor.rendering.figure import Figure
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.shading import light_vertices, shade
from signreenactor.rendering.shadows import limb_shadows
from signreenactor.rendering.skinning import vertex_normals


class Posed(NamedTuple):
    """What changes in a figure from frame to frame."""

    vertices: np.ndarray  # (V, 3)
    creases: np.ndarray  # (V,) from 0 to 1
    uvs: np.ndarray  # (U, 2)
    limbs: np.ndarray  # (L, 2, 3) the ends of the capsules that cast shadows
    change: np.ndarray  # (V, 3) how far the expression has moved each vertex, in the bind pose
    bones: np.ndarray  # one frame of `rig.pose_bones`
    gaze: np.ndarray  # (2, 2) how far each pupil has moved

    @classmethod
    def still(cls, figure: Figure, vertices: np.ndarray) -> "Posed":
        """Just these vertices, with no creases and no moving shadows."""
        none = np.zeros_like(vertices)
        limbs = none[:0].reshape(0, 2, 3)
        return cls(vertices, none[:, 0].copy(), figure.uvs, limbs, none, none[:0], none[:2, :2])


class Drawing(NamedTuple):
    """A picture, with what `raster.rasterise` and `shading.light_vertices` found on the way."""

    picture: np.ndarray  # (size, size, 3) RGB
    owner: np.ndarray
    depth: np.ndarray
    planes: np.ndarray
    normals: np.ndarray  # (V, 3)
    lit: np.ndarray


def draw(figure: Figure, posed: Posed, backing: Backing | None = None) -> Drawing:
    vertices = posed.vertices
    normals = vertex_normals(vertices, figure.triangles)
    shadows = limb_shadows(vertices, normals, posed.limbs, figure.limb_radii, figure.key_direction)
    lit = light_vertices(
        normals,
        posed.creases,
        shadows,
        figure.exposure,
        figure.materials,
        figure.light_maps,
        figure.shadow_tints,
    )
    if backing:
        lit[:, -1] = backing.opacity_before(normals)
    owner, depth, planes = rasterise(vertices, figure.triangles, len(figure.background))
    picture = shade(
        owner,
        planes,
        figure.triangles,
        lit,
        figure.uv_triangles,
        posed.uvs,
        figure.materials,
        figure.texture,
        figure.light_maps,
        backing.over(figure.background, posed.bones) if backing else figure.background,
    )
    return Drawing(picture, owner, depth, planes, normals, lit)
