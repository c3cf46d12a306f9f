"""Tell a source's own face from the expression that they hold.

A clip's typical face is part identity and part expression: in a short question the brows may be
up throughout. Faces are in the template's axes, and so lengths are in face heights.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import smoothstep

EYE_CORNERS = lm.INNER_EYE_CORNERS + lm.OUTER_EYE_CORNERS
AHEAD = np.array([0, -0.008])  # the gaze of a face that looks straight ahead


class Measures(NamedTuple):
    """What is measured on (..., 478, 3) faces. Each is linear in the points."""

    brow_height: np.ndarray
    mouth_gap: np.ndarray
    mouth_width: np.ndarray
    smile: np.ndarray  # the corners of the mouth above its middle
    eye_opening: np.ndarray  # (..., 2)
    gaze: np.ndarray  # (..., 2): both pupils from their eyes' corners, right and down


def measure(faces: np.ndarray) -> Measures:
    x, y = faces[..., 0], faces[..., 1]
    corners = faces[..., EYE_CORNERS, :2].mean(-2)
    upper, lower = (np.array(lids)[:, 2:5] for lids in (lm.UPPER_LIDS, lm.LOWER_LIDS))
    return Measures(
        brow_height=corners[..., 1] - y[..., np.ravel(lm.BROWS)].mean(-1),
        mouth_gap=y[..., lm.LOWER_LIP] - y[..., lm.UPPER_LIP],
        mouth_width=x[..., lm.MOUTH_CORNERS[0]] - x[..., lm.MOUTH_CORNERS[1]],
        smile=(y[..., [lm.UPPER_LIP, lm.LOWER_LIP]] - y[..., lm.MOUTH_CORNERS]).mean(-1),
        eye_opening=(y[..., lower] - y[..., upper]).mean(-1),
        gaze=faces[..., lm.PUPILS, :2].mean(-2) - corners,
    )


def at_ease(faces: np.ndarray, idle: np.ndarray) -> tuple[np.ndarray, Measures]:
    """The most relaxed face that the clip shows, and this person's measures with no expression.

    The two differ by what is held throughout: what few relaxed faces show is taken as meant.
    """
    seen, paused = measure(faces), bool(idle.any())
    closed = seen.mouth_gap < seen.mouth_gap.min() + 0.015
    calm = np.where(idle, 8, 1) * np.where(closed, 10, 1)
    brows = _relaxed_brows(seen.brow_height, np.median(seen.brow_height[_draw(calm)]), paused)
    level = np.exp(-np.square((seen.brow_height - brows) / 0.008)) + 1e-4
    typical = np.median(faces[_draw(calm * level)], 0)
    usual, habitual_gaze = measure(typical), 0.015 if paused else 0.006
    return typical, Measures(
        brow_height=brows,
        mouth_gap=np.minimum(usual.mouth_gap, 0.003),
        mouth_width=np.clip(usual.mouth_width, 0.245, 0.345),
        smile=np.clip(usual.smile, -0.01, 0.014),
        eye_opening=np.percentile(seen.eye_opening[_draw(level)], 60, axis=0).clip(0.036, 0.068),
        gaze=AHEAD + np.clip(usual.gaze - AHEAD, -habitual_gaze, habitual_gaze),
    )


def _draw(weights: np.ndarray) -> np.ndarray:
    """99 frames, each about as often as its weight says, so that a median of them is weighted."""
    cumulative = np.cumsum(weights)
    return np.searchsorted(cumulative, np.linspace(0, cumulative[-1], 101)[1:-1])


def _relaxed_brows(heights: np.ndarray, usual: np.ndarray, paused: bool) -> np.ndarray:
    # Brows rise far more than they can drop, so rest lies near the lowest height seen. If that is
    # further below the usual than any frown, it is the rest itself and the usual is a raise.
    lowest = np.percentile(heights, 5)
    frown = np.minimum(usual - lowest, 0.022 if paused else 0.01)
    height = lowest + frown * smoothstep(usual - lowest, 0.03, 0.02)
    # Brows that stay unusually high or low may be held there. That is likelier if the hands
    # never stop signing, since a face at a pause is usually at ease.
    average, doubt = 0.112, 0.0 if paused else 0.011
    raised = expit((height - (average + 0.029 - doubt)) / 0.0025)
    lowered = expit((average - 0.033 + doubt - height) / 0.0025)
    return height + 0.8 * (raised + lowered) * (average - height)
