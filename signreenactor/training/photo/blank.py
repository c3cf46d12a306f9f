"""A built-in without the parts of the head that a photo brings: hair, lashes, ears and skull."""

import numpy as np
from scipy import ndimage

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import blendshape_weights
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import FAR, rasterise
from signreenactor.training.photo.editing import EYE, HAIR, SKIN, triangle_materials, with_triangles
from signreenactor.training.photo.shape import HeadSpace

# In the head's space.
EAR_DEPTH, HAIRLINE = 0.36, -0.42
TAPER = 0.7  # behind the ears the head narrows so fast that a turn does not show it
FLATTENING = 0.1  # a shallower face shows less of its sides, which no photo has
MIDDLE = np.array([0, 0.2, 0])
SEALED_LIPS = blendshape_weights(jawOpen=-0.015)  # or a tooth glints at the corners
ZOOM = 6  # at which the lids' edges are found


def face_and_body(mesh: RiggedMesh) -> RiggedMesh:
    space = HeadSpace.of(mesh.rest_points)
    x, y, z = space(mesh.vertices).T
    skull = (abs(x) < 0.7) & ((y < HAIRLINE) | ((z > EAR_DEPTH) & (y < 0.1)))
    materials = triangle_materials(mesh)
    cut = (materials == HAIR) | ((materials == SKIN) & skull[mesh.triangles].all(1))

    head = (mesh.materials == SKIN) & (abs(x) < 0.7)
    cheeks = abs(space(mesh.rest_points[[93, 323]])[:, 0]).mean()
    too_wide = (abs(x) - np.maximum(cheeks - TAPER * (z - EAR_DEPTH).clip(0), 0.1)).clip(0)
    too_wide *= head * smoothstep(z, EAR_DEPTH - 0.12, EAR_DEPTH) * smoothstep(y, 0.7, 0.35)
    vertices, rest_points = mesh.vertices.copy(), mesh.rest_points.copy()
    vertices[mesh.face_vertices] += np.tensordot(SEALED_LIPS, mesh.face_shapes, 1)
    vertices[:, 0] -= np.sign(x) * too_wide * space.unit
    vertices += (head * smoothstep(y, -0.08, -0.2))[:, None] * _tucked(mesh, space)
    for points in (vertices, rest_points[lm.FACE]):
        x, y, z = space(points).T
        front = smoothstep(z, EAR_DEPTH + 0.05, -0.05) * smoothstep(y + z.clip(0), 1.2, 0.75)
        points[:, 2] += FLATTENING * space.unit * front * (abs(x) < 0.7)
    pivots = mesh.pivots + vertices - mesh.vertices
    return with_triangles(
        mesh._replace(vertices=vertices, pivots=pivots, rest_points=rest_points), ~cut
    )


def _tucked(mesh: RiggedMesh, space: HeadSpace) -> np.ndarray:
    """(V, 3): moves what is beyond the face's outline to just behind it."""
    places, outline = space(mesh.vertices), space(mesh.rest_points[lm.FACE_OUTLINE])
    (bearing, radius), edge = (
        (np.arctan2(p[:, 0], -p[:, 1]), np.hypot(p[:, 0], p[:, 1]) + 1e-6)
        for p in (places, outline)
    )
    beyond = (radius - np.interp(bearing, *edge, period=2 * np.pi)).clip(0)
    return space.unit * np.column_stack([-0.9 * places[:, :2] * (beyond / radius)[:, None], beyond])


def true_landmarks(mesh: RiggedMesh) -> np.ndarray:
    """The mesh's face landmarks, with those of the lids and jaw moved to its own edges."""
    face = _with_true_lids(mesh)
    space = HeadSpace.of(face)
    skin = space(mesh.vertices[mesh.materials == SKIN]) - MIDDLE
    outline = space(face[lm.FACE_OUTLINE]) - MIDDLE
    outward, shifts = unit(outline * [1, 1, 0]), np.zeros(len(outline))
    for point in np.flatnonzero(outline[:, 1] > -0.35):
        place, out = outline[point], outward[point]
        near = (abs(skin @ np.cross(out, [0, 0, 1])) < 0.03) & (skin[:, 2] < place[2] + 0.06)
        reach = skin[near] @ out - place @ out
        shifts[point] = reach[reach < 0.08].max()
    shifts = ndimage.gaussian_filter1d(shifts, 1, mode="wrap")
    face[lm.FACE_OUTLINE] += outward * shifts[:, None] * space.unit
    return face


def _with_true_lids(mesh: RiggedMesh) -> np.ndarray:
    face, eyeballs = mesh.rest_points[lm.FACE].copy(), triangle_materials(mesh) == EYE
    for side, outline in enumerate(lm.EYE_OUTLINES):
        half = np.ptp(face[outline, 0])
        corner, size = face[outline].mean(0) - half, round(2 * half * ZOOM)
        owner, depth, _ = rasterise((mesh.vertices - corner) * ZOOM, mesh.triangles, size, size)
        labels, _ = ndimage.label((eyeballs[owner] & (depth < FAR))[:, ::4])
        opening = labels == np.bincount(labels[labels > 0]).argmax()
        columns = np.flatnonzero(opening.any(0))
        tops, bottoms = opening.argmax(0)[columns], size - opening[::-1].argmax(0)[columns]
        for lid, edge in ((lm.UPPER_LIDS[side], tops), (lm.LOWER_LIDS[side], bottoms)):
            x = (face[lid, 0] - corner[0]) * ZOOM
            face[lid, 1] = corner[1] + np.interp(x, columns, edge) / ZOOM
        for end in (lm.OUTER_EYE_CORNERS[side], lm.INNER_EYE_CORNERS[side]):
            x = (face[end, 0] - corner[0]) * ZOOM
            face[end, 1] = corner[1] + np.interp(x, columns, (tops + bottoms) / 2) / ZOOM
    return face
