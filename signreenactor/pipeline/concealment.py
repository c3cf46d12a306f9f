"""Keep what is trimmed away or redacted out of the frames that are shown.

Repair fills a gap from the frames around it, so a guess beside a hidden span may repeat a sign
from inside it.
"""

from dataclasses import replace

import numpy as np

from signreenactor.motion.clip import PART_POINTS, Clip, Evidence, Motion, Part
from signreenactor.motion.hand import RELAXED
from signreenactor.motion.performance import Performance
from signreenactor.repair.series import runs

PARTS = (Part.LEFT_HAND, Part.RIGHT_HAND, Part.FACE)
HAND = ("hand_angles", "hand_turns", "hand_places", "hand_nearness", "upper_arms")
FACE = ("actions", "head_angles")


def without_echoes(performance: Performance, hidden: np.ndarray) -> Performance:
    """Guesses that may come from `hidden` frames hold the nearest shown pose that is no guess."""
    if not hidden.any():
        return performance
    arrays = {name: getattr(performance, name).copy() for name in HAND + FACE}
    for part in PARTS:
        own = [arrays[n] for n in FACE] if part == Part.FACE else [arrays[n][:, part] for n in HAND]
        echoes = _echoes(performance, part, hidden)
        if part != Part.FACE:  # a hand that has left the picture keeps its shape for a while
            own[0][echoes] = RELAXED
        for array in own:
            _hold(array, echoes & (performance.evidence[:, part] == Evidence.GUESSED), hidden)
    return replace(performance, **arrays)


def hold_echoes(motion: Motion, hidden: np.ndarray) -> None:
    """The same for the paper's method, which has only points. In place."""
    for part in PARTS:
        guessed = _echoes(motion, part, hidden) & (motion.evidence[:, part] == Evidence.GUESSED)
        _hold(motion.points[:, PART_POINTS[part]], guessed, hidden)


def _echoes(clip: Clip, part: Part, hidden: np.ndarray) -> np.ndarray:
    """(frames,) bool: the gaps that were filled from a hidden frame."""
    seen, echoes = clip.seen[:, part], np.zeros_like(hidden)
    for gap in runs(~seen):
        around = slice(max(gap.start - 1, 0), gap.stop + 1)
        echoes[gap] = (hidden[around] & seen[around]).any()
    return echoes


def _hold(array: np.ndarray, frames: np.ndarray, hidden: np.ndarray) -> None:
    known = ~hidden & ~frames
    if frames.any() and known.any():
        array[frames] = array[nearest(known)[frames]]


def reflected(performance: Performance, shown: np.ndarray) -> Performance:
    """With each other frame replaced by a `shown` one, played backwards from the nearest.

    So the disguise keeps its draws, which depend on the length, and measures real signing.
    """
    frames, edges = np.flatnonzero(shown), nearest(shown)
    places = (frames.searchsorted(edges) + edges - np.arange(len(shown))) % (2 * len(frames))
    return _picked(performance, np.r_[frames, frames[::-1]][places])


def held(performance: Performance, shown: np.ndarray) -> Performance:
    """With the nearest `shown` frame resting in each other one."""
    result = _picked(performance, nearest(shown))
    result.evidence[~shown] = Evidence.RESTING
    result.doubts[~shown] = result.part_doubts[~shown] = 0
    return result


def _picked(performance: Performance, frames: np.ndarray) -> Performance:
    return replace(performance.pick(frames), times=performance.times, cuts=performance.cuts)


def nearest(flags: np.ndarray) -> np.ndarray:
    """For each frame, the nearest that is flagged."""
    flagged = np.flatnonzero(flags)
    return flagged[((flagged[1:] + flagged[:-1]) / 2).searchsorted(np.arange(len(flags)))]
