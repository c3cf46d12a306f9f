"""How likely each repaired part is to be wrong in a way that changes a sign."""

import numpy as np

from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.posture import hand_drops
from signreenactor.repair.series import Smoother, runs

SIGNING_DROP = 1.1, 0.85  # shoulder widths below the shoulders, as a hand comes up to sign
HELD_SPEED = 1.6, 0.9  # shoulder widths a second, as it comes to a hold
# Seconds unseen over which the doubt rises: of a held hand, of any raised hand, and of the face.
HELD_GAP, LONG_GAP, FACE_GAP = (0.1, 0.4), (0.3, 0.9), (0.2, 0.8)
# Palm lengths at which a held hand is as likely wrong as not. Chosen on model-labelled real holds.
DOUBTFUL_ERROR = 0.24
STEADIED = 0.08  # seconds; a moment's doubt is none


def hand_doubts(motion: Motion, errors: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """(frames, 2), given each hand's `Consensus.error`, and the shoulders' width."""
    steady, times = Smoother(motion.times, STEADIED), motion.times
    places = Smoother(times, 0.04)(motion.hands[..., :2].mean(2)) / np.median(spans)
    speeds = length(np.gradient(places, times, axis=0)) if len(times) > 1 else np.zeros((1, 2))
    held, signing = smoothstep(speeds, *HELD_SPEED), smoothstep(hand_drops(motion), *SIGNING_DROP)
    gaps = np.stack([_gaps(motion.evidence[:, s] == Evidence.GUESSED, motion) for s in (0, 1)], 1)
    misread = 1 - 1 / (1 + (errors / DOUBTFUL_ERROR) ** 4)
    wrong = held * np.maximum(misread, smoothstep(gaps, *HELD_GAP))
    return steady(signing * np.maximum(wrong, smoothstep(gaps, *LONG_GAP))).clip(0, 1)


def face_doubts(motion: Motion, lost: np.ndarray) -> np.ndarray:
    """(frames,), given where it was `lost`. What a hand covers is covered on the target too."""
    return smoothstep(_gaps(lost, motion), *FACE_GAP)


def _gaps(unseen: np.ndarray, motion: Motion) -> np.ndarray:
    """(frames,): the seconds that each frame's gap lasts, or 0."""
    seconds = np.zeros(len(motion))
    for gap in runs(unseen):
        seconds[gap] = np.ptp(motion.times[gap]) + 1 / motion.rate
    return seconds
