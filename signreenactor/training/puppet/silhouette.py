"""Inflate and deflate the mesh until its silhouette is the actor's, clothes and all."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.posture import shoulder_line
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.skinning import vertex_normals
from signreenactor.training.mannequin import Material, mannequin, mirror_twins, share
from signreenactor.training.puppet.cuffs import up_arm
from signreenactor.training.puppet.smoothing import over_mesh
from signreenactor.training.puppet.views import PosedFootage, View

ROUNDS = 5
MOST_GROWTH = 0.06  # in one round, in shoulder widths
SLEEVE = np.array([-0.03, 0.12])  # the least and most that an arm grows in all, likewise
LIMBS = [
    (side, bones, starts[index], ends[index])
    for index, side in enumerate(("left", "right"))
    for bones, starts, ends in (
        (["upper_arm"], lm.SHOULDERS, lm.ELBOWS),
        (["forearm", "mid_forearm", "cuff"], lm.ELBOWS, lm.WRISTS),
    )
]
SIDEWAYS = 0.85  # the cosine between an edge's normal and the way across its limb
UNSEEN = 0.08  # the weight of an arm's not growing, or it would swell with the shoulder
FEWEST_ON_EDGE = 3  # vertices
WRIST = 0.3  # palm lengths of the arm that go with the hand
HAIR_ROOM = 2.5  # pixels by which the skull stays inside the outline, for the billboard's soft edge


def fit_silhouette(mesh: RiggedMesh, footage: PosedFootage, frames: np.ndarray) -> RiggedMesh:
    fields = [_depth_inside(view.cut_out()[0]) for view in footage.views(mesh, frames)]
    width = length(shoulder_line(mesh.rest_points))
    most = MOST_GROWTH * width
    on_head = smoothstep(share(mesh, "head"), 0.12, 0.4)
    # The landmarks have shaped the face and the hands.
    outside = np.isin(mesh.materials, [Material.SKIN, Material.LIMB])
    kept = (np.minimum(up_arm(mesh, 0), up_arm(mesh, 1)) < WRIST) | ~outside
    kept |= (on_head > 0.9) & (mesh.vertices[:, 2] < mesh.rest_points[lm.FACE, 2].mean() + 4)
    on_arm, twins = share(mesh, "arm", "cuff") > 0.5, mirror_twins(mannequin()[0].vertices)
    # An arm whose hand is not seen is only guessed, so each arm also learns from the other.
    guessed = on_arm & ~footage.filmed.seen[frames][:, (share(mesh, "right") > 0.5) * 1]
    limbs = [share(mesh, *(f"{side}_{b}" for b in bones)) > 0.5 for side, bones, *_ in LIMBS]
    grown = np.zeros(len(kept))
    for _ in range(ROUNDS):
        views = footage.views(mesh, frames)
        gaps = np.array(
            [
                _across_limbs(_gaps(v, field), v, limbs)
                for v, field in zip(views, fields, strict=True)
            ]
        )
        gaps[guessed] = np.nan
        gaps = np.vstack([gaps, np.where(on_arm & on_arm[twins], gaps[:, twins], np.nan)])
        counts = np.isfinite(gaps).sum(0) * ~kept
        gap = np.take_along_axis(
            np.sort(gaps, 0), np.array([(counts - 1) // 2, counts // 2]), 0
        ).mean(0)
        gap = np.nan_to_num(gap * (counts > 0)).clip(-most, most)
        # What lies beyond the skull and the neck is hair or a collar, which the billboard shows.
        gap += on_head * (np.minimum(gap - HAIR_ROOM, 0) - gap)
        weights = np.minimum(counts / (0.15 * len(frames)), 1)
        growth = over_mesh(
            mesh, (weights * gap)[:, None], weights + 100 * kept + UNSEEN * on_arm, 7
        )
        growth[on_arm, 0] = (grown + growth[:, 0]).clip(*SLEEVE * width)[on_arm] - grown[on_arm]
        grown += growth[:, 0]
        normals = vertex_normals(mesh.vertices, mesh.triangles)
        moved = growth * unit(over_mesh(mesh, normals, np.ones(len(normals)), 6))
        moved = over_mesh(mesh, moved, 1 + 100 * kept, 5)  # or the armpits would fold over
        on_limb = smoothstep(length(mesh.vertices - mesh.pivots), 0, 1.5 * most)[:, None]
        mesh = mesh._replace(
            vertices=mesh.vertices + moved, pivots=mesh.pivots + moved * (1 - on_limb)
        ).as_stored()
    return mesh


def _depth_inside(opacity: np.ndarray) -> np.ndarray:
    """(H, W, 3): the distance inside the actor's outline, and its gradient along x and y."""
    actor = (opacity > 0.5).astype(np.uint8)
    inside, outside = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (actor, 1 - actor))
    depth = cv2.GaussianBlur(inside - outside + 0.5 - actor, (0, 0), 1)
    return np.dstack([depth, *np.gradient(depth)[::-1]]).astype(np.float16)


def _gaps(view: View, field: np.ndarray) -> np.ndarray:
    """(V,): how far the actor reaches past each vertex on the puppet's outline; NaN elsewhere."""
    normals, places = view.drawing.normals, view.posed.vertices[:, :2]
    outward = unit(normals[:, :2])
    rim = (abs(normals[:, 2]) < 0.4) & ((places > 4) & (places < len(field) - 5)).all(1)
    x, y = places[rim].astype(np.int32).T
    past_x, past_y = (places[rim] + 3 * outward[rim]).astype(np.int32).T
    # A vertex is only near the puppet's outline, by as much as a few pixels.
    own = _depth_inside(view.drawing.owner[:, ::4] >= 0)
    depth, gradient = field[y, x, 0] - own[y, x, 0], field[y, x, 1:]
    same_edge = (view.drawing.owner[past_y, 4 * past_x] < 0) & (
        (gradient * outward[rim]).sum(1) < -0.7
    )
    gaps = np.full(len(normals), np.nan)
    gaps[np.flatnonzero(rim)[same_edge]] = depth[same_edge]
    return gaps


def _across_limbs(gaps: np.ndarray, view: View, limbs: list[np.ndarray]) -> np.ndarray:
    """Only a limb's two sides tell its girth, and only together: its joints are a little off."""
    points, normals = view.footage.filmed.points[view.frame, :, :2], view.drawing.normals[:, :2]
    for limb, (_, _, start, end) in zip(limbs, LIMBS, strict=True):
        along = unit(points[end] - points[start])
        facing = unit(normals) @ [along[1], -along[0]]
        edges = [limb & np.isfinite(gaps) & (sign * facing > SIDEWAYS) for sign in (1, -1)]
        gaps[limb & ~edges[0] & ~edges[1]] = np.nan
        if min(map(np.sum, edges)) < FEWEST_ON_EDGE:
            gaps[limb] = np.nan
        else:
            offset = (np.median(gaps[edges[0]]) - np.median(gaps[edges[1]])) / 2
            gaps[limb] -= offset * np.sign(facing[limb])
    return gaps
