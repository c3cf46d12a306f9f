"""A complete, steady torso with believable depth."""

from dataclasses import dataclass

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.curves import smoothstep
from signreenactor.repair.series import Smoother, fill, mix, remove_jitter, seconds_to_known

# Indices into the torso's own nine points.
NOSE, SHOULDERS, ELBOWS, WRISTS, HIPS = 0, [1, 2], [3, 4], [5, 6], [7, 8]
# fmt: off
# Standing with the arms hanging, from between the shoulders, in shoulder widths.
_STANDING = np.array([[0, -0.62, -0.45],
                      [0.50, 0.00, 0.00], [-0.50, 0.00, 0.00],
                      [0.62, 0.80, 0.00], [-0.62, 0.80, 0.00],
                      [0.60, 1.52, -0.15], [-0.60, 1.52, -0.15],
                      [0.32, 1.45, 0.00], [-0.32, 1.45, 0.00]])
# fmt: on
_UPPER_ARM, _FOREARM = 0.8, 0.72


@dataclass(frozen=True)
class Torso:
    """One shot's torso, in pixels.

    points      (frames, 9, 3), with z from the shoulders
    standing    (frames, 9, 3) the same person in the same place, at rest
    has_wrists  (frames, 2) where the wrists came from the source
    span        the usual width of the shoulders
    spans       (frames,) that width as the person comes nearer or steps back
    """

    points: np.ndarray
    standing: np.ndarray
    has_wrists: np.ndarray
    span: float
    spans: np.ndarray


def has_shoulders(motion: Motion) -> np.ndarray:
    """(frames,) where there is a person."""
    found = np.isfinite(motion.points[:, landmarks.SHOULDERS, :2]).all((1, 2))
    return found & motion.seen[:, Part.TORSO]


def shoulder_span(motion: Motion) -> float:
    return float(np.median(_spans(motion.points[:, landmarks.TORSO][has_shoulders(motion)])))


def _spans(torso: np.ndarray) -> np.ndarray:
    """The shoulders' width, or what it would be from the front for someone who stands side on."""
    flat = torso[..., :2]
    width = np.linalg.norm(flat[:, SHOULDERS[0]] - flat[:, SHOULDERS[1]], axis=-1)
    neck = np.linalg.norm(flat[:, NOSE] - flat[:, SHOULDERS].mean(1), axis=-1)
    return np.fmax(width, 1.2 * neck).clip(1e-6)


def repair_torso(motion: Motion) -> Torso:
    times, span, present = motion.times, shoulder_span(motion), has_shoulders(motion)
    points = motion.points[:, landmarks.TORSO].astype(float)
    points[~present] = np.nan
    lacks_nose = np.isnan(points[:, NOSE, 0])
    points[lacks_nose, NOSE, :2] = motion.face[lacks_nose, landmarks.NOSE_TIP, :2]
    points[..., 2] *= motion.calibration.body_depth
    centre = fill(points[:, SHOULDERS].mean(1), present, times)[:, None]
    known = np.isfinite(points[..., :2]).all(-1) & present[:, None]
    offsets = np.stack(
        [
            _ease_to_rest(offset, where, times, rest * span)
            for offset, where, rest in zip(
                np.nan_to_num(points - centre).swapaxes(0, 1), known.T, _STANDING, strict=True
            )
        ],
        axis=1,
    )
    centre[..., 2] = 0
    flat = remove_jitter((offsets + centre)[..., :2], times, 0.04 * span)
    spans = Smoother(times, 0.3)(_spans(flat))[:, None, None]  # they may step toward the camera
    depth = _depth(offsets / spans, tracked=bool(np.nan_to_num(points[..., 2]).any()))
    points = np.concatenate([flat, Smoother(times, 0.1)(depth)[..., None] * spans], -1)
    standing = _STANDING * spans + points[:, SHOULDERS].mean(1, keepdims=True)
    return Torso(points, standing, known[:, WRISTS], span, spans.ravel())


def _ease_to_rest(
    offset: np.ndarray, known: np.ndarray, times: np.ndarray, rest: np.ndarray
) -> np.ndarray:
    """One point's path: short gaps are bridged, and in long ones it goes to rest."""
    resting = np.broadcast_to(rest, offset.shape)
    if not known.any():
        return resting
    away = np.minimum(*seconds_to_known(known, times))
    return mix(fill(offset, known, times), resting, smoothstep(away, 0.15, 0.6))


def _depth(offsets: np.ndarray, tracked: bool) -> np.ndarray:
    """(frames, 9) in shoulder widths. An arm that looks short is reaching toward the camera."""
    depth = np.tile(_STANDING[:, 2], (len(offsets), 1))
    upper, fore = (
        np.sqrt(
            (length**2 - np.square(offsets[:, end, :2] - offsets[:, start, :2]).sum(-1)).clip(0)
        )
        for length, start, end in ((_UPPER_ARM, SHOULDERS, ELBOWS), (_FOREARM, ELBOWS, WRISTS))
    )
    depth[:, ELBOWS] = -0.6 * upper
    depth[:, WRISTS] = depth[:, ELBOWS] - np.maximum(fore, 0.15)
    if tracked:
        limbs = SHOULDERS + ELBOWS + WRISTS
        measured = offsets[:, limbs, 2].clip(-1.5, 0.3)
        depth[:, limbs] = (depth[:, limbs] + measured) / 2
    return depth
