"""What a result's files hold, and which files a run may touch. The signer draws next to nothing."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from pose_format import Pose
from video_forms import encode

from signreenactor import InputError, reenact, render, track
from signreenactor.cli import main
from signreenactor.editing import Edits, source_id, write_edits
from signreenactor.editing.edits import Redact, Remove, Trim
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.media.video.sound import SOUND_RATE, read_sound
from signreenactor.motion.clip import Evidence, Part
from signreenactor.pipeline.edits import parse_interval, parse_intervals
from signreenactor.pipeline.first_pass import Tracking
from signreenactor.pipeline.reenactment import Reenactment
from signreenactor.target.store import BUILT_IN, open_target

STORY = Path(__file__).parent / "data" / "story.eaf"
GREY = np.full((12, 48, 64, 3), 120, np.uint8)
SRT = (
    "1\n00:00:00,040 --> 00:00:00,200\nHello <i>Zoë</i>\n\n2\n00:00:00,320 --> 00:00:00,440\nBye\n"
)


class Plain:
    proportions = open_target().proportions
    hem = None

    def render(self, motion, scene=None):
        return (np.full((*motion.size[::-1], 3), 200, np.uint8) for _ in motion.times)


@pytest.fixture(autouse=True)
def quick(waving, tmp_path, monkeypatch):
    """Batches run in this process, and every video shows the waving signer."""

    def track_video(video, progress, frames):
        run = video.frames(frames.start, frames.stop) if frames else video
        times = np.array([seconds for seconds, _ in run])
        return [replace(waving(len(times)), times=times)], video.end

    monkeypatch.setattr("signreenactor.tracking.video.track_video", track_video)
    monkeypatch.setattr("signreenactor.pipeline.cast.open_target", lambda _: Plain())
    monkeypatch.setattr(Reenactment, "isolated", False)
    monkeypatch.setattr(Tracking, "isolated", False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def story(waving):
    def write(stem="c/story"):
        write_pose(f"{stem}.pose", waving(12))
        text = STORY.read_text("utf-8").replace("story", Path(stem).name)
        Path(f"{stem}.eaf").write_text(text, "utf-8")
        return Path(f"{stem}.pose")

    return write


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("[!.]*.[!j]*"))


def holding(folder, text):
    paths = Path(folder).rglob("*")
    return [p for p in paths if text in p.name or p.is_file() and text.encode() in p.read_bytes()]


def cards(path):
    with VideoReader(path) as video:
        return [frame for frame, (_, rgb) in enumerate(video) if rgb.mean() < 100]


def glosses(path):
    root = ElementTree.parse(path).getroot()
    origin = int(root.find("*/MEDIA_DESCRIPTOR").get("TIME_ORIGIN", 0))
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    entries = root.find("TIER").iter("ALIGNABLE_ANNOTATION")
    return [(int(times[e.get("TIME_SLOT_REF1")]) + origin, e[0].text) for e in entries]


def recording(name, start, lead=0.0):
    """A tone, from `lead` seconds before the first frame, on a clock that starts at `start`."""
    with av.open(name, "w") as file:
        video = file.add_stream("libx264", 25, {"preset": "ultrafast"}, width=64, height=48)
        audio = file.add_stream("aac" if name.endswith((".ts", ".mp4")) else "pcm_s16le", 44100)
        for index, rgb in enumerate(GREY):
            frame = av.VideoFrame.from_ndarray(rgb)
            frame.pts = round((start + lead) * 25) + index
            file.mux(video.encode(frame))
        tone = np.tile(np.sin(np.arange(44100, dtype=np.float32) * 0.1) / 2, (2, 1))
        sound = av.AudioFrame.from_ndarray(tone, "fltp", "stereo")
        sound.sample_rate, sound.time_base, sound.pts = 44100, Fraction(1, 44100), start * 44100
        file.mux(video.encode(None) + audio.encode(sound) + audio.encode(None))
    return Path(name)


def silence(path):
    samples = np.hstack([frame.to_ndarray()[0] for frame in read_sound(path, 9)])
    loudness = np.abs(samples[: len(samples) // 480 * 480]).reshape(-1, 480).max(1)
    quiet = np.flatnonzero(loudness[3:-3] < 0.1) + 3
    return pytest.approx([quiet[0] * 480 / SOUND_RATE, quiet[-1] * 480 / SOUND_RATE], abs=0.021)


@pytest.mark.parametrize("suffix", ["mkv", "flv", "ts", "mp4"])
@pytest.mark.parametrize("lead", [0, 0.08])
def test_any_clock_starts_at_zero_with_all_in_step(suffix, lead):
    shutil.copy(STORY, ".")
    result = reenact(
        recording(f"story.{suffix}", 36672, lead), redact_tiers="private", keep_audio=True
    )
    with av.open(result.path) as file:
        assert file.start_time == file.streams.video[0].start_time == 0 and file.duration < 0.6e6
    (_, _), (start, text), _ = glosses(result.extras[1])
    priming = 0.024 if suffix in ("ts", "mp4") else 0  # AAC's, which these count as sound
    assert text is None and start / 1000 == pytest.approx(0.12 - lead, abs=priming + 1e-3)
    assert cards(result.path) == list(range(start // 40, (start + 119) // 40 + 1))
    assert [start / 1000, start / 1000 + 0.11] == silence(result.path)


def test_trim_and_redact_keep_all_in_step():
    shutil.copy(STORY, ".")
    arguments = "--trim 0:00.12-0:00.44 --redact 0.28-0.36 --keep-audio --debug"
    assert main(["reenact", str(recording("story.mkv", 10)), *arguments.split()]) == 0
    with VideoReader("story.reenacted.mp4") as video:
        assert video.frame_count == 8
    assert cards("story.reenacted.mp4") == [4, 5]
    assert silence(Path("story.reenacted.mp4")) == [0.16, 0.23]
    assert glosses("story.reenacted.eaf") == [(0, "NS:HIDDENTOWN"), (120, None)]


def test_edits_keep_all_in_step():
    shutil.copy(STORY, ".")
    source = recording("story.mkv", 10)
    steps = Trim(0.04, 0.44), Remove(0.04, 0.12), Redact(0.28, 0.36)
    write_edits(Path("e.json"), Edits(source_id(source), steps))
    assert main(["reenact", str(source), "--edits", "e.json", "--keep-audio"]) == 0
    with VideoReader("story.reenacted.mp4") as video:
        assert video.frame_count == 8
    assert cards("story.reenacted.mp4") == [4, 5]
    assert silence(Path("story.reenacted.mp4")) == [0.16, 0.23]
    assert glosses("story.reenacted.eaf") == [(0, "NS:HIDDENTOWN"), (120, None)]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("0:12-0:14.5", (12, 14.5)),
        (" 1:02:03 – 3800,5 ", (3723, 3800.5)),
        ("-90s", (0, 90)),
        (("1:30", None), (90, np.inf)),
        ([1, 2.5], (1, 2.5)),
    ],
)
def test_times_are_read_as_people_write_them(given, wanted):
    assert parse_intervals(given, "") == (wanted,) and parse_intervals([given] * 2, "")[1] == wanted


@pytest.mark.parametrize("given", ["12", "5-3", "0:75-2:00", "a-b", "-", "1-2-3", (-1, 2), 4])
def test_other_times_are_refused(given):
    with pytest.raises(InputError, match="write it as 0:12-0:14.5"):
        parse_interval(given, "--trim")


@pytest.mark.parametrize("edit", [{"redact": "5-6"}, {"trim": "5-"}, {"redact_tiers": "private"}])
def test_a_span_that_covers_no_frame_is_refused(story, edit):
    story().with_suffix(".eaf").write_text(
        STORY.read_text("utf-8").replace('"40"', '"9000"'), "utf-8"
    )
    with pytest.raises(InputError, match="covers no frame"):
        reenact("c/story.pose", **edit)
    assert files("c") == ["story.eaf", "story.pose"]


@pytest.mark.parametrize("source", ["c", "c/Sample/Zoe_1.pose"])
def test_a_listed_name_is_in_no_path_or_file_of_the_output(story, source):
    story("c/Sample/Zoe_1")
    key = reenact(source, output="out").key
    assert not holding("out", "Zoe") + holding("out", "Sample") and holding("out", "P1_1.mp4")
    assert not key.resolve().is_relative_to(Path("out").resolve())
    assert 'ZOË","Zoe_1.eaf: tier translation, annotation a4' in key.read_text("utf-8")


def test_single_files_never_come_to_share_a_name(story):
    sources = [story("a/Zoe"), story("a/Sample"), story("b/Ida")]
    Path("b/Ida.eaf").write_text(
        Path("b/Ida.eaf").read_text("utf-8").replace("Zoë", "Ida"), "utf-8"
    )
    names = [reenact(source, output="out/", overwrite=True).path.name for source in sources]
    assert names == ["P1_2.mp4", "P1.mp4", "P2.mp4"]


def subtitled(frames):
    return [index for index, rgb in enumerate(frames) if rgb[400:490].max() > 240]


@pytest.mark.parametrize(
    ("name", "encoding", "text"),
    [
        ("a.srt", "utf-8-sig", SRT.replace("\n", "\r\n")),
        ("a.txt", "utf-16", SRT),
        ("a.vtt", "utf-8", "WEBVTT\n\n" + SRT.replace(",", ".").replace("00:00:", "00:")),
    ],
)
def test_subtitles_keep_in_step_and_lose_names(story, name, encoding, text):
    Path(name).write_bytes(text.encode(encoding))
    Path("plain.srt").write_text(SRT.replace("<i>Zoë</i>", "P1"), "utf-8")
    frames = list(render(story(), subtitles=name, trim="0.08-", redact="0.36-0.4"))
    assert subtitled(frames) == [0, 1, 2]
    assert np.array_equal(frames[0], list(render("c/story.pose", subtitles="plain.srt"))[2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SRT.encode("latin-1"), "saved as UTF-8"),
        (b"Dear diary", "no readable subtitles"),
        (SRT.replace("00:00:00,320", "soon").encode(), "times in or near"),
        (SRT.replace("Hello", "\U000f1234").encode(), "no one font"),
    ],
)
def test_bad_subtitles_are_refused(story, content, cause):
    Path("a.srt").write_bytes(content)
    with pytest.raises(InputError, match=f"a.srt: .*{cause}"):
        render(story(), subtitles="a.srt")


def test_a_subtitle_track_is_named_as_left_out_or_drawn():
    Path("a.srt").write_text(SRT, "utf-8")
    encode(Path("a.mp4"), GREY)
    with av.open("b.mkv", "w") as both, av.open("a.mp4") as video, av.open("a.srt") as cues:
        streams = {file: both.add_stream_from_template(file.streams[0]) for file in (video, cues)}
        for file, stream in streams.items():
            for packet in filter(lambda packet: packet.size, file.demux()):
                packet.stream = stream
                both.mux(packet)
    assert "subtitles were left out" in str(reenact("b.mkv").report)
    assert subtitled(render("b.mkv", subtitles="b.mkv")) == [1, 2, 3, 4, 8, 9, 10]


def test_track_replaces_names_too():
    Path("c").mkdir()
    shutil.copy(STORY, "c")
    encode(Path("c/Zoë.unknown.mp4"), GREY).rename("c/Zoë.unknown")
    summary = track("c")
    assert files("c.poses") == ["P1.pose", "summary.csv"] and "story.eaf" in str(summary)


def test_no_hash_depends_on_a_name(story):
    def hashes(name, output):
        story_text = STORY.read_text("utf-8").replace("Zoë", name).replace("ZOË", name)
        Path("c/story.eaf").write_text(story_text, "utf-8")
        reenact("c", output=output, redact_tiers=f"gloss@{name}")
        (entry,) = Path(output).glob(".*/done/*")
        return entry.name, json.loads(entry.read_bytes())["fingerprint"]

    story()
    assert hashes("Zoë", "one") == hashes("Ida", "two")


@pytest.mark.parametrize("ledger", ["kept", "deleted", "of the first release"])
def test_a_safer_rerun_leaves_nothing_unsafe(story, ledger):
    story()
    reenact("c", output="out", debug=True)
    (entry,) = Path("out").glob(".*/done/*")
    if ledger == "deleted":
        shutil.rmtree("out/.signreenactor")
    elif ledger != "kept":
        entry.write_text(json.dumps({"name": "story.mp4", "fingerprint": "0a", "scratch": "x"}))
    safer = {"output": "out", "redact_tiers": "private", "neutral_names": "key.csv"}
    with pytest.raises(InputError, match="made with other settings"):
        reenact("c", **safer)
    reenact("c", **safer, overwrite=True)
    assert len(files("out")) == 4 and not holding("out", "story") + holding("out", "TOWN")


def test_a_safer_rerun_of_one_file_removes_the_debug_video(story):
    reenact(story(), output="out", debug=True)
    reenact("c/story.pose", output="out", overwrite=True)
    assert files("out") == ["story.eaf", "story.mp4", "story.review.html"]


@pytest.mark.parametrize("name", ["story.mp4", "story.eaf", "story.review.html"])
def test_only_our_own_results_are_replaced(story, name):
    story()
    Path("out").mkdir()
    shutil.copy(encode(Path("own.mp4"), GREY) if name.endswith("mp4") else STORY, f"out/{name}")
    before = Path("out", name).read_bytes()
    with pytest.raises(InputError, match="is not an earlier result"):
        reenact("c/story.pose", output="out", overwrite=True)
    assert reenact("c", output="out", overwrite=True).failures
    assert Path("out", name).read_bytes() == before


def test_track_replaces_only_its_own_pose():
    pose = Pose.read(track(encode(Path("a.mp4"), GREY)).path.read_bytes())
    track("a.mp4", overwrite=True)
    with Path("a.pose").open("wb") as file:
        pose.get_components(["FACE_LANDMARKS"]).write(file)
    with pytest.raises(InputError, match="is not an earlier result"):
        track("a.mp4", overwrite=True)


def test_a_target_counts_by_its_contents(story):
    story()
    reenact("c", shutil.copytree(BUILT_IN / "navy", "ana"), "out")
    assert reenact("c", "navy", "out").skipped == 1
    with pytest.raises(InputError, match="made with other settings"):
        reenact("c", shutil.copytree(BUILT_IN / "sky", "ana", dirs_exist_ok=True), "out")


def test_every_eaf_is_carried_and_redacted(story):
    story()
    Path("c/ELAN").mkdir()
    other = STORY.read_text("utf-8").replace('"private"', '"other"')
    Path("c/ELAN/second.eaf").write_text(other, "utf-8")
    assert not reenact("c", output="out", redact_tiers="private").left_out
    assert "story.annotations-2.eaf" in files("out") and not holding("out", "TOWN")


def test_a_pose_in_memory_gives_what_its_file_gives(story):
    pose = Pose.read(story().read_bytes())
    before = pose.body.data.copy()
    from_file = reenact("c/story.pose", output="a.pose").path.read_bytes()
    assert reenact(pose, output="b.pose").path.read_bytes() == from_file
    assert reenact(pose).path == Path("pose.reenacted.mp4") and (pose.body.data == before).all()


def test_a_pose_result_holds_what_is_drawn_and_no_redacted_frame(waving, monkeypatch):
    motion, drawn = waving(12), []
    motion.evidence[8, Part.RIGHT_HAND] = Evidence.MISSING
    write_pose("a.pose", motion)
    monkeypatch.setattr(Plain, "render", lambda _, motion, scene: drawn.append(motion) or iter(()))
    result = reenact("a.pose", Plain(), "b.pose", redact=(0.08, 0.16))
    assert not drawn and files(".") == ["a.pose", "b.pose"]
    list(render("a.pose", Plain(), redact=(0.08, 0.16)))
    body, shown = Pose.read(result.path.read_bytes()).body, [0, 1, *range(4, 12)]
    assert not body.confidence[2:4].any() and not body.data.data[2:4].any()
    np.testing.assert_allclose(read_pose(result).points[shown], drawn[0].points[shown], atol=0.01)


def test_render_yields_frames_and_writes_nothing(story):
    video = encode(story().with_name("a.mp4"), GREY)
    for source in (video, "c/story.pose", Pose.read(Path("c/story.pose").read_bytes())):
        frames = np.array(list(render(source, trim="0.04-0.2", redact="0.08-0.12")))
        assert frames.shape == (4, 512, 512, 3) and frames.dtype == np.uint8
        assert (frames.mean((1, 2, 3)) < 100).tolist() == [False, True, False, False]
    assert len(files(".")) == 3
    with pytest.raises(InputError, match="not a video"):
        render("c/story.eaf")


@pytest.mark.parametrize("function", [reenact, render, track])
@pytest.mark.parametrize("source", [None, 3, b"a.mp4", GREY, [GREY], {"a.mp4": 1}])
def test_another_type_is_told_what_is_accepted(function, source):
    with pytest.raises(InputError, match="the source cannot be this .*path of a video"):
        function(source)
