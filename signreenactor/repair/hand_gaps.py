"""Carry a hand through the frames that did not show it: bridged, led by its arm, or at rest."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import hand
from signreenactor.motion.alignment import axes, unit
from signreenactor.motion.curves import smoothstep
from signreenactor.repair.hand_solver import HandPose
from signreenactor.repair.series import Smoother, bridge, mix, runs, seconds_to_known

_SHORT_GAP = 0.45  # seconds; bridged whatever the arm does
_SWING_GAP = 0.8  # seconds; in a longer gap the hand swings with its forearm
_TO_REST = 0.35  # seconds that a hand takes to go to rest, or to come back
_SHAPE_MEMORY = 2.0  # seconds that an unseen hand keeps its shape before it relaxes
_LOWERED_GAP = 1.0  # seconds that a lowered hand may go unseen and stay where it is
_OFF_SIDE = 2.5  # seconds that a raised arm is followed beyond the picture's sides
_PALM = 0.27  # shoulder widths, for a hand that is never seen


@dataclass(frozen=True)
class Arm:
    """A right arm, or a mirrored left one. Points are (frames, 3) and flags (frames,).

    in_picture  the body model puts the wrist in the picture
    raised      it puts it where signs are made, in the picture or beside it
    """

    elbow: np.ndarray
    wrist: np.ndarray
    resting_elbow: np.ndarray
    resting_wrist: np.ndarray
    in_picture: np.ndarray
    raised: np.ndarray
    span: float


def complete_hand(
    fitted: HandPose | None, seen: np.ndarray, arm: Arm, times: np.ndarray
) -> tuple[HandPose, np.ndarray, np.ndarray]:
    """The pose in every frame; where it is only guessed; and the (frames, 3) elbow to match."""
    since, until = seconds_to_known(seen, times)
    active = seen | (since + until < _SHORT_GAP) | _led_by_arm(seen, arm, times)
    away = np.minimum(*seconds_to_known(active, times))
    resting = away >= _TO_REST
    wrist = np.where(active[:, None], arm.wrist, arm.resting_wrist)
    if fitted is not None:
        wrist[active, :2] = _wrist_path(fitted.wrist, seen, arm, times)[active, :2]
    wrist = _between(wrist, active | resting, times, active)
    wrist[~seen] = Smoother(times, 0.06, degree=2)(wrist)[~seen]  # the body model's wrist can jump
    at_rest = smoothstep(away, 0, _TO_REST)
    elbow = mix(arm.elbow, arm.resting_elbow, at_rest)
    pose = _relaxed(elbow, wrist, _PALM * arm.span if fitted is None else np.median(fitted.scale))
    forearm = pose.rotation.copy()
    if fitted is not None:
        pose[seen] = fitted
        pose.wrist = wrist
    shaped = seen | resting | (np.minimum(since, until) > _SHAPE_MEMORY)
    pose.angles = _between(pose.angles, shaped, times, active).clip(hand.LOWEST, hand.HIGHEST)
    pose.scale = _between(pose.scale, shaped, times, active)
    swung = _turn_between(pose.rotation @ forearm.swapaxes(1, 2), shaped, times, active) @ forearm
    turned = _turn_between(pose.rotation, shaped, times, active)
    pose.rotation = np.where((since + until < _SWING_GAP)[:, None, None], turned, swung)
    return pose, active & ~seen, elbow


def _led_by_arm(seen: np.ndarray, arm: Arm, times: np.ndarray) -> np.ndarray:
    """Frames where the arm says that the hand is still in use.

    The body model imagines wrists, so it is believed only next to a seen hand, or for long.
    """
    since, until = seconds_to_known(seen, times)
    signing = arm.in_picture & arm.raised
    lowered = arm.in_picture & (since + until < _LOWERED_GAP)
    off_side = arm.raised & (np.minimum(since, until) < _OFF_SIDE)
    led = np.zeros_like(seen)
    for run in runs(seen | signing | lowered | off_side):
        led[run] = seen[run].any() or (signing[run].any() and np.ptp(times[run]) > 0.7)
    return led


def _wrist_path(wrists: np.ndarray, seen: np.ndarray, arm: Arm, times: np.ndarray) -> np.ndarray:
    """Over a few frames the hand's own path is the better guide; over more, the arm's."""
    own = bridge(times[seen], wrists, times)
    since, until = seconds_to_known(seen, times)
    offset = bridge(times[seen], wrists - arm.wrist[seen], times)
    offset *= 1 - smoothstep(np.minimum(since, until), 0.5, _SHAPE_MEMORY)[:, None]
    return mix(own, arm.wrist + offset, smoothstep(since + until, 0.08, 0.25))


def _relaxed(elbow: np.ndarray, wrist: np.ndarray, palm: float) -> HandPose:
    """A loose hand in line with the forearm: one held out to shake, swung there untwisted."""
    forward, back = np.array([0.0, 0.0, -1.0]), np.array([-1.0, -0.6, 0.0])
    along = unit(wrist - elbow + 1e-6 * forward)
    back = back - (forward + along) * (along @ back / (1.001 + along @ forward))[:, None]
    toward_wrist, back_of_hand, thumb_side = axes(-along, back).swapaxes(0, 1)
    rotation = np.stack([thumb_side, toward_wrist, back_of_hand], 1)
    angles = np.tile(hand.RELAXED, (len(wrist), 1, 1))
    return HandPose(angles, rotation, np.full(len(wrist), palm), wrist.copy())


def _keys(
    known: np.ndarray, times: np.ndarray, active: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The key frames and their times.

    A clip may end on the way to rest: its last frame then stands for the rest beyond the end.
    """
    known, key_times = known.copy(), times.copy()
    for end, direction in ((0, -1), (-1, 1)):
        if not known[end] and not active[end]:
            known[end] = True
            key_times[end] = times[active][end] + direction * _TO_REST
    if not known.any():
        known[:] = True
    return known, key_times[known]


def _between(
    values: np.ndarray, known: np.ndarray, times: np.ndarray, active: np.ndarray
) -> np.ndarray:
    keys, key_times = _keys(known, times, active)
    values[~known] = bridge(key_times, values[keys], times[~known])
    return values


def _turn_between(
    rotations: np.ndarray, known: np.ndarray, times: np.ndarray, active: np.ndarray
) -> np.ndarray:
    """Bridge rotations as quaternions, each key taking the short way round from the last."""
    keys, _ = _keys(known, times, active)
    quaternions = Rotation.from_matrix(rotations).as_quat()
    backwards = (quaternions[keys][1:] * quaternions[keys][:-1]).sum(-1) < 0
    quaternions[keys] *= np.cumprod([1, *np.where(backwards, -1, 1)])[:, None]
    return Rotation.from_quat(_between(quaternions, known, times, active)).as_matrix()
