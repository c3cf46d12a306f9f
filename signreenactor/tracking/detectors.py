"""MediaPipe's single-shot detectors, which say roughly where people and palms are."""

import numpy as np

from signreenactor.litert.network import Network, sigmoid
from signreenactor.tracking.crop import Crop, upright_angle
from signreenactor.tracking.model_files import model_file


class Detector:
    """`layers` gives each feature map's stride and its anchors a cell."""

    def __init__(self, name: str, size: int, layers: list[tuple[int, int]]):
        self._network = Network(model_file(name))
        self._size = size
        self._anchors = np.concatenate(
            [
                (np.mgrid[: size // stride, : size // stride].T.reshape(-1, 2) + 0.5).repeat(
                    count, 0
                )
                * stride
                for stride, count in layers
            ]
        )

    def _detect(self, tensor: np.ndarray, threshold: float) -> list[tuple[float, np.ndarray]]:
        """Each object's size and (n, 2) centre and key points, in the tensor's pixels."""
        boxes, logits = self._network(tensor)
        scores = sigmoid(logits[:, 0])
        likely = np.flatnonzero(scores > threshold)
        likely = likely[np.argsort(-scores[likely])]
        pairs = boxes[likely].reshape(len(likely), boxes.shape[1] // 2, 2)
        sizes, scores = pairs[:, 1].max(1), scores[likely]
        points = np.delete(pairs, 1, axis=1) + self._anchors[likely, None]
        found = []
        while len(scores):
            same = np.linalg.norm(points[:, 0] - points[0, 0], axis=1) <= abs(sizes[0]) / 2
            found.append((float(sizes[0]), np.average(points[same], 0, scores[same])))
            points, sizes, scores = points[~same], sizes[~same], scores[~same]
        return found


class PersonDetector(Detector):
    def __init__(self) -> None:
        super().__init__("pose_detection", 224, [(8, 2), (16, 2), (32, 6)])

    def __call__(self, picture: np.ndarray, window: Crop) -> list[np.ndarray]:
        """For each person, (3, 2): the head, the middle of the hips, and a point overhead."""
        tensor = window.tensor(picture, self._size, pad_black=True) * 2 - 1
        return [
            window.to_picture(points[:3], self._size) for _, points in self._detect(tensor, 0.5)
        ]


class PalmDetector(Detector):
    def __init__(self) -> None:
        super().__init__("palm_detection_full", 192, [(8, 2), (16, 6)])

    def __call__(self, picture: np.ndarray, window: Crop) -> list[Crop]:
        """A crop for the hand network around each palm, likeliest first."""
        crops = []
        for size, points in self._detect(window.tensor(picture, self._size, pad_black=True), 0.3):
            centre, wrist, _, knuckle = window.to_picture(points[:4], self._size)
            palm = Crop(centre, size * window.side / self._size, upright_angle(wrist, knuckle))
            crops.append(palm.varied(scale=2.6, lift=0.5))
        return crops
