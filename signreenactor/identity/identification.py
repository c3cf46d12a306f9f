"""The paper's linear identification model, and each signer's pattern d_k."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from signreenactor.identity.discriminant import fit_discriminant
from signreenactor.identity.placement import Placed
from signreenactor.identity.statistics import Statistics, measured_signals, normalised

COMPONENTS = 200


@dataclass(frozen=True)
class Identifier:
    """Standardisation, PCA and multinomial logistic regression, folded into one linear map.

    references   (signers, channels) each signer's mean posture
    body_weights (body features + 1, signers) tells from a clip's body whose reference to use
    mean, scale  (statistics,) to standardise d
    weights      (signers, statistics) and bias (signers,) give the logits
    patterns     (signers, statistics) d_k, standardised: along signer k's weights, as far as
                 their clips lie from the average
    """

    references: np.ndarray
    body_weights: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    patterns: np.ndarray

    @classmethod
    def fit(cls, clips: Sequence[Placed], signers: np.ndarray) -> "Identifier":
        """`signers` numbers each clip's signer, from 0 and without holes."""
        signals, rate = [measured_signals(clip) for clip in clips], clips[0].body.rate
        postures = np.array([signal.mean(0) for signal in signals])
        references = np.array([postures[signers == k].mean(0) for k in range(signers.max() + 1)])
        statistics = np.array(
            [
                Statistics.of(normalised(signal, references[k], references.mean(0)), rate).vector
                for signal, k in zip(signals, signers, strict=True)
            ]
        )
        mean, scale = statistics.mean(0), statistics.std(0)
        scale[scale < 1e-9] = 1  # a statistic that never varies, as depth in a flat pose
        standard = (statistics - mean) / scale
        weights, bias = _logistic_on_components(standard, signers)
        own = np.array([standard[signers == k].mean(0) @ w for k, w in enumerate(weights)])
        patterns = weights * (own / (np.square(weights).sum(1) + 1e-30))[:, None]
        bodies = np.array([_body_features(clip) for clip in clips])
        body_weights = fit_discriminant(bodies, signers, shrinkage=0.1)
        return cls(references, body_weights, mean, scale, weights, bias, patterns)

    def closest_body(self, placed: Placed) -> int:
        """The known signer whose build and posture are most like the clip's."""
        return int((np.append(_body_features(placed), 1) @ self.body_weights).argmax())

    def standardised(self, signals: np.ndarray, signer: int, rate: float) -> np.ndarray:
        """The standardised d of `signals`, normalised with `signer`'s reference posture."""
        signals = normalised(signals, self.references[signer], self.references.mean(0))
        return (Statistics.of(signals, rate).vector - self.mean) / self.scale

    def from_statistics(self, standard: np.ndarray) -> np.ndarray:
        return softmax(self.weights @ standard + self.bias)

    def probabilities(self, placed: Placed) -> np.ndarray:
        """(signers,) that each one made the clip, judged by its movement alone."""
        signals, signer = measured_signals(placed), self.closest_body(placed)
        return self.from_statistics(self.standardised(signals, signer, placed.body.rate))


def _body_features(placed: Placed) -> np.ndarray:
    body = placed.body
    bones = body.own_lengths(placed.clip)[body.measured]
    return np.r_[bones, measured_signals(placed).mean(0)]


def _logistic_on_components(
    standard: np.ndarray, signers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression  # slow to import, and needed only here

    components = np.linalg.svd(standard, full_matrices=False)[2][:COMPONENTS]
    model = LogisticRegression(max_iter=1000, class_weight="balanced")
    model.fit(standard @ components.T, signers)
    weights, bias = model.coef_ @ components, model.intercept_
    if len(weights) == 1:  # two signers share one row
        return np.r_[-weights, weights] / 2, np.r_[-bias, bias] / 2
    return weights, bias
