"""The hair and ears: a sheet with a soft edge, which lies on the face and falls behind the neck."""

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.filling import filled, grown, shrunk
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.raster import FAR, rasterise
from signreenactor.rendering.rig import BONES
from signreenactor.training.photo.portrait import FACE, Portrait, blurred
from signreenactor.training.photo.shape import FaceFit, HeadSpace

CELL = 12  # portrait pixels
# In the head's own space.
EAR_DEPTH, NAPE_DEPTH = 0.3, 0.85
OVERLAP, CLEARANCE = 0.1, 0.015  # how far the sheet runs on behind the face, and how closely
FALL = 0.3, 0.85  # the levels between which it leaves the head for the back
REACH = 0.08  # over which the face's movements die away in it


def with_hair(
    mesh: RiggedMesh,
    space: HeadSpace,
    on_face: np.ndarray,
    fit: FaceFit,
    portrait: Portrait,
    opacity: np.ndarray,
) -> RiggedMesh:
    """The sheet's vertices, uvs and triangles come last. Its uvs are the portrait's pixels."""
    depth, hidden = _depth(mesh, space, on_face, fit, portrait, opacity)
    pixels, triangles = _grid((opacity > 0.02) & ~hidden)
    placed = np.column_stack([pixels, depth[pixels[:, 1], pixels[:, 0]]])
    vertices = fit.pose.inverse()(placed)

    # Beside the face it goes where the face went, and moves as the face does.
    own = np.unique(mesh.triangles[on_face])
    unposed = fit.pose.inverse()(fit.in_photo[own])
    distances, nearest = KDTree(unposed).query(vertices, 4)
    shares = np.exp(-np.square(distances / (REACH * space.unit))) / 4
    shares *= smoothstep(space(vertices)[:, 1:2], 0.2, 0)
    vertices += np.einsum("vn,vni->vi", shares, (mesh.vertices[own] - unposed)[nearest])
    shapes = np.zeros((len(mesh.face_shapes), *mesh.vertices.shape), np.float32)
    shapes[:, mesh.face_vertices] = mesh.face_shapes
    moving = np.flatnonzero(shares.sum(1) > 0.02)
    moves = np.einsum("vn,evni->evi", shares[moving], shapes[:, own[nearest[moving]]])

    fallen = smoothstep(space(vertices)[:, 1], *FALL)
    vertices[:, 2] += fallen * (space.origin[2] + NAPE_DEPTH * space.unit - vertices[:, 2])
    low = smoothstep(space(vertices)[:, 1], FALL[0], FALL[1] + 0.2)
    weights = np.column_stack([1 - low, low, 0 * low, 0 * low])
    order = np.argsort(-weights, axis=1, kind="stable")
    added = {
        "vertices": vertices,
        "pivots": vertices,
        "bones": np.array([BONES.index("head"), BONES.index("chest"), 0, 0])[order],
        "bone_weights": np.take_along_axis(weights, order, 1),
        "materials": np.full(len(vertices), len(mesh.light_maps) - 1),
        "exposure": np.ones((len(vertices), 2)),
        "triangles": triangles + len(mesh.vertices),
        "uvs": pixels,
        "gaze_shift": np.zeros_like(pixels),
        "uv_triangles": triangles + len(mesh.uvs),
        "face_vertices": moving + len(mesh.vertices),
    }
    return mesh._replace(
        face_shapes=np.concatenate([mesh.face_shapes, moves], 1),
        face_creases=np.pad(mesh.face_creases, ((0, 0), (0, len(moving)))),
        **{name: np.concatenate([getattr(mesh, name), more]) for name, more in added.items()},
    ).as_stored()


def _depth(
    mesh: RiggedMesh,
    space: HeadSpace,
    on_face: np.ndarray,
    fit: FaceFit,
    portrait: Portrait,
    opacity: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """At each of the portrait's pixels; and where the face always hides the sheet."""
    side, unit = len(opacity), space.unit * fit.pose.scale.item()
    front = rasterise(fit.in_photo.astype(np.float32), mesh.triangles[on_face], side, side)[1][
        :, ::4
    ]
    outline, (_, y) = portrait.polygon(lm.FACE_OUTLINE), portrait.grid()
    ears, facing = fit.pose(space.origin + [0, 0, EAR_DEPTH * space.unit])[0], fit.pose.rotation[2]
    rows, columns = np.indices(opacity.shape)
    plane = ears[2] - ((columns - ears[0]) * facing[0] + (rows - ears[1]) * facing[1]) / facing[2]

    covered = shrunk(outline, FACE // 60) & (front < FAR / 2)
    raised = filled(np.where(covered, plane - front, 0)[..., None], covered)[..., 0].clip(0)
    inward = ndimage.distance_transform_edt(blurred((opacity > 0.5) | outline, 0.03) > 0.5)
    outward = ndimage.distance_transform_edt(~covered)
    along = outward / (outward + inward + 1e-6)
    raised *= (1 - along**1.7) * smoothstep(y, 0.3, -0.05)
    depth = blurred(plane - raised, 0.02)
    behind = cv2.dilate(np.where(covered, front, -FAR), np.ones((CELL // 2,) * 2, np.uint8))
    depth = np.maximum(depth, np.minimum(behind, plane)) + CLEARANCE * unit
    return blurred(depth, 0.01), shrunk(covered, round(OVERLAP * FACE)) & (y < FALL[0])


def _grid(wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners (n, 2) and triangles of the cells that hold a wanted pixel."""
    count = len(wanted) // CELL
    cells = grown(wanted, 1).reshape(count, CELL, count, CELL).max(3).max(1)[:-1, :-1]
    rows, columns = np.nonzero(cells)
    first = (rows * count + columns)[:, None]
    corners = np.vstack([first + [0, count, 1], first + [1, count, count + 1]])
    used, triangles = np.unique(corners, return_inverse=True)
    return CELL * np.column_stack([used % count, used // count]), triangles.reshape(-1, 3)
