"""Move tracked signing away from the signer's own manner, with no corpus."""

import hashlib
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion

DEFAULT_STRENGTH = 1.0
MAX_STRENGTH = 3.0


def disguise(motion: Motion, strength: float = DEFAULT_STRENGTH) -> Motion:
    """Repaired `motion` with another person's sway and elbows."""
    if strength == 0:
        return motion
    points = motion.points.copy()
    random = np.random.default_rng(list(hashlib.sha256(points[0].tobytes()).digest()))
    for shot in motion.shots():
        frames = points[shot]
        shoulders = frames[:, landmarks.SHOULDERS, :2]
        width = np.median(np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1))
        noise = random.standard_normal((len(frames), 3, 2))
        drift = gaussian_filter1d(noise, motion.rate / 2, axis=0) * np.sqrt(motion.rate)
        frames[..., :2] += 0.01 * strength * width * drift[:, :1]
        frames[:, landmarks.ELBOWS, :2] += 0.03 * strength * width * drift[:, 1:]
    return replace(motion, points=points)
