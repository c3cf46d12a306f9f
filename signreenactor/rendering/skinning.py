"""Move the mesh with its bones."""

import numpy as np

from signreenactor.cores.kernels import kernel
from signreenactor.rendering.simd import load


@kernel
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
    for i in range(len(vertices)):
        bone, weight = np.uint32(bones[i, 0]), weights[i, 0]
        mix, turn = weight * load(pose, 17 * bone, 12), weight * load(pose, 17 * bone + 12, 4)
        scale = weight * pose[bone, 16]
        for slot in range(1, 4):
            bone, weight = np.uint32(bones[i, slot]), weights[i, slot]
            if weight == 0:
                break
            own = load(pose, 17 * bone + 12, 4)
            alike = own * turn  # q and -q are one turn: blend those on the same side
            turn += own * (-weight if alike[0] + alike[1] + alike[2] + alike[3] < 0 else weight)
            mix += weight * load(pose, 17 * bone, 12)
            scale += weight * pose[bone, 16]

        px, py, pz = pivots[i, 0], pivots[i, 1], pivots[i, 2]
        x, y, z = vertices[i, 0] - px, vertices[i, 1] - py, vertices[i, 2] - pz
        qx, qy, qz, qw = turn[0], turn[1], turn[2], turn[3]
        gain = np.float32(2) / (qx * qx + qy * qy + qz * qz + qw * qw)
        tx, ty, tz = gain * (qy * z - qz * y), gain * (qz * x - qx * z), gain * (qx * y - qy * x)
        turned = (
            x + qw * tx + qy * tz - qz * ty,
            y + qw * ty + qz * tx - qx * tz,
            z + qw * tz + qx * ty - qy * tx,
        )
        for axis in range(3):
            row = 4 * axis
            pivot = mix[row] * px + mix[row + 1] * py + mix[row + 2] * pz + mix[row + 3]
            posed[i, axis] = pivot + scale * turned[axis]
    return posed


@kernel
def vertex_normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Unit normals, weighted by the area of the triangles around each vertex."""
    normals = np.zeros_like(vertices)
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        x, y, z = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        px, py, pz = vertices[b, 0] - x, vertices[b, 1] - y, vertices[b, 2] - z
        qx, qy, qz = vertices[c, 0] - x, vertices[c, 1] - y, vertices[c, 2] - z
        for corner in (a, b, c):
            normals[corner, 0] += py * qz - pz * qy
            normals[corner, 1] += pz * qx - px * qz
            normals[corner, 2] += px * qy - py * qx
    for i in range(len(normals)):
        x, y, z = normals[i, 0], normals[i, 1], normals[i, 2]
        length = np.sqrt(x * x + y * y + z * z) + np.float32(1e-20)
        normals[i, 0], normals[i, 1], normals[i, 2] = x / length, y / length, z / length
    return normals


@kernel
def blend(weights: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """The sum of (n, m) shapes by (n,) weights. Most weights are 0, and their shapes go unread."""
    total = np.zeros(shapes.shape[1], np.float32)
    for n in range(len(weights)):
        weight = weights[n]
        if weight != 0:
            for m in range(len(total)):
                total[m] += weight * shapes[n, m]
    return total


@kernel
def add_rows(points: np.ndarray, rows: np.ndarray, moves: np.ndarray) -> None:
    """`points[rows] += moves`, without numpy's temporary copy."""
    for n in range(len(rows)):
        for axis in range(moves.shape[1]):
            points[rows[n], axis] += moves[n, axis]
