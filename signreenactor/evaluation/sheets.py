"""The pictures that an evaluation writes. They show the real footage."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signreenactor.evaluation.regions import SIGNING_PARTS, resized, square_around
from signreenactor.motion.clip import PART_POINTS

TILE, HEADING = 256, 28  # pixels
CONTACT_TITLES = [
    f"{kind} {part}"
    for part in ("frame", "face", "right hand", "left hand")
    for kind in ("Real", "Rendered")
]
WHITE_DISTANCE = 128  # the pixel distance at the top of the colour scale
CYCLE_TITLES = ["Source", "Other target", "Back again", f"Distance, 0 to {WHITE_DISTANCE}"]


def contact_row(real: np.ndarray, made: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Real beside rendered: the frame, and then the face and each hand enlarged."""
    squares = [square_around(points[PART_POINTS[part]], len(real)) for part in SIGNING_PARTS]
    return _row([real, made, *(each[square] for square in squares for each in (real, made))])


def cycle_row(
    source: np.ndarray, between: np.ndarray, returned: np.ndarray, distances: np.ndarray
) -> np.ndarray:
    """As in the paper's figure 4."""
    levels = cv2.convertScaleAbs(distances, alpha=255 / WHITE_DISTANCE)
    heat = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_HOT), cv2.COLOR_BGR2RGB)
    return _row([source, between, returned, heat])


def sheet(titles: Sequence[str], rows: Sequence[np.ndarray]) -> Image.Image:
    heading = np.zeros((HEADING, TILE * len(titles), 3), np.uint8)
    picture = Image.fromarray(np.vstack([heading, *rows]))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(18)
    for column, title in enumerate(titles):
        pen.text(((column + 0.5) * TILE, HEADING / 2), title, "white", font, anchor="mm")
    return picture


def _row(pictures: Sequence[np.ndarray]) -> np.ndarray:
    return np.hstack([resized(picture, TILE) for picture in pictures])
