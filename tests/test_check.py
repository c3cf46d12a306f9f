"""`check` on the example video spoilt in known ways, and on landmarks made to order."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signreenactor import InputError, check
from signreenactor.cli import main
from signreenactor.footage.check.observations import expressions, observe, pauses, usable
from signreenactor.footage.check.pictures import edge_blur
from signreenactor.footage.check.report import judged
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.hand import RELAXED, Joint, hand_points
from signreenactor.pipeline import EXAMPLE


@pytest.fixture(scope="module")
def pictures():
    with VideoReader(EXAMPLE) as video:
        return [picture for _, picture in video.frames(30, 46)]


@pytest.fixture
def film(pictures, tmp_path):
    def make(name, spoil=lambda picture, frame: picture, rate=25):
        spoilt = [spoil(picture.copy(), frame) for frame, picture in enumerate(pictures)]
        with VideoWriter(tmp_path / name, spoilt[0].shape[1::-1], rate) as writer:
            for frame, picture in enumerate(spoilt):
                writer.write(frame / rate, picture)
        return tmp_path / name

    return make


def in_a_room(picture, frame=0):
    """With patterned walls on both sides."""
    wall = np.random.default_rng(0).integers(60, 200, (len(picture) // 16, 8, 3), np.uint8)
    wall = cv2.resize(wall, (128, len(picture)), interpolation=cv2.INTER_NEAREST)
    return np.hstack([wall, picture, wall])


def shaken(picture, frame):
    return np.roll(picture, round(14 * np.sin(frame * 0.7)), 1)


def test_the_command_names_what_is_wrong_and_passes_over_a_broken_file(film, tmp_path, capsys):
    film("clip.mp4")
    (tmp_path / "broken.mp4").write_bytes(b"not a video")
    assert main(["check", str(tmp_path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    verdicts = {finding["topic"]: finding["verdict"] for finding in report["findings"]}
    for topic in ("Hands lost", "Face lost", "Face blur", "Camera movement", "Light", "Darkness"):
        assert verdicts[topic] == "good"
    for topic in ("Minutes usable", "Handshapes", "Expressions", "Resting pose"):
        assert verdicts[topic] == "poor"
    assert all(bool(f["advice"]) == (f["verdict"] != "good") for f in report["findings"])
    assert main(["check", str(tmp_path)]) == 0
    text = capsys.readouterr().out
    assert all(words in text for words in ("Record about 10 minutes", "broken.mp4", "poor target"))
    with pytest.raises(InputError, match="broken.mp4"):
        check(tmp_path / "broken.mp4")


@pytest.mark.parametrize(
    ("topic", "spoil", "verdicts"),
    [
        ("Face blur", lambda p, _: cv2.GaussianBlur(p, (0, 0), 3.5), {"poor"}),
        ("Hand blur", lambda p, _: cv2.blur(p, (17, 1)), {"poor"}),
        ("Camera movement", in_a_room, {"good"}),
        ("Camera movement", lambda p, n: np.roll(in_a_room(p), n, 1), {"poor"}),
        ("Camera movement", shaken, {"poor"}),
        ("Face size", lambda p, _: cv2.resize(p, (192, 192)), {"poor"}),
        ("Framing", lambda p, _: p[: len(p) // 4 * 3 - 40], {"poor"}),
        ("Darkness", lambda p, _: p // 4, {"weak", "poor"}),
    ],
)
def test_a_fault_in_the_picture_is_found(film, topic, spoil, verdicts):
    assert check(film("clip.mp4", spoil))[topic].verdict in verdicts


def test_the_clip_that_differs_is_named(film, tmp_path):
    def red_top(picture, frame):
        picture[len(picture) // 2 :, :, 0] = 220
        return picture

    film("a.mp4")
    film("b.mp4", rate=24)
    other = film("c.mp4", red_top)
    assert check(tmp_path)["Clothes"].files == (str(other),)
    other.unlink()
    darker = film("d.mp4", lambda picture, _: picture // 2)
    assert check(tmp_path)["Light"].files == (str(darker),)


@pytest.mark.parametrize("contrast", [40, 250])
@pytest.mark.parametrize("blur", [1, 2, 3])
def test_blur_is_measured_in_pixels_whatever_the_contrast(blur, contrast):
    square = np.zeros((80, 80, 3), np.float32)
    square[20:60, 20:60] = contrast
    assert blur < edge_blur(cv2.GaussianBlur(square, (0, 0), blur)) < blur + 0.6


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("folded", "name"),
    [([], "an open hand"), ([3, 4], "two fingers (V)"), ([1, 2, 3], "the little finger (I or Y)")],
)
def test_handshapes_are_told_apart(waving, side, folded, name):
    angles, motion = np.zeros_like(RELAXED), waving(2)
    angles[np.ix_(folded, [Joint.BASE, Joint.MIDDLE, Joint.TIP])] = np.radians(75)
    motion.hands[:, side] = hand_points(angles, side) * 48 + (320, 300, 0)
    hands = observe([motion]).hands
    assert {shape for shape in hands if hands[shape][0, side]} == {name, "the palm"}


def test_only_a_relaxed_frontal_face_with_hands_down_is_a_pause(waving):
    motion = waving(9)
    motion.hands[1:, ..., 1] += 250
    motion.face[1, lm.LOWER_LIP, 1] += 8
    centre = motion.face[2].mean(0)
    turn = Rotation.from_euler("y", -30, degrees=True)  # the nose goes to the picture's right
    motion.face[2] = turn.apply(motion.face[2] - centre) + centre
    assert motion.face[2, lm.NOSE_TIP, 0] > centre[0]
    shown = observe([motion])
    assert pauses(shown).tolist() == [False] * 3 + [True] * 6
    found = {name: np.flatnonzero(f).tolist() for name, f in expressions(shown).items() if f.any()}
    assert found == {"an open mouth": [1], "a turn to the left": [2]}


def test_a_frame_is_unusable_if_its_face_or_a_raised_hand_was_guessed(waving):
    motion = waving(4)
    evidence = motion.evidence.copy()
    evidence[0, Part.FACE] = evidence[1, Part.LEFT_HAND] = Evidence.GUESSED
    evidence[2, Part.LEFT_HAND] = Evidence.RESTING
    shown = observe([replace(motion, evidence=evidence)])
    assert usable(shown).tolist() == [False, False, True, True]


def test_limits_run_either_way():
    for limits, values in (((1, 2), (1, 1.5, 3)), ((2, 1), (2, 1.5, 0))):
        verdicts = [judged("", value, limits, "", "").verdict for value in values]
        assert verdicts == ["good", "weak", "poor"]
