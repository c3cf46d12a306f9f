import json
import shutil
from dataclasses import astuple, replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from signreenactor import InputError, evaluate
from signreenactor.cli import main
from signreenactor.evaluation import picture_measures
from signreenactor.evaluation.held_out import framed_clips
from signreenactor.evaluation.picture_measures import flicker, pixel_distances, ssim
from signreenactor.evaluation.retracking import landmark_errors
from signreenactor.footage.chunks import track_footage
from signreenactor.footage.framing import Framing
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion.clip import Evidence, Part
from signreenactor.pipeline import EXAMPLE
from signreenactor.progress import silent
from signreenactor.target.store import find_target, open_target
from signreenactor.tracking.chunks import Chunk

FRAMES = 8


@pytest.fixture(autouse=True)
def quick_and_tidy(tmp_path, monkeypatch, untrained_vgg):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(picture_measures, "TAPS", (1,))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("held out") / "clip.mp4"
    with VideoReader(EXAMPLE) as video, VideoWriter(path, video.size) as writer:
        for number, (_, picture) in enumerate(islice(video, 36, 36 + FRAMES)):
            writer.write(number / 25, picture)
    return path


class Replay:
    """A signer who shows the clip itself, changed by `spoil`, and stands as its actor does."""

    def __init__(self, clip, spoil=lambda picture, frame: picture):
        (motion,) = track_footage(clip, silent).motions.values()
        build = open_target().proportions
        rest = np.median(motion.points, 0)
        self.proportions = build._replace(rest_points=rest, picture=np.float32(motion.size))
        with VideoReader(clip) as video:
            self.pictures = [spoil(picture, frame) for frame, (_, picture) in enumerate(video)]

    def render(self, motion):
        return iter(self.pictures)


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(find_target("sky"), tmp_path / "signer"))


def test_the_real_frames_score_perfectly(clip):
    result = evaluate(Replay(clip), clip)
    figures = result.figures
    assert result.frames == FRAMES
    for region in ("frame", "face", "hands"):
        assert figures[f"{region}_psnr"] > 60
        assert (figures[f"{region}_ssim"], figures[f"{region}_perceptual"]) == (1, 0)
    assert figures["flicker"] == figures["real_flicker"]
    assert figures["hands_found"] == figures["face_found"] == 1
    assert max(figures["hand_error"], figures["face_error"]) < 0.01
    real, made = np.split(np.array(Image.open(result.sheets[0]))[28:].reshape(-1, 4, 512, 3), 2, 2)
    np.testing.assert_array_equal(real, made)


def test_a_signer_who_draws_nobody_finds_nothing_and_flickers(clip):
    blank = Replay(clip, lambda picture, frame: np.full_like(picture, 100 + 10 * (frame % 2)))
    result = evaluate(blank, clip)
    figures = json.loads(result.json())["figures"]
    assert (figures["hands_found"], figures["face_found"], figures["hand_error"]) == (0, 0, None)
    assert figures["flicker"] == pytest.approx(10)
    assert figures["face_psnr"] < 20 and figures["face_perceptual"] > 0.05
    assert "not measured" in result.text()
    with pytest.raises(InputError, match="no signer can be tracked"):
        evaluate("sky", clip, cycle=blank)
    assert [path.name for path in Path().iterdir()] == ["evaluation.png"]


def test_the_command_cycles_prints_json_and_saves(clip, folder, capsys):
    Path("evaluation.png").write_text("mine")
    assert main(["evaluate", str(folder), str(clip), "--cycle", "navy", "--json", "--save"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads((folder / "evaluation.json").read_text())
    assert 0 < printed["figures"]["cycle_apd"] < 255
    assert printed["figures"]["hands_found"] > 0.8 and printed["figures"]["face_error"] < 0.1
    assert "cycle_apd" in (folder / "README.md").read_text()
    assert Path("evaluation.png").read_text() == "mine"
    assert Image.open("evaluation-2.cycle.png").width == 4 * 256


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"output": "taken.png"}, "already exists"),
        ({"output": "sheet.mp4"}, "end its name with .png"),
        ({"save": True}, "built-in"),
        ({"cycle": "nobody"}, "not a target"),
        ({"retargeting": "best"}, "no such retargeting"),
        ({}, "absent.mp4: no such file"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(options, cause):
    Path("taken.png").touch()
    with pytest.raises(InputError, match=cause):
        evaluate("sky", "absent.mp4", **options)
    assert [path.name for path in Path().iterdir()] == ["taken.png"]


def test_figures_from_the_training_footage_are_not_saved(clip, folder):
    (folder / "footage.sha256").write_text(track_footage(clip, silent).digest + "\n")
    with pytest.raises(InputError, match="was trained on this footage"):
        evaluate(folder, clip, save=True)
    assert not (folder / "evaluation.json").exists()


def test_the_training_crop_is_found_again_from_the_landmarks(waving):
    usual = waving(20)
    trained_on = Framing(90, 10, 450).motion(usual)
    build = open_target().proportions._replace(rest_points=trained_on.points[0])
    leaning = replace(usual, points=usual.points + np.float32([8, 0, 0]))
    far = replace(usual, points=usual.points / 2)
    motions = [usual, usual, leaning, far]
    clips = framed_clips({Chunk(Path(), i, i + 20): m for i, m in enumerate(motions)}, build)
    assert clips[0].framing == clips[2].framing
    assert [astuple(clips[i].framing)[:3] for i in (0, 3)] == [(90, 10, 450), (45, 5, 225)]
    assert sum(len(clip.moments) for clip in clips) == 6


def test_landmark_errors_tell_a_moved_hand_from_a_lost_one(waving):
    real, made = waving(4), waving(4)
    made.hands[..., 0] += 24
    made.evidence[0, Part.LEFT_HAND] = Evidence.GUESSED
    errors = {name: values.mean() for name, values in landmark_errors(real, made).items()}
    assert errors["hands_found"] == 7 / 8
    assert errors["hand_error"] == pytest.approx(0.5, abs=0.01)
    assert max(errors["handshape_error"], errors["face_error"]) < 1e-5


def test_picture_measures_match_their_definitions():
    grey = np.full((32, 32, 3), 100, np.uint8)
    assert pixel_distances(grey + np.uint8([3, 0, 4]), grey).mean() == 5
    assert ssim(grey, 2 * grey) == pytest.approx((2 * 100 * 200) / (100**2 + 200**2), abs=1e-3)
    noise = np.random.default_rng(0).integers(256, size=grey.shape, dtype=np.uint8)
    assert ssim(noise, cv2.blur(noise, (3, 3))) < 0.5 and ssim(noise, 255 - noise) < -0.8
    moving = grey.copy()
    moving[:8] = 200
    assert flicker([grey, moving], [grey, moving + 3]) == {"flicker": 3, "real_flicker": 0}
