"""Tell someone who signs from someone, or a picture of someone, who does not."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import median_filter

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length
from signreenactor.motion.posture import is_raised

GLITCH, STEP = 0.2, 0.16  # seconds: the median filter's width, and between the frames compared
FINGER_SPEED, WRIST_SPEED = 0.6, 0.9  # shoulder widths a second; the body model's wrists waver
BOTTOM = 0.1  # shoulder widths
TURN, SHORTEST_TURN = 4.0, 0.4  # seconds: a window, and the least movement in it
BRIEFLY = 0.25  # the share of their time that is enough for someone who is hardly seen
# Beside a long turn, a moment's movement is likelier a scratch: a share of it, and seconds at most.
BESIDE_LONGEST, MOST_BESIDE = 0.03, 0.8
LEFT_OUT = "Someone else may be signing, and was left out."
_PARTS = [([hand.start + tip for tip in lm.FINGERTIPS], FINGER_SPEED) for hand in lm.HANDS]
_PARTS += [([wrist], WRIST_SPEED) for wrist in lm.WRISTS]


def signing_frames(points: np.ndarray, rate: float, height: int) -> np.ndarray:
    """The frames in which a raised hand moves against the shoulders. Unseen points are NaN.

    The body model imagines wrists at and below the bottom of a picture of this `height`.
    """
    shoulders, step = points[:, lm.SHOULDERS, :2], max(round(STEP * rate), 1)
    widths = length(shoulders[:, 0] - shoulders[:, 1])
    moving = np.zeros(len(points), bool)
    for part, speed in _PARTS if (widths > 0).any() else ():
        width = np.median(widths[widths > 0])
        places = (points[:, part, :2] - shoulders.mean(1)[:, None]) / width
        in_picture = points[:, part[0], 1] < height - BOTTOM * width
        seen = np.flatnonzero(np.isfinite(places).all((1, 2)) & in_picture)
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


def who_signs(people: Sequence[np.ndarray], seen: Sequence[int], rate: float) -> list[bool]:
    """From each one's `signing_frames`, and in how many frames they are seen."""
    more = min(BESIDE_LONGEST * max(map(len, people)) / rate, MOST_BESIDE)
    return [
        busiest(signing, rate) >= min(SHORTEST_TURN, BRIEFLY * count / rate) + more
        and len(signing) > STEP * rate
        for signing, count in zip(people, seen, strict=True)
    ]
