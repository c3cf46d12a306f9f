"""Classifiers that are trained afresh on edited clips: of the signer, and of the sign."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from signreenactor.identity import manner
from signreenactor.identity.discriminant import cross_validated
from signreenactor.identity.placement import Placed
from signreenactor.identity.statistics import Statistics, measured_signals

FOLDS = 5
SLICES = 10
Description = Callable[[np.ndarray, float], np.ndarray]


def statistics(signals: np.ndarray, rate: float) -> np.ndarray:
    """The paper's statistics, with body size, shape and posture left in."""
    return Statistics.of(signals, rate).vector


def trajectory(signals: np.ndarray, rate: float) -> np.ndarray:
    """The mean pose in each tenth of the clip."""
    repeated = np.repeat(signals, -(-SLICES // len(signals)), axis=0)
    return np.concatenate([part.mean(0) for part in np.array_split(repeated, SLICES)])


def details(signals: np.ndarray, rate: float) -> np.ndarray:
    """What the paper leaves out: end poses, jitter, correlations on a common scale, and length."""
    steps = np.diff(signals, axis=0)
    steps = (steps - steps.mean(0)) / (steps.std(0) + 1e-9)
    correlations = (steps.T @ steps / len(steps))[np.triu_indices(steps.shape[1], 1)]
    poses = signals[0], signals[-1], signals.mean(0), np.median(signals, 0)
    jitter = np.log(np.diff(signals, 2, axis=0).std(0) + 1e-5)
    return np.r_[*poses, manner.vigour(signals, rate), jitter, correlations, np.log(len(signals))]


OF_SIGNER = statistics, trajectory, details


def described(description: Description, clips: Sequence[Placed]) -> np.ndarray:
    return np.array([description(measured_signals(clip), clip.body.rate) for clip in clips])


def identified(
    description: Description, clips: Sequence[Placed], signers: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """(clips,) whether a classifier trained on the other labels' clips names the signer."""
    features = described(description, clips)
    return cross_validated(features, features, signers, labels % FOLDS)


@dataclass(frozen=True)
class Panel:
    """Scores versions of the `original` clips, as shares of them."""

    original: Sequence[Placed]
    signers: np.ndarray
    labels: np.ndarray

    def identification(self, clips: Sequence[Placed]) -> dict[str, float]:
        return {
            each.__name__: float(identified(each, clips, self.signers, self.labels).mean())
            for each in OF_SIGNER
        }

    def recognition(self, clips: Sequence[Placed]) -> dict[str, float]:
        """Of the label, by classifiers of other signers' clips: the originals, or these."""
        scores, folds = {}, self.signers % FOLDS
        for each in (statistics, trajectory):
            before, after = described(each, self.original), described(each, clips)
            for suffix, known in (("", before), ("_retrained", after)):
                right = cross_validated(known, after, self.labels, folds)
                scores[each.__name__ + suffix] = float(right.mean())
        return scores
