"""Draw one frame of a figure."""

from typing import NamedTuple

import numpy as np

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


def draw(figure: Figure, posed: Posed) -> np.ndarray:
    """The RGB picture of the posed figure."""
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
    owner, _, planes = rasterise(vertices, figure.triangles, len(figure.background))
    return shade(
        owner,
        planes,
        figure.triangles,
        lit,
        figure.uv_triangles,
        posed.uvs,
        figure.materials,
        figure.texture,
        figure.light_maps,
        figure.background,
    )
