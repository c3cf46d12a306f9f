"""Describe a face's movement as amounts of the target's own expressions."""

import numpy as np
from scipy.optimize import nnls

from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.retargeting.neutral import Measures, measure

MOST = np.array([1.8 if name.startswith("brow") else 1.0 for name in EXPRESSIONS])
BLINKS = [EXPRESSIONS.index(f"eyeBlink{side}") for side in ("Left", "Right")]
STARES = [EXPRESSIONS.index(f"eyeWide{side}") for side in ("Left", "Right")]
BROW_PEAKS = [334, 105]
JAW = [152, 148, 377, 175, 199, 200, 18, 171, 396, 208, 428]
CHEEKS = [205, 425, 206, 426, 216, 436, 50, 280, 129, 358]
SHUT = 0.3  # tracked lids never quite meet: this share of the relaxed opening is a closed eye


def _telling(moves: np.ndarray) -> np.ndarray:
    """The coordinates of (..., 478, 3) movements that show expression, weighted and flat."""
    inner = np.array(lm.INNER_LIPS)
    # The inner corners of the eyes are tied to the skull, so brows and lids are read against them.
    eyes = moves[..., lm.INNER_EYE_CORNERS, :].mean(-2, keepdims=True)
    parts = [
        moves[..., np.ravel(lm.BROWS), :] - eyes,
        3 * (moves[..., BROW_PEAKS, :] - moves[..., lm.INNER_EYE_CORNERS, :]),
        moves[..., np.ravel(lm.EYE_OUTLINES), :] - eyes,
        moves[..., lm.OUTER_LIPS + lm.INNER_LIPS, :],
        2.5 * (moves[..., inner[1:10], :] - moves[..., inner[:10:-1], :]),
        2.5 * (moves[..., lm.MOUTH_CORNERS[:1], :] - moves[..., lm.MOUTH_CORNERS[1:], :]),
        0.6 * moves[..., JAW + CHEEKS, :],
        3 * moves[..., [lm.CHIN], :],
    ]
    return (np.concatenate(parts, -2) * [1, 1, 0.2]).reshape(*moves.shape[:-2], -1)


def fit_expressions(moves: np.ndarray, expressions: np.ndarray, caution: float) -> np.ndarray:
    """(frames, E) amounts that best explain (frames, 478, 3) movements from the neutral face.

    `caution`, a length, is the cost of using an expression, and of using it on one side only.
    """
    basis = _telling(expressions)
    lopsided = np.zeros((len(EXPRESSIONS),) * 2)
    for left, name in enumerate(EXPRESSIONS):
        if name.endswith("Left"):
            lopsided[left, left : left + 2] = (
                (2, 2) if name in ("jawLeft", "mouthLeft") else (2, -2)
            )
    prior = caution**2 * (np.eye(len(basis)) + lopsided.T @ lopsided)
    factor = np.linalg.cholesky(basis @ basis.T + prior)
    goals = _telling(moves) @ np.linalg.solve(factor, basis).T
    return np.minimum([nnls(factor.T, goal, maxiter=1000)[0] for goal in goals], MOST)


def held_expression(typical: Measures, relaxed: Measures, expressions: np.ndarray) -> np.ndarray:
    """(478, 3): the movement that takes the relaxed face to the clip's typical one."""
    ways = {  # which expressions increase a measure, and which decrease it
        "brow_height": (("browInnerUp", "browOuterUp"), ("browDown",)),
        "mouth_gap": (("jawOpen", "mouthLowerDown"), ("jawOpen",)),
        "mouth_width": (("mouthSmile",), ("mouthPucker",)),
    }
    held = np.zeros_like(expressions[0])
    for name, (up, down) in ways.items():
        change = getattr(typical, name) - getattr(relaxed, name)
        chosen = [expression.startswith(up if change > 0 else down) for expression in EXPRESSIONS]
        move = expressions[chosen].sum(0)
        held += move * change / getattr(measure(move), name)
    return held


def set_eyelids(amounts: np.ndarray, opening: np.ndarray) -> None:
    """From (frames, 2) shares of the relaxed opening, so that narrow and wide eyes close alike."""
    amounts[:, BLINKS] = np.clip((1 - opening) / (1 - SHUT), 0, 1)
    amounts[:, STARES] = np.clip((opening - 1) / 0.3, 0, 1)
