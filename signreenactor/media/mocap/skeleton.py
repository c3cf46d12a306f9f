"""Joint angles to points, and points back to a skeleton with fixed bone lengths."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion.alignment import unit

STUB = 0.03  # of the body's radius


@dataclass(frozen=True)
class Skeleton:
    """Joints in depth-first order; end sites are joints with no channels.

    parents   the index of each joint's parent, -1 for the root
    offsets   (joints, 3) from the parent, at rest
    channels  each joint's, such as ("Xposition", "Zrotation")
    values    (frames, all channels), angles in degrees
    """

    parents: tuple[int, ...]
    offsets: np.ndarray
    channels: tuple[tuple[str, ...], ...]
    values: np.ndarray

    def columns(self, joint: int, kind: str) -> tuple[list[int], str]:
        """Where a joint's "position" or "rotation" channels are, and their axes."""
        start = sum(map(len, self.channels[:joint]))
        found = [(start + i, c[0]) for i, c in enumerate(self.channels[joint]) if c[1:] == kind]
        return [column for column, _ in found], "".join(axis for _, axis in found)

    def translation(self, joint: int) -> np.ndarray:
        """(frames, 3) from the parent. Position channels stand in for the offset."""
        columns, axes = self.columns(joint, "position")
        translation = np.tile(self.offsets[joint], (len(self.values), 1))
        translation[:, ["XYZ".index(axis) for axis in axes]] = self.values[:, columns]
        return translation

    def rotation(self, joint: int) -> Rotation:
        columns, axes = self.columns(joint, "rotation")
        if not axes:
            return Rotation.identity(len(self.values))
        return Rotation.from_euler(axes, self.values[:, columns], degrees=True)

    def children(self, joint: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def base(self) -> int:
        """The joint that carries the body about: the root, or the hips under a fixed root."""
        joint = 0
        while len(children := self.children(joint)) == 1 and self._travels(children[0]):
            joint = children[0]
        return joint

    def _travels(self, joint: int) -> bool:
        return bool(np.ptp(self.translation(joint), axis=0).max() > 1e-4 * abs(self.offsets).max())


def forward(skeleton: Skeleton) -> tuple[np.ndarray, list[Rotation]]:
    """Every joint's place (frames, joints, 3) and orientation in the world."""
    places = np.empty((len(skeleton.values), len(skeleton.parents), 3))
    turns: list[Rotation] = []
    for joint, parent in enumerate(skeleton.parents):
        place, turn = skeleton.translation(joint), skeleton.rotation(joint)
        if parent >= 0:
            place, turn = places[:, parent] + turns[parent].apply(place), turns[parent] * turn
        places[:, joint] = place
        turns.append(turn)
    return places, turns


def fitted(skeleton: Skeleton, targets: np.ndarray) -> Skeleton:
    """The skeleton, with new constant bones, whose joints from its base on come nearest `targets`.

    Each joint turns as little as it can, so twists and the hands' orientation are kept.
    """
    places, turns = forward(skeleton)
    base = skeleton.base()
    known = base + np.flatnonzero(np.isfinite(targets).all((0, 2)))
    targets = np.concatenate([places[:, :base], targets], 1)
    own, wanted = (p[:, known] - p[:, known].mean(1, keepdims=True) for p in (places, targets))
    facing = _least_turn(own, wanted).mean()  # or joints that lie along an axis would not turn
    places[:, base:] = places[:, base:] @ facing.as_matrix().T
    turns[base:] = [facing * turn for turn in turns[base:]]
    _complete(skeleton, places, targets, STUB * float(np.abs(wanted).max((1, 2)).mean()))
    result = replace(skeleton, offsets=skeleton.offsets.copy(), values=skeleton.values.copy())
    reached = targets.copy()
    travel = targets[:, base]
    if base:
        travel = turns[base - 1].inv().apply(travel - places[:, base - 1])
    _set_translation(result, base, travel)
    if skeleton.offsets[base].any():  # it is the standing height, which tells of the person
        result.offsets[base] = travel.mean(0)
    for joint in range(base, len(skeleton.parents)):
        children, parent = skeleton.children(joint), skeleton.parents[joint]
        if not children:
            continue
        bones = places[:, children] - places[:, [joint]]
        wanted = targets[:, children] - targets[:, [joint]]
        change = _least_turn(bones, wanted)
        shaped = change * turns[joint]
        for index, child in enumerate(children):
            result.offsets[child] = shaped.inv().apply(wanted[:, index]).mean(0)
            _set_translation(result, child, result.offsets[child])
        posed = np.einsum("fij,cj->fci", shaped.as_matrix(), result.offsets[children])
        aimed = shaped
        if change.magnitude().max() > 1e-5:  # or it was only carried along, as a hand is
            aimed = _least_turn(posed, targets[:, children] - reached[:, [joint]]) * shaped
        _set_rotation(result, joint, turns[parent].inv() * aimed if joint else aimed)
        turns[joint] = turns[parent] * result.rotation(joint) if joint else result.rotation(joint)
        for child in children:
            reached[:, child] = reached[:, joint] + turns[joint].apply(result.offsets[child])
    return result


def _complete(skeleton: Skeleton, places: np.ndarray, targets: np.ndarray, stub: float) -> None:
    """Give each joint with no target one, in place: on the way to the next, or on a stub."""
    missing = np.isnan(targets).any((0, 2))
    for joint in np.flatnonzero(missing).tolist():
        parent, steps, ends = skeleton.parents[joint], 1, [joint]
        while ends and missing[ends].all():
            steps, ends = steps + 1, [child for end in ends for child in skeleton.children(end)]
        goal = targets[:, [end for end in ends if not missing[end]]]
        bone = places[:, joint] - places[:, parent]
        if parent < 0 or joint == skeleton.base():
            targets[:, joint] = goal.mean(1)
        elif ends and bone.any():
            targets[:, joint] = targets[:, parent] + (goal.mean(1) - targets[:, parent]) / steps
        else:
            targets[:, joint] = targets[:, parent] + stub * unit(bone)


def _least_turn(bones: np.ndarray, wanted: np.ndarray) -> Rotation:
    """Each frame's rotation that lays (frames, n, 3) `bones` along `wanted`, without twisting."""
    if bones.shape[1] == 1:
        before, after = unit(bones[:, 0]), unit(wanted[:, 0])
        return Rotation.from_quat(
            np.c_[np.cross(before, after), 1 + 1e-9 + (before * after).sum(-1)]
        )
    overlap = wanted.swapaxes(1, 2) @ bones
    stay = 1e-4 * np.linalg.norm(overlap, axis=(1, 2), keepdims=True) + 1e-30
    left, _, right = np.linalg.svd(overlap + stay * np.eye(3))
    left[..., -1] *= np.sign(np.linalg.det(left @ right))[:, None]
    return Rotation.from_matrix(left @ right)


def _set_translation(skeleton: Skeleton, joint: int, translation: np.ndarray) -> None:
    columns, axes = skeleton.columns(joint, "position")
    skeleton.values[:, columns] = translation[..., ["XYZ".index(axis) for axis in axes]]


def _set_rotation(skeleton: Skeleton, joint: int, rotation: Rotation) -> None:
    """Of the Euler angles that give `rotation`, take those nearest the present ones."""
    columns, axes = skeleton.columns(joint, "rotation")
    order = axes + "".join(axis for axis in "XYZ" if axis not in axes)
    angles = rotation.as_euler(order, degrees=True, suppress_warnings=True)
    present = skeleton.values[:, columns]
    choices = np.stack([angles, angles * [1, -1, 1] + 180])[..., : len(axes)]
    steps = (choices - present + 180) % 360 - 180
    nearest = np.abs(steps).sum(-1).argmin(0)
    skeleton.values[:, columns] = present + steps[nearest, np.arange(len(present))]
