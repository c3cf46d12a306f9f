"""Give a hand one shape and orientation for as long as the picture shows it unchanged.

Each frame's reading is replaced by the best supported one among the frames that look like it. A
real change, as between two letters, shows in the picture, and so is never voted away.
"""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.clip import Quality
from signreenactor.motion.curves import chunks, length
from signreenactor.motion.hand import palm_length
from signreenactor.repair.series import Smoother

REACH = 30  # frames on either side
# In palm lengths.
FLOW_NOISE = 0.02  # of a frame's change
DRIFT = 0.15  # what may change unnoticed in a second
ALIKE = 0.12  # the change over which frames speak for each other
TOLERANCES = (0.5, 0.3, 0.2, 0.15, 0.15)  # between readings that agree, narrowed step by step
MISREAD = 0.15  # a reading that lies further from the agreed one is not followed
FOLLOWED = 0.05  # seconds over which the others are averaged
REPEATED = 0.1  # the vote of a reading that was only carried over


class Consensus(NamedTuple):
    """points  (frames, 21, 3)
    error   (frames,) palm lengths: that of the readings followed, plus how far all lie from them
    """

    points: np.ndarray
    error: np.ndarray


def consensus(points: np.ndarray, quality: np.ndarray, times: np.ndarray) -> Consensus:
    """Of one hand, in the frames where (frames, 21, 3) points were seen."""
    centres = points.mean(1, keepdims=True)
    shapes, errors = points - centres, quality[:, Quality.ERROR]
    changed = np.cumsum((quality[:, Quality.CHANGE] - FLOW_NOISE).clip(0)) + DRIFT * times
    is_new = np.append(True, np.diff(points, axis=0).any((1, 2)))
    votes, palms = np.where(is_new, 1, REPEATED) / errors**4, palm_length(points)
    agreed, error = np.empty_like(points), np.empty_like(errors)
    for frames in chunks(len(points)):
        window = np.arange(len(points))[frames, None] + np.arange(-REACH, REACH + 1)
        near = window.clip(0, len(points) - 1)
        alike = np.exp(-np.square((changed[near] - changed[frames, None]) / ALIKE) / 2)
        alike *= near == window
        support, others = alike * votes[near], shapes[near]
        weights, palm = support, _mean(support, palms[near])[:, None]
        for tolerance in TOLERANCES:
            apart = length(others - _mean(weights, others)[:, None]).mean(-1) / palm
            weights = support / np.square(1 + np.square(apart / tolerance))
        agreed[frames] = _mean(weights, others)
        dissent = _mean(alike * is_new[near] + 0.01 * alike, apart)
        error[frames] = _mean(weights, errors[near]) + dissent
    # Slow and small changes are lost in the flow's noise, and are taken from the readings.
    rest = shapes - agreed
    followed = 1 / (1 + (length(rest).mean(-1) / palms / MISREAD) ** 6)
    rest = Smoother(times, FOLLOWED, degree=2)(rest * followed[:, None, None])
    return Consensus(centres + agreed + rest, error)


def _mean(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    shares = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    return np.einsum("nw,nw...->n...", shares, values)
