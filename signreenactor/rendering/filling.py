"""Fill the unknown parts of a picture smoothly from the known."""

import cv2
import numpy as np


def disk(radius: int) -> np.ndarray:
    """For growing or shrinking a mask."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def grown(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask.astype(np.uint8, order="C"), disk(radius)) > 0


def shrunk(mask: np.ndarray, radius: int) -> np.ndarray:
    return ~grown(~mask, radius)


def filled(picture: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(H, W, C) float32, kept where the (H, W) weight `known` is 1, by pulling and pushing."""
    weight = np.minimum(known, 1).astype(np.float32)[..., None]
    return _pull_push((picture * weight).astype(np.float32), weight)


def _pull_push(weighted: np.ndarray, weight: np.ndarray) -> np.ndarray:
    height, width, channels = weighted.shape
    if min(height, width) <= 2:
        return np.broadcast_to(
            weighted.sum((0, 1)) / max(weight.sum(), 1e-12), weighted.shape
        ).copy()
    coarse, share = (np.atleast_3d(cv2.pyrDown(layer)) for layer in (weighted, weight))
    gain = np.minimum(2 * share, 1) / np.maximum(share, 1e-12)
    rest = cv2.pyrUp(_pull_push(coarse * gain, share * gain), dstsize=(width, height))
    return weighted + (1 - weight) * rest.reshape(height, width, channels)
