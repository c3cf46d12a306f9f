"""Settle which hand is in front where the two overlap, and part them in depth."""

import numpy as np

from signreenactor.motion import hand, landmarks
from signreenactor.motion.clip import Evidence
from signreenactor.motion.curves import chunks, smoothstep
from signreenactor.repair.series import cheapest_path

# In palm lengths.
_OVERLAP = 0.25  # points nearer than this in the picture cover each other
_THICKNESS = 0.2
# How much each kind of evidence for a hand says that the other one hides it.
_HIDDEN = {Evidence.RECOVERED: 0.5, Evidence.GUESSED: 1.0}
_SWITCH = 0.25  # seconds of firm evidence that it takes for hands to pass through each other
_FADE = 3.0  # palm lengths a second at which parted hands return


def order_hands(hands: np.ndarray, evidence: np.ndarray, times: np.ndarray) -> None:
    """Shift (frames, 2, 21, 3) hands along z in place, so that overlapping ones do not cross."""
    palm = hand.palm_length(hands).mean(1)
    least, most = depth_gaps(hands, palm)
    overlapping = np.isfinite(least)
    if not overlapping.any():
        return
    least, most = least[overlapping], most[overlapping]
    hidden = sum(weight * (evidence[overlapping] == kind) for kind, weight in _HIDDEN.items())
    votes = np.tanh((least + most) / 2) + np.diff(hidden)[:, 0]
    left_in_front = _steady_choice(votes, times[overlapping])
    apart = np.zeros(len(hands))
    apart[overlapping] = np.where(
        left_in_front, np.maximum(_THICKNESS - least, 0), np.minimum(-_THICKNESS - most, 0)
    )
    apart = _eased(apart, times) * palm
    hands[..., 2] += apart[:, None, None] * np.array([[-0.5], [0.5]])


def depth_gaps(hands: np.ndarray, palm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and most palm lengths that the right hand lies behind the left where they overlap.

    They are infinite in frames with no overlap.
    """
    least, most = np.full(len(hands), np.inf), np.full(len(hands), -np.inf)
    for frames in chunks(len(hands)):
        palms = (hands[frames, :, :1] + hands[frames][:, :, landmarks.KNUCKLES]) / 2
        points = np.concatenate([hands[frames], palms], 2) / palm[frames, None, None, None]
        offsets = points[:, 1, None] - points[:, 0, :, None]
        covered = np.hypot(offsets[..., 0], offsets[..., 1]) < _OVERLAP
        least[frames] = offsets[..., 2].min((1, 2), where=covered, initial=np.inf)
        most[frames] = offsets[..., 2].max((1, 2), where=covered, initial=-np.inf)
    return least, most


def _steady_choice(votes: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Where the votes are positive, changing sides only for lasting reasons or after a parting."""
    steps = np.diff(times)
    frame = np.median(steps).clip(max=0.1) if len(steps) else 0.04
    switch = _SWITCH * (1 - smoothstep(steps, 0.1, 0.4))
    costs = np.stack([votes, -votes], 1) * frame / 2
    return cheapest_path(costs, switch[:, None, None] * (1 - np.eye(2))) == 1


def _eased(shifts: np.ndarray, times: np.ndarray) -> np.ndarray:
    """At least each frame's shift, begun early and ended late so that no hand jumps."""
    eased = np.zeros_like(shifts)
    for sign in (1, -1):
        size = np.maximum(sign * shifts, 0)
        for order in (slice(None), slice(None, None, -1)):
            fading = _FADE * np.abs(times[order] - times[order][0])
            size[order] = np.maximum.accumulate(size[order] + fading) - fading
        eased += sign * size
    return np.where(shifts * (eased - shifts) < 0, shifts, eased)
