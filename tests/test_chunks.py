"""Long videos: reading from the middle, tracking in chunks, and joining those."""

import errno
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
from video_forms import encode

from signreenactor.errors import InputError
from signreenactor.media.video import VideoReader, reader
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Evidence, Motion, Part
from signreenactor.pipeline import EXAMPLE
from signreenactor.pipeline.first_pass import read_motion
from signreenactor.progress import silent
from signreenactor.tracking import chunks, tracker
from signreenactor.tracking.tracked_chunk import TrackedChunk
from signreenactor.tracking.tracker import track_frames
from signreenactor.tracking.tracklet import Tracklet
from signreenactor.tracking.video import track_video

RIGHT = Part.RIGHT_HAND


def counting(count: int) -> list[np.ndarray]:
    noise = np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)
    return [np.roll(noise, shift, 1) for shift in range(count)]


@pytest.mark.parametrize(
    ("name", "codec", "options", "skips"),
    [
        ("closed.mp4", "libx264", {"g": "20"}, True),
        ("open.mp4", "libx264", {"g": "20", "x264-params": "open-gop=1:b-adapt=0"}, True),
        ("hevc.mkv", "libx265", {"g": "20"}, True),
        ("vp9.webm", "libvpx-vp9", {"g": "20"}, True),
        ("camera.ts", "mpeg2video", {"g": "12", "bf": "2"}, True),
        ("refresh.mp4", "libx264", {"g": "20", "intra-refresh": "1"}, None),
        ("old.avi", "mpeg4", {"g": "12"}, False),
    ],
)
def test_a_late_run_is_the_same_as_when_read_through(
    name, codec, options, skips, tmp_path, monkeypatch
):
    path = encode(tmp_path / name, counting(130), codec, options=options)
    with VideoReader(path) as video:
        whole = list(video)
    decoded = []
    monkeypatch.setattr(reader.limits, "check_pixels", lambda *_: decoded.append(0))
    with VideoReader(path) as video:
        runs = [*video.frames(50, 55), *video.frames(55, 58), *video.frames(115, None)]
        assert not video.damage
    for (seconds, picture), wanted in zip(runs, whole[50:58] + whole[115:], strict=True):
        assert seconds == wanted[0] and np.array_equal(picture, wanted[1])
    assert skips is None or (len(decoded) < 100) == skips


def test_chunks_are_few_and_never_shorter_than_the_way_from_a_key_frame(tmp_path, monkeypatch):
    def planned(gap: int) -> list[int]:
        options = {"g": str(gap), "sc_threshold": "0"}
        with VideoReader(encode(tmp_path / "a.mp4", counting(128), options=options)) as video:
            return [chunk.start for chunk in tracker.plan_chunks(video)]

    assert planned(4) == [0]
    monkeypatch.setattr(tracker, "SHORTEST_CHUNK", 2)
    assert len(planned(4)) == chunks.MOST_WORKERS
    assert planned(50) == [0, 64] and planned(200) == [0]


@pytest.fixture(scope="module")
def spelling(tmp_path_factory) -> Path:
    with VideoReader(EXAMPLE) as video:
        pictures = [picture for _, picture in video.frames(16, 52)]
    return encode(tmp_path_factory.mktemp("chunks") / "a.mp4", pictures, options={"g": "9"})


def workers() -> set[psutil.Process]:
    children = set()
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "cores.processes" in " ".join(child.cmdline()):
                children.add(child)
    return children


@pytest.fixture
def split(monkeypatch):
    """Into two chunks, on this many cores; with more than one, the workers are processes."""

    def use(cores: int) -> None:
        for name, value in (("SHORTEST_CHUNK", 18), ("OVERLAP", 10), ("THREADED_CHUNKS", 1)):
            monkeypatch.setattr(tracker, name, value)
        monkeypatch.setattr(chunks, "FRAMES_WORTH_A_WORKER", 1)
        monkeypatch.setattr(tracker, "cores", lambda: cores)
        monkeypatch.setattr(chunks, "cores", lambda: cores)

    return use


def test_chunks_follow_the_signer_as_one_pass_does_on_any_number_of_cores(spelling, split):
    with VideoReader(spelling) as video:
        plain = track_frames(video)
    counted = []
    split(1)
    alone = read_motion(spelling, silent)
    split(4)
    shared = read_motion(spelling, lambda items, *_: (counted.append(item) for item in items))
    np.testing.assert_array_equal(shared.motion.points, alone.motion.points)
    np.testing.assert_array_equal(shared.motion.times, plain.times)
    assert len(counted) == len(plain) and shared.end == video.end
    assert shared.motion.seen[:, [RIGHT, Part.FACE, Part.TORSO]].all() and not shared.motion.notes
    assert 0 < np.abs(shared.motion.hands - plain.hands)[:, RIGHT, :, :2].mean() < 2
    assert not workers()


def test_stopping_or_losing_a_process_leaves_none_running(spelling, split):
    def stop(items, stage, total):
        next(iter(items))
        raise KeyboardInterrupt

    def kill(items, stage, total):
        for item in items:
            for child in workers():
                child.kill()
            yield item

    split(2)
    with pytest.raises(KeyboardInterrupt):
        read_motion(spelling, stop)
    with pytest.raises(InputError, match="a.mp4: a worker process crashed"):
        read_motion(spelling, kill)
    assert not workers()


def fail(error, chunk, video):
    raise error


@pytest.mark.parametrize(
    ("cores", "error", "kind", "message"),
    [
        (1, ZeroDivisionError("oops"), InputError, "a.mp4: .* unexpected ZeroDivisionError.*oops"),
        (2, ZeroDivisionError("oops"), InputError, "a.mp4: .* unexpected ZeroDivisionError.*oops"),
        (1, MemoryError(), InputError, "a.mp4: ran out of memory"),
        (1, OSError(errno.ENOSPC, "No space left"), OSError, "No space left"),
    ],
)
def test_an_error_in_a_worker_is_told_as_what_it_is(spelling, split, cores, error, kind, message):
    split(cores)
    both = [chunks.Chunk(spelling, 0, 18), chunks.Chunk(spelling, 18, 36)]
    with pytest.raises(kind, match=message):
        list(chunks.map_chunks(partial(fail, error), both, silent, "Tracking"))


def test_only_what_is_kept_is_tracked(spelling):
    counted = []
    tracked = read_motion(spelling, lambda items, *_: map(counted.append, items), trim=(0.4, 0.6))
    assert len(counted) == 5 and tracked.end == pytest.approx(0.6)
    assert tracked.motion.times == pytest.approx(np.arange(10, 15) / 25)


def test_another_tracker_can_be_plugged_in(spelling, waving):
    class Waver:
        def track(self, video, frames, progress):
            return [replace(waving(video.frame_count), size=video.size)], 9.0

    with VideoReader(spelling) as video:
        (motion,), end = track_video(video, silent, Waver())
    np.testing.assert_array_equal(motion.points, waving(36).points)
    assert end == 9


def chunk_of(start: int, stop: int, *people: Motion, cuts=()) -> TrackedChunk:
    """As the tracker would give it for those frames."""
    chunk = TrackedChunk(list(people[0].times[start:stop]), people[0].size)
    chunk.cuts = [cut - start for cut in cuts]
    for first, last in zip([start, *cuts], [*cuts, stop], strict=True):
        for person in people:
            if len(seen := np.argwhere(person.seen[first:last]) + (first, 0)):
                chunk.tracklets.append(tracklet := Tracklet(seen[0, 0] - start))
                for number, part in seen:
                    points = person.points[number, PART_POINTS[part]]
                    tracklet.write(number - start, part, points, Evidence.TRACKED)
    return chunk


def joined(first: TrackedChunk, *later: TrackedChunk) -> Motion:
    for chunk in later:
        first.extend(chunk)
    (signer,) = first.signers()
    return signer


@pytest.fixture
def pair(waving) -> tuple[Motion, Motion]:
    """A signer, and beside them someone who keeps still."""
    signer, other = waving(90), waving(90)
    other.points[:] = other.points[0] + (400, 0, 0)
    return signer, other


def test_what_comes_with_a_face_stays_with_it_across_a_join():
    earlier, later, face = Tracklet(0), Tracklet(2), np.zeros((478, 3))
    for tracklet, numbers in ((earlier, [0, 2, 4]), (later, [3, 5])):
        for number in numbers:
            tracklet.write(number, Part.FACE, face, Evidence.TRACKED, appearance=number)
    earlier.hand_over(later, 4)
    np.testing.assert_array_equal(earlier.array("appearance")[:, 0, 0], [0, np.nan, 2, 3, 4, 5])


def test_a_signer_who_rests_for_a_whole_chunk_is_kept(pair, waving):
    signer, other = pair
    signer.points[60:] = signer.points[60]
    other.points[82:, landmarks.RIGHT_HAND] = waving(8).points[:, landmarks.RIGHT_HAND] + (
        400,
        0,
        0,
    )
    motion = joined(chunk_of(0, 60, signer, other), chunk_of(44, 90, other, signer))
    np.testing.assert_array_equal(motion.points, signer.points)
    assert not motion.notes


def test_a_signer_who_is_away_at_a_join_is_known_again(pair):
    signer, other = pair
    signer.evidence[25:70] = Evidence.MISSING
    runs = (0, 40), (24, 60), (44, 90)
    motion = joined(*(chunk_of(*run, other, signer) for run in runs))
    np.testing.assert_array_equal(motion.evidence, signer.evidence)
    np.testing.assert_array_equal(motion.points[70:], signer.points[70:])


def test_each_chunk_supplies_the_hand_that_the_other_missed(waving):
    whole, earlier, later = waving(60), waving(60), waving(60)
    earlier.evidence[26:30, RIGHT] = later.evidence[30:38, RIGHT] = Evidence.MISSING
    motion = joined(chunk_of(0, 40, earlier), chunk_of(24, 60, later))
    np.testing.assert_array_equal(motion.points, whole.points)


@pytest.mark.parametrize("cut", [25, 29, 32, 35, 39])
def test_a_cut_in_the_overlap_is_kept_once(pair, cut):
    signer, other = pair
    signer.points[cut:] = other.points[cut:]
    # Neither chunk can tell a cut in its outermost frames.
    earlier = chunk_of(0, 40, signer, cuts=[cut] if cut < 36 else [])
    later = chunk_of(24, 90, signer, cuts=[cut] if cut > 27 else [])
    motion = joined(earlier, later)
    assert motion.cuts == (cut,) and not motion.notes
    np.testing.assert_array_equal(motion.points, signer.points)
