"""Video that lies on its side with no tag to say so."""

import cv2
import numpy as np
import pytest
from video_forms import encode

from signreenactor.footage.chunks import track_footage
from signreenactor.footage.preparation import prepare
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks
from signreenactor.pipeline import EXAMPLE
from signreenactor.progress import silent
from signreenactor.tracking import tracker
from signreenactor.tracking.orientation import sideways_notes, upright_turns
from signreenactor.tracking.video import track_video


@pytest.fixture(scope="module")
def pictures() -> list[np.ndarray]:
    with VideoReader(EXAMPLE) as video:
        return [picture[:, 32:-32] for _, picture in video.frames(30, 33)]


def stored(folder, pictures, turns):
    return encode(folder / f"{turns}.mp4", [np.rot90(each, turns).copy() for each in pictures])


def tracked(path):
    with VideoReader(path) as video:
        return track_video(video, silent)[0][0], video.full_size


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_video_gives_the_upright_landmarks(pictures, turns, tmp_path):
    upright, size = tracked(stored(tmp_path, pictures, 0))
    turned, turned_size = tracked(stored(tmp_path, pictures, turns))
    assert turned.size == upright.size and turned_size == size and not turned.notes
    for part in (landmarks.FACE, landmarks.RIGHT_HAND):
        assert abs(turned.points - upright.points)[:, part, :2].mean() < 2


def test_an_upright_video_is_not_tried_other_ways_up(pictures, tmp_path, monkeypatch):
    monkeypatch.setattr(tracker, "upright_turns", None)
    assert tracked(stored(tmp_path, pictures, 0))[0].seen[:, 2].all()


@pytest.mark.parametrize("degrees", [-45, 45])
def test_a_leaning_signer_is_not_turned(pictures, degrees, tmp_path):
    size = pictures[0].shape[1::-1]
    lean = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 0.8)
    leaning = [cv2.warpAffine(picture, lean, size) for picture in pictures[:2]]
    assert upright_turns(stored(tmp_path, leaning, 0)) == 0


def test_turned_footage_gives_the_upright_training_pictures(pictures, tmp_path):
    footage = [track_footage(stored(tmp_path, pictures, turns), silent) for turns in (0, 1)]
    upright, turned = (prepare(each, silent) for each in footage)
    assert len(turned) == len(upright)
    assert abs(turned.picture(1) - upright.picture(1).astype(int)).mean() < 8


def test_a_part_that_lies_sideways_gets_a_note_and_a_tilted_head_none(waving):
    motion = waving(50)
    motion.face[25:] = motion.face[25:, :, [1, 0, 2]] * (1, -1, 1)
    assert not sideways_notes(motion)
    motion.points[25:, landmarks.TORSO] = motion.points[25:, landmarks.TORSO, [1, 0, 2]]
    assert "between 0:01.00 and 0:01.96" in sideways_notes(motion)[0]
