"""Warp a real picture onto the puppet's drawing, so that the two differ only in appearance.

Landmarks are a few pixels off. Trained on unwarped pictures, textures and networks would blur.
"""

import cv2
import numpy as np

from signreenactor.footage.cache import SIZE, scaled
from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.face import iris_width
from signreenactor.rendering.filling import filled
from signreenactor.training.puppet.views import ORIGIN, View


def face_offsets(view: View, corner: np.ndarray = ORIGIN, side: int = SIZE) -> np.ndarray:
    """(side, side, 2): from the drawn face to the filmed one, by their landmarks."""
    drawn, filmed = (m.face[view.frame, :, :2] for m in (view.footage.acted, view.footage.filmed))
    x, y = (drawn - corner).astype(np.int32).clip(0, side - 1).T
    offsets, known = np.zeros((side, side, 2), np.float32), np.zeros((side, side), np.float32)
    np.add.at(offsets, (y, x), filmed - drawn)
    np.add.at(known, (y, x), 1)
    offsets /= np.maximum(known, 1)[..., None]
    far = cv2.distanceTransform((known == 0).astype(np.uint8), cv2.DIST_L2, 3) > 16
    offsets[:] = cv2.GaussianBlur(filled(offsets, known + far), (0, 0), 1)
    # That evens out small parts, but a brow must move all the way.
    pixels = np.indices((side, side))[::-1].transpose(1, 2, 0) + corner + 0.5
    iris = iris_width(drawn[lm.IRISES[0]]) + 1e-3
    for part in lm.BROWS:
        lag = ((filmed - drawn)[part] - offsets[y[part], x[part]]).mean(0)
        near = np.s_[
            max(y[part].min() - 16, 0) : y[part].max() + 16,
            max(x[part].min() - 16, 0) : x[part].max() + 16,
        ]
        apart = length((pixels[near][:, :, None] - drawn[part]) * [1, 1.5]).min(-1) / iris
        offsets[near] += smoothstep(apart, 1.1, 0.25)[..., None] * lag
    return offsets


def flow(drawn: np.ndarray, real: np.ndarray, stiffness: float, finest: int = 0) -> np.ndarray:
    """(H, W, 2): where each drawn pixel is in the real picture, smoothed over `stiffness` px."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(finest)
    finder.setPatchSize(12)
    finder.setPatchStride(4)
    finder.setGradientDescentIterations(12)
    finder.setVariationalRefinementIterations(3)
    start, end = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (drawn, real))
    found = finder.calc(start, end, np.empty(0, np.float32))
    return cv2.GaussianBlur(found, (0, 0), stiffness)


def detailed(view: View, offsets: np.ndarray) -> np.ndarray:
    """The real picture with all its pixels, as float32, warped by offsets of the target's size."""
    side = len(view.detailed)
    return warp(view.detailed, scaled(offsets, side) * (side / SIZE)).astype(np.float32)


def warp(picture: np.ndarray, offsets: np.ndarray, corner: np.ndarray = ORIGIN) -> np.ndarray:
    """The picture at each offset pixel of a region that starts at the corner."""
    left, top = corner.tolist()
    y, x = np.indices(offsets.shape[:2], np.float32)
    x, y = x + left + offsets[..., 0], y + top + offsets[..., 1]
    return cv2.remap(picture, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
