"""Keep hands that touch touching: fitting moves each a little, and they would part or overlap."""

import numpy as np

from signreenactor.motion.curves import chunks, smoothstep
from signreenactor.motion.hand import palm_length
from signreenactor.repair.series import Smoother

# In palm lengths.
_TOUCHING, _CLEAR = 0.4, 0.8
_NEARLY_AS_CLOSE = 0.06


def keep_touch(hands: np.ndarray, tracked: np.ndarray, times: np.ndarray) -> None:
    """Shift (frames, 2, 21, 3) hands in place, so that their closest points lie as they were seen.

    `tracked` is (frames, 2, 21, 2), with NaN for hands that were not.
    """
    both = np.flatnonzero(np.isfinite(tracked[:, :, 0, 0]).all(1))
    shifts = np.zeros((len(hands), 2))
    for part in chunks(len(both)):
        frames = both[part]
        before, after = (
            h[frames, 0, :, None, :2] - h[frames, 1, None, :, :2] for h in (tracked, hands)
        )
        gaps = np.linalg.norm(before, axis=-1) / palm_length(hands[frames]).mean(1)[:, None, None]
        least = gaps.min((1, 2))
        weights = np.exp((least[:, None, None] - gaps) / _NEARLY_AS_CLOSE)
        weights *= (smoothstep(least, _CLEAR, _TOUCHING) / weights.sum((1, 2)))[:, None, None]
        shifts[frames] = np.einsum("nij,nijx->nx", weights, before - after)
    hands[..., :2] += Smoother(times, 0.06)(shifts)[:, None, None] * np.array([[[0.5]], [[-0.5]]])
