"""A tongue or cheeks change a sign, so they are drawn only when sure, and else listed."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import RARE, Reading
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import lasting, length
from signreenactor.motion.face import face_height
from signreenactor.repair.series import runs

# For each of the two: a reading that is worth a look, and one that is sure.
POSSIBLE, SURE = np.array([0.24, 0.4]), np.array([0.4, 0.65])
SMALLEST_FACE = 70  # pixels from brow to chin; on a smaller one they are never sure
POSSIBLE_IF_SMALL = 0.7
PEAK, BRIEFEST = 0.08, 0.15  # seconds that a peak must last, and the whole of it
HAND_CLEAR = 0.2  # face heights from the lips; a nearer finger can look like either


def when_sure(changes: np.ndarray, shot: Motion) -> tuple[np.ndarray, np.ndarray]:
    """From (frames, 2) changes against rest: what to draw, and where one is in doubt."""
    absolute = np.nan_to_num(shot.arrays()["readings"][:, Reading.ABSOLUTE, RARE])
    agreed = np.minimum(abs(changes), absolute * np.sign(changes))
    heights = face_height(shot.face)
    large = np.median(heights) > SMALLEST_FACE
    from_lips = length(shot.hands[..., :2] - shot.face[:, None, [lm.LOWER_LIP], :2]).min((1, 2))
    clear = from_lips > HAND_CLEAR * heights
    drawn, doubts = np.zeros_like(changes), np.zeros(changes.shape, bool)
    for column, strengths in enumerate(lasting(agreed, PEAK, shot.rate).T):
        for run in runs(strengths > POSSIBLE[column]):
            peak = strengths[run].max()
            if run.stop - run.start < BRIEFEST * shot.rate:
                continue
            if large and peak > SURE[column] and clear[run].any():
                drawn[run, column] = np.sign(changes[run, column]) * (0.5 + strengths[run]).clip(
                    0, 1
                )
            else:
                doubts[run, column] = large or peak > POSSIBLE_IF_SMALL
    return drawn, doubts
