"""Refuse clips that have no signer to reenact."""

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion, Part
from signreenactor.repair.torso import has_shoulders, shoulder_span

_ADVICE = "use a video that shows the signer from the head to the waist"


def require_signer(motion: Motion) -> None:
    """Raise InputError for a clip with no person, or with a head but no body."""
    present = has_shoulders(motion)
    if not present.any() and not motion.seen[:, Part.FACE].any():
        raise InputError(f"no person was found; {_ADVICE}")
    if not present.any() or _ends_at_the_shoulders(motion, present):
        raise InputError(f"only a head was found, with no body or hands; {_ADVICE}")


def _ends_at_the_shoulders(motion: Motion, present: np.ndarray) -> bool:
    """A close selfie ends there too, but has a hand in it."""
    shoulders = motion.points[:, landmarks.SHOULDERS][present]
    room = motion.size[1] - np.median(shoulders[..., 1])
    with_a_hand = motion.seen[present, : Part.FACE].any(1)
    seconds_with_a_hand = with_a_hand.sum() / motion.rate
    handless = with_a_hand.mean() < 0.1 and seconds_with_a_hand < 0.3
    return bool(handless and room < 0.45 * shoulder_span(motion))
