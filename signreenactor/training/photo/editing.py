"""Cut and join a rigged mesh and its texture."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from signreenactor.rendering.mesh import RiggedMesh

SKIN, HAND, HAIR, EYE, MOUTH = 0, 1, 3, 4, 5  # a built-in's materials
PER_VERTEX = ("vertices", "bones", "bone_weights", "pivots", "materials", "exposure")


def triangle_materials(mesh: RiggedMesh) -> np.ndarray:
    return mesh.materials[mesh.triangles[:, 0]]


def with_triangles(mesh: RiggedMesh, kept: np.ndarray) -> RiggedMesh:
    """Only these triangles, and only their vertices."""
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    moving = np.isin(mesh.face_vertices, used)
    return mesh._replace(
        triangles=triangles.reshape(-1, 3),
        uv_triangles=mesh.uv_triangles[kept],
        face_vertices=np.searchsorted(used, mesh.face_vertices[moving]),
        face_shapes=mesh.face_shapes[:, moving],
        face_creases=mesh.face_creases[:, moving],
        **{name: getattr(mesh, name)[used] for name in PER_VERTEX},
    ).as_stored()


def islands(mesh: RiggedMesh) -> np.ndarray:
    """(T,): a number for each connected piece of the texture's layout."""
    corners = mesh.uv_triangles
    links = (np.ones(corners.size), (corners.ravel(), np.roll(corners, 1, 1).ravel()))
    graph = sparse.coo_array(links, shape=(len(mesh.uvs),) * 2)
    return connected_components(graph, directed=False)[1][corners[:, 0]]


class Atlas:
    """A texture that grows downward as pictures are added to it."""

    def __init__(self, texture: np.ndarray) -> None:
        solid = np.full((*texture.shape[:2], 6 - texture.shape[2]), 255, np.uint8)
        self.texture = np.dstack([texture, solid])
        self._left, self._top = 0, len(texture)

    def add(self, picture: np.ndarray) -> np.ndarray:
        """Returns the uv of the picture's first texel."""
        (height, width), (rows, columns) = picture.shape[:2], self.texture.shape[:2]
        if self._left + width > columns:
            self._left, self._top = 0, rows
        left, top = self._left, self._top
        more = (0, max(top + height - rows, 0)), (0, max(width - columns, 0)), (0, 0)
        self.texture = np.pad(self.texture, more)
        self.texture[top : top + height, left : left + width] = picture.round().clip(0, 255)
        self._left += width
        return np.array([left, top])
