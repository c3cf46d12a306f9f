"""Draw one frame of a figure."""

import numpy as np

from signreenactor.rendering.figure import Figure
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.shading import light_vertices, shade
from signreenactor.rendering.shadows import limb_shadows
from signreenactor.rendering.skinning import vertex_normals


def draw(figure: Figure, vertices: np.ndarray, uvs: np.ndarray, limbs: np.ndarray) -> np.ndarray:
    """The RGB picture of the figure with these posed vertices, uvs and shadow-casting limbs."""
    normals = vertex_normals(vertices, figure.triangles)
    shadows = limb_shadows(vertices, normals, limbs, figure.limb_radii, figure.key_direction)
    lit = light_vertices(
        normals, shadows, figure.exposure, figure.materials, figure.light_maps, figure.shadow_tints
    )
    owner, _, planes = rasterise(vertices, figure.triangles, len(figure.background))
    return shade(
        owner,
        planes,
        figure.triangles,
        lit,
        figure.uv_triangles,
        uvs,
        figure.materials,
        figure.texture,
        figure.light_maps,
        figure.background,
    )
