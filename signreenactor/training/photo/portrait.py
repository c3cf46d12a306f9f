"""Find the one face in a photo, and cut out an upright square around it."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.errors import InputError
from signreenactor.face_reader.network import read_picture
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import Reading
from signreenactor.motion.face import face_height, head_pose
from signreenactor.tracking.crop import Crop, upright_angle
from signreenactor.tracking.detectors import PalmDetector, PersonDetector
from signreenactor.tracking.face_mesh import FaceDetection, FaceMesh, face_crop
from signreenactor.tracking.hand import HandLandmarker

FACE = 240  # a portrait's pixels from brow to chin: the unit of every length in this package
SIDE, EYE_LEVEL = 3.6, 1.4  # of a portrait, and from its top
SMALLEST_FACE = 40  # pixels of the photo
MOST_YAW, MOST_PITCH = 32, 32  # degrees
BYSTANDER = 0.2  # a face smaller than this share of the largest is part of the background
SEARCH_SIDE = 1280  # pixels
MOST_COVERED = 0.04  # the share of the face that may be behind a hand, or outside the photo
LOWEST_CROWN = 0.55  # above the eyes. What the photo cuts off higher up is rounded off
MOST_WAVER = 0.012  # face heights by which a real face's landmarks move as its crop does
NO_FACE = (
    "no face was found, or it is in profile or too small; "
    "use a close, sharp photo of one person who faces the camera"
)


class Portrait(NamedTuple):
    """An upright square of the photo, with the face always at the same place and size."""

    picture: np.ndarray  # (side, side, 3) uint8 RGB
    inside: np.ndarray  # (side, side) bool: what the photo shows, apart from hands
    face: np.ndarray  # (478, 3)
    actions: np.ndarray  # (A,) as the face reader sees them
    enlargement: float  # its pixels for each of the photo's

    def polygon(self, landmarks: list[int]) -> np.ndarray:
        return polygon(self.face[landmarks], self.inside.shape)

    def grid(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's x and y from between the eyes, in face heights."""
        rows, columns = np.indices(self.inside.shape, np.float32)
        x, y = self.face[lm.OUTER_EYE_CORNERS, :2].mean(0)
        return (columns - x) / FACE, (rows - y) / FACE


def polygon(points: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    corners = np.round(points[:, :2] * 16).astype(np.int32)
    return cv2.fillPoly(np.zeros(shape, np.uint8), [corners], (1,), shift=4) > 0


def blurred(image: np.ndarray, face_heights: float) -> np.ndarray:
    return cv2.GaussianBlur(image.astype(np.float32), (0, 0), face_heights * FACE)


def find_portrait(photo: np.ndarray) -> Portrait:
    mesh = FaceMesh()
    face = _only_face(photo, mesh)
    if (height := float(face_height(face))) < SMALLEST_FACE:
        raise InputError(
            f"the face is too small: {height:.0f} pixels from brow to chin, and it needs "
            f"{SMALLEST_FACE}; use a closer or larger photo"
        )
    if height > FACE:
        photo, face = _reduced(photo, FACE / height), face * (FACE / height)
    unit, size = min(height, FACE), round(SIDE * FACE)
    eyes = Crop(face[lm.OUTER_EYE_CORNERS, :2].mean(0), SIDE * unit, face_crop(face).angle)
    crop = eyes.varied(lift=EYE_LEVEL / SIDE - 0.5)
    x, y = crop.to_picture(np.indices((size, size), np.float32).T, size).astype("f4").T
    picture = cv2.remap(photo, x.T, y.T, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE)
    inside = ((x >= 0) & (y >= 0) & (x <= photo.shape[1] - 1) & (y <= photo.shape[0] - 1)).T

    face = np.column_stack([crop.from_picture(face, size), face[:, 2] * FACE / unit])
    if not (found := _steady(cv2.GaussianBlur(picture, (0, 0), 0.7), face, mesh)):
        raise InputError(NO_FACE)
    _check_turn(found.points)
    outline = polygon(found.points[lm.FACE_OUTLINE], inside.shape)
    if 1 - inside[outline].mean() > MOST_COVERED:
        raise InputError("part of the face is outside the photo; use one of the whole head")
    if not inside[round((EYE_LEVEL - LOWEST_CROWN) * FACE), size // 2]:
        raise InputError("the top of the head is outside the photo; use one of the whole head")
    hands = _hands(picture)
    if hands[outline].mean() > MOST_COVERED:
        raise InputError("a hand covers part of the face; use a photo with the whole face in view")
    actions = read_picture(picture, *found)[Reading.ABSOLUTE]
    return Portrait(picture, inside & ~hands, found.points, actions, FACE / unit)


def _reduced(photo: np.ndarray, scale: float) -> np.ndarray:
    size = np.maximum(np.round(np.multiply(photo.shape[1::-1], scale)), 1).astype(int)
    return cv2.resize(photo, size.tolist(), interpolation=cv2.INTER_AREA)


def _only_face(photo: np.ndarray, mesh: FaceMesh) -> np.ndarray:
    scale = min(SEARCH_SIDE / max(photo.shape), 1)
    small, detector = _reduced(photo, scale), PersonDetector()
    faces: list[np.ndarray] = []
    for window in _windows(*small.shape[1::-1]):
        for _, hips, overhead in detector(small, window):
            for crop in _likely_crops(hips, overhead):
                found = mesh.settled(small, crop)
                new = found and all(_apart(found.points, face) for face in faces)
                if found and new and (sure := _steady(small, found.points, mesh)):
                    faces.append(sure.points)
    if not faces:
        raise InputError(NO_FACE)
    heights = face_height(np.array(faces))
    if (count := (heights > BYSTANDER * heights.max()).sum()) > 1:
        raise InputError(f"has several faces ({count}); crop it to the one person")
    return faces[heights.argmax()] / scale


def _windows(width: int, height: int) -> list[Crop]:
    """The whole photo with room around it, and then overlapping squares of ever smaller size."""
    middle, longest = np.array([width, height]) / 2, max(width, height)
    windows = [Crop(middle, longest), Crop(middle, 2 * longest)]
    for side in (longest / 2, longest / 4):
        columns, rows = (
            np.linspace(side / 2, extent - side / 2, math.ceil(max(1.4 * extent / side - 0.4, 1)))
            for extent in (width, height)
        )
        windows += [Crop(np.array([x, y]), side) for x in columns for y in rows]
    return windows


def _apart(one: np.ndarray, other: np.ndarray) -> bool:
    reach = max(face_height(one), face_height(other)) / 2
    return math.dist(one[:, :2].mean(0), other[:, :2].mean(0)) > reach


def _likely_crops(hips: np.ndarray, overhead: np.ndarray) -> list[Crop]:
    """The detector says only roughly how high a head is, and how large."""
    length, angle = math.dist(hips, overhead), upright_angle(hips, overhead)
    return [
        Crop(hips + height * (overhead - hips), size * length, angle)
        for height in (0.72, 0.8, 0.88)
        for size in (0.26, 0.4)
    ]


def _steady(picture: np.ndarray, face: np.ndarray, mesh: FaceMesh) -> FaceDetection | None:
    """The mean over slightly different crops. What only looks like a face moves with the crop."""
    crop = face_crop(face)
    crops = [crop.varied(scale, turn) for scale in (1, 0.92, 1.08) for turn in (0, -0.1, 0.1)]
    found = [seen for each in crops if (seen := mesh(picture, each))]
    if len(found) < len(crops):
        return None
    points = np.array([seen.points for seen in found])
    if points[..., :2].std(0).mean() > MOST_WAVER * face_height(face):
        return None
    return FaceDetection(points.mean(0), found[0].embedding)


def _check_turn(face: np.ndarray) -> None:
    yaw, pitch, _ = Rotation.from_matrix(head_pose(face).rotation).as_euler("yxz", degrees=True)
    if abs(yaw) > MOST_YAW:
        raise InputError("the face is in profile, or turned too far; use one that faces the camera")
    if abs(pitch) > MOST_PITCH:
        raise InputError("the face is tipped too far up or down; use one that faces the camera")


def _hands(picture: np.ndarray) -> np.ndarray:
    """(side, side) bool."""
    side, landmarker = len(picture), HandLandmarker()
    mask = np.zeros((side, side), np.uint8)
    for crop in PalmDetector()(picture, Crop(np.full(2, side / 2), side)):
        hand = landmarker(picture, crop)
        if hand.presence > 0.9 and hand.size > 0.3 * FACE:
            points = hand.points[:, :2].round().astype(int)
            cv2.fillPoly(mask, [points[[1, *lm.KNUCKLES, lm.WRIST]]], (1,))
            for base, tip in lm.HAND_BONES:
                cv2.line(mask, points[base].tolist(), points[tip].tolist(), (1,), FACE // 7)
    return mask > 0
