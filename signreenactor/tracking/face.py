"""Follow one body's face."""

import math

import numpy as np

from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop, level_angle
from signreenactor.tracking.face_mesh import FaceDetection, FaceMesh, face_crop


class FaceLandmarker:
    def __init__(self) -> None:
        self._mesh = FaceMesh()

    def follow(
        self, picture: np.ndarray, before: FaceDetection | None, body: BodyDetection
    ) -> FaceDetection | None:
        """This body's face, looked for where it was a frame ago, then at the head."""
        head = Crop.around(body.head, level_angle(body.head[5], body.head[2]), 1)
        head = Crop(head.centre, max(1.8 * head.side, 0.6 * body.shoulder_width), head.angle)
        crops = [face_crop(before.points)] if before else []
        for crop in [*crops, head, head.varied(scale=1.4)]:
            face = self._mesh.settled(picture, crop)
            if face and math.dist(face.points[:, :2].mean(0), head.centre) < head.side / 2:
                inside = _mostly_inside(face.points, picture)
                return face if inside else None
        return None


def _mostly_inside(face: np.ndarray, picture: np.ndarray) -> bool:
    """The network goes on imagining a face that has slid out of the picture."""
    inside = (face[:, :2] >= 0) & (face[:, :2] < picture.shape[1::-1])
    return bool(inside.all(1).mean() > 0.6)
