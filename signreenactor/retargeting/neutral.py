"""Tell a source's own face from the expression that they hold.

A clip's typical face is part identity and part expression: in a short question the brows may be
up throughout. Faces are in the template's axes, and so lengths are in face heights.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from signreenactor.motion import landmarks as lm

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


def typical_face(faces: np.ndarray, idle: np.ndarray) -> np.ndarray:
    """The median of the frames most likely to be at ease: hands down and mouth closed."""
    gaps = measure(faces).mouth_gap
    weights = np.where(idle, 8.0, 1.0) * np.where(gaps < gaps.min() + 0.015, 1.0, 0.1)
    cumulative = np.cumsum(weights)
    picks = np.searchsorted(cumulative, np.linspace(0, cumulative[-1], 101)[1:-1])
    return np.median(faces[picks], 0)


def at_ease(faces: np.ndarray, typical: np.ndarray, paused: bool) -> Measures:
    """This person's measures with no expression. What few relaxed faces show is taken as meant."""
    seen, usual = measure(faces), measure(typical)
    habitual_gaze = 0.015 if paused else 0.006
    return Measures(
        brow_height=_relaxed_brows(seen.brow_height, usual.brow_height, paused),
        mouth_gap=np.minimum(usual.mouth_gap, 0.003),
        mouth_width=np.clip(usual.mouth_width, 0.245, 0.345),
        smile=np.clip(usual.smile, -0.01, 0.014),
        eye_opening=np.clip(np.percentile(seen.eye_opening, 60, axis=0), 0.036, 0.068),
        gaze=AHEAD + np.clip(usual.gaze - AHEAD, -habitual_gaze, habitual_gaze),
    )


def _relaxed_brows(heights: np.ndarray, usual: np.ndarray, paused: bool) -> np.ndarray:
    # Brows rise far more than they can drop, so rest lies near the lowest height seen.
    height = np.minimum(usual, np.percentile(heights, 5) + (0.022 if paused else 0.01))
    # Brows that stay unusually high or low may be held there. That is likelier if the hands
    # never stop signing, since a face at a pause is usually at ease.
    average, doubt = 0.112, 0.0 if paused else 0.011
    raised = expit((height - (average + 0.029 - doubt)) / 0.0025)
    lowered = expit((average - 0.033 + doubt - height) / 0.0025)
    return height + 0.8 * (raised + lowered) * (average - height)
