"""The picture's size, framing, background and top."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from performer import Build, point_at, retargeted, signing, standing
from PIL import Image

from signreenactor import InputError, reenact, render
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.still import read_still
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.pipeline.staging import Staging
from signreenactor.rendering.framing import frame
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.target.store import open_target

SIZES = [(512, 512), (720, 1280), (1920, 1080)]


@pytest.fixture(scope="module")
def navy():
    return open_target("navy")


@pytest.fixture
def pose(tmp_path):
    write_pose(tmp_path / "in.pose", signing(3))
    return tmp_path / "in.pose"


def stored(name, folder):
    shutil.unpack_archive(Path(__file__).with_name("stored") / f"{name}.zip", folder / name)
    return open_target(folder / name)


def first(pose, *target, **options):
    return next(render(pose, *target, label=False, progress=False, **options))


@pytest.mark.parametrize(
    "typed, size",
    [(720, (720, 720)), ("720 X 1280", (720, 1280)), ("1920×1080", (1920, 1080))]
    + [("1080p", (1920, 1080)), ((640, 360), (640, 360)), ("720px", (720, 720))],
)
def test_sizes_as_people_write_them(typed, size):
    assert Staging.parse(typed, None, None).size == size


@pytest.mark.parametrize("typed", ["teal", "#008080", "008080", " Teal", (0, 128, 128)])
def test_colours_as_people_write_them(typed):
    assert Staging.parse(None, typed, typed) == Staging(None, (0, 128, 128), (0, 128, 128))


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"size": "big"}, "not a size"),
        ({"size": 1200}, "within 1920x1080"),
        ({"size": "721x1280"}, "even"),
        ({"size": 0}, "at least"),
        ({"background": "nowhere.png"}, "not a colour or a file"),
        ({"background": __file__}, "not a JPEG"),
        ({"top": (0, 0, 300)}, "not a colour"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(pose, options, cause):
    with pytest.raises(InputError, match=cause):
        reenact(pose, progress=False, **options)
    assert list(pose.parent.iterdir()) == [pose]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("place", [(250, 260), (60, 200), (330, 20)])
def test_the_head_and_a_signing_hand_are_whole_and_the_body_has_no_end(navy, size, place):
    source = standing(frames=3)
    point_at(source, Build(), 1, place)
    motion = retargeted(source, navy.proportions)
    camera = frame(motion, navy, size)
    for points in (motion.hands[:, 1], motion.face, navy.proportions.head_surface):
        seen = camera.project(points)[..., :2]
        assert (seen > 0).all() and (seen < size).all()
    assert camera.corner[1] + size[1] / camera.zoom <= navy.hem + 1e-3


def test_the_framing_is_close_and_does_not_tell_the_sources_build(navy):
    zooms = set()
    for shoulders in (120, 180, 260):
        build = Build(shoulders, face=shoulders * 0.4 + 25, neck=shoulders * 0.6, palm=50)
        source = standing(build, 3)
        point_at(source, build, 1, np.add(build.centre, [-0.3 * shoulders, 0]))
        zooms.add(frame(retargeted(source, navy.proportions), navy, (512, 512)).zoom)
    assert min(zooms) > 1.1 and max(zooms) / min(zooms) < 1.06  # a step, by the clip's own dither


def test_a_large_picture_is_drawn_and_not_scaled_up(pose):
    small, large = (first(pose, size=side).astype(np.float32) for side in (360, 1080))
    assert abs(cv2.resize(large, (360, 360), interpolation=cv2.INTER_AREA) - small).mean() < 1.5
    scaled = cv2.resize(small, (1080, 1080), interpolation=cv2.INTER_CUBIC)
    assert abs(np.diff(large, axis=1)).max() > 1.5 * abs(np.diff(scaled, axis=1)).max()


def test_the_background_and_the_top_change_and_the_face_does_not(pose, tmp_path):
    usual, changed = first(pose), first(pose, background="lime", top="#b02020")
    assert (changed[0, 0] == (0, 255, 0)).all()
    red, green, blue = changed[480, 256].astype(int)
    assert red > 3 * max(green, blue)
    assert np.array_equal(usual[120:140, 240:270], changed[120:140, 240:270])

    halves = Image.fromarray(np.uint8([[[255, 0, 0]] * 50] * 25 + [[[0, 0, 255]] * 50] * 25))
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    halves.save(tmp_path / "room.png", exif=exif)
    picture = first(pose, background=tmp_path / "room.png", size="640x360")
    assert picture[[0, -1], 0].tolist() == [[0, 0, 255], [255, 0, 0]]


def test_a_deep_or_clear_picture_is_read_as_it_looks(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (4, 4)).save(tmp_path / "clear.png")
    assert (read_still(tmp_path / "deep.png") == 128).all()
    assert (read_still(tmp_path / "clear.png") == 255).all()


def test_a_pose_result_lies_on_the_video(pose):
    video = reenact(pose, size="360x640", background="black", progress=False)
    points = read_pose(reenact(pose, None, pose.with_stem("o"), size="360x640").path)
    with VideoReader(video.path) as frames:
        picture = next(iter(frames))[1]
    assert points.size == picture.shape[1::-1] == (360, 640)
    x, y = points.points[0, [lm.NOSE_TIP, lm.RIGHT_HAND.start + 5], :2].astype(int).T
    assert (picture[y, x, 0] > 90).all()


@pytest.mark.parametrize("name", ["refined_puppet_2", "head2head_2"])
def test_stored_targets_draw_at_every_size(pose, tmp_path, name):
    signer = stored(name, tmp_path)
    for size in SIZES:
        assert first(pose, signer, size=size).shape == (*size[::-1], 3)
    with pytest.raises(InputError, match="leave out --top"):
        first(pose, signer, top="red")


def test_a_refined_target_looks_the_same_through_a_closer_camera(tmp_path):
    signer = stored("refined_puppet_2", tmp_path)
    motion, side = retargeted(signing(1), signer.proportions), signer.proportions.size[0]
    (own,) = signer.render(motion)
    (close,) = signer.render(motion, Scene(Camera((2 * side, 2 * side), 2)))
    (bare,) = signer._renderer.render(motion)
    shrunk = cv2.resize(close, (side, side), interpolation=cv2.INTER_AREA).astype(int)
    assert abs(shrunk - own).sum() < 0.3 * abs(shrunk - bare).sum()


def test_a_heic_picture_is_turned_as_a_viewer_turns_it():
    picture = read_still(Path(__file__).with_name("data") / "turned.heic")  # red left of blue
    assert picture.shape == (96, 64, 3)
    assert picture[10, 10].argmax() == 0 and picture[-10, 10].argmax() == 2
