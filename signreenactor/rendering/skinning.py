"""Move the mesh with its bones."""

import numpy as np

from signreenactor.cores.kernels import kernel
from signreenactor.rendering.simd import load, store, with_lane

_ZEROS = np.zeros(4, np.float32)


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
    sums, normals = np.zeros((len(vertices), 4), np.float32), np.empty_like(vertices)
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        corner = load(vertices, 3 * a, 3)
        p, q = load(vertices, 3 * b, 3) - corner, load(vertices, 3 * c, 3) - corner
        area = with_lane(load(_ZEROS, 0, 4), 0, p[1] * q[2] - p[2] * q[1])
        area = with_lane(
            with_lane(area, 1, p[2] * q[0] - p[0] * q[2]), 2, p[0] * q[1] - p[1] * q[0]
        )
        for vertex in (a, b, c):
            store(sums, 4 * vertex, load(sums, 4 * vertex, 4) + area)
    for i in range(len(normals)):
        x, y, z = sums[i, 0], sums[i, 1], sums[i, 2]
        per_length = np.float32(1) / (np.sqrt(x * x + y * y + z * z) + np.float32(1e-20))
        normals[i, 0], normals[i, 1], normals[i, 2] = x * per_length, y * per_length, z * per_length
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
    """`points[rows] += moves`, for which numpy takes ten times as long."""
    for n in range(len(rows)):
        for axis in range(moves.shape[1]):
            points[rows[n], axis] += moves[n, axis]
