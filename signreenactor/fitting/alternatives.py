"""Other ways to read a hand over a span of a performance, for an editor to offer."""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.curves import length
from signreenactor.motion.hand import hand_points
from signreenactor.motion.performance import Performance
from signreenactor.repair.hand_fit import inside_out

NEARBY = 0.8  # seconds on either side of the span
DISTINCT = 0.16  # palm lengths that two readings' points lie apart on average
MOST_SAMPLES = 120  # frames compared


class HandReading(NamedTuple):
    """One hand, as in a frame of `Performance.hand_angles` and `hand_turns`."""

    angles: np.ndarray  # (5, 7)
    turn: np.ndarray  # (3, 3)


def other_readings(
    performance: Performance, side: int, frames: slice, most: int = 6
) -> list[HandReading]:
    """Distinct poses, likeliest first, and unlike the one that the span mostly shows.

    They are those seen in and near the span, and the span's own with its depth inside out.
    """
    times, span = performance.times, np.arange(len(performance))[frames]
    away = np.maximum(times[span[0]] - times, times - times[span[-1]]).clip(0)
    near = np.flatnonzero((away == 0) | (performance.seen[:, side] & (away < NEARBY)))
    near = near[:: 1 + len(near) // MOST_SAMPLES]
    angles, turns = performance.hand_angles[near, side], performance.hand_turns[near, side]
    shapes = _shapes(angles, turns)
    alike = length(shapes[:, None] - shapes).mean(-1) < DISTINCT
    own = (alike @ (away[near] == 0) - away[near]).argmax()
    support = alike @ (1 - away[near] / NEARBY)

    options = [HandReading(angles[i], turns[i]) for i in np.argsort(-support, kind="stable")]
    mirrored = inside_out(angles[[own]], turns[[own]])
    options.insert(0, HandReading(*(values[0].astype(np.float32) for values in mirrored)))
    chosen, taken = [], [shapes[own]]
    for option in options:
        if length(np.array(taken) - (shape := _shapes(*option))).mean(-1).min() > DISTINCT:
            chosen.append(option)
            taken.append(shape)
    return chosen[:most]


def _shapes(angles: np.ndarray, turns: np.ndarray) -> np.ndarray:
    points = hand_points(angles) @ turns
    return points - points.mean(-2, keepdims=True)
