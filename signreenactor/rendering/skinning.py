"""Move the mesh with its bones."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def skin(
    vertices: np.ndarray,
    pivots: np.ndarray,
    bones: np.ndarray,
    weights: np.ndarray,
    pose: np.ndarray,
) -> np.ndarray:
    """Place each vertex's pivot by linear blending, and turn the vertex rigidly about it.

    Unlike plain linear blending, this keeps the volume of bent knuckles and twisted wrists.
    `pose` is one frame of `rig.pose_bones`.
    """
    posed = np.empty_like(vertices)
    mix = np.empty(17, np.float32)
    for i in range(len(vertices)):
        mix[:] = 0
        for slot in range(4):
            bone, weight = bones[i, slot], weights[i, slot]
            if weight == 0:
                break
            agreement = np.float32(0)  # q and -q are one turn: blend those on the same side
            for k in range(12, 16):
                agreement += pose[bone, k] * mix[k]
            for k in range(17):
                mix[k] += pose[bone, k] * (-weight if agreement < 0 and 12 <= k < 16 else weight)

        px, py, pz = pivots[i, 0], pivots[i, 1], pivots[i, 2]
        x, y, z = vertices[i, 0] - px, vertices[i, 1] - py, vertices[i, 2] - pz
        qx, qy, qz, qw = mix[12], mix[13], mix[14], mix[15]
        gain = 2 / (qx * qx + qy * qy + qz * qz + qw * qw)
        tx, ty, tz = gain * (qy * z - qz * y), gain * (qz * x - qx * z), gain * (qx * y - qy * x)
        turned = (
            x + qw * tx + qy * tz - qz * ty,
            y + qw * ty + qz * tx - qx * tz,
            z + qw * tz + qx * ty - qy * tx,
        )
        for axis in range(3):
            row = 4 * axis
            pivot = mix[row] * px + mix[row + 1] * py + mix[row + 2] * pz + mix[row + 3]
            posed[i, axis] = pivot + mix[16] * turned[axis]
    return posed


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def vertex_normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Unit normals, weighted by the area of the triangles around each vertex."""
    normals = np.zeros_like(vertices)
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        for axis in range(3):
            j, k = (axis + 1) % 3, (axis + 2) % 3
            area = (vertices[b, j] - vertices[a, j]) * (vertices[c, k] - vertices[a, k])
            area -= (vertices[b, k] - vertices[a, k]) * (vertices[c, j] - vertices[a, j])
            normals[a, axis] += area
            normals[b, axis] += area
            normals[c, axis] += area
    for i in range(len(normals)):
        length = np.sqrt(normals[i, 0] ** 2 + normals[i, 1] ** 2 + normals[i, 2] ** 2) + 1e-20
        for axis in range(3):
            normals[i, axis] /= length
    return normals
