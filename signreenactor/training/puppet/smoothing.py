"""Values known at some vertices, carried smoothly over the whole mesh."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from signreenactor.motion.curves import length
from signreenactor.rendering.mesh import RiggedMesh


def over_mesh(mesh: RiggedMesh, sums: np.ndarray, weights: np.ndarray, reach: float) -> np.ndarray:
    """(V, K) from weighted (V, K) sums. With weights near 1, it evens out over `reach` pixels."""
    start, end = mesh.triangles.ravel(), np.roll(mesh.triangles, 1, 1).ravel()
    stiffness = np.square(reach / length(mesh.vertices[start] - mesh.vertices[end]).clip(1))
    links = sparse.csr_array((stiffness / 2, (start, end)), shape=(len(weights),) * 2)
    links = links + links.T
    system = sparse.diags_array(links.sum(1) + weights + 1e-7) - links
    return splu(sparse.csc_array(system, dtype=np.float64)).solve(sums.astype(np.float64))
