"""What the reader is shown of a face: its contours, and patches of the brows and the mouth."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import face_template, to_template

# The points that even a reduced .pose file has, and the pupils.
CONTOURS = np.concatenate(
    [*lm.BROWS, *lm.EYE_OUTLINES, lm.PUPILS, lm.OUTER_LIPS, lm.INNER_LIPS, lm.FACE_OUTLINE]
)
WIDTH, UPPER_ROWS, LOWER_ROWS = 56, 32, 40
_PIXELS_A_FACE = 70
_LOGS = np.log(np.arange(256, dtype=np.float32) + 40)
# Each patch's rows, the landmarks that it follows, and its centre below them in face heights.
_PATCHES = (
    (UPPER_ROWS, lm.INNER_EYE_CORNERS + lm.OUTER_EYE_CORNERS, -0.09),
    (LOWER_ROWS, [2, lm.UPPER_LIP, *lm.MOUTH_CORNERS], 0.06),
)


def geometry(faces: np.ndarray) -> np.ndarray:
    """(..., n) for (..., 478, 3) faces: the frontal contours, then which way the head looks."""
    fit = to_template(faces)
    contours = (fit(faces[..., CONTOURS, :]) - face_template()[CONTOURS])[..., :2]
    looking = fit.rotation[..., 2, :2]
    return np.concatenate([contours.reshape(*looking.shape[:-1], -1), looking], -1, dtype="f4")


def patches(picture: np.ndarray, face: np.ndarray) -> np.ndarray:
    """uint8 (UPPER_ROWS + LOWER_ROWS, WIDTH, 3): upright, one patch above the other."""
    fit = to_template(face)
    height = 1 / fit.scale.item()
    across = fit.rotation[:2, 0] / np.hypot(*fit.rotation[:2, 0])
    down = np.array([-across[1], across[0]])
    oversampling = min(max(round(height / _PIXELS_A_FACE), 1), 4)
    step = np.column_stack([across, down]) * height / _PIXELS_A_FACE / oversampling
    flags, cut = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, []
    for rows, anchors, below in _PATCHES:
        size = WIDTH * oversampling, rows * oversampling
        centre = face[anchors, :2].mean(0) + below * height * down
        matrix = np.column_stack([step, centre - step @ np.subtract(size, 1) / 2])
        large = cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        cut.append(cv2.resize(large, (WIDTH, rows), interpolation=cv2.INTER_AREA))
    return np.vstack(cut)


def standardised(patch: np.ndarray) -> np.ndarray:
    """float32 (..., rows, columns, 3), whatever the colour of the skin and the light."""
    logs = _LOGS[patch]
    logs -= logs.mean((-3, -2), keepdims=True)
    grey = logs @ np.full((3, 1), 1 / 3, np.float32)
    return (grey + 3 * (logs - grey)) / (grey.std((-3, -2), keepdims=True) + np.float32(0.03))
