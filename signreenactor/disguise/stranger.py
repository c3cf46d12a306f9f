"""Tell what is meant from what is habit, and draw another person's habits."""

import numpy as np

from signreenactor.motion.curves import envelope, limited, smoothed, smoothstep
from signreenactor.motion.performance import Performance

NOD = 0.15  # seconds; what is quicker is a nod, a shake or the tracker's noise
WANDER, TREMOR = 0.3, 0.07  # seconds
LIVELINESS = 0.75  # the SD of its log, between strangers


class Stranger:
    """Has a posture, a slow wander, a slight tremor and a way of following the hands.

    removal  how much of the signer's own habits goes, from 0 to 1
    """

    def __init__(self, shot: Performance, strength: float, random: np.random.Generator) -> None:
        self.strength, self.removal = strength, min(strength, 1)
        hands = shot.hand_places
        moves = smoothed(hands - np.median(hands, 0), 0.08, shot.rate).reshape(len(hands), -1)
        self._moves, self._rate, self._random = limited(moves, 1.5), shot.rate, random

    def trait(self, *shape: int) -> np.ndarray:
        """Standard normal, but never extreme."""
        return limited(self._random.standard_normal(shape), 2.5)

    def habit(self, size: np.ndarray, posture: float = 1.0) -> np.ndarray:
        """(frames, len(size)), of about `size`; `posture` scales the constant part."""
        count = len(size)
        wander = self._noise(WANDER * np.exp(0.4 * self.trait()), count)
        tremor = 0.15 * np.exp(self.trait(count) / 2) * self._noise(TREMOR, count)
        following = 0.6 * self._moves @ self.trait(self._moves.shape[1], count)
        liveliness = 0.7 * np.exp(LIVELINESS * self.trait(count))
        moving = liveliness * (wander + tremor + following)
        return size * limited(posture * self.trait(count) + moving, 2.5)

    def meant(self, own: np.ndarray, slow_habit: np.ndarray, quick_habit: np.ndarray) -> np.ndarray:
        """(frames, n) `own` less movements of up to those sizes. Larger quick ones stay whole."""
        slow = smoothed(own, NOD, self._rate)
        quick, scale = own - slow, max(self.strength, 1) ** 0.5
        reach = envelope(abs(quick), NOD, self._rate) / (scale * quick_habit)
        habits = limited(slow, scale * slow_habit) + quick * smoothstep(reach, 1.6, 0.8)
        return own - self.removal * habits

    def _noise(self, seconds: float, count: int) -> np.ndarray:
        """(frames, count), smooth, with an SD of about 1."""
        frames, margin = len(self._moves), round(self._rate)
        white = self._random.standard_normal((frames + 2 * margin, count))
        noise = smoothed(white, seconds, self._rate)[margin : margin + frames]
        return noise * np.sqrt(max(3.5 * seconds * self._rate, 1))
