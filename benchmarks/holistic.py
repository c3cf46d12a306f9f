"""Stock MediaPipe Holistic: the yardstick that owes nothing to our own tracker."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import mediapipe as mp
import numpy as np

from signreenactor.media.video import VideoReader


class Observed(NamedTuple):
    """Pixels, with depth in the same unit; NaN where a part was not found."""

    faces: np.ndarray  # (frames, 478, 3)
    bodies: np.ndarray  # (frames, 33, 3)
    hands: np.ndarray  # (frames, 2, 21, 3)


def results(video: Path, stride: int = 1) -> Iterator[tuple[tuple[int, int], NamedTuple]]:
    """The picture's size and Holistic's own result, for every `stride`th frame."""
    holistic = mp.solutions.holistic.Holistic(refine_face_landmarks=True)
    with holistic, VideoReader(video) as frames:
        for _, rgb in islice(frames, 0, None, stride):
            yield frames.size, holistic.process(rgb)


def observe(video: Path, stride: int = 1) -> Observed:
    def pixels(part: object, count: int, size: tuple[int, int]) -> np.ndarray:
        points = [(p.x, p.y, p.z) for p in part.landmark] if part else np.full((count, 3), np.nan)
        return np.multiply(points, [*size, size[0]])

    rows = [
        (
            pixels(found.face_landmarks, 478, size),
            pixels(found.pose_landmarks, 33, size),
            [pixels(h, 21, size) for h in (found.left_hand_landmarks, found.right_hand_landmarks)],
        )
        for size, found in results(video, stride)
    ]
    return Observed(*map(np.array, zip(*rows, strict=True)))
