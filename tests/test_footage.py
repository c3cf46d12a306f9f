"""From videos to a training cache."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from signreenactor.errors import InputError
from signreenactor.footage import chunks
from signreenactor.footage.cache import PLATE, Cache
from signreenactor.footage.chunks import track_footage
from signreenactor.footage.framing import Framing, framings, stance
from signreenactor.footage.plate import background_plate
from signreenactor.footage.preparation import prepare
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion import landmarks as lm
from signreenactor.pipeline import EXAMPLE
from signreenactor.progress import silent
from signreenactor.tracking.chunks import Chunk


def chunk(number):
    return Chunk(Path(f"{number}.mp4"), 0, 10)


@pytest.fixture(scope="module")
def cache():
    return prepare(track_footage(EXAMPLE, silent), silent)


def test_the_cache_has_each_frame_with_the_actor_in_its_matte(cache):
    with VideoReader(EXAMPLE) as video:
        assert len(cache) == video.frame_count
    for frame in (0, len(cache) - 1):
        x, y = cache.motion.points[frame, lm.NOSE, :2].astype(int)
        assert cache.matte(frame)[y, x] > 0.9 > 0.1 > cache.matte(frame)[5, 5]
        assert abs(cache.picture(frame)[y, x] - cache.plate[y, x].astype(int)).max() > 20
        assert abs(cache.picture(frame)[5, 5] - cache.plate[5, 5].astype(int)).max() < 6


def test_a_renamed_copy_is_not_tracked_again_or_counted_twice(cache, tmp_path, monkeypatch):
    for name in ("take 1 ü.mp4", "take 1 copy.MP4"):
        shutil.copy(EXAMPLE, tmp_path / name)
    monkeypatch.setattr(chunks, "_track", None)
    footage = track_footage(tmp_path, silent)
    assert len(footage.motions) == 1
    assert prepare(footage, silent).folder == cache.folder


def test_unusable_files_are_named_and_passed_over(cache, tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "good.mp4")
    (tmp_path / "cut.mp4").write_bytes(EXAMPLE.read_bytes()[:30_000])
    with VideoWriter(tmp_path / "wall.mp4", (64, 64), 25, {}) as video:
        for frame in range(5):
            video.write(frame / 25, np.full((64, 64, 3), 90, np.uint8), 1 / 25)
    footage = track_footage(tmp_path, silent)
    assert [one.path.name for one in footage.motions] == ["good.mp4"]
    assert "cut.mp4" in footage.problems[0] and "wall.mp4: shows no signer" in footage.problems[1]
    with pytest.raises(InputError, match="wall.mp4: shows no signer"):
        track_footage(tmp_path / "wall.mp4", silent)
    with pytest.raises(InputError, match="gone.mp4: no such file"):
        track_footage([EXAMPLE, tmp_path / "gone.mp4"], silent)


def test_of_a_long_video_only_chunks_spread_through_it_are_kept(cache, monkeypatch):
    monkeypatch.setattr(chunks, "LONGEST_CHUNK", 8)
    footage = track_footage(EXAMPLE, silent, most_frames=20)
    kept, sampled = list(footage.motions), prepare(footage, silent)
    assert 20 <= len(sampled) < 30
    assert (kept[0].start, kept[-1].stop) == (0, len(cache))
    with VideoReader(EXAMPLE) as video:
        last = [picture for _, picture in video][-1]
    expected = framings(footage.motions)[kept[-1]].picture(last)
    assert abs(sampled.picture(len(sampled) - 1) - expected.astype(int)).mean() < 1.5


def test_one_square_holds_every_joint_and_a_moved_camera_gets_its_own(waving):
    usual = waving()
    nearer = replace(usual, points=usual.points * np.float32(1.4) - np.float32([90, 40, 0]))
    boxes = framings({chunk(0): usual, chunk(1): waving(12), chunk(2): nearer})
    assert boxes[chunk(0)] == boxes[chunk(1)] and not boxes[chunk(2)].usual
    cropped = boxes[chunk(0)].motion(usual)
    assert (cropped.points[..., :2] > 0).all() and (cropped.points[..., :2] < 512).all()
    np.testing.assert_allclose(stance(boxes[chunk(2)].motion(nearer)), stance(cropped), atol=1.5)


def test_a_crop_moves_pictures_and_landmarks_alike(waving):
    motion, picture = waving(1), np.zeros((480, 640, 3), np.uint8)
    x, y = motion.points[0, lm.SHOULDERS[0], :2].astype(int)
    picture[y - 2 : y + 2, x - 2 : x + 2] = 255
    crop = Framing(150, -40, 400)
    centre = np.argwhere(crop.picture(picture)[..., 0] > 127).mean(0)[::-1] + 0.5
    np.testing.assert_allclose(centre, crop.motion(motion).points[0, lm.SHOULDERS[0], :2], atol=0.6)


def test_the_plate_shows_what_the_actor_sometimes_hid(waving):
    wall = np.full((512, 512, 3), 120, np.uint8)
    wall[300:310] = 220
    points, views = waving(1).points[0] * 0.1, []
    for left in range(100, 400, 30):
        picture, matte = wall.copy(), np.zeros((512, 512), np.float32)
        picture[200:, left : left + 80], matte[200:, left : left + 80] = (200, 20, 20), 1
        views.append((picture, matte, points))
    assert abs(background_plate(views, np.ones((512, 512), bool)) - wall.astype(int)).max() < 4
    # Beside an upright phone video the wall fades out, and its edge is not drawn out in streaks.
    beside = background_plate(views, Framing(-100, 0, 512).filmed((412, 512)))[:, 10]
    assert np.ptp(beside) < 30


def test_a_damaged_cache_says_what_to_do(cache, tmp_path):
    folder = shutil.copytree(cache.folder, tmp_path / "cache")
    (folder / PLATE).write_bytes(b"not a picture")
    with pytest.raises(InputError, match="cache is damaged.*delete it"):
        Cache(folder)
