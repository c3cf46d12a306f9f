"""Take off the photo's face what must not stay: eyes, teeth, a smile's folds, side light."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.filling import filled, grown, shrunk
from signreenactor.training.photo.matting import Matte
from signreenactor.training.photo.portrait import FACE, Portrait, blurred

NOSE_OUTLINE = [168, 412, 420, 279, 358, 327, 2, 98, 129, 49, 198, 188]
# For each side: from the wing of the nose past the corner of the mouth, and under the eye.
SMILE_FOLDS = [[429, 423, 426, 436, 432, 430], [209, 203, 206, 216, 212, 210]]
SMILE_FOLDS += [[266, 425, 427, 434], [36, 205, 207, 214]]
EYE_FOLDS = [[350, 349, 348, 347, 346, 340, 372], [121, 120, 119, 118, 117, 111, 143]]
EVENED = 0.6  # the share of the difference between the two sides' light that is taken out
FAINT_LIPS = 10, 4  # CIELAB units from the skin around them: plain, and too faint to read
RESTING_LIPS = np.array([0.93, 0.84, 0.85])  # their colour, as a share of a broad smile's
SKIN_HUES, LEAST_CHROMA, LIGHTEST_SKIN = (36, 62), 18, 83  # CIELAB; the hues are in degrees
BLACK = 6  # added to pixel values before their logarithm is taken


class Retouched(NamedTuple):
    face: np.ndarray  # float RGB, which goes on smoothly beyond the jaw
    hair: np.ndarray  # the matte's colour, in the same light
    folds: np.ndarray  # how much the smile's folds had darkened each pixel, from 0 to 1
    skin: np.ndarray  # (3,) the colour of the skin in full light


def retouch(portrait: Portrait, matte: Matte, smile: float) -> Retouched:
    _, y = portrait.grid()
    outline = portrait.polygon(lm.FACE_OUTLINE)
    eyes = portrait.polygon(lm.EYE_OUTLINES[0]) | portrait.polygon(lm.EYE_OUTLINES[1])
    lips = portrait.polygon(lm.OUTER_LIPS)
    rim = round(FACE * 0.012 * max(portrait.enlargement / 2, 1))
    own = shrunk(outline, rim) & shrunk(matte.person, 2 * rim) & portrait.inside
    above_ears = smoothstep(y, 0.2, 0.1)[..., None]
    picture = filled(portrait.picture, own)
    picture += above_ears * (matte.colour - picture)

    skin = own & ~grown(eyes | lips, FACE // 25)
    picture = _without_teeth(_without_eyes(picture, eyes), portrait, lips, smile)
    log = np.log(picture.clip(0) + BLACK)
    folds = _folds(log, portrait, own & ~grown(eyes | lips, FACE // 60)) * smoothstep(
        np.array(smile), 0.1, 0.5
    )
    light = _side_light(log, portrait, skin)
    face, hair = np.exp(log - folds - light) - BLACK, (matte.colour + BLACK) / np.exp(light) - BLACK
    face, hair = (_sharpened(image, portrait.enlargement) for image in (face, hair))
    darkening = (1 - np.exp(folds.mean(-1))).clip(0, 1)
    seen = _skin_colour(face, skin & (y < 0.3))
    gain = _healthy(seen) / seen.clip(1) - 1
    like_skin = np.exp(
        -np.square(np.log((blurred(hair, 0.01) + BLACK) / (seen + BLACK)) / 0.45).sum(-1)
    )
    on_skin = np.maximum(like_skin, blurred(outline | (y > 0.3) & ~matte.hair, 0.02))[..., None]
    face, hair = (image * (1 + gain * on_skin) for image in (face, hair))
    return Retouched(face, hair, darkening, seen * (1 + gain))


def _without_eyes(picture: np.ndarray, eyes: np.ndarray) -> np.ndarray:
    """The lids' own edges go on into the opening."""
    return filled(picture, ~(eyes | np.roll(eyes, 1, 0)))


def _without_teeth(
    picture: np.ndarray, portrait: Portrait, lips: np.ndarray, smile: float
) -> np.ndarray:
    """The lips go on into the mouth and darken where they turn in. Pale ones get colour."""
    opening = portrait.polygon(lm.INNER_LIPS)
    gap = grown(opening, round(0.6 + 0.6 * portrait.enlargement))
    lip = filled(picture, np.maximum(lips, 1e-4) * ~gap)
    picture = picture + np.maximum(blurred(gap, 0.003), gap)[..., None] * (lip - picture)
    around = grown(lips, FACE // 20) & ~grown(lips, FACE // 80)
    contrast = np.linalg.norm(
        np.subtract(*lab(np.array([picture[m].mean(0) for m in (lips, around)])))
    )
    tint = max(smile, float(smoothstep(np.array(contrast), *FAINT_LIPS)))
    picture *= 1 - tint * blurred(lips, 0.004)[..., None] * (1 - RESTING_LIPS)
    return picture * (1 - 0.4 * blurred(opening, 0.005)[..., None])


def _folds(log: np.ndarray, portrait: Portrait, skin: np.ndarray) -> np.ndarray:
    """The shading along a smile's folds that is coarser than pores and finer than the cheek."""
    lines = np.zeros(skin.shape, np.float32)
    for paths, width, strength in ((EYE_FOLDS, 0.09, 0.6), (SMILE_FOLDS, 0.13, 1)):
        corners = [portrait.face[path, :2].round().astype(np.int32) for path in paths]
        cv2.polylines(lines, corners, False, (strength,), round(width * FACE))
    skin = skin & ~grown(portrait.polygon(NOSE_OUTLINE), FACE // 80)
    smooth = blurred(log * skin[..., None], 0.045) / (blurred(skin, 0.045)[..., None] + 1e-6)
    pores = (log - blurred(log, 0.006)).clip(-0.05, 0.05)
    pores -= 0.65 * blurred(pores, 0.004)  # or the line of a fold would be left
    share = blurred(lines, 0.02) * smoothstep(blurred(skin, 0.008), 0.4, 0.95)
    return share[..., None] * (log - pores - smooth)


def _side_light(log: np.ndarray, portrait: Portrait, skin: np.ndarray) -> np.ndarray:
    """A ramp across the face. Left in, it would turn with the head."""
    x, y = portrait.grid()
    both = skin & skin[:, ::-1] & (y < 0.4)
    across = np.tanh(x / 0.25)
    slope = across[both] @ (log[both] - log[both].mean(0)) / np.square(across[both]).sum()
    return EVENED * (across * smoothstep(abs(x), 0.9, 0.4))[..., None] * slope


def _sharpened(image: np.ndarray, enlargement: float) -> np.ndarray:
    """An enlarged photo would look soft beside the hands."""
    detail = image - ndimage.gaussian_filter(image, (0.8 * enlargement,) * 2 + (0,))
    return (image + min(0.25 * enlargement, 0.7) * detail.mean(-1, keepdims=True)).clip(0, 255)


def _healthy(skin: np.ndarray) -> np.ndarray:
    """The nearest colour that skin has in white light. A cast would leave it grey or green."""
    lightness, a, b = lab(skin)[0]
    hue = np.radians(np.clip(np.degrees(np.arctan2(b + 1, a + 1)), *SKIN_HUES))
    chroma = max(np.hypot(a, b), min(LEAST_CHROMA, 0.55 * lightness))
    wanted = [min(lightness, LIGHTEST_SKIN), chroma * np.cos(hue), chroma * np.sin(hue)]
    return 255 * cv2.cvtColor(np.array([[wanted]], np.float32), cv2.COLOR_Lab2RGB)[0, 0]


def lab(colours: np.ndarray) -> np.ndarray:
    """(n, 3) CIELAB, for one or more RGB colours."""
    padded = np.vstack([np.zeros(3), colours]).astype(np.float32)  # OpenCV takes no empty picture
    return cv2.cvtColor(padded[None] / 255, cv2.COLOR_RGB2Lab)[0, 1:]


def _skin_colour(picture: np.ndarray, skin: np.ndarray) -> np.ndarray:
    """Neither shadow and hair, nor the highlights, which are grey."""
    colours = picture[skin]
    lightness = colours.sum(1)
    low, high = np.percentile(lightness, [35, 75])
    return colours[(lightness >= low) & (lightness <= high)].mean(0)
