"""The note that one signer gives way to another."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE
from signreenactor.tracking.appearance import REGIONS
from signreenactor.tracking.signer_change import signer_changes, unlikeness
from signreenactor.tracking.tracked_chunk import SIGNER_CHANGES
from signreenactor.tracking.tracker import track_frames

OTHER = Path(__file__).parent / "data" / "other_signer.mp4"  # drawn by the built-in sky


@pytest.fixture(scope="module")
def pictures() -> list[np.ndarray]:
    with VideoReader(EXAMPLE) as video:
        return [picture for _, picture in video.frames(20, 30)]


def notes(pictures) -> tuple[str, ...]:
    return track_frames((number / 10, picture) for number, picture in enumerate(pictures)).notes


def test_a_cut_to_someone_else_is_noted_with_its_time(pictures):
    with VideoReader(OTHER) as video:
        other = [cv2.resize(picture, pictures[0].shape[1::-1]) for _, picture in video]
    assert notes(pictures + other) == (SIGNER_CHANGES.format("0:01.00"),)


def test_a_cut_that_zooms_and_dims_is_not(pictures):
    zoom = cv2.getRotationMatrix2D((256, 60), 0, 1.3)
    closer = [cv2.warpAffine(picture // 2, zoom, picture.shape[1::-1]) for picture in pictures]
    assert not notes(pictures + closer)


@pytest.fixture
def samples():
    """So many noisy appearances of one of a few people, with some places hidden."""
    random = np.random.default_rng(0)
    people = random.uniform(20, 200, (3, len(REGIONS), 3))

    def make(person: int, count: int) -> np.ndarray:
        made = people[person] + random.normal(0, 10, (count, len(REGIONS), 3))
        made[random.random(made.shape[:2]) < 0.2] = np.nan
        return made.astype(np.float16)

    return make


def test_each_change_without_a_cut_is_found_once(samples):
    assert signer_changes(np.vstack([samples(0, 50), samples(1, 41), samples(0, 9)])) == [
        50,
        91,
    ]


def test_a_dissolve_is_found_in_its_middle(samples):
    share = np.clip((np.arange(80) - 34) / 12, 0, 1)[:, None, None]
    (change,) = signer_changes(samples(0, 80) * (1 - share) + samples(1, 80) * share)
    assert abs(change - 40) <= 2


def test_a_change_of_exposure_that_burns_out_is_no_change(samples):
    brighter = (samples(0, 30) * 1.5 + 20).clip(0, 255)
    assert unlikeness(samples(0, 30), brighter) < 1
