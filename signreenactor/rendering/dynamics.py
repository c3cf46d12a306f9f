"""What a filmed person does over time and a posed mesh does not: hold still, swing hair, blur."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, limited

HAIR_RATE, HAIR_DECAY = 2.2, 0.2  # swings a second, and the seconds in which one dies down
STICKING, MOST_LAG = 0.5, 4  # pixels: hair does not stir for less, nor swing further
SHARP_SPEED, LONGEST_BLUR = 150, 6  # pixels a second that leave no blur, and pixels
# Points that are steadied as one, their jitter against a hand's, and a Gaussian's sigma in seconds.
GROUPS = [
    (lm.RIGID_FACE, 1, 0.2),
    *((np.r_[hand], 1, 0.2) for hand in lm.HANDS),
    *(([joint], 2, 0.3) for joint in lm.SHOULDERS + lm.ELBOWS),
    (lm.HIPS, 8, 0.8),
]


class Dynamics(NamedTuple):
    """Each is off at 0. The methods take the numbers of some frames of a motion."""

    jitter: float = 0  # pixels: a smaller movement of a part is the tracker's noise
    swing: float = 0  # of the hair's ends, against a free pendulum's
    shutter: float = 0  # seconds

    def steadied(self, motion: Motion, frames: np.ndarray) -> np.ndarray:
        """Their points, through a bilateral filter in time, which spares any real movement."""
        points = motion.points[frames]
        if not self.jitter:
            return points
        rate = motion.rate
        for group, jitter, seconds in GROUPS:
            steps = np.arange(-round(2 * seconds * rate), round(2 * seconds * rate) + 1)
            near, closeness = _in_shot(motion, frames, steps), steps / (seconds * rate)
            moves = motion.points[near[..., None], group] - points[:, None, group]
            apart = length(moves[..., :2]).max(-1) / (jitter * self.jitter)
            weights = np.exp(-(np.square(closeness) + np.square(apart)) / 2)
            points[:, group] += np.einsum("fs,fspi->fpi", weights / weights.sum(1)[:, None], moves)
        return points

    def hair_lags(self, motion: Motion, frames: np.ndarray) -> np.ndarray:
        """(frames,) pixels by which the hair's ends trail the head sideways, as a damped spring."""
        if not self.swing:
            return np.zeros(len(frames))
        ago = np.arange(1, round(4 * HAIR_DECAY * motion.rate) + 2)
        seconds = (ago - 0.5) / motion.rate
        response = np.exp(-seconds / HAIR_DECAY) * np.sin(2 * np.pi * HAIR_RATE * seconds)
        response /= max(response.sum(), abs(response).sum() / 2)
        chin = motion.points[:, lm.CHIN, 0]
        trail = chin[_in_shot(motion, frames, -ago)] - chin[frames, None]
        lags = self.swing * trail @ response
        return limited(lags - limited(lags, STICKING), MOST_LAG)

    def streaks(self, motion: Motion, frames: np.ndarray) -> np.ndarray:
        """(frames, 2, 2) pixels that each hand travels while the shutter is open."""
        if not self.shutter:
            return np.zeros((len(frames), 2, 2))
        hands = motion.hands[_in_shot(motion, frames, np.array([-1, 1])), ..., :2].mean(3)
        velocity = (hands[:, 1] - hands[:, 0]) * motion.rate / 2
        speed = length(velocity)[..., None].clip(SHARP_SPEED)
        return velocity / speed * limited(self.shutter * (speed - SHARP_SPEED), LONGEST_BLUR)


STILL, FILMED = Dynamics(), Dynamics(jitter=1.2, swing=0.8, shutter=1 / 150)


def _in_shot(motion: Motion, frames: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """(frames, steps): the frames so many steps away, or the nearest before a cut."""
    edges = np.array([0, *motion.cuts, len(motion)])
    shot = np.searchsorted(edges, frames, "right")[:, None]
    return (frames[:, None] + steps).clip(edges[shot - 1], edges[shot] - 1)


def motion_blurred(picture: np.ndarray, moving: np.ndarray, streak: np.ndarray) -> np.ndarray:
    """Smeared along (2,) pixels, where the mask `moving` is and passes."""
    reach = int(abs(streak).max() / 2) + 1
    along = np.linspace(-0.5, 0.5, 4 * reach + 1)[:, None, None] * streak[:, None]
    x, y = (1 - abs(along - np.arange(-reach, reach + 1))).clip(0).swapaxes(0, 1)
    kernel = (y.T @ x / len(along)).astype(np.float32)
    share = (3 * cv2.filter2D(moving, -1, kernel)).clip(0, 1)
    return cv2.blendLinear(cv2.filter2D(picture, -1, kernel), picture, share, 1 - share)
