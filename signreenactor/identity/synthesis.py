"""Imposing statistics on a clip with Adam: equations 2 to 5 of the paper.

The paper adjusts every sample. Here the change is a linear mixture of the clip's own slow and
fast movements. So it is in proportion to the movement's energy, it cannot wobble, and every
statistic is a quadratic form of the mixture: a step costs the same however long the clip is.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signreenactor.identity.statistics import Statistics

# Equation 3's w_i, for losses summed over standardised statistics; the paper gives none.
WEIGHTS = Statistics(*np.array([4.0, 1.0, 1.0, 1.0, 1.0]))
CORRELATION_WEIGHT = 10_000.0
DRIFT = 0.015  # spans: the change of place beyond which the cost rises steeply
SLOW = 0.1  # seconds: where slow movement ends and fast begins
PACE = 3.0  # radians a second: the exchange rate between a change of place and of velocity
STEP, DAMPING = 0.01, 5.0  # Adam's learning rate and epsilon
MOMENTA = 0.9, 0.99
FAINT = 0.01  # of the mean energy; fainter movement is mostly noise, and is not amplified
TINY = 1e-12


class Moments(NamedTuple):
    """Of (frames, n) signals."""

    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(cls, signals: np.ndarray) -> "Moments":
        return cls(signals.mean(0), np.cov(signals.T, bias=True))


class Synthesis:
    """Adam's search for signals near `signals` (frames, channels) that have other statistics.

    `ties` (channels, free) says which channels must change alike, `resistance` (free, free) what
    changing them costs, and `scale` standardises d.
    """

    def __init__(
        self,
        signals: np.ndarray,
        rate: float,
        ties: np.ndarray,
        resistance: np.ndarray,
        scale: np.ndarray,
    ) -> None:
        self._channels = channels = signals.shape[1]
        self._basis = _basis(signals, rate)
        stacked = np.c_[signals, self._basis]
        self._place, self._velocity = (
            Moments.of(stacked),
            Moments.of(np.diff(stacked, axis=0) * rate),
        )
        self._source_sd = np.sqrt(np.diag(self._velocity.covariance)[:channels] + TINY)
        self._moves = self._source_sd > 2 * np.sqrt(TINY)
        reach = (self._source_sd * self._moves) @ ties / np.maximum(ties.sum(0), 1)
        self._spread = (ties * reach).T  # so that one step size suits still and lively channels
        self._resistance = resistance * reach * reach[:, None]
        self._drifts = (reach / DRIFT) ** 2
        self._power = self._basis.T @ self._basis / len(signals)
        self._pairs = np.triu_indices(channels, 1)
        self._scale = scale
        self._weights = np.repeat(WEIGHTS, [channels] * 4 + [len(self._pairs[0])])
        self._mixture = np.zeros((self._basis.shape[1], ties.shape[1]))
        self._first, self._second = np.zeros_like(self._mixture), np.zeros_like(self._mixture)
        self._steps = 0
        self._measure()

    @property
    def change(self) -> np.ndarray:
        return self._basis @ (self._mixture @ self._spread)

    def step(self, target: np.ndarray) -> None:
        """One step of Adam towards the statistics `target`."""
        gradient = self.gradient(target)
        self._steps += 1
        self._first += (1 - MOMENTA[0]) * (gradient - self._first)
        self._second += (1 - MOMENTA[1]) * (gradient**2 - self._second)
        first = self._first / (1 - MOMENTA[0] ** self._steps)
        second = self._second / (1 - MOMENTA[1] ** self._steps)
        self._mixture -= STEP * first / (np.sqrt(second) + DAMPING)
        self._measure()

    def loss(self, target: np.ndarray) -> float:
        """Equation 5, from equation 2's five losses and equation 4's, plus the body's strain."""
        misses = (self.statistics.vector - target) / self._scale
        moved = self._power @ self._mixture
        drift = (self._mixture * moved).sum(0) * self._drifts
        strain = (self._mixture * (moved @ self._resistance)).sum() + (drift + drift**4).sum()
        return (
            self._weights @ misses**2 + CORRELATION_WEIGHT * np.square(1 - self._rho).sum() + strain
        )

    def gradient(self, target: np.ndarray) -> np.ndarray:
        """Of `loss`, with respect to the mixture."""
        now, channels = self.statistics, self._channels
        derivatives = 2 * self._weights * (now.vector - target) / self._scale**2
        by = Statistics(*np.split(derivatives, channels * np.arange(1, 5)))
        by_rho = -2 * CORRELATION_WEIGHT * (1 - self._rho)
        by_covariance = np.zeros((channels, channels))
        by_covariance[self._pairs] = by_covariance.T[self._pairs] = by.velocity_covariance
        own = (by.velocity_sd - by_rho * self._rho / now.velocity_sd) / now.velocity_sd
        np.fill_diagonal(by_covariance, own)
        gradient = self._velocity_mixed[channels:] @ by_covariance
        gradient += self._place_mixed[channels:] * (by.position_sd / now.position_sd)
        gradient += np.outer(self._place.mean[channels:], by.position_mean)
        gradient += np.outer(self._velocity.mean[channels:], by.velocity_mean)
        with_source = self._velocity.covariance[channels:, :channels]
        gradient += with_source * (by_rho / self._source_sd / now.velocity_sd)
        moved = self._power @ self._mixture
        drift = (self._mixture * moved).sum(0) * self._drifts
        strain = moved @ self._resistance + moved * self._drifts * (1 + 4 * drift**3)
        return gradient @ self._spread.T + 2 * strain

    def _measure(self) -> None:
        mixing = np.r_[np.eye(self._channels), self._mixture @ self._spread]
        self._place_mixed = self._place.covariance @ mixing
        self._velocity_mixed = self._velocity.covariance @ mixing
        covariance = mixing.T @ self._velocity_mixed
        self.statistics = Statistics(
            self._place.mean @ mixing,
            np.sqrt(np.maximum((mixing * self._place_mixed).sum(0), 0) + TINY),
            self._velocity.mean @ mixing,
            np.sqrt(np.maximum(np.diag(covariance), 0) + TINY),
            covariance[self._pairs],
        )
        rho = np.diag(self._velocity_mixed) / self._source_sd / self.statistics.velocity_sd
        self._rho = np.where(self._moves, rho, 1)


def _basis(signals: np.ndarray, rate: float) -> np.ndarray:
    """(frames, n): the clip's whitened slow and fast movements and a drift, then a constant."""
    centred = signals - signals.mean(0)
    slow = gaussian_filter1d(centred, SLOW * rate, axis=0, mode="nearest")
    moves = np.c_[slow - slow.mean(0), centred - slow, np.linspace(-1, 1, len(signals))]
    energy = np.cov(np.diff(moves, axis=0).T * rate) + PACE**2 * np.cov(moves.T)
    sd = np.sqrt(np.diag(energy) + FAINT * np.diag(energy).mean() + TINY)
    values, vectors = np.linalg.eigh(energy / sd / sd[:, None])
    kept = values > 1e-3
    whitened = (moves - moves.mean(0)) @ (
        vectors[:, kept] / sd[:, None] / np.sqrt(values[kept] + 0.03)
    )
    return np.c_[whitened, np.full(len(signals), 1 / PACE)]
