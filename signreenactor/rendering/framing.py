"""Frame a clip as an interpreter is framed: as close as its signing space allows.

Only the target's own body and movement are looked at, and the distance comes in a few steps, so the
framing tells nothing of the source's build.
"""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import smoothed
from signreenactor.motion.posture import hand_drops, is_raised, shoulder_centre
from signreenactor.rendering.scene import Camera
from signreenactor.rendering.signer import Signer

STEP = 1.05  # from one distance to the next
# Lengths are in shoulder widths.
MARGIN = 0.05  # around the landmarks of a hand, and above the hair
LEAST_HALF_WIDTH, LEAST_DEPTH = 0.85, 1.0  # beside the spine, and below the shoulders
MOST_HEADROOM = 0.3  # where an upright picture has height to spare
# A hand that is lower than this, and faster (a second), is on its way to or from rest.
PASSING_DROP, PASSING_SPEED = 0.7, 1.0


def frame(motion: Motion, signer: Signer, size: tuple[int, int]) -> Camera:
    """One camera for all of `motion`, which was retargeted to this signer."""
    target, hem = signer.proportions, signer.hem
    if hem is None:
        zoom = min(size / target.picture)
        left, top = (target.picture - np.divide(size, zoom)) * (0.5, 1)
        return Camera(size, float(zoom), (float(left), float(top)))

    unit, (middle, shoulders, _) = target.shoulder_width, shoulder_centre(target.rest_points)
    hands = motion.hands[_signing(motion)][..., :2].reshape(-1, 2)
    crown = motion.face[:, lm.FOREHEAD, 1].min() - target.rest_points[lm.FOREHEAD, 1]
    crown = _rounded_up(-crown, MARGIN * unit / 2)
    top = hands[:, 1].min(initial=target.head_surface[:, 1].min() - crown) - 1.5 * MARGIN * unit
    bottom = hands[:, 1].max(initial=shoulders + LEAST_DEPTH * unit) + MARGIN * unit
    half = np.abs(hands[:, 0] - middle).max(initial=LEAST_HALF_WIDTH * unit) + MARGIN * unit

    needed = max(2 * half / size[0], (bottom - top) / size[1])
    whole = target.picture[1] / min(size)
    scale = float(whole * np.exp(_rounded_up(np.log(needed / whole), np.log(STEP))))
    width, height = np.multiply(size, scale)
    top -= min((height - (bottom - top)) / 3, MOST_HEADROOM * unit)
    return Camera(size, 1 / scale, (float(middle - width / 2), float(min(top, hem - height))))


def _signing(motion: Motion) -> np.ndarray:
    """(frames, 2) bool: the hands that must be seen whole."""
    drops = hand_drops(motion)
    speeds = abs(np.diff(drops, axis=0, prepend=drops[:1])) * motion.rate
    passing = (drops > PASSING_DROP) & (smoothed(speeds, 0.06, motion.rate) > PASSING_SPEED)
    return is_raised(drops) & ~passing


def _rounded_up(value: float, step: float) -> float:
    return np.ceil(value / step) * step
