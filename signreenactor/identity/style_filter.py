"""Replacing the signer's share of a description of a clip with a random signer's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve

FLOOR = 1e-10
HABIT_SHARE = 0.5  # of the known signers' spread along a habit
SHRINK = 8  # features per clip at which the content's correlations are half believed


class Caution(NamedTuple):
    """How a filter errs towards hiding the signer rather than keeping the content."""

    removal: float  # how many times their measured variance the signers' differences count
    unseen: float  # the share of that variance given to directions that no known signer took
    noise: float  # the size of the random signer, in real signers' standard deviations


@dataclass(frozen=True)
class StyleFilter:
    """A Wiener filter for description = mean + signer + content.

    mean     (features,)
    gain     (features, features) from a description to the signer's part of it
    styles   (n, features) and
    spread   (features,): standard normal mixtures of these two make a random signer
    """

    mean: np.ndarray
    gain: np.ndarray
    styles: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(
        cls,
        descriptions: np.ndarray,
        signers: np.ndarray,
        caution: Caution,
        habits: np.ndarray | None = None,
    ) -> "StyleFilter":
        """`habits` (n, features) are orthogonal ways in which any signer is likely to differ."""
        means, residuals = class_means(descriptions, signers)
        clips, features = descriptions.shape
        content = shrunk_covariance(residuals, features / (features + SHRINK * clips))
        styles = (means - means.mean(0)) / np.sqrt(len(means) - 1)
        spread = np.linalg.norm(styles, axis=0) * np.sqrt(caution.unseen)
        styles *= np.sqrt(1 - caution.unseen)
        if habits is not None:
            sizes = np.linalg.norm(styles @ habits.T, axis=0) / np.square(habits).sum(1)
            styles = np.r_[styles, HABIT_SHARE * sizes[:, None] * habits]
        identity = caution.removal * (styles.T @ styles + np.diag(spread**2))
        scale = np.sqrt(np.diag(content + identity))
        total, identity = ((m / scale / scale[:, None]) for m in (content + identity, identity))
        gain = solve(total, identity, assume_a="pos") / scale[:, None] * scale
        noise = caution.noise
        return cls(means.mean(0), gain.astype(np.float32), noise * styles, noise * spread)

    def __call__(
        self, description: np.ndarray, strength: float, random: np.random.Generator | None
    ) -> np.ndarray:
        """With no `random`, the signer's part is only removed."""
        change = -min(strength, 1) * (description - self.mean)
        if random:
            stranger = random.standard_normal(len(self.styles)) @ self.styles
            change += strength * (stranger + random.standard_normal(len(self.spread)) * self.spread)
        return description + change.astype(np.float32) @ self.gain


def class_means(rows: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean row of each class, and every row less that of its class."""
    known, index = np.unique(classes, return_inverse=True)
    means = np.array([rows[classes == each].mean(0) for each in known])
    return means, rows - means[index]


def shrunk_covariance(residuals: np.ndarray, shrinkage: float) -> np.ndarray:
    covariance = residuals.T @ residuals / len(residuals)
    return (1 - shrinkage) * covariance + np.diag(shrinkage * np.diag(covariance) + FLOOR)
