"""Finish blinks: the face network reads a shut eye as a quarter to a half open."""

import numpy as np
from scipy.ndimage import grey_closing

from signreenactor.motion import landmarks
from signreenactor.motion.curves import smoothstep
from signreenactor.repair.series import runs

# As shares of how far the eyes are usually open.
_DEEPEST_SQUINT, _LEAST_DIP = 0.63, 0.28
_LONGEST_BLINK = 0.5  # seconds; a longer narrowing is grammar, and is left alone
_UPPER_LID_SHARE = 0.85


def close_blinks(faces: np.ndarray, rate: float) -> None:
    """In place: deepen each brief dip of both eyes of (frames, 478, 3) faces until they shut."""
    gaps = faces[:, landmarks.LOWER_LIDS] - faces[:, landmarks.UPPER_LIDS]
    widths = faces[:, landmarks.INNER_EYE_CORNERS] - faces[:, landmarks.OUTER_EYE_CORNERS]
    opening = np.linalg.norm(gaps[:, :, 2:5, :2], axis=-1).mean(-1) / np.linalg.norm(
        widths, axis=-1
    )
    opening /= np.maximum(np.percentile(opening, 70, axis=0), 1e-6)
    moves = gaps * _closing(opening, rate)[:, None, None, None]
    faces[:, landmarks.UPPER_LIDS] += _UPPER_LID_SHARE * moves
    faces[:, landmarks.LOWER_LIDS] -= (1 - _UPPER_LID_SHARE) * moves


def _closing(opening: np.ndarray, rate: float) -> np.ndarray:
    """(frames,): the share of the remaining gap to close. A wink is not a blink."""
    both = opening.mean(1)
    dip = grey_closing(both, max(round(_LONGEST_BLINK * rate), 3)) - both
    closing = smoothstep(opening.max(1), 0.35, 0.2)  # eyes that stay shut are read this far open
    for run in runs(dip > _LEAST_DIP / 2):
        bottom = run.start + dip[run].argmax()
        is_deep = dip[bottom] > _LEAST_DIP and both[bottom] < _DEEPEST_SQUINT
        if is_deep and opening[bottom].max() < 0.8:
            closing[run] = np.maximum(closing[run], (dip[run] / dip[bottom]) ** 2)
    return closing
