"""Tell someone who signs from someone, or a picture of someone, who does not."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import median_filter

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length
from signreenactor.motion.posture import is_raised

GLITCH, STEP = 0.2, 0.16  # seconds: the median filter's width, and between the frames compared
SIGNING_SPEED = 0.6  # shoulder widths a second, of a hand's quickest fingertip
SHORTEST_TURN = 0.4  # seconds of such movement
# Beside a long turn, a moment's movement is likelier a scratch: a share of it, and seconds at most.
BESIDE_LONGEST, MOST_BESIDE = 0.04, 1.6
_TIPS = [[hand.start + tip for tip in lm.FINGERTIPS] for hand in lm.HANDS]


def signing_frames(points: np.ndarray, rate: float) -> np.ndarray:
    """(frames,) bool: where a raised hand moves against the shoulders. Unseen points are NaN."""
    shoulders, step = points[:, lm.SHOULDERS, :2], max(round(STEP * rate), 1)
    widths = length(shoulders[:, 0] - shoulders[:, 1])
    moving = np.zeros(len(points), bool)
    if not (widths > 0).any():
        return moving
    tips = (points[:, _TIPS, :2] - shoulders.mean(1)[:, None, None]) / np.median(widths[widths > 0])
    for hand in tips.swapaxes(0, 1):
        seen = np.flatnonzero(np.isfinite(hand).all((1, 2)))
        if len(seen) <= step:
            continue
        path = median_filter(hand[seen], round(GLITCH * rate) | 1, mode="nearest", axes=0)
        seconds = (seen[step:] - seen[:-step]) / rate
        quick = length(path[step:] - path[:-step]).max(1) > SIGNING_SPEED * seconds
        raised = is_raised((path[step:] + path[:-step])[..., 1].mean(1) / 2)
        moving[seen[step // 2 :][: len(quick)][quick & raised]] = True
    return moving


def take_turns(seconds: Sequence[float]) -> list[bool]:
    """Which people sign, from how long each one's hands move."""
    least = SHORTEST_TURN + min(BESIDE_LONGEST * max(seconds), MOST_BESIDE)
    return [own >= least for own in seconds]
