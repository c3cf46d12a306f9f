"""Pose the generic right hand so that its landmarks fall on given ones, many frames at once."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.cores import threaded
from signreenactor.motion import hand, landmarks
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.curves import chunks
from signreenactor.motion.hand import Joint

_GLOBAL = 7  # parameters before the angles: shift, turn and log scale
_MOVES = (np.arange(4) >= np.array(hand.FIRST_MOVED)[:, None])[..., None]
_PIVOTS = np.array(
    [[0, *(finger[first - 1] for first in hand.FIRST_MOVED[1:])] for finger in landmarks.FINGERS]
)
_LOWEST, _HIGHEST = hand.LOWEST.ravel(), hand.HIGHEST.ravel()
_DAMPING = 6.0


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

    def improve(frames: slice) -> None:
        for _ in range(steps):
            _step(pose[frames], goal, frames)

    list(threaded(improve, chunks(len(pose.scale))))
    misses = (pose.points() - goal.points) / goal.scale[:, None, None] / goal.point_sigma
    strain = (pose.angles - goal.angles) / goal.angle_sigma
    return np.square(misses).sum((1, 2)) + np.square(strain).sum((1, 2))


def _step(pose: HandPose, goal: Goal, frames: slice) -> None:
    """One damped Gauss-Newton step, in place."""
    count, unit = len(pose.scale), goal.scale[frames]
    local, axes = hand.articulate(pose.angles)
    points = local @ pose.rotation * (pose.scale / unit)[:, None, None]
    wanted = (goal.points[frames] - pose.wrist[:, None]) / unit[:, None, None]
    jacobian = _jacobian(points, axes @ pose.rotation[:, None])
    jacobian *= (1 / goal.point_sigma).ravel().astype(np.float32)
    misses = ((wanted - points) / goal.point_sigma).reshape(count, -1, 1).astype(np.float32)

    angles = pose.angles.reshape(count, -1)
    stiffness = np.concatenate(
        [np.zeros(6), [goal.scale_sigma**-2], goal.angle_sigma.ravel() ** -2]
    )
    pull = (jacobian @ misses)[..., 0].astype(float)
    pull[:, 6] += stiffness[6] * np.log(unit / pose.scale)
    pull[:, _GLOBAL:] += stiffness[_GLOBAL:] * (goal.angles[frames].reshape(count, -1) - angles)
    pressed = np.where(pull[:, _GLOBAL:] > 0, angles >= _HIGHEST, angles <= _LOWEST)
    hessian = (jacobian @ jacobian.swapaxes(1, 2)).astype(float)
    diagonal = np.einsum("nii->ni", hessian)
    diagonal += stiffness + _DAMPING
    diagonal[:, _GLOBAL:] += 1e7 * pressed
    change = np.linalg.solve(hessian, pull[..., None])[..., 0]
    change /= np.maximum(np.abs(change[:, 3:]).max(1, keepdims=True) / 0.6, 1)

    pose.wrist += change[:, :3] * unit[:, None]
    pose.rotation[:] = pose.rotation @ Rotation.from_rotvec(-change[:, 3:6]).as_matrix()
    pose.scale *= np.exp(change[:, 6])
    pose.angles[:] = (angles + change[:, _GLOBAL:]).clip(_LOWEST, _HIGHEST).reshape(-1, 5, 7)


def _jacobian(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """(frames, parameters, 63): how the points move with each parameter."""
    points, axes = points.astype(np.float32), axes.astype(np.float32)
    jacobian = np.zeros((len(points), _GLOBAL + _LOWEST.size, 21, 3), np.float32)
    basis = np.eye(3, dtype=np.float32)[:, None]
    jacobian[:, :3] = basis
    jacobian[:, 3:6] = np.cross(basis, points[:, None])
    jacobian[:, 6] = points
    levers = points[:, landmarks.FINGERS][:, :, None] - points[:, _PIVOTS][:, :, :, None]
    swings = np.cross(axes[:, :, :, None], levers) * _MOVES
    for finger, (first, *_, last) in enumerate(landmarks.FINGERS):
        start = _GLOBAL + finger * len(Joint)
        jacobian[:, start : start + len(Joint), first : last + 1] = swings[:, finger]
    return jacobian.reshape(len(points), -1, 63)
