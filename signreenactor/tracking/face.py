"""Face Mesh with attention: a coarse mesh, then a closer look at the lips and each eye.

LiteRT lacks the operators that join the two, so the network is cut there and joined here.
"""

import math

import cv2
import numpy as np

from signreenactor.motion import landmarks
from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop, crop_axes, level_angle
from signreenactor.tracking.model_files import custom_options, model_file
from signreenactor.tracking.networks import Network

_NAME = "face_landmark/face_landmark_with_attention"
_SIZE, _FEATURE_STRIDE, _PATCH = 192, 4, 16
_PATCHES = tuple(f"transform_tensor_bilinear_v2{suffix}" for suffix in ("", "_1", "_2"))
# The network's left is the picture's, so the signer's right eye comes first.
_DETAILS = ("conv_lips", "conv_left_eye", "conv_right_eye", "conv_left_iris", "conv_right_iris")


class FaceLandmarker:
    def __init__(self) -> None:
        self._mesh = Network(
            model_file(_NAME, outputs=("output_mesh", "conv_faceflag", "p_re_lu_3"))
        )
        self._details = Network(model_file(_NAME, _PATCHES, _DETAILS))
        self._regions = custom_options(_NAME, "Landmarks2TransformMatrix")

    def follow(
        self, picture: np.ndarray, before: np.ndarray | None, body: BodyDetection
    ) -> np.ndarray | None:
        """This body's (478, 3) face, looked for where it was a frame ago, then at the head."""
        head = Crop.around(body.head, level_angle(body.head[5], body.head[2]), 1)
        head = Crop(head.centre, max(1.8 * head.side, 0.6 * body.shoulder_width), head.angle)
        crops = [] if before is None else [_face_crop(before)]
        for crop in [*crops, head, head.varied(scale=1.4)]:
            face = self._settle(picture, crop)
            if face is not None and math.dist(face[:, :2].mean(0), head.centre) < head.side / 2:
                return face if _mostly_inside(face, picture) else None
        return None

    def _settle(self, picture: np.ndarray, crop: Crop) -> np.ndarray | None:
        """Read again until the face sits well in its crop."""
        for _ in range(3):
            face = self._read(picture, crop)
            if face is None or crop.mismatch(crop := _face_crop(face)) < 0.08:
                break
        return face

    def _read(self, picture: np.ndarray, crop: Crop) -> np.ndarray | None:
        mesh, presence, features = self._mesh(crop.tensor(picture, _SIZE))
        if presence.item() < 0:
            return None
        face = np.concatenate([mesh.reshape(-1, 3), np.empty((10, 3), np.float32)])
        windows = [_window(face, region) for region in self._regions]
        details = self._details(*(_sample(features, window) for window in windows))
        targets = [region["subset_idxs"] for region in self._regions] + landmarks.IRISES[::-1]
        for points, window, target in zip(details, windows + windows[1:], targets, strict=True):
            in_patch = points.reshape(-1, 2) / _FEATURE_STRIDE
            face[target, :2] = in_patch @ window[:, :2].T + window[:, 2]
        for iris, outline in zip(landmarks.IRISES, landmarks.EYE_OUTLINES, strict=True):
            face[iris, 2] = face[outline, 2].mean()
        return crop.to_picture(face, _SIZE)


def _mostly_inside(face: np.ndarray, picture: np.ndarray) -> bool:
    """The network goes on imagining a face that has slid out of the picture."""
    inside = (face[:, :2] >= 0) & (face[:, :2] < picture.shape[1::-1])
    return bool(inside.all(1).mean() > 0.6)


def _face_crop(face: np.ndarray) -> Crop:
    left, right = face[landmarks.OUTER_EYE_CORNERS]
    box = Crop.around(face, 0, 1.5)
    return box.varied(turn=level_angle(right, left))


def _window(face: np.ndarray, region: dict) -> np.ndarray:
    """The (2, 3) map from a region's patch to the face's crop."""
    angle = level_angle(face[region["left_rotation_idx"]], face[region["right_rotation_idx"]])
    axes = crop_axes(angle)
    turned = face[region["subset_idxs"], :2] @ axes.T
    low, high = turned.min(0), turned.max(0)
    size = (high - low) * (region["scale_x"], region["scale_y"])
    return np.column_stack([axes.T * size / _PATCH, (low + high - size) / 2 @ axes])


def _sample(features: np.ndarray, window: np.ndarray) -> np.ndarray:
    matrix = window / _FEATURE_STRIDE
    matrix[:, 2] += (matrix[:, :2].sum(1) - 1) / 2  # cells are sampled at their centres
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(features, matrix, (_PATCH, _PATCH), flags=flags)
