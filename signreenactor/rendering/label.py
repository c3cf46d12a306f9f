"""Words on the picture: the label that marks it as synthetic, and the card for a blanked span."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks
from signreenactor.rendering.scene import Camera

LABEL = "Synthetic signer"
TEXT_HEIGHT, INSET, CLEARANCE = 0.026, 0.012, 0.05  # of the picture's shorter side
PLATE_OPACITY = 0.6


class Label:
    """Stays in one corner for as long as hands and face keep clear of it, then takes another."""

    def __init__(self, motion: Motion, camera: Camera) -> None:
        side = min(camera.size)
        self._ink = _lettering(LABEL, round(TEXT_HEIGHT * side))
        self._shown, self._lit = (1 - PLATE_OPACITY) * (1 - self._ink), 255 * self._ink
        extent, inset = np.array(self._ink.shape[1::-1]), round(INSET * side)
        right, bottom = camera.size - extent - inset
        corners = np.array([(inset, inset), (right, inset), (inset, bottom), (right, bottom)])
        boxes = corners - CLEARANCE * side, extent + 2 * CLEARANCE * side
        crowded = np.vstack([_crowded(motion[run], camera, *boxes) for run in chunks(len(motion))])
        self.places = corners[_longest_stays(crowded)]

    def draw(self, picture: np.ndarray, frame: int) -> np.ndarray:
        """A copy of `picture` with the label where it belongs in that frame."""
        (left, top), (height, width, _) = self.places[frame], self._ink.shape
        picture = picture.copy()
        plate = picture[top : top + height, left : left + width]
        plate[:] = plate * self._shown + self._lit
        return picture


def card(text: str, size: tuple[int, int]) -> np.ndarray:
    """A dark picture with `text` in its middle."""
    width, height = size
    picture = Image.new("RGB", size, (40, 40, 40))
    font = ImageFont.load_default(min(size) // 16)
    ImageDraw.Draw(picture).text((width / 2, height / 2), text, "white", font, anchor="mm")
    return np.array(picture)


@cache
def _lettering(text: str, height: int) -> np.ndarray:
    """(rows, columns, 3) coverage from 0 to 1, with a margin."""
    font = ImageFont.load_default(height)
    ink = Image.new("L", (round(font.getlength(text)) + height, round(1.5 * height)))
    ImageDraw.Draw(ink).text((ink.width / 2, ink.height / 2), text, 255, font, anchor="mm")
    return np.array(ink.convert("RGB"), np.float32) / 255


def _crowded(motion: Motion, camera: Camera, corners: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """(frames, corners) bool: whether a hand or the face reaches into each box."""
    hands = motion.hands.reshape(len(motion), -1, 3)
    points = np.concatenate([hands, motion.face[:, landmarks.FACE_OUTLINE]], 1)[..., :2]
    points = camera.project(points)
    return np.stack([((points > c) & (points < c + extent)).all(-1).any(-1) for c in corners], 1)


def _longest_stays(crowded: np.ndarray) -> np.ndarray:
    """The corner for each frame, moving as seldom as possible."""
    chosen, frame = np.zeros(len(crowded), int), 0
    while frame < len(crowded):
        ahead = crowded[frame:]
        stays = np.where(ahead.any(0), ahead.argmax(0), len(ahead))
        stay = max(stays.max(), 1)
        chosen[frame : frame + stay] = stays.argmax()
        frame += stay
    return chosen
