"""Draw one frame of a mesh."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.interpolation import add_interpolated
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import front_vertices, rasterise_window, row_spans
from signreenactor.rendering.scene import Camera
from signreenactor.rendering.shading import light_vertices, shade
from signreenactor.rendering.shadows import limb_shadows
from signreenactor.rendering.skinning import vertex_normals

BAND_PIXELS = 40_000
Pair = tuple[int, int]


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
        self.add_spread(spread, triangles, np.ascontiguousarray(values, "f4"), np.zeros(2, int))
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
    picture = behind.copy()
    return Projected(camera, mesh, posed, lighting).draw(picture, (0, 0), (0, 0), camera.size)


class Projected:
    """A posed and lit mesh as a camera sees it, to be drawn a window at a time."""

    def __init__(self, camera: Camera, mesh: RiggedMesh, posed: Posed, lighting: Lighting) -> None:
        self._mesh, self._uvs, self._lighting = mesh, posed.uvs, lighting
        self._vertices = camera.project(posed.vertices)
        self._spans = row_spans(self._vertices, mesh.triangles)

    def draw(self, picture: np.ndarray, at: Pair, corner: Pair, size: Pair) -> Drawing:
        """The camera's window of this corner and size, in place on a picture `at` this pixel."""
        mesh, (left, top), (width, height) = self._mesh, at, size
        owner, depth, planes = rasterise_window(
            self._vertices, mesh.triangles, self._spans, *corner, width, height
        )
        shade(
            owner,
            planes,
            mesh.triangles,
            self._lighting.lit,
            mesh.uv_triangles,
            self._uvs,
            mesh.materials,
            mesh.texture,
            mesh.light_maps,
            picture,
            left,
            top,
        )
        window = picture[top : top + height, left : left + width]
        return Drawing(window, owner, depth, planes, *self._lighting)

    def bands(self, picture: np.ndarray) -> Iterator[tuple[Pair, Drawing]]:
        """Draws on the camera's whole picture, in place, and gives each band's corner and drawing.

        It is sooner done so: a band's samples stay in the cache, and few are beside the mesh.
        """
        (height, width, _), (x, y, _) = picture.shape, self._vertices.T
        left, right = max(int(x.min()), 0), min(int(x.max()) + 1, width)
        rows = BAND_PIXELS // max(right - left, 1)
        for top in range(max(int(y.min()), 0), height * (left < right), rows):
            corner, size = (left, top), (right - left, min(rows, height - top))
            yield corner, self.draw(picture, corner, corner, size)
