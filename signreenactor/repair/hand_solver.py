"""Pose the generic right hand so that its landmarks fall on given ones, many frames at once."""

from dataclasses import dataclass

import numpy as np

from signreenactor.cores import threaded
from signreenactor.motion import hand, landmarks
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.curves import chunks
from signreenactor.motion.hand import Joint
from signreenactor.repair.gauss_newton import SCALE, SHIFT, UNKNOWNS, descend


@dataclass
class HandPose:
    """A right hand in each frame: points = hand_points(angles) @ rotation * scale + wrist.

    angles (frames, 5, 7), rotation (frames, 3, 3), scale (frames,), wrist (frames, 3)
    """

    angles: np.ndarray
    rotation: np.ndarray
    scale: np.ndarray
    wrist: np.ndarray

    def __getitem__(self, frames: slice | np.ndarray) -> "HandPose":
        return HandPose(*(values[frames] for values in vars(self).values()))

    def __setitem__(self, frames: slice | np.ndarray, other: "HandPose") -> None:
        for name, values in vars(self).items():
            values[frames] = getattr(other, name)

    def points(self) -> np.ndarray:
        """(frames, 21, 3)."""
        points = np.empty((len(self.scale), 21, 3), np.float32)
        for frames in chunks(len(points)):
            pose = self[frames]
            turned = hand.hand_points(pose.angles) @ pose.rotation
            points[frames] = turned * pose.scale[:, None, None] + pose.wrist[:, None]
        return points


@dataclass(frozen=True)
class Goal:
    """What a fit should come close to, and how far off each thing may be expected to lie.

    points (frames, 21, 3), within `point_sigma` (21, 3) palm lengths
    angles (frames, 5, 7), within `angle_sigma` (5, 7) radians
    scale  (frames,) the palm's length in pixels, within `scale_sigma` of itself
    """

    points: np.ndarray
    point_sigma: np.ndarray
    angles: np.ndarray
    angle_sigma: np.ndarray
    scale: np.ndarray
    scale_sigma: float


def first_guess(points: np.ndarray, scale: np.ndarray) -> HandPose:
    """Lay the palm on the points, and read each finger's bends off its bones."""
    flat = hand.hand_points(np.zeros_like(hand.RELAXED))
    rotation = procrustes(flat[hand.PALM_POINTS], points[:, hand.PALM_POINTS]).rotation
    bones = np.diff((points @ rotation.swapaxes(1, 2))[:, landmarks.FINGERS], axis=2)
    across, along, inward = np.einsum("nfbx,fax->anfb", bones, hand.REST_FRAMES)
    lowest = np.radians([-90, -70, -60])
    pitch = (np.arctan2(inward, along) - lowest) % (2 * np.pi) + lowest
    angles = np.zeros((len(points), *hand.RELAXED.shape))
    angles[..., [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = np.diff(pitch, prepend=0)
    angles[..., Joint.SPREAD] = np.arctan2(-across, np.hypot(along, inward))[..., 0]
    return HandPose(
        angles.clip(hand.LOWEST, hand.HIGHEST), rotation, scale.copy(), points[:, 0].copy()
    )


def refine(pose: HandPose, goal: Goal, steps: int) -> np.ndarray:
    """Improve `pose` in place, within the joints' limits. Returns each frame's squared misfit."""

    stiffness = np.zeros(UNKNOWNS)
    stiffness[:SHIFT], stiffness[SCALE] = goal.angle_sigma.ravel() ** -2, goal.scale_sigma**-2

    def improve(frames: slice) -> None:
        own, unit = pose[frames], goal.scale[frames, None]
        placing = np.column_stack([own.wrist / unit, np.log(own.scale[:, None] / unit)])
        angles, rotation, placing = map(_doubles, (own.angles, own.rotation, placing))
        points, likely = (
            _doubles(goal.points[frames] / unit[..., None]),
            _doubles(goal.angles[frames]),
        )
        descend(angles, rotation, placing, points, goal.point_sigma**-2, likely, stiffness, steps)
        scale = unit[:, 0] * np.exp(placing[:, 3])
        pose[frames] = HandPose(angles, rotation, scale, unit * placing[:, :3])

    list(threaded(improve, chunks(len(pose.scale))))
    misses = (pose.points() - goal.points) / goal.scale[:, None, None] / goal.point_sigma
    strain = (pose.angles - goal.angles) / goal.angle_sigma
    return np.square(misses).sum((1, 2)) + np.square(strain).sum((1, 2))


def _doubles(array: np.ndarray) -> np.ndarray:
    """Of the one type that the kernel is compiled for."""
    return np.array(array, float, order="C")
