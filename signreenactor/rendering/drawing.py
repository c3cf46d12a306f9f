"""Draw one frame of a mesh."""

from typing import NamedTuple

import numpy as np

from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.shading import light_vertices, shade
from signreenactor.rendering.shadows import limb_shadows
from signreenactor.rendering.skinning import vertex_normals


class Posed(NamedTuple):
    """What changes in a mesh from frame to frame."""

    vertices: np.ndarray  # (V, 3)
    creases: np.ndarray  # (V,) from 0 to 1
    uvs: np.ndarray  # (U, 2)
    limbs: np.ndarray  # (L, 2, 3) the ends of the capsules that cast shadows
    change: np.ndarray  # (V, 3) how far the expression has moved each vertex, in the bind pose
    bones: np.ndarray  # one frame of `rig.pose_bones`
    gaze: np.ndarray  # (2, 2) how far each pupil has moved

    @classmethod
    def still(cls, mesh: RiggedMesh, vertices: np.ndarray) -> "Posed":
        """Just these vertices, with no creases and no moving shadows."""
        none = np.zeros_like(vertices)
        limbs = none[:0].reshape(0, 2, 3)
        return cls(vertices, none[:, 0].copy(), mesh.uvs, limbs, none, none[:0], none[:2, :2])


class Drawing(NamedTuple):
    """A picture, with what `raster.rasterise` and `shading.light_vertices` found on the way."""

    picture: np.ndarray  # (size, size, 3) RGB
    owner: np.ndarray
    depth: np.ndarray
    planes: np.ndarray
    normals: np.ndarray  # (V, 3)
    lit: np.ndarray


def draw(mesh: RiggedMesh, posed: Posed, billboard: HairBillboard | None = None) -> Drawing:
    vertices = posed.vertices
    normals = vertex_normals(vertices, mesh.triangles)
    shadows = limb_shadows(vertices, normals, posed.limbs, mesh.limb_radii, mesh.key_direction)
    lit = light_vertices(
        normals,
        posed.creases,
        shadows,
        mesh.exposure,
        mesh.materials,
        mesh.light_maps,
        mesh.shadow_tints,
    )
    if billboard:
        lit[:, -1] = billboard.opacity_before(normals)
    owner, depth, planes = rasterise(vertices, mesh.triangles, len(mesh.background))
    picture = shade(
        owner,
        planes,
        mesh.triangles,
        lit,
        mesh.uv_triangles,
        posed.uvs,
        mesh.materials,
        mesh.texture,
        mesh.light_maps,
        billboard.over(mesh.background, posed.bones) if billboard else mesh.background,
    )
    return Drawing(picture, owner, depth, planes, normals, lit)
