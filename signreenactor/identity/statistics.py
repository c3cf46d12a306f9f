"""The time-averaged statistics of Bigand, Prigent and Braffort (2022), and their normalisation."""

from typing import NamedTuple

import numpy as np

from signreenactor.identity.placement import Placed


class Statistics(NamedTuple):
    """Of (frames, channels) signals: four moments (channels,) and the covariances of pairs."""

    position_mean: np.ndarray
    position_sd: np.ndarray
    velocity_mean: np.ndarray
    velocity_sd: np.ndarray
    velocity_covariance: np.ndarray  # the upper triangle, without the diagonal

    @classmethod
    def of(cls, signals: np.ndarray, rate: float) -> "Statistics":
        velocity = np.diff(signals, axis=0) * rate
        pairs = np.cov(velocity.T, bias=True)[np.triu_indices(signals.shape[1], 1)]
        return cls(signals.mean(0), signals.std(0), velocity.mean(0), velocity.std(0), pairs)

    @property
    def vector(self) -> np.ndarray:
        """The paper's d."""
        return np.concatenate(self)


def measured_signals(placed: Placed, clip: np.ndarray | None = None) -> np.ndarray:
    """(frames, channels) the measured markers of the clip, or of an edit of it, from the root."""
    body, clip = placed.body, placed.clip if clip is None else clip
    signals = clip[:, body.measured] - clip[:, [body.root]]
    return placed.at_body_rate(signals.reshape(len(clip), -1))


def normalised(signals: np.ndarray, reference: np.ndarray, average: np.ndarray) -> np.ndarray:
    """Without the size, shape and posture of a signer whose mean posture is `reference`."""
    return (signals - reference) / relative_size(reference, average) + average


def relative_size(reference: np.ndarray, average: np.ndarray) -> float:
    """The slope of a signer's mean posture on the group's."""
    return float(reference @ average / (average @ average))


def velocity_correlations(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The paper's rho, for each channel that moves."""
    first, second = (v - v.mean(0) for v in (np.diff(before, axis=0), np.diff(after, axis=0)))
    norms = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
    return (first * second).sum(0)[norms > 1e-12] / norms[norms > 1e-12]
