"""Face Mesh with attention: a coarse mesh, then a closer look at the lips and each eye.

LiteRT lacks the operators that join the two, so the network is cut there and joined here.
"""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.litert.network import Network
from signreenactor.motion import landmarks
from signreenactor.tracking.crop import Crop, crop_axes, level_angle
from signreenactor.tracking.model_files import custom_options, model_file

_NAME = "face_landmark_with_attention"
_SIZE, _FEATURE_STRIDE, _PATCH = 192, 4, 16
_PATCHES = tuple(f"transform_tensor_bilinear_v2{suffix}" for suffix in ("", "_1", "_2"))
# The network's left is the picture's, so the signer's right eye comes first.
_DETAILS = ("conv_lips", "conv_left_eye", "conv_right_eye", "conv_left_iris", "conv_right_iris")
# Late layers of the whole face, the lips and each eye.
_MESH_EMBEDDING, _DETAIL_EMBEDDINGS = "p_re_lu_17", ("p_re_lu_30", "p_re_lu_43", "p_re_lu_63")


class FaceDetection(NamedTuple):
    points: np.ndarray  # (478, 3) in the picture's pixels
    embedding: np.ndarray  # (2688,) what the network's late layers held


class FaceMesh:
    def __init__(self) -> None:
        outputs = ("output_mesh", "conv_faceflag", "p_re_lu_3", _MESH_EMBEDDING)
        self._mesh = Network(model_file(_NAME, outputs=outputs))
        self._details = Network(model_file(_NAME, _PATCHES, _DETAILS + _DETAIL_EMBEDDINGS))
        regions = custom_options(_NAME, "Landmarks2TransformMatrix")
        self._regions = [one | {"subset_idxs": np.array(one["subset_idxs"])} for one in regions]

    def settled(self, picture: np.ndarray, crop: Crop) -> FaceDetection | None:
        """Read again until the face sits well in its crop."""
        for _ in range(3):
            face = self(picture, crop)
            if face is None or crop.mismatch(crop := face_crop(face.points)) < 0.08:
                break
        return face

    def __call__(self, picture: np.ndarray, crop: Crop) -> FaceDetection | None:
        mesh, presence, features, embedding = self._mesh(crop.tensor(picture, _SIZE))
        if presence.item() < 0:
            return None
        face = np.concatenate([mesh.reshape(-1, 3), np.empty((10, 3), np.float32)])
        windows = [_window(face, region) for region in self._regions]
        details = self._details(*(_sample(features, window) for window in windows))
        details, embeddings = details[: len(_DETAILS)], details[len(_DETAILS) :]
        targets = [region["subset_idxs"] for region in self._regions] + landmarks.IRISES[::-1]
        for points, window, target in zip(details, windows + windows[1:], targets, strict=True):
            in_patch = points.reshape(-1, 2) / _FEATURE_STRIDE
            face[target, :2] = in_patch @ window[:, :2].T + window[:, 2]
        for iris, outline in zip(landmarks.IRISES, landmarks.EYE_OUTLINES, strict=True):
            face[iris, 2] = face[outline, 2].mean()
        embedding = np.concatenate([embedding, *embeddings], axis=None)
        return FaceDetection(crop.to_picture(face, _SIZE), embedding)


def face_crop(face: np.ndarray) -> Crop:
    left, right = face[landmarks.OUTER_EYE_CORNERS]
    box = Crop.around(face, 0, 1.5)
    return box.varied(turn=level_angle(right, left))


def _window(face: np.ndarray, region: dict) -> np.ndarray:
    """The (2, 3) map from a region's patch to the face's crop."""
    angle = level_angle(face[region["left_rotation_idx"]], face[region["right_rotation_idx"]])
    axes = crop_axes(angle)
    turned = axes @ face[region["subset_idxs"], :2].T
    low, high = turned.min(1), turned.max(1)
    size = (high - low) * (region["scale_x"], region["scale_y"])
    return np.column_stack([axes.T * size / _PATCH, (low + high - size) / 2 @ axes])


def _sample(features: np.ndarray, window: np.ndarray) -> np.ndarray:
    matrix = window / _FEATURE_STRIDE
    matrix[:, 2] += (matrix[:, :2].sum(1) - 1) / 2  # cells are sampled at their centres
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(features, matrix, (_PATCH, _PATCH), flags=flags)
