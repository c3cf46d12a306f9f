"""Which pixels are a person."""

import cv2
import numpy as np

from signreenactor.litert.network import Network
from signreenactor.tracking.model_files import model_file

SIDE = 256


class Segmenter:
    def __init__(self) -> None:
        self._network = Network(model_file("selfie_segmentation"))

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        """uint8 (256, 256) for a square RGB picture: 255 where a person surely is."""
        small = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return (self._network(small * np.float32(1 / 255))[0][..., 0] * 255).astype(np.uint8)
