"""Tell someone who signs from someone, or a picture of someone, who does not."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import median_filter

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length
from signreenactor.motion.posture import is_raised

GLITCH, STEP = 0.2, 0.16  # seconds: the median filter's width, and between the frames compared
FINGER_SPEED, WRIST_SPEED = 0.6, 0.9  # shoulder widths a second; the body model's wrists waver
TURN, SHORTEST_TURN = 4.0, 0.4  # seconds: a window, and the least movement in it
# Beside a long turn, a moment's movement is likelier a scratch: a share of it, and seconds at most.
BESIDE_LONGEST, MOST_BESIDE = 0.03, 0.8
LEFT_OUT = "Someone else may be signing, and was left out."
_PARTS = [([hand.start + tip for tip in lm.FINGERTIPS], FINGER_SPEED) for hand in lm.HANDS]
_PARTS += [([wrist], WRIST_SPEED) for wrist in lm.WRISTS]


def signing_frames(points: np.ndarray, rate: float) -> np.ndarray:
    """The frames in which a raised hand moves against the shoulders. Unseen points are NaN."""
    shoulders, step = points[:, lm.SHOULDERS, :2], max(round(STEP * rate), 1)
    widths = length(shoulders[:, 0] - shoulders[:, 1])
    moving = np.zeros(len(points), bool)
    for part, speed in _PARTS if (widths > 0).any() else ():
        places = (points[:, part, :2] - shoulders.mean(1)[:, None]) / np.median(widths[widths > 0])
        seen = np.flatnonzero(np.isfinite(places).all((1, 2)))
        if len(seen) > step:
            path = median_filter(places[seen], (round(GLITCH * rate) | 1, 1, 1), mode="nearest")
            quick = length(path[step:] - path[:-step]).max(1) * rate
            quick = quick > speed * (seen[step:] - seen[:-step])
            raised = is_raised(np.minimum(path[step:], path[:-step])[..., 1].mean(1))
            moving[seen[step // 2 :][: len(quick)][quick & raised]] = True
    return np.flatnonzero(moving)


def busiest(signing: np.ndarray, rate: float) -> float:
    """From `signing_frames`: the seconds of movement in the busiest window."""
    counts = signing.searchsorted(signing + TURN * rate) - np.arange(len(signing))
    return counts.max(initial=0) / rate


def who_signs(people: Sequence[np.ndarray], rate: float) -> list[bool]:
    """From each one's `signing_frames`."""
    least = SHORTEST_TURN + min(BESIDE_LONGEST * max(map(len, people)) / rate, MOST_BESIDE)
    return [busiest(signing, rate) >= least for signing in people]
