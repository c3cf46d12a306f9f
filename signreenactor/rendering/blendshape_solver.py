"""Blendshape weights for a face that is known only by its points, as in the paper's retargeting."""

import numpy as np
from scipy.optimize import nnls

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.face import FIRST_EXPRESSIONS, face_template, named

MOST = np.select(
    [named("browDown", "browInnerUp", "browOuterUp"), named("mouthPucker")], [1.8, 1.4], 1.0
)
BROW_PEAKS = [334, 105]
JAW = [152, 148, 377, 175, 199, 200, 18, 171, 396, 208, 428]
CHEEKS = [205, 425, 206, 426, 216, 436, 50, 280, 129, 358]


def solve_weights(moves: np.ndarray, expressions: np.ndarray) -> np.ndarray:
    """(frames, E) non-negative weights that best make (frames, 478, 3) movements from rest."""
    basis = _telling(expressions[:FIRST_EXPRESSIONS])  # landmarks do not show the others
    factor = np.linalg.cholesky(basis @ basis.T + 1e-3 * np.eye(len(basis)))
    goals = np.linalg.solve(factor, basis @ _telling(moves).T).T
    weights = np.zeros((len(moves), len(expressions)))
    weights[:, : len(basis)] = [nnls(factor.T, goal, maxiter=1000)[0] for goal in goals]
    return np.minimum(weights, MOST).astype(np.float32)


def _brow_lift(moves: np.ndarray) -> np.ndarray:
    """(..., 2): how far each brow moves away from its eye. A frown draws it in as well as down."""
    rest, moved = (
        points[..., BROW_PEAKS, :2] - points[..., lm.INNER_EYE_CORNERS, :2]
        for points in (face_template(), moves)
    )
    return (moved * unit(rest)).sum(-1)


def _telling(moves: np.ndarray) -> np.ndarray:
    """The coordinates of (..., 478, 3) movements that show expression, weighted and flat."""
    inner = np.array(lm.INNER_LIPS)
    # The inner corners of the eyes are tied to the skull, so brows and lids are read against them.
    eyes = moves[..., lm.INNER_EYE_CORNERS, :].mean(-2, keepdims=True)
    parts = [
        (moves[..., np.ravel(lm.BROWS), :] - eyes) * [0.4, 1, 1],
        _brow_lift(moves)[..., None] * [8, 0, 0],
        moves[..., np.ravel(lm.EYE_OUTLINES), :] - eyes,
        moves[..., lm.OUTER_LIPS + lm.INNER_LIPS, :],
        2.5 * (moves[..., inner[1:10], :] - moves[..., inner[:10:-1], :]),
        6 * (moves[..., [lm.UPPER_LIP], :] - moves[..., [lm.LOWER_LIP], :]),
        2.5 * (moves[..., lm.MOUTH_CORNERS[:1], :] - moves[..., lm.MOUTH_CORNERS[1:], :]),
        0.6 * moves[..., JAW + CHEEKS, :],
        2 * moves[..., [lm.CHIN], :],
    ]
    return (np.concatenate(parts, -2) * [1, 1, 0.2]).reshape(*moves.shape[:-2], -1)
