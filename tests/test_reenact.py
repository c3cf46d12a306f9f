"""The whole path, from Python and from the command line."""

import re
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np
import pytest
from video_forms import encode, uneven_times

from signreenactor import InputError, load_target, reenact, track
from signreenactor.cli import main
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.media.video.sound import SOUND_RATE, read_sound
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.proportions import Proportions
from signreenactor.pipeline import EXAMPLE
from signreenactor.target.store import open_target

STORY = Path(__file__).parent / "data" / "story.eaf"
TAGS = {
    "title": "SecretTitle",
    "location": "+48.8577+002.2950/",
    "com.apple.quicktime.model": "SecretPhone",
    "creation_time": "2019-03-14T10:22:31Z",
}
MAGENTA = (255, 0, 255)


def frames_of(path):
    with VideoReader(path) as video:
        return [rgb for _, rgb in video]


@pytest.fixture(scope="module")
def signing():
    with VideoReader(EXAMPLE) as video:
        return [rgb for _, rgb in islice(video, 20, 32)]


@pytest.fixture(scope="module")
def phone_clip(signing, tmp_path_factory):
    """Uneven in time, with tags, a tone, a magenta strip, and one frame with nobody in it."""
    frames = np.array(signing)
    frames[:, :, :24] = frames[9] = MAGENTA
    folder = tmp_path_factory.mktemp("phone")
    silent = encode(folder / "silent.mp4", frames, times=uneven_times(len(frames)))
    muxer = {"movflags": "use_metadata_tags"}
    with av.open(silent) as old, av.open(folder / "story.mov", "w", container_options=muxer) as new:
        new.metadata.update(TAGS)
        video, audio = new.add_stream_from_template(old.streams[0]), new.add_stream("aac", 44100)
        video.metadata["handler_name"] = audio.metadata["handler_name"] = "SecretHandler"
        for packet in filter(lambda packet: packet.size, old.demux()):
            packet.stream = video
            new.mux(packet)
        tone = np.tile(np.sin(np.arange(22050, dtype=np.float32) * 0.1) / 2, (2, 1))
        frame = av.AudioFrame.from_ndarray(tone, "fltp", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = 44100, Fraction(1, 44100), 0
        new.mux(audio.encode(frame) + audio.encode(None))
    return folder / "story.mov"


@pytest.fixture
def pose(waving, tmp_path):
    write_pose(tmp_path / "story.pose", waving(6))
    return tmp_path / "story.pose"


def test_the_default_output_has_the_sources_times_and_nothing_else_of_it(phone_clip, capfd):
    result = reenact(phone_clip)
    assert capfd.readouterr() == ("", "")
    assert result.path == phone_clip.with_name("story.reenacted.mp4")
    with av.open(result.path) as container:
        (stream,) = container.streams
        assert (stream.width, stream.height) == (512, 512)
        assert "Synthetic" in container.metadata["comment"]
        assert not {"title", "location", "creation_time"} & {*container.metadata, *stream.metadata}
        times = [frame.time for frame in container.decode(stream)]
    np.testing.assert_allclose(times, uneven_times(12), atol=1e-6)
    assert np.abs(np.array(frames_of(result), int) - MAGENTA).sum(-1).min() > 100
    for path in (result.path, *result.extras):
        assert not any(word in path.read_bytes() for word in (b"Secret", b"48.8577", b"2019-03"))
    assert any(span.start <= times[9] < span.end for span in result.report.spans)
    assert "data:video/mp4;base64," in result._repr_html_()


def test_redaction_blanks_picture_sound_annotations_and_the_debug_video(phone_clip, tmp_path):
    source = Path(shutil.copy(phone_clip, tmp_path))
    shutil.copy(STORY, tmp_path)
    result = reenact(
        source, "sky", tmp_path / "out", keep_audio=True, redact_tiers="private", debug=True
    )
    page, eaf, debug = result.extras
    times = uneven_times(13)
    hidden = (times[:-1] < 0.24) & (times[1:] > 0.12)
    for path in (result.path, debug):
        assert [
            np.median(rgb.reshape(-1, 3)[::7]) == pytest.approx(40, abs=2)
            for rgb in frames_of(path)
        ] == list(hidden)
    assert debug.name == "story.shows-source.mp4" and frames_of(debug)[0].shape == (512, 2048, 3)
    loudness = np.abs(np.hstack([frame.to_ndarray()[0] for frame in read_sound(result.path, 9)]))
    assert loudness[int(0.14 * SOUND_RATE) : int(0.22 * SOUND_RATE)].max() < 0.01
    assert loudness[int(0.26 * SOUND_RATE) :].max() > 0.3
    assert b"Secret" not in result.path.read_bytes()
    assert b"HIDDENTOWN" not in eaf.read_bytes() and b"./story.mp4" in eaf.read_bytes()
    assert "may still name people" in page.read_text("utf-8")


def test_a_mistyped_tier_is_refused(pose):
    shutil.copy(STORY, pose.with_suffix(".eaf"))
    with pytest.raises(InputError, match="has a tier named 'privat'"):
        reenact(pose, redact_tiers=["private", "privat"])


def test_the_sources_annotations_are_never_replaced(pose):
    shutil.copy(STORY, pose.with_suffix(".eaf"))
    with pytest.raises(InputError, match="story.eaf: is also an input"):
        reenact(pose, output=pose.with_suffix(".mp4"), overwrite=True)


def test_each_setting_changes_the_picture(pose):
    def picture(**settings):
        return frames_of(reenact(pose, overwrite=True, **settings))[3].astype(int)

    plain = picture()
    np.testing.assert_array_equal(picture(), plain)
    np.testing.assert_array_equal(picture(target=load_target()), plain)
    unlabelled = np.abs(picture(label=False) - plain).max(-1) > 40
    assert unlabelled[:40, :140].mean() > 0.3 and not unlabelled[40:].any()
    for settings in (
        {"mirror": True},
        {"retargeting": "paper"},
        {"disguise": 0},
        {"target": "sky"},
    ):
        assert (np.abs(picture(**settings) - plain) > 40).sum() > 50, settings


def test_the_command_reports_a_guessed_hand(waving, tmp_path, capsys):
    motion = waving(40)
    motion.evidence[8:28, Part.RIGHT_HAND] = Evidence.MISSING
    write_pose(tmp_path / "gap.pose", motion)
    assert main(["reenact", str(tmp_path / "gap.pose")]) == 0
    start, end = re.search(r"0:(\S+) to 0:(\S+) right hand", capsys.readouterr().out).groups()
    assert float(start) <= 0.6 and float(end) >= 0.85


def test_track_writes_points_in_the_sources_own_pixels(signing, tmp_path):
    small = read_pose(track(encode(tmp_path / "small.mp4", signing[:2])).path)
    large = [rgb.repeat(4, 0).repeat(4, 1) for rgb in signing[:2]]
    large = read_pose(track(encode(tmp_path / "large.mp4", large)).path)
    assert large.size == tuple(4 * side for side in small.size) and large.seen[:, Part.FACE].all()
    noses = [motion.face[:, landmarks.NOSE_TIP, :2] / motion.size for motion in (small, large)]
    np.testing.assert_allclose(*noses, atol=0.01)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("reenact nobody.mp4", "nobody.mp4: no person"),
        ("track nobody.mp4", "nobody.mp4: no person"),
        ("reenact cut.mp4", "cut.mp4: the video is truncated"),
        ("reenact text.mp4", "text.mp4: not a video"),
        ("reenact absent\n.mp4", r"absent\n.mp4: no such file"),
        ("reenact empty", "empty: holds no video"),
        ("reenact nobody.mp4 -t who", "who: not a target"),
        ("reenact nobody.mp4 -o text.mp4", "text.mp4: already exists"),
        ("reenact nobody.mp4 -o a.avi", "a.avi: results are .mp4 files"),
        ("reenact nobody.mp4 cut.mp4 -o a.mp4", "a.mp4: names one file"),
        ("reenact nobody.mp4 --disguise nan", "not a disguise strength"),
        ("reenact nobody.mp4 --redact-tier names", "no .eaf file beside it"),
        ("reenact", "--example"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_file(arguments, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    encode(Path("nobody.mp4"), np.full((3, 240, 320, 3), 128, np.uint8))
    Path("cut.mp4").write_bytes(EXAMPLE.read_bytes()[:20_000])
    Path("text.mp4").write_text("Dear diary")
    Path("empty").mkdir()
    before = set(tmp_path.rglob("*"))
    assert main(arguments.split(" ")) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert cause in line and set(tmp_path.rglob("*")) == before


def test_a_folder_goes_on_past_a_bad_clip_and_resumes(waving, tmp_path, capfd):
    for name in ("in/story.pose", "in/deep/other.pose"):
        write_pose(tmp_path / name, waving(6))
    shutil.copy(STORY, tmp_path / "in")
    (tmp_path / "in/story.webm").write_text("Dear diary")
    command = ["reenact", str(tmp_path / "in"), "--redact-tier", "private", "--workers", "1"]
    assert main(command) == 1
    out, err = capfd.readouterr()
    assert "1 done, 0 to review, 2 failed" in out and "may still name people" in out
    assert "story.webm: not a video" in err and "other.pose: no .eaf file beside it" in err
    made = {path.name for path in tmp_path.glob("*.reenacted/[!.]*")}
    assert made == {"story.mp4", "story.eaf", "story.review.html", "summary.csv"}
    (tmp_path / "in/story.webm").unlink()
    (tmp_path / "in/deep/other.pose").unlink()
    assert main(command) == 0 and "(1 in an earlier run)" in capfd.readouterr().out


def test_the_example_is_written_into_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["reenact", "--example"]) == 0
    assert len(frames_of(tmp_path / "example.reenacted.mp4")) == len(frames_of(EXAMPLE))


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from signreenactor.cli import parser; parser()", "numpy torch av gradio"),
        ("import signreenactor.rendering.puppet", "mediapipe av gradio"),
        (
            "import signreenactor; signreenactor.reenact(sys.argv[1])",
            "mediapipe ai_edge_litert torch diffusers",
        ),
    ],
)
def test_heavy_libraries_stay_unloaded(code, absent, pose):
    script = f"import sys; {code}; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script, pose], capture_output=True, text=True)
    assert run.stderr == "" and not set(absent.split()) & set(run.stdout.split())


def test_a_loaded_model_works_on_a_folder_and_is_told_from_another(pose, tmp_path):
    def run(name):
        return reenact([pose], load_target(name), tmp_path / "out")

    (made,) = run("sky").reports
    assert np.array_equal(frames_of(made), frames_of(reenact(pose, "sky")))
    assert run("sky").skipped == 1
    with pytest.raises(InputError, match="other settings"):
        run("navy")


def test_any_signer_will_do_at_its_own_size(pose):
    class Small:
        whole = open_target().proportions
        proportions = Proportions(*(values / 2 for values in whole))
        hem = None

        def render(self, motion, scene):
            return (np.full((256, 256, 3), 90, np.uint8) for _ in motion.times)

    result = reenact(pose, Small(), debug=True)
    pictures = np.array(frames_of(result))
    assert pictures.shape == (6, 256, 256, 3) and pictures[:, :20, :80].max() > 200
    assert frames_of(result.extras[-1])[0].shape == (256, 1024, 3)
