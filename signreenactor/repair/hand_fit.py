"""Fit the generic hand to a tracked right hand over time, trusting x and y far more than z."""

import numpy as np

from signreenactor.motion import hand, landmarks
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.hand import Joint
from signreenactor.repair.hand_solver import Goal, HandPose, first_guess, refine
from signreenactor.repair.series import Smoother, cheapest_path, remove_jitter

_RELAXED = hand.hand_points(hand.RELAXED)
# How freely each joint moves: a fraction of its range, so the stiff ones stay near straight.
_SUPPLENESS = (hand.HIGHEST - hand.LOWEST) * [0.3, 0.6, 0.3, 0.25, 0.3, 0.6, 0.3]
_JITTER = 0.025  # palm lengths
_DETOUR = np.radians(90)
_FLIP_DOUBT = 25.0  # misfit that turning a tracked depth inside out must save
# In palm lengths, how far a fit may lie from tracked x and y, tracked z, and its own smoothed z.
_FLAT_SIGMA, _DEPTH_SIGMA, _DRIFT_SIGMA = 0.025, 0.15, 0.055


def fit_hand(
    points: np.ndarray, times: np.ndarray, doubtful: np.ndarray, least_palm: np.ndarray
) -> HandPose:
    """The pose in each of the frames where (frames, 21, 3) points were seen.

    `doubtful` frames, which took a retry, count for less against their neighbours. The palm is
    kept to `least_palm` (frames,) or so: a hand pointing at the camera is often read too small.
    """
    points = points.astype(np.float32)
    points[..., 2] -= points[..., 2].mean(1, keepdims=True)
    has_depth = bool(points[..., 2].any())
    points[..., 2] = _rescaled_depth(points) if has_depth else _depth_from_palm(points)
    trust = np.where(doubtful, 0.3, 1.0)
    palm = np.maximum(hand.palm_length(points), least_palm)
    scale = np.exp(Smoother(times, 0.12, trust=trust)(np.log(palm)))
    points[..., :2] = _steady(points[..., :2], times, _JITTER * scale / np.sqrt(trust))
    pose, points = _fit_right_way_out(points, times, scale, has_depth)
    nearby, slowly = Smoother(times, 0.07, trust=trust), Smoother(times, 0.12, trust=trust)
    for _ in range(3):
        depth = pose.points()[..., 2]
        depth -= depth.mean(1, keepdims=True)
        points[..., 2] = nearby(depth)
        goal = Goal(
            points,
            _sigma(_DRIFT_SIGMA),
            0.8 * nearby(pose.angles) + 0.2 * _likely_angles(pose.angles),
            0.6 * _SUPPLENESS,
            np.exp(slowly(np.log(np.maximum(pose.scale, least_palm)))),
            scale_sigma=0.02,
        )
        refine(pose, goal, steps=2)
    return pose


def inside_out(angles: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 5, 7) angles and (n, 3, 3) turns of hands that look the same, with opposite depth."""
    points, scale = hand.hand_points(angles) @ turns * [1, 1, -1], np.ones(len(angles))
    pose = first_guess(points, scale)
    for _ in range(2):
        likely = _likely_angles(pose.angles)
        refine(pose, Goal(points, _sigma(2 * _DEPTH_SIGMA), likely, _SUPPLENESS, scale, 0.1), 4)
    return pose.angles, pose.rotation


def load_solver() -> None:
    """Have numba load the kernel, or compile it, ahead of need."""
    inside_out(hand.RELAXED[None], np.eye(3)[None])


def lone_flips(rotations: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The frames in which a hand turns far and straight back, as blur can make it seem to."""
    flips = np.zeros(len(times), bool)
    before, now, after = rotations[:-2], rotations[1:-1], rotations[2:]
    there, back, direct = (
        np.arccos((((one * other).sum((1, 2)) - 1) / 2).clip(-1, 1))
        for one, other in ((before, now), (now, after), (before, after))
    )
    flips[1:-1] = (there + back - direct > _DETOUR) & (times[2:] - times[:-2] < 0.1)
    return flips


def _sigma(in_depth: float) -> np.ndarray:
    """(21, 3). Fingertips carry the handshape and make the contacts, so they are held closer."""
    sigma = np.tile([_FLAT_SIGMA, _FLAT_SIGMA, in_depth], (21, 1))
    sigma[landmarks.FINGERTIPS, :2] *= 0.7
    return sigma


def _steady(points: np.ndarray, times: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Steady place and shape apart, so that fingers do not shake in a moving hand."""
    centre, noise = points.mean(1, keepdims=True), noise[:, None, None]
    return remove_jitter(centre, times, noise / 2) + remove_jitter(points - centre, times, noise)


def _likely_angles(angles: np.ndarray) -> np.ndarray:
    """Relaxed ones, except that a fingertip bends with its middle joint: they share a tendon."""
    likely = np.broadcast_to(hand.RELAXED, angles.shape).copy()
    likely[:, 1:, Joint.TIP] = 0.55 * angles[:, 1:, Joint.MIDDLE]
    return likely


def _fit_right_way_out(
    points: np.ndarray, times: np.ndarray, scale: np.ndarray, has_depth: bool
) -> tuple[HandPose, np.ndarray]:
    """The pose, and the points it fits.

    A hand mistaken for the other one is tracked inside out, and looks the same from the front.
    Both depths are fitted; anatomy and continuity choose between them.
    """
    options = [points, points * np.array([1, 1, -1], np.float32)]
    poses = [first_guess(option, scale) for option in options]
    sigma = _sigma(_DEPTH_SIGMA if has_depth else 1.0)
    costs = np.zeros((len(points), 2))
    for index, (pose, option) in enumerate(zip(poses, options, strict=True)):
        for tightness, steps in ((0.3, 2), (1, 3)):
            loose = sigma / [tightness, tightness, 1]
            goal = Goal(option, loose, _likely_angles(pose.angles), _SUPPLENESS, scale, 0.1)
            costs[:, index] = refine(pose, goal, steps)
    costs[:, 1] += _FLIP_DOUBT * has_depth
    flipped = cheapest_path(costs, _depth_jumps(poses, times, scale)) == 1
    poses[0][flipped] = poses[1][flipped]
    return poses[0], np.where(flipped[:, None, None], options[1], options[0])


def _depth_jumps(poses: list[HandPose], times: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """(frames - 1, 2, 2): the cost of going from either pose to either pose of the next frame."""
    depths = np.stack([pose.points()[..., 2] / scale[:, None] for pose in poses], 1)
    depths -= depths.mean(-1, keepdims=True)
    jumps = np.linalg.norm(depths[:-1, :, None] - depths[1:, None], axis=-1)
    return 30 * jumps / np.maximum(np.diff(times), 0.03)[:, None, None]


def _rescaled_depth(points: np.ndarray) -> np.ndarray:
    """Trackers and files differ in the unit of z: use the one that best keeps bones' lengths."""
    bases, tips = np.array([*landmarks.HAND_BONES, (5, 17), (1, 17)]).T
    sample = points[:: 1 + len(points) // 500]
    bones = sample[:, tips] - sample[:, bases]
    usual = np.linalg.norm(_RELAXED[tips] - _RELAXED[bases], axis=-1)
    factors = np.geomspace(0.15, 1.2, 22) * bones[..., :2].std() / bones[..., 2].std()
    lengths = np.sqrt(
        np.square(bones[..., :2]).sum(-1) + (factors[:, None, None] * bones[..., 2]) ** 2
    )
    shares = lengths / np.maximum(lengths.sum(-1, keepdims=True), 1e-9)
    return points[..., 2] * factors[np.abs(shares - usual / usual.sum()).mean((1, 2)).argmin()]


def _depth_from_palm(points: np.ndarray) -> np.ndarray:
    """For flat points: the depth of a relaxed hand whose palm is tilted to look like theirs."""
    depth = np.tile(np.linspace(0.1, -0.1, 21), (len(points), 1)) * points[..., :2].std(1).mean(
        1, keepdims=True
    )
    lifted = points.copy()
    for _ in range(15):
        lifted[..., 2] = depth
        depth = procrustes(_RELAXED[hand.PALM_POINTS], lifted[:, hand.PALM_POINTS])(_RELAXED)[
            ..., 2
        ]
    return depth - depth.mean(1, keepdims=True)
