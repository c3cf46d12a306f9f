from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.media.video.sound import SOUND_RATE, has_sound, read_sound

GREY = np.full((32, 48, 3), 120, np.uint8)


@given(
    start=st.sampled_from([0, 0.007, 1.5]),
    steps=st.lists(st.floats(1 / 240, 2), min_size=1, max_size=30),
    colour=st.tuples(*[st.integers(0, 255)] * 3),
)
def test_times_and_colours_survive_a_round_trip(tmp_path_factory, start, steps, colour):
    path = tmp_path_factory.mktemp("video") / "a.mp4"
    edges = start + np.cumsum([0, *steps])
    with VideoWriter(path, (48, 32), 1 / np.median(steps)) as video:
        for seconds, step in zip(edges, steps, strict=False):
            video.write(seconds, np.full_like(GREY, colour), step)
    with VideoReader(path) as video:
        times, frames = zip(*video, strict=True)
    np.testing.assert_allclose(times, edges[:-1] - start, atol=1e-5)
    assert np.abs(np.array(frames, int) - colour).max() <= 4
    with av.open(path) as container:
        ends = (container.start_time + container.duration) / av.time_base
    assert ends == pytest.approx(edges[-1], abs=1e-3)


def test_output_is_what_browsers_play_at_the_exact_rate(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", (48, 32), 30000 / 1001) as video:
        for frame in range(10):
            video.write(frame * 1001 / 30000, GREY)
    with av.open(tmp_path / "a.mp4") as container:
        (stream,) = container.streams
        assert (stream.codec.name, stream.pix_fmt) == ("h264", "yuv420p")
        assert stream.average_rate == Fraction(30000, 1001)
    content = (tmp_path / "a.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_sound_keeps_its_place_and_is_silenced_where_asked(tmp_path):
    with av.open(tmp_path / "a.mkv", "w") as source:
        stream = source.add_stream("flac", 8000, layout="mono")
        tone = (20000 * np.sin(np.arange(16000) * 0.3)).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
        frame.sample_rate, frame.time_base, frame.pts = 8000, Fraction(1, 8000), 4000
        source.mux(stream.encode(frame) + stream.encode(None))
    assert has_sound(tmp_path / "a.mkv")
    sound = read_sound(tmp_path / "a.mkv", until=2, silenced=[(1, 1.5)], since=-0.5)
    with VideoWriter(tmp_path / "b.mp4", (48, 32), sound=sound) as video:
        for index in range(50):
            video.write(index / 25, GREY)
    samples = np.hstack([frame.to_ndarray()[0] for frame in read_sound(tmp_path / "b.mp4", 9)])
    assert len(samples) / SOUND_RATE == pytest.approx(2, abs=0.03)
    halves = np.abs(samples[: 2 * SOUND_RATE]).reshape(4, -1)[:, 1000:-1000]
    assert (halves.max(1) > 0.01).tolist() == [False, True, False, True]
