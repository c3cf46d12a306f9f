"""Follow the signer through a stream of frames."""

from collections.abc import Iterable

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Motion

TORSO_IN_BODY = [0, 11, 12, 13, 14, 15, 16, 23, 24]


def track_frames(frames: Iterable[tuple[float, np.ndarray]]) -> Motion:
    """Track (seconds, upright RGB picture) pairs. Parts that were not found are NaN."""
    from mediapipe.python.solutions.holistic import Holistic

    times, rows = [], []
    with Holistic(refine_face_landmarks=True) as holistic:
        for seconds, picture in frames:
            height, width = picture.shape[:2]
            found = holistic.process(np.ascontiguousarray(picture))
            parts = [found.left_hand_landmarks, found.right_hand_landmarks]
            parts += [found.face_landmarks, found.pose_landmarks]
            row = np.full((landmarks.POINT_COUNT, 3), np.nan, np.float32)
            for part, where in zip(parts, PART_POINTS, strict=True):
                if part is not None:
                    xyz = np.array([(p.x, p.y, p.z) for p in part.landmark]) * (
                        width,
                        height,
                        width,
                    )
                    row[where] = xyz[TORSO_IN_BODY] if where == landmarks.TORSO else xyz
            times.append(seconds)
            rows.append(row)
    if not rows:
        raise InputError("the video has no frames; check that it plays")
    points = np.stack(rows)
    evidence = np.isfinite(points[:, [part.start for part in PART_POINTS], 0]).astype(np.uint8)
    return Motion(points, evidence, np.array(times), (width, height))
