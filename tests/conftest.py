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


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests keep their tracked footage out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGNREENACTOR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def untrained_vgg(tmp_path_factory):
    """Random weights of VGG16's shapes, so that no test downloads half a gigabyte."""
    import torch
    from safetensors.torch import save_file

    from signreenactor.training.perceptual import STAGES

    weights, place, channels = {}, 0, 3
    random = torch.Generator().manual_seed(0)
    for stage in STAGES:
        for width in stage:
            kernel = torch.randn(width, channels, 3, 3, generator=random)
            weights[f"features.{place}.weight"] = kernel * (2 / 9 / channels) ** 0.5
            weights[f"features.{place}.bias"] = torch.zeros(width)
            place, channels = place + 2, width
        place += 1
    path = tmp_path_factory.mktemp("vgg") / "model.safetensors"
    save_file(weights, path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGNREENACTOR_VGG", str(path))
        yield path
