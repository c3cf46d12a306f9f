from collections.abc import Callable

import numpy as np
import pytest
from hypothesis import settings

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.face import face_template
from signreenactor.motion.hand import RELAXED, hand_points

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def waving() -> Callable[..., Motion]:
    """Makes a tracked signer in a 640x480 picture, whose right hand waves."""

    def make(frames: int = 10, rate: float = 25) -> Motion:
        points = np.zeros((frames, landmarks.POINT_COUNT, 3), np.float32)
        points[:, landmarks.FACE] = face_template() * 100 + (320, 120, 0)
        points[:, landmarks.NOSE] = points[:, landmarks.NOSE_TIP]
        points[:, landmarks.SHOULDERS] = (410, 230, 0), (230, 230, 0)
        points[:, landmarks.ELBOWS] = (440, 360, 0), (200, 360, 0)
        points[:, landmarks.WRISTS] = (400, 330, -90), (240, 290, -90)
        points[:, landmarks.HIPS] = (380, 470, 0), (260, 470, 0)
        points[:, landmarks.WRISTS[1], 0] += 25 * np.sin(np.arange(frames) / 2)
        for side, (hand, wrist) in enumerate(zip(landmarks.HANDS, landmarks.WRISTS, strict=True)):
            points[:, hand] = hand_points(RELAXED, side) * 48 + points[:, wrist, None] * (1, 1, 0)
        evidence = np.full((frames, 4), Evidence.TRACKED, np.uint8)
        return Motion(points, evidence, np.arange(frames) / rate, (640, 480))

    return make
