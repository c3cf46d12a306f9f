"""Skin weights and pivots, and how to ease the joints that signing bends most."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes
from signreenactor.motion.curves import length, smoothstep
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.rig import BONES

SIDES = ("left", "right")
WRIST_SPAN = -0.5, 0.3  # palm lengths from the wrist: where its bend begins and ends
COLLAR_FOLLOWS = 0.48  # of the neck's travel

# With such a wrist, MediaPipe marks a hand this much away from `body.HAND_MARKS`: along it and
# toward its thumb, in hundredths of a palm's length.
MARK_SHIFTS = np.array([
    [-3, 1, -1, -3, -3, 0, -1, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, 3, 1, 1, 2],
    [-2, 1, -1, -3, -1, -3, -1, 0, 0, -1, 1, 1, 1, 0, 1, 1, 1, 1, 2, 1, 0],
])  # fmt: skip


def skinning(
    vertices: np.ndarray, points: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """The mesh's fields for (V, len(BONES)) weights."""
    bones = np.argsort(-weights, axis=1)[:, :4]
    weights = np.take_along_axis(weights, bones, 1)
    weights /= weights.sum(1, keepdims=True)
    pivots = _pivots(vertices, points, bones, weights)
    return {"bones": bones, "bone_weights": weights, "pivots": pivots}


def _pivots(
    vertices: np.ndarray, points: np.ndarray, bones: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """On a limb, the nearest place on its bones; elsewhere the vertex itself."""
    nearest = np.repeat(vertices[:, None], len(BONES), 1)
    for side, name in enumerate(SIDES):
        wrist, elbow = lm.HANDS[side].start, lm.ELBOWS[side]
        spans = dict.fromkeys(("upper_arm", "upper_arm_root"), (lm.SHOULDERS[side], elbow))
        spans |= dict.fromkeys(("forearm", "mid_forearm", "cuff", "wrist_cuff"), (elbow, wrist))
        spans |= {f"hand_{tip}": (wrist + base, wrist + tip) for base, tip in lm.HAND_BONES}
        for bone, (start, end) in (spans | {"palm": (wrist, wrist + 9)}).items():
            along = _along(vertices, points[start], points[end]).clip(0, 1)
            on_bone = points[start] + np.outer(along, points[end] - points[start])
            # A shoulder that kept its volume would stand up square when the arm drops.
            solid = smoothstep(along, 0.1, 0.6)[:, None] if "upper_arm" in bone else 1
            nearest[:, BONES.index(f"{name}_{bone}")] += solid * (on_bone - vertices)
    return (np.take_along_axis(nearest, bones[..., None], 1) * weights[..., None]).sum(1)


def _along(vertices: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return (vertices - start) @ (end - start) / np.square(end - start).sum()


def ease_joints(mesh: RiggedMesh) -> RiggedMesh:
    """With weight on the rig's helper bones."""
    dense = np.zeros((len(mesh.vertices), len(BONES)))
    np.put_along_axis(dense, mesh.bones, mesh.bone_weights, 1)
    weights = dict(zip(BONES, dense.T, strict=True))  # views, which are changed in place
    for side in range(2):
        _ease_shoulder(mesh, weights, side)
        _ease_wrist(mesh, weights, side)
    _ease_neck(mesh, weights)
    points = mesh.rest_points.copy()
    for side, hand in enumerate(points[each] for each in lm.HANDS):
        along = hand[9] - hand[lm.WRIST]
        hand += length(along) / 100 * MARK_SHIFTS.T @ axes(along, hand[5] - hand[17])[:2]
        points[lm.WRISTS[side]] = hand[lm.WRIST]
    return mesh._replace(rest_points=points, **skinning(mesh.vertices, points, dense)).as_stored()


def _hand_over(weights: dict[str, np.ndarray], old: list[str], new: str, share: np.ndarray) -> None:
    for bone in old:
        moved = weights[bone] * share
        weights[bone] -= moved
        weights[new] += moved


def _ease_shoulder(mesh: RiggedMesh, weights: dict[str, np.ndarray], side: int) -> None:
    """The deltoid swings with the arm, and does not twist. Left behind, it would stand out."""
    name, (shoulder, elbow) = SIDES[side], mesh.rest_points[[lm.SHOULDERS[side], lm.ELBOWS[side]]]
    along = _along(mesh.vertices, shoulder, elbow)
    off_axis = (mesh.vertices - shoulder - np.outer(along, elbow - shoulder)) / length(
        elbow - shoulder
    )
    above_armpit = smoothstep(length(off_axis), 0.42, 0.22) * smoothstep(off_axis[:, 1], 0.2, 0)
    deltoid = smoothstep(along, -0.12, 0.3) * above_armpit
    _hand_over(weights, ["chest", f"{name}_shoulder"], f"{name}_upper_arm", deltoid)
    _hand_over(
        weights, [f"{name}_upper_arm"], f"{name}_upper_arm_root", smoothstep(along, 0.9, 0.25)
    )


def _ease_wrist(mesh: RiggedMesh, weights: dict[str, np.ndarray], side: int) -> None:
    name, hand = SIDES[side], mesh.rest_points[lm.HANDS[side]]
    elbow, wrist = mesh.rest_points[lm.ELBOWS[side]], hand[lm.WRIST]
    past = (
        (_along(mesh.vertices, elbow, wrist) - 1) * length(wrist - elbow) / length(hand[9] - wrist)
    )
    of_hand = [bone for bone in BONES if bone.startswith((f"{name}_palm", f"{name}_hand"))]
    of_arm = [f"{name}_{bone}" for bone in ("cuff", "mid_forearm")]
    # The arm, the helper and the hand take the weights of a quadratic Bezier curve.
    t = np.interp(past, WRIST_SPAN, [0, 1])
    own = sum(weights[bone] for bone in of_arm + of_hand) * (t > 0)
    for bones, share in ((of_arm, (1 - t) ** 2), (of_hand, t**2)):
        weights[bones[0]] += 1e-4 * own
        gain = np.where(own > 0, own * share / sum(weights[bone] for bone in bones).clip(1e-9), 1)
        for bone in bones:
            weights[bone] *= gain
    weights[f"{name}_wrist_cuff"] += own * 2 * t * (1 - t)


def _ease_neck(mesh: RiggedMesh, weights: dict[str, np.ndarray]) -> None:
    """The collar goes some way with the head, so the neck stretches less."""
    shoulders = mesh.rest_points[lm.SHOULDERS]
    x, y, _ = ((mesh.vertices - shoulders.mean(0)) / length(shoulders[0] - shoulders[1])).T
    near = smoothstep(abs(x), 0.58, 0.12) * smoothstep(y, 0.5, -0.12)
    _hand_over(
        weights, ["chest", "left_shoulder", "right_shoulder"], "upper_chest", COLLAR_FOLLOWS * near
    )
