"""Colours at fixed places on a person. They describe the source, so they never leave tracking."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.tracking.crop import Crop

_FACE = np.arange(0, 468, 8)
_HAIRLINE = [*lm.FACE_OUTLINE[-7:], *lm.FACE_OUTLINE[:8]]
_JAW = [*lm.FACE_OUTLINE[8:13], *lm.FACE_OUTLINE[24:29]]
# Across and down, in shoulder widths, from between the shoulders or the hips.
_COLLAR = np.mgrid[-0.15:0.15:3j, -0.15:0.05:4j].reshape(2, -1).T
_CHEST = np.mgrid[-0.35:0.35:5j, 0.12:0.72:4j].reshape(2, -1).T
_LAP = np.mgrid[-0.25:0.25:3j, 0.1:0.25:2j].reshape(2, -1).T
_FOREARM = np.linspace(0, 1, 7)[:, None, None]  # from the elbow to the wrist
_SLEEVE = slice(1, 5)
_SIZE, _BLUR = 256, 4  # pixels across all the places, and across each
_HIDDEN_WITHIN = 0.12  # shoulder widths of a hand's or a forearm's points

# The region of each place: face, hair, beside the jaw, collar, chest, lap and sleeves.
_COUNTS = [len(_FACE), 2 * len(_HAIRLINE), len(_JAW), len(_COLLAR), len(_CHEST), len(_LAP)]
FACE, COLLAR, CHEST, SLEEVES = 0, 3, 4, 6
REGIONS = np.arange(7).repeat([*_COUNTS, 2 * len(_FOREARM[_SLEEVE])])


def appearance(
    picture: np.ndarray, face: np.ndarray, torso: np.ndarray, hands: list[np.ndarray]
) -> np.ndarray:
    """(places, 3) RGB; NaN behind a hand or a forearm, and outside the picture."""
    face, (shoulders, elbows, wrists, hips) = face[:, :2], torso[1:, :2].reshape(4, 2, 2)
    middle, across = face[lm.FACE_OUTLINE].mean(0), shoulders[0] - shoulders[1]
    axes = np.array([across, across[::-1] * (-1, 1)])
    forearms = elbows + _FOREARM * (wrists - elbows)
    behind = np.vstack(
        [
            face[_FACE],
            middle + 1.1 * (face[_HAIRLINE] - middle),
            middle + 1.2 * (face[_HAIRLINE + _JAW] - middle),
            shoulders.mean(0) + np.vstack([_COLLAR, _CHEST]) @ axes,
            hips.mean(0) + _LAP @ axes,
        ]
    )
    places = np.vstack([behind, *forearms[_SLEEVE]])
    crop = Crop.around(places, 0, 1.05)
    x, y = crop.from_picture(places, _SIZE).astype(int).T
    colours = cv2.blur(crop.pixels(picture, _SIZE), (_BLUR, _BLUR))[y, x].astype(np.float32)
    in_front = np.vstack([*forearms, *(hand[:, :2] for hand in hands)])
    gaps = np.linalg.norm(behind[:, None] - in_front, axis=-1).min(1)
    colours[np.flatnonzero(gaps < _HIDDEN_WITHIN * np.hypot(*across))] = np.nan
    colours[((places < 0) | (places >= picture.shape[1::-1])).any(1)] = np.nan
    return colours
