"""Reshape the hands and wrists by how the real ones lie, on average, against the drawn."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.patches import square
from signreenactor.training.mannequin import share
from signreenactor.training.puppet.alignment import flow
from signreenactor.training.puppet.smoothing import over_mesh
from signreenactor.training.puppet.views import PosedFootage, View

ROUNDS = 2
PRIOR_VIEWS = 8  # views that count as showing no offset, so that a few cannot warp a finger
FURTHEST = 4  # pixels; a greater offset is the tracker's error, not the hand's shape


def fit_hands(mesh: RiggedMesh, footage: PosedFootage, frames: np.ndarray) -> RiggedMesh:
    """The mesh is textured already, since offsets are found by optical flow."""
    free = smoothstep(share(mesh, "cuff", "palm", "hand"), 0.3, 0.8)
    sides = [np.flatnonzero(free * share(mesh, side) > 0.1) for side in ("left", "right")]
    for _ in range(ROUNDS):
        sums, counts = np.zeros_like(mesh.vertices), np.zeros(len(free))
        for view in footage.views(mesh, frames):
            for side in np.flatnonzero(footage.filmed.seen[view.frame, :2]):
                shown, offsets = _offsets(view, sides[side])
                sums[shown] += offsets
                counts[shown] += 1
        # A view shows two of an offset's three directions.
        scale = 0.2 * len(frames)
        weights = (counts + PRIOR_VIEWS) / scale + 10 * (1 - free)
        moved = over_mesh(mesh, 1.3 * sums / scale, weights, 2.5)
        mesh = mesh._replace(vertices=mesh.vertices + moved).as_stored()
    return mesh


def _offsets(view: View, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of these vertices that show, and their offsets, turned back into the bind pose."""
    drawing, places = view.drawing, view.posed.vertices
    own = own[((places[own, :2] > 0) & (places[own, :2] < len(drawing.picture) - 1)).all(1)]
    x, y = places[own, :2].astype(np.int32).T
    own = own[(places[own, 2] < drawing.depth[y, 4 * x] + 3) & (drawing.normals[own, 2] < 0.1)]
    if len(own) < 100:
        return own[:0], np.zeros((0, 3))
    corner = places[own, :2].min(0).astype(np.int32) - 16
    side = int(np.ptp(places[own, :2], axis=0).max()) + 34
    field = flow(square(drawing.picture, corner, side), square(view.real, corner, side), 0.7)
    x, y = (places[own, :2].astype(np.int32) - corner).T
    offsets = np.pad(field[y, x].clip(-FURTHEST, FURTHEST), ((0, 0), (0, 1)))
    turns = Rotation.from_quat(view.posed.bones[view.mesh.bones[own, 0], 12:16])
    return own, turns.inv().apply(offsets)
