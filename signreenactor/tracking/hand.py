"""The hand network, and the crops that suit it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.litert.network import Network
from signreenactor.motion import landmarks
from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop, as_tensor, upright_angle
from signreenactor.tracking.detectors import PalmDetector
from signreenactor.tracking.hand_corrector import context, correction
from signreenactor.tracking.model_files import model_file

MODEL, SIZE, _RECROP_SIZE = "hand_landmark_full", 224, 256
_EMBEDDING = "model_1/model/global_average_pooling2d/Mean"
_OUTPUTS = ("Identity", "Identity_1", "Identity_2", "Identity_3", _EMBEDDING)
_CELL = 8  # a crop's pixels across one of its thumbnail's
_BANDS = (11, 16), (0, 11), (16, SIZE // _CELL)  # thumbnail rows; movement shows in the first
# The network gives depth twice: in the picture, and in a metric hand. Each alone stretches and
# shrinks bones as the hand turns; this blend of the two does so least.
_PICTURE_DEPTH, _METRIC_DEPTH = 1.9, 0.6
_PLAIN = 0.97  # the presence, and the chance of its side, of a hand that is plainly seen
# The points that frame a hand: fingertips move too much.
_STEADY = np.array([0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18])


class HandReading(NamedTuple):
    """(21, 3) points, and how far off they are expected to be, in pixels."""

    points: np.ndarray
    error: float


@dataclass(frozen=True)
class HandDetection:
    """(21, 3) points in pixels, the chances that they are a hand and a right one, and its crop."""

    points: np.ndarray
    presence: float
    rightness: float
    crop: Crop
    thumbnail: np.ndarray
    embedding: np.ndarray

    def side_chance(self, side: int) -> float:
        return self.rightness if side else 1 - self.rightness

    def is_plain(self, side: int) -> bool:
        return min(self.presence, self.side_chance(side)) > _PLAIN

    def corrected(self, side: int, body: BodyDetection) -> HandReading:
        """Given that it is this side's hand."""
        crop, arm = self.crop, self.crop.to_unit(body.arm(side)[:2])
        points, width = crop.to_unit(self.points), body.shoulder_width / crop.side
        inputs = context(side, points, arm, width, crop.angle, self.presence, self.rightness)
        change, error = correction(side, self.embedding, inputs, self.side_chance(side))
        points = crop.from_unit(points + change)
        return HandReading(points - points[0] * [0, 0, 1], error * crop.side)

    def still_holds(self, picture: np.ndarray, tolerance: float) -> bool:
        """Whether no part of its crop has changed by this share of the crop's contrast."""
        if self.presence < 0.8 or self.misfit > 0.35:
            return False
        limit = tolerance * np.ptp(self.thumbnail)
        return all(self._change(picture, *band) < limit for band in _BANDS)

    def _change(self, picture: np.ndarray, top: int, bottom: int) -> float:
        now = self.crop.pixels(picture, SIZE, rows=slice(top * _CELL, bottom * _CELL))
        return cv2.norm(_thumbnail(now), self.thumbnail[top:bottom], cv2.NORM_INF)

    @cached_property
    def size(self) -> float:
        """From wrist to the fingers' middle joints, roughly, in pixels."""
        return self.snug.side / 2

    @cached_property
    def snug(self) -> Crop:
        return hand_crop(self.points)

    @cached_property
    def misfit(self) -> float:
        return self.crop.mismatch(self.snug)


def hand_crop(points: np.ndarray) -> Crop:
    """The crop that the network was trained on, for a hand at these points."""
    knuckles = (points[5] + 2 * points[9] + points[13]) / 4
    angle = upright_angle(points[landmarks.WRIST], knuckles)
    return Crop.around(points[_STEADY], angle, scale=2.0, lift=0.1)


class HandLandmarker:
    def __init__(self) -> None:
        model = model_file(MODEL, outputs=_OUTPUTS, quantised=True)
        self._network = Network(model)
        self._recrop = Network(model_file("hand_recrop"))
        self.palms = PalmDetector()

    def __call__(
        self, picture: np.ndarray, crop: Crop, hiding: HandDetection | None = None
    ) -> HandDetection:
        pixels = crop.pixels(picture, SIZE)
        if hiding is not None:
            _paint_out(pixels, crop.from_picture(hiding.points, SIZE), hiding.size / crop.side)
        points, presence, rightness, metric, embedding = self._network(as_tensor(pixels))
        points = crop.to_picture(points.reshape(21, 3), SIZE)
        metric = metric.reshape(21, 3) - metric[:3]
        pixels_a_metre = _spread(points) / _spread(metric)
        points[:, 2] = _PICTURE_DEPTH * points[:, 2] + _METRIC_DEPTH * pixels_a_metre * metric[:, 2]
        return HandDetection(
            points, presence.item(), rightness.item(), crop, _thumbnail(pixels), embedding
        )

    def recrop(self, picture: np.ndarray, rough: Crop) -> Crop:
        """A better crop of the hand that is somewhere in `rough`."""
        (marks,) = self._recrop(rough.tensor(picture, _RECROP_SIZE))
        centre, below = rough.to_picture(marks.reshape(2, 2), _RECROP_SIZE)
        side = max(2 * math.dist(centre, below), 1)
        return Crop(centre, side, upright_angle(below, centre)).varied(lift=0.1)


def arm_end_crop(body: BodyDetection, side: int) -> Crop:
    """A rough crop at the end of an arm, never so tight as to cut a hand pointing at the camera."""
    _, _, wrist, little, index = body.arm(side)
    knuckles = (2 * index + little) / 3
    size = max(5.4 * math.dist(wrist, knuckles), 0.8 * body.shoulder_width)
    return Crop(knuckles, size, upright_angle(wrist, knuckles)).varied(lift=0.037)


def _spread(points: np.ndarray) -> float:
    return float(np.hypot(*cv2.meanStdDev(points[:, None, :2])[1].ravel()))


def _thumbnail(pixels: np.ndarray) -> np.ndarray:
    for _ in range(_CELL.bit_length() - 1):  # halving has a quick path
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return pixels


def _paint_out(pixels: np.ndarray, hand: np.ndarray, share: float) -> None:
    """Cover a hand that takes up `share` of the crop with the crop's commonest colour."""
    colour = np.median(pixels[::8, ::8].reshape(-1, 3), axis=0).tolist()
    corners = hand.round().astype(np.int32)
    cv2.fillConvexPoly(pixels, cv2.convexHull(corners[[1, *landmarks.PALM]]), colour)
    thickness = max(round(0.17 * share * SIZE), 1)
    cv2.polylines(pixels, list(corners[landmarks.HAND_BONES, :]), False, colour, thickness)
