"""Bringing a clip with any labels' order, unit, up axis, rate and gaps onto a body, and back."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from signreenactor.errors import InputError
from signreenactor.identity.body import Body
from signreenactor.identity.matching import columns_of, meant_points, named_points
from signreenactor.media.mocap.alignment import (
    AXIS_TURNS,
    FEWEST_FRAMES,
    UnknownBody,
    check_length,
    unit_scale,
)
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.markers import PIXELS, Markers

POSTURE_TURN = np.radians(35)  # a smaller turn is the signer's stance, not the room's axes
BESIDE = 0.1  # spans


@dataclass(frozen=True)
class Placed:
    """`clip` is `markers` on the body: its points @ `transform`, with the gaps filled."""

    markers: Markers
    body: Body
    transform: np.ndarray
    clip: np.ndarray
    by_label: bool = True  # or else its markers were matched by meaning

    def restore(self, clip: np.ndarray) -> np.ndarray:
        """The file's points, moved as `clip` is. Markers that the body lacks go with a near one."""
        source = self.markers.points
        followed = columns_of(self.body.names, self.markers.names)
        back = np.linalg.inv(self.transform)
        step = len(source) // 64 + 1
        for extra in np.flatnonzero(followed < 0):
            gaps = np.linalg.norm(self.clip[::step] @ back - source[::step, [extra]], axis=-1)
            nearest = np.nansum(gaps, 0).argmin()
            followed[extra] = self.body.carriers[nearest]
        return source + (clip - self.clip)[:, followed] @ back

    def alike(self, edited: Markers) -> np.ndarray:
        """An edit of this clip, put on the body in the same way."""
        points = (named_points if self.by_label else meant_points)(edited, self.body.names)
        return _filled(points @ self.transform, self.body)

    def at_body_rate(self, signals: np.ndarray) -> np.ndarray:
        """(frames, ...) `signals` of this clip, sampled as the corpus was."""
        count = round((len(signals) - 1) * self.body.rate / self.markers.rate) + 1
        return _resampled(signals, max(count, FEWEST_FRAMES))

    def at_own_rate(self, signals: np.ndarray) -> np.ndarray:
        return _resampled(signals, len(self.clip))


def place(markers: Markers, body: Body) -> Placed:
    check_length(markers)
    points = named_points(markers, body.names)
    by_label = _is_covered(points, body)
    if not by_label and (markers.unit == PIXELS) == (body.unit == PIXELS):
        points = meant_points(markers, body.names)
    if not _is_covered(points, body):
        lacking = [body.names[key] for key in body.keys if np.isnan(points[:, key]).all()]
        raise UnknownBody(
            f"lacks the model's markers ({', '.join(lacking[:4])}); "
            "fit a model on clips with this file's labels"
        )
    if not np.nansum(body.distances(points)) > 0:
        raise InputError("its markers are never seen apart; export the 3D trajectories")
    size = body.size(points) / body.span
    scale = unit_scale(markers.unit, body.unit, size) / body.span
    if not 0.3 < size * body.span * scale < 3:
        raise InputError(
            f"its body is {size * body.span * scale:.3g} times the corpus's in size; "
            "correct the unit in its header"
        )
    transform = scale * _turn(points * scale, body)
    return Placed(markers, body, transform, _filled(points @ transform, body), by_label)


def _resampled(signals: np.ndarray, count: int) -> np.ndarray:
    if count == len(signals):
        return signals
    return CubicSpline(np.linspace(0, 1, len(signals)), signals)(np.linspace(0, 1, count))


def _is_covered(points: np.ndarray, body: Body) -> bool:
    """Whether the root is seen, and most keys or, as on a head, markers close beside them."""
    seen = np.isfinite(points[..., 0]).any(0)
    apart = np.linalg.norm(body.posture[body.keys, None] - body.posture[seen], axis=-1)
    return bool(seen[body.root] and (seen[body.keys] | (apart < BESIDE).any(1)).mean() >= 0.6)


def _turn(points: np.ndarray, body: Body) -> np.ndarray:
    """The rotation onto the corpus's axes: an exchange of axes, if one is near enough."""
    sample = body.from_root(points[:: len(points) // 256 + 1])[:, body.trunk]
    trunk = np.ma.masked_invalid(sample).mean(0).filled(np.nan)
    known = np.isfinite(trunk + body.posture[body.trunk]).all(1)
    if known.sum() < 3:
        return np.eye(3)
    turn = procrustes(trunk[known], body.posture[body.trunk][known]).rotation
    turns = AXIS_TURNS[AXIS_TURNS[:, 2, 2] == 1] if body.unit == PIXELS else AXIS_TURNS
    cosines = ((turns * turn).sum((1, 2)) - 1) / 2
    is_near = cosines.max() > np.cos(POSTURE_TURN) or body.unit == PIXELS
    return turns[cosines.argmax()] if is_near else turn


def _filled(points: np.ndarray, body: Body) -> np.ndarray:
    """Bridge each gap by interpolating the marker's offset from its parent, in place."""
    frames, gaps = np.arange(len(points)), np.isnan(points[..., 0])
    for marker in body.order[gaps.any(0)[body.order]]:
        parent, seen = body.parents[marker], ~gaps[:, marker]
        anchor = points[:, parent] if marker != parent else np.zeros((len(points), 3))
        offset = np.nan_to_num(body.posture[marker] - body.posture[parent])
        if seen.any():
            offsets = (points[:, marker] - anchor)[seen]
            offset = np.stack([np.interp(frames, frames[seen], axis) for axis in offsets.T], 1)
        points[:, marker] = anchor + offset
    return points
