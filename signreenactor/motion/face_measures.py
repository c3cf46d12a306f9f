"""Plain measures of a face in the template's axes, and so in face heights."""

from typing import NamedTuple

import numpy as np

from signreenactor.motion import landmarks as lm

EYE_CORNERS = lm.INNER_EYE_CORNERS + lm.OUTER_EYE_CORNERS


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
