"""Repair a clip, part by part."""

from dataclasses import replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion, Part


def repair(motion: Motion) -> Motion:
    """The same clip with every point finite."""
    if not motion.seen[:, Part.TORSO].any():
        raise InputError("no person was found; use a video that shows the signer from the waist up")
    points = motion.points.copy()
    points[:, landmarks.TORSO, 2] = 0
    for column in points.reshape(len(points), -1).T:
        known = np.isfinite(column)
        if known.any():
            column[:] = np.interp(motion.times, motion.times[known], column[known])
    for hand, wrist in zip(landmarks.HANDS, landmarks.WRISTS, strict=True):
        points[:, hand] = np.where(
            np.isfinite(points[:, hand]), points[:, hand], points[:, [wrist]]
        )
        points[:, wrist] = points[:, hand.start]
    points = np.where(np.isfinite(points), points, points[:, [landmarks.SHOULDERS[0]]])
    evidence = np.where(motion.seen, motion.evidence, Evidence.GUESSED).astype(np.uint8)
    return replace(motion, points=points, evidence=evidence)
