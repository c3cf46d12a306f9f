"""Find where MediaPipe sees a mesh's face, and how each expression moves those points."""

from functools import cache

import numpy as np
from scipy.spatial import KDTree

from baking import studio
from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.rendering.drawing import Posed, draw
from signreenactor.rendering.interpolation import barycentric
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import rasterise
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.face_mesh import FaceMesh, face_crop

ZOOM = 2.5
PARTED_LIPS = {"jawOpen": 0.25}
_face_mesh = cache(FaceMesh)


def _with_expression(mesh: RiggedMesh, expression: dict[str, float]) -> np.ndarray:
    vertices = mesh.vertices.copy()
    for name, amount in expression.items():
        vertices[mesh.face_vertices] += amount * mesh.face_shapes[EXPRESSIONS.index(name)]
    return vertices


def _close_up(mesh: RiggedMesh) -> np.ndarray:
    """The shift that centres the face once it is zoomed."""
    return len(mesh.background) / 2 - ZOOM * mesh.vertices[mesh.face_vertices].mean(0)


def track_face(mesh: RiggedMesh, expression: dict[str, float]) -> np.ndarray:
    """(478, 3) in the mesh's pixels, with MediaPipe's own origin for depth."""
    shift, size = _close_up(mesh), len(mesh.background)
    vertices = _with_expression(mesh, expression) * ZOOM + shift
    image = draw(mesh, Posed.still(mesh, vertices)).picture
    rough = Crop(np.full(2, size / 2), 0.8 * size)
    points = (
        _face_mesh().settled(image, face_crop(_face_mesh().settled(image, rough).points)).points
    )
    return (points - shift * [1, 1, 0]) / ZOOM


def bind_face(mesh: RiggedMesh) -> tuple[np.ndarray, np.ndarray]:
    """The neutral (478, 3) face, and (E, 478, 3): how the skin under each point moves."""
    # The lips are parted so that each inner point finds its own lip.
    seen, shift = track_face(mesh, PARTED_LIPS), _close_up(mesh)
    vertices = _with_expression(mesh, PARTED_LIPS) * ZOOM + shift
    material = np.array(list(studio.MATERIALS))[mesh.materials[mesh.triangles[:, 0]]]
    bare = ~np.isin(material, ["cloth", "hair"])
    triangles, material = mesh.triangles[bare], material[bare]
    owner, depth = (
        a[:, ::4] for a in rasterise(vertices, triangles, *mesh.background.shape[:2])[:2]
    )
    rows, columns = np.nonzero((owner >= 0) & (material[owner] == "skin"))
    skin = np.column_stack([columns + 0.375, rows + 0.125, depth[rows, columns]])

    seen = seen * ZOOM + shift * [1, 1, 0]
    under = KDTree(skin[:, :2]).query(seen[lm.RIGID_FACE, :2])[1]
    depth_origin = np.median(skin[under, 2] - seen[lm.RIGID_FACE, 2])
    seen[:, 2] += depth_origin
    # Depth counts a little: it keeps the lips off the throat, and the chin off the neck.
    nearest = KDTree(skin * [1, 1, 0.2]).query(seen * [1, 1, 0.2])[1]
    corners = triangles[owner[rows[nearest], columns[nearest]]]
    shares = barycentric(vertices[corners][..., :2], skin[nearest, :2])

    shapes = np.zeros((len(EXPRESSIONS), *mesh.vertices.shape))
    shapes[:, mesh.face_vertices] = mesh.face_shapes
    expressions = (shapes[:, corners] * shares[..., None]).sum(2)
    expressions[:, [*np.ravel(lm.IRISES), *lm.RIGID_FACE]] = 0
    return track_face(mesh, {}) + [0, 0, (depth_origin - shift[2]) / ZOOM], expressions
