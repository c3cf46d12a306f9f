"""Random handshapes, built as sign phonology builds them: selected fingers, a bend and a thumb."""

from typing import Any

import numpy as np

from signreenactor.motion.curves import length
from signreenactor.motion.hand import HIGHEST, LOWEST, RELAXED, Joint, hand_points

BENDS = [Joint.BASE, Joint.MIDDLE, Joint.TIP]
# Degrees at those joints, and how often the selected fingers have them.
STRAIGHT, CLOSED = (0, 3, 2), (72, 100, 50)
SELECTED_BENDS = {STRAIGHT: 9, (65, 5, 3): 2, (25, 35, 20): 2, (5, 75, 50): 2, (45, 55, 30): 2}
# Which of the index, middle, ring and little fingers are selected, and how often.
SELECTIONS = {"imrl": 14, "i": 7, "im": 5, "": 5, "l": 2, "il": 1, "imr": 1, "m": 0.7, "mrl": 0.3}
TOGETHER, APART = np.array([4, 0, -4, -10]), np.array([-14, -1, 10, 22])  # degrees of spread
THUMBS = {
    "out": [0, -22, 8, 0, 0, -10, -12],
    "beside": [0, 14, 14, 0, 0, 20, 0],
    "across": [15, 42, 10, 20, 0, 48, 30],
    "opposed": [10, 10, -30, 15, 0, 10, 12],
}
FINGER_NOISE, THUMB_NOISE = np.array([2, 6, 2.5, 3, 1, 6, 5]), 7  # degrees


def handshape(random: np.random.Generator) -> np.ndarray:
    """(5, 7) angles."""
    selection, bend = _choice(SELECTIONS, random), _choice(SELECTED_BENDS, random)
    selected = np.array([finger in selection for finger in "imrl"])
    others_open = bend != STRAIGHT and selection in ("i", "m", "im") and random.random() < 0.3
    degrees = np.zeros((5, 7))
    rest = np.add((10, 12, 6) if others_open else CLOSED, random.normal(0, 7, 3))
    degrees[1:, BENDS] = np.where(selected[:, None], bend + random.normal(0, 6, 3), rest)
    spread = random.uniform(0.5, 1.15) * (others_open or random.random() < 0.45)
    is_open = (selected | others_open) * np.cos(np.radians(degrees[1:, Joint.BASE]))
    degrees[1:, Joint.SPREAD] = TOGETHER + spread * is_open * (APART - TOGETHER)
    degrees[1:] += FINGER_NOISE * random.normal(0, 0.7, (4, 7))
    odds = (4, 3, 1, 1) if selection == "imrl" else (2.5, 1.5, 5, 0.5)
    thumb = _choice(dict(zip(THUMBS, odds, strict=True)), random)
    degrees[0] = random.normal(THUMBS[thumb], THUMB_NOISE)
    angles = np.radians(degrees).clip(LOWEST, HIGHEST)
    if selection and bend[0] > 40 and random.random() < 0.65:
        return _with_thumb_at(angles, 8 + 4 * selected.argmax(), random)
    if thumb == "across" and not selected[2]:
        return _with_thumb_at(angles, 10 if not selected[1] else 14, random)
    if bend != STRAIGHT and random.random() < 0.4:
        angles[0] = np.radians(random.normal(THUMBS["opposed"], THUMB_NOISE))
    return angles.clip(LOWEST, HIGHEST)


def loose_handshape(random: np.random.Generator) -> np.ndarray:
    """One on its way to another, or to rest."""
    start, end = handshape(random), RELAXED if random.random() < 0.5 else handshape(random)
    return start + (end - start) * random.uniform(0.1, 1, (5, 1)) ** 0.5 * random.uniform(0.3, 1)


def _choice(odds: dict, random: np.random.Generator) -> Any:
    shares = np.array(list(odds.values()), float)
    return list(odds)[random.choice(len(odds), p=shares / shares.sum())]


def _with_thumb_at(angles: np.ndarray, point: int, random: np.random.Generator) -> np.ndarray:
    """The best of many thumbs whose tip lies against this landmark, on the palm's side."""
    tries = np.tile(angles, (150, 1, 1))
    middle = np.radians(THUMBS["across"]) / 2 + np.radians(THUMBS["opposed"]) / 2
    tries[:, 0] = random.normal(middle, (HIGHEST - LOWEST)[0] / 5, (len(tries), 7))
    points = hand_points(tries.clip(LOWEST, HIGHEST))
    lift = [0, 0, -0.17] if point % 4 else [0.05, 0.1, 0]
    return tries[length(points[:, 4] - points[:, point] - lift).argmin()].clip(LOWEST, HIGHEST)
