"""Notice a hand that is being read off the other one.

Under the other hand, the tracker often joins this hand's wrist to that hand's fingers. Such
readings are hard won and differ from frame to frame, while the hand on top is read calmly.
"""

import numpy as np

from signreenactor.motion.clip import Evidence
from signreenactor.motion.curves import chunks
from signreenactor.motion.hand import palm_length
from signreenactor.repair.series import Smoother, fill, runs

# In palm lengths.
_OVERLAP, _WAVERING = 0.25, 0.07
_MOSTLY = 0.75  # of its points; a hand that is less covered is better read than guessed


def borrowed_readings(hands: np.ndarray, evidence: np.ndarray, times: np.ndarray) -> np.ndarray:
    """(frames, 2): where a hand's shape before and after an overlap is the better guide."""
    seen = np.isfinite(hands[:, :, 0, 0])
    borrowed = np.zeros_like(seen)
    if not seen.any(0).all():
        return borrowed
    flat = np.stack([fill(hands[:, side, :, :2], seen[:, side], times) for side in (0, 1)], 1)
    flat /= np.percentile(palm_length(hands[seen]), 70)
    covered = _covered(flat)
    for run in runs(Smoother(times, 0.08)(covered.max(1)) > 0.4):
        if run.stop - run.start < 5 or not seen[run].any(0).all():
            continue
        shapes = flat[run] - flat[run].mean(2, keepdims=True)
        wavering = np.linalg.norm(np.diff(shapes, 2, axis=0), axis=-1).mean((0, 2)) / 2
        borrowed[run] = (
            (covered[run].mean(0) > _MOSTLY)
            & ((evidence[run] != Evidence.TRACKED).mean(0) > 0.2)
            & (wavering > np.maximum(_WAVERING, 2 * wavering[::-1]))
        )
    return borrowed & (seen & ~borrowed).any(0)


def _covered(hands: np.ndarray) -> np.ndarray:
    """(frames, 2): the share of each hand's points that overlap the other hand."""
    shares = np.empty(hands.shape[:2])
    for frames in chunks(len(hands)):
        near = (
            np.linalg.norm(hands[frames, 0, :, None] - hands[frames, 1, None], axis=-1) < _OVERLAP
        )
        shares[frames] = np.stack([near.any(2).mean(1), near.any(1).mean(1)], 1)
    return shares
