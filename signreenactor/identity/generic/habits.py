"""Taking a signer's small habits out of a signal, and drawing a stranger's."""

import numpy as np

from signreenactor.media.mocap.alignment import Aligned
from signreenactor.motion.curves import length, limited, smoothed, smoothstep
from signreenactor.motion.marker_sets import LEFT, RIGHT
from signreenactor.motion.seeding import seeded_by

JITTER = 0.02  # seconds; what is quicker is the capture's noise on this person
NOD = 0.15  # seconds
LOWERED, OUTSTRETCHED = 330, 380  # mm down or sideways from the shoulder: not signing
WANDER = 0.3  # seconds
WAY_IN = 1.0  # seconds
LIVELINESS = 0.6  # the SD of the logarithm of how much strangers move


def small_part(values: np.ndarray, size: float) -> np.ndarray:
    """(..., n) vectors as they are while much shorter than `size`, and none of much longer ones."""
    return values * np.exp(-((length(values) / size) ** 4))[..., None]


class Habits:
    """`removal` (0 to 1) is how much of the signer's manner goes; `strength` scales the new one."""

    def __init__(self, clip: Aligned, strength: float) -> None:
        self.strength, self.removal = strength, min(strength, 1)
        self._frames, self._rate, self._idle = len(clip.points), clip.rate, _idle_ends(clip)
        self._normal = _own_random(clip).standard_normal

    def slow(self, values: np.ndarray) -> np.ndarray:
        """Only this may be taken for habit, so that nods and taps stay."""
        return smoothed(values, NOD, self._rate)

    def steadied(self, values: np.ndarray) -> np.ndarray:
        return values + self.removal * (smoothed(values, JITTER, self._rate) - values)

    def at_ends(self, values: np.ndarray, size: float) -> np.ndarray:
        """(frames, ..., n) the way into and out of a clip, where `values` begin or end small.

        An end at which the hands are signing is left alone, since a lean there may be grammar.
        """
        seconds = np.arange(self._frames).reshape(-1, *[1] * (values.ndim - 1)) / self._rate
        fade = smoothstep(seconds, min(WAY_IN, seconds.max()), 0)
        first, last = small_part(values[[0, -1]], size)
        return self.removal * (self._idle[0] * fade * first + self._idle[1] * fade[::-1] * last)

    def posture(self, *shape: int) -> np.ndarray:
        """A constant of about 1."""
        return self.strength * limited(self._normal(shape), 2.5)

    def wander(self, *shape: int) -> np.ndarray:
        """(frames, *shape): a drift of about 1, at this stranger's own pace and sizes."""
        pace = WANDER * np.exp(0.4 * limited(self._normal(1)[0], 2))
        margin = round(3 * pace * self._rate) + 1
        noise = smoothed(self._normal((self._frames + 2 * margin, *shape)), pace, self._rate)
        sizes = np.exp(LIVELINESS * limited(self._normal(shape), 2))
        scale = max(np.sqrt(3.5 * pace * self._rate), 1)
        return self.strength * sizes * scale * noise[margin:-margin]


def _idle_ends(clip: Aligned) -> np.ndarray:
    """Whether no hand is signing in the first frame, and in the last."""
    ends, idle = clip.points[[0, -1]], np.ones(2, bool)
    for side in (LEFT, RIGHT):
        wrist, shoulder = clip.of("wrist", side=side), clip.of("shoulder", side=side)
        if len(wrist) and len(shoulder):
            x, _, z = (ends[:, wrist].mean(1) - ends[:, shoulder].mean(1)).T
            idle &= (z < -LOWERED) | (abs(x) > OUTSTRETCHED)
    return idle


def _own_random(clip: Aligned) -> np.random.Generator:
    """Seeded by the source's posture: repeatable, but not by someone who has only the output."""
    known = clip.points[:, clip.parts != ""]
    spread = np.linalg.norm(known - known.mean(1, keepdims=True), axis=-1)
    return seeded_by(np.sort(np.round(np.r_[spread.mean(0), 10 * spread.std(0)])).astype("<i8"))
