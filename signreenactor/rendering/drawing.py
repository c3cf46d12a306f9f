"""Draw one frame of a mesh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.interpolation import add_interpolated
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import front_vertices, rasterise, rasterise_window, row_spans
from signreenactor.rendering.scene import Camera
from signreenactor.rendering.shading import light_vertices, shade
from signreenactor.rendering.shadows import limb_shadows
from signreenactor.rendering.skinning import vertex_normals

BAND_PIXELS = 40_000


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

    picture: np.ndarray  # (height, width, 3) RGB
    owner: np.ndarray
    depth: np.ndarray
    planes: np.ndarray
    normals: np.ndarray  # (V, 3)
    lit: np.ndarray

    def spread(self, triangles: np.ndarray, values: np.ndarray) -> np.ndarray:
        """(height, width, K) from (V, K); 0 off the mesh."""
        spread = np.zeros((*self.picture.shape[:2], values.shape[1]), np.float32)
        self.add_spread(spread, triangles, values.astype(np.float32), np.zeros(2, int))
        return spread

    def add_spread(
        self, window: np.ndarray, triangles: np.ndarray, values: np.ndarray, corner: np.ndarray
    ) -> None:
        """To a window on the picture, which starts at this corner and may pass its edges."""
        add_interpolated(window, self.owner, self.planes, triangles, values, corner)


class Lighting(NamedTuple):
    """One frame's, which is the same through any camera."""

    normals: np.ndarray
    lit: np.ndarray


def draw(mesh: RiggedMesh, posed: Posed, billboard: HairBillboard | None = None) -> Drawing:
    """In the target's own picture."""
    camera = Camera((len(mesh.background), len(mesh.background)))
    behind = billboard.over(mesh.background, posed.bones, camera) if billboard else mesh.background
    return draw_through(camera, mesh, posed, light(mesh, posed, billboard), behind)


def light(mesh: RiggedMesh, posed: Posed, billboard: HairBillboard | None = None) -> Lighting:
    vertices = posed.vertices
    normals, shown = (
        vertex_normals(vertices, mesh.triangles),
        front_vertices(vertices, mesh.triangles),
    )
    shadows = limb_shadows(
        vertices, normals, shown, posed.limbs, mesh.limb_radii, mesh.key_direction
    )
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
    return Lighting(normals, lit)


def draw_through(
    camera: Camera, mesh: RiggedMesh, posed: Posed, lighting: Lighting, behind: np.ndarray
) -> Drawing:
    """`behind` is RGB, of the camera's size."""
    raster = rasterise(camera.project(posed.vertices), mesh.triangles, *camera.size)
    return _shaded(raster, mesh, posed, lighting, behind.copy(), 0, 0)


def _shaded(
    raster: tuple,
    mesh: RiggedMesh,
    posed: Posed,
    lighting: Lighting,
    picture: np.ndarray,
    left: int,
    top: int,
) -> Drawing:
    owner, depth, planes = raster
    shade(
        owner,
        planes,
        mesh.triangles,
        lighting.lit,
        mesh.uv_triangles,
        posed.uvs,
        mesh.materials,
        mesh.texture,
        mesh.light_maps,
        picture,
        left,
        top,
    )
    window = picture[top : top + len(owner), left : left + owner.shape[1] // 4]
    return Drawing(window, owner, depth, planes, *lighting)


def bands(
    camera: Camera, mesh: RiggedMesh, posed: Posed, lighting: Lighting, picture: np.ndarray
) -> Iterator[tuple[np.ndarray, Drawing]]:
    """Draws on the picture, in place, and gives each band's corner and drawing.

    It is sooner done so: a band's samples stay in the cache, and few are beside the mesh.
    """
    (width, height), vertices = camera.size, camera.project(posed.vertices)
    (x, y, _), spans = vertices.T, row_spans(vertices, mesh.triangles)
    left, right = np.clip([x.min(), x.max() + 1], 0, width).astype(int).tolist()
    rows = BAND_PIXELS // max(right - left, 1)
    for top in range(int(np.clip(y.min(), 0, height)), height * (left < right), rows):
        band, corner = picture[top : top + rows, left:right], np.array([left, top])
        raster = rasterise_window(vertices, mesh.triangles, spans, left, top, *band.shape[1::-1])
        yield corner, _shaded(raster, mesh, posed, lighting, picture, left, top)
