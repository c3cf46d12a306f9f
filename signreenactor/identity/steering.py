"""Equation 1: more or less of one known signer's pattern in a clip."""

import numpy as np
from scipy.special import logit, logsumexp

from signreenactor.identity.body import Body
from signreenactor.identity.constraints import Constraints
from signreenactor.identity.identification import Identifier
from signreenactor.identity.placement import Placed
from signreenactor.identity.statistics import measured_signals, normalised, relative_size
from signreenactor.identity.synthesis import Synthesis

CONVERTED, REDUCED = 0.985, 0.02  # the probabilities that a found alpha aims for
ROUNDS, MOST_ROUNDS, STEPS = (
    3,
    6,
    50,
)  # bones and contacts are restored, and allowed for, after each round
MAX_ALPHA = 50.0
FEEDBACK = 0.15
CLOSE = 0.4  # log odds from the goal at which the search stops


def steer(
    placed: Placed,
    identifier: Identifier,
    signer: int,
    alpha: float | None = None,
    probability: float = CONVERTED,
) -> tuple[np.ndarray, float]:
    """The clip with statistics d + alpha * d_k, and alpha.

    With no alpha, it is found as the search goes, to bring `signer` to `probability`.
    """
    if alpha == 0:
        return placed.clip, 0.0
    body, owner = placed.body, identifier.closest_body(placed)
    reference, average = identifier.references[owner], identifier.references.mean(0)
    signals = normalised(measured_signals(placed), reference, average)
    constraints = Constraints(body, placed.clip, placed.clip, placed.markers.rate)
    resistance = constraints.resistance()[3:, 3:]  # the root stays
    synthesis = Synthesis(signals, body.rate, _ties(body), resistance, identifier.scale)
    original = synthesis.statistics.vector
    pattern = identifier.patterns[signer] * identifier.scale
    odds_per_alpha = identifier.patterns[signer] @ identifier.weights[signer] + 1e-9
    limits = (0, MAX_ALPHA) if probability > 0.5 else (-MAX_ALPHA, 0)
    used, undone = alpha or 0.0, np.zeros_like(original)
    best, shortest = (placed.clip, 0.0), np.inf
    for _ in range(MOST_ROUNDS if alpha is None else ROUNDS):
        for _ in range(STEPS):
            reached = (synthesis.statistics.vector - identifier.mean) / identifier.scale - undone
            if alpha is None:
                missing = logit(probability) - _log_odds(identifier, reached, signer)
                used = float(np.clip(used + FEEDBACK * missing / odds_per_alpha, *limits))
            synthesis.step(original + used * pattern)
        change = placed.at_own_rate(synthesis.change * relative_size(reference, average))
        clip = constraints.settled(placed.clip + _on_markers(change, body))
        settled = identifier.standardised(measured_signals(placed, clip), owner, body.rate)
        undone = (synthesis.statistics.vector - identifier.mean) / identifier.scale - settled
        short = (logit(probability) - _log_odds(identifier, settled, signer)) * np.sign(sum(limits))
        short = max(short, -short / 5)  # going too far is the lesser fault
        if alpha is not None or short < shortest:
            best, shortest = (clip, used), short
        if alpha is None and short < CLOSE:
            break
    return best


def _log_odds(identifier: Identifier, standard: np.ndarray, signer: int) -> float:
    logits = identifier.weights @ standard + identifier.bias
    return logits[signer] - logsumexp(np.delete(logits, signer))


def _ties(body: Body) -> np.ndarray:
    """(measured channels, the channels of the keys after the root): 1 where one leads the other."""
    return np.kron(body.leaders[body.measured, None] == np.arange(1, len(body.keys)), np.eye(3))


def _on_markers(change: np.ndarray, body: Body) -> np.ndarray:
    """(frames, markers, 3) from the change to the measured channels."""
    moved = np.zeros((len(change), len(body.names), 3))
    moved[:, body.measured] = change.reshape(len(change), -1, 3)
    return moved[:, body.keys[body.leaders]]
