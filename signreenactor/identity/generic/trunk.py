"""The built-in trunk and head, with the signer's large movements and none of their posture."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.identity.generic.habits import Habits, small_part
from signreenactor.media.mocap.alignment import SPINE_ENDS, Aligned
from signreenactor.motion.alignment import procrustes, unit
from signreenactor.motion.curves import length, smoothed
from signreenactor.motion.marker_sets import TRUNK

LEAN = np.radians(25)  # a lean that is held throughout is posture, or the camera's, up to this
HEAD_TILT = np.radians(12)  # and the same for the head
SMALL_TURN = np.radians(6)  # smaller turns of the trunk are habit
SMALL_SHIFT = 20  # mm; and smaller shifts of its markers
END_TURN, END_SHIFT = np.radians(18), 120  # the same, in the first and the last pose
TWIST = np.radians(20)  # and for facing away from the room's axes
TURNING = 0.1  # seconds; the trunk's frame is smoothed over this
# The sizes of a stranger's wander, and of their posture: the trunk's turn, and each marker's shift.
SWAY = np.radians(0.8)
SHIFT = 2.0  # mm
STANCE = np.radians(0.9)
POSTURE = 3.0  # mm


class Frame(NamedTuple):
    """The trunk's origin (frames, 1, 3) and axes (frames, 3, 3)."""

    origin: np.ndarray
    axes: np.ndarray

    def to_local(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) @ self.axes.swapaxes(1, 2)

    def to_room(self, points: np.ndarray) -> np.ndarray:
        return points @ self.axes + self.origin


def trunk_frames(clip: Aligned, habits: Habits) -> tuple[Frame, Frame, np.ndarray]:
    """The source's frame without its small turns, and the output's, which also stands upright.

    The third result (3, 3) turns the room, so that the signer faces along its nearest axis.
    """
    markers = clip.frame_markers
    fit = procrustes(clip.template[markers], smoothed(clip.points[:, markers], TURNING, clip.rate))
    turns = Rotation.from_matrix(fit.rotation.swapaxes(1, 2))
    sway = (_median(turns).inv() * turns).as_rotvec()
    meant = sway - small_part(sway, SMALL_TURN)
    turns = turns * Rotation.from_rotvec(meant - sway)

    # The usual lean and twist are left out of the frame, so they go with the trunk's own shape.
    up = unit(np.median(turns.inv().apply([0, 0, 1]), 0))
    lean = min(np.arccos(np.clip(up[2], -1, 1)), LEAN) * unit(np.cross([0, 0, 1], up))
    turns = turns * Rotation.from_rotvec(lean)
    facing = np.median(turns.apply([0, 1, 0]), 0)
    yaw = np.array([0, 0, 0 if clip.is_flat else np.arctan2(facing[0], facing[1])])
    turns = Rotation.from_rotvec(small_part(yaw, TWIST)) * turns
    room = Rotation.from_rotvec(yaw - small_part(yaw, TWIST))
    base = clip.of("pelvis", "hip")
    base = base if len(base) and not clip.is_flat else markers
    centre = clip.points[:, base].mean(1, keepdims=True)
    origin = centre - clip.template[base].mean(0, keepdims=True) @ _axes(turns)

    own = STANCE * habits.posture(3) + SWAY * habits.wander(3) - habits.at_ends(meant, END_TURN)
    upright = room * turns * Rotation.from_rotvec(own * ([0, 1, 0] if clip.is_flat else 1))
    travel = origin[:, 0] - np.median(origin[:, 0], 0)
    if not len(clip.of("ankle", "foot")):  # or the feet would slide
        travel = _restyled(travel, habits) + SHIFT * habits.wander(3)
    new = Frame(room.apply(travel)[:, None], _axes(upright))
    return Frame(origin, _axes(turns)), new, _axes(room)


def pose_trunk(clip: Aligned, local: np.ndarray, posed: np.ndarray, habits: Habits) -> None:
    """Fill in the trunk and head of `posed`. Both arrays are in their trunk's frame."""
    trunk, head = clip.of(*TRUNK), clip.of("head", "face")
    trunk = trunk[np.lexsort(clip.template[trunk].T)]  # so that the file's order is of no account
    moves = _restyled(local[:, trunk] - np.median(local[:, trunk], 0), habits)
    own = POSTURE * habits.posture(len(trunk), 3) + SHIFT * habits.wander(len(trunk), 3)
    height = (
        np.clip(clip.template[trunk, 2:] - clip.template[trunk, 2].min(), 0, None) / SPINE_ENDS[1]
    )
    posed[:, trunk] = clip.template[trunk] + moves + height * own
    if len(head):
        posed[:, head] = _head(clip, head, local[:, head], habits)


def _head(clip: Aligned, head: np.ndarray, local: np.ndarray, habits: Habits) -> np.ndarray:
    """Its turns, nods and changes of expression, on the built-in head."""
    template, is_face = clip.template[head], clip.parts[head] == "face"
    fitted = is_face if is_face.sum() > 2 else np.ones(len(head), bool)
    centre = local[:, fitted].mean(1, keepdims=True)
    moves = habits.steadied(centre - np.median(centre, 0))
    moves = moves - habits.removal * small_part(habits.slow(moves), SMALL_SHIFT)
    moves = moves - habits.at_ends(moves, END_SHIFT)
    place = (
        template[fitted].mean(0) + moves + POSTURE * habits.posture(3) + SHIFT * habits.wander(1, 3)
    )
    shape, offsets = template - template[fitted].mean(0), local - centre
    if fitted.sum() < 3:
        return place + _swung(shape, offsets)
    fit = procrustes(shape[fitted], offsets[:, fitted])
    unturned = offsets @ fit.rotation.swapaxes(1, 2) / np.median(fit.scale)
    expression = unturned - np.median(unturned, 0)
    turns = Rotation.from_matrix(fit.rotation.swapaxes(1, 2))
    held = _median(turns).as_rotvec()
    turns = turns * Rotation.from_rotvec(-unit(held) * min(length(held), HEAD_TILT))
    return place + (shape + expression) @ _axes(turns)


def _swung(shape: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """One or two markers, whose line turns as the source's does from its usual direction."""
    change = unit(offsets) - unit(np.median(offsets, 0))
    return length(shape)[:, None] * unit(unit(shape) + change)


def _restyled(moves: np.ndarray, habits: Habits) -> np.ndarray:
    moves = habits.steadied(moves)
    moves = moves - habits.removal * small_part(moves, SMALL_SHIFT)
    return moves - habits.at_ends(moves, END_SHIFT)


def _axes(turns: Rotation) -> np.ndarray:
    return turns.as_matrix().swapaxes(-1, -2)


def _median(turns: Rotation) -> Rotation:
    mean = turns.mean()
    return mean * Rotation.from_rotvec(np.median((mean.inv() * turns).as_rotvec(), 0))
