"""What the reader is shown of a face: its contours, and patches of the brows and the mouth."""

from collections.abc import Sequence

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.face import face_template, to_template

# The points that even a reduced .pose file has, and the pupils.
CONTOURS = np.concatenate(
    [*lm.BROWS, *lm.EYE_OUTLINES, lm.PUPILS, lm.OUTER_LIPS, lm.INNER_LIPS, lm.FACE_OUTLINE]
)
WIDTH, UPPER_ROWS, LOWER_ROWS = 56, 32, 40
_PIXELS_A_FACE = 70
_LOGS = np.log(np.arange(256, dtype=np.float32) + 40)
_GREY = np.full((3, 3), 1 / 3)
_SATURATED = _GREY + 3 * (np.eye(3) - _GREY)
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


def patches(pictures: Sequence[np.ndarray], faces: np.ndarray) -> np.ndarray:
    """uint8 (frames, UPPER_ROWS + LOWER_ROWS, WIDTH, 3): upright, one patch above the other."""
    fit = to_template(faces)
    heights, acrosses = (1 / fit.scale.ravel()).tolist(), unit(fit.rotation[:, :2, 0])
    return np.array(list(map(_patches, pictures, faces, heights, acrosses)))


def _patches(
    picture: np.ndarray, face: np.ndarray, height: float, across: np.ndarray
) -> np.ndarray:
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
    *frames, rows, columns, _ = patch.shape
    logs = cv2.LUT(patch.reshape(-1, columns, 3), _LOGS).reshape(-1, rows, columns, 3)
    for one in logs:
        mean = np.array(cv2.mean(one)[:3])
        spread = cv2.meanStdDev(cv2.transform(one, _GREY[:1]))[1].item() + 0.03
        cv2.transform(one, np.column_stack([_SATURATED, -_SATURATED @ mean]) / spread, one)
    return logs.reshape(*frames, rows, columns, 3)
