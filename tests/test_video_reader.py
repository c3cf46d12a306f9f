import os
import socket
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from video_forms import RATE, SAME_PICTURES, encode, uneven_times

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.video import VideoReader

SKIN, CLOTH = (205, 150, 120), (40, 70, 130)
RESIZED = {"4K": (1920, 1080), "odd size": (127, 95)}
PADDED = {"portrait", "off-centre", "letterboxed"}


def scene(count: int = 8) -> list[np.ndarray]:
    """A block moving right, and a mark that no turn or flip leaves in place."""
    frames = [np.full((96, 128, 3), 110, np.uint8) for _ in range(count)]
    for index, rgb in enumerate(frames):
        rgb[:24, :40] = CLOTH
        rgb[48:88, 8 * index % 96 :][:, :32] = SKIN
    return frames


def noise(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 255, (count, 48, 64, 3), np.uint8)


def read(path: Path) -> tuple[np.ndarray, list[np.ndarray]]:
    with VideoReader(path) as video:
        times, frames = zip(*video, strict=True)
        assert {rgb.shape for rgb in frames} == {(*video.size[::-1], 3)}
        assert video.frame_count == len(frames) and 0 < video.end - times[-1] < 0.07
    return np.array(times), list(frames)


@pytest.mark.parametrize("form", sorted(SAME_PICTURES.keys() - PADDED))
def test_each_form_gives_the_pictures_and_times_that_a_player_shows(form, tmp_path):
    frames = scene(3 if form == "4K" else 8)
    times, shown = read(SAME_PICTURES[form](tmp_path, frames))
    assert shown[0].shape[1::-1] == RESIZED.get(form, (128, 96))
    if form == "4K":
        shown = [cv2.resize(rgb[:, 240:-240], (128, 96)) for rgb in shown]
    for got, wanted in zip(shown, frames, strict=True):
        error = np.abs(got[:95, :127].astype(int) - wanted[:95, :127])
        assert error.mean() < 5
        assert np.abs(got[12, 20].astype(int) - CLOTH).max() < (20 if "HDR" in form else 8)
    steady = np.arange(len(frames)) / (60 if form == "60 fps" else RATE)
    wanted = uneven_times(len(frames)) if form == "variable rate" else steady
    np.testing.assert_allclose(times, wanted, atol=1e-6)


@pytest.mark.parametrize("form", ["interlaced", "interlaced, unmarked"])
def test_interlaced_video_has_no_combing(form, tmp_path):
    def combing(rgb):
        return np.abs(np.diff(rgb[52:84, :, 0].astype(int), axis=0)).mean()

    path = SAME_PICTURES[form](tmp_path, scene())
    with av.open(path) as container:
        stored = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    assert combing(read(path)[1][3]) < combing(stored[3]) / 5


def test_a_size_change_midway_keeps_the_first_size(tmp_path):
    large = encode(tmp_path / "a.h264", scene())
    small = encode(tmp_path / "b.h264", [rgb[::2, ::2] for rgb in scene()])
    (tmp_path / "both.h264").write_bytes(large.read_bytes() + small.read_bytes())
    times, frames = read(tmp_path / "both.h264")
    assert len(frames) == 16 and (np.diff(times) > 0).all()


def test_a_rare_colour_matrix_is_read(tmp_path):
    def constant_luminance(stream):
        stream.codec_context.colorspace = 10

    _, frames = read(encode(tmp_path / "a.mp4", scene(), adjust=constant_luminance))
    assert np.abs(frames[0][12, 20].astype(int) - CLOTH).max() < 12


def test_a_tiny_picture_is_read(tmp_path):
    assert len(read(encode(tmp_path / "dot.mp4", np.zeros((3, 2, 2, 3), np.uint8)))[1]) == 3


def test_repeated_timestamps_still_increase(tmp_path):
    source = encode(tmp_path / "a.webm", scene(), "libvpx")
    with av.open(source) as old, av.open(tmp_path / "b.webm", "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in filter(lambda packet: packet.size, old.demux()):
            packet.pts = packet.dts = 80 if packet.pts == 120 else packet.pts
            packet.stream = stream
            new.mux(packet)
    times, _ = read(tmp_path / "b.webm")
    assert (np.diff(times) > 0).all() and times[-1] == pytest.approx(0.28)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("index last.mp4", {}),
        ("index first.mp4", {"muxer": {"movflags": "faststart"}}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.mkv", {}),
        ("a.avi", {}),
        ("a.gif", {"codec": "gif", "pixels": "rgb8"}),
    ],
)
@pytest.mark.parametrize("kept", [0.5, 0.97])
def test_a_truncated_file_is_refused(name, settings, kept, tmp_path):
    path = encode(tmp_path / name, noise(30), **settings)
    os.truncate(path, int(path.stat().st_size * kept))
    with pytest.raises(InputError, match=f"{name}: the video is truncated"):
        read(path)


def test_damage_is_refused_in_a_short_clip_and_listed_in_a_long_one(tmp_path):
    def damaged(count):
        path = encode(tmp_path / f"{count}.mp4", noise(count), options={"g": "1"})
        with av.open(path) as container:
            start = list(container.demux())[25].pos
        with path.open("r+b") as file:
            file.seek(start)
            file.write(b"\xff" * 64)
        return path

    with pytest.raises(InputError, match="damaged near 1.0 s"):
        read(damaged(50))
    with VideoReader(damaged(200)) as video:
        assert len(list(video)) == 199 and video.damage == [pytest.approx(1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"Dear diary\n" * 99, "not a video"), (noise(1).tobytes(), "not a video")],
    ids=["empty", "text", "noise"],
)
def test_what_is_not_video_is_refused(content, cause, tmp_path):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=f"a.mp4: .*{cause}"):
        read(tmp_path / "a.mp4")


def test_a_photo_and_a_sound_file_are_refused(tmp_path):
    cv2.imwrite(str(tmp_path / "photo.png"), scene()[0])
    with av.open(tmp_path / "song.mp4", "w") as song:
        stream = song.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        song.mux(stream.encode(frame) + stream.encode(None))
    for name in ("photo.png", "song.mp4"):
        with pytest.raises(InputError, match="not a video"):
            read(tmp_path / name)


def test_limits_are_refused_before_decoding(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="1000 frames a second is over the limit of 300"):
        VideoReader(encode(tmp_path / "fast.mp4", scene(), rate=1000))
    for name, muxer in [("long.mkv", {}), ("undeclared.mkv", {"live": "1"})]:
        with pytest.raises(InputError, match="hours is over the limit of 4"):
            VideoReader(encode(tmp_path / name, scene(2), times=[0, 5 * 3600], muxer=muxer))
    monkeypatch.setattr(limits, "MAX_FRAMES", 7)
    with pytest.raises(InputError, match="over 7 frames"):
        VideoReader(encode(tmp_path / "many.webm", scene(8), "libvpx"))


def test_a_picture_past_8k_is_refused(tmp_path):
    huge = [np.zeros((6200, 6200, 3), np.uint8)]
    path = encode(tmp_path / "huge.mp4", huge, options={"preset": "ultrafast"})
    with pytest.raises(InputError, match="6200x6200 pixels is over the limit"):
        VideoReader(path)


def test_no_path_or_playlist_opens_an_address_or_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "other.ts", scene())
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        playlists = {
            "remote.m3u8": hls.format(url),
            "local.m3u8": hls.format("other.ts"),
            "disguised.mp4": "ffconcat version 1.0\nfile other.ts\n",
        }
        for name, text in playlists.items():
            Path(name).write_text(text)
            with pytest.raises(InputError, match="not a video"):
                VideoReader(name)
        for address in (url, "concat:other.ts|other.ts", "file:other.ts", "pipe:0"):
            with pytest.raises(InputError, match="no such file"):
                VideoReader(address)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    with pytest.raises(InputError, match="not an ordinary file"):
        VideoReader(tmp_path / "pipe.mp4")
