"""Describe a face's movement as amounts of the target's own expressions."""

import numpy as np
from scipy.optimize import nnls

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import EXPRESSIONS, face_template
from signreenactor.retargeting.neutral import Measures, measure


def _named(*stems: str) -> np.ndarray:
    return np.array([name.startswith(stems) for name in EXPRESSIONS])


MOST = np.select([_named("brow"), _named("mouthPucker")], [1.8, 1.4], 1.0)
RAISES, FROWNS = _named("browInnerUp", "browOuterUp"), _named("browDown")
BLINKS, STARES = _named("eyeBlink"), _named("eyeWide")
SIDEWAYS = _named("jawLeft", "jawRight", "mouthLeft", "mouthRight")
RARE = _named(
    "cheek", "nose", "mouthFrown", "mouthPress", "mouthRoll", "mouthShrug", "mouthStretch"
)
BROW_PEAKS = [334, 105]
JAW = [152, 148, 377, 175, 199, 200, 18, 171, 396, 208, 428]
CHEEKS = [205, 425, 206, 426, 216, 436, 50, 280, 129, 358]
NOISE = 0.005  # the tracker's, in face heights
SHUT = 0.2  # tracked lids never quite meet: this share of the relaxed opening is a closed eye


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


def _solve(moves: np.ndarray, basis: np.ndarray, prior: np.ndarray, toll: np.ndarray) -> np.ndarray:
    """Non-negative least squares, with a quadratic prior and a toll on each amount."""
    factor = np.linalg.cholesky(basis @ basis.T + prior)
    goals = np.linalg.solve(factor, (_telling(moves) @ basis.T - toll).T).T
    return np.minimum([nnls(factor.T, goal, maxiter=1000)[0] for goal in goals], MOST)


def exact_expressions(moves: np.ndarray, expressions: np.ndarray) -> np.ndarray:
    """(frames, E) amounts that best make (frames, 478, 3) movements from the neutral face."""
    basis = _telling(expressions)
    return _solve(moves, basis, 1e-3 * np.eye(len(basis)), np.zeros(len(basis)))


def likely_expressions(moves: np.ndarray, expressions: np.ndarray) -> np.ndarray:
    """The same for a tracked face, whose errors must not turn into a frown or a sneer.

    Plain, symmetric explanations are preferred. Lengths are in face heights.
    """
    basis = _telling(expressions)
    sizes = np.linalg.norm(basis, axis=1)
    lopsided = np.zeros((len(basis),) * 2)
    for left, name in enumerate(EXPRESSIONS):
        if name.endswith("Left") and not SIDEWAYS[left]:
            lopsided[left, left : left + 2] = 0.9 * sizes[left], -0.9 * sizes[left]
    prior = np.diag(np.square(sizes) * np.select([SIDEWAYS, RARE], [1, 0.3], 0.004))
    # A brow is either raised or lowered: the two must not be used to cancel each other.
    rising = _brow_lift(moves).sum(1, keepdims=True) > 0
    barred = np.where(rising, FROWNS, _named("browOuterUp"))
    toll = sizes * (NOISE * np.where(RARE | SIDEWAYS, 3, 0.4) + barred)
    return _solve(moves, basis, prior + lopsided.T @ lopsided, toll)


def held_expression(typical: Measures, relaxed: Measures, expressions: np.ndarray) -> np.ndarray:
    """(478, 3): the movement that takes the relaxed face to the clip's typical one."""
    ways = {  # which expressions increase a measure, and which decrease it
        "brow_height": (("browInnerUp", "browOuterUp"), ("browDown",)),
        "mouth_gap": (("jawOpen", "mouthLowerDown"), ("jawOpen",)),
        "smile": (("mouthSmile",), ("mouthFrown",)),
        "mouth_width": (("mouthStretch",), ("mouthPucker",)),
    }
    held = np.zeros_like(expressions[0])
    for name, (up, down) in ways.items():
        change = getattr(typical, name) - getattr(relaxed, name)
        move = expressions[_named(*(up if change > 0 else down))].sum(0)
        held += move * change / getattr(measure(move), name)
    return held


def set_eyelids(amounts: np.ndarray, opening: np.ndarray) -> None:
    """From (frames, 2) shares of the relaxed opening, so that narrow and wide eyes close alike."""
    both = opening.mean(1, keepdims=True)
    winking = smoothstep(np.ptp(opening, axis=1, keepdims=True), 0.3, 0.6)
    opening = both + winking * (opening - both)
    amounts[:, BLINKS] = np.clip((1 - opening) / (1 - SHUT), 0, 1)
    amounts[:, STARES] = np.clip((opening - 1) / 0.45, 0, 1)
