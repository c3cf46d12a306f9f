"""Distances between a real picture and a rendered one, both uint8 RGB."""

import cv2
import numpy as np
import torch

from signreenactor.rendering.device import best_device, half_precision
from signreenactor.rendering.head2head.generator import as_tensor
from signreenactor.training.perceptual import Vgg

STILL = 2  # levels: a real pixel whose surroundings change by less stands still
TAPS = (3, 8, 15, 22)  # relu1_2, relu2_2, relu3_3 and relu4_3


def ssim(real: np.ndarray, made: np.ndarray) -> float:
    """Wang et al.'s structural similarity of the luma, in Gaussian windows of 11 px."""
    x, y = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY).astype(np.float32) for each in (real, made))
    mean_x, mean_y = _local_mean(x), _local_mean(y)
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    covariance, variances = _local_mean(x * y) - product, _local_mean(x * x + y * y) - squares
    c1, c2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
    similarity = (2 * product + c1) * (2 * covariance + c2) / ((squares + c1) * (variances + c2))
    return float(similarity.mean())


def pixel_distances(real: np.ndarray, made: np.ndarray) -> np.ndarray:
    """Each pixel's Euclidean distance in RGB levels. Their mean is the paper's APD."""
    return np.linalg.norm(real.astype(np.float32) - made, axis=-1)


def flicker(real: list[np.ndarray], made: list[np.ndarray]) -> dict[str, float]:
    """How much two frames in a row differ, in levels, where the real ones stand still."""
    changes = {"flicker": cv2.absdiff(*made), "real_flicker": cv2.absdiff(*real)}
    nearby = cv2.blur(changes["real_flicker"], (9, 9))
    still = cv2.inRange(nearby, np.zeros(3), np.full(3, STILL - 1.0))
    if not still.any():
        return {}
    return {name: float(np.mean(cv2.mean(change, still)[:3])) for name, change in changes.items()}


class PerceptualDistance:
    """The squared distance between VGG16's features, each place's scaled to unit length.

    It is the mean over places and layers, so it runs from 0 to 2.
    """

    def __init__(self) -> None:
        self._device = best_device()
        self._vgg = Vgg(TAPS).to(self._device)

    @torch.no_grad()
    def __call__(self, real: np.ndarray, made: np.ndarray) -> float:
        with half_precision(self._device):
            layers = self._vgg(as_tensor([real, made], self._device))
        units = (torch.nn.functional.normalize(layer.float(), dim=1) for layer in layers)
        return float(np.mean([(a - b).square().sum(0).mean().item() for a, b in units]))


def _local_mean(values: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(values, (11, 11), 1.5)[5:-5, 5:-5]
